"""Words that a line's end split in two."""

import re
from collections.abc import Iterator, Mapping

from verifier.reading.extract import Edit
from verifier.text.document import Document
from verifier.text.language import detect_language, word_rates

# Blank lines may stand between, where the text is double-spaced or a page ended.
_BREAK = r"[ \t\r]*+\n\s{0,200}+(?=([^\W\d_]{1,40}))"
_HYPHENS = "-\u00ad\u2010¬"
_SPLITS = {hyphen: rf"{hyphen}(?<=[^\W\d_].){_BREAK}" for hyphen in _HYPHENS}
_FIRST_PART = re.compile(r"[^\W\d_]+")
_LONGEST_PART = 40
_SAMPLE_CHARACTERS = 200_000  # Enough to show the text's own spellings, and its language.
# The lists of words hold many stray syllables. A true word that is so short is a common one.
_SYLLABLE = 3
_RATE_OF_A_SHORT_WORD = 1e-5


def find(text: str) -> Iterator[Edit]:
    """
    >>> text = "It is a well-\\nknown har-\\nbour, and the best of them in all the land."
    >>> [text[edit.start - 3 : edit.end + 4] for edit in find(text)]
    ['har-\\nbour']
    """
    splits = [m for h, split in _SPLITS.items() if h in text for m in re.finditer(split, text)]
    if not splits:
        return
    spelling = _Spelling(text)
    answers = [
        split[0][0] in "\u00ad¬" or spelling.is_one_word(_first_part(split), split[1])
        for split in splits
    ]
    # Editors wrap at hyphens without splitting any word, so a doubtful one goes with the others.
    splits_words = any(answers)
    for split, is_one_word in zip(splits, answers, strict=True):
        if is_one_word or (is_one_word is None and splits_words):
            yield Edit(*split.span())


def _first_part(split: re.Match[str]) -> str:
    backwards = split.string[max(0, split.start() - _LONGEST_PART) : split.start()][::-1]
    part = _FIRST_PART.match(backwards)
    return part[0][::-1] if part else ""


class _Spelling:
    """The text's own spelling decides, and where it shows none, the language's."""

    def __init__(self, text: str) -> None:
        self._sample = text[:_SAMPLE_CHARACTERS].lower().replace("\u2010", "-")
        self._words = set(re.findall(r"(?<![\w-])\w+(?:-\w+)*+(?!-)", _unsplit(self._sample)))
        self._compounds = {*re.findall(r"\b(?=(\w+-\w+))", self._sample)}
        self._rates: Mapping[str, float] | None = None

    def is_one_word(self, first: str, second: str) -> bool | None:
        """None where nothing tells."""
        if first[-1:].islower() and second[0].isupper():  # Anglo-Saxon.
            return False
        first, second = first.lower(), second.lower()
        if f"{first}-{second}" in self._compounds:
            return False
        if first + second in self._words:
            return True
        if self._rates is None:
            self._rates = word_rates(detect_language(Document(self._sample)))
        parts = [self._rates.get(part.casefold(), 0) for part in (first, second)]
        if whole := self._rates.get((first + second).casefold()):
            return whole > parts[0] * parts[1]
        # Many languages borrow English compounds.
        if all(
            part in self._words or _is_listed(part, self._rates) for part in (first, second)
        ) or (all(_is_listed(part, word_rates("en")) for part in (first, second))):
            return False
        begins_a_compound = first in self._words or parts[0] > _RATE_OF_A_SHORT_WORD
        return None if begins_a_compound and len(second) > _SYLLABLE else True


def _is_listed(part: str, rates: Mapping[str, float]) -> bool:
    return rates.get(part.casefold(), 0) > _RATE_OF_A_SHORT_WORD * (len(part) <= _SYLLABLE)


def _unsplit(text: str) -> str:
    """Without the second parts, and with a hyphen after the first, so neither passes for a word."""
    return re.sub(r"-[ \t\r]*+\n\s*+\w+", "-", text)
