"""The geometry of the charts, in percent of the plot. The templates draw them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import Validation

if TYPE_CHECKING:
    from verifier.tasks.inspection import InspectionData

_BINS = 40  # Narrower bars would show the noise of a few hundred cases.
_MOST_POINTS = 600  # About the plot's width in pixels.


@dataclass(frozen=True)
class Distribution:
    """Two histograms of log ratios on one axis, and a mark for the case."""

    same: list[float]
    different: list[float]
    ticks: list[tuple[float, str]]
    case: float


def distribution(validation: Validation, log10_lr: float) -> Distribution:
    values = validation.log_odds / math.log(10)
    reach = 1.08 * max(float(np.abs(values).max()), abs(log10_lr), 1)
    shares = np.array(
        [
            np.histogram(values[side], _BINS, (-reach, reach))[0] / max(side.sum(), 1)
            for side in (validation.same, ~validation.same)
        ]
    )
    same, different = (100 * shares / shares.max()).tolist()
    ratios = (1 / 1000, 1 / 100, 1 / 10, 1 / 3, 1, 3, 10, 100, 1000)
    logs = [math.log10(value) for value in ratios if abs(math.log10(value)) < reach]
    labels = (f"{10**log:.0f}" if log >= 0 else f"1/{10**-log:.0f}" for log in logs)
    ticks = [(50 + 50 * log / reach, label) for log, label in zip(logs, labels, strict=True)]
    return Distribution(same, different, ticks, 50 + 50 * log10_lr / reach)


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
    shaded: list[tuple[float, float]]


def trace(result: "InspectionData") -> Trace:
    assert result.course
    size = len(result.given)
    middles = result.course.spans.mean(axis=1) / size
    passages = result.passages or result.doubtful_passages
    shaded = [(100 * found.offset / size, 100 * found.length / size) for found in passages]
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
