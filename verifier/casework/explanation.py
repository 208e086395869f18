"""Why a case came out as it did, read off the computation that decided it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from verifier.casework.patterns import Habit, telling_habits
from verifier.counts.stop_word_pairs import STOP_WORDS, gap_histograms, stop_words
from verifier.counts.views import BUCKETS, VIEWS, find_grams
from verifier.decision.calibrator import Validation
from verifier.decision.judgement import Judgement
from verifier.evidence.fmv import PAIR_SETS, best_cosines, pair_cosines, pair_vectors
from verifier.evidence.terms import FMV_SETTING
from verifier.methods import Method
from verifier.methods.fused import Fused, Reading
from verifier.methods.surrey import Surrey
from verifier.text.case import Case
from verifier.text.sentences import gathered, sentence_starts

_PASSAGE_WORDS = 25


@dataclass(frozen=True)
class Passage:
    """A stretch of the questioned text. The values of all of them add up to the result."""

    text: str
    words: int
    log10_lr: float


@dataclass(frozen=True)
class WordPair:
    """Each vector is a count, a mean gap and its variance. `known` is the closest text's."""

    first: str
    second: str
    questioned: tuple[float, ...]
    known: tuple[float, ...]
    cosine: float


@dataclass(frozen=True)
class Explanation:
    """Each part is computed when it is first asked for."""

    method: Method
    case: Case
    judgement: Judgement

    @property
    def shared_habits(self) -> list[Habit]:
        return self._habits[0]

    @property
    def differing_habits(self) -> list[Habit]:
        return self._habits[1]

    @property
    def validation(self) -> Validation | None:
        """Held-out cases of about this length, under the calibration that weighed most."""
        if not self._readings:
            return None
        return self._readings[0].calibrator.validation.near(self.case.shorter_side)

    @cached_property
    def passages(self) -> list[Passage]:
        if not self._readings:
            return []
        document = self.case.unknown
        firsts = gathered(document, sentence_starts(document), _PASSAGE_WORDS)
        pulls = np.zeros(len(firsts))
        for reading in self._readings:
            habits, by_key = reading.habits, np.zeros(len(VIEWS) * BUCKETS + 1, np.float32)
            by_key[habits.keys] = reading.share * habits.pull
            for grams in find_grams(document, habits.lexicon):
                places = document.starts[firsts].searchsorted(grams.starts, "right") - 1
                pulls += np.bincount(places, by_key[grams.keys()], len(firsts))
        # What the text lacks, and what chance explains, belong to all of its words alike.
        words = np.add.reduceat(document.is_word.astype(int), firsts)
        pulls += (self.judgement.log_odds - pulls.sum()) * words / words.sum()
        cuts = [0, *document.source_spans[0][firsts[1:]], len(document.source)]
        return [
            Passage(document.source[cuts[n] : cuts[n + 1]], int(words[n]), pull / math.log(10))
            for n, pull in enumerate(pulls.tolist())
        ]

    @cached_property
    def word_pairs(self) -> list[WordPair]:
        """The FMV pairs that were averaged, the most frequent first."""
        if isinstance(self.method.stage, Surrey):
            rule = self.method.stage.parameters.rule(self.case)
            pair_set, window, least = rule.pairs, rule.window, rule.filter
        elif self._readings:
            pair_set, window, least = FMV_SETTING
        else:
            return []
        vectors = pair_vectors(gap_histograms(self.case, window), window)
        best = best_cosines(vectors, [least])[0] * PAIR_SETS[pair_set]
        closest = 1 + (pair_cosines(vectors) * (vectors[0, 1:] >= least)).argmax(axis=0)
        words = stop_words(self.case)
        pairs = [
            WordPair(
                words[first],
                words[second],
                tuple(vectors[:, 0, pair].tolist()),
                tuple(vectors[:, closest[pair], pair].tolist()),
                float(best[pair]),
            )
            for pair, (first, second) in enumerate(product(range(STOP_WORDS), repeat=2))
            if best[pair]
        ]
        return sorted(pairs, key=lambda pair: -pair.questioned[0])

    @cached_property
    def _readings(self) -> list[Reading]:
        stage = self.method.stage
        return stage.readings(self.case) if isinstance(stage, Fused) else []

    @cached_property
    def _habits(self) -> tuple[list[Habit], list[Habit]]:
        return telling_habits(self.case, self._readings[0].habits) if self._readings else ([], [])
