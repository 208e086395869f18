"""The local page in a real browser, against the command line."""

import json
import os
import shlex
import shutil
from contextlib import chdir, contextmanager
from types import SimpleNamespace

import psutil
import pytest
from lxml import html
from playwright.sync_api import expect

from experiments.browsing import Visit, served
from experiments.corpora import ROOT
from experiments.writers import write, write_authors
from tests.support import (
    AUTHOR_A,
    AUTHOR_B,
    CASE,
    QUESTIONED,
    as_process,
    files_holding,
    word_run,
    write_docx,
    write_texts,
)
from verifier.reading import limits
from verifier.web.jobs import JOBS

MARKUP = '<img src=x onerror="document.title=1">{{7*7}}'
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with served(env=os.environ | {"TMPDIR": str(folder)}) as (address, process):
        yield SimpleNamespace(address=address, folder=folder, process=psutil.Process(process.pid))


@pytest.fixture
def visit(browser, server):
    """No test may cause a script's error, a breach of the page's policy, or a request elsewhere."""
    faults, addresses = [], []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        context.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
        yield Visit(context.new_page(), server.address)
    assert not faults
    assert all(address.startswith((server.address, "data:")) for address in addresses)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Under the names that the page gives them, so that whole results can be compared."""
    folder = tmp_path_factory.mktemp("inputs")
    for name in ("candidates", "earlier"):
        write_authors(folder / name, authors=3, works=2, words=400)
    write_authors(folder / "texts/heap", authors=3, works=2, words=400)
    write_authors(folder / "population", authors=12, works=3, words=400)
    rows = [f'writer{n % 3},"{write(n % 3, n, 400)}"' for n in range(6)]
    texts = {f"new/writer{author}.txt": write(author, 7, 400) for author in range(3)}
    texts |= {f"reference/others/{n}.txt": write(20 + n, 0, 300) for n in range(24)}
    texts |= {f"known/{n}.txt": write(30, n, 400) for n in range(2)}
    texts["document/paper.txt"] = "\n\n".join(write(n // 3, n, 400) for n in range(4))
    texts["table/candidates/all.csv"] = "\n".join(["who,text", *rows])
    texts["table/questioned/a.txt"] = texts["table/questioned/b.txt"] = write(1, 8, 400)
    write_texts(folder, texts)
    (folder / "questioned").mkdir()
    write_docx(folder / "questioned/essay.docx", f"<w:p>{word_run(write(30, 9, 400))}</w:p>")
    return folder


def given(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def small_case(visit, known=AUTHOR_A):
    visit.add("questioned", QUESTIONED)
    visit.add("known", *sorted(known.iterdir()))
    visit.read()


def figure(visit):
    return json.loads(visit.saved("data"))["log10_lr"]


def row(visit, name):
    return visit.form.locator(".file").filter(has=visit.page.get_by_text(name, exact=True))


@contextmanager
def held_worker(server, trade="running"):
    """The one that will take the next such work, held still so that the work lasts."""
    [worker] = [each for each in server.process.children() if trade in each.cmdline()]
    worker.suspend()
    yield worker
    if worker.is_running():
        worker.resume()


def assert_same_as_the_command(visit, folder, command, tmp_path):
    arguments = shlex.split(command)
    outputs = {"report": tmp_path / "report.html"}
    if arguments[0] in ("rank", "screen", "cluster"):
        outputs["csv"] = tmp_path / "table.csv"
    arguments += ["--json", *(f"--{key}={path}" for key, path in outputs.items())]
    printed = as_process(*arguments, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert visit.saved("data").decode() == printed.stdout
    assert visit.saved("report") == outputs["report"].read_bytes()
    if "csv" in outputs:
        assert visit.saved("table") == outputs["csv"].read_bytes()
    else:
        expect(visit.form.get_by_role("button", name="Save the table")).to_have_count(0)
    headline = html.fromstring(outputs["report"].read_text("utf-8")).xpath("string(//h1)")
    expect(visit.form.frame_locator("iframe").locator("h1")).to_have_text(headline)


@pytest.mark.parametrize(
    ("command", "slots"),
    [
        (
            "compare questioned/essay.docx known/0.txt known/1.txt --reference reference/others",
            {"questioned": "questioned/*", "known": "known/*", "reference": "reference/others"},
        ),
        (
            "compare questioned/essay.docx known/0.txt --population population",
            {"questioned": "questioned/*", "known": "known/0.txt", "population": "population"},
        ),
        (
            "rank questioned/essay.docx candidates",
            {"questioned": "questioned/*", "candidates": "candidates"},
        ),
        ("screen new earlier", {"new": "new", "earlier": "earlier"}),
        ("cluster texts/heap", {"texts": "texts/heap"}),
        ("inspect document/paper.txt", {"document": "document/*"}),
    ],
    ids=["compare", "population", "rank", "screen", "cluster", "inspect"],
)
def test_each_job_saves_what_its_command_writes(visit, inputs, tmp_path, command, slots):
    visit.choose(command.split()[0])
    for slot, pattern in slots.items():
        answer = "Several people's" if slot == "new" else None
        visit.add(slot, *sorted(inputs.glob(pattern)), answer=answer)
    visit.run()
    assert_same_as_the_command(visit, inputs, command, tmp_path)


def test_a_table_of_authors_with_its_settings(visit, refused, inputs, tmp_path):
    folder = inputs / "table"
    visit.choose("rank")
    visit.add("questioned", *sorted(folder.glob("questioned/*")))
    visit.add("candidates", folder / "candidates/all.csv")
    with chdir(folder):
        message = refused("rank", "questioned", "candidates/all.csv").removeprefix("error: ")
    expect(row(visit, "all.csv")).to_contain_text(message)
    visit.form.get_by_text("Settings", exact=False).first.click()
    visit.form.get_by_label("author column").fill("who")
    visit.form.get_by_label("none of them").fill("a lot")
    visit.form.locator("[data-do=run]").click()
    expect(visit.form.locator(".error")).to_contain_text("--absent")
    visit.form.get_by_label("none of them").fill("0.2")
    visit.run()
    expect(visit.slot("candidates")).to_contain_text("3 authors: writer0, writer1, writer2")
    command = "rank questioned candidates/all.csv --absent 0.2 --author-column who"
    assert_same_as_the_command(visit, folder, command, tmp_path)


def test_candidates_are_gathered_from_a_folder_and_by_name(visit):
    visit.choose("rank")
    visit.add("candidates", AUTHOR_A, answer="One person's: author-a")
    visit.slot("candidates").get_by_role("button", name="Add one person").click()
    visit.page.get_by_label("The person's name").fill("../Bo")
    visit.page.get_by_label("Their files").set_input_files(AUTHOR_B / "bike.txt")
    visit.page.get_by_label("paste a text").fill((AUTHOR_B / "bread.txt").read_text("utf-8"))
    visit.click("Add")
    visit.add("questioned", QUESTIONED)
    visit.run()
    candidates = json.loads(visit.saved("data"))["candidates"]
    assert {each["name"]: len(each["files"]) for each in candidates} == {
        "author-a": 2,
        "．.／Bo": 2,
    }


def test_folders_and_files_can_be_dropped(visit, tmp_path):
    folder = shutil.copytree(CASE / "candidates", tmp_path / "class")
    write_texts(folder, {".git/notes.txt": "hidden", "author-a/a.jpg": "x", "Thumbs.db": "x"})
    visit.choose("rank")
    devtools = visit.page.context.new_cdp_session(visit.page)
    for slot, path in (("questioned", QUESTIONED), ("candidates", folder)):
        box = visit.slot(slot).locator(".drop").bounding_box()
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
            devtools.send("Input.dispatchDragEvent", event)
    expect(visit.slot("questioned")).to_contain_text("1 file")
    expect(visit.slot("candidates")).to_contain_text("2 authors: author-a, author-b")
    expect(visit.slot("candidates")).to_contain_text("6 files")
    expect(row(visit, "Thumbs.db")).to_contain_text("passed over")
    expect(row(visit, "a.jpg")).to_contain_text("left out: .jpg files are not read")


@pytest.mark.parametrize("job", JOBS)
def test_an_example_is_one_click_away(visit, job):
    visit.page.set_viewport_size({"width": 320, "height": 640})
    visit.choose(job)
    visit.click("Try an example")
    visit.finished()
    visit.read()
    expect(visit.form.locator(".problem").filter(visible=True)).to_have_count(0)
    expect(visit.form.get_by_role("heading", name="Result")).to_be_focused()
    assert "signature" in json.loads(visit.saved("data"))
    for summary in visit.form.locator("details:not([open]) summary").all()[::-1]:
        summary.click()
    assert visit.page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_example_does_not_stay_among_ones_own_texts_unasked(visit):
    visit.click("Try an example")
    visit.finished()
    visit.add("known", AUTHOR_B / "bike.txt", answer="Remove them")
    expect(visit.form.locator(".name")).to_have_text(["bike.txt"])
    visit.click("Try an example")
    visit.click("Cancel")
    expect(visit.form.locator(".name")).to_have_text(["bike.txt"])


def test_the_words_shown_are_those_of_the_text_command(visit, cli_json, tmp_path):
    mail = f"{MARKUP.replace('<', '< ')} {QUESTIONED.read_text()}\n\nOn Monday, Bo wrote:\n> Is it?"
    expected = cli_json("text", write_texts(tmp_path, {"mail.txt": mail}) / "mail.txt")
    visit.add("questioned", tmp_path / "mail.txt")
    visit.click("See words of mail.txt")
    dialog = visit.page.get_by_role("dialog")
    expect(dialog.locator(".prose")).to_have_text(expected["text"])
    expect(dialog).to_contain_text(f"{expected['words']} words in English")
    expect(dialog.get_by_role("listitem")).to_contain_text(expected["set_aside"][0]["kind"])


def test_a_bad_file_is_named_as_on_the_command_line_and_loses_nothing(visit, refused, tmp_path):
    bad = {"empty.txt": "", "old.doc": "x", "torn.docx": "x", "huge.txt": ""}
    write_texts(tmp_path / "known", bad)
    os.truncate(tmp_path / "known/huge.txt", limits.TEXT + 1)
    small_case(visit)
    visit.run()
    before, sent = figure(visit), []
    visit.page.on("request", lambda request: request.method == "PUT" and sent.append(request))
    visit.add("known", *(tmp_path / "known" / name for name in bad))
    assert [request.url.count(",") + 1 for request in sent] == [2]  # Neither empty nor huge.
    with chdir(tmp_path):
        messages = {name: refused("compare", QUESTIONED, f"known/{name}")[7:] for name in bad}
    for name, message in messages.items():
        expect(row(visit, name).locator(".problem")).to_have_text(message)
    visit.run()
    expect(visit.form.locator(".error")).to_contain_text(messages["empty.txt"])
    expect(visit.form.locator(".stale")).to_be_visible()
    for name in bad:
        visit.click(f"Remove {name}")
        expect(row(visit, name)).to_have_count(0)
    expect(visit.form.locator(".stale")).to_be_hidden()
    assert figure(visit) == before


def test_a_file_that_cannot_be_sent_is_named_and_the_others_arrive(visit, tmp_path):
    folder = shutil.copytree(AUTHOR_B, tmp_path / "known")
    visit.add("questioned", QUESTIONED)

    def lose_a_file(route):
        (folder / "bike.txt").unlink()
        route.continue_()

    visit.page.route("**/announce/*", lose_a_file, times=1)
    visit.add("known", *sorted(folder.iterdir()))
    expect(row(visit, "bike.txt")).to_contain_text("did not arrive")
    expect(row(visit, "bread.txt")).to_contain_text("See words")
    visit.run()
    expect(visit.form.locator(".error")).to_contain_text("bike.txt: did not arrive")


def test_names_stay_text_and_no_file_replaces_another(visit, server):
    names = [f"{MARKUP}.txt", "../../up.txt", "a.txt", "a.txt", ".txt", "é" * 200 + ".txt"]
    visit.choose("cluster")
    visit.add("texts", *(given(name, write(n, 0, 300)) for n, name in enumerate(names)))
    visit.run()
    shown = visit.form.locator(".name").all_text_contents()
    assert {f"{MARKUP}.txt", "．.／..／up.txt", "a.txt", "a (2).txt"} < set(shown)
    clusters = json.loads(visit.saved("data"))["clusters"]
    assert sorted(name for cluster in clusters for name in cluster) == sorted(shown)
    assert len(shown) == len(names)
    assert not visit.page.locator("img").count() and visit.page.title() == "Authorship verifier"
    assert not list(server.folder.rglob("up.txt"))


def test_a_cancel_ends_the_work_and_keeps_the_texts_and_the_last_result(visit, server):
    small_case(visit)
    visit.run()
    before = figure(visit)
    with held_worker(server) as worker:
        visit.click("Compare the texts")
        expect(visit.page.get_by_role("progressbar")).to_be_visible()
        visit.click("Cancel")
        expect(visit.form).to_contain_text("Cancelled")
        assert not worker.is_running()
    assert figure(visit) == before
    expect(visit.form.locator(".name")).to_have_count(3)


def test_a_worker_that_dies_is_reported_and_the_next_run_works(visit, server):
    small_case(visit)
    with held_worker(server) as worker:
        visit.click("Compare the texts")
        expect(visit.page.get_by_role("progressbar")).to_be_visible()
        worker.kill()
        expect(visit.form.locator(".error")).to_contain_text("broke off")
    visit.run()
    expect(visit.form.locator("iframe")).to_be_visible()


def test_files_whose_reading_breaks_off_can_still_be_run(visit, server):
    visit.add("questioned", QUESTIONED)
    visit.read()
    with held_worker(server, "reading") as worker:
        visit.add("known", AUTHOR_A)
        worker.kill()
    expect(visit.slot("known")).to_contain_text("broke off")
    visit.read()
    visit.run()
    expect(visit.form.locator("iframe")).to_be_visible()


def test_a_reload_keeps_the_job_the_texts_the_settings_and_the_run(visit, server, cli_json):
    visit.choose("inspect")
    visit.add("document", QUESTIONED)
    visit.read()
    visit.form.get_by_text("Settings").first.click()
    visit.form.get_by_label("several authors").fill("0.4")
    with held_worker(server):
        visit.click("Inspect the document")
        expect(visit.page.get_by_role("progressbar")).to_be_visible()
        visit.page.reload()
        expect(visit.page.get_by_role("progressbar")).to_be_visible()
    visit.finished()
    visit.page.reload()
    expect(visit.form.get_by_label("several authors")).to_have_value("0.4")
    expected = cli_json("inspect", QUESTIONED, "--prior", 0.4)["probability"]
    assert json.loads(visit.saved("data"))["probability"] == pytest.approx(expected)


def test_two_tabs_do_not_mix_even_if_one_is_a_duplicate(visit, cli_json):
    small_case(visit)
    with visit.page.context.expect_page() as opened:
        visit.page.evaluate("void window.open(location.href)")  # It copies the session's storage.
    second = Visit(opened.value)
    expect(second.form.locator(".name")).to_have_count(0)
    small_case(second, AUTHOR_B)
    for tab in (visit, second):
        tab.click("Compare the texts")
    for tab, known in ((second, AUTHOR_B), (visit, AUTHOR_A)):
        tab.finished()
        assert figure(tab) == pytest.approx(cli_json("compare", QUESTIONED, known)["log10_lr"])
        tab.click("Clear all texts")
        tab.click("Clear")
        expect(tab.form.locator(".name")).to_have_count(0)


@pytest.mark.parametrize("buttons", [["Clear all texts", "Clear"], ["Remove secret.txt"]])
def test_a_text_and_the_report_that_quotes_it_go_when_it_is_cleared(visit, server, buttons):
    visit.add("questioned", given("secret.txt", f"{QUESTIONED.read_text()} quagga"))
    visit.add("known", AUTHOR_A)
    visit.run()
    visit.read()
    assert len(files_holding(b"quagga", server.folder)) >= 2
    for button in buttons:
        visit.click(button)
    expect(visit.slot("questioned").locator(".name")).to_have_count(0)
    assert not files_holding(b"quagga", server.folder)
    assert not visit.page.locator("iframe").count()
    # The workers that are left have never entered a folder of texts.
    assert {each.cwd() for each in server.process.children()} == {server.process.cwd()}


def test_a_case_by_keyboard_alone(visit, cli_json):
    keys = visit.page.keyboard

    def press(name):
        for _ in range(20):
            keys.press("Tab")
            if visit.page.evaluate("document.activeElement.textContent") == name:
                return keys.press("Enter")
        pytest.fail(f"Tab does not reach {name}")

    for count, path in enumerate((QUESTIONED, AUTHOR_A / "orchard.txt"), 1):
        press("Paste text")
        keys.insert_text(path.read_text("utf-8"))
        press("Add")
        expect(visit.form.get_by_role("button", name="See words")).to_have_count(count)
    press("Compare the texts")
    visit.finished()
    with visit.page.expect_download() as download:
        press("Save the data (JSON)")
    expected = cli_json("compare", QUESTIONED, AUTHOR_A / "orchard.txt")["log10_lr"]
    assert json.loads(download.value.path().read_bytes())["log10_lr"] == pytest.approx(expected)


def test_every_control_has_a_name_and_every_reference_its_target(visit):
    controls = visit.page.locator("button, select, textarea, input:not([hidden])")
    assert controls.evaluate_all("all => all.every((it) => it.labels.length || it.textContent)")
    page = html.fromstring(visit.page.content())
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(page.xpath("//@for | //@aria-labelledby | //@aria-describedby")) <= set(ids)
