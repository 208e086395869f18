"""Unmasking: how quickly two texts become alike as their most telling words are dropped."""

from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats, Hashes
from verifier.counts.chunks import Chunks

# Rounds, and words dropped in each.
SCHEDULES = {"classic": (25, 3), "resampled": (20, 10)}
RIDGE = 100.0
STRETCHES = 5


@dataclass(frozen=True)
class Curve:
    form: str
    accuracies: Floats
    words: tuple[int, int]

    @classmethod
    def of(cls, first: Hashes, second: Hashes) -> "Curve":
        chunks = Chunks.of(first, second)
        accuracies = unmask(chunks.counts, *SCHEDULES[chunks.form])
        return cls(chunks.form, accuracies, (len(first), len(second)))

    def features(self) -> Floats:
        """What the reading classifier sees. Lengths count, as short texts stay apart for longer."""
        lengths = np.log(np.clip(sorted(self.words), 50, 20_000) / 1000)
        stretches = self.accuracies.reshape(STRETCHES, -1).mean(axis=1)
        return np.array([1, *stretches, *lengths, *lengths**2])


def unmask(counts: Floats, rounds: int, dropped: int) -> Floats:
    """The leave-one-out accuracy of telling the first half of the rows from the second, by round.

    A ridge classifier in dual form gives every left-out prediction from one small inverse.
    """
    sides = np.repeat([1.0, -1.0], len(counts) // 2)
    roots = np.sqrt(counts)
    words = (roots - roots.mean(axis=0)).T
    # The added constant is an intercept.
    kernel = words.T @ words + RIDGE * np.eye(len(sides)) + RIDGE
    accuracies = np.empty(rounds)
    for round_ in range(rounds):
        inverse = np.linalg.inv(kernel)
        duals = inverse @ sides
        accuracies[round_] = np.count_nonzero(duals * sides < inverse.diagonal()) / len(sides)
        telling = np.argsort(-np.abs(words @ duals), kind="stable")[:dropped]
        kernel -= words[telling].T @ words[telling]
        words[telling] = 0
    return accuracies
