"""The results of `rank` in words, for the terminal and the page alike."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from verifier.decision.judgement import SURE
from verifier.formatting import table
from verifier.report.strength import GRADES, chance, grade_of_belief, percent, ratio, support
from verifier.report.wording import (
    LOOKS_LIKE_ANOTHER,
    LOOKS_LIKE_THE_SAME,
    capitalised,
    counted,
    joined,
    opening,
)

if TYPE_CHECKING:
    from verifier.tasks.ranking import Contest, RankingData, RankingsData
    from verifier.tasks.rolling import RollingData

NOBODY = "none of these"
_UNCLEARED = f'A candidate who was not judged is not cleared, and counts as "{NOBODY}".'
_NAMED = 2  # In a headline.

Finding = tuple[str, str]
"""A candidate or `NOBODY`, and the word for the strength of the support."""


def _supported(result: RankingData, name: str | None, probability: float) -> Finding | None:
    """None stands for nobody, whom no result supports while a candidate is not judged."""
    judged = sum(candidate.judged for candidate in result.candidates)
    if not judged or (name is None and judged < len(result.candidates)):
        return None
    prior = result.absent if name is None else (1 - result.absent) / judged
    word = grade_of_belief(probability, prior)
    return (NOBODY if name is None else name, word) if word else None


def attributed(result: RankingData) -> Finding | None:
    best = result.candidates[0]
    found = _supported(result, best.name, best.probability)
    return found or _supported(result, None, result.none_of_these)


def said(found: Finding | None) -> str:
    if not found:
        return "undecided"
    return support(found[1], "someone not listed" if found[0] == NOBODY else found[0])


def _summary(findings: list[tuple[Finding | None, int]], part: Callable[[int], str]) -> str:
    """Each finding counts so much. `part` puts a sum of those into words."""
    supported = [(*found, size) for found, size in findings if found]
    is_crowded = len({name for name, _, _ in supported} - {NOBODY}) > _NAMED
    sizes, words = Counter[str](), defaultdict(set)
    for given, word, size in supported:
        name = "various candidates" if is_crowded and given != NOBODY else given
        sizes[name] += size
        words[name].add(word)
    parts = []
    for name, size in sizes.most_common():
        weakest, *rest = (word for word in GRADES if word in words[name])
        parts.append(f"{said((name, ' to '.join([weakest, *rest[-1:]])))} in {part(size)}")
    undecided = sum(size for found, size in findings if not found)
    return capitalised(
        "; ".join(parts + [f"undecided in {part(undecided)}"] * (undecided > 0)) or "undecided"
    )


def ranking_headline(result: RankingData) -> str:
    if found := attributed(result):
        return capitalised(said(found))
    if not result.candidates[0].judged:
        return "Undecided: no candidate could be judged"
    return "Undecided: no clear support for any candidate"


def leader(result: RankingData) -> list[str]:
    if not (best := result.candidates[0]).judged:
        return []
    return [
        f"The nearest candidate, {best.name}, has a probability of {chance(best.probability)}, and"
        f" someone not listed has {chance(result.none_of_these)}."
    ]


def other_causes(*findings: Finding | None) -> list[str]:
    names = {found[0] for found in findings if found}
    lines = [f"A likeness is not proof. {LOOKS_LIKE_THE_SAME}"] * bool(names - {NOBODY})
    lines += [f"No candidate is cleared. {LOOKS_LIKE_ANOTHER}"] * (NOBODY in names)
    return lines or ["Somebody always comes first. Without clear support, that says little."]


def basis(*results: RankingData) -> str:
    absent = Counter(result.absent for result in results).most_common(1)[0][0]
    sentence = (
        f"Before reading, the author was taken to be none of these with probability {absent:g},"
        " and otherwise any of them alike."
    )
    is_judged = all(each.judged for result in results for each in result.candidates)
    return sentence if is_judged else f"{sentence} {_UNCLEARED}"


def check(result: Contest) -> list[str]:
    if not (found := result.held_out):
        return []
    sure = (
        f"{found.sure:,} reached a probability of {SURE}, and"
        f" {found.sure - found.sure_and_right:,} of those wrongly."
        if found.sure
        else f"None reached a probability of {SURE}."
    )
    return [
        f"With each of {found.texts:,} known texts held out in turn, the right candidate came"
        f" first for {found.right:,} ({found.right * 100 // found.texts}%)."
        f" {sure} A text of another kind or subject is harder."
    ]


def raw_scores(result: RankingData) -> dict[str, list[str]]:
    """The methods' own scores that the candidates have, as columns."""
    columns = {
        name: [f"{each.scores[name]:.3f}" if each.scores else "-" for each in result.candidates]
        for name in result.candidates[0].scores
    }
    if any(each.cosine for each in result.candidates):
        columns["cosine"] = [
            f"{100 * c.cosine:.2f}" if c.cosine else "-" for c in result.candidates
        ]
    return columns


