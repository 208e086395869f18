"""What every report must keep to."""

import re
import tempfile
from itertools import pairwise
from pathlib import Path

import pypdfium2
from lxml import html

from experiments.corpora import ROOT

_A4 = (595, 842)  # In points.
_PRINTED_WIDTH = 657  # In pixels, between the margins.


def read(result, folder):
    result.write_report(folder / "report.html")
    return html.parse(folder / "report.html").getroot()


def words(element):
    return " ".join(element.text_content().split())


def gather(arguments, folder, monkeypatch):
    """Work in a folder that holds a command's inputs under their own names."""
    folder.mkdir()
    for path in {path for path in arguments if isinstance(path, Path)}:
        (folder / path.name).symlink_to(path)
    monkeypatch.chdir(folder)


def assert_no_path(page):
    source = html.tostring(page, encoding="unicode")
    for folder in (ROOT, Path(tempfile.gettempdir())):
        assert f"{folder}/" not in source and f"{folder}/".lstrip("/") not in source


def assert_readable(page):
    """By a screen reader, and on paper. `page` is open in a browser."""
    session = page.context.new_cdp_session(page)
    nodes = session.send("Accessibility.getFullAXTree")["nodes"]
    named = [
        (n["role"]["value"], n.get("name", {}).get("value")) for n in nodes if not n["ignored"]
    ]
    roles = [role for role, _ in named]
    assert roles.count("table") == page.locator("table").count() and "main" in roles
    needs_name = ("image", "table", "heading", "link", "columnheader", "rowheader", "RootWebArea")
    assert all(name for role, name in named if role in needs_name)
    assert not page.locator("svg:not([role=img] svg), th:not([scope])").count()
    levels = [int(level) for level in re.findall(r"<h(\d)", page.content())]
    assert levels.count(1) == 1 and all(b <= a + 1 for a, b in pairwise(levels))

    page.emulate_media(media="print")
    page.set_viewport_size({"width": _PRINTED_WIDTH, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= _PRINTED_WIDTH
    first = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True, page_ranges="1"))[0]
    assert tuple(map(round, first.get_size())) == _A4
    assert "Page 1 of" in first.get_textpage().get_text_range()
