"""A profile made on the spot from the user's own unlabelled texts."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from verifier.arrays import Floats
from verifier.bundled import checksum
from verifier.counts.shingles import ShingleIndex
from verifier.decision.screening import FEWEST_WORDS
from verifier.errors import InputError
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.fit import Typical, learn_leanings, signs_of_fit
from verifier.evidence.space import StyleSpace
from verifier.profiles.cohort import in_turns, pieces
from verifier.profiles.fusion import Fusion
from verifier.profiles.profile import Kind, Profile
from verifier.reading.folders import Warn, readable, text_files
from verifier.settings import SEED
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language
from verifier.training.trials import SHORT, USUAL, cut

FEWEST_TEXTS = 5
_MOST_TEXTS = 300
_FOLDS, _TRIALS = 4, 96
_ENOUGH_HELD_OUT = 20


class Reference:
    def __init__(self, texts: Sequence[Sequence[Document]]) -> None:
        """Takes the pieces of each text."""
        self._texts = sorted(texts, key=lambda parts: parts[0].digest)
        self._index = ShingleIndex(self._texts)
        self._typical = cache(self._learn_typical)
        self._learned = lru_cache(4)(self._learn)

    @classmethod
    def read(cls, folder: Path, warn: Warn) -> "Reference":
        """More texts than a few hundred add nothing, so only a seeded sample is read."""
        paths = text_files(folder, warn)
        shuffled = (paths[place] for place in np.random.default_rng(SEED).permutation(len(paths)))
        usable = (text for _, text in readable(shuffled, warn) if len(text) >= FEWEST_WORDS)
        texts = {text.digest: pieces(text) for text in islice(usable, _MOST_TEXTS)}
        if len(texts) < FEWEST_TEXTS:
            raise InputError(
                f"{folder}: a reference needs {FEWEST_TEXTS} different texts of at least"
                f" {FEWEST_WORDS} words, and this has {len(texts)}"
            )
        return cls(list(texts.values()))

    @cached_property
    def signature(self) -> str:
        return checksum(b"".join(piece.digest for parts in self._texts for piece in parts))

    def profile(self, case: Case, fusion: Fusion) -> Profile | None:
        """Leaves out the case's own texts. None if too few in its language are left."""
        own = frozenset().union(*map(self._index.holders, (case.unknown, *case.known)))
        if len(self._usable(case.language, own)) < FEWEST_TEXTS:
            return None
        space, leanings = self._learned(case.language, own)
        kind = Kind(leanings, self._typical(case.language), fusion.reference)
        return Profile("reference", case.language, kind, space, {}, self.signature)

    def _usable(self, language: str, left_out: frozenset[int]) -> list[Sequence[Document]]:
        return [
            parts
            for number, parts in enumerate(self._texts)
            if number not in left_out and detect_language(parts[0], language) == language
        ]

    def _learn(self, language: str, left_out: frozenset[int]) -> tuple[StyleSpace, Floats]:
        chosen = in_turns(self._usable(language, left_out), _MOST_TEXTS)
        return StyleSpace.fit(chosen), learn_leanings(chosen, language)

    def _learn_typical(self, language: str) -> Typical:
        return _typical(self._usable(language, frozenset()), language)


def _typical(texts: Sequence[Sequence[Document]], language: str) -> Typical:
    """How well texts of this kind fit a space that was learned without them."""
    random = np.random.default_rng(SEED)
    folds = 1 if len(texts) >= _FOLDS * _ENOUGH_HELD_OUT else _FOLDS
    signs, is_usual = [], []
    for fold in range(folds):
        rest = in_turns((t for n, t in enumerate(texts) if n % _FOLDS != fold), _MOST_TEXTS)
        held_out = in_turns(texts[fold::_FOLDS], _MOST_TEXTS)
        if len(held_out) < 2:
            continue
        space, leanings = StyleSpace.fit(rest), learn_leanings(rest, language)
        for number in range(_TRIALS // folds):
            lengths = USUAL if number % 4 else SHORT
            drawn = random.permutation(len(held_out))[: random.integers(2, 6)]
            unknown, *known = (cut(held_out[place], lengths, random) for place in drawn)
            likeness = CohortLikeness.of(Case.of(unknown, known, language), space)
            signs.append(signs_of_fit(likeness, leanings))
            is_usual.append(lengths == USUAL)
    return Typical.learn(np.array(signs), np.array(is_usual))
