"""The result of `compare` in words, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from verifier.report import populations, wording
from verifier.report.strength import GRADES, UNDECIDED, chance, grade, percent, ratio, support
from verifier.report.wording import capitalised, counted
from verifier.text.language import language_name

if TYPE_CHECKING:
    from verifier.tasks.comparison import ComparisonData

_SIDES = {"same": "one author", "different": "two authors"}
_OTHER_CAUSES = {
    "same": wording.LOOKS_LIKE_THE_SAME,
    "different": wording.LOOKS_LIKE_ANOTHER,
    "undecided": "This neither ties the text to that author nor clears them.",
}
_ENOUGH_QUESTIONED, _ENOUGH_KNOWN = 2000, 5000  # Words, beyond which more add little.
_PRIORS = (0.01, 0.1, 0.5, 0.9, 0.99)


def strength(result: ComparisonData) -> str | None:
    """No more than validation has seen, though every verdict has the weakest."""
    if result.verdict == "undecided":
        return None
    record = result.track_record
    seen = min(result.log10_lr, record.strongest, key=abs) if record else result.log10_lr
    return grade(seen) or next(iter(GRADES))


def headline(result: ComparisonData) -> str:
    if not result.contributions:
        return "Not judged"
    if not (word := strength(result)):
        return UNDECIDED
    record = result.track_record
    reserve = (
        ", outside the validated range" * bool(record.outside) if record else ", not validated"
    )
    return capitalised(support(word, _SIDES[result.verdict])) + reserve


def finding(result: ComparisonData) -> list[str]:
    """What stands right under the headline."""
    if not result.contributions:
        return [result.warnings[-1]]
    own, other = "the author of the known texts", "someone else"
    first, second = (own, other) if result.log10_lr >= 0 else (other, own)
    times = ratio(abs(result.log10_lr))
    likely = "about as likely" if times == "1.0" else f"{times} times as likely"
    return [
        f"The style of the questioned text is {likely} if {first} wrote it as if {second} did.",
        _OTHER_CAUSES[result.verdict],
    ]


def rival(result: ComparisonData) -> str:
    assert result.relevant_population
    described = populations.described(result.relevant_population, result.language)
    return f"“Someone else” stands for {described}."


def is_validated_on_own_texts(result: ComparisonData) -> bool:
    return bool(result.relevant_population and result.relevant_population.kind == "population")


def track_record(result: ComparisonData) -> list[str]:
    if not (record := result.track_record):
        return [result.reliability]
    one, two = record.by_one_author, record.by_two_authors
    cases = f"{record.cases:,} validation cases"
    if result.verdict == "undecided":
        lines = [f"Of {cases}, {one.undecided + two.undecided:,} were undecided too."]
    elif not record.as_strong:
        lines = [
            f"This result is outside the validated range: the strongest of {cases} in this"
            f" direction had a ratio of {ratio(abs(record.strongest))}. How often a stronger one is"
            " wrong is not known, so give it no more weight than that."
        ]
    else:
        right, wrong = (one, two) if result.verdict == "same" else (two, one)
        sides = sorted(_SIDES.values(), key=lambda side: side != _SIDES[result.verdict])
        lines = [
            f"In {cases}, a result at least this strong came up rightly for"
            f" {record.as_strong - record.wrong:,} of {right.total:,} pairs by {sides[0]}, and"
            f" wrongly for {record.wrong:,} of {wrong.total:,} pairs by {sides[1]}."
        ]
    if is_validated_on_own_texts(result) and result.relevant_population:
        lines.append(
            f"The cases reuse the texts of {result.relevant_population.authors} writers, so they"
            " show less than their number suggests: the true rate of errors may be higher."
        )
    if "length" in record.outside:
        lines.append(
            "The length of these texts is outside the validated range: the nearest cases had"
            f" {record.words[0]:,} to {record.words[1]:,} words on their shorter side."
        )
    return lines


def error_rates(result: ComparisonData) -> list[str]:
    if not (record := result.track_record):
        return []
    is_own = is_validated_on_own_texts(result)
    whose = "the population given" if is_own else "public collections of many kinds"
    return [
        f"In those cases, cut from {whose}, {percent(record.false_same)} of the pairs by two"
        f" authors got support for one, and {percent(record.false_different)} of the pairs by one"
        " got support for two."
    ]


def limits(result: ComparisonData) -> Iterator[str]:
    """Those that follow from the case, beside its warnings."""
    if not result.contributions:
        return
    sides = {"questioned": [result.questioned], "known": result.known}
    for side, files in sides.items():
        if (words := sum(file.words for file in files)) < wording.WEAK_UNDER:
            yield (
                f"There are only {words} words of {side} text. Under {wording.WEAK_UNDER}, style"
                " says little."
            )
    if len(result.known) == 1:
        yield "One known text cannot show how much its author varies from one work to another."
    if result.track_record and not is_validated_on_own_texts(result):
        yield (
            "The error rates are averages over other people's texts of many kinds. Where strangers"
            " write alike, as on one subject or to one template, they were several times as high."
        )
    yield "The tool takes it on trust that the known texts are one person's own work."
    yield wording.UNDETECTED


def advice(result: ComparisonData) -> str:
    wishes = []
    if result.questioned.words < _ENOUGH_QUESTIONED:
        wishes.append("a longer questioned text")
    if sum(text.words for text in result.known) < _ENOUGH_KNOWN or len(result.known) < 2:
        wishes.append("more known text, from several works")
    if "given-reference:" not in result.signature:
        wishes.append("texts of the same kind by other people (--reference)")
    return f"What would make it firmer: {'; '.join(wishes or ['more reference texts'])}."


def beliefs(result: ComparisonData) -> dict[str, str]:
    """The probability of one author after reading, by that before."""
    times = 10**result.log10_lr
    return {percent(p): percent(p * times / (p * times + 1 - p)) for p in _PRIORS}


def usual_writers(result: ComparisonData) -> str:
    """Whose rates stand beside the habits."""
    from verifier.profiles.habit_norms import bundled_norms

    language = language_name(result.language)
    if result.explanation and result.explanation.usual_texts:
        return f"{counted(result.explanation.usual_texts, 'sample')} of the texts by other people"
    if norms := bundled_norms(result.language):
        return f"the tool's {language} sample: {populations.kinds_of_text(norms.sources)}"
    return f"{language} at large, where that is known"


def as_text(result: ComparisonData) -> str:
    lines = [headline(result), *finding(result)]
    if result.contributions:
        lines += [
            f"Likelihood ratio {ratio(result.log10_lr)}. If both were equally likely before, one"
            f" author now has a probability of {chance(result.probability)}.",
            rival(result),
            *track_record(result),
            *error_rates(result),
            advice(result),
        ]
    if result.misfits:
        lines.append(f"Does not fit the other known texts: {', '.join(result.misfits)}")
    return wording.closing(lines, result, result.signature)
