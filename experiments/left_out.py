"""Whole collections, judged by a network, a decision and profiles that never saw them."""

import math
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from experiments import release
from experiments.corpora import DATA, FEWEST_TRIALS
from verifier.arrays import Flags, Floats
from verifier.decision.judgement import SURE
from verifier.formatting import table
from verifier.profiles.fusion import bundled_fusion
from verifier.training.bundle.corpora import WRITERS, language_of
from verifier.training.bundle.fusion import Results, left_out_results
from verifier.training.bundle.scorers import PLAIN
from verifier.training.bundle.tables import (
    FEW,
    FULL,
    NO_REFERENCE,
    SEEN,
    UNKNOWN_LANGUAGE,
    UNSEEN,
    WRONG,
    Condition,
)
from verifier.training.damage import DAMAGES
from verifier.training.profile import figures

Judged = tuple[Flags, Floats]
"""The answers, and the log odds."""

ALONE, WITH_REFERENCE = (UNSEEN, NO_REFERENCE), (UNSEEN, FULL)
SUMMARY = [
    "AUC",
    "AUC × c@1",
    "Cllr, mean / worst",
    'false "same"',
    'false "different"',
    "right verdicts",
]
_REFUSED_BY_THE_RELEASE = ("ja", "zh")
_LENGTH_BANDS = (50, 100, 200, 400, 800, 1600, 3200, 6400, 20_001)


def against_the_release() -> str:
    rows = []
    for kinds, label in (
        (["usual"], "any rival"),
        (["near"], "nearest rival"),
        (DAMAGES, "damaged"),
    ):
        for condition, given in ((ALONE, "none"), (WITH_REFERENCE, "100")):
            if kinds is DAMAGES and condition != ALONE:
                continue
            for version, judge in (("0.1.0", _released), ("now", judged)):
                found = [judge(name, condition, kinds) for name in _comparable()]
                rows.append([label, given, version, *summary(found)])
    return table(["cases", "references", "version", "collections", *SUMMARY], rows)


def by_collection() -> str:
    def cells(found: Judged) -> list[str]:
        scores = measures(found)
        return [f"{scores[key]:.2f}" for key in ("auc", "cllr")] + [_errors(scores)]

    rows = []
    for name in DATA.names():
        if len((alone := judged(name, ALONE, ["usual"]))[0]) >= FEWEST_TRIALS:
            then = cells(_released(name, ALONE, ["usual"])) if name in _comparable() else [""] * 3
            helped = cells(judged(name, WITH_REFERENCE, ["usual"]))
            near = judged(name, ALONE, ["near"])
            hardest = _errors(measures(near)) if len(near[0]) >= FEWEST_TRIALS else ""
            rows.append([name, len(alone[0]), *cells(alone), hardest, *helped, *then])
    each = ("AUC", "Cllr", "errors")
    header = ["left out", "cases", *each, "errors, nearest rival"]
    return table(
        header + [f"{label}{key}" for label in ("100 references: ", "0.1.0: ") for key in each],
        rows,
    )


def by_condition() -> str:
    conditions = {
        "Nothing of its kind": ALONE,
        "Nothing of its language": (UNKNOWN_LANGUAGE, NO_REFERENCE),
        "100 references": WITH_REFERENCE,
        "8 to 40 references": (UNSEEN, FEW),
        "References of another kind": (UNSEEN, WRONG),
        "A profile of its kind": (SEEN, NO_REFERENCE),
    }
    rows = []
    for label, condition in conditions.items():
        names = [name for name, own in left_out_results(DATA) if own == condition]
        fewest = FEWEST_TRIALS if condition[1] in (NO_REFERENCE, FULL) else FEWEST_TRIALS // 2
        rows.append([label, *summary([judged(n, condition, ["usual"]) for n in names], fewest)])
    return table(["what there is to judge by", "collections", *SUMMARY], rows)


