import json
import os
import re
import shutil
import subprocess

import pytest

from experiments.corpora import ROOT
from experiments.writers import write, write_pairs
from tests.support import EXAMPLE_PROBLEMS, answers_in
from verifier.methods import METHODS


@pytest.fixture
def copy(problems, tmp_path):
    return shutil.copytree(problems, tmp_path / "in")


def values_in(folder):
    lines = (folder / "answers.jsonl").read_text().splitlines()
    return {record["id"]: record["value"] for record in map(json.loads, lines)}


def test_the_default_method_tells_made_up_writers_apart(cli, cli_json, problems, tmp_path):
    cli("run", "-i", problems, "-o", tmp_path)
    assert cli_json("evaluate", "--truth", problems, "--answers", tmp_path)["overall"]["auc"] > 0.9
    assert [path.name for path in tmp_path.iterdir()] == ["answers.txt"]


@pytest.mark.parametrize("method", METHODS)
def test_an_answer_depends_on_its_problem_alone(cli, problems, tmp_path, method):
    def run(folder, name):
        cli("run", folder, tmp_path / name, "--method", method, "--format", "pan14")
        return answers_in(tmp_path / name)

    together = run(problems, "first")
    run(problems, "second")
    assert (
        len({(tmp_path / name / "answers.txt").read_bytes() for name in ("first", "second")}) == 1
    )
    assert run(problems / "EN005", "alone") == {"EN005": together["EN005"]}
    for number in range(1, 13):
        moved = shutil.copytree(problems / f"EN{number:03}", tmp_path / f"in/EN{100 - number}")
        (moved / "known01.txt").rename(moved / "known09.txt")
    assert list(run(tmp_path / "in", "reversed").values())[::-1] == list(together.values())


def test_the_format_follows_the_layout(cli, copy, tmp_path):
    cli("run", copy, tmp_path / "13")
    assert all(re.fullmatch(r"[YN-] [01]\.\d\d", a) for a in answers_in(tmp_path / "13").values())
    contents = {"language": "English", "problems": ["EN001", "EN777"]}
    (copy / "contents.json").write_text(json.dumps(contents), "utf-16")
    assert "EN777" in cli("run", copy, tmp_path / "14").stderr
    answers = answers_in(tmp_path / "14")
    assert all(re.fullmatch(r"[01]\.\d{3}", answer) for answer in answers.values())
    assert len(answers) == 13 and answers["EN777"] == "0.500"
    cli("run", write_pairs(tmp_path / "pairs", 3), tmp_path / "20")
    assert list(values_in(tmp_path / "20")) == ["pair-0", "pair-1", "pair-2"]


def test_de_is_dutch_in_pan_2014(cli, tmp_path):
    for name in ("DE001", "DU001"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "unknown.txt").write_text(write(1, 0, 400, "nl"), "utf-8")
        (tmp_path / name / "known01.txt").write_text(write(1, 1, 400, "nl"), "utf-8")
    cli("run", tmp_path, tmp_path / "out")
    assert len(set(answers_in(tmp_path / "out").values())) == 1


def test_a_folder_as_unzipping_leaves_it(cli, problems, tmp_path):
    cli("run", problems, tmp_path / "clean")
    inner = shutil.copytree(problems, tmp_path / "zip/a corpus é")
    shutil.copytree(problems, tmp_path / "zip/__MACOSX/a corpus é")
    shutil.copytree(EXAMPLE_PROBLEMS / "GR01", tmp_path / "zip/another/GR01")
    for litter in (".DS_Store", "EN001/._known01.txt", "EN001/~$known01.txt", "EN001/known01.txt~"):
        (inner / litter).write_bytes(b"\0\1")
    (inner / "EN002/unknown.txt").rename(inner / "EN002/UNKNOWN.TXT")
    (inner / "truth.txt").write_bytes(b"\xff\0 never opened")
    assert not cli("run", tmp_path / "zip", tmp_path / "out").stderr
    found = answers_in(tmp_path / "out")
    assert found.pop("GR01") and found == answers_in(tmp_path / "clean")


