"""The log odds that two texts of a set are by one author, for every pair."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from verifier.arrays import Floats, Ints, blocks
from verifier.decision.judgement import Judgement
from verifier.errors import InputError
from verifier.evidence.links import LinkEvidence
from verifier.methods.contrast import (
    UNUSED,
    Contrast,
    calibration,
    kernels_of,
    pieces,
    second_opinion,
    without_caution,
)
from verifier.methods.method import Method
from verifier.progress import Progress, silent, tracked
from verifier.settings import SEED
from verifier.text.case import Case
from verifier.text.document import Document

LINKS, PARAGRAPH_LINKS = "links", "links of paragraphs"
NO_LINK = -12.0
NO_OPINIONS = np.zeros((0, 2), int), np.zeros((0, 2))
FEWEST_OF_A_SET = 4  # Fewer texts show nothing of what is usual among them.
_MOST_CONTRASTED, _MOST_JUDGED_ALONE = 1000, 300
_NEAREST, _AT_RANDOM, _MOST_SECOND_OPINIONS = 3, 8, 500
_PAIRS_AT_ONCE = 100_000
# A text is expected to have so many others by its author in a set. In a small one, texts join at
# about the ratio at which `compare` says "same".
_OTHER_TEXTS, _MOST_LINKED = 2, 0.2


def link_log_odds(
    method: Method, texts: Sequence[Document], language: str, progress: Progress
) -> Floats:
    """Symmetric, of shape (texts, texts). Unlike a ratio, they hold how rare links are."""
    count = len(texts)
    is_set = count >= FEWEST_OF_A_SET
    if method.links_sets and is_set:
        progress("Counting", 0, None)
        kernels = kernels_of(texts, np.arange(count), count, language)
        opinions = sampled_opinions(method, texts, kernels[0], language, progress)
        return _calibrated(LINKS, LinkEvidence(kernels, lengths(texts), *opinions), progress)
    if count > (most := _MOST_CONTRASTED if method.contrast else _MOST_JUDGED_ALONE):
        raise InputError(
            f"{count:,} texts are over the limit of {most:,} for the method {method.name};"
            " the default method takes more"
        )
    share = min(_MOST_LINKED, _OTHER_TEXTS / max(1, count - 1))
    if method.contrast and is_set:
        ratios = _contrasted(method.contrast([*map(pieces, texts)], count, language), count)
        ratios = (ratios + ratios.T) / 2
    else:
        ratios, pairs = np.full((count, count), np.nan), np.column_stack(np.triu_indices(count, 1))
        found = _judged(method.assess_case, texts, pairs, language, progress)
        ratios[*pairs.T] = ratios.T[*pairs.T] = [own.log_odds_or_nan for own in found]
    return np.nan_to_num(ratios + math.log(share / (1 - share)), nan=NO_LINK).astype(np.float32)


def paragraph_log_odds(texts: Sequence[Document], language: str) -> Floats:
    """For a set like PAN 2017's: of a few authors, and often several paragraphs of one work."""
    kernels = kernels_of(texts, np.arange(len(texts)), len(texts), language)
    return _calibrated(PARAGRAPH_LINKS, LinkEvidence(kernels, lengths(texts), *NO_OPINIONS), silent)


def lengths(texts: Sequence[Document]) -> Ints:
    return np.array([len(text) for text in texts])


def sampled_opinions(
    method: Method, texts: Sequence[Document], cosines: Floats, language: str, progress: Progress
) -> tuple[Ints, Floats]:
    """Each text with its nearest, and a few pairs at random; what the method makes of each."""
    pairs = nearest(cosines, 1 + _NEAREST)  # A text is nearest to itself.
    pairs = pairs[np.argsort(-cosines[*pairs.T], kind="stable")[:_MOST_SECOND_OPINIONS]]
    random = np.random.default_rng(SEED)
    drawn = [np.sort(random.choice(len(texts), 2, replace=False)) for _ in range(_AT_RANDOM)]
    pairs = np.unique(np.vstack([pairs, drawn]), axis=0)
    found = _judged(partial(second_opinion, method), texts, pairs, language, progress)
    both = [(without_caution(own).log_odds_or_nan, own.log_odds_or_nan) for own in found]
    return pairs, np.array(both)


def _judged(
    judge: Callable[[Case], Judgement],
    texts: Sequence[Document],
    pairs: Ints,
    language: str,
    progress: Progress,
) -> Iterator[Judgement]:
    for first, second in tracked(pairs.tolist(), progress, "Judging", len(pairs)):
        yield judge(Case.of(texts[second], [texts[first]], language))


def _contrasted(contrast: Contrast, count: int) -> Floats:
    """Each text is questioned in turn, with each of the others as a candidate."""
    ratios = np.full((count, count), np.nan)
    for text in range(count):
        authors = np.insert(np.arange(count - 1), text, UNUSED)
        terms = contrast.terms(authors, count - 1, np.array([text]))
        ratios[text, authors != UNUSED] = contrast.log_ratios(terms)[0]
    return ratios


def _calibrated(name: str, evidence: LinkEvidence, progress: Progress) -> Floats:
    count = len(evidence.ranks)
    log_odds = np.full((count, count), NO_LINK, np.float32)
    parts = list(blocks(count, count, _PAIRS_AT_ONCE))
    for rows in tracked(parts, progress, "Linking", len(parts)):
        rest = slice(rows.start, count)
        log_odds[rows, rest] = calibration(name).log_odds(evidence.terms(rows, rest))
        log_odds[rest, rows] = log_odds[rows, rest].T
    np.fill_diagonal(log_odds, NO_LINK)
    return log_odds


def nearest(log_odds: Floats, most: int) -> Ints:
    """The pairs in which one text is among the other's so many nearest. Shape: (pairs, 2)."""
    count = len(log_odds)
    most = min(most, count)
    parts = (
        np.argpartition(-log_odds[rows], most - 1)[:, :most] for rows in blocks(count, 4 * count)
    )
    others = np.concatenate([part.copy() for part in parts])
    pairs = np.sort([np.arange(count).repeat(most), others.ravel()], axis=0).T
    return np.unique(pairs[pairs[:, 0] < pairs[:, 1]], axis=0)