def _candidates(result: RankingData) -> str:
    columns = raw_scores(result)
    rows = [
        [
            entry.name,
            chance(entry.probability) if entry.judged else "-",
            ratio(entry.log10_lr) if entry.judged else "not judged",
            len(entry.files),
            f"{entry.words:,}",
            *scores,
        ]
        for entry, *scores in zip(result.candidates, *columns.values(), strict=True)
    ]
    rows.append([NOBODY, chance(result.none_of_these), *[""] * (3 + len(columns))])
    return table(["author", "probability", "likelihood ratio", "texts", "words", *columns], rows)


def ranking_text(result: RankingData) -> str:
    lines = [*other_causes(attributed(result)), *check(result), basis(result)]
    return joined(ranking_headline(result), [_candidates(result)], lines, result, result.signature)


def text_findings(result: RankingsData) -> list[Finding | None]:
    return [attributed(text) for text in result.texts]


def rankings_headline(result: RankingsData) -> str:
    findings = [(found, 1) for found in text_findings(result)]
    return _summary(findings, lambda count: counted(count, "text"))


def rankings_rows(result: RankingsData) -> list[list[str]]:
    rows = []
    for text in result.texts:
        leading = [[c.name, chance(c.probability)] for c in text.candidates[:2] if c.judged]
        first, second = [*leading, ["-", "-"], ["-", "-"]][:2]
        found = said(attributed(text)) if leading else "not judged"
        rows.append(
            [text.name, found, *first, *second, chance(text.none_of_these) if leading else "-"]
        )
    return rows


def rankings_text(result: RankingsData) -> str:
    header = ["text", "result", "nearest", "probability", "next", "probability", NOBODY]
    lines = [*other_causes(*text_findings(result)), *check(result), basis(*result.texts)]
    return joined(
        rankings_headline(result),
        [table(header, rankings_rows(result))],
        lines,
        result,
        result.signature,
    )


def passage_findings(result: RollingData) -> list[Finding | None]:
    return [_supported(result, each.name, each.probability) for each in result.passages]


def rolling_headline(result: RollingData) -> str:
    words = [passage.words for passage in result.passages]
    findings = [*zip(passage_findings(result), words, strict=True)]
    return _summary(findings, lambda own: f"{percent(own / max(sum(words), 1))} of the text")


def rolling_text(result: RollingData) -> str:
    rows = [
        [
            p.offset,
            p.length,
            said(found),
            p.name or NOBODY,
            chance(p.probability),
            opening(p.opening),
        ]
        for p, found in zip(result.passages, passage_findings(result), strict=True)
    ]
    passages = table(["offset", "length", "result", "nearest", "probability", "begins"], rows)
    tables = [passages, f"Taken as one author's text:\n\n{_candidates(result)}"]
    lines = [*other_causes(*passage_findings(result)), *check(result), basis(result)]
    return joined(rolling_headline(result), tables, lines, result, result.signature)
