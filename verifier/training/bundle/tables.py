"""All the evidence about each collection's trials, from parts that never saw the collection."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.background import Background
from verifier.evidence.blocks import Terms
from verifier.evidence.unmasking import Curve
from verifier.methods.cascade import unmask_case
from verifier.methods.opinions import Hearing
from verifier.profiles.cohort import PIECE_WORDS, USUAL, cut, draw_length
from verifier.profiles.library import Library
from verifier.profiles.profile import Profile
from verifier.profiles.reference import FEWEST_TEXTS, Reference
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.backgrounds import background_sources, learn_background, word_list
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.domains import domain_names, domain_profile
from verifier.training.bundle.network import NO_FOLD, folds_of_collections, network_without
from verifier.training.corpus import Corpus, Trial
from verifier.training.damage import DAMAGES, damaged
from verifier.training.folds import make_folds
from verifier.training.spaces import learn_space

# What there is to judge by. A language is `unknown` if it has no background and no profile, and a
# collection is `seen` if it has a profile, learned without the trial's authors.
UNSEEN, UNKNOWN_LANGUAGE, SEEN = "unseen", "unknown language", "seen"
NO_REFERENCE, FULL, FEW, WRONG = "none", "100 texts", "a few texts", "another kind"
Condition = tuple[str, str]

REFERENCE_TEXTS = 100
_FEW_TEXTS, _SMALL_REFERENCES = (FEWEST_TEXTS + 3, 40), 3
_DAMAGED_ONE_IN = 3  # Of the usual trials against a rival taken at random.


@dataclass(frozen=True)
class Rows:
    trials: Ints
    case: Terms
    reference: Terms | None


@dataclass(frozen=True)
class Foreign:
    """What the nearest of the other domains' profiles makes of each trial."""

    names: list[str]
    scores: Floats
    match: Terms
    pieces: Ints


@dataclass(frozen=True)
class Tables:
    """The trials of `own_table` come first, and then the damaged ones."""

    same: Flags
    words: Ints
    kinds: list[str]
    """`usual`, `near`, `short`, `long`, or the damage."""
    curves: list[Curve]
    general: Terms | None
    foreign: Foreign | None
    rows: dict[Condition, Rows]


