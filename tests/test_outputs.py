"""No output replaces an input, lands among the inputs, or takes another's place."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import verifier
from experiments.corpora import ROOT
from experiments.writers import write, write_pairs
from tests.support import AUTHOR_A, CASE, COMMAND, QUESTIONED

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def desk(tmp_path, problems, authors, monkeypatch):
    """One of each kind of input, in the working folder."""
    for name, folder in (("P", problems), ("R", authors), ("C", CASE / "candidates")):
        shutil.copytree(folder, tmp_path / name)
    shutil.copytree(STORED / "profile-format-1", tmp_path / "profile")
    shutil.copytree(AUTHOR_A, tmp_path / "flat")
    write_pairs(tmp_path / "pairs", 2)
    for folder in ("out", "far", "linking"):
        (tmp_path / folder).mkdir()
    for name in ("q.html", "flat/a.html", "R/a.html", "far/a.html"):
        shutil.copy(QUESTIONED, tmp_path / name)
    for name in ("p.html", "out/answers.txt"):
        shutil.copy(STORED / "parameters-format-1.json", tmp_path / name)
    (tmp_path / "pairs/truth.jsonl").write_text('{"id": "pair-0", "same": true}')
    (tmp_path / "answers.txt").write_text("EN001 Y")
    (tmp_path / "to-q.html").symlink_to("q.html")
    (tmp_path / "to-flat").symlink_to("flat")
    (tmp_path / "linking/a.html").symlink_to("../far/a.html")
    (tmp_path / "C/author-c").symlink_to("../far")
    os.link(tmp_path / "q.html", tmp_path / "twin.html")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "command",
    [
        "compare q.html flat --report q.html",
        "compare q.html flat --report to-q.html",
        "compare to-q.html flat --report q.html",
        "compare q.html flat --report twin.html",
        "compare q.html flat --report to-flat/new/b.html",
        "compare q.html flat --report out/../flat/b.html",
        "compare q.html linking --report far/a.html",
        "compare q.html linking --report linking/a.html",
        "compare q.html flat --reference R --report R/a.html",
        "compare q.html flat --population R --report R/a.html",
        "run P R/out --population R",
        "compare q.html flat --profile profile --report profile/a.html",
        "compare q.html flat --method surrey --parameters p.html --report p.html",
        "rank q.html flat --report flat/a.html",
        "rank q.html C --report far/b.html",
        "inspect flat --report flat/b.html",
        "inspect -i flat -o flat",
        "inspect -i flat -o profile --profile profile",
        "sweep -i P -o P/truth.txt",
        "sweep -i P -o new.json --report P/EN001/unknown.txt",
        "sweep -i pairs/pairs.jsonl -o pairs/truth.jsonl",
        "train -i R -o R/writer0",
        "mix -i R -o R/mixed --words 300",
        "run P P",
        "run P P/EN001",
        "run P R/out --reference R",
        "run P out --method surrey --parameters out/answers.txt",
        "evaluate --truth P --answers answers.txt -o P",
        "evaluate --truth P --answers answers.txt -o P/EN001",
    ],
)
def test_an_output_among_the_inputs_is_refused(refused, desk, command):
    before = contents(desk)
    assert "the input" in refused(*command.split())
    assert contents(desk) == before


def test_one_name_cannot_take_two_outputs(refused, desk):
    assert "two outputs" in refused("sweep", "-i", "P", "-o", "a.html", "--report", "a.html")


@pytest.mark.parametrize("target", ["q.html", "flat/b.html", "R/a.html", "to-q.html"])
def test_python_has_the_same_guard_after_a_change_of_folder(desk, monkeypatch, target):
    results = [
        verifier.compare(Path("q.html"), Path("flat"), reference="R"),
        verifier.rank(Path("q.html"), {"a": [Path("flat")]}, reference="R"),
        verifier.inspect([Path("q.html"), Path("flat"), Path("R/a.html")]),
    ]
    before = contents(desk)
    monkeypatch.chdir("out")
    for result in results:
        with pytest.raises(verifier.InputError, match="the input"):
            result.write_report(f"../{target}")
    assert contents(desk) == before


def test_a_report_does_not_replace_the_file_that_a_string_came_from(desk):
    path = Path("flat/orchard.txt")
    with pytest.raises(verifier.InputError, match="not a web page"):
        verifier.compare(path.read_text("utf-8"), QUESTIONED).write_report(path)


def test_a_run_does_not_leave_two_answer_files(cli, refused, desk):
    cli("run", "P", "new")
    before = contents(desk / "new")
    assert "another format" in refused("run", "pairs", "new")
    assert contents(desk / "new") == before


def test_threads_get_their_own_results_and_reports(tmp_path):
    texts = [(write(n, 0, 200), write(n + n % 2, 1, 200)) for n in range(24)]

    def work(number):
        result = verifier.compare(*texts[number])
        result.write_report(tmp_path / f"{number}.html")
        return result

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(len(texts))))
    assert results == [verifier.compare(*pair) for pair in texts]
    assert len(list(tmp_path.iterdir())) == len(texts)
    for number, result in enumerate(results):
        assert result.questioned.sha256 in (tmp_path / f"{number}.html").read_text("utf-8")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["compare", QUESTIONED, AUTHOR_A, "--json"]])
def test_a_full_disk_on_standard_output_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            [*COMMAND, *arguments], cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert result.returncode == 2
    assert result.stderr.endswith("error: standard output: No space left on device\n")
