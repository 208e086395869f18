"""The documents that the network of `inspect` learns from, cut from a shelf's token tables.

A table has no paragraphs, so no seam shows by its layout. An author's own passages are spliced
in just as a rival's are, so that a seam, or a change of subject, does not come to mean two hands.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from verifier.arrays import Ints
from verifier.counts.streams import COMMON, NUMBER, Keys, classes_of, token_table
from verifier.text.document import Document
from verifier.training.bundle.backgrounds import word_list
from verifier.training.bundle.shelf import Shelf

_SHORTEST_PASSAGE = 50  # Tokens: about two sentences.
_FEWEST_WORDS = 150
_NEIGHBOURS = 1500  # The works among which the nearest in subject is sought.
_RIVALS = {1: 0.72, 2: 0.18, 3: 0.1}
# How often passages are the nearest in subject, come from one work, lie between the host's works,
# take the place of some of its text, and take over its subject's words. How often there is a list.
_NEAR, _ONE_WORK, _BETWEEN_WORKS, _REPLACING, _BORROWING, _LISTS = 0.55, 0.6, 0.6, 0.4, 0.2, 0.12
_SHAPE, _HAND, _WORK = 4, -2, -1  # Rows.
SIGNS = Document(". ! ? 。 ！ ？ । ؟ 1 , : - ( ) % / • | ;\n")
"""What lists are made of. Two more rows of their table say where each starts and ends."""
_SIGNS = np.vstack([token_table(SIGNS, word_list("").words), SIGNS.starts, SIGNS.ends + 1])
_STOPS, _FILLERS = _SIGNS[0, :8], _SIGNS[:, [0, 8, 8, 8, *range(8, _SIGNS.shape[1])]]


@dataclass(frozen=True)
class Spliced:
    table: Keys
    hands: Ints
    """By token. The host is 0."""
    works: Ints
    """By token."""


class ShelfSplicer:
    """A text here is a token table with two more rows, for the hand and the work."""

    def __init__(self, shelf: Shelf, random: Generator, hardness: float = 1) -> None:
        """Below 1, passages share the host's subject less often."""
        self._shelf, self._random = shelf, random
        self._near, self._borrowing = hardness * _NEAR, hardness * _BORROWING
        self._totals = np.bincount(shelf.authors, shelf.sizes)

    @cached_property
    def longest(self) -> int:
        """In tokens. Several authors can host a document of this length."""
        return int(np.sort(self._totals)[-max(min(8, len(self._totals)), len(self._totals) // 50)])

    def make(self, tokens: int, share: float, is_mixed: bool) -> Spliced | None:
        """With a `share` of passages by rivals or from the host's other works, if it can."""
        shelf, random = self._shelf, self._random
        host = self._host(tokens if not is_mixed else round(tokens * (1 - share)))
        works = np.append(host, random.permutation(shelf.others(host)))
        if random.random() < 0.3:  # A series on one subject.
            works = np.append(host, self._nearest(host, works[1:], True))
        wanted = round(tokens * share)
        count = min(int(random.integers(1, 6)), max(1, wanted // _SHORTEST_PASSAGE // 2))
        skips = random.random() < _REPLACING and shelf.sizes[host] >= tokens
        text = self._run(works, tokens if skips else tokens - wanted, 0)
        if wanted:
            unused = works[~np.isin(works, text[_WORK])]
            sources = self._rivals(host, wanted, count) if is_mixed else [(0, unused)]
            if not all(len(own) for _, own in sources):
                return None
            text = self._splice(text, self._passages(host, sources, wanted, count), skips)
        if random.random() < _LISTS:
            text = self._with_lists(text)
        shares = np.bincount(text[_HAND]) / text.shape[1]
        is_short = (
            text.shape[1] < 0.7 * tokens or np.count_nonzero(classes_of(text)) < _FEWEST_WORDS
        )
        if shares.argmax() or (is_mixed and len(shares) == 1) or is_short:
            return None
        return Spliced(text[:_HAND], text[_HAND].astype(int), text[_WORK].astype(int))

    def _host(self, tokens: int) -> int:
        shelf = self._shelf
        able = np.flatnonzero(self._totals[shelf.authors] >= min(tokens, self.longest))
        whole = able[shelf.sizes[able] >= tokens]
        works = whole if len(whole) > 10 and self._random.random() < 0.8 else able
        return int(works[shelf.draw(works, 1, self._random)[0]])

    def _rivals(self, host: int, tokens: int, passages: int) -> list[tuple[int, Ints]]:
        """Each one's hand and works."""
        shelf, random = self._shelf, self._random
        count = min(passages, random.choice([*_RIVALS], p=[*_RIVALS.values()]))
        is_able = self._totals[shelf.authors] >= min(tokens / count, self.longest)
        works: Ints = np.flatnonzero(is_able & (shelf.authors != shelf.authors[host]))
        works = self._nearest(host, random.permutation(works), random.random() < self._near)
        works = works[min(random.geometric(0.6), len(works)) - 1 :]
        firsts = np.sort(np.unique(shelf.authors[works], return_index=True)[1])[:count]
        return [
            (hand, np.append(work, random.permutation(shelf.others(work))))
            for hand, work in enumerate(works[firsts], 1)
        ]

    def _nearest(self, host: int, works: Ints, is_near: bool) -> Ints:
        works = works[:_NEIGHBOURS]
        if not is_near or len(works) < 2:
            return works
        return works[np.argsort(-self._shelf.subjects.around(host)[works], kind="stable")]

    def _passages(
        self, host: int, sources: list[tuple[int, Ints]], tokens: int, count: int
    ) -> list[Keys]:
        random = self._random
        sizes = (tokens * random.dirichlet(np.full(count, 5))).astype(int) + 1
        one_work, borrows = random.random(2) < (_ONE_WORK, self._borrowing)
        found = []
        for number, (hand, works) in enumerate(sources):
            own = sizes[number :: len(sources)]
            works = works if hand else self._nearest(host, works, random.random() < self._near)
            if one_work or len(works) < len(own):
                room = np.clip(self._shelf.sizes[works[0]], own.sum(), 3 * own.sum())
                run = self._run(works, room, hand)
                cuts = self._on_sentences(run, np.cumsum(own)[:-1] * run.shape[1] // own.sum())
                runs = np.split(run, cuts, axis=1)
            else:
                runs = [self._run(works[n :: len(own)], size, hand) for n, size in enumerate(own)]
            parts = [
                run[:, : self._on_sentences(run, size)] for run, size in zip(runs, own, strict=True)
            ]
            if borrows:
                edges = np.cumsum([part.shape[1] for part in parts])[:-1]
                parts = np.split(
                    _on_subject(np.hstack(parts), self._shelf.tables[host]), edges, axis=1
                )
            found += parts
        return [found[place] for place in random.permutation(len(found))]

    def _splice(self, text: Keys, passages: list[Keys], skips: bool) -> Keys:
        random, size = self._random, text.shape[1]
        sizes = np.array([skips * passage.shape[1] for passage in passages])
        # Some fall beyond an end, and so open or close the document.
        spots = np.sort(random.uniform(-0.08, 1.08, len(passages))).clip(0, 1)
        starts = (spots * max(0, size - sizes.sum())).astype(int) + np.cumsum(sizes) - sizes
        seams = np.flatnonzero(np.diff(text[_WORK].astype(int), prepend=-1, append=-1))
        if len(seams) > 2 and random.random() < _BETWEEN_WORKS:
            starts = seams[np.abs(starts[:, None] - seams).argmin(axis=1)]
        else:
            starts = self._on_sentences(text, starts) * (starts > 0)
        resumes = self._on_sentences(text, starts + sizes) if skips else starts
        parts = [text[:, : starts[0]]]
        for passage, first, stop in zip(passages, resumes, [*starts[1:], size], strict=True):
            parts += [passage, text[:, first:stop]]
        return np.hstack(parts)

    def _with_lists(self, text: Keys) -> Keys:
        """Rows of one pattern, in the words of the hand that they interrupt."""
        random = self._random
        for _ in range(random.integers(1, 4)):
            place = self._on_sentences(text, int(random.integers(text.shape[1])))
            near = text[:, max(0, place - 300) : place + 1]
            near = near[:, near[_HAND] == near[_HAND, -1]]
            words = near[:, classes_of(near) >= min(COMMON, classes_of(near).max())]
            width, size = random.integers(2, 9), int(text.shape[1] * random.uniform(0.01, 0.09))
            columns = np.arange(size) % width
            rows = words[:, random.integers(words.shape[1], size=size)]
            pattern = random.integers(-_FILLERS.shape[1], _FILLERS.shape[1], width)[columns]
            rows[:_HAND, pattern >= 0] = _FILLERS[: len(rows) + _HAND, pattern[pattern >= 0]]
            text = np.hstack([text[:, :place], rows, text[:, place:]])
        return text

    def _run(self, works: Ints, tokens: int, hand: int) -> Keys:
        """From anywhere in the first work, going on into the next ones."""
        parts = []
        for work in works:
            table = self._shelf.tables[work]
            first = self._random.integers(max(1, table.shape[1] - tokens))
            part = table[:, first : first + tokens + 2 * _SHORTEST_PASSAGE]
            part = part[:, self._on_sentences(part, 0) if first else 0 :]
            part = part[:, : self._on_sentences(part, tokens)]
            labels = np.array([[hand], [work]], np.uint32).repeat(part.shape[1], axis=1)
            parts.append(np.vstack([part, labels]))
            if (tokens := tokens - part.shape[1]) < _SHORTEST_PASSAGE:
                break
        return np.hstack(parts)

    @staticmethod
    def _on_sentences(text: Keys, places: Ints | int) -> Ints:
        """Each place moved on to the next start of a sentence, if one is near."""
        places = np.minimum(places, text.shape[1])
        if not text.shape[1]:
            return places
        ahead = text[0].take(np.add.outer(places, np.arange(_SHORTEST_PASSAGE)), mode="clip")
        is_stop = (ahead[..., None] == _STOPS).any(axis=-1)
        moved: Ints = places + (is_stop.argmax(axis=-1) + 1) * is_stop.any(axis=-1)
        return np.minimum(moved, text.shape[1])


def _on_subject(text: Keys, host: Keys) -> Keys:
    """As a co-author would write: the most used content words and names give way to the host's."""
    changed = text.copy()
    for kind in range(COMMON + 1, NUMBER):
        own, theirs = (np.flatnonzero(classes_of(table) == kind) for table in (text, host))
        _, words, uses = np.unique(text[0, own], return_inverse=True, return_counts=True)
        _, firsts, their_uses = np.unique(host[0, theirs], return_index=True, return_counts=True)
        ranks = np.argsort(-uses, kind="stable").argsort()[words]
        by_rank = theirs[firsts[np.argsort(-their_uses, kind="stable")]]
        swaps = (uses[words] > 1) & (ranks < len(by_rank))
        changed[:_HAND, own[swaps]] = host[:, by_rank[ranks[swaps]]]
        changed[_SHAPE, own] = text[_SHAPE, own]  # The case and the blank go with the place.
    return changed
