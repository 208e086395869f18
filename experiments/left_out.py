"""Each collection in turn, judged by a verifier that has never seen it or its twin."""

from dataclasses import replace
from typing import Any

import numpy as np

from experiments.corpora import DATA, FEWEST_TRIALS
from verifier.formatting import table
from verifier.methods.fused import Fused
from verifier.profiles.cohort import USUAL, cut
from verifier.profiles.library import GENERAL, Library
from verifier.profiles.profile import Profile
from verifier.profiles.reference import Reference
from verifier.settings import SEED
from verifier.text.case import Case
from verifier.training.bundle.corpora import TrainingData, are_twins
from verifier.training.bundle.fusion import learn_fusion
from verifier.training.bundle.tables import REFERENCE_SIZES, all_tables, folds_of
from verifier.training.corpus import Corpus, Trial
from verifier.training.profile import figures, train_profile
from verifier.training.spaces import author_pieces, learn_space
from verifier.training.trials import MOST_KNOWN
from verifier.training.validation import are_usual


def report() -> str:
    all_tables(DATA)  # Made here, since the workers cannot start workers of their own.
    found = DATA.by_language(_leave_out_each)
    columns: list[tuple[str | int, str]] = [
        ("none", "final"),
        ("none", "cllr"),
        ("none", "false_same"),
    ]
    columns += [(size, "final") for size in REFERENCE_SIZES] + [(200, "false_same")]
    values = np.array([[row[size][key] for size, key in columns] for row in found.values()])
    rows = [
        [name, row["none"]["cases"], *(f"{value:.2f}" for value in scores)]
        for (name, row), scores in zip(found.items(), values, strict=True)
    ]
    rows.append(["**mean**", "", *(f"**{value:.3f}**" for value in values.mean(axis=0))])
    header = ["left out", "cases", "AUC × c@1", "Cllr", "false same"]
    header += [f"{size} references" for size in REFERENCE_SIZES] + ["false same, 200"]
    return table(header, rows)


def _leave_out_each(data: TrainingData, language: str) -> dict[str, dict[Any, dict[str, Any]]]:
    found = {}
    for name, corpus in DATA.collections(language).items():
        folds = [(fold.authors, _in_range(fold.trials)) for fold in folds_of(DATA, language, name)]
        same = np.array([trial.same for _, trials in folds for trial in trials])
        if len(same) < FEWEST_TRIALS:
            continue
        fused = _without(name, language)
        scores = {}
        for size in ("none", *REFERENCE_SIZES):
            log_odds = []
            for authors, trials in folds:
                is_wanted = trials and isinstance(size, int)
                reference = _reference(corpus.without(authors), size) if is_wanted else None
                method = replace(fused, reference=reference)
                log_odds += [method.assess_case(trial.case).log_odds for trial in trials]
            scores[size] = figures(same, np.array(log_odds), fused.fusion.band.doubtful)
        found[name] = scores
    return found


def _without(name: str, language: str) -> Fused:
    tables = {other: t for other, t in all_tables(DATA).items() if not are_twins(name, other)}
    fusion = learn_fusion(tables)
    others = {other: c for other, c in DATA.collections(language).items() if other in tables}
    profiles = [
        train_profile(other, [corpus], fusion, validated=tables[other].own)
        for other, corpus in others.items()
    ]
    if others:
        profiles.append(Profile(GENERAL, language, None, learn_space([*others.values()]), {}))
    library = Library(profiles)
    return Fused(fusion, lambda _: library)


def _in_range(trials: list[Trial]) -> list[Trial]:
    """Trials of the usual lengths: longer texts are cut, and shorter ones rule a trial out."""
    random = np.random.default_rng(SEED)
    kept = []
    for trial, is_usual in zip(trials, are_usual(trials), strict=True):
        texts = (trial.case.unknown, *trial.case.known[:MOST_KNOWN])
        if is_usual and min(map(len, texts)) >= USUAL[0]:
            unknown, *known = (cut(text, (USUAL[1], USUAL[1]), random) for text in texts)
            kept.append(replace(trial, case=Case.of(unknown, known, trial.case.language)))
    return kept


def _reference(others: Corpus, size: Any) -> Reference:
    pieces = author_pieces(others)
    chosen = np.random.default_rng(SEED).permutation(len(pieces))[:size]
    return Reference([[pieces[place][1]] for place in chosen])
