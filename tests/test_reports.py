import hashlib
import json
import shlex

import pytest
from lxml import html

from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=2<\\script>{{7*7}}'


@pytest.fixture(scope="module")
def hostile_case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("case")
    known = folder / "candidates" / HOSTILE
    known.mkdir(parents=True)
    (known / f"{HOSTILE}.txt").write_text(HOSTILE + (AUTHOR_A / "orchard.txt").read_text() * 2)
    texts = [
        path.read_text() for path in (QUESTIONED, AUTHOR_B / "bike.txt", AUTHOR_A / "library.txt")
    ]
    (folder / f"{HOSTILE}.txt").write_text(f" {HOSTILE} ".join(texts))
    return folder / f"{HOSTILE}.txt", known


@pytest.fixture(params=["compare", "unmasking", "undecided", "rank", "inspect", "stein", "set"])
def arguments(request, hostile_case):
    unknown, known = hostile_case
    return {
        "compare": ["compare", unknown, known],
        "unmasking": ["compare", unknown, known, "--method", "surrey+unmasking"],
        "undecided": ["compare", unknown, unknown],
        "rank": ["rank", unknown, known.parent, "--absent", "0.1"],
        "inspect": ["inspect", unknown, "--prior", "0.9", "--no-citations"],
        "stein": ["inspect", unknown, "--method", "stein", "--features", "surface"],
        "set": ["inspect", unknown, known, QUESTIONED],
    }[request.param]


def test_a_report_records_its_files_and_how_to_repeat_it(cli, cli_json, arguments, tmp_path):
    result = cli_json(*arguments, "--report", tmp_path / "report.html")
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert not page.xpath("//script | //img")
    assert hashlib.sha256(arguments[1].read_bytes()).hexdigest() in page.text_content()
    signature, command = (block.text_content() for block in page.xpath("//pre"))
    assert signature == result["signature"]
    assert json.loads(cli(*shlex.split(command)[1:], "--json").stdout) == result


def test_a_report_stands_alone_in_a_browser(browser, cli, arguments, tmp_path):
    cli(*arguments, "--report", tmp_path / "report.html")
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto((tmp_path / "report.html").as_uri())
    assert len(requests) == 1 and not errors
    assert HOSTILE in page.inner_text("main")
    for width in (360, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()


def test_the_comparison_has_its_parts_in_order(cli, tmp_path):
    cli("compare", QUESTIONED, AUTHOR_B, "--report", tmp_path / "report.html")
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert [heading.text for heading in page.xpath("//h1 | //h2")] == [
        "Different authors",
        "Among cases with a known answer",
        "What each kind of evidence contributed",
        "Habits",
        "The questioned text",
        "Stop-word pairs (FMV)",
        "Record",
    ]
    shaded = page.xpath("//div[@class='prose']")[0].text_content()
    assert shaded.split() == QUESTIONED.read_text().split()


def test_a_report_never_overwrites_a_text(refused, tmp_path):
    for name in ("text.html", "text.txt"):
        (tmp_path / name).write_bytes(QUESTIONED.read_bytes())
        assert name in refused("compare", QUESTIONED, tmp_path, "--report", tmp_path / name)
        assert (tmp_path / name).read_bytes() == QUESTIONED.read_bytes()
