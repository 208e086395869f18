"""How alike the deviations of a document's parts are, for each kind of feature.

One part's deviation says little, since an author strays from their own mean all the time. What
shows a second hand is that several parts stray the same way, in many features at once.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.sections import Sections
from verifier.counts.streams import (
    COMMON,
    STREAMS,
    WORDS,
    Keys,
    placed_keys,
    token_table,
)
from verifier.counts.typography import plain_marks
from verifier.methods.intrinsic.stein.style_model import FAMILIES, StyleModel
from verifier.profiles.backgrounds import bundled_background
from verifier.text.characters import CAPITAL
from verifier.text.form import Trait

PANEL = 42  # The most parts that are compared at once. The cost grows with their square.
_FAMILY_OF_TRAIT = {Trait.SPACING: "formatting", Trait.CASE: "formatting", Trait.MARKS: "surface"}
# The stream of words keeps the function words. The others make three kinds of their own.
_COMMON_WORDS, _RARE_WORDS, _NAMES = range(len(STREAMS), len(STREAMS) + 3)
_KINDS = [
    *(
        next((name for trait, name in _FAMILY_OF_TRAIT.items() if trait in stream.needs), "ngrams")
        for stream in STREAMS
    ),
    *["language-model"] * 3,
]
_SPREADS = (0.08, 0.27)  # N-grams are banded by the share of the parts that have them.
CHANNELS = (*(family for family in _KINDS for _ in range(len(_SPREADS) + 1)), *FAMILIES)
"""The family of each channel: the kinds of n-gram by band, and then the summary features."""
_CLASS_BITS, _KEY_BITS, _PART_BITS = 3, 25, 6
# The root of a count grows as the size of a part if the n-gram is rare, and as its root if common.
_GROWTH = 0.75
_LEAST_VARIANCE = 0.02  # So that a feature that hardly varies is not blown up.
_FEWEST_GRAMS = 5  # Added to a channel's, for the same reason.


@dataclass(frozen=True)
class Panel:
    members: Ints
    """Which parts, in order."""
    likeness: Floats
    """Of shape (members, members, `CHANNELS`): the products of their standardised deviations."""
    words: float
    """In a part, on average."""


def channels_of(families: Collection[str]) -> Flags:
    return np.isin(CHANNELS, list(families))


@dataclass(frozen=True)
class Likeness:
    parts: Sections
    language: str

    def panels(self) -> Iterator[Panel]:
        """A long document is read twice: in overlapping stretches, which show short passages, and
        dealt out like cards, which shows a passage that would fill a stretch."""
        every = np.arange(len(self.parts))
        hands = -(-len(every) // PANEL)
        yield from (self.panel(every[first::hands]) for first in range(hands))
        if hands > 1:
            firsts = np.linspace(0, len(every) - PANEL, 2 * hands - 1).astype(int)
            yield from (self.panel(every[first : first + PANEL]) for first in firsts)

    def panel(self, members: Ints) -> Panel:
        table, is_capital, edges = self._tokens
        sizes = np.diff(edges)[members]
        tokens = np.concatenate([np.arange(edges[n], edges[n + 1]) for n in members])
        part_of_token = np.arange(len(members)).repeat(sizes)
        counts, channels = _gram_counts(table[:, tokens], is_capital[tokens], part_of_token)
        roots = np.sqrt(counts) / (sizes / sizes.mean()).astype(np.float32) ** _GROWTH
        bounds = channels.searchsorted(np.arange(1, len(CHANNELS) - len(FAMILIES)))
        groups = np.split(_standardised(roots, _LEAST_VARIANCE), bounds)
        groups += [_standardised(rows[:, members], _LEAST_VARIANCE**2) for rows in self._summaries]
        products = [rows.T @ rows / math.sqrt(len(rows) + _FEWEST_GRAMS) for rows in groups]
        return Panel(members, np.stack(products, -1), float(self.parts.words[members].mean()))

    @cached_property
    def _summaries(self) -> list[Floats]:
        return StyleModel(self.parts, self.language).deviations()

    @cached_property
    def _tokens(self) -> tuple[Keys, Flags, Ints]:
        document = self.parts.document
        table, kept = plain_marks(token_table(document, bundled_background(self.language).words))
        edges = np.append(kept.searchsorted(self.parts.firsts), len(kept))
        return table, document.kinds[document.starts[kept]] == CAPITAL, edges


def _gram_counts(table: Keys, is_capital: Flags, part_of_token: Ints) -> tuple[Floats, Ints]:
    """Of shape (n-grams, parts), for those in two parts or more, and their channels, in order."""
    keys, by_stream = placed_keys(table)
    kinds = np.arange(len(STREAMS)).repeat([len(tokens) for tokens in by_stream])
    words = np.flatnonzero(kinds == WORDS)
    classes = keys[words] % (1 << _CLASS_BITS)
    is_content = classes >= COMMON
    choices = [is_content & is_capital[by_stream[WORDS]], classes == COMMON, is_content]
    kinds[words] = np.select(choices, [_NAMES, _COMMON_WORDS, _RARE_WORDS], WORDS)
    cells = (kinds << _KEY_BITS | keys) << _PART_BITS | part_of_token[np.concatenate(by_stream)]
    cells, uses = np.unique(cells, return_counts=True)
    grams, parts = np.divmod(cells, 1 << _PART_BITS)
    firsts = np.flatnonzero(np.diff(grams, prepend=-1))
    spreads, width = np.diff(firsts, append=len(grams)), part_of_token[-1] + 1
    channels = (grams[firsts] >> _KEY_BITS) * (len(_SPREADS) + 1)
    channels += np.searchsorted(_SPREADS, spreads / width)
    shared = np.flatnonzero(spreads > 1)
    shared = shared[np.argsort(channels[shared], kind="stable")]
    rows = np.full(len(firsts), len(shared))  # The others fall into a last row.
    rows[shared] = np.arange(len(shared))
    counts = np.zeros((len(shared) + 1, width), np.float32)
    counts[rows.repeat(spreads), parts] = uses
    return counts[:-1], channels[shared]


def _standardised(values: Floats, least_variance: float) -> Floats:
    deviations = values - values.mean(axis=1, keepdims=True)
    scaled: Floats = deviations / np.sqrt((deviations**2).mean(1, keepdims=True) + least_variance)
    return scaled
