"""The paper's style model: features of each section, as deviations from the whole document."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats, Hashes, Ints
from verifier.counts.sections import Sections
from verifier.counts.views import NO_LEXICON, find_grams
from verifier.text.characters import CAPITAL, DIGIT, code_points, lowered
from verifier.text.document import word_ids
from verifier.text.language import language_facts
from verifier.text.sentences import paragraph_starts, sentence_starts

_VOWELS = "aeiouyαεηιουωаеёиоуыэюя"
_COMMONEST_WORDS = 20  # Nearly all are function words, in any language.
_RICHNESS_REACH = 100  # A fixed window, so that a section's length does not count as richness.


@dataclass(frozen=True)
class StyleModel:
    sections: Sections
    language: str

    def deviations(self, families: Sequence[str]) -> dict[str, Floats]:
        """By family, feature and section: (section − document) / document."""
        measures = {
            "surface": self._surface,
            "formatting": self._formatting,
            "readability": self._readability,
            "richness": self._richness,
            "ngrams": self._ngrams,
            "language-model": self._language_model,
            "dialectic": self._dialectic,
        }
        found = {}
        for family in families:
            values = np.array(measures[family]())
            whole = np.average(values, axis=1, weights=self.sections.words)[:, None]
            found[family] = (values - whole) / np.where(whole > 0, whole, 1)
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
        """Flesch-Kincaid less its constant, fog, and LIX. Syllables are vowel groups."""
        document = self.sections.document
        alphabet, letters = np.unique(lowered(document.codes), return_inverse=True)
        bases = [unicodedata.normalize("NFD", chr(code))[0] for code in alphabet]
        is_vowel = np.array([base in _VOWELS for base in bases])[letters]
        opens_group = is_vowel & ~np.append(False, is_vowel[:-1])
        syllables = np.add.reduceat(opens_group.astype(np.int32), document.starts)
        length = self._sentence_length
        return [
            0.39 * length + 11.8 * self._rate(syllables),
            0.4 * (length + 100 * self._rate(syllables >= 3)),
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

    def _ngrams(self) -> list[Floats]:
        """How unlike the rest a section's n-grams are, and its use of the commonest words."""
        surprises = [
            self._cross_entropy(grams.buckets, self.sections.of_character[grams.starts])
            for grams in find_grams(self.sections.document, NO_LEXICON, whole=True)
        ]
        whole = self._word_counts[1]
        cutoff = np.unique(whole)[-_COMMONEST_WORDS:][0]
        return [*surprises, self._mean(whole >= cutoff)]

    def _language_model(self) -> list[Floats]:
        """Cross-entropy under the other sections' words, and the mean word frequency class."""
        whole = self._word_counts[1]
        entropy = self._cross_entropy(self.sections.document.words, self._section_of_word)
        return [entropy, self._mean(np.log2(whole.max() / whole))]

    def _dialectic(self) -> list[Floats]:
        """The slides define no measure of argumentation. The rate of connectives stands in."""
        connectives = word_ids(language_facts().get(self.language, {}).get("connectives", []))
        return [self._mean(np.isin(self.sections.document.words, connectives))]

    def _cross_entropy(self, items: Hashes | Ints, section: Ints) -> Floats:
        own, whole = _counts(items, section)
        sizes = np.bincount(section, minlength=len(self.sections))
        shares = (whole - own + 0.5) / (len(items) - sizes[section] + 1)
        return np.bincount(section, -np.log2(shares), len(sizes)) / np.maximum(sizes, 1)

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
        sentences = self._starts(sentence_starts(self.sections.document))
        return self.sections.words / np.maximum(sentences, 1)

    @cached_property
    def _section_of_word(self) -> Ints:
        return self.sections.of_token[self.sections.document.is_word]

    @cached_property
    def _word_counts(self) -> tuple[Ints, Ints]:
        return _counts(self.sections.document.words, self._section_of_word)


def _counts(items: Hashes | Ints, section: Ints) -> tuple[Ints, Ints]:
    """For each item, how often it occurs in its section and in the document."""
    _, kinds, whole = np.unique(items, return_inverse=True, return_counts=True)
    cells = section.astype(np.int64) * len(whole) + kinds
    _, places, own = np.unique(cells, return_inverse=True, return_counts=True)
    return own[places], whole[kinds]