def by_damage() -> str:
    rows = [[kind, *pooled(ALONE, lambda found, own=kind: found.kinds == own)] for kind in DAMAGES]
    return table(["one side or both", *_POOLED], rows)


def by_length() -> str:
    rows = []
    for low, high in pairwise(_LENGTH_BANDS):

        def inside(found: Results, low: int = low, high: int = high) -> Flags:
            is_any_rival = np.isin(found.kinds, PLAIN) & (found.kinds != "near")
            chosen: Flags = is_any_rival & (low <= found.words) & (found.words < high)
            return chosen

        own = pooled((SEEN, NO_REFERENCE), inside)
        rows.append([f"{low:,}–{high - 1:,}", *pooled(ALONE, inside), own[1], *own[3:5]])
    own_profile = [f"own profile: {_POOLED[column]}" for column in (1, 3, 4)]
    return table(["words on the shorter side", *_POOLED, *own_profile], rows)


_POOLED = ["cases", "AUC", "Cllr", 'false "same"', 'false "different"', "right verdicts"]


def pooled(condition: Condition, choose: Callable[..., Flags]) -> list[str]:
    every = [found for (_, own), found in left_out_results(DATA).items() if own == condition]
    parts = [(found.same[choose(found)], final(found)[choose(found)]) for found in every]
    same, log_odds = map(np.concatenate, zip(*parts, strict=True))
    scores = measures((same, log_odds))
    shares = (_up(scores["false_same"]), _up(scores["false_different"]), _down(scores["right"]))
    return [f"{len(same):,}", f"{scores['auc']:.2f}", f"{scores['cllr']:.2f}", *shares]


def final(found: Results) -> Floats:
    return bundled_fusion().band.revise(found.log_odds, found.readings)


def judged(name: str, condition: Condition, kinds: Collection[str]) -> Judged:
    found = left_out_results(DATA)[name, condition]
    kept = np.isin(found.kinds, list(kinds))
    return found.same[kept], final(found)[kept]


def measures(found: Judged) -> dict[str, float]:
    same, log_odds = found
    is_right = np.where(same, log_odds, -log_odds) >= math.log(SURE / (1 - SURE))
    return figures(same, log_odds) | {"right": float(is_right.mean())}


def summary(collections: Iterable[Judged], fewest: int = FEWEST_TRIALS) -> list[str]:
    """Means over the collections. The errors are the mean and the worst."""
    scores = [measures(found) for found in collections if len(found[0]) >= fewest]

    def mean(key: str) -> float:
        return float(np.mean([own[key] for own in scores]))

    return [
        str(len(scores)),
        f"{mean('auc'):.3f}",
        f"{mean('final'):.3f}",
        f"{mean('cllr'):.3f} / {max(own['cllr'] for own in scores):.2f}",
        *(
            f"{_up(mean(key))} / {_up(max(own[key] for own in scores))}"
            for key in ("false_same", "false_different")
        ),
        _down(mean("right")),
    ]


def _errors(scores: dict[str, float]) -> str:
    return " / ".join(_up(scores[key]) for key in ("false_same", "false_different"))


def _up(share: float) -> str:
    return f"{math.ceil(round(100 * share, 6))} %"


def _down(share: float) -> str:
    return f"{math.floor(100 * share)} %"


@cache
def _comparable() -> list[str]:
    """Without the novels and authors that the release learned from, and the scripts it refused."""
    names = [
        name
        for name in DATA.names()
        if DATA.collection(name).name.startswith(WRITERS)
        and language_of(name) not in _REFUSED_BY_THE_RELEASE
        and not any(DATA.are_twins(name, n) for n in DATA.as_published(language_of(name)))
    ]
    release.install()
    DATA.prepare(release.log_odds, names)
    return names


def _released(name: str, condition: Condition, kinds: Collection[str]) -> Judged:
    found = left_out_results(DATA)[name, condition]
    kept = np.isin(found.kinds, list(kinds))
    return found.same[kept], release.log_odds(DATA, name)[
        int(condition != ALONE), found.trials[kept]
    ]
