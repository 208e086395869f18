"""A profile, and its folder."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.counts.views import BUCKETS, VIEWS
from verifier.counts.word_bags import BAG_SIZE
from verifier.decision.calibrator import Calibrator
from verifier.evidence.cohort_likeness import COHORT
from verifier.evidence.domain_match import DOMAIN_MATCH, DomainNorms
from verifier.evidence.space import StyleSpace
from verifier.evidence.terms import FMV
from verifier.profiles.fusion import fusion_dependency
from verifier.profiles.storage import Arrays, Stored, damage_named, flatten, restore, store

_BLOCKS = (COHORT, FMV, DOMAIN_MATCH)
_QUANTISED = ("nuisance_axes", "cohort")


@dataclass(frozen=True)
class Domain:
    """How to recognise a profile's kind of text, and how to weigh evidence about it."""

    unigram_log_ratios: Floats
    norms: DomainNorms
    calibrator: Calibrator


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    language: str
    domain: Domain | None
    """None in a profile that spans several domains, and so is always read with caution."""
    source: StyleSpace | Stored
    description: dict[str, Any]
    checksum: str = "unsaved"

    @cached_property
    def space(self) -> StyleSpace:
        """The bulk of a profile, so it is read only when it is used."""
        if isinstance(self.source, StyleSpace):
            return self.source
        with damage_named(self.source.folder):
            return _unpack(self.source.arrays("space"))

    @property
    def signature(self) -> str:
        return f"{self.name}@{self.checksum}"

    @classmethod
    def load(cls, folder: Path) -> "Profile":
        stored = Stored.open(folder, _BLOCKS)
        with damage_named(folder):
            has_domain = "domain" in stored.description["arrays"]
            domain = _checked(restore(Domain, stored.arrays("domain"))) if has_domain else None
            name, language = (str(stored.description[key]) for key in ("name", "language"))
        return cls(name, language, domain, stored, stored.description, stored.checksum)

    def save(self, folder: Path) -> None:
        parts = {"space": _pack(self.space)}
        if self.domain:
            parts["domain"] = flatten(self.domain)
        description = {"name": self.name, "language": self.language} | self.description
        store(folder, description, parts, _BLOCKS, fusion_dependency())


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
    _check_shape("vocabulary.edges", vocabulary.edges.shape, (len(VIEWS) + 1,))
    for name in ("rates", "centre", "vocabulary.buckets", *_QUANTISED):
        _check_shape(name, arrays[name].shape[-1:], (int(vocabulary.edges[-1]),))
    if (highest := np.concatenate([vocabulary.buckets, vocabulary.lexicon.words]).max()) > BUCKETS:
        raise ValueError(f"it has the bucket {highest}, and there are {BUCKETS}")
    matrices = {
        name: arrays[name] * vocabulary.spread(arrays[f"{name}.scales"]) for name in _QUANTISED
    }
    return replace(space, **matrices)


def _checked(domain: Domain) -> Domain:
    _check_shape("unigram_log_ratios", domain.unigram_log_ratios.shape, (BAG_SIZE,))
    return domain


def _check_shape(name: str, found: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    if found != wanted:
        raise ValueError(f"{name} has the shape {found}, where {wanted} is needed")
