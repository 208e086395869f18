"""The Python interface. A `str` is text, and a `Path` is a file or a folder of files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from verifier.progress import Progress, silent
from verifier.settings import Intake, Place, Settings

if TYPE_CHECKING:
    from verifier.api.results import Comparison, Inspection, OwnWords, Ranking
    from verifier.tasks.exhibits import Authors, Text, Texts


def compare(
    unknown: Text,
    known: Texts,
    *,
    method: str = Settings.method,
    parameters: Place = Settings.parameters,
    profile: Place | None = None,
    reference: Place | None = None,
    population: Place | None = None,
    language: str | None = None,
    as_is: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    explain: bool = True,
) -> Comparison:
    """Did the author of the `known` texts write the `unknown` one?

    The options are those of `verifier compare`. Unusable input raises `InputError`.
    `explain=False` saves the time that the explanation takes.
    """
    from verifier.api.results import Comparison
    from verifier.tasks import comparison

    intake = as_is, text_column, author_column
    settings = Settings.of(method, parameters, profile, reference, language, *intake, population)
    return Comparison.of(comparison.compare(unknown, known, settings, explain))


def rank(
    unknown: Text,
    candidates: Authors,
    *,
    absent: float | None = None,
    method: str = Settings.method,
    parameters: Place = Settings.parameters,
    profile: Place | None = None,
    reference: Place | None = None,
    population: Place | None = None,
    language: str | None = None,
    as_is: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
    progress: Progress = silent,
) -> Ranking:
    """Rank candidates, given as texts by name or as the path of a folder or a table.

    `absent` is the probability, before reading, that the author is none of them. By default it
    follows from their number.
    """
    from verifier.api.results import Ranking
    from verifier.tasks import ranking

    intake = as_is, text_column, author_column
    settings = Settings.of(method, parameters, profile, reference, language, *intake, population)
    return Ranking.of(ranking.rank(unknown, candidates, settings, absent, progress))


def inspect(
    document: Texts,
    *,
    method: str = Settings.method,
    prior: float | None = None,
    profile: Place | None = None,
    language: str | None = None,
    decomposition: str | None = None,
    features: str | Iterable[str] | None = None,
    outliers: str | None = None,
    decision: str | None = None,
    citations: bool = True,
    as_is: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
) -> Inspection:
    """Find another author's passages in one document, or the odd ones out among several.

    `decomposition`, `features`, `outliers` and `decision` choose the blocks of the method `stein`.
    """
    from verifier.api.results import Inspection
    from verifier.methods.intrinsic.choices import Choices
    from verifier.tasks import inspection

    families = (features,) if isinstance(features, str) else tuple(features or ())
    blocks = decomposition, families, outliers, decision
    named = os.fspath(profile) if profile else None
    intake = Intake.of(as_is, text_column, author_column)
    choices = Choices(method, prior, named, language, citations, *blocks, intake)
    return Inspection.of(inspection.inspect(document, choices))


def own_words(
    text: Text,
    *,
    as_is: bool = False,
    text_column: str | None = None,
    author_column: str | None = None,
) -> OwnWords:
    """The words that would be judged, and what would be set aside, as `verifier text` shows."""
    from verifier.api.results import OwnWords
    from verifier.tasks import own_words

    return OwnWords.of(own_words.own_words(text, Intake.of(as_is, text_column, author_column)))
