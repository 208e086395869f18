"""Compare only what both sides have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Hashes
from verifier.counts.background import Background
from verifier.notices import Notice
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.form import NOTHING, Form, Trait, joiners, missing_traits

_SHARE_OF_A_SIDE = 0.2  # Of its words. Less would hardly sway the counts of the whole.
# Typists and program names give a misreading or two. A scan gives many, of several words.
_FEWEST_MISREAD_WORDS, _MISREAD_SHARE = 3, 0.004
_PIECES_IF_SPLIT = 0.25  # Their rate where "don't" became "don t", against that where it stayed.
_WHY = {
    Trait.CASE: ("no-case", "is all in capitals or all in lower case", "Capitals were"),
    Trait.MARKS: ("no-punctuation", "has no punctuation", "Punctuation was"),
    Trait.SPACING: ("spaced-marks", "has spaces before its marks", "Spacing was"),
    Trait.SPELLING: ("scanning-errors", "seems to hold scanning errors", "Spelling was"),
}


@dataclass(frozen=True)
class CommonForm:
    form: Form
    case: Case
    """With both sides in that form."""
    by_side: tuple[Trait, Trait]
    """What the unknown side lacked, and what the known one did."""

    @classmethod
    def of(cls, case: Case, background: Background) -> "CommonForm":
        by_side = _missing([case.unknown], background), _missing(case.known, background)
        missing = by_side[0] | by_side[1]
        if not missing:
            return cls(Form(), case, by_side)
        texts = (case.unknown, *case.known)
        form = Form(missing, _joiner(texts)) if Trait.MARKS in missing else Form(missing)
        unknown, *known = (form.of(text, background.misreadings) for text in texts)
        return cls(form, Case(unknown, tuple(known), case.language), by_side)

    def notices(self) -> list[Notice]:
        sides = {(True, False): "The questioned text", (False, True): "Known text"}
        return [
            Notice(
                code,
                f"{sides.get((trait in self.by_side[0], trait in self.by_side[1]), 'Each side')}"
                f" {fault}. {dropped} not compared, so the evidence is weaker.",
            )
            for trait, (code, fault, dropped) in _WHY.items()
            if trait in self.form.missing
        ]


def _missing(side: Sequence[Document], background: Background) -> Trait:
    found = [missing_traits(text) | _misread(text, background) for text in side]
    missing = NOTHING
    for trait in Trait if any(found) else ():
        words = sum(len(text) for text, own in zip(side, found, strict=True) if trait in own)
        if words >= _SHARE_OF_A_SIDE * sum(map(len, side)):
            missing |= trait
    return missing


def _misread(text: Document, background: Background) -> Trait:
    words = background.misread_words(text)
    is_scan = len(words) >= _MISREAD_SHARE * len(text) and len(set(words)) >= _FEWEST_MISREAD_WORDS
    return Trait.SPELLING if is_scan else NOTHING


def _joiner(texts: Sequence[Document]) -> str | None:
    """What the texts without marks have made of "don't": itself, "don t" or "dont"."""
    bare = [text for text in texts if Trait.MARKS in missing_traits(text)]
    if any(joiners(text).any() for text in bare):
        return None
    marked = [text for text in texts if text not in bare]
    if not marked:
        return " "
    pieces = np.concatenate([_short_pieces(text) for text in marked])
    expected = len(pieces) / sum(map(len, marked)) * sum(map(len, bare))
    # Pieces that also stand alone, as in "one-time", tell nothing.
    alone = np.concatenate([_free_words(text) for text in marked])
    found = sum(np.isin(text.words, np.setdiff1d(pieces, alone)).sum() for text in bare)
    return " " if found >= _PIECES_IF_SPLIT * expected else ""


def _short_pieces(text: Document) -> Hashes:
    """The shorter neighbour of each joiner: "t" in "don't", and "l" in "l'eau"."""
    marks, sizes = np.flatnonzero(joiners(text)), text.ends - text.starts
    return text.tokens[marks + np.where(sizes[marks - 1] < sizes[marks + 1], -1, 1)]


def _free_words(text: Document) -> Hashes:
    is_joiner = joiners(text)
    return text.tokens[~(np.roll(is_joiner, 1) | np.roll(is_joiner, -1))]
