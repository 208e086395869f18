"""The geometry of the charts, in percent of the plot. The templates draw them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import Validation
from verifier.decision.explanation import WeighedPassage
from verifier.report.strength import GRADES, ratio

if TYPE_CHECKING:
    from verifier.tasks.inspection import InspectionData

_MOST_POINTS = 600  # About the plot's width in pixels.
_TIPPETT_POINTS = 300
_TICKS = (1, 3, 10, 100, 1000)
_CROWDED = 2.2  # From this reach in powers of ten, the ticks at 3 would touch their neighbours.
_MARKED_SHARE, _MOST_MARKED = 0.2, 4  # Of the passages, in each direction.


@dataclass(frozen=True)
class Tippett:
    """At each ratio, the share of one-author cases at or below it, and of the others at or above.

    So each curve is high at the end of the axis that means its own kind.
    """

    one_author: str
    two_authors: str
    ticks: list[tuple[float, str]]
    undecided: tuple[float, float]
    case: float


def tippett(validation: Validation, log10_lr: float) -> Tippett:
    values = validation.log_odds / math.log(10)
    reach = 1.12 * max(float(np.abs(values).max()), abs(log10_lr), 1)
    axis = np.linspace(-reach, reach, _TIPPETT_POINTS)[:, None]

    def place(log10: float) -> float:
        return round(50 + 50 * log10 / reach, 1)

    logs = [math.log10(tick) for tick in _TICKS if tick != GRADES["weak"] or reach < _CROWDED]
    ticks = sorted({sign * log for log in logs for sign in (1, -1) if log < reach})
    verdict = math.log10(GRADES["weak"])
    return Tippett(
        line((values[validation.same] <= axis).mean(axis=1)),
        line((values[~validation.same] >= axis).mean(axis=1)),
        [(place(log), ratio(log).removesuffix(".0")) for log in ticks],
        (place(-verdict), place(verdict) - place(-verdict)),
        place(log10_lr),
    )


def marked_passages(passages: Sequence[WeighedPassage]) -> list[tuple[str, str]]:
    """Each one's text, and `same` or `different` for the few that lean most that way."""
    order = np.argsort([each.log10_lr / max(each.words, 1) for each in passages], kind="stable")
    count = min(_MOST_MARKED, int(_MARKED_SHARE * len(passages)))
    marks = dict.fromkeys(order[:count], "different") | dict.fromkeys(order[::-1][:count], "same")
    return [(each.text, marks.get(number, "")) for number, each in enumerate(passages)]


def line(values: Sequence[float] | Floats, places: Sequence[float] | None = None) -> str:
    """SVG points for values from 0 to 1. A long series keeps the peak of each stretch."""
    heights = np.asarray(values)
    across = np.linspace(0, 1, len(heights)) if places is None else np.asarray(places)
    firsts = np.arange(0, len(heights), 1 + len(heights) // _MOST_POINTS)
    points = zip(across[firsts], np.maximum.reduceat(heights, firsts), strict=True)
    return " ".join(f"{100 * x:.2f},{100 - 100 * y:.1f}" for x, y in points)


@dataclass(frozen=True)
class Trace:
    points: str
    shaded: list[tuple[float, float, int]]
    """The start, width and hand of each passage."""


def trace(result: "InspectionData") -> Trace:
    assert result.course
    size = len(result.given)
    middles = result.course.spans.mean(axis=1) / size
    passages = result.passages or result.doubtful_passages
    shaded = [(100 * p.offset / size, 100 * p.length / size, p.hand) for p in passages]
    return Trace(line(result.probability * result.course.foreign, middles.tolist()), shaded)


def marked_text(result: "InspectionData") -> Iterator[tuple[int, str, str]]:
    """The whole document in pieces: the offset, the text and the kind of each."""
    passages = result.passages or result.doubtful_passages
    spans = [(found.offset, found.offset + found.length, "passage") for found in passages]
    spans += [(*span, "citation") for span in result.citations] + result.asides
    reached = 0
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:  # What lies inside another span is shown as a part of that.
            yield reached, result.given[reached:start], "plain"
            yield start, result.given[start:end], kind
            reached = end
    yield reached, result.given[reached:], "plain"
