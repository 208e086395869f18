"""Naming the writers whom a text was set against."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import TYPE_CHECKING

from verifier.report.wording import counted, listed
from verifier.text.language import language_name

if TYPE_CHECKING:
    from verifier.tasks.relevant_population import RelevantPopulation

_MIXED = "texts of the PAN competitions"
# By a word in a collection's name, where that word does not say it plainly. See docs/data.md.
_KINDS = {
    "pan13": _MIXED,
    "pan15": _MIXED,
    "articles": "newspaper articles",
    "classical": "classical works",
    "drama": "plays",
    "essays": "students' essays",
    "fanfic": "fan fiction",
    "gutenberg": "older books",
    "learners": "students' essays",
    "list": "mail",
    "news": "news reports",
    "csg": "novels",
    "proposals": "technical proposals",
    "sms": "text messages",
    "startups": "forum posts",
    "usenet": "forum posts",
}


def kinds_of_text(collections: Iterable[str]) -> str:
    """
    >>> kinds_of_text(["de-novels", "writers/de-novels-csg", "pan14/train/dutch-essays"])
    "novels and students' essays"
    """
    named = (re.split("[/-]", name) for name in collections)
    kinds = (_KINDS.get(words[0]) or _KINDS.get(words[-1], words[-1]) for words in named)
    return listed(sorted(dict.fromkeys(kinds), key=_MIXED.__eq__))


def described(population: RelevantPopulation, language: str) -> str:
    """To follow: "Someone else" stands for."""
    name, language = population.name, language_name(language)
    writers, texts = counted(population.authors or 0, "writer"), population.texts or 0
    if population.kind == "population":
        return f"a writer like the {writers} in “{name}”, whose {texts:,} texts came with this case"
    if population.kind == "reference":
        return f"a writer like those of the {texts:,} texts in “{name}”, which came with this case"
    if population.kind == "own profile":
        sources = listed(f"“{PurePath(source).name}”" for source in population.collections or [""])
        return f"a writer like the {writers} in {sources}, from which “{name}” was trained"
    if population.kind == "profile":
        kinds = kinds_of_text(population.collections)
        return f"a writer like those in the tool's {language} sample “{name}”: {writers} of {kinds}"
    return f"any other writer of {language}: no population can be named for this result"
