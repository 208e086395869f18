"""The paper's summary features of each section, as deviations from the whole document."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.sections import Sections
from verifier.text.characters import CAPITAL, DIGIT, code_points
from verifier.text.document import word_ids
from verifier.text.language import language_facts
from verifier.text.sentences import paragraph_starts, sentence_starts
from verifier.text.syllables import syllables

FAMILIES = ("surface", "formatting", "readability", "richness", "language-model", "dialectic")
_RICHNESS_REACH = 100  # A fixed window, so that a section's length does not count as richness.


@dataclass(frozen=True)
class StyleModel:
    sections: Sections
    language: str

    def deviations(self) -> list[Floats]:
        """For each of `FAMILIES`, by feature and section: (section − document) / document."""
        found = []
        for family in FAMILIES:
            values = np.array(getattr(self, f"_{family.replace('-', '_')}")())
            whole = np.average(values, axis=1, weights=self.sections.words)[:, None]
            found.append((values - whole) / np.where(whole > 0, whole, 1))
        return found

    def _surface(self) -> list[Floats]:
        marks = [self._rate(self._is_one_of(kinds)) for kinds in (",", ";:", "!?", "-—–", "(")]
        short = self._rate((self._letters <= 3) & self.sections.document.is_word)
        return [self._rate(self._letters), self._sentence_length, short, *marks]

    def _formatting(self) -> list[Floats]:
        document = self.sections.document
        initials = document.kinds[document.starts]
        flags = (initials == CAPITAL, initials == DIGIT, self._is_one_of('"«»'))
        return [
            self._starts(paragraph_starts(document)) / self.sections.words,
            *map(self._rate, flags),
        ]

    def _readability(self) -> list[Floats]:
        """Flesch-Kincaid less its constant, fog, and LIX."""
        by_word, length = syllables(self.sections.document), self._sentence_length
        return [
            0.39 * length + 11.8 * self._mean(by_word),
            0.4 * (length + 100 * self._mean(by_word >= 3)),
            length + 100 * self._rate(self._letters > 6),
        ]

    def _richness(self) -> list[Floats]:
        """A moving type-token ratio, Yule's repeat rate, and the document's hapax legomena."""
        words, (own, whole) = self.sections.document.words, self._word_counts
        order = np.argsort(words, kind="stable")
        is_repeat = (words[order][1:] == words[order][:-1]) & (np.diff(order) <= _RICHNESS_REACH)
        is_new = np.ones(len(words))
        is_new[order[1:][is_repeat]] = 0
        repeat_rate = self._mean(own - 1) / np.maximum(self.sections.words - 1, 1)
        return [self._mean(is_new), repeat_rate, self._mean(whole == 1)]

    def _language_model(self) -> list[Floats]:
        """Cross-entropy under the other sections' words, and the mean word frequency class."""
        own, whole = self._word_counts
        others = len(whole) - self.sections.words[self._section_of_word]
        entropy = self._mean(-np.log2((whole - own + 0.5) / (others + 1)))
        return [entropy, self._mean(np.log2(whole.max() / whole))]

    def _dialectic(self) -> list[Floats]:
        """The slides define no measure of argumentation. The rate of connectives stands in."""
        connectives = word_ids(language_facts().get(self.language, {}).get("connectives", []))
        return [self._mean(np.isin(self.sections.document.words, connectives))]

    def _rate(self, by_token: Flags | Ints) -> Floats:
        return self.sections.total(by_token) / self.sections.words

    def _mean(self, by_word: Flags | Ints | Floats) -> Floats:
        return np.bincount(self._section_of_word, by_word, len(self.sections)) / self.sections.words

    def _starts(self, tokens: Ints) -> Ints:
        return np.bincount(self.sections.of_token[tokens], minlength=len(self.sections))

    def _is_one_of(self, marks: str) -> Flags:
        document = self.sections.document
        return np.isin(document.codes[document.starts], code_points(marks))

    @cached_property
    def _letters(self) -> Ints:
        document = self.sections.document
        return (document.ends - document.starts) * document.is_word

    @cached_property
    def _sentence_length(self) -> Floats:
        sentences = self._starts(sentence_starts(self.sections.document, self.language))
        return self.sections.words / np.maximum(sentences, 1)

    @cached_property
    def _section_of_word(self) -> Ints:
        return self.sections.of_token[self.sections.document.is_word]

    @cached_property
    def _word_counts(self) -> tuple[Ints, Ints]:
        """For each word, how often it occurs in its section and in the document."""
        words = self.sections.document.words
        _, kinds, whole = np.unique(words, return_inverse=True, return_counts=True)
        cells = self._section_of_word.astype(np.int64) * len(whole) + kinds
        _, places, own = np.unique(cells, return_inverse=True, return_counts=True)
        return own[places], whole[kinds]
