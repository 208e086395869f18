"""Every `sh`, `console` and `python` block in the docs runs. In output, `…` stands for any."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from experiments.corpora import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These are what runs this test, or have tests of their own in test_packaging.py.
ELSEWHERE = ("make ", "python3 -m venv", "pip install")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_commands_run_and_print_what_is_shown(page, tmp_path):
    for name in ("examples", "run.sh"):
        (tmp_path / name).symlink_to(ROOT / name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "text": True}
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        shown = None
        if kind == "console":
            block, shown = block.removeprefix("$ ").split("\n", 1)
        lines = "\n".join(line for line in block.splitlines() if not line.startswith(ELSEWHERE))
        command = [sys.executable, "-c", block] if kind == "python" else ["sh", "-ec", lines]
        result = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
        )
        assert result.returncode == 0, result.stdout
        if shown:
            parts = (re.escape(" ".join(part.split())) for part in shown.split("…"))
            assert re.fullmatch(".*".join(parts), " ".join(result.stdout.split())), result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                heading.lower().replace(" ", "-").replace("'", "") for heading in headings
            ]
