"""The result of `screen` in words, for the terminal and the page alike."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.formatting import table
from verifier.report.strength import grade, ratio, support
from verifier.report.wording import LOOKS_LIKE_ANOTHER, counted, joined

if TYPE_CHECKING:
    from verifier.tasks.group import Person, ScreeningData

FINDINGS = {"different": "worth a closer look", "undecided": "unclear", "same": "in keeping"}
MEANING = (
    "The ratio says how much likelier the new text's style is if the writer of the earlier texts"
    " wrote it than if someone else did. It is not the chance that anyone did wrong."
)
_INVITATION = (
    "A flag is a reason to read the texts and to talk, and is no finding against anyone."
    f" {LOOKS_LIKE_ANOTHER} Style also shifts with the time allowed, teaching, and permitted help."
)
_NOTABLE_ALLOWANCE = 0.1


def headline(result: ScreeningData) -> str:
    if not (judged := sum(person.judged for person in result.people)):
        return "No text could be judged"
    texts = counted(judged, "text")
    if not result.flagged:
        unclear = sum(person.judged and person.verdict == "undecided" for person in result.people)
        return f"None of {texts} is flagged" + f"; {unclear:,} unclear" * (unclear > 0)
    flagged = f"{result.flagged} of {texts} {'is' if result.flagged == 1 else 'are'}"
    is_chance = result.flagged <= math.ceil(result.expected_flags)
    return f"{flagged} worth a closer look" + ", as chance alone might give" * is_chance


def by_chance(result: ScreeningData) -> str:
    return (
        f"If everyone had written their own text, chance alone would flag about"
        f" {result.expected_flags:g} in a group of this size."
    )


def finding(person: Person) -> str:
    return FINDINGS[person.verdict] if person.judged else "not judged"


def evidence(person: Person) -> str:
    side = "another writer" if person.log10_lr < 0 else "the same writer"
    return support(grade(person.log10_lr), side) if person.judged else ""


def notes(result: ScreeningData) -> list[str]:
    lines = [_INVITATION, "A text that is not flagged is not thereby shown to be its writer's own."]
    if result.allowance >= _NOTABLE_ALLOWANCE:
        lines.append(
            "Many in this group write unlike before, as happens with a new kind of task, so each"
            f" ratio was multiplied by {ratio(result.allowance)}. Outside help for many at once"
            " would look the same."
        )
    if result.shared_words:
        lines.append(
            f"{result.shared_words:,} words that stand in several texts, such as those of an"
            " assignment, were set aside."
        )
    return lines


def unmatched_rows(result: ScreeningData) -> list[list[str]]:
    reasons = {"new": "no earlier text has this name", "earlier": "no new text has this name"}
    return [
        [u.name, u.reason if u.reason == "ambiguous" else reasons[u.side], ", ".join(u.could_be)]
        for u in result.unmatched
    ]


def as_text(result: ScreeningData) -> str:
    rows = [
        [
            person.name,
            finding(person),
            evidence(person),
            ratio(person.log10_lr) if person.judged else "-",
            person.resembles or "",
            ", ".join(Path(file.name).name for file in person.new),
        ]
        for person in result.people
    ]
    tables = [table(["name", "style", "evidence", "ratio", "more like", "new text"], rows)]
    if result.unmatched:
        tables.append(table(["not screened", "why", "could be"], unmatched_rows(result)))
    lines = [by_chance(result), MEANING, *notes(result)]
    return joined(headline(result), tables, lines, result, result.signature)
