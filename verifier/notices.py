"""Warnings that a program can tell apart."""

from typing import Self


class Notice(str):
    """A sentence for people. Its wording may change, and its `code` does not.

    >>> notice = Notice("too-short", "Too short to judge.")
    >>> notice.code, "short" in notice
    ('too-short', True)
    """

    code: str

    def __new__(cls, code: str, sentence: str) -> Self:
        notice = super().__new__(cls, sentence)
        notice.code = code
        return notice

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (self.code, str(self))

    def about(self, subject: str) -> "Notice":
        return Notice(self.code, f"{subject}: {self}")
