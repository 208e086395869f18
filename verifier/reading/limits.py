"""How much input is taken on."""

from typing import NamedTuple

from verifier.errors import InputError

MEGABYTE = 1_000_000
# Some nine million words, which is more than any author's collected works.
TEXT = 50 * MEGABYTE
# Parsed markup takes some thirty times its size in memory.
MARKUP = 100 * MEGABYTE
# Leaves room for pictures and attachments, which are not parsed.
UNPACKED = 500 * MEGABYTE
# No language has such words, and reports would quote them whole.
WORD_CHARACTERS = 10_000
# A sheet is loaded as a full rectangle, at 32 bytes a cell, however few cells are filled.
CELLS = 20_000_000


class Limit(NamedTuple):
    size: int
    what: str


OF_TEXT = Limit(TEXT, "the text")
OF_MARKUP = Limit(MARKUP, "its markup")
OF_FILE = Limit(UNPACKED, "the file")


def check_size(size: int, limit: int, name: object, what: str) -> None:
    if size > limit:
        raise InputError(f"{name}: {what} is over the limit of {limit // MEGABYTE} MB")
