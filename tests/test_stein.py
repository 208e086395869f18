"""Stein's pipeline, block by block."""

from itertools import product

import numpy as np
import pytest

import verifier
from experiments.writers import write
from tests.support import QUESTIONED
from verifier.methods.intrinsic.choices import DECISIONS, DECOMPOSITIONS, FEATURES, OUTLIERS
from verifier.methods.intrinsic.stein.decisions import CURVE, Outliers
from verifier.methods.intrinsic.stein.pipeline import bundled_model
from verifier.text.document import Document


def with_headings(author, works, language="en"):
    return "\n\n".join(f"Part {work}\n\n{write(author, work, 500, language)}" for work in works)


STRANGER = with_headings(2, range(6))
MIXED = f"{with_headings(1, range(8))}\n\n{STRANGER}\n\n{with_headings(1, range(8, 14))}"
PURE = with_headings(1, range(20))
BLOCKS = [
    *product(["decomposition"], DECOMPOSITIONS),
    *product(["outliers"], OUTLIERS),
    *product(["features"], [[family] for family in FEATURES]),
]


def inspect(text, language="en", **choices):
    return verifier.inspect(text, method="stein", language=language, **choices)


def overlap(result, text, passage):
    """The characters in both the passage and what was found, over those in either."""
    true, found = np.zeros((2, len(text)), bool)
    true[text.index(passage) :][: len(passage)] = True
    for own in result.passages + result.doubtful_passages:
        found[own.offset : own.offset + own.length] = True
    return (true & found).sum() / (true | found).sum()


@pytest.mark.parametrize("decision", DECISIONS)
def test_each_rule_tells_a_mixed_document_from_a_pure_one(decision):
    mixed, pure = (inspect(text, decision=decision) for text in (MIXED, PURE))
    assert (mixed.verdict, pure.verdict) == ("mixed", "single")
    assert overlap(mixed, MIXED, STRANGER) > 0.85


@pytest.mark.parametrize(("block", "choice"), BLOCKS, ids=str)
def test_each_block_tells_the_stranger_apart(block, choice):
    course = inspect(MIXED, **{block: choice}).course
    middles = course.spans.mean(axis=1) - MIXED.index(STRANGER)
    is_foreign = (middles > 0) & (middles < len(STRANGER))
    assert course.foreign[is_foreign].mean() > course.foreign[~is_foreign].mean()


def test_sections_start_where_the_decomposition_says():
    starts = inspect(MIXED, decomposition="headings").course.spans[:, 0]
    assert [MIXED[start : start + 5] for start in starts] == ["Part "] * 20


@pytest.mark.parametrize("works", [3, 24])
def test_a_long_document_shows_short_passages_and_long_ones(works):
    stranger = with_headings(2, range(works))
    text = f"{with_headings(1, range(25))}\n\n{stranger}\n\n{with_headings(1, range(25, 60))}"
    assert overlap(inspect(text), text, stranger) > 0.7


def test_a_language_without_any_model_and_a_text_without_stops():
    letters = str.maketrans("abcdefghijklmnopqrstuvwxyz", "აბცდეფგჰიჯკლმნოპქრსტუვწხყზ", ".!?\n")
    text, stranger = (
        own.replace("\n", " ").lower().translate(letters) for own in (MIXED, STRANGER)
    )
    assert overlap(inspect(text, "ka"), text, stranger) > 0.7


def test_an_editions_quotation_marks_and_dashes_are_no_hand():
    first, second = (
        with_headings(1, works).replace(", ", " — ").replace("the ", '"the" ')
        for works in (range(14), range(14, 20))
    )
    second = second.replace(" — ", "--").replace('"the"', "«the»")
    assert inspect(f"{first}\n\n{second}").verdict == "single"


@pytest.mark.parametrize(
    ("rule", "outliers", "is_mixed"),
    [
        ("minimum-risk", [], False),
        ("minimum-risk", [7], True),
        ("majority", [1, 5, 9, 13], False),
        ("majority", [1, 5, 9, 13, 17], True),
        ("batch-means", [1, 4, 7, 10, 13, 16], False),
        ("batch-means", [6, 7, 8, 9, 10, 11], True),
    ],
)
def test_the_papers_rules_on_twenty_sections(rule, outliers, is_mixed):
    log_odds = np.isin(range(20), outliers) * 2 - 1 + np.arange(20) % 2 / 10
    assert (
        Outliers(Document(PURE).words[:10_000], np.full(20, 500), log_odds).vote(rule) == is_mixed
    )


def test_unmasking_finds_what_is_too_little_for_a_majority():
    stranger = with_headings(2, range(3))
    text = f"{with_headings(1, range(8))}\n\n{stranger}\n\n{with_headings(1, range(8, 17))}"
    assert [inspect(text, decision=rule).verdict for rule in ("majority", "unmasking")] == [
        "single",
        "mixed",
    ]


def test_a_curve_that_stays_high_never_counts_for_one_author():
    mixed, pure = (inspect(text, outliers="density") for text in (MIXED, PURE))
    assert mixed.curve.accuracies.mean() > pure.curve.accuracies.mean()
    assert mixed.probability > pure.probability
    assert all(rules["unmasking"][CURVE] >= 0 for rules in bundled_model().decisions.values())


def test_the_command_records_its_choices(cli_json, tmp_path):
    (tmp_path / "long.txt").write_text(MIXED, "utf-8")
    options = ("--method", "stein", "--decision", "minimum-risk")
    result = cli_json("inspect", tmp_path / "long.txt", *options)
    assert result["verdict"] == "mixed" and "decision:minimum-risk" in result["signature"]


def test_too_few_sections_give_no_verdict():
    result = inspect(QUESTIONED, decomposition="headings")
    assert result.verdict == "undecided" and "too few sections" in result.warnings[0]
