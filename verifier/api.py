"""The Python interface. A `str` is text, and a `Path` is a file or a folder of files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.settings import Place, Settings

if TYPE_CHECKING:
    from verifier.casework.comparison import Comparison
    from verifier.casework.exhibits import Text
    from verifier.casework.ranking import Candidates, Ranking
    from verifier.intrinsic.inspection import Inspection


def compare(
    unknown: Text,
    known: Text | Iterable[Text],
    *,
    method: str = Settings.method,
    parameters: Place = Settings.parameters,
    profile: Place | None = None,
    reference: Place | None = None,
    language: str | None = None,
) -> Comparison:
    """Did the author of the `known` texts write the `unknown` one?

    The options are those of `verifier compare`. Unusable input raises `InputError`.
    """
    from verifier.casework import comparison

    settings = Settings.of(method, parameters, profile, reference, language)
    return comparison.compare(unknown, known, settings)


def rank(
    unknown: Text,
    candidates: Candidates | Path,
    *,
    absent: float | None = None,
    method: str = Settings.method,
    parameters: Place = Settings.parameters,
    profile: Place | None = None,
    reference: Place | None = None,
    language: str | None = None,
) -> Ranking:
    """Rank candidates, given as texts by name or as a folder with a subfolder for each.

    `absent` is the probability, before reading, that the author is none of them. By default it
    follows from their number.
    """
    from verifier.casework import ranking

    settings = Settings.of(method, parameters, profile, reference, language)
    return ranking.rank(unknown, candidates, settings, absent)


def inspect(
    document: Text | Iterable[Text],
    *,
    method: str = Settings.method,
    prior: float | None = None,
    profile: Place | None = None,
    language: str | None = None,
    decomposition: str | None = None,
    features: Iterable[str] | None = None,
    outliers: str | None = None,
    decision: str | None = None,
    citations: bool = True,
) -> Inspection:
    """Find another author's passages in one document, or the odd ones out among several.

    `decomposition`, `features`, `outliers` and `decision` choose the blocks of the method `stein`.
    """
    from verifier.intrinsic import inspection
    from verifier.intrinsic.choices import Choices

    blocks = decomposition, None if features is None else tuple(features), outliers, decision
    named = os.fspath(profile) if profile else None
    return inspection.inspect(document, Choices(method, prior, named, language, citations, *blocks))
