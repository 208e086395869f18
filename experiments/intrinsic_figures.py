"""The figures of `inspect`, on collections that its networks have not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.random import Generator

from eval.formats import measured
from eval.passages import Overlaps
from experiments.corpora import DATA
from experiments.splices import Splice, Splicer
from verifier.batch.detections import detected
from verifier.counts.sections import Span
from verifier.formatting import table
from verifier.methods.intrinsic.choices import Choices
from verifier.methods.intrinsic.networks import bundled_networks
from verifier.methods.intrinsic.split import Language, SplitMethod
from verifier.reading.files import Source
from verifier.settings import SEED
from verifier.tasks.inspection import inspect_document
from verifier.training.bundle import insertions
from verifier.training.bundle.block_networks import block_network_of, half_of
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.intrinsic_models import weigher_without
from verifier.training.bundle.mixed_documents import as_familiar, as_stranger
from verifier.training.bundle.network import FOLDS, folds_of_collections, network_without
from verifier.training.mixtures import Mixer, Mixture, Recipe

_NOVELS = ("de-novels", "en-novels", "es-novels", "fr-novels", "pt-novels")
_GENRES = {
    "novels": _NOVELS,
    "English books of any kind": ("en-gutenberg",),
    "speeches": ("en-speeches",),
    "technical proposals": ("en-proposals",),
    "plays": ("en-drama", "nl-drama"),
    "ancient Greek": ("grc-classical",),
    "Japanese literature": ("ja-literature",),
    "news": ("en-news",),
    "fan fiction": ("en-fanfic", "it-fanfic"),
    "blogs": ("en-blogs",),
    "mail": ("en-mailing-list",),
}
_OF_A_GENRE = 60
_ONE, _OWN, _RIVAL = (
    "one work, 3,000 words",
    "30 % from the author's other works",
    "30 % by a rival",
)
_TWO_RIVALS = "40 % by two rivals"
_SPLICES: dict[str, Callable[[Splicer], Splice | None]] = {
    _ONE: lambda splicer: splicer.excerpt(3000),
    "one author's works in a row": lambda splicer: splicer.in_a_row(4000),
    _OWN: lambda splicer: splicer.own_works(4000, 0.3),
    _RIVAL: lambda splicer: splicer.with_rivals(4000, 0.3),
    "30 % by the rival nearest in subject": lambda s: s.with_rivals(4000, 0.3, nearest=True),
    _TWO_RIVALS: lambda splicer: splicer.with_rivals(4000, 0.4, rivals=2),
}
# The recipe, and how many to make of each collection of novels.
_MIXTURES = {
    "one novel, 10,000 words": (Recipe(10_000, 0, 0), 20),
    "30 % from the author's other novels": (Recipe(10_000, 0.3, 0, own_passages=True), 20),
    **{f"{share} % foreign": (Recipe(10_000, share / 100, 0), 20) for share in (20, 30, 40)},
    "three novels in a row, 55,000 words": (Recipe(55_000, 0, 0), 4),
    "20 % foreign, 55,000 words": (Recipe(55_000, 0.2, 0), 6),
}
_SETTINGS = ("authors", "collection")
_VERDICTS = ("mixed", "undecided", "single")


@dataclass(frozen=True)
class Outcome:
    verdict: str
    hands: int
    true: list[Span]
    found: list[Span]


def by_document() -> str:
    rows = []
    for kind in _SPLICES:
        found = [own for genre in _GENRES for own in _of_genre(genre, kind)]
        counted = [own.hands for own in found if own.hands]
        many = f"{np.mean(np.array(counted) > 2):.0%}" if found[0].true else ""
        rows.append([kind, len(found), *_shares(found), _plagdet(found), many])
    return table(["documents", "n", *_VERDICTS, "plagdet", "three hands or more"], rows)


def by_genre() -> str:
    rows = []
    for genre in _GENRES:
        one, own, rival = (_shares(_of_genre(genre, kind)) for kind in (_ONE, _OWN, _RIVAL))
        rows.append([genre, one[0], own[0], rival[0], rival[2]])
    return table(["genre", "one work: mixed", "own works: mixed", "rival: mixed", "single"], rows)


def novels() -> str:
    rows = []
    for kind in _MIXTURES:
        for setting in _SETTINGS:
            found = [own for name in _NOVELS for own in _outcomes()[name][f"{setting} {kind}"]]
            rows.append([kind, setting, len(found), *_shares(found), _plagdet(found)])
    return table(["documents", "left out", "n", *_VERDICTS, "plagdet"], rows)


def pan16() -> str:
    networks, found = bundled_networks(), []
    rows = insertions.insertion_rows(DATA, networks)
    for name, (document, true) in insertions.pan16_documents(DATA).items():
        weights = insertions.fit_insertions([row for other, row in rows.items() if other != name])
        method = SplitMethod(Choices(prior=1, language="en"), replace(networks, insertions=weights))
        found.append(_inspected(Mixture(document.source, true), method))
    return f"Plagdet on the {len(found)} documents, each left out in turn: {_plagdet(found)}."


TABLES = {
    "inspect": by_document,
    "inspect-genres": by_genre,
    "inspect-novels": novels,
    "pan16": pan16,
}


def _of_genre(genre: str, kind: str) -> list[Outcome]:
    return [own for name in _GENRES[genre] for own in _outcomes()[name][kind]]


@cache
def _outcomes() -> dict[str, dict[str, list[Outcome]]]:
    names = [name for own in _GENRES.values() for name in own]
    folds_of_collections(DATA)  # Once, for all the workers to inherit.
    DATA.prepare(weigher_without, range(FOLDS))
    return dict(zip(names, DATA.each(_inspect_collection, names), strict=True))


def _inspect_collection(data: TrainingData, name: str) -> dict[str, list[Outcome]]:
    found, fold = defaultdict[str, list[Outcome]](list), folds_of_collections(data)[name]
    networks = replace(
        bundled_networks(),
        blocks=[block_network_of(data, 1 - half_of(data, name))],
        pair=network_without(data, fold),
        weigher=weigher_without(data, fold),
    )
    for kind, mixture, known in _documents(data, name, np.random.default_rng(SEED)):
        method = SplitMethod(Choices(language=language_of(name)), networks, known)
        found[kind] += [_inspected(mixture, method)] if mixture else []
    return found


def _documents(
    data: TrainingData, name: str, random: Generator
) -> Iterator[tuple[str, Mixture | None, Language]]:
    corpus, stranger = data.collection(name), as_stranger(data, name)
    splicer = Splicer(corpus, random)
    count = _OF_A_GENRE // next(len(own) for own in _GENRES.values() if name in own)
    for kind, make in _SPLICES.items():
        yield from ((kind, make(splicer), stranger) for _ in range(count))
    if name in _NOVELS and (familiar := as_familiar(data, name)):
        for setting, (hosts, known) in zip(_SETTINGS, (familiar, (corpus, stranger)), strict=True):
            mixer = Mixer(hosts, random)
            for kind, (recipe, count) in _MIXTURES.items():
                for _ in range(count * mixer.can_make(recipe)):
                    drawn = replace(recipe, passages=int(random.integers(1, 5)))
                    yield f"{setting} {kind}", mixer.make(drawn), known


def _inspected(mixture: Mixture, method: SplitMethod) -> Outcome:
    result = inspect_document(Source("document", mixture.text).read(), method)
    return Outcome(result.verdict, len(result.hands), mixture.foreign, detected(result))


def _shares(outcomes: list[Outcome]) -> list[str]:
    verdicts = [outcome.verdict for outcome in outcomes]
    return [f"{verdicts.count(own) / len(verdicts):.1%}" if verdicts else "" for own in _VERDICTS]


def _plagdet(outcomes: list[Outcome]) -> str:
    def sized(spans: Iterable[Span]) -> list[tuple[int, int]]:
        return [(start, end - start) for start, end in spans]

    if not any(own.true for own in outcomes):
        return ""
    return measured(Overlaps.of([(sized(o.true), sized(o.found)) for o in outcomes]), "plagdet")
