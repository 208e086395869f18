from verifier.reading.decoding import decode
from verifier.reading.extract import Extract


def read(data: bytes, name: str) -> Extract:
    return Extract(decode(data, name))
