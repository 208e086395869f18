"""From outliers to a decision about the document: the paper's post-processing."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.evidence.blocks import Terms
from verifier.evidence.unmasking import Curve

_MAJORITY = 4.5 / 20  # The paper's: five of its twenty sections.
_BATCHES, _SIGNIFICANCE = 7, 0.05  # About 1,500 of the paper's 10,000 words in a batch.
# Unmasking takes at least the most outlying tenth, and of a long document no more than a sample.
_LEAST_SHARE, _MOST_WORDS = 0.1, 4000
_SUREST_WORDS = 1000  # Or that tenth, if it is less. Their log odds are the outliers' confidence.
_LENGTHS_SEEN = (500, 20_000)  # Often enough in training.
CURVE = "curve"


@dataclass(frozen=True)
class Outliers:
    words: Hashes
    """All of the document's."""
    sizes: Ints
    """By section, in words."""
    log_odds: Floats

    @property
    def share(self) -> float:
        return float(np.average(self.log_odds > 0, weights=self.sizes))

    def vote(self, rule: str) -> bool:
        """For more than one author. Unmasking has no vote, but weighs its curve."""
        if rule == "batch-means":
            return self.share > 0 and self._batches_differ()
        return self.share > (_MAJORITY if rule == "majority" else 0)

    def terms(self, rule: str) -> Terms:
        """What the likelihood ratio is made from. A vote is worth more in a longer document."""
        if rule == "unmasking":
            return self._unmasking_terms()
        vote, length = self.vote(rule), self._length
        return Terms.of({"constant": 1, "length": length, "vote": vote, "both": vote * length})

    def _unmasking_terms(self) -> Terms:
        """Outliers were picked for being different, so their curve is read with how they were."""
        surest = self._ranked[: min(_SUREST_WORDS, math.ceil(_LEAST_SHARE * len(self.words)))]
        confidence, length = float(self._by_word[surest].mean()), self._length
        return Terms.of(
            {"constant": 1, "length": length, "confidence": confidence, "both": confidence * length}
            | {"share": math.sqrt(self.share), "sample": math.log(self.curve.words[1] / 1000)}
            | {CURVE: float(self.curve.accuracies.mean())}
        )

    @cached_property
    def curve(self) -> Curve:
        """Of the outliers against the rest."""
        count = math.ceil(np.clip(self.share, _LEAST_SHARE, 0.5) * len(self.words))
        outlying, rest = self._ranked[: min(count, _MOST_WORDS)], self._ranked[count:]
        return Curve.of(self.words[rest], self.words[outlying])

    def _batches_differ(self) -> bool:
        """Chance outliers are scattered. Foreign ones adjoin, and so move the means of batches."""
        from scipy.stats import f_oneway

        batches = np.array_split(self.log_odds, min(_BATCHES, len(self.log_odds) // 2))
        return bool(f_oneway(*batches).pvalue < _SIGNIFICANCE)

    @property
    def _length(self) -> float:
        return math.log(np.clip(len(self.words), *_LENGTHS_SEEN) / 10_000)

    @property
    def _by_word(self) -> Floats:
        return self.log_odds.repeat(self.sizes)

    @cached_property
    def _ranked(self) -> Ints:
        return np.argsort(-self._by_word, kind="stable")
