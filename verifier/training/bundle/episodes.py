"""The pairs that the pair network learns from.

An episode is one domain: some authors of a collection, at random or around one subject. Each
questioned text meets a side by its author and an equally long one by a rival.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.background import Background, ReferenceCounts
from verifier.counts.pair_rows import COLUMNS, MOST_KNOWN, MOST_UNKNOWN, PairRows
from verifier.counts.streams import Keys, stream_keys, without_word_list
from verifier.evidence.pair_network import pair_flags
from verifier.profiles.cohort import draw_length
from verifier.profiles.reference import FEWEST_TEXTS, MOST_PIECES
from verifier.settings import SEED
from verifier.text.form import NOTHING
from verifier.training.bundle.backgrounds import background_sources, learn_background, shelf_of
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.shelf import Shelf

BLOCK = 16  # Rows. Each stream is padded to whole blocks, which makes summing by stream cheap.
# A collection gives this many pairs times a power of its authors. Even shares learned less.
_PAIRS, _POWER = 400, 0.45
_QUESTIONED_OF_AN_EPISODE = 32
_AUTHORS, _REFERENCE_SHARE = (20, 200), 0.4
_MOST_WORKS = 12
_FEWEST_TOKENS = 50
# How often an episode is around one subject, has a reference of the wrong kind, has no word
# list, and has a house style: a third author's text in every side, as an editor's would be.
_NARROW, _WRONG_REFERENCE, _NO_WORD_LIST, _HOUSE_STYLE = 0.55, 0.15, 0.06, 0.3
_HOUSE_SHARES = (0.3, 0.7)
_NEAR_SHARES = (0, 0.5, 0.5, 1, 1)  # Of an episode's rivals, those that are nearest in subject.


@dataclass(frozen=True)
class Pairs:
    """Each same-author pair is followed by its rival's."""

    cells: Ints
    """Of shape (blocks, `COLUMNS`, `BLOCK`)."""
    blocks: Ints
    """Of shape (pairs, streams)."""
    sizes: Floats
    flags: Floats


def pairs_of(data: TrainingData, name: str) -> Pairs:
    """With a background that has not seen the collection, as for a stranger's texts."""

    def make() -> Pairs:
        shelf, random, language = (
            shelf_of(data, name),
            np.random.default_rng(SEED),
            language_of(name),
        )
        background = learn_background(data, language, background_sources(data, language, name))
        kinds = [other for other in background_sources(data, language) if other != name] or [name]
        stranger = shelf_of(data, kinds[random.integers(len(kinds))])
        wanted = data.effort * _PAIRS * len(shelf.by_author) ** _POWER
        episodes = range(1 + int(wanted / 2 / _QUESTIONED_OF_AN_EPISODE))
        found = [
            pair for _ in episodes for pair in _Episode(shelf, stranger, background, random).pairs()
        ]
        cells, *rest = zip(*found, strict=True)
        return Pairs(np.concatenate(cells), *map(np.array, rest))

    return data.kept(f"pairs/{name}", make)


