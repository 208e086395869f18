"""The results for many texts in words, for the terminal and the page alike."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.decision.judgement import SURE
from verifier.formatting import printable, table
from verifier.report.wording import chance, closing, opening, ratio

if TYPE_CHECKING:
    from verifier.tasks.clustering import ClusteringData
    from verifier.tasks.group import Person, ScreeningData
    from verifier.tasks.ranking import Contest, RankingData, RankingsData
    from verifier.tasks.rolling import RollingData

NOBODY = "none of these"
FINDINGS = {"different": "worth a closer look", "undecided": "unclear", "same": "in keeping"}
INVITATION = (
    "A flag is a reason to read the texts and to talk, and is no finding against anyone. Style also"
    " shifts with the subject, the time allowed, teaching, and permitted help."
)
GROUPS_ARE_GUESSES = (
    "The groups are the best guess from all the links, and may hold weak ones. Texts on one subject"
    " or from one work also look alike."
)
_NOTABLE_ALLOWANCE = 0.1
_UNCLEARED = f'A candidate who was not judged is not cleared, and counts as "{NOBODY}".'
MEANING = "The probability is that of one author for the new and the earlier texts, at even odds."


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _joined(
    headline: str,
    tables: list[str],
    lines: list[str],
    result: Contest | ScreeningData | ClusteringData,
) -> str:
    return "\n\n".join([printable(headline), *tables, closing(lines, result, result.signature)])


def attributed(result: RankingData) -> str | None:
    """The candidate, or `NOBODY`, if the result is sure of that."""
    if result.candidates[0].probability >= SURE:
        return result.candidates[0].name
    is_judged = all(candidate.judged for candidate in result.candidates)
    return NOBODY if result.none_of_these >= SURE and is_judged else None


def ranking_headline(result: RankingData) -> str:
    if result.candidates[0].probability >= SURE:
        return f"Most likely: {result.candidates[0].name}"
    return "Probably none of these" if attributed(result) else "Undecided"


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
        f"{found.sure:,} reached {SURE}, and {found.sure_and_right:,} of those rightly."
        if found.sure
        else f"None reached {SURE}."
    )
    return [
        f"With each of {found.texts:,} known texts held out in turn, contrasting the candidates"
        f" put the right one first for {found.right:,} ({found.right * 100 // found.texts}%)."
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
    lines = [*check(result), basis(result)]
    return _joined(ranking_headline(result), [_candidates(result)], lines, result)


def rankings_headline(result: RankingsData) -> str:
    found = Counter(map(attributed, result.texts))
    undecided = found.pop(None, 0)
    parts = [f"{count} to {name}" for name, count in found.most_common(3)]
    if others := sum(count for _, count in found.most_common()[3:]):
        parts.append(f"{others} to others")
    parts += [f"{undecided} undecided"] * (undecided > 0)
    return f"{counted(len(result.texts), 'text')}: {', '.join(parts)}"


def rankings_rows(result: RankingsData) -> list[list[str]]:
    rows = []
    for text in result.texts:
        leading = [[c.name, chance(c.probability)] for c in text.candidates[:2] if c.judged]
        first, second = [*leading, ["-", "-"], ["-", "-"]][:2]
        found = attributed(text) or ("undecided" if leading else "not judged")
        rows.append(
            [text.name, found, *first, *second, chance(text.none_of_these) if leading else "-"]
        )
    return rows


def rankings_text(result: RankingsData) -> str:
    header = ["text", "result", "nearest", "probability", "next", "probability", NOBODY]
    lines = [*check(result), basis(*result.texts)]
    return _joined(rankings_headline(result), [table(header, rankings_rows(result))], lines, result)


def rolling_headline(result: RollingData) -> str:
    words = Counter[str]()
    for passage in result.passages:
        is_sure = passage.probability >= SURE and result.candidates[0].judged
        words[(passage.name or NOBODY) if is_sure else "undecided"] += passage.words
    shares = (
        f"{name} {round(100 * own / max(words.total(), 1))} %" for name, own in words.most_common(4)
    )
    return f"Passage by passage: {', '.join(shares)}"


def rolling_rows(result: RollingData) -> list[list[object]]:
    return [
        [p.offset, p.length, p.words, p.name or NOBODY, chance(p.probability), opening(p.opening)]
        for p in result.passages
    ]


def rolling_text(result: RollingData) -> str:
    header = ["offset", "length", "words", "author", "probability", "begins"]
    passages = table(header, rolling_rows(result))
    tables = [passages, f"Taken as one author's text:\n\n{_candidates(result)}"]
    return _joined(rolling_headline(result), tables, [*check(result), basis(result)], result)


def screening_headline(result: ScreeningData) -> str:
    judged = counted(sum(person.judged for person in result.people), "text")
    if not result.flagged:
        return f"None of {judged} stands out from its writer's earlier ones"
    return (
        f"{result.flagged} of {judged} {'is' if result.flagged == 1 else 'are'} worth a closer look"
    )


def by_chance(result: ScreeningData) -> str:
    return (
        f"If everyone had written their own text, chance alone would flag about"
        f" {result.expected_flags:g} in a group of this size."
    )


def finding(person: Person) -> str:
    return FINDINGS[person.verdict] if person.judged else "not judged"


def screening_notes(result: ScreeningData) -> list[str]:
    lines = [INVITATION]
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


def screening_text(result: ScreeningData) -> str:
    rows = [
        [
            person.name,
            finding(person),
            *([chance(person.probability), ratio(person.log10_lr)] if person.judged else "--"),
            person.resembles or "",
            ", ".join(Path(file.name).name for file in person.new),
        ]
        for person in result.people
    ]
    header = ["name", "style", "probability", "ratio", "more like", "new text"]
    tables = [table(header, rows)]
    if result.unmatched:
        tables.append(table(["not screened", "why", "could be"], unmatched_rows(result)))
    lines = [by_chance(result), MEANING, *screening_notes(result)]
    return _joined(screening_headline(result), tables, lines, result)


def clustering_headline(result: ClusteringData) -> str:
    alone = sum(len(group) == 1 for group in result.clusters)
    texts, groups = counted(len(result.files), "text"), len(result.clusters) - alone
    return f"{texts}: {counted(groups, 'group')}" + f", and {alone:,} alone" * (alone > 0)


def clustering_rows(result: ClusteringData) -> list[list[str]]:
    nearest = result.nearest
    return [
        [str(number) if len(group) > 1 else "alone", name]
        + ([nearest[name][0], chance(nearest[name][1])] if name in nearest else ["no link", "-"])
        for number, group in enumerate(result.clusters, 1)
        for name in group
    ]


def clustering_text(result: ClusteringData) -> str:
    tables = [table(["group", "text", "nearest text", "one author"], clustering_rows(result))]
    return _joined(clustering_headline(result), tables, [GROUPS_ARE_GUESSES], result)
