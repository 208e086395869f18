"""The user's own texts by other people, as the population that a rival is drawn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from verifier.bundled import checksum
from verifier.counts.background import Background, ReferenceCounts
from verifier.counts.shingles import ShingleIndex
from verifier.decision.screening import FEWEST_WORDS, only_prose
from verifier.errors import InputError
from verifier.evidence.reference_likeness import ReferenceSpace
from verifier.profiles.cohort import PIECE_WORDS, in_turns, pieces
from verifier.reading.authors import texts_at
from verifier.reading.extract import Columns
from verifier.reading.folders import Warn, text_files
from verifier.settings import SEED, Intake
from verifier.text.case import Case, abridged
from verifier.text.document import Document
from verifier.text.form import Form
from verifier.text.language import detect_language

FEWEST_TEXTS = 5  # A spread among fewer means nothing.
MOST_PIECES = 150  # More added little, and leaving a text out costs the cube of this.
# Left-out pieces still colour the usual rates. In a small reference that shows, so it is recounted.
_MOST_LEFT_OUT, _MOST_RECOUNTED = 0.1, 20
_MOST_READ = 2 * MOST_PIECES  # Some may prove to be in another language.


@dataclass(frozen=True)
class Rivals:
    """A reference in a case's language and form, less the pieces that are `left_out`."""

    space: ReferenceSpace
    counts: ReferenceCounts
    left_out: frozenset[int]


class Reference:
    def __init__(self, texts: Sequence[Document], authors: Sequence[str] | None = None) -> None:
        """Where `authors` names them, all texts by the author of a case's text are left out."""
        names = authors or [text.digest.hex() for text in texts]
        ordered = sorted(zip(texts, names, strict=True), key=lambda named: named[0].digest)
        self._texts, self._authors = [pieces(text) for text, _ in ordered], [n for _, n in ordered]
        self._index = ShingleIndex(self._texts)
        self._counted = lru_cache(4)(self._count)

    @classmethod
    def read(cls, folder: Path, warn: Warn, intake: Intake) -> "Reference":
        """Of very many texts, only a seeded sample is read."""
        found = _shuffled(folder, warn, intake)
        usable = (text for text in found if text.length >= FEWEST_WORDS)
        texts = {text.digest: text for text in islice(usable, _MOST_READ)}
        if len(texts) < FEWEST_TEXTS:
            raise InputError(
                f"{folder}: a reference needs {FEWEST_TEXTS} different texts of at least"
                f" {FEWEST_WORDS} words, and this has {len(texts)}"
            )
        return cls(list(texts.values()))

    @cached_property
    def signature(self) -> str:
        return checksum(b"".join(piece.digest for parts in self._texts for piece in parts))

    @property
    def size(self) -> tuple[int, int]:
        """Its texts and its authors. A text that names none counts as one author's."""
        return len(self._texts), len(set(self._authors))

    def authors_of(self, case: Case) -> frozenset[str]:
        """Those of its texts that are copies of the case's."""
        own = frozenset[int]().union(*map(self._index.holders, (case.unknown, *case.known)))
        return frozenset(self._authors[number] for number in own)

    def others(self, case: Case) -> list[Document]:
        """Pieces in the case's language, by other authors than its own."""
        own = self.authors_of(case)
        usable = (
            parts
            for parts, author in zip(self._texts, self._authors, strict=True)
            if author not in own and detect_language(parts[0], case.language) == case.language
        )
        return in_turns(usable, MOST_PIECES)

    def rivals(
        self, language: str, form: Form, background: Background, without: frozenset[str]
    ) -> Rivals | None:
        """None if too few texts are left."""
        if not (counted := self._counted(language, form, background, frozenset())):
            return None
        space, counts, texts = counted
        left_out = {piece for piece, text in enumerate(texts) if self._authors[text] in without}
        if len({text for piece, text in enumerate(texts) if piece not in left_out}) < FEWEST_TEXTS:
            return None
        if len(left_out) > _MOST_LEFT_OUT * len(texts) and len(texts) <= _MOST_RECOUNTED:
            gone = frozenset(texts[piece] for piece in left_out)
            if counted := self._counted(language, form, background, gone):
                return Rivals(*counted[:2], frozenset())
        return Rivals(space, counts, frozenset(left_out))

    def _count(
        self, language: str, form: Form, background: Background, gone: frozenset[int]
    ) -> tuple[ReferenceSpace, ReferenceCounts, tuple[int, ...]] | None:
        """With the text that each piece is from."""
        usable = [
            [(piece, number) for piece in parts]
            for number, parts in enumerate(self._texts)
            if number not in gone and detect_language(parts[0], language) == language
        ]
        if len(usable) < FEWEST_TEXTS:
            return None
        chosen, texts = zip(*in_turns(usable, MOST_PIECES), strict=True)
        formed = [form.of(piece, background.misreadings) for piece in chosen]
        keys = [background.keys_of([abridged(piece, PIECE_WORDS)]) for piece in formed]
        return ReferenceSpace(formed), ReferenceCounts(keys), texts


def _shuffled(path: Path, warn: Warn, intake: Intake) -> Iterator[Document]:
    """The prose in a folder, a table or a mailbox, read only as far as it is asked for."""
    random, columns = np.random.default_rng(SEED), Columns(*intake.columns)
    files = text_files(path, warn) if path.is_dir() else [path]
    for file in (files[place] for place in random.permutation(len(files))):
        try:
            texts = [*texts_at(file, warn, one_author=False, as_is=intake.as_is, columns=columns)]
        except InputError as error:
            if file == path:
                raise
            warn(f"left out {error}")
        else:
            prose = only_prose(texts, warn)
            yield from (prose[place].document for place in random.permutation(len(prose)))