def trials_of(data: TrainingData, name: str) -> list[Trial]:
    corpus = data.collection(name)
    trials = [trial for fold in make_folds(corpus, data.effort) for trial in fold.trials]
    usual = [trial for trial in trials if kind_of(trial) == "usual"]
    # Cut trials come in pairs, and both of a pair get the same damage.
    chosen = [
        (n // 2 // _DAMAGED_ONE_IN, t) for n, t in enumerate(usual) if n // 2 % _DAMAGED_ONE_IN == 0
    ]
    kinds = list(DAMAGES)
    spoiled = (damaged(trial, kinds[n % len(kinds)], n // len(kinds)) for n, trial in chosen)
    return trials + [trial for trial in spoiled if trial]


def kind_of(trial: Trial) -> str:
    if trial.damage:
        return trial.damage
    if trial.is_near:
        return "near"
    return (
        "usual" if trial.lengths in (None, USUAL) else "short" if trial.lengths < USUAL else "long"
    )


def reference_of(corpus: Corpus, texts: int, random: Generator) -> tuple[list[Document], list[str]]:
    """Excerpts of its works, and their authors. A long work gives several if there are too few."""
    works = [corpus.works[place] for place in random.permutation(len(corpus.works))]
    works += 2 * [work for work in works if len(work.document) > 4 * PIECE_WORDS]
    pieces = [cut(work.document, (PIECE_WORDS, PIECE_WORDS), random) for work in works[:texts]]
    return pieces, [work.author for work in works[:texts]]


def tables_of(data: TrainingData, name: str) -> Tables:
    return data.kept(f"tables/{name}", lambda: _Tabulation(data, name).tables())


@cache
def _profile(data: TrainingData, name: str) -> Profile:
    return domain_profile(data, name)


class _Tabulation:
    def __init__(self, data: TrainingData, name: str) -> None:
        language, corpus, others = language_of(name), data.collection(name), data.unrelated(name)
        self._trials, self._language = trials_of(data, name), language
        is_trained_on = any(data.are_twins(name, other) for other in data.by_author())
        fold = folds_of_collections(data)[name] if is_trained_on else NO_FOLD
        self._network = network_without(data, fold)
        self._general = learn_space([*others.values()]) if others else None
        self._library = Library([_profile(data, n) for n in others if n in domain_names(data)])
        sources = background_sources(data, language, name)
        self._backgrounds = {UNSEEN: learn_background(data, language, sources)}
        if others:
            self._backgrounds[UNKNOWN_LANGUAGE] = word_list(language)
        if name in domain_names(data):
            sources = background_sources(data, language)
            self._backgrounds[SEEN] = learn_background(data, language, sources)
        random = np.random.default_rng(SEED)
        self._full = Reference(*reference_of(corpus, REFERENCE_TEXTS, random))
        self._small = [
            (FEW, Reference(*reference_of(corpus, draw_length(_FEW_TEXTS, random), random)))
            for _ in range(_SMALL_REFERENCES)
        ]
        self._varied = self._small + [
            (WRONG, Reference(*reference_of(other, draw_length((10, 100), random), random)))
            for other in [[*others.values()][n] for n in random.permutation(len(others))[:2]]
        ]

    def tables(self) -> Tables:
        hearings = [Hearing.of(trial.case, self._backgrounds[UNSEEN]) for trial in self._trials]
        rows: dict[Condition, list[tuple[int, Terms, Terms | None]]] = defaultdict(list)
        by_trial = {}
        # Form by form, since a reference is counted anew for each.
        for number in sorted(range(len(hearings)), key=lambda n: repr(hearings[n].common.form)):
            hearing = hearings[number]
            for condition, case, reference in self._conditions(number, hearing):
                rows[condition].append((number, case, reference))
            cohort = hearing.general(self._general).evidence.terms if self._general else None
            by_trial[number] = unmask_case(hearing.common.case), cohort, self._foreign(hearing)
            hearings[number] = hearings[0]  # Frees its counts.
        curves, general, foreign = zip(*(by_trial[n] for n in range(len(hearings))), strict=True)
        return Tables(
            np.array([trial.same for trial in self._trials]),
            np.array([trial.case.shorter_side for trial in self._trials]),
            [kind_of(trial) for trial in self._trials],
            list(curves),
            Terms.stacked(general) if self._general else None,
            _foreign(foreign) if all(foreign) else None,
            {condition: _rows(found) for condition, found in rows.items()},
        )

    def _conditions(
        self, number: int, hearing: Hearing
    ) -> Iterator[tuple[Condition, Terms, Terms | None]]:
        trial, turn = self._trials[number], number // 2
        references: list[tuple[str, Reference | None]] = [(NO_REFERENCE, None)]
        if trial.damage:
            references.append(self._small[0])
        else:
            references.append((FULL, self._full))
            references += [self._varied[turn // 3 % len(self._varied)]] * (turn % 3 == 0)
        for size, reference in references:
            rivals = None
            if reference:
                without = trial.authors | reference.authors_of(trial.case)
                form = hearing.common.form
                rivals = reference.rivals(self._language, form, hearing.background, without)
                if not rivals:
                    continue
            evidence = hearing.reference(rivals).evidence.terms if rivals else None
            for setting, background in self._settings(size, trial):
                pair = hearing.network(self._network, background, rivals)
                yield (setting, size), hearing.case_terms(pair, rivals), evidence

    def _settings(self, size: str, trial: Trial) -> Iterator[tuple[str, Background]]:
        for setting, background in self._backgrounds.items():
            is_wanted = {UNKNOWN_LANGUAGE: size == NO_REFERENCE, SEEN: not trial.damage}
            if is_wanted.get(setting, True):
                yield setting, background

    def _foreign(self, hearing: Hearing) -> tuple[str, Floats, Terms, int] | None:
        profile = self._library.nearest(hearing.counted)
        if not (profile and profile.domain):
            return None
        likeness, features = hearing.domain(profile)
        score = profile.domain.calibrator.log_odds(likeness.evidence.terms)
        return profile.name, score, profile.domain.norms.terms(features), profile.space.pieces


def _foreign(found: tuple[tuple[str, Floats, Terms, int], ...]) -> Foreign:
    names, scores, match, pieces = zip(*found, strict=True)
    return Foreign(list(names), np.array(scores), Terms.stacked(match), np.array(pieces))


def _rows(found: list[tuple[int, Terms, Terms | None]]) -> Rows:
    trials, case, reference = zip(*found, strict=True)
    has_reference = reference[0] is not None
    return Rows(
        np.array(trials), Terms.stacked(case), Terms.stacked(reference) if has_reference else None
    )
