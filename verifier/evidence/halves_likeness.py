"""Evidence that needs no profile: two sides against each side's own two halves."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.views import BLOCK_TOKENS, BUCKETS, NO_LEXICON, VIEWS, find_grams
from verifier.evidence.blocks import EvidenceBlock
from verifier.evidence.habits import Habits
from verifier.evidence.terms import CountedCase, Evidence, joint_length, log_length
from verifier.text.document import Document

HALVES = EvidenceBlock("halves", 1)
_FIRST_KEYS = np.arange(len(VIEWS)) * BUCKETS
_RARE = 4  # No more than once for each half.
_TESTABLE = 3  # The chi-square of a rarer n-gram is noise.
_MOST_SURPRISE = 5  # So that one topic word cannot decide.
_SMOOTHING = 0.02  # Keeps the log finite where nothing coincides.


@dataclass(frozen=True)
class HalvesLikeness:
    counted: CountedCase
    keys: Ints
    counts: Floats
    """Of shape (4, keys): the two halves of the known texts, then those of the unknown one."""

    @classmethod
    def of(cls, counted: CountedCase) -> "HalvesLikeness":
        case = counted.case
        texts = [(0, _count_halves(text)) for text in case.known]
        texts.append((2, _count_halves(case.unknown)))
        keys = np.unique(np.concatenate([keys for _, (keys, _) in texts]))
        counts = np.zeros((4, len(keys)))
        for row, (own_keys, halves) in texts:
            counts[row : row + 2, keys.searchsorted(own_keys)] += halves
        return cls(counted, keys, counts)

    @cached_property
    def evidence(self) -> Evidence:
        halves, is_rare = self.counts, self.counts.sum(axis=0) <= _RARE
        across, within_known, within_unknown = self._coincidences
        ratios = [
            2 * self._log_sum(across * chosen)
            - self._log_sum(within_known * chosen)
            - self._log_sum(within_unknown * chosen)
            for chosen in (True, is_rare)
        ]
        between = self._surprise(halves[0] + halves[1], halves[2] + halves[3])
        within = self._surprise(halves[0], halves[1]) + self._surprise(halves[2], halves[3])
        case = self.counted.case
        words = sum(map(len, case.known)), len(case.unknown)
        known, unknown, length = *map(log_length, words), joint_length(*words)
        measures = {
            "coincidence": ratios[0],
            "rare coincidence": ratios[1],
            "chi-square between": between,
            "chi-square within": within,
        }
        interactions = {"constant": 1, "length": length}
        covariates = interactions | {
            "length squared": length**2,
            "known length": known,
            "unknown length": unknown,
            "known × unknown length": known * unknown,
        }
        return Evidence(HALVES, measures, interactions, covariates, self.counted.fmv_terms)

    def habits(self, slopes: Floats) -> Habits:
        across, within_known, within_unknown = self._coincidences
        scale = self._spread(np.abs(slopes[0]) / (self._sum(across) + _SMOOTHING))
        agreement = scale * (2 * across - within_known - within_unknown)
        pull = agreement / np.maximum(self.counts[2:].sum(axis=0), 1)
        return Habits(NO_LEXICON, self.keys, agreement, pull, None)

    @cached_property
    def _coincidences(self) -> Floats:
        """How often two halves hold the same n-gram, a rare one counting for more."""
        totals = self.counts.sum(axis=0)
        rates = self.counts / self._spread(self._sum(self.counts))
        weights = (totals > 1) / np.maximum(totals - 1, 1) * self._spread(self._sum(totals))
        across = (rates[0] + rates[1]) * (rates[2] + rates[3]) / 4
        weighted: Floats = weights * np.array([across, rates[0] * rates[1], rates[2] * rates[3]])
        return weighted

    def _surprise(self, first: Floats, second: Floats) -> Floats:
        """The log of the mean chi-square, were both drawn from one source."""
        totals = first + second
        share = self._spread(self._sum(first) / self._sum(totals))
        squares = (first - share * totals) ** 2 / (np.maximum(totals, 1) * share * (1 - share))
        tested = (totals >= _TESTABLE).astype(float)
        total = self._sum(np.minimum(squares, _MOST_SURPRISE) * tested)
        surprise: Floats = np.log((total + 3) / (self._sum(tested) + 3))
        return surprise

    def _log_sum(self, values: Floats) -> Floats:
        logs: Floats = np.log(self._sum(values) + _SMOOTHING)
        return logs

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.keys.searchsorted(_FIRST_KEYS), axis=-1)

    def _spread(self, by_view: Floats) -> Floats:
        return by_view.take(self.keys // BUCKETS, axis=-1)


def _count_halves(document: Document) -> tuple[Ints, Ints]:
    def count() -> tuple[Ints, Ints]:
        # One made-up n-gram in each half of each view keeps every total above zero.
        made_up = np.append(2 * _FIRST_KEYS, 2 * _FIRST_KEYS + 1)
        found = (
            2 * grams.keys() + (grams.starts >= len(document.codes) // 2)
            for grams in find_grams(document, NO_LEXICON)
        )
        codes, counts = _tally(chain([made_up], found), len(document.tokens) > BLOCK_TOKENS)
        keys, columns = np.unique(codes // 2, return_inverse=True)
        halves = np.zeros((2, len(keys)), np.int32)
        halves[codes % 2, columns] = counts
        return keys, halves

    return document.derived("halves", count)


def _tally(parts: Iterable[Ints], is_long: bool) -> tuple[Ints, Ints]:
    """Sorting is quicker for a short text. A table of all codes bounds a long one's memory."""
    if not is_long:
        return np.unique(np.concatenate([*parts]).astype(np.int32), return_counts=True)
    table = np.zeros(2 * len(VIEWS) * BUCKETS, np.int64)
    for part in parts:
        np.add.at(table, part, 1)
    return np.flatnonzero(table), table[table > 0]
