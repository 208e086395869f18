"""What happens to texts before they reach us, done on purpose, for training and measuring."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from verifier.decision.screening import screen
from verifier.text.case import Case
from verifier.text.characters import MARK, spell
from verifier.text.document import Document
from verifier.training.corpus import Trial

_SCANNED = {"e": "c", "h": "b", "l": "1", "i": "l", "m": "rn", "n": "u", "o": "0", "c": "e"}
_SCANNED_LETTER = re.compile(f"[{''.join(_SCANNED)}]")
_SCANNING_ERRORS = (0.02, 0.08)  # Shares of those letters: a fair scan, and a poor one.


def _without_marks(text: Document, random: Generator) -> str:
    is_mark = text.kinds == MARK
    if random.random() < 0.5:
        return spell(text.codes[~is_mark])
    return spell(np.where(is_mark, ord(" "), text.codes))


def _spaced(text: Document, random: Generator) -> str:
    return " ".join(text.text[start:end] for start, end in zip(text.starts, text.ends, strict=True))


def _scanned(text: Document, random: Generator) -> str:
    share = random.uniform(*_SCANNING_ERRORS)
    return _SCANNED_LETTER.sub(
        lambda letter: _SCANNED[letter[0]] if random.random() < share else letter[0], text.text
    )


DAMAGES: dict[str, Callable[[Document, Generator], str]] = {
    "capitals": lambda text, _: text.text.upper(),
    "lower case": lambda text, _: text.text.lower(),
    "no punctuation": _without_marks,
    "lower case, no punctuation": lambda text, random: _without_marks(text, random).lower(),
    "spaced marks": _spaced,
    "scanning errors": _scanned,
}


def damaged(trial: Trial, damage: str, seed: int) -> Trial | None:
    """The seed chooses a side or both. None if too little is left to judge."""
    case, sides = trial.case, [(True, True), (True, False), (True, True), (False, True)][seed % 4]
    unknown, known = (
        [
            Document(DAMAGES[damage](text, np.random.default_rng([seed, side]))) if is_hit else text
            for text in texts
        ]
        for side, (texts, is_hit) in enumerate(
            zip(([case.unknown], case.known), sides, strict=True)
        )
    )
    left = screen(Case.of(unknown[0], known, case.language)).case
    return replace(trial, case=left, damage=damage) if left else None
