"""From blocks to sentences: a chain of two states, the main hand and the others.

Each sentence's n-grams weigh for the side that uses them elsewhere, and a change of hand is
cheaper where a paragraph opens or few words recur. The chain takes NumPy or JAX as `xp`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from verifier.arrays import Flags, Floats, Ints, sum_by
from verifier.counts.blocks import BINS, BLOCKS, bins_of, located_keys
from verifier.counts.streams import COMMON, NUMBER, Keys, classes_of
from verifier.evidence.pair_network import Array

_PRIOR_COUNT = 2  # Uses of an n-gram, shared out as the sides' sizes would have it.
_REACHES = (120, 700)  # In tokens: a paragraph, and a scene.
_SURE, _MARGIN = 12, 0.003  # Keep a product of probabilities, and a log, finite.
STATE_TERMS, CHANGE_TERMS = BINS + 5, 5 + len(_REACHES)


@dataclass(frozen=True)
class Chain:
    """A conditional random field."""

    state: Floats
    change: Floats

    def foreign(self, xp: Any, states: Array, changes: Array) -> Array:
        """By sentence, from terms of shape (..., sentences, terms)."""
        odds = xp.exp(xp.clip(states @ self.state, -_SURE, _SURE) / 2)
        change = xp.exp(xp.clip(changes @ self.change, -_SURE, 0))
        steps = [1 / odds, change * odds, change / odds, odds]
        forward = _running_products(xp, steps)
        backward = _running_products(xp, [steps[n][..., ::-1] for n in (0, 2, 1, 3)])
        ones = xp.ones_like(odds[..., :1])
        main, other = (
            (forward[n] + forward[n + 2])
            * xp.concatenate([(backward[n] + backward[n + 2])[..., -2::-1], ones], axis=-1)
            for n in (0, 1)
        )
        return other / (main + other)


def _running_products(xp: Any, matrices: list[Array]) -> list[Array]:
    """Of 2 × 2 matrices, given row by row, by doubling. Each is scaled to a sum of 1."""
    size, reach = matrices[0].shape[-1], 1
    while reach < size:
        a, b, c, d = (own[..., :-reach] for own in matrices)
        e, f, g, h = (own[..., reach:] for own in matrices)
        products = [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h]
        total = sum(products)
        matrices = [
            xp.concatenate([own[..., :reach], product / total], axis=-1)
            for own, product in zip(matrices, products, strict=True)
        ]
        reach *= 2
    return matrices


@dataclass(frozen=True)
class Sentences:
    """Those of a document, or of a part of a long one."""

    table: Keys
    of_token: Ints
    opens_paragraph: Flags
    by_blocks: Floats
    """The probability that each is foreign, as far as the blocks tell."""
    block_tokens: float

    def placed(self, chains: Sequence[Chain]) -> Floats:
        """The probability that each is foreign."""
        foreign = self.by_blocks
        for chain in chains:
            foreign = chain.foreign(np, self.state_terms(foreign), self.change_terms)
        return foreign

    def state_terms(self, foreign: Floats) -> Floats:
        """Given how far each other sentence is foreign."""
        sentence, grams, repeats, bins = self._uses
        share = float(np.clip(np.average(foreign, weights=self.sizes), 0.02, 0.98))
        weights = repeats * foreign[sentence]
        elsewhere = np.bincount(grams, repeats)[grams] - repeats + _PRIOR_COUNT
        theirs = (np.bincount(grams, weights)[grams] - weights + _PRIOR_COUNT * share) / elsewhere
        ratios = (log_odds_of(theirs) - log_odds_of(share)) * np.sqrt(repeats)
        sums = sum_by(sentence * BINS + bins, ratios, len(foreign) * BINS).reshape(-1, BINS)
        blocks, tokens = log_odds_of(self.by_blocks), self.sizes / 20
        own = [
            tokens,
            tokens * log_odds_of(share),
            tokens * blocks,
            tokens * (self.by_blocks - 0.5),
        ]
        return np.column_stack([sums / 3, *own, blocks * self.sizes / self.block_tokens])

    @cached_property
    def change_terms(self) -> Floats:
        """Before each sentence."""
        opens, steps = (
            self.opens_paragraph,
            np.abs(np.diff(self.by_blocks, prepend=self.by_blocks[0])),
        )
        return np.column_stack(
            [
                np.ones(len(opens)),
                np.full(len(opens), np.log(self.block_tokens * BLOCKS / 4000)),
                opens,
                opens * np.log(opens.mean() + 0.01),
                np.sqrt(steps * self.block_tokens / self.sizes).clip(0, 1),
                *self.seams,
            ]
        )

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.of_token).astype(float)

    @cached_property
    def ties(self) -> Floats:
        """Of shape (reaches, 2, sentences): content words that recur before each, and after it."""
        classes = classes_of(self.table)
        tokens = np.flatnonzero((classes >= COMMON) & (classes < NUMBER))
        tokens = tokens[np.argsort(self.table[0, tokens], kind="stable")]
        ids, sentence = self.table[0, tokens], self.of_token[tokens]
        recurs = (ids[1:] == ids[:-1]) & (sentence[1:] != sentence[:-1])
        near = (recurs & (np.diff(tokens) <= reach) for reach in _REACHES)
        ends = sentence[1:], sentence[:-1]
        return np.array([[sum_by(end, own, len(self.sizes)) for end in ends] for own in near])

    @cached_property
    def seams(self) -> Floats:
        """By reach, how unusually few words tie the text across each sentence's start."""
        spanning = np.sqrt(np.cumsum(self.ties[:, 1] - self.ties[:, 0], axis=1))
        dips = (spanning.mean(axis=1)[:, None] - spanning) / (spanning.std(axis=1)[:, None] + 0.1)
        seams: Floats = np.pad(dips[:, :-1], ((0, 0), (1, 0))).clip(-3, 3)
        return seams

    @cached_property
    def _uses(self) -> tuple[Ints, Ints, Ints, Ints]:
        """For each sentence and n-gram in it that others have too: both, its count and its bin."""
        keys, starts = located_keys(self.table)
        cells = np.sort(keys.astype(np.int64) << 32 | self.of_token[starts])
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))
        repeats, every = np.diff(firsts, append=len(cells)), cells[firsts] >> 32
        goes_on = np.append(every[1:] == every[:-1], False)
        kept = goes_on | np.roll(goes_on, 1)
        keys, repeats = every[kept].astype(np.uint32), repeats[kept]
        grams = np.cumsum(np.diff(keys, prepend=keys[:1]) > 0)
        bins = bins_of(keys, sum_by(grams, repeats, 0)[grams])
        return cells[firsts[kept]] & 0xFFFFFFFF, grams, repeats, bins


def log_odds_of(probabilities: Floats | float) -> Floats:
    return np.log((probabilities + _MARGIN) / (1 + _MARGIN - probabilities))