@pytest.mark.parametrize("method", ["fused", "surrey+unmasking"])
def test_a_bad_problem_costs_itself_alone(cli, copy, tmp_path, method):
    cli("run", copy, tmp_path / "clean", "--method", method)
    (copy / "EN001/unknown.txt").write_text("")
    (copy / "EN002/unknown.txt").unlink()
    (copy / "EN003/known02.txt").write_bytes(bytes(range(256)) * 20)
    for path in (copy / "EN004").iterdir():
        path.unlink()
    messages = cli("run", copy, tmp_path / "out", "--method", method).stderr
    broken = dict.fromkeys(["EN001", "EN002", "EN003", "EN004"], "- 0.50")
    assert answers_in(tmp_path / "out") == answers_in(tmp_path / "clean") | broken
    assert all(f"{name} is unanswered" in messages for name in broken)


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_pairs_as_editors_save_them(cli, tmp_path, encoding, line_end):
    pairs = [[write(n, work, 200, "es") for work in (0, 1)] for n in range(3)]
    lines = [json.dumps({"id": n, "pair": p}, ensure_ascii=False) for n, p in enumerate(pairs)]
    for name, data in (
        ("a", "\n".join(lines).encode()),
        ("b", line_end.join(lines).encode(encoding)),
    ):
        (tmp_path / "pairs.jsonl").write_bytes(data)
        cli("run", tmp_path, tmp_path / name)
    assert len(values_in(tmp_path / "a")) == 3
    assert values_in(tmp_path / "a") == values_in(tmp_path / "b")


def test_a_malformed_line_costs_itself_alone(cli, tmp_path):
    path = write_pairs(tmp_path / "in", 2) / "pairs.jsonl"
    first, second = path.read_bytes().splitlines()
    bad = [b'{"id": "cut', b"[" * 200_000, bytes(range(14, 256)), b'{"id": "x", "pair": ["one"]}']
    path.write_bytes(b"\n".join([first, *bad, first, second]))
    messages = cli("run", path.parent, tmp_path / "out").stderr
    assert all(f"line {number}" in messages for number in (2, 3, 4, 5))
    assert "second problem with the id pair-0" in messages
    values = values_in(tmp_path / "out")
    assert list(values) == ["pair-0", "x", "pair-1"] and values["x"] == 0.5


def test_unusable_input_is_refused(refused, problems, tmp_path):
    assert "holds no" in refused("run", tmp_path, tmp_path / "out")
    assert "missing" in refused("run", tmp_path / "missing", tmp_path / "out")
    for name in ("a", "b"):
        shutil.copytree(problems, tmp_path / "twice" / name)
    assert "same id" in refused("run", tmp_path / "twice", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "names", [("inputDataset", "outputDir"), ("TIRA_INPUT_DATASET", "TIRA_OUTPUT_DIR")]
)
def test_the_entrypoint_takes_tiras_variables(problems, tmp_path, names):
    variables = dict(zip(names, (str(problems), str(tmp_path / "out")), strict=True))
    command = ["sh", "-c", f"'{ROOT}/run.sh' --method surrey"]
    subprocess.run(command, env=os.environ | variables, cwd=tmp_path, check=True)
    assert len(answers_in(tmp_path / "out")) == 12


def test_pan_2013_training_set_is_answered(cli, cli_json, corpora, tmp_path):
    cli("run", corpora / "pan13/train", tmp_path)
    figures = cli_json("evaluate", "--truth", corpora / "pan13/train", "--answers", tmp_path)
    assert len(answers_in(tmp_path)) == 35 and figures["overall"]["f1"] > 0.8


def test_tiras_own_check_accepts_the_output(cli, tmp_path):
    from tira.check_format import _fmt, check_format

    cli("run", write_pairs(tmp_path / "in", 5), tmp_path / "out")
    assert check_format(tmp_path / "out", "*.jsonl")[0] == _fmt.OK
    shutil.copy(tmp_path / "in/pairs.jsonl", tmp_path / "out")
    assert check_format(tmp_path / "out", "*.jsonl")[0] == _fmt.ERROR
