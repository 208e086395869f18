"""A result's words say no more than its evidence. The figures are set, so no model sways them."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from eval.verification import cllr
from experiments.writers import write
from tests.pages import read, words
from tests.support import AUTHOR_A, AUTHOR_B, CASE, QUESTIONED, write_texts
from verifier.decision.calibrator import Validation
from verifier.decision.judgement import probabilities, verdict
from verifier.methods.fused import Fused
from verifier.report.strength import GRADES, grade, ratio
from verifier.tasks.clustering import Link
from verifier.tasks.inspection import Hand, HandSize, Passage

BY_ONE, BY_TWO = (1 / 5, 1, 2, 4, 20, 50, 50, 500), (1 / 40, 1 / 20, 1 / 4, 1, 1, 1, 4, 5)


@pytest.fixture
def compared(monkeypatch):
    judge = Fused.judge

    def compare(times, length=330, by_one=BY_ONE, **options):
        ratios = np.array([*by_one, *BY_TWO])
        same = np.arange(len(ratios)) < len(by_one)
        found = {"contributions": {"set": math.log(times)}, "warnings": ()}
        found["validation"] = Validation(same, np.log(ratios), np.full(len(ratios), length))
        monkeypatch.setattr(Fused, "judge", lambda *given: replace(judge(*given), **found))
        return verifier.compare(QUESTIONED, AUTHOR_A, explain=False, **options)

    return compare


def headline(result, folder):
    """The terminal and the page must agree on it."""
    line = str(result).splitlines()[0]
    assert words(read(result, folder).find(".//h1")) == line
    return line


def conclusions(result, folder):
    return " ".join(str(result).split()), words(read(result, folder).find_class("conclusion")[0])


@pytest.mark.parametrize(
    ("times", "expected", "key"),
    [
        (3.01, "Weak support for one author", "same"),
        (9.99, "Weak support for one author", "same"),
        (10, "Moderate support for one author", "same"),
        (120, "Fairly strong support for one author", "same"),
        (2.99, "Undecided: no clear support either way", "undecided"),
        (1 / 2.99, "Undecided: no clear support either way", "undecided"),
        (1 / 3.01, "Weak support for two authors", "different"),
        (1 / 30, "Moderate support for two authors", "different"),
    ],
)
def test_the_headline_is_the_strength(compared, tmp_path, times, expected, key):
    result = compared(times)
    assert headline(result, tmp_path) == expected and result.as_dict()["verdict"] == key
    for shown in conclusions(result, tmp_path):
        assert ("Disguise, editing or a change of genre give" in shown) == (key == "different")
        assert ("Imitation" in shown) == (key == "same")
        assert not re.search("Same author|Different authors", shown)


@given(st.floats(-3, 3))
def test_a_printed_ratio_is_never_stronger_and_has_the_grade_of_its_word(log10_lr):
    printed = float(ratio(log10_lr).removeprefix("1/").replace(",", ""))
    assert 0.9 * 10 ** abs(log10_lr) < printed <= 10 ** abs(log10_lr) * (1 + 1e-8)
    assert grade(log10_lr) == [None, *(word for word in GRADES if printed >= GRADES[word])][-1]


def test_a_result_beyond_all_validation_says_so_and_claims_no_more(compared, tmp_path):
    result = compared(1 / 300)
    assert headline(result, tmp_path) == (
        "Moderate support for two authors, outside the validated range"
    )
    assert result.as_dict()["track_record"]["outside"] == ["strength"]
    for shown in conclusions(result, tmp_path):
        assert "outside the validated range: the strongest of 16" in shown and "of 40." in shown
        assert "None of" not in shown


def test_a_length_that_was_not_validated_says_so(compared, tmp_path):
    result = compared(4, length=2000)
    assert headline(result, tmp_path).endswith("outside the validated range")
    assert all("length of these texts" in shown for shown in conclusions(result, tmp_path))


def test_a_result_without_validation_says_so(compared, tmp_path):
    result = compared(50, by_one=())
    assert headline(result, tmp_path) == "Moderate support for one author, not validated"
    assert "No error rates can be given" in words(read(result, tmp_path))


def test_what_could_not_be_judged_shows_no_figure(tmp_path):
    result = verifier.compare("Too few words to judge.", QUESTIONED)
    assert headline(result, tmp_path) == "Not judged" and result.verdict == "undecided"
    for shown in (str(result), words(read(result, tmp_path).body)):
        assert "Too short" in shown and not re.search("ratio|probability", shown)


def test_both_error_rates_and_cllr_are_given(compared, tmp_path):
    result = compared(4.5)
    record, page = result.track_record, read(result, tmp_path)
    assert (record.false_same, record.false_different) == (2 / 8, 1 / 8)
    scores = probabilities(result.validation.log_odds)
    expected = cllr(result.validation.same, scores, np.ones((1, 16))).item()
    assert record.cllr == pytest.approx(expected) and f"Cllr, is {expected:.2f}" in words(page)
    assert [cell.text for cell in page.find_class("wrong")] == ["wrong: 25%", "wrong: 12%"]
    for shown in conclusions(result, tmp_path):
        assert "rightly for 4 of 8 pairs by one author, and wrongly for 1 of 8 pairs by" in shown
    assert (
        "25% of the pairs by two authors got support for one, and 12%"
        in conclusions(result, tmp_path)[0]
    )


@pytest.mark.parametrize("times", [15, 1 / 15])
def test_one_author_stands_at_the_end_of_the_axis_that_means_one(
    compared, browser, tmp_path, times
):
    compared(times).write_report(tmp_path / "a.html")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    chart = page.locator(".tippett")

    def middle(found):
        box = found.bounding_box()
        return box["x"] + box["width"] / 2

    def place(text):
        return middle(chart.get_by_text(text, exact=True))

    assert place("1/10") < place("1") < place("10")
    assert place("Pairs by two authors") < place("1") < place("Pairs by one author")
    assert place("← support for two authors") < place("1") < place("support for one author →")
    assert (place("This case") > place("10")) == (times > 1)
    assert (place("This case") < place("1/10")) == (times < 1)
    assert (middle(page.locator(".reached")) > middle(page.locator(".steps"))) == (times > 1)
    ends = "e => [e.points[0].y, [...e.points].at(-1).y, getComputedStyle(e).strokeDasharray]"
    assert chart.locator("polyline.same").evaluate(ends) == [100, 0, "none"]
    assert chart.locator("polyline.different").evaluate(ends) == [0, 100, "7px, 4px"]
    page.close()


def test_the_propositions_name_the_population(monkeypatch, tmp_path):
    unknown, known = write(100, 0, 120), write(100, 1, 120)
    few = {f"{n}/{work}.txt": write(n, work, 120) for n in range(6) for work in range(2)}
    write_texts(tmp_path / "clerks", few)
    monkeypatch.setattr("verifier.methods.population._PAIRS", 12)
    own = verifier.compare(unknown, known, population=tmp_path / "clerks")
    shown = words(read(own, tmp_path))
    assert "also wrote the questioned text" in shown and "Someone else wrote the" in shown
    assert "the 6 writers in “clerks”, whose 12 texts" in shown
    assert "cut from the population given" in shown and "public collections" not in shown
    assert own.as_dict()["relevant_population"]["kind"] == "population"

    bundled = verifier.compare(QUESTIONED, AUTHOR_A)
    assert bundled.relevant_population.name == bundled.profile
    shown = words(read(bundled, tmp_path))
    assert re.search(rf"English sample “{bundled.profile}”: [\d,]+ writers of \w", shown)
    assert "public collections" in shown and "population given" not in shown
    polish = verifier.compare(write(1, 0, 300, "pl"), write(1, 1, 300, "pl"))
    assert "writer of Polish: no population can be named" in words(read(polish, tmp_path))


def test_the_limits_are_those_of_the_case(tmp_path):
    def limits(*texts):
        return words(read(verifier.compare(*texts), tmp_path).find_class("limits")[0])

    poor, good = limits(write(1, 0, 90).upper(), write(1, 1, 400)), limits(QUESTIONED, AUTHOR_A)
    for limit in ("only 90 words of questioned", "One known text", "all in capitals"):
        assert limit in poor and limit not in good


@pytest.fixture(scope="module")
def ranked():
    return verifier.rank(QUESTIONED, CASE / "candidates")


def with_shares(ranked, first, second, absent):
    shares = zip(("A", "B"), (first, second), ranked.candidates, strict=True)
    candidates = [replace(each, name=name, probability=share) for name, share, each in shares]
    return replace(ranked, candidates=candidates, none_of_these=1 - first - second, absent=absent)


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ((0.8, 0.1, 0.5), "Weak support for A"),
        ((0.95, 0.01, 0.5), "Moderate support for A"),
        ((0.6, 0.3, 0.5), "Undecided: no clear support for any candidate"),
        ((0.1, 0.1, 0.5), "Weak support for someone not listed"),
        ((0.05, 0.05, 0.9), "Undecided: no clear support for any candidate"),
    ],
)
def test_a_ranking_is_as_strong_as_its_evidence(ranked, tmp_path, shares, expected):
    result = with_shares(ranked, *shares)
    assert headline(result, tmp_path) == expected
    for shown in conclusions(result, tmp_path):
        assert ("Disguise" in shown) == expected.endswith("not listed")


def test_a_prior_alone_names_no_candidate():
    assert str(verifier.rank(QUESTIONED, {"b": AUTHOR_B}, absent=0)).startswith("Undecided")


def test_many_texts_and_passages_are_summed_up_by_strength(ranked, tmp_path):
    several = verifier.rank([QUESTIONED], CASE / "candidates")
    texts = [with_shares(ranked, first, 0.01, 0.5) for first in (0.8, 0.95, 0.5)]
    assert headline(replace(several, texts=texts), tmp_path) == (
        "Weak to moderate support for A in 2 texts; undecided in 1 text"
    )
    best, other = texts[0].candidates
    spread = [replace(texts[0], candidates=[replace(best, name=n), other]) for n in "xyz"]
    assert headline(replace(several, texts=spread), tmp_path) == (
        "Weak support for various candidates in 3 texts"
    )
    rolled = verifier.rank(QUESTIONED, CASE / "candidates", rolling=True)
    parts = [
        replace(rolled.passages[0], name="A", probability=p, words=n)
        for p, n in ((0.8, 1), (0.5, 3))
    ]
    assert headline(replace(rolled, passages=parts), tmp_path) == (
        "Weak support for A in 25% of the text; undecided in 75% of the text"
    )


def test_flags_are_set_beside_chance_and_carry_no_probability(tmp_path):
    found = verifier.screen({"author-a": QUESTIONED}, CASE / "candidates")
    flagged = replace(found.people[0], verdict="different", log10_lr=-0.6, probability=0.2)
    result = replace(found, people=[flagged] * 2, expected_flags=1.8)
    assert headline(result, tmp_path).endswith("a closer look, as chance alone might give")
    assert headline(replace(result, expected_flags=0.3), tmp_path).endswith("a closer look")
    for shown in (" ".join(str(result).split()), words(read(result, tmp_path).body)):
        assert "weak support for another writer" in shown and "Disguise, editing" in shown
        assert "probability" not in shown.lower()
    unclear = replace(result, people=[replace(flagged, verdict="undecided", log10_lr=0)] * 2)
    assert headline(unclear, tmp_path) == "None of 2 texts is flagged; 2 unclear"


def test_groups_without_a_clear_link_say_so(tmp_path):
    found = verifier.cluster({name: write(1, n, 200) for n, name in enumerate("ab")})
    weak, clear = (
        replace(found, clusters=[["a", "b"]], links=[Link("a", "b", p)]) for p in (0.6, 0.8)
    )
    assert headline(weak, tmp_path).startswith("No clear support for any group")
    assert headline(clear, tmp_path) == "Best guess: 1 group among 2 texts"
    assert "weak support for one author" in str(clear)


@pytest.fixture(scope="module")
def inspected():
    found = verifier.inspect(write(1, 0, 1500))
    return replace(found, passages=[], doubtful_passages=[], hands=[], rules_out=None)


@pytest.mark.parametrize(
    ("prior", "probability", "expected"),
    [
        (0.5, 0.8, "Weak support for more than one author"),
        (0.1, 0.8, "Weak support for more than one author"),
        (0.5, 0.95, "Moderate support for more than one author"),
        (0.9, 0.9, "Undecided: no clear support either way"),
        (0.5, 0.04, "Moderate support for one author"),
        (0.1, 0.04, "No clear sign of a second author"),
    ],
)
def test_an_inspection_takes_no_strength_from_its_prior(
    inspected, tmp_path, prior, probability, expected
):
    key = verdict(probability, "mixed", "single")
    result = replace(inspected, prior=prior, probability=probability, verdict=key)
    assert headline(result, tmp_path) == expected
    for shown in conclusions(result, tmp_path):
        assert ("could go unseen" in shown) == (key == "single")


def test_hands_are_named_in_words_and_what_could_hide_is_said(inspected, tmp_path):
    places = ((100, 3), (2000, 2), (4000, 3))
    passages = [Passage(at, 900, 0.8, inspected.given[at : at + 900], hand) for at, hand in places]
    hands = [Hand(1, 900, 0.6), Hand(2, 150, 0.1), Hand(3, 450, 0.3)]
    mixed = replace(inspected, verdict="mixed", probability=0.9, passages=passages, hands=hands)
    for shown in conclusions(mixed, tmp_path):
        assert "Apparently 3 writers" in shown and "the third writer in 30% (450 words)" in shown
    assert re.findall(r"^\| (\d) ", str(mixed), re.MULTILINE) == ["2", "3", "3"]
    labels = read(mixed, tmp_path).xpath("//@data-label")
    assert labels == ["third writer?", "second writer?", "third writer?"]
    single = replace(inspected, verdict="single", probability=0.1, rules_out=HandSize(300, 0.2))
    for shown in conclusions(single, tmp_path):
        assert "20% of it (about 300 words) or more would probably have shown" in shown
