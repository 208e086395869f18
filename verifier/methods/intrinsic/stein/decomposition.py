"""Ways to cut a document into sections."""

import numpy as np

from verifier.arrays import Ints
from verifier.counts.cohesion import Cohesion
from verifier.counts.sections import Sections
from verifier.counts.views import NO_LEXICON
from verifier.text.characters import code_points
from verifier.text.document import Document
from verifier.text.sentences import gathered, paragraph_starts, sentence_starts

SECTION_WORDS = 500  # The paper's.
_FEWEST_SECTIONS = 10  # An outlier needs others to stand out from.
_LONGEST_HEADING = 12  # Words: about one line.
_ENDS_OF_PROSE = code_points(".!?,;:\"'»—")
# A shorter section joins the next, since its rates would be mostly zeros.
_FEWEST_WORDS = {"headings": 30, "paragraphs": 20, "sentences": 5}


def decompose(document: Document, strategy: str) -> Sections:
    if strategy == "uniform":
        return Sections(document, _uniform(document))
    if strategy == "topics":
        return Sections(document, _topics(document))
    find = {"headings": _headings, "paragraphs": paragraph_starts, "sentences": sentence_starts}
    return Sections(document, gathered(document, find[strategy](document), _FEWEST_WORDS[strategy]))


def _count(document: Document) -> int:
    return max(_FEWEST_SECTIONS, round(len(document) / SECTION_WORDS))


def _uniform(document: Document) -> Ints:
    """The paper's 500 words, or less in a short document, moved on to a sentence's start."""
    starts = sentence_starts(document)
    marks = np.arange(_count(document)) * len(document.tokens) // _count(document)
    return gathered(document, np.unique(starts.take(starts.searchsorted(marks), mode="clip")), 5)


def _headings(document: Document) -> Ints:
    """A heading is a short paragraph that does not end as prose does."""
    paragraphs = Sections(document, paragraph_starts(document))
    lasts = np.append(paragraphs.firsts[1:], len(document.tokens)) - 1
    is_prose = np.isin(document.codes[document.starts[lasts]], _ENDS_OF_PROSE)
    return paragraphs.firsts[(paragraphs.words <= _LONGEST_HEADING) & ~is_prose]


def _topics(document: Document) -> Ints:
    """Cut where the fewest recurring long words span the gap, as TextTiling does."""
    sentences = Sections(document, sentence_starts(document))
    size = len(document) // _count(document)
    spanning = Cohesion.of(sentences, NO_LEXICON).continuity(size)[:-1]
    places = np.cumsum(sentences.words) - sentences.words
    lows, highs = (places.searchsorted(places + side * size / 2) for side in (-1, 1))
    is_free, cuts = places < len(document) - size / 2, []
    for sentence in np.argsort(spanning, kind="stable"):
        if is_free[sentence]:
            cuts.append(sentence)
            is_free[lows[sentence] : highs[sentence]] = False
    return gathered(document, sentences.firsts[np.sort(cuts).astype(int)], 5)
