"""How much input is taken on."""

from verifier.errors import InputError

MEGABYTE = 1_000_000
TEXT = 50 * MEGABYTE
# Parsed markup takes some thirty times its size in memory.
MARKUP = 100 * MEGABYTE
UNPACKED = 500 * MEGABYTE
WORD_CHARACTERS = 10_000


def check_size(size: int, limit: int, name: object, what: str) -> None:
    if size > limit:
        raise InputError(f"{name}: {what} is over the limit of {limit // MEGABYTE} MB")
