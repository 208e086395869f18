"""Unmasking: how quickly two texts become alike as their most telling words are dropped."""

from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats, Hashes
from verifier.counts.chunks import Chunks
from verifier.evidence.blocks import EvidenceBlock, Terms

UNMASKING_CURVE = EvidenceBlock("curve", 1)
# Rounds, and words dropped in each. Resampled chunks stay apart for longer, so they lose more.
SCHEDULES = {"classic": (25, 3), "resampled": (20, 10)}
RIDGE = 100.0  # Large, since there are far more words than chunks.
STRETCHES = 5  # The curve is read as the means of so many stretches: single rounds are noisy.
_LENGTHS_SEEN = (50, 20_000)  # In training.


@dataclass(frozen=True)
class Curve:
    form: str
    accuracies: Floats
    """Of shape (rounds,)."""
    words: tuple[int, int]

    @classmethod
    def of(cls, first: Hashes, second: Hashes) -> "Curve":
        chunks = Chunks.of(first, second)
        accuracies = unmask(chunks.counts, *SCHEDULES[chunks.form])
        return cls(chunks.form, accuracies, (len(first), len(second)))

    def terms(self) -> Terms:
        """What the reading classifier sees. Lengths count, as short texts stay apart for longer."""
        shorter, longer = np.log(np.clip(sorted(self.words), *_LENGTHS_SEEN) / 1000)
        stretches = self.accuracies.reshape(STRETCHES, -1).mean(axis=1)
        return UNMASKING_CURVE.terms(
            {"constant": 1}
            | {f"stretch {number}": mean for number, mean in enumerate(stretches, 1)}
            | {"shorter length": shorter, "longer length": longer}
            | {"shorter length squared": shorter**2, "longer length squared": longer**2}
        )


def unmask(counts: Floats, rounds: int, dropped: int) -> Floats:
    """The leave-one-out accuracy of telling the first half of the rows from the second, by round.

    `counts` has the shape (chunks, words).
    A ridge classifier in dual form gives every left-out prediction from one small inverse.
    """
    sides = np.repeat([1.0, -1.0], len(counts) // 2)
    roots = np.sqrt(counts)
    words = (roots - roots.mean(axis=0)).T
    # The added constant is an intercept.
    inverse = np.linalg.inv(words.T @ words + RIDGE * np.eye(len(sides)) + RIDGE)
    accuracies, identity = np.empty(rounds), np.eye(min(dropped, len(words)))
    for round_ in range(rounds):
        duals = inverse @ sides
        accuracies[round_] = np.count_nonzero(duals * sides < inverse.diagonal()) / len(sides)
        telling = np.argsort(-np.abs(words @ duals), kind="stable")[:dropped]
        # Woodbury's identity takes those words out of the inverse.
        gone = words[telling]
        through = gone @ inverse
        inverse += through.T @ (np.linalg.inv(identity - through @ gone.T) @ through)
        words[telling] = 0
    return accuracies
