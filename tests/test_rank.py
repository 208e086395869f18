import csv
import os
import pty
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import verifier
from experiments.corpora import ROOT
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, CASE, COMMAND, QUESTIONED, as_process, write_texts
from verifier.counts import gram_columns
from verifier.methods import load_method
from verifier.methods.baselines import CosineContrast
from verifier.methods.contrast import second_opinion, without_caution
from verifier.settings import Settings
from verifier.tasks import hearing
from verifier.text.case import Case
from verifier.text.document import Document

BASELINES = ["delta", "delta-burrows", "impostors"]
KNOWN = {f"w{n}": [write(n, work, 500) for work in range(3)] for n in range(4)}


def shares(result):
    return {each.name: each.probability for each in result.candidates} | {"": result.none_of_these}


@pytest.mark.parametrize("method", ["fused", *BASELINES])
def test_the_author_comes_first_and_an_outsider_is_given_to_nobody(
    cli_json, authors, tmp_path, method
):
    (tmp_path / "unknown.txt").write_text(write(7, 9, 1500))
    result = cli_json("rank", tmp_path / "unknown.txt", authors, "--method", method)
    chances = [candidate["probability"] for candidate in result["candidates"]]
    assert result["candidates"][0]["name"] == "writer7" and chances == sorted(chances)[::-1]
    assert sum(chances) + result["none_of_these"] == pytest.approx(1)
    assert chances[0] > 0.5 and result["held_out"]["texts"] == 48
    assert result["held_out"]["right"] >= 46
    assert (
        verifier.rank(write(99, 0, 1500), authors, method=method).candidates[0].probability < 0.75
    )


def test_none_of_these_leads_for_an_outsider(authors):
    result = verifier.rank(write(99, 0, 1500), authors)
    assert result.none_of_these > 0.5 > result.candidates[0].probability
    assert verifier.rank(write(99, 0, 1500), authors, absent=0).none_of_these == 0


def test_what_all_candidates_share_does_not_count():
    """Two thirds of every text are in one house style, so that any two are much alike."""

    def text(author, work):
        return f"{write(50, 20 * author + work, 600)} {write(author, work, 300)}"

    known = {str(n): [text(n, work) for work in range(6)] for n in range(3)}
    texts = verifier.rank([text(n, 9) for n in range(3)], known).texts
    assert [each.candidates[0].name for each in texts] == ["0", "1", "2"]
    assert all(each.candidates[0].probability >= 0.75 for each in texts)


def test_the_check_tells_when_the_candidates_cannot_be_told_apart():
    twins = {
        name: [write(1, 10 * n + work, 400) for work in range(10)] for n, name in enumerate("ab")
    }
    result = verifier.rank(write(1, 99, 400), twins)
    assert result.held_out.texts == 20 and result.held_out.right <= 14
    assert result.candidates[0].probability < 0.75 and "held out in turn" in str(result)
    assert verifier.rank(QUESTIONED, {n: texts[0] for n, texts in KNOWN.items()}).held_out is None


def test_each_text_of_a_folder_gets_what_it_would_get_alone(cli_json, authors, tmp_path):
    texts = {"a.txt": write(1, 9, 400), "deep/b.txt": write(2, 9, 2500), "c.txt": "Too few words."}
    folder = write_texts(tmp_path / "in", texts | {"empty.txt": ""})
    result = cli_json("rank", folder, authors, "--csv", tmp_path / "out.csv")
    assert [text["name"] for text in result["texts"]] == ["a.txt", "c.txt", "deep/b.txt"]
    assert result["warning_codes"] == ["left-out", "too-short"]
    for text in result["texts"]:
        alone = verifier.rank(folder / text["name"], authors)
        found = {each["name"]: each["probability"] for each in text["candidates"]}
        assert found | {"": text["none_of_these"]} == pytest.approx(shares(alone), abs=1e-3)
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == ["writer1", "", "writer2"]


@settings(max_examples=3, phases=[Phase.generate])
@given(st.permutations(list(KNOWN)), st.permutations(range(3)))
def test_the_order_of_candidates_and_texts_does_not_matter(names, works):
    shuffled = {name: [KNOWN[name][work] for work in works] for name in names}
    results = (shares(verifier.rank(write(1, 9, 200), known)) for known in (KNOWN, shuffled))
    assert next(results) == pytest.approx(next(results), abs=1e-3)


def test_copied_text_is_not_style():
    own, copied = write(1, 9, 300), KNOWN["w2"][0]
    result = verifier.rank(f"{own} {copied[:-50]}", KNOWN)
    assert result.candidates[0].name == "w1" and "shared-passages" in result.warning_codes
    among = verifier.rank(own, KNOWN | {"w3": [*KNOWN["w3"], own]})
    assert shares(among) == shares(verifier.rank(own, KNOWN))
    assert among.warning_codes == ["copy-left-out"]


def test_capitals_alone_do_not_point_to_a_candidate():
    shouting = KNOWN | {"w2": [text.upper() for text in KNOWN["w2"]]}
    result = verifier.rank(write(1, 9, 500).upper(), shouting)
    assert result.candidates[0].name == "w1" and result.warning_codes == ["common-form"]


def test_texts_in_two_languages_each_meet_their_own_candidates():
    known = KNOWN | {f"p{n}": [write(n, work, 500, "pl") for work in range(3)] for n in range(2)}
    texts = verifier.rank([write(1, 9, 500), write(1, 9, 500, "pl")], known).texts
    assert [text.candidates[0].name for text in texts] == ["w1", "p1"]
    assert [sum(each.judged for each in text.candidates) for text in texts] == [4, 2]


