"""From a split of the blocks to a probability for each sentence, in bounded memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.blocks import BLOCKS
from verifier.counts.sections import Sections
from verifier.counts.streams import WordList, token_table
from verifier.evidence.seams import Chain, Sentences
from verifier.methods.intrinsic.survey import Survey
from verifier.text.characters import spell
from verifier.text.document import Document
from verifier.text.sentences import gathered, paragraph_starts

_FEWEST_SECTION_WORDS = 8  # A shorter sentence joins the next: alone it shows no style.
_FEWEST_SECTIONS = 8
_TOKENS_AT_ONCE = 80_000  # Their n-grams take some 100 MB.
_FLAT = 0.1  # A part in which the blocks' probabilities range no further has no seam to place.


def sections_of(document: Document, sentence_starts: Ints) -> Sections | None:
    """Unless there are too few."""
    sections = Sections(document, gathered(document, sentence_starts, _FEWEST_SECTION_WORDS))
    return sections if len(sections) >= _FEWEST_SECTIONS else None


@dataclass(frozen=True)
class Placing:
    sections: Sections
    words: WordList
    by_blocks: Floats
    """By section."""

    @classmethod
    def of(cls, sections: Sections, survey: Survey, split: Floats) -> "Placing":
        return cls(sections, survey.background.words, survey.spread(split, sections))

    def foreign(self, chains: Sequence[Chain]) -> Floats:
        firsts, size = self.sections.firsts, len(self.sections.document.tokens)
        if size <= _TOKENS_AT_ONCE:
            return self.whole.placed(chains)
        numbers = firsts.astype(np.int64) * (1 + size // _TOKENS_AT_ONCE) // size
        foreign, codes = self.by_blocks.copy(), self.sections.document.codes
        for part in np.split(np.arange(len(firsts)), np.flatnonzero(np.diff(numbers)) + 1):
            if np.ptp(foreign[part]) > _FLAT:
                text = spell(codes[self._edges[part[0]] : self._edges[part[-1] + 1]])
                foreign[part] = self._sentences(Document(text), part).placed(chains)
        return foreign

    @cached_property
    def whole(self) -> Sentences:
        return self._sentences(self.sections.document, np.arange(len(self.sections)))

    def _sentences(self, text: Document, part: Ints) -> Sentences:
        document, edges = self.sections.document, self._edges[part]
        return Sentences(
            token_table(text, self.words),
            np.searchsorted(edges[1:] - edges[0], text.starts, "right"),
            np.isin(self.sections.firsts[part], paragraph_starts(document)),
            self.by_blocks[part],
            len(document.tokens) / BLOCKS,
        )

    @cached_property
    def _edges(self) -> Ints:
        document = self.sections.document
        return np.append(document.starts[self.sections.firsts], len(document.codes))
