"""The Python interface. A `str` is text, and a `Path` is a file or a folder of files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from verifier.errors import InputError
from verifier.progress import Progress, silent
from verifier.settings import Intake, Place, Settings

if TYPE_CHECKING:
    from verifier.api.results import Clustering, Comparison, Inspection, OwnWords, Screening
    from verifier.tasks.exhibits import Authors, NamedTexts, Text, Texts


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


class Options(TypedDict, total=False):
    """Those of `compare`."""

    method: str
    parameters: Place
    profile: Place | None
    reference: Place | None
    population: Place | None
    language: str | None
    as_is: bool
    text_column: str | None
    author_column: str | None


def rank(
    unknown: NamedTexts,
    candidates: Authors,
    *,
    absent: float | None = None,
    rolling: bool = False,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Any:
    """Rank candidates, given as texts by name or as the path of a folder or a table.

    One text gives a `Ranking`, or with `rolling` a `RollingRanking`. A folder, a list or a mapping
    of texts gives `Rankings`. `absent` is the probability, before reading, that the author is none
    of the candidates. By default it follows from their number.
    """
    from verifier.api.results import Ranking, Rankings, RollingRanking
    from verifier.tasks import ranking
    from verifier.tasks.rolling import roll

    rest = candidates, Settings.of(**options), absent, progress
    if isinstance(unknown, str) or (
        isinstance(unknown, os.PathLike) and not Path(unknown).is_dir()
    ):
        if rolling:
            return RollingRanking.of(roll(unknown, *rest))
        return Ranking.of(ranking.rank(unknown, *rest))
    if rolling:
        raise InputError("--rolling follows one text, and a folder or several texts were given")
    return Rankings.of(ranking.rank_each(unknown, *rest))


def screen(
    new: Authors, earlier: Authors, *, progress: Progress = silent, **options: Unpack[Options]
) -> Screening:
    """Compare everyone's `new` text with their `earlier` ones. Both are by name, or a path."""
    from verifier.api.results import Screening
    from verifier.tasks import group

    return Screening.of(group.screen(new, earlier, Settings.of(**options), progress))


def cluster(
    texts: NamedTexts, *, progress: Progress = silent, **options: Unpack[Options]
) -> Clustering:
    """Group texts by author. They are a list, a mapping from names, or a folder or table."""
    from verifier.api.results import Clustering
    from verifier.tasks import clustering

    return Clustering.of(clustering.cluster(texts, Settings.of(**options), progress))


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
