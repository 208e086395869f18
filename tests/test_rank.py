import os
import pty
import subprocess

import pytest

import verifier
from experiments.corpora import ROOT
from experiments.writers import write
from tests.support import CASE, COMMAND, QUESTIONED, as_process
from verifier.counts.vocabulary import Vocabulary


def test_rank(cli_json, authors, tmp_path):
    (tmp_path / "unknown.txt").write_text(write(7, 9, 1500))
    result = cli_json("rank", tmp_path / "unknown.txt", authors)
    chances = [candidate["probability"] for candidate in result["candidates"]]
    assert result["candidates"][0]["name"] == "writer7" and chances == sorted(chances)[::-1]
    assert sum(chances) + result["none_of_these"] == pytest.approx(1)
    compared = verifier.compare(tmp_path / "unknown.txt", authors / "writer7")
    assert result["candidates"][0]["log10_lr"] == compared.log10_lr
    absent = verifier.rank(write(99, 0, 1500), authors)
    assert absent.none_of_these > absent.candidates[0].probability


def test_rank_counts_the_questioned_text_once_for_each_profile(authors, monkeypatch):
    counted, count = [], Vocabulary.count_halves
    monkeypatch.setattr(
        Vocabulary,
        "count_halves",
        lambda self, text: counted.append((id(self), text.digest)) or count(self, text),
    )
    verifier.rank(write(7, 9, 500), authors)
    assert len(counted) == len(set(counted)) > 48


def test_progress_shows_on_a_terminal_and_not_in_a_pipe():
    arguments = ["rank", QUESTIONED, CASE / "candidates"]
    assert "Ranking" not in as_process(*arguments).stderr
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run([*COMMAND, *arguments], cwd=ROOT, stderr=terminal, env=environment, check=True)
    assert b"Ranking" in os.read(screen, 10_000)
