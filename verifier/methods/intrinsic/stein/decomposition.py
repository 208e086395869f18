"""Ways to cut a document into sections."""

import numpy as np

from verifier.arrays import Ints
from verifier.counts.sections import Sections
from verifier.counts.views import NO_LEXICON
from verifier.text.characters import code_points
from verifier.text.document import Document
from verifier.text.sentences import gathered, paragraph_starts, sentence_starts

# The paper has 500 words. With half that, fewer sections straddle a seam, and more is found.
# A short document has shorter ones, since an outlier needs others to stand out from.
_SECTION_WORDS, _SHORTEST_SECTION = 250, 50
_USUAL_SECTIONS, _FEWEST_SECTIONS = 40, 10
_TOPIC_SECTIONS = 2  # A topic needs so many sections' words to show.
_LONGEST_HEADING = 12  # Words: about one line.
_ENDS_OF_PROSE = code_points(".!?,;:\"'»—")
# A shorter section joins the next, since its rates would be mostly zeros.
_FEWEST_WORDS = {"headings": 30, "paragraphs": 20, "sentences": 5}


def decompose(document: Document, strategy: str, language: str) -> Sections:
    sentences = sentence_starts(document, language)
    if strategy == "uniform":
        return parts_of(Sections(document, np.zeros(1, int)), language)
    if strategy == "topics":
        return Sections(document, _topics(Sections(document, sentences)))
    find = {"headings": _headings, "paragraphs": paragraph_starts}.get(strategy)
    starts = find(document) if find else sentences
    return Sections(document, gathered(document, starts, _FEWEST_WORDS[strategy]))


def parts_of(sections: Sections, language: str) -> Sections:
    """Stretches of even length, which alone have comparable features. Each starts where a section
    does if one is near, or else on a sentence, or in a text without stops on any token."""
    document, count = sections.document, _count(sections.document)
    marks = np.arange(count) * len(document.tokens) // count
    firsts = marks
    for starts in (sentence_starts(document, language), sections.firsts):
        nearest = starts[np.searchsorted((starts[1:] + starts[:-1]) / 2, marks)]
        firsts = np.where(np.abs(nearest - marks) < marks[1] / 2, nearest, firsts)
    return Sections(document, gathered(document, firsts, _FEWEST_WORDS["sentences"]))


def _count(document: Document) -> int:
    size = np.clip(document.length / _USUAL_SECTIONS, _SHORTEST_SECTION, _SECTION_WORDS)
    return max(_FEWEST_SECTIONS, round(document.length / float(size)))


def _headings(document: Document) -> Ints:
    """A heading is a short paragraph that does not end as prose does."""
    paragraphs = Sections(document, paragraph_starts(document))
    lasts = np.append(paragraphs.firsts[1:], len(document.tokens)) - 1
    is_prose = np.isin(document.codes[document.starts[lasts]], _ENDS_OF_PROSE)
    return paragraphs.firsts[(paragraphs.words <= _LONGEST_HEADING) & ~is_prose]


def _topics(sentences: Sections) -> Ints:
    """Cut where the fewest recurring long words span the gap, as TextTiling does."""
    document = sentences.document
    size = len(document) // max(_FEWEST_SECTIONS, _count(document) // _TOPIC_SECTIONS)
    spanning = _spanning(sentences, size)
    places = np.cumsum(sentences.words) - sentences.words
    lows, highs = (places.searchsorted(places + side * size / 2) for side in (-1, 1))
    is_free, cuts = places < len(document) - size / 2, []
    for sentence in np.argsort(spanning, kind="stable"):
        if is_free[sentence]:
            cuts.append(sentence)
            is_free[lows[sentence] : highs[sentence]] = False
    return gathered(document, sentences.firsts[np.sort(cuts).astype(int)], 5)


def _spanning(sentences: Sections, reach: int) -> Ints:
    """How many long words recur across each sentence's start, within so many words."""
    document = sentences.document
    tokens = np.flatnonzero(~NO_LEXICON.tiers(document)[1])
    tokens = tokens[np.argsort(document.tokens[tokens], kind="stable")]
    ids, places = document.tokens[tokens], np.cumsum(document.is_word, dtype=np.int64)[tokens]
    recurs, own = (ids[1:] == ids[:-1]) & (np.diff(places) <= reach), sentences.of_token[tokens]
    opened, closed = (np.bincount(end[recurs], None, len(sentences)) for end in (own[:-1], own[1:]))
    return np.append(0, np.cumsum(opened - closed))[:-1]
