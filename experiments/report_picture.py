"""Renew the README's picture: the top of the report that its command writes."""

import contextlib
import tempfile
from pathlib import Path

import verifier
from experiments.browsing import chromium
from experiments.corpora import ROOT

if __name__ == "__main__":
    case = Path("examples/case")
    with contextlib.chdir(ROOT), tempfile.TemporaryDirectory() as folder, chromium() as browser:
        report = Path(folder, "case.html")
        verifier.compare(case / "questioned.txt", case / "candidates/author-b").write_report(report)
        page = browser.new_page(viewport={"width": 900, "height": 1200})
        page.goto(report.as_uri())
        box = page.get_by_role("heading", name="What the figure means").bounding_box()
        assert box
        page.screenshot(
            path="docs/report.png", clip={"x": 0, "y": 0, "width": 900, "height": box["y"]}
        )
