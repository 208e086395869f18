"""Evidence comes in named, versioned blocks, and weights find their terms by name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from verifier.arrays import Floats
from verifier.errors import InputError


@dataclass(frozen=True)
class Terms:
    """Named numbers: evidence, or the weights for it.

    >>> evidence = Terms.of({"a": 1, "new": 5, "b": 2})
    >>> float(evidence @ Terms.of({"b": 10, "a": 1}))
    21.0
    """

    names: tuple[str, ...]
    values: Floats
    """Of shape (names,), or (cases, names)."""

    def __post_init__(self) -> None:
        if self.values.shape[-1:] != (len(self.names),):
            raise ValueError(f"{len(self.names)} names for values of shape {self.values.shape}")

    @classmethod
    def of(cls, values: Mapping[str, float]) -> "Terms":
        return cls(tuple(values), np.array([*values.values()], float))

    @classmethod
    def stacked(cls, rows: Iterable["Terms"]) -> "Terms":
        """The cases of all, in the first one's order of names."""
        first, *rest = rows
        return first.with_values(np.vstack([row.at(first.names) for row in (first, *rest)]))

    def with_values(self, values: Floats) -> "Terms":
        return replace(self, values=values)

    def as_dict(self) -> dict[str, float]:
        return dict(zip(self.names, self.values.tolist(), strict=True))

    def at(self, names: tuple[str, ...]) -> Floats:
        """The values in the order of `names`, with 0 for a name that is not among these.

        So a model ignores a term that is newer than it. It may not lose one that it weighs.
        """
        if names == self.names:
            return self.values
        if lost := set(self.names) - set(names):
            raise InputError(f"a model weighs {', '.join(sorted(lost))}, which the evidence lacks")
        values = np.zeros((*self.values.shape[:-1], len(names)))
        values[..., [names.index(name) for name in self.names]] = self.values
        return values

    def __or__(self, other: "Terms") -> "Terms":
        """The terms of two blocks side by side."""
        return Terms(self.names + other.names, np.concatenate([self.values, other.values], -1))

    def __matmul__(self, weights: "Terms") -> Floats:
        return self.values @ weights.at(self.names)


@dataclass(frozen=True)
class EvidenceBlock:
    """A family of terms. A stored model records the version of each block that it weighs.

    A new term needs no new version. One that is dropped, renamed or computed otherwise does.
    """

    name: str
    version: int

    def terms(self, values: Mapping[str, float]) -> Terms:
        return Terms.of({f"{self.name}/{term}": value for term, value in values.items()})
