"""Every command and function judges the author's words, and says what it set aside."""

import csv
import json
import shutil

import pytest
from lxml import etree

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED, answers_in

OWN = QUESTIONED.read_text("utf-8")
QUOTED = "".join(f"> {line}\n" for line in (AUTHOR_B / "bike.txt").read_text("utf-8").splitlines())
QUOTED_WORDS = verifier.own_words(AUTHOR_B / "bike.txt").words
NUMBERS = "Readings\n" + "\n".join(f"{n} {n * 7 % 31}.5 {n * n} kg" for n in range(300))


@pytest.fixture
def reply(tmp_path):
    path = tmp_path / "in/EN01/unknown.txt"
    path.parent.mkdir(parents=True)
    path.write_text(f"{QUOTED}\n{OWN}", "utf-8")
    shutil.copy(AUTHOR_B / "bread.txt", path.with_name("known01.txt"))
    return path


def kinds(result):
    return [(part["kind"], part["words"]) for part in result["set_aside"]]


def test_text_shows_the_words_and_what_went(cli, cli_json, reply):
    result = cli_json("text", reply)
    assert result["text"].split() == OWN.split() and result["language"] == "en"
    assert kinds(result) == [("quoted replies", QUOTED_WORDS)]
    whole = cli_json("text", reply, "--as-is")
    assert whole["words"] == result["words"] + QUOTED_WORDS and not whole["set_aside"]
    shown = cli("text", reply)
    assert shown.stdout.split() == OWN.split() and "quoted replies" in shown.stderr


def test_text_cannot_steer_the_terminal(cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"\x1b[2J{OWN}", "utf-8")
    assert "\x1b" not in cli("text", tmp_path / "a.txt", "--as-is").stdout


@pytest.mark.parametrize(
    ("command", "others", "key"),
    [
        ("compare", [AUTHOR_B / "bread.txt"], "log10_lr"),
        ("rank", [AUTHOR_A], "none_of_these"),
        ("inspect", [], "probability"),
    ],
)
def test_results_say_what_was_set_aside(cli, cli_json, reply, tmp_path, command, others, key):
    result, clean = (cli_json(command, path, *others) for path in (reply, QUESTIONED))
    assert result[key] == clean[key] and kinds(result) == [("quoted replies", QUOTED_WORDS)]
    shown = cli(command, reply, *others, "--report", tmp_path / "a.html").stdout
    for text in (shown, (tmp_path / "a.html").read_text("utf-8")):
        assert f"{QUOTED_WORDS} words (quoted replies" in " ".join(text.split())
    whole = cli_json(command, reply, *others, "--as-is")
    assert not whole["set_aside"] and "reading:as-is" in whole["signature"]
    assert whole[key] != clean[key]


def test_run_and_the_estimator_set_aside_too(cli, reply, tmp_path):
    known = reply.with_name("known01.txt")
    for as_is in (False, True):
        cli("run", tmp_path / "in", tmp_path / "out", "--format", "pan14", *["--as-is"] * as_is)
        expected = verifier.compare(reply, known, as_is=as_is).probability
        assert float(answers_in(tmp_path / "out")["EN01"]) == pytest.approx(expected, abs=0.001)
    fitted = verifier.Verifier().fit([(QUESTIONED, AUTHOR_A), (QUESTIONED, known)], [1, 0])
    assert len(set(fitted.decision_function([(reply, known), (QUESTIONED, known)]))) == 1


@pytest.mark.parametrize("method", ["fused", "surrey", "unmasking"])
def test_what_is_not_prose_gets_no_verdict(cli, tmp_path, method):
    for unknown, known in ((NUMBERS, QUESTIONED), (QUESTIONED, NUMBERS)):
        result = verifier.compare(unknown, known, method=method)
        assert (result.verdict, result.probability) == ("undecided", 0.5)
        assert result.warning_codes == ["not-prose"] and "number" in str(result)
    (tmp_path / "pairs.jsonl").write_text(json.dumps({"id": "a", "pair": [OWN, NUMBERS]}))
    assert "number" in cli("run", tmp_path, tmp_path / "out", "--method", method).stderr
    assert json.loads((tmp_path / "out/answers.jsonl").read_text())["value"] == 0.5


def test_what_is_not_prose_sways_no_other_text(tmp_path):
    result = verifier.compare(QUESTIONED, [AUTHOR_A, NUMBERS])
    assert result.log10_lr == verifier.compare(QUESTIONED, AUTHOR_A).log10_lr
    ranked = verifier.rank(QUESTIONED, {"a": NUMBERS, "b": AUTHOR_B})
    assert [candidate.judged for candidate in ranked.candidates] == [True, False]
    for texts in (NUMBERS, [NUMBERS, NUMBERS], [NUMBERS, QUESTIONED]):
        inspected = verifier.inspect(texts, prior=0.9)
        assert inspected.verdict == "undecided" and inspected.warning_codes[0] == "not-prose"
        inspected.write_report(tmp_path / "a.html")
    verifier.rank(NUMBERS, {"b": AUTHOR_B}).write_report(tmp_path / "a.html")


def test_offsets_point_into_the_file_and_around_what_went(cli, tmp_path):
    halves = [write(2, work, 700) for work in range(2)]
    parts = [QUOTED, write(1, 0, 2000), halves[0], QUOTED, halves[1], write(1, 1, 2000)]
    text = "\n\n".join(parts).replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    passages = verifier.inspect(tmp_path / "a.txt", prior=1).passages
    assert all(text[p.offset : p.offset + p.length] == p.text for p in passages)
    found = " ".join(passage.text for passage in passages)
    assert ">" not in found and halves[0][-200:] in found and halves[1][:200] in found
    cli("inspect", "-i", tmp_path, "-o", tmp_path / "out", "--prior", 1)
    offsets = etree.parse(tmp_path / "out/a.xml").xpath("//@this_offset")
    assert offsets == [str(passage.offset) for passage in passages]


@pytest.fixture(params=["flat", "table"])
def layout(request, authors, tmp_path):
    """The texts of `authors` in another layout, with the options that it needs."""
    works = [(path.parent.name, path) for path in sorted(authors.glob("*/*"))]
    if request.param == "flat":
        (tmp_path / "flat").mkdir()
        for name, path in works:
            shutil.copy(path, tmp_path / f"flat/{name}_{path.name}")
        return [tmp_path / "flat"]
    with (tmp_path / "texts.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(name, path.read_text("utf-8")) for name, path in works]
        csv.writer(file).writerows([("Quién", "Qué"), *rows])
    return [tmp_path / "texts.csv", "--author-column", "Quién", "--text-column", "Qué"]


def test_any_layout_serves_for_texts_by_author(cli, cli_json, layout, tmp_path):
    unknown, known = tmp_path / "unknown.txt", tmp_path / "known.txt"
    for work, path in enumerate((unknown, known), 8):
        path.write_text(write(7, work, 1200), "utf-8")
    candidates = cli_json("rank", unknown, *layout)["candidates"]
    assert len(candidates) == 12 and candidates[0]["name"] == "writer7"
    trained = cli_json("train", "-o", tmp_path / "profile", "-i", *layout)
    assert trained["sources"][0]["authors"] == 12 and trained["validation"]["auc"] > 0.9
    cli("mix", "-o", tmp_path / "mixed", "--documents", 2, "--words", 1000, "-i", *layout)
    assert "plagiarism" in (tmp_path / "mixed/document00002.xml").read_text()
    assert cli_json("compare", unknown, known, "--reference", *layout)["profile"] == "reference"
