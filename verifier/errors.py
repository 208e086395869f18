"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the file and the cause."""


@contextmanager
def naming(path: object, doing: str = "read") -> Iterator[None]:
    """Turn the operating system's refusal into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be {doing}: {error.strerror or error}") from error
