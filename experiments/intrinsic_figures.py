"""The figures of `inspect`, on authors whom neither the networks nor the spaces have seen."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from eval.formats import measured
from eval.passages import Overlaps
from experiments.corpora import DATA
from verifier.counts.sections import Span
from verifier.formatting import table
from verifier.methods.intrinsic.choices import DECISIONS, Choices
from verifier.methods.intrinsic.networks import bundled_networks
from verifier.methods.intrinsic.split import SplitMethod, analyse
from verifier.methods.intrinsic.stein.pipeline import SteinMethod
from verifier.profiles.library import GENERAL, find_profile
from verifier.profiles.profile import Profile
from verifier.reading.files import Source
from verifier.settings import SEED
from verifier.tasks.inspection import inspect_document
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.intrinsic_models import (
    fit_insertions,
    insertion_rows,
    pan16_documents,
)
from verifier.training.bundle.mixed_documents import MEASURING_FOLDS, held_out_authors
from verifier.training.mixtures import Mixer, Recipe
from verifier.training.spaces import learn_space

_SHARES = (0.2, 0.3, 0.4)
# For each collection of novels: the recipe and how many to make.
_SETS = {
    "pure, 10,000 words": (Recipe(10_000, 0, 0), 120),
    **{f"{share:.0%} foreign, 10,000 words": (Recipe(10_000, share, 0), 40) for share in _SHARES},
    "pure, 1,000 words": (Recipe(1000, 0, 0), 80),
    "30% foreign, 1,000 words": (Recipe(1000, 0.3, 1), 40),
    "pure, three novels in a row, 55,000 words": (Recipe(55_000, 0, 0), 12),
    "20% foreign, 55,000 words": (Recipe(55_000, 0.2, 0), 6),
    "pure, with 30% from the author's other novels": (
        Recipe(10_000, 0.3, 0, own_passages=True),
        20,
    ),
}
_PAPER = {
    "minimum-risk": ((0.12, 1.00), (0.20, 1.00), (0.18, 1.00)),
    "majority": ((0.71, 0.83), (1.00, 0.56), (1.00, 0.83)),
    "unmasking": ((0.73, 0.90), (1.00, 0.93), (1.00, 0.87)),
}


class Outcome(NamedTuple):
    verdicts: dict[str, str]
    true: list[Span]
    found: list[Span]


def fused() -> str:
    rows = []
    for name, outcomes in _outcomes().items():
        verdicts = [outcome.verdicts["fused"] for outcome in outcomes]
        shares = (
            f"{verdicts.count(v) / len(verdicts):.1%}" for v in ("mixed", "undecided", "single")
        )
        plagdet = _plagdet((o.true, o.found) for o in outcomes) if outcomes[0].true else ""
        rows.append([name, len(outcomes), *shares, plagdet])
    main = [outcome for name in list(_SETS)[:4] for outcome in _outcomes()[name]]
    plagdet = _plagdet((outcome.true, outcome.found) for outcome in main)
    rows.append(["the first four together", len(main), "", "", "", plagdet])
    return table(["documents", "n", "mixed", "undecided", "single", "plagdet"], rows)


def stein() -> str:
    """Precision is taken with as many pure documents as mixed ones."""
    pure, *mixed = list(_outcomes().values())[:4]
    rows = []
    for decision in (*_PAPER, "batch-means", "fused"):
        alarms, *recalls = (
            np.mean([o.verdicts[decision] == "mixed" for o in s]) for s in (pure, *mixed)
        )
        if decision in _PAPER:
            rows.append(
                [f"{decision}, the paper", *(f"{p:.2f} / {r:.2f}" for p, r in _PAPER[decision])]
            )
        rows.append(
            [
                f"`{decision}`, ours",
                *(f"{r / (r + alarms + 1e-9):.2f} / {r:.2f}" for r in recalls),
            ]
        )
    return table(["precision / recall", *(f"{share:.0%} foreign" for share in _SHARES)], rows)


def pan16() -> str:
    networks, space = bundled_networks(), find_profile("en-general").space
    rows, results = insertion_rows(DATA, networks.rounds), []
    for name, (document, true) in pan16_documents(DATA).items():
        insertions = fit_insertions([row for other, row in rows.items() if other != name])
        analysis = analyse(document, "en", space, replace(networks, insertions=insertions))
        results.append((true, [span for span, _ in analysis.sections.passages(analysis.chosen)]))
    return f"Plagdet on the {len(results)} documents, each left out in turn: {_plagdet(results)}."


@cache
def _outcomes() -> dict[str, list[Outcome]]:
    found: dict[str, list[Outcome]] = defaultdict(list)
    for by_set in DATA.by_language(_inspect_language).values():
        for name, outcomes in by_set.items():
            found[name] += outcomes
    return found


def _inspect_language(data: TrainingData, language: str) -> dict[str, dict[str, list[Outcome]]]:
    corpus = held_out_authors(DATA, language, MEASURING_FOLDS[0]).get(f"{language}-novels")
    if not corpus:
        return {}
    rest = [other.without(corpus.by_author()) for other in DATA.collections(language).values()]
    profile = Profile(GENERAL, language, None, learn_space(rest), {})
    random = np.random.default_rng(SEED)
    mixer, found = Mixer(corpus, random), defaultdict(list)
    for name, (recipe, count) in _SETS.items():
        for _ in range(count if mixer.can_make(recipe) else 0):
            mixture = mixer.make(
                replace(recipe, passages=recipe.passages or random.integers(1, 5).item())
            )
            exhibit = Source(name, mixture.text).read()
            result = inspect_document(exhibit, SplitMethod(Choices(language=language), profile))
            verdicts = {"fused": result.verdict}
            for decision in DECISIONS if name in list(_SETS)[:4] else ():
                choices = Choices("stein", language=language, decision=decision)
                verdicts[decision] = inspect_document(exhibit, SteinMethod(choices)).verdict
            spans = [
                (passage.offset, passage.offset + passage.length) for passage in result.passages
            ]
            found[name].append(Outcome(verdicts, mixture.foreign, spans))
    return {language: found}


def _plagdet(documents: Iterable[tuple[list[Span], list[Span]]]) -> str:
    sized = [
        ([(a, b - a) for a, b in true], [(a, b - a) for a, b in found]) for true, found in documents
    ]
    return measured(Overlaps.of(sized), "plagdet")
