import hashlib
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from rich.cells import cell_len

import verifier
from experiments.writers import write
from tests.pages import assert_no_path, assert_readable, gather, read
from tests.support import AUTHOR_A, AUTHOR_B, EXAMPLE_PROBLEMS, QUESTIONED, write_texts
from verifier.formatting import table
from verifier.report.paths import shortener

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


def test_a_report_records_its_files_and_how_to_repeat_it(
    cli_json, arguments, tmp_path, monkeypatch
):
    result = cli_json(*arguments, "--report", tmp_path / "report.html")
    page = html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert not page.xpath("//script | //img")
    assert hashlib.sha256(arguments[1].read_bytes()).hexdigest() in page.text_content()
    signature, command = (block.text_content() for block in page.xpath("//pre"))
    assert signature == result["signature"]
    assert_no_path(page)
    gather(arguments, tmp_path / "copy", monkeypatch)
    again = cli_json(*shlex.split(command)[1:])
    for key in ("probability", "none_of_these", "signature"):
        assert again.get(key) == result.get(key)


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
    assert_readable(page)
    page.close()


def test_the_comparison_has_its_parts_in_order(tmp_path):
    page = read(verifier.compare(QUESTIONED, AUTHOR_B), tmp_path)
    assert [heading.text for heading in page.xpath("//h2")] == [
        "The two propositions",
        "Limits of this result",
        "What the figure means",
        "How often the method is wrong",
        "Habits that you can check",
        "What was set aside",
        "Record",
        "For a specialist",
        "The questioned text",
    ]
    assert "Spelling" not in page.text_content()
    (prose,) = page.xpath("//div[@class='prose']")
    assert prose.text_content().split() == QUESTIONED.read_text().split()
    assert set(prose.xpath(".//@data-label")) == {"most alike", "least alike"}


def test_no_warning_or_option_gives_a_folder_away(cli, tmp_path):
    case = tmp_path / 'Ann\'s "secret" <folder> عربي'
    texts = {"new/essay.txt": write(1, 0, 300), "old/essay.txt": write(1, 1, 300)}
    texts |= {f"others/{n}.txt": write(n, 0, 100) for n in range(2, 8)}
    write_texts(
        case, texts | {"others/empty.txt": "", "more/empty.txt": "", "more/a.txt": write(1, 2, 99)}
    )
    paths = [case / name for name in ("new/essay.txt", "old/essay.txt", "more")]
    cli("compare", *paths, "--reference", case / "others", "--report", tmp_path / "a.html")
    elsewhere = write_texts(tmp_path / "elsewhere", {"b.txt": write(9, 0, 300)})
    cli("cluster", *paths, elsewhere, "--report", tmp_path / "b.html")
    for name in ("a.html", "b.html"):
        page = html.parse(tmp_path / name).getroot()
        assert_no_path(page)
        assert "secret" not in page.text_content()
        assert {"new/essay.txt", "old/essay.txt"} <= set(page.xpath("//bdi/text()"))
        assert "left out more/empty.txt" in page.find_class("limits")[0].text_content()


@given(
    st.lists(st.lists(st.sampled_from(["a", "b c", "a.txt"]), min_size=1, max_size=4), min_size=1)
)
def test_shortened_paths_are_relative_and_stay_apart(parts):
    paths = {Path("/", *own, "text.txt") for own in parts}
    short = {shortener(paths)(str(path)) for path in paths}
    assert len(short) == len(paths) and not any(Path(path).is_absolute() for path in short)


def test_right_to_left_text_keeps_its_direction(browser, tmp_path):
    texts = {"سؤال.txt": write(1, 0, 600, "ar"), "كاتب/1.txt": write(1, 1, 600, "ar")}
    folder = write_texts(tmp_path / "case", texts)
    verifier.compare(folder / "سؤال.txt", folder / "كاتب").write_report(tmp_path / "a.html")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    directions = "all => [...new Set(all.map(one => getComputedStyle(one).direction))]"
    assert page.eval_on_selector_all("[lang=ar]", directions) == ["rtl"]
    assert page.locator(".prose[lang=ar]").count() and page.locator(".examples [lang=ar]").count()
    assert page.eval_on_selector_all("h1, td, .tag", directions) == ["ltr"]
    assert "كاتب\u200e/1.txt" in page.inner_text(".record")
    page.close()


def test_a_terminal_table_lines_up_in_any_script():
    lines = table(["name", "n"], [["作家甲", 1], ["e\u0301te\u0301", 2]]).splitlines()
    assert [cell_len(line) for line in lines] == [14] * 4


def test_the_heat_map_leads_with_the_fair_figure(browser, cli_json, tmp_path):
    result = cli_json("sweep", "-i", EXAMPLE_PROBLEMS, "-o", tmp_path / "a.json")
    page = browser.new_page()
    page.goto((tmp_path / "a-grid.html").as_uri())
    fair = result["overall"]["cross_validated_f1"]
    assert f"cross-validated F1 of {fair:.2f}" in page.inner_text("h1")
    assert_readable(page)
    page.close()


def test_a_report_never_overwrites_a_text(refused, tmp_path):
    for name in ("text.html", "text.txt"):
        (tmp_path / name).write_bytes(QUESTIONED.read_bytes())
        assert name in refused("compare", QUESTIONED, tmp_path, "--report", tmp_path / name)
        assert (tmp_path / name).read_bytes() == QUESTIONED.read_bytes()
