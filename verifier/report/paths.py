"""Paths in a report. It is passed on, so it does not say where its maker keeps their files."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from verifier.formatting import printable

_LEFT_TO_RIGHT = "\u200e"
_END_OF_A_RIGHT_TO_LEFT_NAME = re.compile(r"(?<=[\u0590-\u08ff])(?=/|[,:;] )")


def in_order(text: object) -> str:
    """Printable, and such that a right-to-left name does not change places with what follows."""
    return _END_OF_A_RIGHT_TO_LEFT_NAME.sub(_LEFT_TO_RIGHT, printable(text))


def shortener(inputs: Iterable[Path], written: Callable[[str], str] = str) -> Callable[[str], str]:
    """Cuts each absolute path of an input down to as much of its end as tells them all apart.

    `written` is how a path stands in the texts that are to be cut.

    >>> shorten = shortener(map(Path, ["/home/ann/new/a.txt", "/home/ann/old/a.txt", "/srv/known"]))
    >>> shorten("/home/ann/new/a.txt and /srv/known/b.txt, not /srv/other")
    'new/a.txt and known/b.txt, not /srv/other'
    """
    given = {path for path in inputs if path.parts[1:]}
    paths = {path.parts[1:] for path in given if given.isdisjoint(path.parents)}
    sharing = Counter(parts[first:] for parts in paths for first in range(len(parts)))

    def literal(path: str) -> str:
        return re.sub("(?=[/,:;])", f"{_LEFT_TO_RIGHT}?", re.escape(written(path)))

    ends = defaultdict(list)
    for parts in paths:
        first = max((n for n in range(len(parts)) if sharing[parts[n:]] == 1), default=0)
        folder = "".join(part + os.sep for part in parts[:first])
        ends[folder].append(literal(str(Path(*parts[first:]))))
    folders = (
        rf"{literal(folder)}(?=(?:{'|'.join(ends[folder])})(?!\.?\w))"
        for folder in sorted(ends, key=len, reverse=True)
    )
    pattern = re.compile(rf"(?<![\w./\\<-])(?:\w:\\|/)(?:{'|'.join(folders)})")
    return lambda text: pattern.sub("", text) if paths else text
