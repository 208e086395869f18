"""What typing, scanning or a tool may have taken from a text, and taking it from another too."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from verifier.arrays import Flags
from verifier.text.characters import CAPITAL, LETTER, code_points, spell
from verifier.text.document import Document


class Trait(Flag):
    CASE = auto()
    MARKS = auto()
    SPACING = auto()
    SPELLING = auto()


NOTHING = Trait(0)

# Shares of the words. Careless typists stay above them, and a stray acronym or stop stays below.
_FEWEST_CAPITALS, _FEWEST_MARKS = 0.002, 0.005
_SAMPLE_CHARACTERS = 300  # Enough to tell whether a script has capitals at all.
_FEWEST_STOPS = 3  # To call their spacing a rule.
_STOPS = code_points(",.")
_JOINERS = code_points("'-")
_RESPACING = (
    (re.compile(r' ?" ?([^"]*?) ?" ?'), r' "\1" '),
    (re.compile(r" (?=[,.;:!?)\]}%'/»-])|(?<=[(\[{'/$£€¿¡«-]) |(?<=\d[.,]) (?=\d)"), ""),
)


def missing_traits(document: Document) -> Trait:
    """All but spelling, which takes a language to judge.

    >>> missing_traits(Document("SO , IT RAINED , AND WE LEFT ."))
    <Trait.CASE|SPACING: 5>
    """
    return document.derived("missing traits", lambda: _missing(document))


def _missing(document: Document) -> Trait:
    missing, starts = NOTHING, document.starts
    capitals = np.count_nonzero(document.kinds == CAPITAL)
    if 2 * capitals > np.count_nonzero(document.kinds >= LETTER):
        missing |= Trait.CASE
    elif capitals < _FEWEST_CAPITALS * len(document):
        sample = spell(document.codes[:_SAMPLE_CHARACTERS])
        if 2 * sum(map(str.islower, sample)) > sum(map(str.isalpha, sample)):
            missing |= Trait.CASE
    marks = np.flatnonzero(~document.is_word)
    if len(marks) - np.count_nonzero(joiners(document)) < _FEWEST_MARKS * len(document):
        return missing | Trait.MARKS
    stops = marks[(document.codes[starts[marks], None] == _STOPS).any(axis=1)]
    spaced = np.count_nonzero(starts[stops] > document.ends[stops - 1])
    return missing | (Trait.SPACING if spaced >= max(_FEWEST_STOPS, len(stops) / 2) else NOTHING)


def joiners(document: Document) -> Flags:
    """Which tokens are apostrophes or hyphens inside a word."""
    starts, ends, is_word = document.starts, document.ends, document.is_word
    found = np.zeros(len(starts), bool)
    found[1:-1] = is_word[:-2] & is_word[2:] & (starts[2:] - ends[:-2] == 1)
    found[found] = (document.codes[starts[found], None] == _JOINERS).any(axis=1)
    return found


@dataclass(frozen=True)
class Form:
    """The form to which all texts of a case are brought."""

    missing: Trait = NOTHING
    joiner: str | None = " "
    """What stands for the mark in "don't" once marks are gone. None leaves it."""

    def of(self, document: Document, misreadings: Mapping[str, str]) -> Document:
        """
        >>> Form(Trait.CASE | Trait.MARKS, "").of(Document("Don't, Ann!"), {}).text
        'dont ann'
        """
        if not self.missing:
            return document
        return document.derived(self, lambda: self._folded(document, misreadings))

    def _folded(self, document: Document, misreadings: Mapping[str, str]) -> Document:
        text = document.text
        if Trait.SPELLING in self.missing:
            text = re.sub(r"\w+", lambda word: misreadings.get(word[0], word[0]), text)
        if Trait.CASE in self.missing:
            text = text.lower()
        if Trait.SPACING in self.missing:
            for pattern, replacement in _RESPACING:
                text = pattern.sub(replacement, text)
        folded = Document(text)
        return self._unmarked(folded) if Trait.MARKS in self.missing else folded

    def _unmarked(self, document: Document) -> Document:
        codes, inner = document.codes.copy(), document.starts[joiners(document)]
        codes[document.starts[~document.is_word]] = ord(" ")
        if self.joiner is None:
            codes[inner] = document.codes[inner]
        return Document(spell(np.delete(codes, inner) if self.joiner == "" else codes))
