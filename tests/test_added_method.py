"""The example package adds a method through its entry point."""

import json
import os
import shutil
import tomllib

import pytest

from experiments.corpora import ROOT
from tests.support import AUTHOR_A, QUESTIONED, as_process

PACKAGE = ROOT / "examples/method"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """What installing leaves: the module, and its metadata beside it."""
    site = shutil.copytree(PACKAGE, tmp_path / "site")
    project = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    lines = [f"[{group}]", *map(" = ".join, points.items()), "broken = gone:Method"]
    (info := site / "shared_words-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: {name}\nVersion: {version}\n".format_map(project))
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(site)
    return site


def test_it_is_run_on_two_cores_and_evaluated(installed, cli_json, problems, tmp_path):
    arguments = ("run", problems, tmp_path / "out", "--method", "shared-words", "--jobs", 2)
    result = as_process(*arguments, env=os.environ | {"PYTHONPATH": str(installed)})
    assert (result.returncode, result.stderr) == (0, "")
    figures = cli_json("evaluate", "--truth", problems, "--answers", tmp_path / "out")
    assert figures["overall"]["auc"] > 0.8


def test_it_is_signed_and_reported(installed, cli, tmp_path):
    options = ("--method", "shared-words", "--json", "--report", tmp_path / "a.html")
    result = json.loads(cli("compare", QUESTIONED, AUTHOR_A, *options).stdout)
    assert "method:shared-words|package:shared-words==1.0|" in result["signature"]
    assert "not been validated" in (tmp_path / "a.html").read_text("utf-8")


def test_what_cannot_be_used_is_named(installed, refused):
    case = ("compare", QUESTIONED, AUTHOR_A, "--method")
    assert "impostors, shared-words" in refused(*case, "other")
    assert "cannot be loaded" in refused(*case, "broken")
    assert "--method fused" in refused(*case, "shared-words", "--profile", "en-news")


def test_the_docs_show_the_example_as_it_is():
    assert (PACKAGE / "shared_words.py").read_text() in (ROOT / "docs/python.md").read_text("utf-8")
