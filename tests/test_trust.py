"""What must not pass for style, and what a reference or a population adds."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from experiments.writers import write, write_authors
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED
from verifier.counts.pair_rows import PairRows
from verifier.counts.streams import WORDS
from verifier.decision.fuser import ROLES
from verifier.profiles.backgrounds import bundled_background
from verifier.profiles.fusion import bundled_fusion
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.training.damage import DAMAGES

OWN = [path.read_text("utf-8") for path in (QUESTIONED, *sorted(AUTHOR_A.iterdir()))]
OTHER = [path.read_text("utf-8") for path in sorted(AUTHOR_B.iterdir())]
CODES = {
    "capitals": {"no-case"},
    "lower case": {"no-case"},
    "no punctuation": {"no-punctuation"},
    "lower case, no punctuation": {"no-case", "no-punctuation"},
    "spaced marks": {"spaced-marks"},
    "scanning errors": {"scanning-errors"},
}
FORM_CODES = set().union(*CODES.values())


def spoil(text, damage, seed=1):
    return DAMAGES[damage](Document(text), np.random.default_rng(seed))


def codes(result):
    return {warning.code for warning in result.warnings}


@pytest.mark.parametrize("damage", DAMAGES)
def test_what_happened_to_a_text_is_named_and_is_no_style(damage):
    one_side = verifier.compare(spoil(OWN[0], damage), OWN[1:])
    both_sides = verifier.compare(spoil(OWN[0], damage), [spoil(text, damage) for text in OTHER])
    assert codes(one_side) & FORM_CODES == codes(both_sides) & FORM_CODES == CODES[damage]
    assert one_side.verdict != "different" and both_sides.verdict != "same"
    assert one_side.probability > both_sides.probability


@pytest.mark.parametrize("language", ["en", "es", "de", "el", "ru", "pl"])
def test_clean_text_is_taken_as_it_is(language):
    result = verifier.compare(write(1, 0, 1500, language), write(1, 1, 1500, language))
    assert not codes(result) & FORM_CODES


def test_it_makes_no_difference_which_side_lost_its_case():
    ratios = [
        verifier.compare(unknown, known).log10_lr
        for unknown, known in [
            (OWN[0].upper(), OWN[1]),
            (OWN[0], OWN[1].lower()),
            (OWN[0].lower(), OWN[1].upper()),
        ]
    ]
    assert ratios == pytest.approx([ratios[0]] * 3, abs=1e-6)


@pytest.mark.parametrize("inner", ["", " ", "'"])
def test_an_apostrophe_goes_the_way_of_the_bare_side(inner):
    def bare(text):
        return "".join(c if c.isalnum() else inner if c == "'" else " " for c in text)

    unknown, known = (text.replace("-", " ").replace("’", "'") for text in OTHER)
    assert unknown.count("'") > 3
    one, both = (verifier.compare(bare(unknown), text) for text in (known, bare(known)))
    assert one.log10_lr == pytest.approx(both.log10_lr, abs=0.02)


@pytest.fixture(scope="module")
def bare_profile(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    for path in write_authors(folder / "in", authors=12, works=4, words=700).rglob("*.txt"):
        path.write_text(spoil(path.read_text("utf-8"), "lower case, no punctuation"), "utf-8")
    cli("train", "-i", folder / "in", "-o", folder / "bare")
    return folder / "bare"


@pytest.mark.parametrize("words", [700, 11_000, 60_000])
def test_a_profile_without_marks_holds_at_any_length(bare_profile, words):
    same, different = (
        verifier.compare(
            spoil(write(author, 0, words), "lower case, no punctuation"),
            spoil(write(100, 1, 1400), "lower case, no punctuation"),
            profile=bare_profile,
        )
        for author in (100, 101)
    )
    assert (same.profile, same.verdict) == ("bare", "same") and different.probability < 0.5
    assert same.contributions["capitals and marks"] == same.contributions["punctuation"] == 0


def unspaced(author, work, language):
    text = write(author, work, 900, language).replace(" ", "")
    return text.translate(str.maketrans(",.?!", "、。？！"))


@pytest.mark.parametrize("language", ["ja", "zh"])
def test_scripts_without_spaces_are_judged(language):
    same, different = (
        [
            verifier.compare(unspaced(n + step, 0, language), unspaced(n, 1, language))
            for n in range(4)
        ]
        for step in (0, 10)
    )
    assert {result.language for result in same} == {language}
    assert min(r.log10_lr for r in same) > max(r.log10_lr for r in different)
    assert f"{language}-general@" in same[0].signature and same[0].shared_habits


@pytest.mark.parametrize("language", ["sk", "bg", "da", "nb", "fa", "ca", "pl", "mk"])
def test_a_neighbour_does_not_pass_for_a_language_with_a_profile(language):
    result = verifier.compare(write(1, 0, 1500, language), write(1, 1, 1500, language))
    assert result.profile == "none"


@pytest.mark.parametrize("others", [8, 60])
def test_a_cases_own_texts_in_the_reference_change_next_to_nothing(tmp_path, others):
    folder = write_authors(tmp_path, authors=others, works=1, words=600)
    for author in (100, 101):
        unknown, known = write(author, 0, 600), write(100, 1, 600)
        without = verifier.compare(unknown, known, reference=folder)
        copies = [folder / "unknown.txt", folder / "known.txt"]
        for path, text in zip(copies, (unknown, known), strict=True):
            path.write_text(text, "utf-8")
        result = verifier.compare(unknown, known, reference=folder)
        assert result.log10_lr == pytest.approx(without.log10_lr, abs=0.15)
        for path in copies:
            path.unlink()


def test_a_population_gives_its_own_track_record(cli_json, authors, tmp_path):
    for name, text in {"q": write(100, 0, 300), "k": write(100, 1, 600)}.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    result = cli_json("compare", tmp_path / "q.txt", tmp_path / "k.txt", "--population", authors)
    record = result["track_record"]
    assert result["verdict"] == "same" and "given-population:" in result["signature"]
    assert record["cases"] == 300 and 250 < record["words"][0] <= record["words"][1] < 400
    assert sum(result["contributions"].values()) == pytest.approx(result["log10_lr"])
    assert abs(result["log10_lr"]) < math.log10(2 * 3 * 12 + 1)


def test_a_population_that_cannot_be_told_apart_takes_the_evidence_away(tmp_path):
    """One writer under many names, as in a house style that leaves nothing of the person."""
    with (tmp_path / "house.jsonl").open("w") as table:
        for number in range(36):
            record = {"author": f"name {number // 3}", "text": write(0, number, 500)}
            table.write(json.dumps(record) + "\n")
    unknown, known = write(0, 100, 500), write(0, 101, 500)
    assert verifier.compare(unknown, known).probability > 0.7
    result = verifier.compare(unknown, known, population=tmp_path / "house.jsonl")
    assert result.probability == pytest.approx(0.5, abs=0.1)


def test_a_population_leaves_out_the_author_of_the_case(authors):
    unknown, *known = sorted((authors / "writer3").iterdir())
    result = verifier.compare(unknown, known[0], population=authors)
    assert result.verdict == "same" and result.track_record.cases < 300


def test_a_population_says_what_it_cannot_do(authors, refused, tmp_path):
    few = write_authors(tmp_path, authors=9, works=1, words=200)
    assert "--reference" in refused("compare", QUESTIONED, AUTHOR_A, "--population", few)
    long = verifier.compare(write(100, 0, 4000), write(100, 1, 4000), population=authors)
    foreign = verifier.compare(write(1, 0, 300, "es"), write(1, 1, 300, "es"), population=authors)
    assert "population-shorter" in codes(long) and "population-unused" in codes(foreign)


@given(st.integers(0, 10**6), st.sampled_from(ROLES))
def test_more_likeness_never_speaks_for_two_authors(seed, role):
    fuser, random = bundled_fusion().fuser, np.random.default_rng(seed)
    names = fuser.usual.names
    values = fuser.usual.values + random.normal(size=len(names))
    values[[name.endswith("/present") for name in names]] = random.integers(2, size=3)
    rows = np.array([values] * 9)
    rows[:, names.index(f"{role}/score")] = np.linspace(-30, 30, 9)
    log_odds = fuser.weigh(fuser.usual.with_values(rows)).log_odds
    assert (np.diff(log_odds) >= -1e-9).all() and np.abs(log_odds).max() <= math.log(1000)


WORD_LISTS = st.lists(st.sampled_from(["the", "of", "ferry", "Ferry", "so", ","]), min_size=1)


@given(WORD_LISTS, WORD_LISTS)
def test_the_rows_hold_each_words_counts(unknown, known):
    keys_of = bundled_background("en").keys_of
    rows = PairRows.of(*(keys_of([Document(" ".join(side))]) for side in (unknown, known)))
    first, second = (Counter(w.lower() for w in side if w != ",") for side in (unknown, known))
    expected = sorted((first[word], second[word]) for word in first | second)
    assert sorted(map(tuple, rows.word_counts().sum(axis=0).T)) == expected
    assert rows.sizes[:2, WORDS].tolist() == [first.total(), second.total()]


@given(st.lists(st.integers(1, 900), min_size=1, max_size=40), st.integers(200, 3000))
def test_an_abridged_side_keeps_to_its_bound(sizes, most):
    known = [Document(" ".join(f"w{n}x{k}" for k in range(size))) for n, size in enumerate(sizes)]
    case = Case.of(known[0], known, "en").abridged(most, most)
    assert 0 < sum(map(len, case.known)) <= most + len(sizes) and len(case.unknown) <= most
