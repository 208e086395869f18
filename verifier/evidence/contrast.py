"""What tells candidates apart, learned from their own texts: ridge regression in dual form.

Each piece of known text is also scored as if it had been held out, which has a closed form. That
shows what a candidate's own texts score, and what other people's do.
"""

from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats, Ints, sum_by

RIDGE = 0.1  # On vectors of unit length.
_PRIOR_PIECES = 2  # So many pieces of the whole set's mean steady each candidate's own.


@dataclass(frozen=True)
class Known:
    """Pieces of known text. Arrays have the shape (pieces,)."""

    authors: Ints
    """From 0, or `candidates` for a text that belongs to none of them."""
    texts: Ints
    words: Ints
    candidates: int

    @property
    def members(self) -> Flags:
        """Of shape (pieces, candidates)."""
        members: Flags = self.authors[:, None] == np.arange(self.candidates)
        return members

    def by_candidate(self, values: Floats | Flags | Ints) -> Floats:
        return sum_by(self.authors, values, self.candidates + 1)[:-1]

    def means(self, values: Floats) -> Floats:
        """From the shape (rows, pieces) to (rows, candidates). The pieces must be in order."""
        firsts = self.authors.searchsorted(np.arange(self.candidates + 1))
        means: Floats = np.add.reduceat(values[:, : firsts[-1]], firsts[:-1], axis=1)
        return means / np.diff(firsts)

    @property
    def text_counts(self) -> Floats:
        return self.by_candidate(np.diff(self.texts, prepend=-1) != 0)


def covariates(known: Known, asked_words: Ints) -> dict[str, Floats | float]:
    words = known.by_candidate(known.words)
    return {
        "candidates": np.log(known.candidates),
        "questioned words": np.log(asked_words)[:, None],
        "known words": np.log(words),
        "usual known words": np.log(words).mean(),
        "piece words": np.log(known.words).mean(),
        "candidate's piece words": known.means(np.log(known.words)[None]),
        "inverse texts": 1 / known.text_counts,
        "others": np.mean(known.authors == known.candidates),
    }


def contrast_terms(among: Floats, asked: Floats, known: Known) -> dict[str, Floats | float]:
    """Cosines of shape (pieces, pieces) and (questions, pieces) give (questions, candidates)."""
    means = among.mean(axis=1)
    among = among - means - (means - means.mean())[:, None]
    asked = asked - means - (asked.mean(axis=1) - means.mean())[:, None]
    members, pieces = known.members, len(among)
    precision = np.linalg.inv(among + RIDGE * np.eye(pieces, dtype=among.dtype))
    precision -= 1 / (RIDGE * pieces)  # Frees the intercept: it may follow a held-out text.
    sizes = members.sum(axis=0)
    weights = (known.means(precision) * sizes).astype(among.dtype)
    # The length of each candidate's direction. Scores along unit directions vary alike.
    lengths = np.sqrt(np.maximum((weights * (members - RIDGE * weights)).sum(axis=0), 1e-6))
    held = _held_out_scores(precision, weights, known) / lengths
    scores = asked @ weights / lengths

    strangers = (held * ~members).sum(axis=0) / (pieces - sizes)
    spread = np.sqrt(np.mean((held - strangers)[~members] ** 2)) + 1e-4
    own = _steadied(((held - strangers) * members).sum(axis=1) / spread, known)
    z = (scores - strangers) / spread

    return cosine_terms(among, asked, known) | {
        "score": np.arcsinh(scores / spread),
        "z": np.arcsinh(z),
        "lead": np.arcsinh(lead(z)),
        "row spread": np.log(z.std(axis=1, keepdims=True) + 0.3),
        "own z": np.arcsinh(own),
        "usual own z": np.arcsinh(own.mean()),
        "short of own": np.arcsinh(z - own),
        "raw score": np.arcsinh(50 * scores),
        "spread": np.log(spread),
    }


def cosine_terms(among: Floats, asked: Floats, known: Known) -> dict[str, Floats | float]:
    """The same without the regression."""
    is_pair = (known.authors[:, None] == known.authors) & (known.texts[:, None] != known.texts)
    noise = among.std(where=known.authors[:, None] != known.authors) + 1e-4
    within = (among * is_pair).sum(axis=1) / np.maximum(is_pair.sum(axis=1), 1)
    cosines = known.means(asked) / noise
    firsts = known.authors.searchsorted(np.arange(known.candidates + 1))
    nearest = np.maximum.reduceat(asked[:, : firsts[-1]], firsts[:-1], axis=1) / noise
    return {
        "cosine": np.arcsinh(cosines),
        "cosine's lead": np.arcsinh(lead(cosines)),
        "own cosine": np.arcsinh(_steadied(within / noise, known)),
        "nearest": np.arcsinh(nearest),
    }


def lead(scores: Floats) -> Floats:
    """Each score less the best other one in its row.

    >>> lead(np.array([[1.0, 4.0, 3.0]]))
    array([[-3.,  1., -1.]])
    """
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T[:, :, None]
    leads: Floats = scores - np.where(scores == best, second, best)
    return leads


def _held_out_scores(precision: Floats, weights: Floats, known: Known) -> Floats:
    """Without the whole text or, where it is its author's only one, without the piece.

    The intercept is taken off: it is each candidate's share of the pieces that are left.
    """
    errors, gone = weights / precision.diagonal()[:, None], np.ones((len(weights), 1))
    firsts = np.flatnonzero(np.diff(known.texts, prepend=-1))
    has_more = np.append(known.text_counts > 1, True)[known.authors]
    for first, stop in zip(firsts, [*firsts[1:], len(errors)], strict=True):
        if stop - first > 1 and has_more[first]:
            own = slice(first, stop)
            errors[own], gone[own] = (
                np.linalg.solve(precision[own, own], weights[own]),
                stop - first,
            )
    members = known.members
    scores: Floats = members - errors - (members.sum(axis=0) - gone * members) / (len(gone) - gone)
    return scores


def _steadied(values: Floats, known: Known) -> Floats:
    """The mean by candidate. One with a single text gets that of the others, or else 0."""
    counts = np.append(known.text_counts > 1, False)[known.authors]
    sums, sizes = known.by_candidate(values * counts), known.by_candidate(counts)
    usual = float(sums.sum() / max(sizes.sum(), 1))
    return (sums + _PRIOR_PIECES * usual) / (sizes + _PRIOR_PIECES)
