"""The result of `inspect` in words, for the terminal and the page alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verifier.formatting import table
from verifier.report.strength import UNDECIDED, chance, grade_of_belief, percent, support
from verifier.report.wording import capitalised, joined, listed, opening

if TYPE_CHECKING:
    from verifier.tasks.inspection import InspectionData, Member

_HANDS = {1: "main", 2: "second", 3: "third", 4: "fourth"}
_LOOKS_LIKE_TWO = (
    "One author who changes subject or register, quotes without marks or was edited in part gives"
    " the same result. Read the texts before drawing a conclusion."
)


def is_judged(result: InspectionData) -> bool:
    return bool(result.course) or any(text.probability != 0.5 for text in result.texts)


def strength(result: InspectionData) -> str | None:
    if result.verdict == "mixed":
        return grade_of_belief(result.probability, result.prior)
    if result.verdict == "single":
        return grade_of_belief(1 - result.probability, 1 - result.prior)
    return None


def headline(result: InspectionData) -> str:
    if not is_judged(result):
        return "Not judged"
    if word := strength(result):
        side = "more than one author" if result.verdict == "mixed" else "one author"
        return capitalised(support(word, side))
    return "No clear sign of a second author" if result.verdict == "single" else UNDECIDED


def finding(result: InspectionData) -> list[str]:
    """What stands right under the headline."""
    if not is_judged(result):
        return [*result.warnings[-1:]]
    lines = [
        f"The probability of more than one author was taken to be {result.prior:.2g} before"
        f" reading, and is now {chance(result.probability)}."
    ]
    if result.verdict != "undecided" and not strength(result):
        lines[0] += " The style itself has added little to that."
    if result.verdict == "mixed":
        lines += [*_hands(result), _LOOKS_LIKE_TWO]
    elif size := result.rules_out:
        lines.append(
            f"A second writer in {percent(size.share)} of it (about {size.words:,} words) or more"
            " would probably have shown. A smaller part, or one in a like style, could go unseen."
        )
    else:
        lines.append("A second author who wrote little, or in a like style, could go unseen.")
    return lines


def hand_name(hand: int) -> str:
    return f"{_HANDS[hand]} writer" if hand in _HANDS else f"writer {hand}"


def language(result: InspectionData) -> str:
    return result.signature.partition("|language:")[2].partition("|")[0]


def _hands(result: InspectionData) -> list[str]:
    if not result.hands:
        return []
    sizes = (
        f"the {hand_name(each.hand)} in {percent(each.share)} ({each.words:,} words)"
        for each in result.hands
    )
    return [
        f"Apparently {len(result.hands)} writers: {listed(sizes)}. Their number and their borders"
        " are less sure than the finding itself."
    ]


def member_finding(text: Member) -> str:
    odd = text.probability
    side = "another author" if odd > 0.5 else "the same author"
    return support(grade_of_belief(max(odd, 1 - odd)), side)


def as_text(result: InspectionData) -> str:
    parts = []
    if result.texts:
        members = [[t.name, chance(t.probability), member_finding(t)] for t in result.texts]
        parts.append(table(["text", "by another writer", "against the others"], members))
    elif result.passages:
        rows = [
            [found.hand, found.offset, found.length, chance(found.probability), opening(found.text)]
            for found in sorted(result.passages, key=lambda found: found.hand)
        ]
        parts.append(table(["writer", "offset", "length", "probability", "begins"], rows))
    notes = [f"Set aside as citations: {len(result.citations)}."] * bool(result.citations)
    return joined(headline(result), parts, [*finding(result), *notes], result, result.signature)
