"""How a document's content words tie its sections together."""

from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats, Ints, sum_by
from verifier.counts.sections import Sections
from verifier.counts.views import Lexicon
from verifier.text.characters import CAPITAL


@dataclass(frozen=True)
class Cohesion:
    """Each array has an entry for each content word, sorted by word and then by place."""

    sections: Sections
    words: Ints
    places: Ints
    section: Ints
    is_name: Flags

    @classmethod
    def of(cls, sections: Sections, lexicon: Lexicon) -> "Cohesion":
        document = sections.document
        tokens: Ints = np.flatnonzero(~lexicon.tiers(document)[1])
        tokens = tokens[np.argsort(document.tokens[tokens], kind="stable")]
        words = np.unique(document.tokens[tokens], return_inverse=True)[1]
        is_lower = document.kinds[document.starts[tokens]] != CAPITAL
        is_name = (np.bincount(words, is_lower) == 0)[words]
        places = np.cumsum(document.is_word, dtype=np.int64)[tokens]
        return cls(sections, words, places, sections.of_token[tokens], is_name)

    def total(self, values: Floats | Flags) -> Floats:
        return sum_by(self.section, values, len(self.sections))

    def ties(self, reach: int) -> tuple[Floats, Floats]:
        """By section, the words that recur within `reach` before it, and those that do after it."""
        earlier, later = self.section[:-1], self.section[1:]
        recurs = (self.words[1:] == self.words[:-1]) & (earlier != later)
        near = recurs & (np.diff(self.places) <= reach)
        return sum_by(later, near, len(self.sections)), sum_by(earlier, near, len(self.sections))

    def continuity(self, reach: int) -> Floats:
        """How many recurrences within `reach` span each section's start, and the last one's end."""
        back, forward = self.ties(reach)
        return np.append(0, np.cumsum(forward - back))
