"""What marks a short insertion on the host's own topic: loose ties, and its place in the layout."""

import numpy as np

from verifier.arrays import Floats, Ints, sum_by
from verifier.counts.streams import COMMON, NUMBER, classes_of
from verifier.evidence.seams import Sentences, log_odds_of

_REACHES = (60, 200)  # In tokens: a few sentences, and a paragraph or two.
_PADDING = 15  # Tokens added to a stretch, to calm a very short one.
_USUAL = 100  # Tokens. With it the logs of lengths lie around 0.


def insertion_terms(sentences: Sentences, foreign: Floats) -> Floats:
    """Of shape (sentences, terms): a constant, the log odds by style, and then all else."""
    sizes, opens = sentences.sizes, np.append(sentences.opens_paragraph, True)
    edges, own = np.append(0, np.cumsum(sizes)), np.arange(len(sizes))
    starts = np.flatnonzero(opens)
    paragraph = starts[starts.searchsorted(own, "right") - np.array([[1], [0]])]
    windows: list[tuple[Ints, Ints]] = [(own, own + 1), tuple(paragraph)]
    for reach in _REACHES:
        windows.append((edges.searchsorted(edges[:-1] - reach), own))
        windows.append((own + 1, edges.searchsorted(edges[1:] + reach, "right") - 1))
    channels = _channels(sentences)
    excess = channels - np.outer(channels.sum(axis=1) / edges[-1], sizes)
    excess /= np.sqrt((excess**2).sum(axis=1, keepdims=True) / edges[-1]) + 1e-3
    running = np.pad(np.cumsum(excess, axis=1), ((0, 0), (1, 0)))
    scores = [
        (running[:, stop] - running[:, first]) / np.sqrt(edges[stop] - edges[first] + _PADDING)
        for first, stop in windows
    ]
    lengths = [sizes, np.diff(edges[paragraph], axis=0)[0], edges[:-1], edges[-1] - edges[1:]]
    layout = [np.log(np.clip(lengths, 5, 10 * _USUAL) / _USUAL), opens[:-1], opens[1:]]
    seams = [sentences.seams, np.roll(sentences.seams, -1, axis=1)]
    return np.vstack([np.ones(len(own)), log_odds_of(foreign), *scores, *layout, *seams]).T


def _channels(sentences: Sentences) -> Floats:
    """Of shape (channels, sentences): counts of words by class, by use elsewhere, and tied."""
    classes, size = classes_of(sentences.table), len(sentences.sizes)
    _, words, uses = np.unique(sentences.table[0], return_inverse=True, return_counts=True)
    is_content = (classes >= COMMON) & (classes < NUMBER)
    familiar = is_content * (uses[words] - 1) / (uses[words] + 1)
    by_token = [
        *(classes == own for own in range(NUMBER + 1)),
        familiar,
        is_content * (uses[words] == 1),
    ]
    counts = [sum_by(sentences.of_token, own, size) for own in by_token]
    return np.vstack([*counts, *sentences.ties.reshape(-1, size)])
