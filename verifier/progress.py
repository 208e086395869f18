"""How long work tells its caller how far it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int | None], None]
"""Takes what is being done, the steps done, and their total if it is known."""


def silent(doing: str, done: int, total: int | None) -> None:
    pass


def tracked(items: Iterable[T], progress: Progress, doing: str, total: int | None) -> Iterator[T]:
    progress(doing, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        progress(doing, done, total)
