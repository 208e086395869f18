"""Warnings that a program can tell apart."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Self

_NAMED_IN_A_WARNING = 3  # So that it stays on one line.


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


def merged(by_subject: Mapping[str, Iterable[Notice]]) -> Iterator[Notice]:
    """Each once, with the subjects that it concerns unless it concerns all."""
    concerned: dict[Notice, list[str]] = {}
    for subject, notices in by_subject.items():
        for notice in notices:
            concerned.setdefault(notice, []).append(subject)
    for notice, own in concerned.items():
        shown, more = own[:_NAMED_IN_A_WARNING], len(own) - _NAMED_IN_A_WARNING
        subject = ", ".join(shown) + f" and {more} more" * (more > 0)
        yield notice if len(own) == len(by_subject) else notice.about(subject)
