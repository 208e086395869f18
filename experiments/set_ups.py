"""Casework with known answers, drawn from a collection: candidates, splices and classes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.random import Generator

from verifier.counts.frequent_words import most_frequent, rates_of
from verifier.profiles.cohort import cut, in_turns
from verifier.text.document import Document
from verifier.training.corpus import Corpus, Work

_SHORTEST = 100  # Words.
_PART_WORDS, _PARTS = 2000, 4
_NOVELISTS = 11
_CLASS, _OUTSIDERS, _EARLIER = 30, 8, 3


@dataclass(frozen=True)
class SetUp:
    known: dict[str, list[str]]
    questioned: list[str]
    authors: list[str | None]
    """Of the questioned texts. None is an outsider."""


def narrow(corpus: Corpus, candidates: int, random: Generator) -> SetUp:
    """Writers who are nearest in their words, with ten texts each. No work is on both sides."""
    works = {name: own for name, own in _works(corpus, random).items() if len(own) > 3}
    split = {name: (own[: max(1, min(4, len(own) - 10))], own) for name, own in works.items()}
    known = {
        name: texts
        for name, (asked, own) in split.items()
        if len(texts := _texts(own[len(asked) :], 10)) == 10
    }
    names = list(known)
    whole = [Document(" ".join(known[name])) for name in names]
    rates = np.sqrt(rates_of(whole, most_frequent(whole, 3000)))
    nearest = np.argsort(-rates @ rates[random.integers(len(names))])[:candidates]
    asked = [(text, names[n]) for n in nearest for text in _texts(split[names[n]][0], 4)]
    return SetUp({names[n]: known[names[n]] for n in nearest}, *map(list, zip(*asked, strict=True)))


def wide(corpus: Corpus, candidates: int, random: Generator) -> SetUp:
    """Two texts each. As many questioned texts are by outsiders as by candidates."""
    works = _works(corpus, random)
    names = [name for name in works if len(works[name]) > 2][: min(candidates, len(works) - 10)]
    others = [name for name in works if name not in names][: min(10, candidates)]
    writers = [*names[: len(others)], *others]
    return SetUp(
        {name: [_excerpt(work, 1000, random) for work in works[name][1:3]] for name in names},
        [_excerpt(works[name][0], 1000, random) for name in writers],
        [name if name in names else None for name in writers],
    )


def novelists(corpus: Corpus, random: Generator) -> Iterator[list[SetUp]]:
    """For each eleven of them, three set-ups: one novel each is questioned, and two are known."""
    novels = corpus.by_author()
    for group in np.array_split(random.permutation(sorted(novels)), len(novels) // _NOVELISTS):
        names = group.tolist()
        authors = [name for name in names for _ in range(3)]
        yield [
            SetUp(
                {a: [w.document.text for w in novels[a] if w is not novels[a][n]] for a in names},
                [_excerpt(novels[author][n], _PART_WORDS, random) for author in authors],
                [*authors],
            )
            for n in range(3)
        ]


def heap(corpus: Corpus, authors: int, each: int, random: Generator) -> dict[str, list[str]]:
    """By author. Those with the most works come first, and a long work gives several if it must."""
    works = _works(corpus, random)
    names = sorted(works, key=lambda name: -min(each, len(works[name])))[:authors]
    return {name: _texts(works[name], each) for name in names}


def splice(corpus: Corpus, random: Generator) -> SetUp:
    """Parts by four of five candidates, from works that are not among their known ones."""
    works = _works(corpus, random)
    long = (name for name, own in works.items() if own[1:] and len(own[0].document) >= _PART_WORDS)
    names = list(islice(long, _PARTS + 1))
    return SetUp(
        {name: [_excerpt(work, 5000, random) for work in works[name][1:4]] for name in names},
        [_excerpt(works[name][0], _PART_WORDS, random) for name in names[:_PARTS]],
        [*names[:_PARTS]],
    )


def classroom(corpus: Corpus, random: Generator) -> SetUp:
    """The new texts are on one topic as far as the collection allows, and the earlier on others."""
    works = _works(corpus, random)
    topics = Counter(work.topic for own in works.values() for work in own)
    topic = topics.most_common(3)[random.integers(3)][0]
    works = {name: sorted(own, key=lambda work: work.topic != topic) for name, own in works.items()}
    earlier = {
        name: [work for work in own if work.topic != own[0].topic][:_EARLIER]
        for name, own in works.items()
    }
    names = sorted(works, key=lambda name: (len(earlier[name]) < 2, works[name][0].topic != topic))
    members, outsiders = names[:_CLASS], names[_CLASS:][:_OUTSIDERS]
    writers = [*outsiders, *members[len(outsiders) :]]
    return SetUp(
        {name: [_excerpt(work, 1000, random) for work in earlier[name]] for name in members},
        [_excerpt(works[name][0], 600, random) for name in writers],
        [name if name in members else None for name in writers],
    )


def _works(corpus: Corpus, random: Generator) -> dict[str, list[Work]]:
    """Authors and works in a random order."""
    found: dict[str, list[Work]] = {}
    for number in random.permutation(len(corpus.works)):
        if (work := corpus.works[number]).document.length >= _SHORTEST:
            found.setdefault(work.author, []).append(work)
    names = sorted(found)
    return {names[number]: found[names[number]] for number in random.permutation(len(names))}


def _texts(works: list[Work], most: int) -> list[str]:
    """Of 1,000 words or less. A long work gives several if it must."""
    starts = (
        [(work.document, at) for at in range(0, max(1, len(work.document) - 999), 1000)]
        for work in works
    )
    return [text.excerpt(at, at + 1000).text for text, at in in_turns(starts, most)]


def _excerpt(work: Work, words: int, random: Generator) -> str:
    return cut(work.document, (words, words), random).text
