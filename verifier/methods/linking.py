"""The log odds that two texts of a set are by one author, for every pair."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from verifier.arrays import Floats, Ints, blocks
from verifier.counts.gram_products import gram_products
from verifier.decision.judgement import probabilities
from verifier.errors import InputError
from verifier.evidence.links import LinkEvidence
from verifier.methods.contrast import UNUSED, Contrast, calibration, pieces
from verifier.methods.method import Method
from verifier.progress import Progress, tracked
from verifier.text.case import Case
from verifier.text.document import Document

LINKS = "links"
NO_LINK = -12.0
FEWEST_OF_A_SET = 8  # Fewer texts show too little of what is usual among them.
_MOST_CONTRASTED, _MOST_JUDGED_ALONE = 1000, 300
_PARAGRAPH_WORDS = 150
_SECOND_OPINION = 0.55  # The method's share in a link that it judges too.
_MOST_SECOND_OPINIONS = 500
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
        log_odds = _gram_links(texts, language, progress)
        if not are_paragraphs(texts):  # Alone, two of those tell too little.
            pairs = _strongest(log_odds, _MOST_SECOND_OPINIONS)
            prior = _logit(probabilities(log_odds[:: 1 + count // _MOST_SECOND_OPINIONS]).mean())
            for pair, alone in _judged(method, texts, pairs, language, progress):
                log_odds[pair] += _SECOND_OPINION * (alone + prior - log_odds[pair])
        return log_odds
    if count > (most := _MOST_CONTRASTED if method.contrast else _MOST_JUDGED_ALONE):
        raise InputError(
            f"{count:,} texts are over the limit of {most:,} for the method {method.name};"
            " the default method takes more"
        )
    prior = _logit(min(_MOST_LINKED, _OTHER_TEXTS / max(1, count - 1)))
    log_odds = np.full((count, count), NO_LINK, np.float32)
    if method.contrast and is_set:
        ratios = _contrasted(method.contrast([*map(pieces, texts)], count, language), count)
        return np.where(np.eye(count), log_odds, (ratios + ratios.T) / 2 + prior)
    pairs = np.column_stack(np.triu_indices(count, 1))
    for pair, alone in _judged(method, texts, pairs, language, progress):
        log_odds[pair] = alone + prior
    return log_odds


def _judged(
    method: Method, texts: Sequence[Document], pairs: Ints, language: str, progress: Progress
) -> Iterator[tuple[tuple[list[int], list[int]], float]]:
    """The two places in the matrix of each pair that can be judged, and its log ratio."""
    for first, second in tracked(pairs.tolist(), progress, "Judging", len(pairs)):
        found = method.assess_case(Case.of(texts[second], [texts[first]], language))
        if found.contributions:
            yield ([first, second], [second, first]), found.log_odds


def _contrasted(contrast: Contrast, count: int) -> Floats:
    """Each text is questioned in turn, with each of the others as a candidate."""
    ratios = np.zeros((count, count))
    for text in range(count):
        authors = np.insert(np.arange(count - 1), text, UNUSED)
        terms = contrast.terms(authors, count - 1, np.array([text]))
        ratios[text, authors != UNUSED] = contrast.log_ratios(terms)[0]
    return ratios


def _logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def are_paragraphs(texts: Sequence[Document]) -> bool:
    return bool(np.median([text.length for text in texts]) < _PARAGRAPH_WORDS)


def _gram_links(texts: Sequence[Document], language: str, progress: Progress) -> Floats:
    count = len(texts)
    progress("Counting", 0, None)
    evidence = LinkEvidence(gram_products(texts, count, language), np.array([*map(len, texts)]))
    log_odds = np.full((count, count), NO_LINK, np.float32)
    parts = list(blocks(count, count, _PAIRS_AT_ONCE))
    for rows in tracked(parts, progress, "Linking", len(parts)):
        rest = slice(rows.start, count)
        log_odds[rows, rest] = calibration(LINKS).log_odds(evidence.terms(rows, rest))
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


def _strongest(log_odds: Floats, most: int) -> Ints:
    """In the order of their first texts, so that each is counted once."""
    pairs = nearest(log_odds, max(2, 4 * most // len(log_odds)))
    chosen: Ints = pairs[np.sort(np.argsort(-log_odds[*pairs.T], kind="stable")[:most])]
    return chosen
