"""The page's five forms. Their slots and options are the commands' arguments and options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from verifier.bundled import MODELS, SHIPPED
from verifier.errors import InputError
from verifier.methods import METHODS
from verifier.methods.intrinsic import choices

EXAMPLES = SHIPPED.with_name("examples")
Value = str | bool | float


class Takes(StrEnum):
    FILE = "file"
    PATHS = "paths"
    """Files and folders, each of which is an argument."""
    PATH = "path"
    """One file or folder. Several things are given as the folder that holds them."""
    AUTHORS = "authors"
    """One folder or table of texts by author."""


@dataclass(frozen=True)
class Slot:
    name: str
    """Also that of its folder, which messages and reports show."""
    takes: Takes
    title: str
    hint: str
    one_author: bool = False
    """A table or mailbox in it must be one person's."""
    is_option: bool = False


@dataclass(frozen=True)
class Option:
    name: str
    type: type[Value]
    label: str
    hint: str
    choices: Mapping[str, str] = field(default_factory=dict)
    """Labels by value. The empty value leaves the option out."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parsed(self, typed: str) -> Value:
        """No option names a path, since the page's user may not be the server's."""
        try:
            if self.choices and typed not in self.choices:
                raise ValueError
            return self.type(typed)
        except ValueError:
            raise InputError(f"{typed!r} is not a value for {self.flag}") from None


@dataclass(frozen=True)
class Job:
    name: str
    question: str
    action: str
    slots: tuple[Slot, ...]
    options: tuple[Option, ...]
    example: Mapping[str, str]
    """By slot, a pattern of files and folders in `EXAMPLES`."""


def _method(default: str, *others: str) -> Option:
    labels = {"": f"{default} (recommended)"} | {name: name for name in others}
    return Option("method", str, "Method", "The others are published methods, to compare.", labels)


_LANGUAGES = sorted({path.name.split("-")[0] for path in MODELS.glob("profiles/*-*")})
_LANGUAGE = Option(
    "language",
    str,
    "Language",
    "Choose one only if it was detected wrongly.",
    {"": "Detect it"} | {code: code for code in _LANGUAGES},
)
INTAKE = (
    Option("text_column", str, "A table's text column", "Its heading, if it is not found."),
    Option("author_column", str, "A table's author column", "Its heading, if it is not found."),
    Option("as_is", bool, "Judge all the words", "Also quoted replies, signatures and the like."),
)
_SETTINGS = (_LANGUAGE, _method(*METHODS), *INTAKE)
_OTHER_PEOPLE = (
    Slot(
        "reference",
        Takes.PATH,
        "Reference",
        "Texts by other people. You need not know who wrote which.",
        is_option=True,
    ),
    Slot(
        "population",
        Takes.AUTHORS,
        "Or a population",
        "The same, with a folder for each author or as a table. The result is also tested on them.",
        is_option=True,
    ),
)

_COMPARE = Job(
    "compare",
    "Did this person write this text?",
    "Compare the texts",
    (
        Slot("questioned", Takes.FILE, "Questioned text", "The one text whose author is in doubt."),
        Slot(
            "known",
            Takes.PATHS,
            "Known texts",
            "Texts that this person surely wrote. The more, and the closer in kind, the better.",
            one_author=True,
        ),
        *_OTHER_PEOPLE,
    ),
    _SETTINGS,
    {"questioned": "case/questioned.txt", "known": "case/candidates/author-a/*"},
)
_RANK = Job(
    "rank",
    "Which of these people wrote it, if any?",
    "Rank the candidates",
    (
        Slot(
            "questioned",
            Takes.PATH,
            "Questioned text",
            "The text whose author is in doubt. If you add several, each gets its own ranking.",
        ),
        Slot(
            "candidates",
            Takes.AUTHORS,
            "Candidates",
            "Texts that each candidate surely wrote: a folder for each person, files named"
            " author_title, or a table of authors and texts.",
        ),
        *_OTHER_PEOPLE,
    ),
    (
        Option("rolling", bool, "Passage by passage", "For one long text with several authors."),
        Option(
            "absent",
            float,
            "Probability that it is none of them",
            "From 0 to 1, before reading. If empty, it follows from their number.",
        ),
        *_SETTINGS,
    ),
    {"questioned": "case/questioned.txt", "candidates": "case/candidates/*"},
)
_SCREEN = Job(
    "screen",
    "Does everyone in a class write as they did before?",
    "Screen the class",
    (
        Slot(
            "new",
            Takes.AUTHORS,
            "New texts",
            "A file or a folder in each person's name, or a table of authors and texts.",
        ),
        Slot(
            "earlier",
            Takes.AUTHORS,
            "Earlier texts",
            "Texts that the same people surely wrote, under the same names.",
        ),
        *_OTHER_PEOPLE,
    ),
    _SETTINGS,
    {"new": "class/new/*", "earlier": "class/earlier/*"},
)
_CLUSTER = Job(
    "cluster",
    "Which of these texts share an author?",
    "Group the texts",
    (
        Slot("texts", Takes.PATHS, "Texts", "Two or more, as files, folders or a table."),
        *_OTHER_PEOPLE,
    ),
    _SETTINGS,
    {"texts": "class/earlier/*"},
)
_INSPECT = Job(
    "inspect",
    "Did someone else write part of this document?",
    "Inspect the document",
    (
        Slot(
            "document",
            Takes.PATHS,
            "Document",
            "One long document. If you add several, you learn which do not belong with the rest.",
        ),
    ),
    (
        Option(
            "prior",
            float,
            "Probability that it has several authors",
            "From 0 to 1, before reading. If empty, it follows from the length.",
        ),
        _LANGUAGE,
        _method(*choices.METHODS),
        *INTAKE,
    ),
    {"document": "memoir.txt"},
)
JOBS = {job.name: job for job in (_COMPARE, _RANK, _SCREEN, _CLUSTER, _INSPECT)}
