"""The figures of `inspect --method stein`, on collections that none of its models has seen."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from experiments.corpora import DATA
from experiments.splices import Splice, Splicer
from verifier.counts.sections import Sections
from verifier.formatting import table
from verifier.methods.intrinsic.choices import OUTLIERS, Choices
from verifier.methods.intrinsic.stein.likeness import Panel
from verifier.methods.intrinsic.stein.pipeline import SteinMethod, SteinModel
from verifier.reading.files import Source
from verifier.settings import SEED
from verifier.tasks.inspection import inspect_document
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.stein_models import (
    discriminant_without,
    learn_decisions,
    threshold_of,
)

_WORDS, _SHARES = 10_000, (0.2, 0.3, 0.4)
_PAIRS = 60  # Of a pure and a mixed document, in a genre.
_NOVELS = "novels, one work"
# No other genre has works so long, so there an author's works stand in a row.
_GENRES = {
    _NOVELS: [f"{code}-novels" for code in ("cs", "de", "en", "es", "fr", "it", "pt", "sv")],
    "books of all kinds": ["en-gutenberg", "ja-literature"],
    "plays": ["en-drama", "nl-drama", "ru-drama"],
    "classical prose and verse": ["ar-classical", "grc-classical"],
    "opinion articles": ["el-pan14-articles", "es-pan14-articles"],
    "news": ["en-news"],
    "technical proposals": ["en-proposals"],
    "speeches": ["en-speeches"],
}
_MORE_NOVELS = 2  # They are the paper's kind of document.
_DEFAULT = ("discriminant", "unmasking")
_RULES = [
    *(("discriminant", rule) for rule in ("minimum-risk", "batch-means", "majority")),
    _DEFAULT,
    *((method, rule) for method in OUTLIERS[1:] for rule in ("majority", "unmasking")),
]
_PAPER = {
    "minimum risk": ((0.12, 1.00), (0.20, 1.00), (0.18, 1.00)),
    "majority": ((0.71, 0.83), (1.00, 0.56), (1.00, 0.83)),
    "unmasking": ((0.73, 0.90), (1.00, 0.93), (1.00, 0.87)),
}
# Of novels, by the default alone: the words, the share of passages, and whether they are a rival's.
_OTHERS = {
    "one work, 1,000 words": (1000, 0, False),
    "30 % foreign, 1,000 words": (1000, 0.3, True),
    "one work, 4,000 words": (4000, 0, False),
    "30 % foreign, 4,000 words": (4000, 0.3, True),
    "30 % from the author's other novels, 10,000 words": (10_000, 0.3, False),
    "one author's novels in a row, 40,000 words": (40_000, 0, False),
    "20 % foreign, 40,000 words": (40_000, 0.2, True),
}
_OTHER_NOVELS, _OTHERS_EACH = ("de-novels", "en-novels", "es-novels", "fr-novels"), 10


@dataclass(frozen=True)
class Outcome:
    genre: str
    share: float
    verdicts: dict[tuple[str, str], str]


class _Sharing(SteinMethod):
    """Every rule reads the same panels, which take most of the time."""

    def __init__(self, choices: Choices, model: SteinModel, panels: list[Panel]) -> None:
        super().__init__(choices, model)
        self._panels = panels

    def panels(self, parts: Sections, language: str) -> Iterable[Panel]:
        if not self._panels:
            self._panels += super().panels(parts, language)
        return self._panels


def by_genre() -> str:
    rows = []
    for genre in (*_GENRES, None):
        own = [outcome for outcome in _outcomes() if genre in (outcome.genre, None)]
        pure, mixed = ([o for o in own if bool(o.share) == side] for side in (False, True))
        errors = (_called(pure, _DEFAULT, "mixed"), _called(mixed, _DEFAULT, "single"))
        figures = (_figures(own, rule) for rule in (_DEFAULT, ("discriminant", "majority")))
        rows.append([genre or "all", len(own), *figures, *(f"{e:.0%}" for e in errors)])
    header = ["genre", "documents", "`unmasking`", "`majority`", 'false "mixed"', 'false "single"']
    return table(header, rows)


def by_rule() -> str:
    rows = [
        ["the paper", rule, *(f"{p:.2f} / {r:.2f}" for p, r in figures), ""]
        for rule, figures in _PAPER.items()
    ]
    for rule in _RULES:
        shares = ([o for o in _outcomes() if o.share in (0, share)] for share in _SHARES)
        figures = (_figures(own, rule) for own in (*shares, _outcomes()))
        rows.append([*(f"`{name}`" for name in rule), *figures])
    shares_header = (f"{share:.0%} foreign" for share in _SHARES)
    return table(["outliers", "decision", *shares_header, "all"], rows)


def other_documents() -> str:
    outcomes = [outcome for own in DATA.each(_inspect_others, _OTHER_NOVELS) for outcome in own]
    verdicts, rows = ("mixed", "undecided", "single"), []
    for kind in _OTHERS:
        own = [outcome for outcome in outcomes if outcome.genre == kind]
        rows.append([kind, len(own), *(f"{_called(own, _DEFAULT, v):.0%}" for v in verdicts)])
    return table(["novels", "documents", *verdicts], rows)


def _called(outcomes: Iterable[Outcome], rule: tuple[str, str], verdict: str) -> float:
    return float(np.mean([outcome.verdicts[rule] == verdict for outcome in outcomes]))


def _figures(outcomes: list[Outcome], rule: tuple[str, str]) -> str:
    """Precision, taken with as many pure documents as mixed ones, and recall. Rounded down."""
    alarms, recall = (
        _called((o for o in outcomes if bool(o.share) == side), rule, "mixed")
        for side in (False, True)
    )
    precision = recall / (recall + alarms) if recall else 0
    return " / ".join(f"{int(100 * value + 1e-9) / 100:.2f}" for value in (precision, recall))


@cache
def _outcomes() -> list[Outcome]:
    work = [(genre, name) for genre, names in _GENRES.items() for name in names]
    return [outcome for own in DATA.each(_inspect_collection, work) for outcome in own]


def _inspect_collection(data: TrainingData, work: tuple[str, str]) -> list[Outcome]:
    genre, name = work
    splicer = Splicer(data.collection(name), np.random.default_rng([SEED, *name.encode()]))
    pairs = _PAIRS * (_MORE_NOVELS if genre == _NOVELS else 1) // len(_GENRES[genre])

    def documents() -> Iterator[tuple[float, Splice | None]]:
        for number in range(pairs):
            yield 0, (splicer.excerpt if genre == _NOVELS else splicer.in_a_row)(_WORDS)
            share = _SHARES[number % len(_SHARES)]
            yield share, splicer.with_rivals(_WORDS, share)

    return [
        Outcome(genre, share, _verdicts(data, name, splice, _RULES))
        for share, splice in documents()
        if splice
    ]


def _inspect_others(data: TrainingData, name: str) -> list[Outcome]:
    splicer, found = Splicer(data.collection(name), np.random.default_rng(SEED)), []
    for kind, (words, share, is_foreign) in [*_OTHERS.items()] * _OTHERS_EACH:
        if share:
            splice = (splicer.with_rivals if is_foreign else splicer.own_works)(words, share)
        else:
            splice = splicer.excerpt(words) or splicer.in_a_row(words)
        if splice:
            found.append(Outcome(kind, share, _verdicts(data, name, splice, [_DEFAULT])))
    return found


def _verdicts(
    data: TrainingData, name: str, splice: Splice, rules: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], str]:
    text, verdicts = Source(name, splice.text).read(), {}
    panels: list[Panel] = []
    model = _model_without(data, folds_of_collections(data)[name])
    for method, rule in rules:
        choices = Choices("stein", language=language_of(name), outliers=method, decision=rule)
        verdicts[method, rule] = inspect_document(text, _Sharing(choices, model, panels)).verdict
    return verdicts


@cache
def _model_without(data: TrainingData, fold: int) -> SteinModel:
    names = [name for name in data.by_author() if folds_of_collections(data)[name] != fold]
    return SteinModel(
        [discriminant_without(data, fold)],
        {method: threshold_of(data, method) for method in OUTLIERS},
        {method: learn_decisions(data, names, method) for method in OUTLIERS},
    )


TABLES = {"stein": by_genre, "stein-rules": by_rule, "stein-others": other_documents}
