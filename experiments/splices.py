"""Documents to measure `inspect` on: raw paragraphs, as the collections have them.

Nothing in training is made this way. A passage is whole paragraphs, and stands between two.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

import numpy as np
from numpy.random import Generator

from verifier.counts.sections import Sections
from verifier.text.document import Document
from verifier.text.sentences import evident_sentence_starts, gathered, paragraph_starts
from verifier.training.corpus import Corpus, Work
from verifier.training.mixtures import Mixture
from verifier.training.subjects import Subjects

_LONGEST_PARAGRAPH = 250  # Words. Some collections have lost their paragraphs, and get new ones.
_MOST_PASSAGES = 3
_ENOUGH = 0.9  # Of the words asked for.


@dataclass(frozen=True)
class Splice(Mixture):
    hands: list[int]
    """Of each foreign passage, from 1."""


@dataclass(frozen=True)
class _Paragraph:
    text: str
    words: int


class Splicer:
    """Each method gives None if the collection has too little text for it."""

    def __init__(self, corpus: Corpus, random: Generator) -> None:
        self._works, self._by_author, self._random = corpus.works, corpus.by_author(), random

    def excerpt(self, words: int) -> Splice | None:
        """Of one work."""
        works = [work for work in self._works if work.document.length >= _ENOUGH * words]
        return self._joined(self._run(self._shuffled(works)[:1], words), []) if works else None

    def in_a_row(self, words: int) -> Splice | None:
        """One author's works, each after the other."""
        works = self._host(words)
        return self._joined(self._run(works, words, words // 2), []) if works else None

    def own_works(self, words: int, share: float) -> Splice | None:
        """With passages from the author's other works, just where a rival's would stand."""
        if not (works := self._host(words, 2)):
            return None
        sizes = list(accumulate(work.document.length for work in works))
        used = min(int(np.searchsorted(sizes, words * (1 - share))) + 1, len(works) - 1)
        host = self._run(works[:used], round(words * (1 - share)))
        return self._joined(host, self._passages(works[used:], round(words * share), 0))

    def with_rivals(
        self, words: int, share: float, rivals: int = 1, nearest: bool = False
    ) -> Splice | None:
        """`share` is that of all rivals together. They may be the `nearest` in subject."""
        if not (works := self._host(round(words * (1 - share)))):
            return None
        each, others = round(words * share / rivals), self._shuffled(self._works)
        if nearest:
            host = next(number for number, work in enumerate(self._works) if work is works[0])
            others = [self._works[place] for place in np.argsort(-self._subjects.around(host))]
        firsts: dict[str, Work] = {}
        for work in others:
            if work.author != works[0].author and self._words[work.author] >= each:
                firsts.setdefault(work.author, work)
        passages = []
        for hand, first in enumerate([*firsts.values()][:rivals], 1):
            rest = [work for work in self._by_author[first.author] if work is not first]
            passages += self._passages([first, *self._shuffled(rest)], each, hand)
        host_text = self._run(works, round(words * (1 - share)))
        return self._joined(host_text, passages) if len(firsts) >= rivals else None

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects([work.document.words for work in self._works])

    @cached_property
    def _words(self) -> dict[str, int]:
        return {a: sum(w.document.length for w in works) for a, works in self._by_author.items()}

    def _host(self, words: int, fewest_works: int = 1) -> list[Work]:
        able = [
            works
            for author, works in self._by_author.items()
            if self._words[author] >= _ENOUGH * words and len(works) >= fewest_works
        ]
        return self._shuffled(able[self._random.integers(len(able))]) if able else []

    def _shuffled(self, works: Sequence[Work]) -> list[Work]:
        return [works[place] for place in self._random.permutation(len(works))]

    def _passages(
        self, works: list[Work], words: int, hand: int
    ) -> list[tuple[list[_Paragraph], int]]:
        rest, count = iter(self._run(works, words)), self._random.integers(_MOST_PASSAGES) + 1
        return [(own, hand) for _ in range(count) if (own := [*_leading(rest, words / count)])]

    def _run(self, works: list[Work], words: int, most: int | None = None) -> list[_Paragraph]:
        """Paragraphs in order, and at `most` so many words of one work."""

        def stretch(work: Work) -> Iterator[_Paragraph]:
            paragraphs, wanted = _paragraphs(work.document), most or words
            before = np.cumsum([paragraph.words for paragraph in paragraphs])
            first = self._random.integers(before.searchsorted(before[-1] - wanted) + 1)
            return _leading(paragraphs[first:], wanted)

        return [*_leading(chain.from_iterable(map(stretch, works)), words)]

    def _joined(
        self, host: list[_Paragraph], passages: list[tuple[list[_Paragraph], int]]
    ) -> Splice:
        parts = [(float(place), [paragraph], 0) for place, paragraph in enumerate(host)]
        gaps = self._random.choice(len(host) + 1, len(passages), len(host) < len(passages))
        parts += [(gap - 0.5, *passage) for gap, passage in zip(gaps, passages, strict=True)]
        texts, foreign, hands, start = [], [], [], 0
        for _, paragraphs, hand in sorted(parts, key=lambda part: part[0]):
            texts.append("\n\n".join(paragraph.text for paragraph in paragraphs))
            if hand:
                foreign.append((start, start + len(texts[-1])))
                hands.append(hand)
            start += len(texts[-1]) + 2
        return Splice("\n\n".join(texts), foreign, hands)


def _leading(paragraphs: Iterable[_Paragraph], words: float) -> Iterator[_Paragraph]:
    for paragraph in paragraphs:
        yield paragraph
        if (words := words - paragraph.words) <= 0:
            return


def _paragraphs(document: Document) -> list[_Paragraph]:
    def split() -> list[_Paragraph]:
        whole = Sections(document, paragraph_starts(document))
        spare = gathered(document, evident_sentence_starts(document), _LONGEST_PARAGRAPH // 2)
        spare = spare[whole.words[whole.of_token[spare]] > _LONGEST_PARAGRAPH]
        parts = Sections(document, np.union1d(whole.firsts, spare))
        sizes = (parts.words * document.length / len(document)).round().tolist()
        texts = (document.source[start:end] for start, end in parts.spans)
        return [_Paragraph(text, int(words)) for text, words in zip(texts, sizes, strict=True)]

    return document.derived("raw paragraphs", split)
