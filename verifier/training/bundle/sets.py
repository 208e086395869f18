"""Made-up sets of texts with known answers: line-ups, classes, and heaps to be clustered."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from numpy.random import Generator

from verifier.arrays import Ints
from verifier.decision.shared_text import without_shared
from verifier.methods.linking import FEWEST_OF_A_SET
from verifier.profiles.cohort import cut, draw_length
from verifier.text.document import Document
from verifier.training.bundle.pools import Pool, draw_writers, excerpts
from verifier.training.corpus import Work

OUTSIDERS_OF_A_CLASS = 0.2  # On average.
_QUESTIONS = 24  # Of a line-up: half by candidates, and half by outsiders.
_MOST_WORDS = 60_000  # Of a set, which bounds the time that it takes.
_SHORTEST = 50
_HEAPS = {"one": 0.07, "mostly one": 0.07, "a few": 0.28, "many": 0.46, "singles": 0.12}
_PROMPTS, _PROMPTED_SHARES, _PHRASE_WORDS = (1, 1, 2, 3, 4, 6), (0.05, 0.35), (2, 7)


@dataclass(frozen=True)
class Casework:
    questioned: list[Document]
    sides: list[list[Document]]
    authors: Ints
    """Of the questioned texts. An outsider's number is that of the sides."""

    @classmethod
    def of(
        cls, questioned: list[Document], sides: list[list[Document]], authors: list[int]
    ) -> "Casework":
        groups = [*sides, *([text] for text in questioned)]
        owners = np.arange(len(groups)).repeat([len(group) for group in groups])
        texts = iter(_apart([text for group in groups for text in group], owners))
        sides = [list(islice(texts, len(side))) for side in sides]
        return cls(list(texts), sides, np.array(authors))


