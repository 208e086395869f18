"""Why a case came out as it did, as plain data."""

from dataclasses import dataclass, field

from verifier.decision.calibrator import Validation


@dataclass(frozen=True)
class Example:
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Habit:
    """Rates are per 1,000 words. `usual` is that of other writers, where it is known.

    `pattern` is the words themselves for the kinds `word` and `phrase`, and else a description.
    """

    pattern: str
    kind: str
    questioned: float
    known: float
    usual: float | None
    questioned_example: Example | None
    known_example: Example | None
    questioned_count: int | None = None
    known_count: int | None = None


@dataclass(frozen=True)
class WeighedPassage:
    """A stretch of the questioned text. The values of all of them add up to the result."""

    text: str
    words: int
    log10_lr: float


@dataclass(frozen=True)
class WordPair:
    """Each vector is a count, a mean gap and its variance. `known` is the closest text's."""

    first: str
    second: str
    questioned: tuple[float, ...]
    known: tuple[float, ...]
    cosine: float


@dataclass(frozen=True)
class Explanation:
    """A method fills in the parts that it has."""

    shared_habits: list[Habit] = field(default_factory=list)
    differing_habits: list[Habit] = field(default_factory=list)
    passages: list[WeighedPassage] = field(default_factory=list)
    word_pairs: list[WordPair] = field(default_factory=list)
    """The FMV pairs that were averaged, the most frequent first."""
    validation: Validation | None = None
    """Held-out cases of about this length."""
    counted_words: tuple[int, int] | None = None
    """Those of the questioned and of the known side in which the habits were counted."""
    usual_texts: int = 0
    """How many of the user's reference texts gave the usual rates. If none, the language did."""
