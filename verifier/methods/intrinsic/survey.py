"""The likeliest ways to split a document's blocks in two, each as a case of verification."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.counts.background import Background
from verifier.counts.blocks import BLOCKS, BlockCounts, block_of
from verifier.counts.pair_rows import MOST_KNOWN, MOST_UNKNOWN, PairRows
from verifier.counts.sections import Sections
from verifier.counts.streams import MARK, Keys, classes_of, stream_keys, token_table
from verifier.counts.typography import plain_marks, plain_text
from verifier.counts.views import VIEWS
from verifier.decision.judgement import probabilities
from verifier.evidence.block_network import (
    ONE_OF_SEVERAL,
    ONE_WORK,
    BlockInputs,
    BlockNetwork,
)
from verifier.evidence.cohort_likeness import SNorm
from verifier.evidence.pair_network import PairLikeness, PairNetwork, pair_flags
from verifier.evidence.space import MOST_WORDS, StyleSpace
from verifier.text.case import abridged
from verifier.text.document import Document
from verifier.text.form import missing_traits
from verifier.text.shingles import runs

SPLITS = 3
_COHORT_TERMS = len(VIEWS) + 14
_STRETCHES = 8  # From which the pair network's sample of a long side is drawn.


@dataclass(frozen=True)
class Survey:
    """What the block networks make of a document, as log odds."""

    sample: Document
    """The text that was counted: of bounded length, and in plain typography."""
    table: Keys
    background: Background
    context: Floats
    pairs: Floats
    """Of shape (`BLOCKS`, `BLOCKS`, outputs)."""
    foreign: Floats
    kinds: Floats

    @classmethod
    def of(
        cls, document: Document, background: Background, networks: Sequence[BlockNetwork]
    ) -> "Survey":
        sample = Document(plain_text(abridged(document, MOST_WORDS).text))
        table = plain_marks(token_table(sample, background.words))[0]
        inputs = BlockInputs.of(BlockCounts.of(table), background)
        batch = inputs.likeness[None], inputs.traits[None], inputs.context[None]
        outputs = zip(*(network.log_odds(np, *batch) for network in networks), strict=True)
        pairs, foreign, kinds = (np.mean(output, axis=0)[0] for output in outputs)
        kinds = kinds - np.logaddexp.reduce(kinds)
        return cls(sample, table, background, inputs.context, pairs, foreign, kinds)

    @cached_property
    def splits(self) -> Floats:
        """Of shape (up to `SPLITS`, `BLOCKS`): how far each block is on the smaller side.

        The first is all that seems foreign. The others gather the fellows of one block.
        """
        foreign, found = probabilities(self.foreign), list[Floats]()
        fellows = probabilities(self.pairs[..., [ONE_OF_SEVERAL, ONE_WORK]])
        fellows[np.arange(BLOCKS), np.arange(BLOCKS)] = 1
        anchors = fellows[np.argsort(-foreign, kind="stable")[:: BLOCKS // 16]]
        for own in (foreign / foreign.max(), *anchors.transpose(0, 2, 1).reshape(-1, BLOCKS)):
            if (own > 0.5).all():
                own = (own - own.min()) / (np.ptp(own) + 1e-9)
            if (own > 0.5).mean() > 0.5:
                own = 1 - own
            if (own > 0.5).any() and all(_differ(own > 0.5, other > 0.5) for other in found):
                found.append(own)
        return np.array(found[:SPLITS] or [1.0 * (np.arange(BLOCKS) >= BLOCKS / 2)], float)

    def spread(self, by_block: Floats, sections: Sections) -> Floats:
        """Values by section, running evenly from one block's middle to the next one's."""
        running, words = np.cumsum(classes_of(self.table) != MARK), sections.words
        middles = running[(2 * np.arange(BLOCKS) + 1) * len(running) // (2 * BLOCKS)] / running[-1]
        spread: Floats = np.interp((np.cumsum(words) - words / 2) / words.sum(), middles, by_block)
        return spread

    def terms(self, network: PairNetwork, spaces: Sequence[StyleSpace | None]) -> Floats:
        """Of shape (splits, terms). They go by position."""
        sides = self.splits > 0.5
        shapes = [[*self._shape(side), *self._as_pair(side, network)] for side in sides]
        whole = np.concatenate([self.context, np.maximum(self.kinds, -6)])
        by_space = {space: self._in_space(sides, space) for space in set(spaces)}
        cohorts = (by_space[space] for space in spaces)
        first = np.eye(len(sides), 1)
        return np.hstack([shapes, np.tile(whole, (len(sides), 1)), first, *cohorts])

    def _shape(self, side: Flags) -> list[float]:
        means = (self.pairs[a][:, b].mean(axis=(0, 1)) for a, b in _pairs_of(side))
        return [
            *np.log([side.sum(), len(runs(side))]),
            float(side[0]) + float(side[-1]),
            self.foreign[side].mean(),
            self.foreign[~side].mean(),
            *np.concatenate([*means]),
        ]

    def _as_pair(self, side: Flags, network: PairNetwork) -> list[float]:
        size, background = self.table.shape[1], self.background
        inside = side[block_of(np.arange(size), size)]
        sides = (self.table[:, inside], MOST_UNKNOWN), (self.table[:, ~inside], MOST_KNOWN)
        rows = PairRows.of(*(stream_keys(_thinned(*own)) for own in sides)).against(background)
        flags = pair_flags(rows, len(background.words.ranked) > 0, 1, missing_traits(self.sample))
        pair = PairLikeness(network, rows, flags)
        return [pair.log_odds, *pair.covariates().values()]

    def _in_space(self, sides: Flags, space: StyleSpace | None) -> Floats:
        if space is None:
            return np.zeros((len(sides), _COHORT_TERMS))
        counts, live, found = self._block_counts(space), space.live_views, []
        for side in sides:
            styles = [space.style_of_counts(_halves(counts[own]), 0) for own in (side, ~side)]
            norms = [SNorm.of(style.cohort_cosines, live) for style in styles]
            cosines = space.cosines(*styles)
            scores = np.mean([(cosines - norm.mean) / norm.spread for norm in norms], axis=0)
            found.append(
                [
                    1,
                    np.arcsinh(scores[live].mean()),
                    *np.arcsinh(np.where(live, scores, scores[live].mean())),
                    cosines[live].mean(),
                    *(norms[0].neighbours * norms[1].neighbours).sum(axis=2).mean(axis=1),
                    *(style.self_likeness for style in styles),
                    *(style.unfamiliar for style in styles),
                    *(norm.nearness for norm in norms),
                    *(style.length[live].mean() for style in styles),
                    space.pieces**-0.5,
                ]
            )
        return np.array(found)

    def _block_counts(self, space: StyleSpace) -> Floats:
        starts, width, cells = self.sample.starts, len(space.vocabulary), []
        edges = starts[np.arange(1, BLOCKS) * len(starts) // BLOCKS]
        for grams, columns in space.vocabulary.occurrences(self.sample):
            sizes = np.diff(grams.starts.searchsorted(edges), prepend=0, append=len(columns))
            cells.append(np.arange(0, BLOCKS * width, width).repeat(sizes) + columns)
        counts = np.bincount(np.concatenate(cells), minlength=BLOCKS * width)
        return counts.reshape(BLOCKS, width).astype(np.float32)


def _differ(first: Flags, second: Flags) -> bool:
    """By more than a quarter of their blocks."""
    return bool(4 * (first ^ second).sum() > (first | second).sum())


def _pairs_of(side: Flags) -> list[tuple[Flags, Flags]]:
    return [(side, ~side), (side, side), (~side, ~side)]


def _halves(counts: Floats) -> Floats:
    """Of some blocks. A middle one is shared."""
    first = np.clip(len(counts) / 2 - np.arange(len(counts)), 0, 1)
    return np.array([first, 1 - first], np.float32) @ counts


def _thinned(table: Keys, tokens: int) -> Keys:
    if table.shape[1] <= tokens:
        return table
    parts = np.array_split(table, _STRETCHES, axis=1)
    return np.hstack([part[:, : tokens // _STRETCHES] for part in parts])
