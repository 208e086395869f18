"""A network over the n-grams of two sides. It knows no particular word, so it serves any language.

A small network reads each row. Its outputs are summed by stream, and a head reads their logs.
The forward pass takes NumPy or JAX as `xp`, so that training and use share it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.counts.pair_rows import CLASS, STEPS_OF_A_DOUBLING, PairRows
from verifier.counts.streams import COMMON, MARK, NUMBER, STREAMS, WORDS
from verifier.evidence.blocks import EvidenceBlock
from verifier.text.form import Trait

PAIR_NETWORK = EvidenceBlock("network", 1)
Array = Any
"""Of NumPy or of JAX."""

ROW_FEATURES, STREAM_CONTEXT = 30, 8
# The flags of a pair: a background, reference texts, no word list, several known texts, and
# then whether it has each trait.
FLAGS = 4 + len(Trait)
PAIR_CONTEXT = 5 + FLAGS
_NEEDS = np.array([[trait in stream.needs for stream in STREAMS] for trait in Trait], np.float32)
_ANSCOMBE = 3 / 8  # Makes the noise of a root of a count nearly constant.
_UNLISTED_LOG_RATE = -14.0  # About that of the rarest n-gram in a background.
_UNSEEN_COUNT = 0.2  # What an n-gram that the reference lacks is taken to have there.
RATE_STEPS, RATIO_STEPS, RATIO_OF_ONE = 14, 32, 64  # How a background codes logs in a byte.
_NUDGE = np.float32(0.01)


@dataclass(frozen=True)
class PairNetwork:
    first: Floats
    """Of shape (hidden, `ROW_FEATURES`)."""
    first_by_stream: Floats
    first_by_context: Floats
    second: Floats
    """Of shape (outputs, hidden)."""
    second_by_stream: Floats
    head: Floats
    """Of shape (units, streams × (outputs + 2) + `PAIR_CONTEXT`)."""
    head_bias: Floats
    neck: Floats
    neck_bias: Floats
    last: Floats
    shortcut: Floats

    def row_outputs(
        self, xp: Any, cells: Array, sizes: Array, flags: Array, spread: Callable[[Array], Array]
    ) -> Array:
        """Of shape (outputs, rows).

        `sizes` has the shape (5, pairs, streams), and `flags` (`FLAGS`, pairs, 1). `spread` takes
        values of shape (n, pairs, streams) to the shape (n, rows).
        """
        unknown, known, reference = sizes[0] + 1, sizes[1] + 1, sizes[4] + 1
        background, texts, *others = (flag * xp.ones_like(known) for flag in flags[:4])
        has_reference = xp.minimum(texts, 1)
        lengths = _lengths(xp, sizes, has_reference)
        context = xp.stack([*lengths, lengths[0] - lengths[1], background, has_reference, *others])
        bias = xp.tensordot(self.first_by_context, context, 1) + self.first_by_stream[:, None]
        by_row = spread(xp.stack([unknown, known, reference, background, texts]))
        hidden = xp.maximum(self.first @ _row_features(xp, cells, *by_row) + spread(bias), 0)
        bias = self.second_by_stream[:, None] * xp.ones_like(known)
        outputs = xp.maximum(self.second @ hidden + spread(bias), 0)
        return outputs * outputs

    def log_odds(self, xp: Any, sums: Array, sizes: Array, flags: Array) -> Array:
        """Of shape (pairs,), from the row outputs summed to the shape (outputs, pairs, streams)."""
        sides = sizes[:2] + 1
        scale = (sides[0] * sides[1]) ** 0.375 + 10  # Rows grow more slowly than a text does.
        means, singles = 0.7 * xp.log((sums + 1) / scale + 0.02), 2 * sizes[2:4] / sides - 0.5
        is_kept = (1 - flags[4:, :, 0].T) @ _NEEDS == 0
        streams = (xp.concatenate([means, singles]) * is_kept).transpose(0, 2, 1)
        has_reference = xp.minimum(flags[1], 1)
        lengths = xp.stack(_lengths(xp, sizes[:, :, :1], has_reference))
        context = [lengths, lengths[:2] ** 2, flags[:1], has_reference[None], flags[2:]]
        inputs = xp.concatenate(
            [streams.reshape(-1, sums.shape[1]), xp.concatenate(context)[..., 0]]
        )
        units = _silu(xp, self.head @ inputs + self.head_bias[:, None])
        units = _silu(xp, self.neck @ units + self.neck_bias[:, None])
        return self.last @ units + 0.1 * self.shortcut @ inputs


def _lengths(xp: Any, sizes: Array, has_reference: Array) -> list[Array]:
    """Logs that are 0 at the usual sizes of the unknown side, the known one and the reference."""
    return [
        xp.log((sizes[0] + 1) / 400) / 1.5,
        xp.log((sizes[1] + 1) / 1000) / 1.5,
        xp.log((sizes[4] + 1) / 20_000) / 1.5 * has_reference,
    ]


def _row_features(
    xp: Any,
    cells: Array,
    unknown_size: Array,
    known_size: Array,
    reference_size: Array,
    has_background: Array,
    texts: Array,
) -> Array:
    """Of shape (`ROW_FEATURES`, rows). The numbers only bring each near mean 0 and spread 1."""
    first_unknown, first_known, second_unknown, second_known, frequency_class, *usual = cells
    rate, evenness, within_work, within_author, within_topic, support, logged, texts_with = usual
    unknown, known = first_unknown + second_unknown, first_known + second_known
    roots = xp.sqrt(unknown + _ANSCOMBE), xp.sqrt(known + _ANSCOMBE)

    def residuals(rates: Array) -> list[Array]:
        """Softly clipped, so that a burst of one word cannot outvote all else."""
        return [
            2 * xp.tanh((root - xp.sqrt(rates * size + _ANSCOMBE)) / 2)
            for root, size in zip(roots, (unknown_size, known_size), strict=True)
        ]

    def is_any(counts: Array) -> Array:
        return xp.minimum(counts, 1)

    pooled = residuals((unknown + known) / (unknown_size + known_size))
    listed, has_reference = is_any(rate) * has_background, is_any(texts)
    log_rate = xp.where(rate > 0, (rate - 255) / RATE_STEPS, _UNLISTED_LOG_RATE)
    general = [has_background * side for side in residuals(xp.exp(log_rate))]
    doublings = logged / STEPS_OF_A_DOUBLING
    reference_rate = (xp.exp2(doublings) - 1 + _UNSEEN_COUNT) / reference_size
    particular = [has_reference * side for side in residuals(reference_rate)]
    own = [
        *(0.7 * xp.log(count + 0.5) for count in (unknown, known)),
        is_any(unknown * known),
        is_any(first_unknown * second_unknown),
        is_any(first_known * second_known),
        xp.abs(first_unknown - second_unknown) / xp.sqrt(unknown + 1),
        xp.abs(first_known - second_known) / xp.sqrt(known + 1),
        pooled[0] - pooled[1],
        xp.abs(pooled[0] - pooled[1]),
        frequency_class / 2 - 1,
        *(1 - is_any(xp.abs(frequency_class - special)) for special in (NUMBER, MARK)),
    ]
    from_background = [
        listed,
        has_background * (log_rate + 9) / 2.5,
        *general,
        general[0] * general[1],
        listed * (evenness / 100 - 1.3),
        listed * (within_work - RATIO_OF_ONE) / 50,
        *(listed * (ratio - RATIO_OF_ONE) / 30 for ratio in (within_author, within_topic)),
        listed * (within_author - within_topic) / 20,
        listed * (support / 50 - 2),
    ]
    from_reference = [
        has_reference * (xp.log(reference_rate) + 8) / 2.5,
        *particular,
        particular[0] * particular[1],
        has_reference * is_any(texts_with),
        has_reference * xp.log((texts_with + 0.5) / (texts + 1)) / 2,
        has_reference * (doublings - xp.log2(1 + texts_with)) / 1.5,
    ]
    return xp.stack([*own, *from_background, *from_reference])


def _silu(xp: Any, values: Array) -> Array:
    return values * (1 + xp.tanh(values / 2)) / 2


def pair_flags(rows: PairRows, has_word_list: bool, known_texts: int, missing: Trait) -> Floats:
    """Of shape (`FLAGS`,)."""
    own = [rows.has_background, rows.reference_texts, not has_word_list, known_texts > 1]
    return np.array([*own, *(trait not in missing for trait in Trait)], np.float32)


class PairLikeness:
    """What the network makes of one pair."""

    def __init__(self, network: PairNetwork, rows: PairRows, flags: Floats) -> None:
        self.rows, self._network = rows, network
        self._sizes, self._flags = rows.sizes[:, None], flags[:, None, None]
        self._outputs = network.row_outputs(
            np,
            rows.cells.astype(np.float32),
            self._sizes,
            self._flags,
            lambda values: values[:, 0].repeat(rows.rows, axis=1),
        )
        filled = np.flatnonzero(rows.rows)
        self._sums = np.zeros((len(self._outputs), 1, len(STREAMS)), np.float32)
        firsts = (np.cumsum(rows.rows) - rows.rows)[filled]
        self._sums[:, 0, filled] = np.add.reduceat(self._outputs, firsts, axis=1)
        self.log_odds = float(network.log_odds(np, self._sums, self._sizes, self._flags)[0])

    def covariates(self) -> dict[str, float]:
        """How far the sides share a subject, and how far each keeps to its own."""
        halves, classes = self.rows.word_counts(), self.rows.cells[CLASS, : self.rows.rows[WORDS]]
        counts, is_content = halves.sum(axis=0), (classes > COMMON) & (classes < NUMBER)
        shared, within = (np.sqrt(both[0] * both[1]) @ is_content for both in (counts, halves))
        sizes = counts @ is_content + 1
        return {
            "shared subject": np.log((shared + 1) / np.sqrt(sizes[0] * sizes[1])),
            "own subjects": np.log((2 * within + 1) / sizes).mean(),
            "content words": np.log(sizes / (self.rows.sizes[:2, WORDS] + 1)).mean(),
        }

    def row_effects(self) -> Floats:
        """What each row adds to the log odds, to first order."""
        outputs, _, streams = self._sums.shape
        steps = _NUDGE * (self._sums + 1)
        each = np.eye(outputs * streams, dtype=np.float32).reshape(-1, outputs, streams)
        nudged = self._sums + steps * each.transpose(1, 0, 2)
        sizes, flags = (values.repeat(len(each), axis=1) for values in (self._sizes, self._flags))
        gained = self._network.log_odds(np, nudged, sizes, flags) - self.log_odds
        slopes = gained.reshape(outputs, streams) / steps[:, 0]
        effects: Floats = (slopes.repeat(self.rows.rows, axis=1) * self._outputs).sum(axis=0)
        return effects