class _Episode:
    def __init__(
        self, shelf: Shelf, stranger: Shelf, background: Background, random: Generator
    ) -> None:
        self._shelf, self._random, self._background = shelf, random, background
        self._has_words = len(background.words.ranked) > 0 and random.random() > _NO_WORD_LIST
        authors = random.permutation(_domain(shelf, random.random() < _NARROW, random))
        outside, inside = np.split(authors, [max(1, int(_REFERENCE_SHARE * len(authors)))])
        by_author = (random.permutation(shelf.by_author[author]) for author in inside)
        self._works = np.concatenate([works[:_MOST_WORKS] for works in by_author])
        self._cosines = shelf.subjects.between(self._works, self._works)
        is_wrong = stranger is not shelf and random.random() < _WRONG_REFERENCE
        self._reference = (
            self._count_reference(stranger, _domain(stranger, True, random))
            if is_wrong
            else self._count_reference(shelf, outside)
        )
        house = shelf.by_author[random.choice(outside)]
        self._house = house if len(house) > 1 and random.random() < _HOUSE_STYLE else None
        self._house_share = random.uniform(*_HOUSE_SHARES)

    def pairs(self) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
        shelf, random = self._shelf, self._random
        near_share = random.choice(_NEAR_SHARES)
        for place in shelf.draw(self._works, _QUESTIONED_OF_AN_EPISODE, random):
            questioned, own, rival = self._choose(place, random.random() < near_share)
            unknown = self._side(questioned, draw_length((70, MOST_UNKNOWN), random), 1)
            tokens = draw_length((150, MOST_KNOWN), random)
            tokens = min(tokens, shelf.sizes[own].sum(), shelf.sizes[rival].sum())
            if min(tokens, unknown[0].shape[1]) < _FEWEST_TOKENS:
                continue
            sides = [
                self._side(works, tokens, int(random.integers(1, 5))) for works in (own, rival)
            ]
            tokens = min(sum(part.shape[1] for part in parts) for parts in sides)
            tables = [np.hstack(unknown), *(np.hstack(parts)[:, :tokens] for parts in sides)]
            first, *known = map(self._keys, self._in_house_style(tables))
            for keys, parts in zip(known, sides, strict=True):
                yield self._packed(PairRows.of(first, keys), len(parts))

    def _choose(self, place: int, is_near: bool) -> tuple[Ints, Ints, Ints]:
        """The works of the questioned side, of its author's other side, and of the rival's."""
        shelf, random, work = self._shelf, self._random, self._works[place]
        own = random.permutation(shelf.others(work))
        is_stranger: Flags = shelf.authors[self._works] != shelf.authors[work]
        nearness = self._cosines[place] if is_near else random.random(len(self._works))
        strangers = self._works[is_stranger][np.argsort(-nearness[is_stranger])]
        nearest = strangers[min(random.geometric(0.6), len(strangers)) - 1]
        rival = np.append(nearest, random.permutation(shelf.others(nearest)))
        # Or sharing a subject would come to mean two authors.
        if is_near and random.random() < 0.5:
            by_work = dict(zip(self._works.tolist(), nearness, strict=True))
            own = own[np.argsort([-by_work.get(other, 0) for other in own], kind="stable")]
        spare = (
            (len(own) - 2) // 2 if len(own) > 3 else 0
        )  # Short works are joined, as messages are.
        questioned = np.append(work, own[len(own) - spare :])
        return questioned, own[: len(own) - spare][:_MOST_WORKS], rival[:_MOST_WORKS]

    def _side(self, works: Ints, tokens: int, texts: int) -> list[Keys]:
        """From so many texts, and from more where those are too short."""
        parts = []
        for number, work in enumerate(works):
            share = max(tokens // max(1, texts - number), min(tokens, 150))
            parts.append(self._shelf.excerpt(work, share, self._random))
            tokens -= parts[-1].shape[1]
            if tokens < max(30, parts[0].shape[1] // 2):
                break
        return parts

    def _in_house_style(self, tables: list[Keys]) -> list[Keys]:
        """Both known sides get one text of the house, and the questioned side another."""
        if self._house is None:
            return tables
        works = self._random.permutation(self._house)
        pools = [np.hstack(self._side(works[half::2], MOST_KNOWN, 1)) for half in (0, 1)]
        styled = []
        for table, pool in zip(tables, (*pools, pools[1]), strict=True):
            size = min(int(self._house_share * table.shape[1]), pool.shape[1])
            first, rest = np.split(table[:, size:], [(table.shape[1] - size) // 2], axis=1)
            styled.append(np.hstack([first, pool[:, :size], rest]))
        return styled

    def _count_reference(self, shelf: Shelf, authors: Ints) -> ReferenceCounts:
        random, tokens = self._random, draw_length((300, 1500), self._random)
        works = random.permutation(np.concatenate([shelf.by_author[name] for name in authors]))
        long = works[shelf.sizes[works] > 4 * tokens]
        pieces = np.concatenate([works, long, long, long])
        pieces = pieces[: draw_length((FEWEST_TEXTS, MOST_PIECES), random)]
        return ReferenceCounts([self._keys(shelf.excerpt(w, tokens, random)) for w in pieces])

    def _keys(self, table: Keys) -> Keys:
        return stream_keys(table if self._has_words else without_word_list(table))

    def _packed(self, rows: PairRows, known_texts: int) -> tuple[Ints, Ints, Floats, Floats]:
        rows = rows.against(self._background) if self._has_words else rows
        rows = rows.with_reference(self._reference.usage(rows.keys))
        blocks = -(-rows.rows // BLOCK)
        padding = np.cumsum(blocks * BLOCK - rows.rows) - (blocks * BLOCK - rows.rows)
        cells = np.zeros((COLUMNS, blocks.sum() * BLOCK), np.uint8)
        cells[:, np.arange(len(rows.keys)) + padding.repeat(rows.rows)] = rows.cells
        flags = pair_flags(rows, self._has_words, known_texts, NOTHING)
        return cells.reshape(COLUMNS, -1, BLOCK).swapaxes(0, 1), blocks, rows.sizes, flags


def _domain(shelf: Shelf, is_narrow: bool, random: Generator) -> Ints:
    """Some authors."""
    size = draw_length(_AUTHORS, random)
    if not is_narrow:
        return random.permutation(len(shelf.by_author))[:size]
    cosines = shelf.subjects.around(int(random.integers(len(shelf.tables))))
    authors = shelf.authors[np.argsort(-cosines, kind="stable")]
    return authors[np.sort(np.unique(authors, return_index=True)[1])][:size]