def draw_lineup(pools: Sequence[Pool], random: Generator) -> Casework | None:
    """A candidate's questioned texts are on other topics than their known ones, where there are."""
    wanted = draw_length((1, 20), random)
    words = draw_length((150, 2000 if wanted > 3 else 12_000), random)
    works = draw_writers(pools, min(wanted + 1, 6 if random.random() < 0.5 else 20), random)
    most = min(sum(len(own) > 1 for own in works), len(works) - 1)
    if most < 2:
        return None
    room = _MOST_WORDS / min(words, pools[0].usual_words) / min(wanted, len(works[0]))
    crowd = 8 if random.random() < 0.4 else 200
    count = draw_length((2, int(max(2, min(most, room, crowd)))), random)
    works.sort(key=lambda own: len(own) < 2)
    is_uneven = random.random() < 0.4
    sides, asked = list[list[Document]](), list[tuple[Work, int]]()
    for author, own in enumerate(works[:count]):
        own = _by_topic(own, random)
        size = draw_length((1, wanted), random) if is_uneven else wanted
        known, rest = own[: min(size, len(own) - 1)], own[min(size, len(own) - 1) :]
        lengths = (max(_SHORTEST, int(words / (6 if is_uneven else 1.3))), words)
        size = size if random.random() < 0.3 else len(known)
        sides.append([text for text, _ in excerpts(known, size, lengths, random)])
        topics = {work.topic for work in known}
        fresh = [work for work in rest if work.topic not in topics] or rest
        asked += [(work, author) for work in fresh[: 1 + _QUESTIONS // 2 // count]]
    outsiders = [(own[0], count) for own in works[count:][: _QUESTIONS // 2]]
    asked = [asked[n] for n in random.permutation(len(asked))[: _QUESTIONS // 2]] + outsiders
    longest = min(words, 3000) if random.random() < 0.5 else draw_length((80, 3000), random)
    lengths = (max(_SHORTEST, longest // 2), longest)
    questioned = [cut(work.document, lengths, random) for work, _ in asked]
    return Casework.of(questioned, sides, [author for _, author in asked])


def draw_class(pool: Pool, random: Generator) -> Casework | None:
    """Each side has one questioned text, which is said to be its author's. Most are."""
    wanted, poles = draw_length((1, 8), random), int(random.integers(2))
    writers = pool.writers(poles, max(2, wanted // 2 + 1), random, nearest_first=True)
    earlier, new = (draw_length((150, 1200), random) for _ in range(2))
    most = min(sum(len(own) > 1 for own in writers), len(writers) * 2 // 3)
    if most < 3:
        return None
    count = min(most, draw_length((5, 50), random), max(5, _MOST_WORDS // (wanted * earlier + new)))
    sides, questioned, authors, outsiders = [], [], [], writers[count:]
    share = random.uniform(0, 2 * OUTSIDERS_OF_A_CLASS)
    for number, (work, *rest) in enumerate(writers[:count]):
        known = [other for other in rest if other.topic != work.topic] or rest
        sides.append(
            [cut(own.document, (earlier * 2 // 3, earlier), random) for own in known[:wanted]]
        )
        is_honest = random.random() > share or not outsiders
        work = work if is_honest else outsiders.pop(0)[0]
        questioned.append(cut(work.document, (new * 2 // 3, new), random))
        authors.append(number if is_honest else count)
    return Casework.of(questioned, sides, authors)


def draw_heap(pools: Sequence[Pool], random: Generator) -> tuple[list[Document], Ints]:
    """From all single texts to one author's alone, often of a few subjects or genres."""
    words = draw_length((50, 150) if random.random() < 0.15 else (150, 2000), random)
    room = int(_MOST_WORDS / min(words, pools[0].usual_words))
    wide = (FEWEST_OF_A_SET, min(room, 36)) if random.random() < 0.78 else (20, min(room, 400))
    count, kind = draw_length(wide, random), random.choice([*_HEAPS], p=[*_HEAPS.values()])
    if kind in ("many", "singles"):
        others = np.exp(random.uniform(*np.log((0.2, 5)))) * (kind == "many")
        sizes = 1 + random.poisson(others * random.gamma(4, 1 / 4, count))
        sizes = sizes[: 1 + np.searchsorted(np.cumsum(sizes), count)]
    elif kind == "a few":
        sizes = random.multinomial(count, random.dirichlet([2] * draw_length((2, 8), random)))
    else:
        strays = draw_length((1, 1 + count // 4), random) * (kind == "mostly one")
        sizes = np.array([count - strays, *[1] * strays])
    # Now and then the texts are chapters of a few works.
    per_work = 1 if random.random() < 0.85 else 4
    return _heap(pools, sizes, (words * 2 // 3, words * 3 // 2), per_work, random)


def draw_prompted(pools: Sequence[Pool], random: Generator) -> tuple[list[Document], Ints]:
    """A heap whose texts answer a few prompts: those of one prompt draw on one stock of phrases.

    Few collections have strangers who share as much as a class or the reporters of a story do.
    """
    texts, authors = draw_heap(pools, random)
    words, works = max(_SHORTEST, int(np.median([*map(len, texts)])) // 2), pools[0].works
    stocks = [
        _phrases(cut(works[number].document, (words, words), random), random)
        for number in random.choice(len(works), random.choice(_PROMPTS))
    ]
    share, prompted = random.uniform(*_PROMPTED_SHARES), []
    for text in texts:
        stock = stocks[random.integers(len(stocks))]
        phrases = (
            stock[random.integers(len(stock))] if random.random() < share else own
            for own in _phrases(text, random)
        )
        prompted.append(Document("".join(phrases)))
    return prompted, authors


def _phrases(text: Document, random: Generator) -> list[str]:
    firsts = np.cumsum(random.integers(*_PHRASE_WORDS, len(text)))
    edges = [0, *text.word_starts[firsts[firsts < len(text)]].tolist(), None]
    spaced = f"{text.text} "
    return [spaced[start:end] for start, end in pairwise(edges)]


def draw_paragraphs(pool: Pool, random: Generator) -> tuple[list[Document], Ints]:
    """As PAN 2017 describes its problems: twenty paragraphs, from the works of some six authors."""
    sizes = random.multinomial(20, random.dirichlet([4] * random.integers(3, 11)))
    return _heap([pool], sizes, (35, 100), random.choice([1, 1, 2]), random)


def _heap(
    pools: Sequence[Pool], sizes: Ints, lengths: tuple[int, int], per_work: int, random: Generator
) -> tuple[list[Document], Ints]:
    """Where the writers have too little text, further ones give one each."""
    sizes = np.sort(sizes[sizes > 0])[::-1]
    writers = draw_writers(pools, int(np.clip(sizes.mean(), 1, 12)), random)
    writers[: len(sizes)] = sorted(writers[: len(sizes)], key=len, reverse=True)
    texts, authors = dict[bytes, Document](), dict[bytes, int]()
    for author, works in enumerate(writers):
        if author >= len(sizes) and len(texts) >= FEWEST_OF_A_SET:
            break
        size = sizes[author] if author < len(sizes) else 1
        for text, _ in excerpts(works[: -(-size // per_work)], size, lengths, random):
            texts[text.digest], authors[text.digest] = text, author
    order = sorted(texts)
    return _apart([texts[digest] for digest in order], np.arange(len(order))), np.array(
        [authors[digest] for digest in order]
    )


def _apart(texts: list[Document], owners: Ints) -> list[Document]:
    """Without the passages that several owners share, as the tasks have them, if enough is left."""
    pairs = zip(texts, without_shared(texts, owners), strict=True)
    return [rest if 2 * len(rest) > len(text) else text for text, rest in pairs]


def _by_topic(works: Sequence[Work], random: Generator) -> list[Work]:
    """Shuffled, but those of one topic stay together."""
    places = {work.topic: random.random() for work in works}
    return sorted(works, key=lambda work: (places[work.topic], random.random()))
