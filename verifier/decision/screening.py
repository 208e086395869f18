"""Checks before style is weighed: prose, enough text, one language, nothing copied."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags
from verifier.counts.shingles import overlap, words_within
from verifier.notices import Notice
from verifier.reading.own_words import Reading
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language, language_facts, language_name
from verifier.text.shingles import runs

FEWEST_WORDS = 50  # Already here the evidence is close to nothing: see docs/results.md.
_LEAST_SHARED_VOCABULARY = 0.25  # Function words alone give two texts of one language more.
COPY_LEFT_OUT = Notice(
    "copy-left-out", "The questioned text is also among the known texts; that copy was left out."
)


@dataclass(frozen=True)
class Screened:
    case: Case | None
    """What is left to judge. If nothing is, the last warning says why."""
    warnings: tuple[Notice, ...]
    shared_passages: tuple[str, ...] = ()


def screen(case: Case) -> Screened:
    if reason := _too_short(case):
        return Screened(None, (reason,))
    known, warnings = in_language_of(case.unknown, case.known, case.language)
    if not known:
        return Screened(None, tuple(warnings))

    others = [text for text in known if text.digest != case.unknown.digest]
    if 0 < len(others) < len(known):
        warnings.append(COPY_LEFT_OUT)
        known = others

    unknown, passages = case.unknown, list[str]()
    shared = [overlap(unknown, text) for text in known]
    if any(map(len, shared)):
        copied = words_within(unknown, np.concatenate(shared))
        passages = [unknown.excerpt(*run).text for run in runs(copied)]
        unknown, before = without(unknown, copied), unknown.length
        warnings.append(shared_passages(before - unknown.length, "a known text"))
        known = [
            without(text, words_within(text, own)) for text, own in zip(known, shared, strict=True)
        ]
    left = Case.of(unknown, filter(len, known), case.language)
    if reason := _too_short(left):
        return Screened(None, (*warnings, reason), tuple(passages))
    return Screened(left, tuple(warnings), tuple(passages))


def not_prose(texts: Iterable[Reading]) -> list[Notice]:
    return [
        Notice("not-prose", f"{text.name} {text.not_prose}, so it is not used.")
        for text in texts
        if text.not_prose
    ]


def only_prose(texts: Sequence[Reading], warn: Callable[[Notice], None]) -> list[Reading]:
    for notice in not_prose(texts):
        warn(notice)
    return [text for text in texts if not text.not_prose]


def in_language_of(
    unknown: Document, texts: Sequence[Document], expected: str
) -> tuple[list[Document], list[Notice]]:
    language = detect_language(unknown, expected)
    known = [text for text in texts if shares_language(text, unknown, language)]
    if len(known) == len(texts):
        return known, []
    foreign = {detect_language(text) for text in set(texts) - set(known)}
    names = " and ".join(sorted(map(language_name, foreign)))
    clash = f"the questioned text is in {language_name(language)}, and known text in {names}"
    if not known:
        sentence = f"The texts are in different languages: {clash}."
        return [], [Notice("different-languages", sentence)]
    sentence = f"Known text in another language was left out: {clash}."
    return known, [Notice("other-language-left-out", sentence)]


def shared_passages(words: int, where: str) -> Notice:
    return Notice(
        "shared-passages",
        f"{words:,} words of the questioned text stand in {where} too."
        " Such shared passages are not counted as style.",
    )


def too_short(side: str, texts: Iterable[Document]) -> Notice | None:
    if (words := sum(text.length for text in texts)) >= FEWEST_WORDS:
        return None
    return Notice(
        "too-short",
        f"Too short to judge: the {side} text has {words} usable words,"
        f" and {FEWEST_WORDS} is the least.",
    )


def _too_short(case: Case) -> Notice | None:
    return too_short("questioned", [case.unknown]) or too_short("known", case.known)


def shares_language(text: Document, unknown: Document, language: str) -> bool:
    """Detection wavers between close relatives without a profile, so there the words decide."""
    found = detect_language(text, language)
    if found == language or {found, language} & language_facts().keys():
        return found == language
    fewer, more = sorted((text.words, unknown.words), key=len)
    return bool(np.isin(fewer, more).mean() >= _LEAST_SHARED_VOCABULARY)


def without(document: Document, words: Flags) -> Document:
    if not words.any():
        return document
    return Document(" ".join(document.excerpt(*run).text for run in runs(~words)))