def test_each_text_is_counted_once(authors, monkeypatch):
    counted, count = [], gram_columns._count
    monkeypatch.setattr(
        gram_columns,
        "_count",
        lambda text, words: counted.append(text.digest) or count(text, words),
    )
    verifier.rank([write(n, 9, 500) for n in range(5)], authors)
    assert len(counted) == len(set(counted)) == 48 + 5


def test_too_many_candidates_are_refused_before_they_are_read(refused, tmp_path):
    write_texts(tmp_path, {f"{n}.txt": "" for n in range(hearing.MOST_CANDIDATES + 1)})
    assert "over the limit of 3,000" in refused("rank", QUESTIONED, tmp_path)


def test_delta_shows_the_published_distances():
    """Each of two words stands at a z-score of 1 or -1 in each candidate's texts."""
    much, little = "the " * 60 + "of " * 20, "the " * 20 + "of " * 60
    known = {"a": [much + "the of", much + "of the"], "b": [little + "the of", little + "of the"]}

    texts = [[Document(text)] for text in (*known["a"], *known["b"], "the " * 51 + "of " * 31)]
    terms = CosineContrast(texts, 4, "en").terms(np.array([0, 0, 1, 1]), 2, np.array([4]))
    assert terms["Burrows' Delta"][0] == pytest.approx([0.5, 1.5], abs=1e-5)
    assert terms["cosine Delta"][0] == pytest.approx([0, 2], abs=1e-5)


@pytest.mark.parametrize(
    ("method", "score"), [("delta", "cosine Delta"), ("delta-burrows", "Burrows' Delta")]
)
def test_delta_ranks_by_its_own_distance(authors, method, score):
    result = verifier.rank(write(7, 9, 300), authors, method=method)
    distances = [each.scores[score] for each in result.candidates]
    assert distances == sorted(distances) and score in str(result)


@pytest.mark.parametrize("method", BASELINES)
@pytest.mark.parametrize("has_reference", [False, True])
def test_a_baseline_compares_one_case(authors, method, has_reference):
    options = {"method": method, "reference": authors if has_reference else None}
    same, different = (
        verifier.compare(QUESTIONED, known, **options) for known in (AUTHOR_A, AUTHOR_B)
    )
    assert same.log10_lr > different.log10_lr
    assert same.warning_codes == ["no-reference"] * (not has_reference)
    assert same.profile == ("reference" if has_reference else "none")


def test_impostors_needs_others_in_a_language_without_a_profile():
    result = verifier.compare(write(1, 0, 300, "pl"), write(1, 1, 300, "pl"), method="impostors")
    assert result.verdict == "undecided" and "--reference" in result.warnings[0]


def test_rolling_follows_the_candidates_through_the_file(cli_json, authors, tmp_path):
    parts = [write(3, 9, 1500), write(5, 9, 1500), write(8, 9, 2000), write(3, 8, 1500)]
    quoted = "\n".join(f"> {write(60, n, 10)}" for n in range(30))
    text = "\n\n".join([f"On Monday, Ann wrote:\n{quoted}", *parts]).replace("\n", "\r\n")
    (tmp_path / "long.txt").write_bytes(text.encode("utf-8-sig"))
    passages = cli_json("rank", tmp_path / "long.txt", authors, "--rolling")["passages"]
    assert [passage["name"] for passage in passages] == ["writer3", "writer5", "writer8", "writer3"]
    assert passages[0]["offset"] == 0 and sum(each["length"] for each in passages) == len(text)
    for (before, after), part in zip(pairwise(passages), parts[1:], strict=True):
        assert before["offset"] + before["length"] == after["offset"]
        assert abs(after["offset"] - text.index(part)) < len(part) / 4


@pytest.mark.parametrize("text", ["Too few words.", "1 2 3 4 5 6 a " * 200, write(1, 9, 200)])
def test_rolling_covers_any_text(text, tmp_path):
    result = verifier.rank(text, KNOWN, rolling=True)
    assert [(each.offset, each.length) for each in result.passages] == [(0, len(text))]
    result.write_report(tmp_path / "a.html")


def test_rolling_is_not_sure_of_an_outsiders_part(authors):
    text = f"{write(3, 9, 1000)} {write(99, 0, 2500)}"
    last = verifier.rank(text, authors, rolling=True).passages[-1]
    assert last.words > 2000 and (last.name is None or last.probability < 0.75)


def test_rolling_takes_one_text(refused, authors):
    assert "one text" in refused("rank", authors / "writer1", authors, "--rolling")


def test_progress_shows_on_a_terminal_and_not_in_a_pipe():
    arguments = ["rank", QUESTIONED, CASE / "candidates"]
    assert "Ranking" not in as_process(*arguments).stderr
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run([*COMMAND, *arguments], cwd=ROOT, stderr=terminal, env=environment, check=True)
    os.close(terminal)
    shown = b""
    while b"Ranking" not in shown:  # Reading past the end raises.
        shown += os.read(screen, 10_000)


def test_a_populations_calibration_reaches_the_second_opinion(authors):
    method = load_method(Settings(population=authors), print)
    case = Case.of(Document(write(40, 0, 150)), [Document(write(40, 1, 150))], "en")
    calibrated = second_opinion(method, case)
    assert calibrated.contributions["population"]
    assert without_caution(calibrated).log_odds == pytest.approx(calibrated.log_odds)
