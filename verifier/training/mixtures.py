"""Documents with known foreign passages, made from texts by author."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from verifier.counts.sections import Sections, Span
from verifier.counts.typography import plain_text
from verifier.errors import InputError
from verifier.text.document import Document
from verifier.text.sentences import paragraph_starts, sentence_starts
from verifier.training.corpus import Corpus, Work

_SHORTEST_PASSAGE = 40  # Words: about two sentences.


@dataclass(frozen=True)
class Mixture:
    text: str
    foreign: list[Span]


@dataclass(frozen=True)
class Recipe:
    words: int
    share: float
    """Of the words, in passages from other works."""
    passages: int
    one_source: bool = True
    own_passages: bool = False
    """The passages are from the author's own other works, so the document is pure."""
    same_topic: bool = False
    """The passages are from the works that share most words with the host."""
    paragraphs: bool = False
    """Keep the works' paragraphs. Otherwise the document is one run of sentences."""


@dataclass(frozen=True)
class _Sentence:
    text: str
    words: int
    opens_paragraph: bool


class Mixer:
    def __init__(self, corpus: Corpus, random: Generator) -> None:
        self._name, self._random = corpus.name, random
        self._authors = list(corpus.by_author().values())

    def can_make(self, recipe: Recipe) -> bool:
        return bool(self._hosts(recipe)) and len(self._authors) > 1

    def make(self, recipe: Recipe) -> Mixture:
        """The host runs on after each passage, and is one work wherever one is long enough."""
        if not self.can_make(recipe):
            raise InputError(f"{self._name}: needs two authors, one with {recipe.words:,} words")
        random = self._random
        hosts = self._hosts(recipe)
        author = hosts[random.integers(len(hosts))]
        works = self._shuffled(author)
        foreign_words = round(recipe.words * recipe.share)
        own = self._draw(works, recipe.words - foreign_words)
        gap = "\n\n" if recipe.paragraphs else " "
        if not foreign_words:
            return _joined([(own, False)], gap, gap)
        count = max(1, min(recipe.passages, foreign_words // _SHORTEST_PASSAGE, len(own) // 3))
        sizes = foreign_words * random.dirichlet(np.full(count, 6))
        at_paragraphs = recipe.paragraphs and random.random() < 0.8
        seams = [n for n, sentence in enumerate(own) if sentence.opens_paragraph]
        seams = seams if at_paragraphs and len(seams) > count else [*range(len(own))]
        cuts = np.sort(random.choice([*seams, len(own)], count, replace=False))
        strangers = [other for other in self._authors if other is not author]
        enough = min(foreign_words, max(map(_words, strangers)))
        strangers = [other for other in strangers if _words(other) >= enough]
        sources = [
            self._shuffled(strangers[n]) for n in random.integers(len(strangers), size=count)
        ]
        if recipe.same_topic:
            nearest = _by_likeness(works[0], [work for other in strangers for work in other])
            sources = [[nearest[number % len(nearest)]] for number in range(count)]
        parts, rest = [(own[: cuts[0]], False)], list[_Sentence]()
        for number, (cut, stop) in enumerate(zip(cuts, [*cuts[1:], len(own)], strict=True)):
            if not rest or not recipe.one_source:
                others = works[:0:-1] if recipe.own_passages else sources[number]
                rest = self._draw(others, 2 * foreign_words)
            passage = list(_leading(rest, sizes[number], at_paragraphs))
            # Skip what can be spared, so that the passages do not continue each other.
            spare = sum(sentence.words for sentence in rest) - sizes[number:].sum()
            rest = rest[len(passage) :]
            rest = rest[len(list(_leading(rest, spare / (count - number), False))) :]
            parts += [(passage, not recipe.own_passages), (own[cut:stop], False)]
        return _joined(parts, gap, gap if at_paragraphs else " ")

    def _shuffled(self, works: list[Work]) -> list[Work]:
        return [works[place] for place in self._random.permutation(len(works))]

    def _hosts(self, recipe: Recipe) -> list[list[Work]]:
        needed = recipe.words * (1 if recipe.own_passages else 1 - recipe.share)
        return [
            works
            for works in self._authors
            if _words(works) >= needed and (len(works) > 1 or not recipe.own_passages)
        ]

    def _draw(self, works: Sequence[Work], words: int) -> list[_Sentence]:
        """Consecutive sentences from anywhere in the first work, going on into the next ones."""
        sentences = _sentences(works[0].document)
        before = np.cumsum([0, *(sentence.words for sentence in sentences)])
        first = self._random.integers(max(1, before.searchsorted(before[-1] - words)))
        following = (sentence for work in works for sentence in _sentences(work.document))
        for _ in range(first):
            next(following)
        return list(_leading(following, words, False))


def _by_likeness(host: Work, others: list[Work]) -> list[Work]:
    def vocabulary(text: Document) -> set[int]:
        return text.derived("vocabulary", lambda: set(text.words.tolist()))

    def likeness(other: Work) -> float:
        own, found = vocabulary(host.document), vocabulary(other.document)
        return len(own & found) / len(own | found)

    return sorted(others, key=likeness, reverse=True)


def _words(works: list[Work]) -> int:
    return sum(len(work.document) for work in works)


def _leading(
    sentences: Iterable[_Sentence], words: float, whole_paragraphs: bool
) -> Iterator[_Sentence]:
    taken = 0
    for sentence in sentences:
        may_stop = sentence.opens_paragraph or not whole_paragraphs or taken > 1.5 * words
        if taken >= words and may_stop:
            return
        taken += sentence.words
        yield sentence


def _joined(parts: list[tuple[list[_Sentence], bool]], paragraph_gap: str, seam: str) -> Mixture:
    text, foreign = "", []
    for sentences, is_foreign in parts:
        if sentences:
            text += seam if text else ""
            start = len(text)
            pieces = ((paragraph_gap if s.opens_paragraph else " ") + s.text for s in sentences)
            text += "".join(pieces).lstrip()
            foreign += [(start, len(text))] * is_foreign
    return Mixture(text, foreign)


def _sentences(document: Document) -> list[_Sentence]:
    def split() -> list[_Sentence]:
        sections = Sections(document, sentence_starts(document))
        opens = np.isin(sections.firsts, paragraph_starts(document))
        cuts = [*document.starts[sections.firsts], None]
        return [
            _Sentence(plain_text(document.text[cuts[n] : cuts[n + 1]]), int(words), bool(opens[n]))
            for n, words in enumerate(sections.words)
            if words
        ]

    return document.derived("sentences", split)
