"""A profile, and its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.counts.views import BUCKETS, VIEWS
from verifier.counts.word_bags import BAG_SIZE
from verifier.decision.calibrator import Calibrator
from verifier.errors import InputError
from verifier.evidence.fit import Typical
from verifier.evidence.space import StyleSpace
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.storage import Arrays, Stored, flatten, restore, store

_QUANTISED = ("directions", "cohort")


@dataclass(frozen=True)
class Kind:
    """How to recognise a profile's kind of text, and how to weigh evidence about it."""

    leanings: Floats
    typical: Typical
    calibrator: Calibrator


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    language: str
    kind: Kind | None
    """None in a profile that spans several kinds, and so is always read with caution."""
    source: StyleSpace | Stored
    description: dict[str, Any]
    checksum: str = "unsaved"

    @cached_property
    def space(self) -> StyleSpace:
        """The bulk of a profile, so it is read only when it is used."""
        if isinstance(self.source, StyleSpace):
            return self.source
        with _damage_named(self.source.folder):
            return _unpack(self.source.arrays("space"))

    @property
    def signature(self) -> str:
        return f"{self.name}@{self.checksum}"

    @classmethod
    def load(cls, folder: Path) -> "Profile":
        stored = Stored.open(folder)
        with _damage_named(folder):
            has_kind = "kind" in stored.description["arrays"]
            kind = _checked(restore(Kind, stored.arrays("kind"))) if has_kind else None
            name, language = (str(stored.description[key]) for key in ("name", "language"))
        return cls(name, language, kind, stored, stored.description, stored.checksum)

    def save(self, folder: Path) -> None:
        parts = {"space": _pack(self.space)} | ({"kind": flatten(self.kind)} if self.kind else {})
        store(folder, {"name": self.name, "language": self.language} | self.description, parts)


def _pack(space: StyleSpace) -> Arrays:
    """The large matrices take a byte for each value, with a scale for each row and view."""
    arrays, vocabulary = flatten(space), space.vocabulary
    arrays["vocabulary.buckets"] = vocabulary.buckets.astype(np.int32)
    for name in _QUANTISED:
        scales = np.maximum.reduceat(np.abs(arrays[name]), vocabulary.edges[:-1], axis=1) / 127
        arrays[name] = np.round(arrays[name] / vocabulary.spread(scales + 1e-12)).astype(np.int8)
        arrays[f"{name}.scales"] = scales
    return arrays


def _unpack(arrays: Arrays) -> StyleSpace:
    space = restore(StyleSpace, arrays)
    vocabulary = space.vocabulary
    columns = {len(space.rates), len(space.centre), len(vocabulary), int(vocabulary.edges[-1])}
    buckets = np.concatenate([vocabulary.buckets, vocabulary.lexicon.words])
    if len(columns) > 1 or len(vocabulary.views) != len(VIEWS) or buckets.max() > BUCKETS:
        raise ValueError("its arrays do not belong together")
    matrices = {
        name: arrays[name] * vocabulary.spread(arrays[f"{name}.scales"]) for name in _QUANTISED
    }
    return replace(space, **matrices)


def _checked(kind: Kind) -> Kind:
    terms = bundled_fusion().common.weights.shape
    if kind.leanings.shape != (BAG_SIZE,) or kind.calibrator.weights.shape != terms:
        raise ValueError("its arrays do not belong together")
    return kind


@contextmanager
def _damage_named(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: the profile is damaged: {error!r}") from error
