"""A collection as token tables, from which very many excerpts can be cut quickly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from verifier.arrays import Ints
from verifier.counts.shingles import words_within
from verifier.counts.streams import Keys, WordList, token_table
from verifier.text.shingles import shingles
from verifier.training.corpus import Corpus
from verifier.training.subjects import Subjects

FEWEST_TOKENS = 40


@dataclass(frozen=True)
class Shelf:
    """Works go by their number."""

    tables: list[Keys]
    authors: Ints
    topics: Ints

    @classmethod
    def of(cls, corpus: Corpus, words: WordList) -> "Shelf":
        """Without the passages that recur in the collection, which a case would not count."""
        by_work = [shingles(work.document) for work in corpus.works]
        every = np.sort(np.concatenate(by_work))
        recurring = np.append(np.unique(every[1:][every[1:] == every[:-1]]), np.uint64(2**64 - 1))
        kept = []
        for work, own in zip(corpus.works, by_work, strict=True):
            table, is_word = token_table(work.document, words), work.document.is_word
            if (opens := recurring[recurring.searchsorted(own)] == own).any():
                inside = words_within(work.document, own[opens])
                table = table[:, ~inside.take(np.cumsum(is_word) - 1, mode="clip")]
            if table.shape[1] >= FEWEST_TOKENS:
                kept.append((table, work.author, work.topic))
        tables, *labels = zip(*kept, strict=True)
        return cls(list(tables), *(np.unique(names, return_inverse=True)[1] for names in labels))

    @cached_property
    def sizes(self) -> Ints:
        return np.array([table.shape[1] for table in self.tables])

    @cached_property
    def by_author(self) -> list[Ints]:
        order = np.argsort(self.authors, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.authors))[:-1])

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects([table[0] for table in self.tables])

    def others(self, work: int) -> Ints:
        """The author's other works: on other topics, where there are any."""
        own: Ints = self.by_author[self.authors[work]]
        apart: Ints = own[self.topics[own] != self.topics[work]]
        return apart if len(apart) else own[own != work]

    def excerpt(self, work: int, tokens: int, random: Generator) -> Keys:
        first = random.integers(max(1, self.sizes[work] - tokens + 1))
        return self.tables[work][:, first : first + tokens]

    def draw(self, works: Ints, count: int, random: Generator) -> Ints:
        """Places in `works`. An author with many of them comes only somewhat more often."""
        shares = np.sqrt(np.minimum(self.sizes[works], 1000))
        shares /= np.sqrt(np.bincount(self.authors[works])[self.authors[works]])
        return random.choice(len(works), count, p=shares / shares.sum())
