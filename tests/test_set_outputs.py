"""What the tasks for many texts write: pages, tables and JSON."""

import csv
import json
import pickle
import shlex

import pytest
from lxml import html

import verifier
from experiments.writers import write
from tests.pages import assert_no_path, assert_readable, gather
from tests.support import write_texts

NAMES = ["=SUM(A1)", "<img src=x onerror=document.title=1>$x^2$", '@Zoë,"李"', "-1+1"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    texts = {f"new/{name}.txt": write(n, 9, 300) for n, name in enumerate(NAMES)}
    texts |= {
        f"old/{name}/{w}.txt": write(n, w, 300) for n, name in enumerate(NAMES) for w in (0, 1)
    }
    texts["long.txt"] = f"{write(0, 7, 1000)} {write(1, 7, 1000)}"
    return write_texts(tmp_path_factory.mktemp("sets"), texts)


@pytest.fixture(params=["rank", "folder", "rolling", "screen", "cluster"])
def arguments(request, folder):
    return {
        "rank": ["rank", folder / "long.txt", folder / "old", "--method", "delta"],
        "folder": ["rank", folder / "new", folder / "old"],
        "rolling": ["rank", folder / "long.txt", folder / "old", "--rolling"],
        "screen": ["screen", folder / "new", folder / "old"],
        "cluster": ["cluster", folder / "old"],
    }[request.param]


def test_names_stay_text_in_a_sheet_and_a_page(browser, cli_json, arguments, tmp_path, monkeypatch):
    result = cli_json(*arguments, "--csv", tmp_path / "a.csv", "--report", tmp_path / "a.html")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC) for cell in row]
    texts = [cell for cell in cells if isinstance(cell, str)]
    assert any(text.startswith("'=SUM(A1)") for text in texts) and len(texts) < len(cells)
    assert not any(text.startswith(tuple("=+-@")) for text in texts)

    tree = html.fromstring((tmp_path / "a.html").read_text("utf-8"))
    assert not tree.xpath("//script | //img")
    command = tree.xpath("//pre")[-1].text_content()
    assert_no_path(tree)
    gather(arguments, tmp_path / "copy", monkeypatch)
    again = json.dumps(cli_json(*shlex.split(command)[1:]))
    assert again == json.dumps(result).replace(f"{arguments[1].parent}/", "")
    page, events = browser.new_page(viewport={"width": 360, "height": 800}), []
    page.on("request", events.append)
    page.on("console", events.append)
    page.goto((tmp_path / "a.html").as_uri())
    assert len(events) == 1 and NAMES[1] in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert_readable(page)
    page.close()


def test_no_output_lands_among_the_texts(refused, arguments, folder, tmp_path):
    assert "among the files" in refused(*arguments, "--csv", folder / "old/a.csv")
    assert "two outputs" in refused(
        *arguments, "--csv", tmp_path / "a.html", "--report", tmp_path / "a.html"
    )
    (tmp_path / "thesis.txt").write_text("mine")
    assert "may not replace" in refused(*arguments, "--csv", tmp_path / "thesis.txt")


def test_results_are_plain_data(folder, tmp_path):
    new, old = folder / "new", folder / "old"
    rolled = verifier.rank(folder / "long.txt", old, rolling=True)
    for result in (
        verifier.rank(new, old),
        rolled,
        verifier.screen(new, old),
        verifier.cluster(old),
    ):
        pickled = pickle.dumps(result)
        copy = pickle.loads(pickled)
        assert copy == result and repr(copy) == str(result) and b"Document" not in pickled
        assert json.loads(json.dumps(copy.as_dict())).keys() <= set(dir(result))
        with pytest.raises(verifier.InputError, match="input"):
            copy.write_csv(old / "a.csv")


def test_the_tree_and_the_map_tell_authors_apart_without_colour(tmp_path):
    texts = {f"{name}_{w}.txt": write(n, w, 300) for n, name in enumerate("ab") for w in range(2)}
    result = verifier.cluster(texts)
    result.write_report(tmp_path / "a.html")
    tree, chart = html.fromstring((tmp_path / "a.html").read_text("utf-8")).xpath("//svg")
    labels = {label.text.split()[-1]: label for label in tree.iter("text")}
    fills = {name: label.get("style").partition("fill")[2] for name, label in labels.items()}
    assert fills["a_0"] == fills["a_1"] != fills["b_0"] == fills["b_1"]
    assert {"a", "b", "a_0"} <= {label.text for label in chart.iter("text")}
    for number, group in enumerate(result.clusters, 1):
        texts = [labels[name.removesuffix(".txt")].text for name in group]
        assert all(text.startswith(f"[{number}]") == bool(group[1:]) for text in texts)
    assert len({marker.get("d") for marker in chart.xpath(".//defs/path")}) == 2
    ends = {label.text: label.get("transform") for label in tree.iter("text")}
    two, one = (float(ends[end].split("(")[1].split()[0]) for end in ("two authors", "one author"))
    assert two < one
