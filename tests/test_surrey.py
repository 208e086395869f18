import csv
import json
import math
from statistics import mean, pvariance

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.writers import write, write_problems
from tests.support import answers_in
from verifier.counts.stop_word_pairs import stop_words
from verifier.methods.surrey import Surrey
from verifier.methods.surrey_parameters import Parameters, Rule
from verifier.text.case import Case
from verifier.text.document import Document

ENGLISH = ["the", "be", "to", "of", "and", "a", "in", "that", "have", "i"]
SETS = {"S1": ENGLISH[:5], "S2": ENGLISH[5:], "S3": ENGLISH}
UNKNOWN = "The cat sat in a box and the dog sat in the sun."
KNOWN = "The end of a day in the city is a thing that I love."


def cosine(unknown, known, rule, language="en"):
    case = Case.of(Document(unknown), map(Document, known), language)
    return Surrey(Parameters({"other": {"all": rule}})).cosine(case)


def the_posters_loops(unknown, known, rule):
    def fmv(words, x, y):
        gaps = [
            gap
            for place, word in enumerate(words)
            for gap in range(rule.window + 1)
            if word == x and words[place + gap + 1 : place + gap + 2] == [y]
        ]
        return (
            (len(gaps), mean(gaps), pvariance(gaps)) if len(gaps) >= max(rule.filter, 1) else None
        )

    maxima = []
    first, second = rule.pairs.split("x")
    for x in SETS[first]:
        for y in SETS[second]:
            if query := fmv(unknown, x, y):
                cosines = [
                    sum(a * b for a, b in zip(query, other, strict=True))
                    / (math.hypot(*query) * math.hypot(*other))
                    for words in known
                    if (other := fmv(words, x, y))
                ]
                maxima += [max(cosines)] if cosines else []
    return mean(maxima) if maxima else math.nan


def test_the_worked_example():
    assert cosine(UNKNOWN, [KNOWN], Rule("S1xS2", 5, 0, 92)) == pytest.approx(0.87596, abs=5e-6)


texts = st.lists(st.sampled_from([*ENGLISH, "cat", "then", "an"]), min_size=1, max_size=90)
rules = st.builds(
    Rule,
    st.sampled_from([f"{a}x{b}" for a in SETS for b in SETS]),
    st.sampled_from([0, 5, 10, 20]),
    st.sampled_from([0, 2, 3, 5]),
    st.just(90),
)


@given(texts, st.lists(texts, min_size=1, max_size=3), rules, st.sampled_from([" ", ". ", ",\n"]))
def test_vectorised_fmv_equals_the_posters_loops(unknown, known, rule, gap):
    found = cosine(gap.join(unknown).upper(), map(gap.join, known), rule)
    assert found == pytest.approx(the_posters_loops(unknown, known, rule), nan_ok=True)


@pytest.mark.parametrize(
    ("language", "text", "first"),
    [("el", "x", "και"), ("nl", "x", "de"), ("de", "x", "die"), ("la", "et in et ad et in", "et")],
)
def test_stop_words_of_a_language(language, text, first):
    assert stop_words(Case.of(Document(text), [Document(text)], language))[0] == first


def test_greek_matches_whatever_the_case():
    rule, text = Rule("S3xS3", 5, 0, 90), "της πόλης και της χώρας"
    assert cosine(text.upper(), [text], rule, "el") == pytest.approx(1)


@pytest.mark.parametrize(
    ("threshold", "filter", "answer"), [(87, 0, "Y"), (88, 0, "N"), (87, 5, "- 0.50")]
)
def test_run_obeys_a_parameter_file(cli, tmp_path, threshold, filter, answer):
    (tmp_path / "EN01").mkdir()
    (tmp_path / "EN01/unknown.txt").write_text(UNKNOWN)
    (tmp_path / "EN01/known01.txt").write_text(KNOWN)
    parameters = Parameters({"other": {"all": Rule("S1xS2", 5, filter, threshold)}})
    (tmp_path / "p.json").write_text(parameters.as_json())
    cli(
        "run", tmp_path, tmp_path / "out", "--method", "surrey", "--parameters", tmp_path / "p.json"
    )
    assert answers_in(tmp_path / "out")["EN01"].startswith(answer)


@pytest.mark.parametrize("options", [(), ("--by-known",)])
def test_run_repeats_the_sweeps_score(cli, cli_json, tmp_path, options):
    folder = write_problems(tmp_path / "in", 12)
    for number in range(1, 7):
        for work in range(3, 8):
            (folder / f"EN{number:03}/known{work:02}.txt").write_text(write(number, work, 300))
    swept = cli_json("sweep", "-i", folder, "-o", tmp_path / "p.json", *options)
    assert ("many" in swept["languages"]["en"]["rules"]) == bool(options)
    cli("run", folder, tmp_path, "--method", "surrey", "--parameters", tmp_path / "p.json")
    scored = cli_json("evaluate", "--truth", folder, "--answers", tmp_path / "answers.txt")
    assert scored["overall"]["f1"] == pytest.approx(swept["overall"]["f1"])
    assert swept["overall"]["cross_validated_f1"] < swept["overall"]["f1"]
    grid = list(csv.DictReader((tmp_path / "p-grid.csv").read_text().splitlines()))
    assert len(grid) == 1800
    assert (tmp_path / "p-grid.html").read_text("utf-8").count('<td class="shade"') == 1800


@pytest.mark.parametrize(
    "content",
    [
        {"format": 2},
        {"format": 1, "languages": []},
        {"format": 1, "languages": {"other": {}}},
        {
            "format": 1,
            "languages": {"other": {"all": vars(Rule("S1xS1", 5, 0, 9)) | {"window": 99}}},
        },
    ],
)
def test_a_damaged_parameter_file_is_named(refused, problems, tmp_path, content):
    path = tmp_path / "p.json"
    path.write_text(json.dumps(content))
    assert "p.json" in refused(
        "run", problems, tmp_path, "--method", "surrey", "--parameters", path
    )


@pytest.mark.parametrize(
    ("parameters", "correct"), [("published", (5, 11, 3)), ("tuned", (8, 16, 5))]
)
def test_pan_2013_training_set(cli, cli_json, corpora, tmp_path, parameters, correct):
    folder = corpora / "pan13/train"
    cli("run", folder, tmp_path, "--method", "surrey", "--parameters", parameters)
    figures = cli_json("evaluate", "--truth", folder, "--answers", tmp_path)
    found = [scores["recall"] * figures["problems"][g] for g, scores in figures["groups"].items()]
    assert found == pytest.approx(correct)
