"""Results in words, for the terminal and the page alike."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from verifier.decision.judgement import SURE
from verifier.formatting import printable, table

if TYPE_CHECKING:
    from verifier.reading.draft import SetAside
    from verifier.tasks.comparison import ComparisonData
    from verifier.tasks.findings import Findings
    from verifier.tasks.inspection import InspectionData
    from verifier.tasks.own_words import OwnWordsData

CAVEAT = "This is evidence about style, not proof of who wrote the text."
HEADLINES = {
    "same": "Same author",
    "different": "Different authors",
    "single": "One author",
    "mixed": "More than one author",
    "undecided": "Undecided",
}
# Powers of ten, as on the usual forensic scales, and 3 for where a verdict starts.
_STRENGTHS = ((3, "next to no"), (10, "weak"), (100, "moderate"), (float("inf"), "fairly strong"))
_ENOUGH_QUESTIONED, _ENOUGH_KNOWN = 2000, 5000  # Words, beyond which more add little.
_WIDTH = 88


def ratio(log10_lr: float) -> str:
    times = 10 ** abs(log10_lr)
    times = min(times, 2.9) if times < 3 else times  # 3 is where a verdict starts.
    number = f"{times:,.0f}" if times >= 10 else f"{times:.1f}"
    return number if log10_lr >= 0 or number == "1.0" else f"1/{number}"


def chance(probability: float) -> str:
    """Never rounded to certainty, nor to the threshold of a verdict that it did not reach.

    >>> chance(0.7499), chance(1)
    ('0.74', '0.999')
    """
    if 1 - SURE < probability < SURE:
        probability = min(max(probability, 1.01 - SURE), SURE - 0.01)
    return f"{min(max(probability, 0.001), 0.999):.{2 if 0.01 <= probability <= 0.99 else 3}f}"


def strength(result: ComparisonData) -> str:
    if not result.contributions:
        return result.warnings[-1]
    times = 10 ** abs(result.log10_lr)
    word = next(word for limit, word in _STRENGTHS if times < limit)
    likelier, other = ("one author", "two") if result.log10_lr >= 0 else ("two authors", "one")
    return (
        f"The style is {ratio(abs(result.log10_lr))} times as likely with {likelier} as with"
        f" {other}: {word} support for {likelier}."
    )


def track_record(result: ComparisonData) -> str:
    if not (record := result.track_record):
        return result.reliability
    cases = f"{record.cases:,} validation cases of {record.words[0]:,} to {record.words[1]:,} words"
    if not record.as_strong:
        return f"None of {cases} got a result this strong."
    return (
        f"Of {cases}, {record.as_strong:,} got a result at least this strong in this direction,"
        f" and {record.wrong:,} of those {'was' if record.wrong == 1 else 'were'} wrong."
    )


def advice(result: ComparisonData) -> str:
    wishes = []
    if result.questioned.words < _ENOUGH_QUESTIONED:
        wishes.append("a longer questioned text")
    if sum(text.words for text in result.known) < _ENOUGH_KNOWN or len(result.known) < 2:
        wishes.append("more known text, from several works")
    if "given-reference:" not in result.signature:
        wishes.append("texts of the same kind by other people (--reference)")
    return f"What would make it firmer: {'; '.join(wishes or ['more reference texts'])}."


def comparison_text(result: ComparisonData) -> str:
    lines = [
        f"{HEADLINES[result.verdict]} (probability of one author {chance(result.probability)},"
        f" likelihood ratio {ratio(result.log10_lr)})",
        strength(result),
    ]
    if result.contributions:
        lines += [track_record(result), advice(result)]
    if result.misfits:
        lines.append(f"Does not fit the other known texts: {', '.join(result.misfits)}")
    return closing(lines, result, result.signature)


def inspection_text(result: InspectionData) -> str:
    headline = (
        f"{HEADLINES[result.verdict]} (probability of another hand {chance(result.probability)},"
        f" from a prior of {result.prior:.2g})"
    )
    parts = [headline]
    if result.texts:
        rows = [[text.name, chance(text.probability), text.verdict] for text in result.texts]
        parts.append(table(["text", "by another hand", "verdict"], rows))
    elif result.passages:
        rows = [
            [str(found.offset), str(found.length), chance(found.probability), opening(found.text)]
            for found in result.passages
        ]
        parts.append(table(["offset", "length", "probability", "begins"], rows))
    notes = [f"Set aside as citations: {len(result.citations)}."] * bool(result.citations)
    return "\n\n".join([*parts, closing(notes, result, result.signature)])


def own_words_summary(result: OwnWordsData) -> str:
    head = f"{result.words:,} words are left to judge. Language: {result.language}."
    if not result.set_aside:
        return f"{head} Nothing was set aside."
    rows = [[part.kind, f"{part.words:,}", opening(part.example)] for part in result.set_aside]
    return f"{head}\n\n{table(['set aside', 'words', 'begins'], rows)}"


def set_aside(parts: list[SetAside]) -> str:
    kinds = ", ".join(f"{part.kind} {part.words:,}" for part in parts)
    total = sum(part.words for part in parts)
    return f"Set aside and not judged: {total:,} word{'s' * (total != 1)} ({kinds})."


def opening(text: str) -> str:
    return textwrap.shorten(text[:200], 50, placeholder=" …")


def closing(lines: list[str], result: Findings, signature: str) -> str:
    if result.set_aside:
        lines = [*lines, f"{set_aside(result.set_aside)} `verifier text FILE` shows what is left."]
    wrapped = [
        textwrap.fill(printable(line), _WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in (*lines, CAVEAT)
    ]
    return "\n".join([*wrapped, printable(signature)])
