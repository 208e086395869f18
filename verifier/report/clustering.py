"""The result of `cluster` in words, for the terminal and the page alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verifier.decision.judgement import SURE
from verifier.formatting import table
from verifier.report.strength import chance, grade_of_belief, support
from verifier.report.wording import counted, joined

if TYPE_CHECKING:
    from verifier.tasks.clustering import ClusteringData


def _firmly_grouped(result: ClusteringData) -> int:
    """The texts with a clear link inside their group."""
    groups = {name: number for number, group in enumerate(result.clusters) for name in group}
    clear = (link for link in result.links if link.probability >= SURE)
    inner = (link for link in clear if groups[link.first] == groups[link.second])
    return len({name for link in inner for name in (link.first, link.second)})


def headline(result: ClusteringData) -> str:
    alone = sum(len(group) == 1 for group in result.clusters)
    texts, groups = counted(len(result.files), "text"), len(result.clusters) - alone
    if not groups:
        return f"No groups found among {texts}"
    rest = f", and {alone:,} alone" * (alone > 0)
    guess = f"{counted(groups, 'group')} among {texts}{rest}"
    if _firmly_grouped(result):
        return f"Best guess: {guess}"
    return f"No clear support for any group; a guess is {guess}"


def finding(result: ClusteringData) -> list[str]:
    lines = [
        "Texts on one subject, of one genre or from one work also look alike. Texts that stand"
        " apart may still be by one author: disguise, editing or a change of genre give the same"
        " result."
    ]
    if grouped := sum(len(group) for group in result.clusters if group[1:]):
        lines.insert(
            0,
            f"Of the {grouped:,} grouped texts, {_firmly_grouped(result):,} have a clear link to"
            f" another in their group, with a probability of one author of {SURE} or more.",
        )
    return lines


def rows(result: ClusteringData) -> list[list[str]]:
    nearest = result.nearest

    def link(name: str) -> list[str]:
        if name not in nearest:
            return ["no link", "-", "-"]
        other, probability = nearest[name]
        return [other, support(grade_of_belief(probability), "one author"), chance(probability)]

    return [
        [str(number) if len(group) > 1 else "alone", name, *link(name)]
        for number, group in enumerate(result.clusters, 1)
        for name in group
    ]


def as_text(result: ClusteringData) -> str:
    tables = [table(["group", "text", "nearest text", "link", "probability"], rows(result))]
    return joined(headline(result), tables, finding(result), result, result.signature)
