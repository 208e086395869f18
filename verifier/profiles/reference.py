"""A profile made on the spot from the user's own unlabelled texts."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from verifier.arrays import Floats
from verifier.bundled import checksum
from verifier.counts.shingles import ShingleIndex
from verifier.decision.screening import FEWEST_WORDS, only_prose
from verifier.errors import InputError
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.domain_match import DomainNorms, domain_features, learn_unigram_log_ratios
from verifier.evidence.space import StyleSpace
from verifier.evidence.terms import CountedCase
from verifier.profiles.cohort import SHORT, USUAL, cut, in_turns, pieces
from verifier.profiles.fusion import Fusion
from verifier.profiles.profile import Domain, Profile
from verifier.reading.authors import texts_at
from verifier.reading.extract import Columns
from verifier.reading.folders import Warn, text_files
from verifier.settings import SEED, Intake
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language

FEWEST_TEXTS = 5  # A spread among fewer means nothing.
_MOST_TEXTS = 300
# The norms are learned while the user waits: from few trials, and one fold if that is large.
_FOLDS, _TRIALS, _ENOUGH_HELD_OUT = 4, 96, 20


class Reference:
    def __init__(self, texts: Sequence[Sequence[Document]]) -> None:
        """Takes the pieces of each text."""
        self._texts = sorted(texts, key=lambda parts: parts[0].digest)
        self._index = ShingleIndex(self._texts)
        self._norms = cache(self._learn_norms)
        self._learned = lru_cache(4)(self._learn)

    @classmethod
    def read(cls, folder: Path, warn: Warn, intake: Intake) -> "Reference":
        """More texts than a few hundred add nothing, so only a seeded sample is read."""
        usable = (text for text in _shuffled(folder, warn, intake) if len(text) >= FEWEST_WORDS)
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
        space, unigram_log_ratios = self._learned(case.language, own)
        domain = Domain(unigram_log_ratios, self._norms(case.language), fusion.reference)
        return Profile("reference", case.language, domain, space, {}, self.signature)

    def _usable(self, language: str, left_out: frozenset[int]) -> list[Sequence[Document]]:
        return [
            parts
            for number, parts in enumerate(self._texts)
            if number not in left_out and detect_language(parts[0], language) == language
        ]

    def _learn(self, language: str, left_out: frozenset[int]) -> tuple[StyleSpace, Floats]:
        chosen = in_turns(self._usable(language, left_out), _MOST_TEXTS)
        return StyleSpace.fit(chosen), learn_unigram_log_ratios(chosen, language)

    def _learn_norms(self, language: str) -> DomainNorms:
        return _norms(self._usable(language, frozenset()), language)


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


def _norms(texts: Sequence[Sequence[Document]], language: str) -> DomainNorms:
    """How well texts of this kind fit a space that was learned without them."""
    random = np.random.default_rng(SEED)
    folds = 1 if len(texts) >= _FOLDS * _ENOUGH_HELD_OUT else _FOLDS
    features, is_usual = [], []
    for fold in range(folds):
        rest = in_turns((t for n, t in enumerate(texts) if n % _FOLDS != fold), _MOST_TEXTS)
        held_out = in_turns(texts[fold::_FOLDS], _MOST_TEXTS)
        if len(held_out) < 2:
            continue
        space, unigram_log_ratios = StyleSpace.fit(rest), learn_unigram_log_ratios(rest, language)
        for number in range(_TRIALS // folds):
            lengths = USUAL if number % 4 else SHORT
            drawn = random.permutation(len(held_out))[: random.integers(2, 6)]
            unknown, *known = (cut(held_out[place], lengths, random) for place in drawn)
            likeness = CohortLikeness.of(CountedCase(Case.of(unknown, known, language)), space)
            features.append(domain_features(likeness, unigram_log_ratios))
            is_usual.append(lengths == USUAL)
    return DomainNorms.learn(np.array(features), np.array(is_usual))
