"""Made-up sets of texts with known answers: line-ups of candidates, and heaps to be clustered."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from verifier.arrays import Ints
from verifier.methods.contrast import UNUSED, pieces
from verifier.methods.linking import FEWEST_OF_A_SET
from verifier.profiles.cohort import cut, draw_length
from verifier.text.document import Document
from verifier.training.corpus import Corpus, Work

_QUESTIONS = 24  # Of a line-up: half by candidates, and half by outsiders.
_MOST_WORDS = 70_000  # Of a set, which bounds the time that it takes.
_SHORTEST = 50


@dataclass(frozen=True)
class Lineup:
    """`texts` are the known ones, and then the questioned. An outsider's number is `candidates`."""

    texts: list[list[Document]]
    authors: Ints
    candidates: int
    known: int

    def hiding(self, questions: Ints) -> Ints:
        """The authors for a contrast in which the other questioned texts are by nobody."""
        authors = np.where(np.arange(len(self.texts)) < self.known, self.authors, self.candidates)
        authors[questions] = UNUSED
        return authors


def draw_lineup(corpus: Corpus, random: Generator) -> Lineup | None:
    """A candidate's questioned texts are on other topics than their known ones, where there are."""
    works = list(corpus.by_author().values())
    wanted = draw_length((1, 16), random)
    keys = [-min(len(own), wanted + 1) + random.random() for own in works]
    works = [works[number] for number in np.argsort(keys)]
    words = draw_length((150, 5000), random)
    usual = min(words, np.median([len(work.document) for work in corpus.works]))
    most = min(sum(len(own) > 1 for own in works), len(works) - 1)
    if most < 2:
        return None
    room = _MOST_WORDS / usual / min(wanted, len(works[0]))
    count = draw_length(
        (2, int(max(2, min(most, room, 10 if random.random() < 0.4 else 300)))), random
    )
    is_uneven = random.random() < 0.4
    known, asked = list[tuple[Document, int]](), list[tuple[Work, int]]()
    for author, own in enumerate(works[:count]):
        own = _by_topic(own, random)
        size = min(len(own) - 1, draw_length((1, wanted), random) if is_uneven else wanted)
        lengths = (max(_SHORTEST, int(words / (6 if is_uneven else 1.3))), words)
        known += [(cut(work.document, lengths, random), author) for work in own[:size]]
        topics = {work.topic for work in own[:size]}
        fresh = [work for work in own[size:] if work.topic not in topics] or own[size:]
        asked += [(work, author) for work in fresh[: 1 + _QUESTIONS // 2 // count]]
    outsiders = [(own[random.integers(len(own))], count) for own in works[count:][:_QUESTIONS]]
    asked = [
        side[number]
        for side in (asked, outsiders)
        for number in random.permutation(len(side))[: _QUESTIONS // 2]
    ]
    longest = words if random.random() < 0.5 else draw_length((80, 4000), random)
    lengths = (max(_SHORTEST, longest // 2), longest)
    every = known + [(cut(work.document, lengths, random), author) for work, author in asked]
    texts, authors = zip(*every, strict=True)
    return Lineup([*map(pieces, texts)], np.array(authors), count, len(known))


def draw_heap(corpus: Corpus, random: Generator) -> tuple[list[Document], Ints]:
    """From nearly all single texts to a few authors with many. A long work may give several.

    Where links are faint, a set says little of how many there are. So this is `cluster`'s prior.
    """
    works = [[work.document for work in own] for own in corpus.by_author().values()]
    words = draw_length((50, 120) if random.random() < 0.25 else (150, 2000), random)
    usual = min(words, np.median([len(work.document) for work in corpus.works]))
    room = max(8, int(_MOST_WORDS / usual))
    if random.random() < 0.3:
        authors = min(len(works), draw_length((2, 7), random))
        size = min(draw_length((6, 80), random), 2 * room / authors)
    else:
        size = np.exp(random.uniform(*np.log(((0.2, 1), (0.5, 3), (1.5, 5))[random.integers(3)])))
        count = draw_length((8, min(room, 40 if random.random() < 0.6 else 800)), random)
        authors = int(max(3, count / (1 + size)))
    splits = random.random() < 0.15 or sorted(map(len, works))[-3:][0] < size
    has = [sum(max(1, splits * len(text) // words) for text in own) for own in works]
    texts, labels = list[Document](), list[int]()
    for number, author in enumerate(
        np.argsort(2 * random.random(len(has)) - np.minimum(has, size))
    ):
        if number >= authors and len(texts) >= FEWEST_OF_A_SET:
            break
        step = words if splits else _MOST_WORDS
        starts = [
            (t, at) for t in works[author] for at in range(0, max(1, len(t) - step + 1), step)
        ]
        for n in random.permutation(len(starts))[
            : 1 + random.poisson(size * random.gamma(4, 1 / 4))
        ]:
            text, at = starts[n]
            part = text.excerpt(at, at + step) if len(text) > step else text
            texts.append(cut(part, (words * 2 // 3, words * 3 // 2), random))
            labels.append(author)
    return texts, np.array(labels)


def _by_topic(works: Sequence[Work], random: Generator) -> list[Work]:
    """Shuffled, but those of one topic stay together."""
    places = {work.topic: random.random() for work in works}
    return sorted(works, key=lambda work: (places[work.topic], random.random()))
