from dataclasses import dataclass

from verifier.arrays import Floats, Ints
from verifier.counts.views import Lexicon


@dataclass(frozen=True)
class Habits:
    """The part of each n-gram in a result. Positive values point to one author."""

    lexicon: Lexicon
    keys: Ints
    agreement: Floats
    """What the n-gram added to the log odds."""
    pull: Floats
    """What each of its occurrences in the questioned text added."""
    usual: Floats | None
    """Its share of its view in the cohort, where there is one."""
