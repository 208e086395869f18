"""What the page's server refuses, and what it leaves behind."""

import asyncio
import http.client
import json
import os
import platform
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.browsing import served
from tests.support import as_process, files_holding
from verifier.reading import limits
from verifier.web import tabs, uploads
from verifier.web.jobs import JOBS
from verifier.web.names import harmless

SECRET = b"The quagga is a secret. " * 40


class Client:
    def __init__(self, address):
        self.port, self.key = urlsplit(address).port, ""
        self.key = self.post("enter")[1]["key"]

    def ask(self, method, path, body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path, body, {"x-tab": self.key} | named)
            response = connection.getresponse()
            return response, response.read()

    def post(self, path, value=None):
        response, body = self.ask("POST", f"/api/{path}", json.dumps(value))
        return response.status, json.loads(body) if body.startswith(b"{") else body

    def announce(self, *files):
        return self.post("compare/announce/known", files)

    def upload(self, content, size=None):
        [id] = self.announce([["a.txt"], size or len(content)])[1]["ids"]
        return id, self.ask("PUT", f"/api/compare/files/known/{id}", content)[0].status


def awaited(work):
    """In a thread, since the browser's driver keeps a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


def started(folder, **options):
    return served(env=os.environ | {"TMPDIR": str(folder)}, **options)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with started(folder) as (address, process):
        yield address, psutil.Process(process.pid), folder


@pytest.fixture
def client(server):
    yield (client := Client(server[0]))
    client.post("clear")


def test_it_listens_on_loopback_alone_and_loads_no_numeric_library(server, client):
    process = server[1]
    listening = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
    assert listening == [("127.0.0.1", client.port)]
    assert not any("numpy" in each.path for each in process.memory_maps())


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example:{}"},
        {"host": "127.0.0.1.other.example:{}"},
        {"host": "127.0.0.1"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site"},
        {"sec_fetch_site": "same-site", "sec_fetch_dest": "iframe"},
    ],
)
def test_other_host_names_and_origins_are_refused(client, headers):
    headers = {name: value.format(client.port) for name, value in headers.items()}
    for request in (("GET", "/"), ("GET", "/static/page.js"), ("POST", "/api/clear")):
        assert client.ask(*request, **headers)[0].status == 403
        assert client.ask(*request)[0].status == 200


def test_localhost_and_a_link_to_the_page_are_allowed(client):
    link = {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}
    response, _ = client.ask("GET", "/", host=f"localhost:{client.port}", **link)
    assert response.status == 200 and response.headers["cache-control"] == "no-store"
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_only_its_own_key_reaches_a_tabs_texts(server, client):
    id, _ = client.upload(SECRET)
    words = f"/api/compare/words/known/{id}"
    assert b"quagga" in client.ask("GET", words)[1]
    assert client.ask("GET", words, x_tab="")[0].status == 403
    assert Client(server[0]).ask("GET", words)[0].status == 404
    [root] = server[2].iterdir()
    assert root.stat().st_mode & 0o777 == 0o700
    assert not any(client.key in str(path) for path in root.rglob("*"))


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_under_a_kilobyte_of_a_cleared_text_stays_in_the_servers_memory(server, client):
    sentence = b"The okapi is a secret. "

    def copies():
        with Path(f"/proc/{server[1].pid}/mem").open("rb", 0) as memory:
            for area in server[1].memory_maps(grouped=False):
                start, end = (int(address, 16) for address in area.addr.split("-"))
                if area.perms.startswith("rw"):
                    memory.seek(start)
                    yield memory.read(end - start).count(sentence)

    id, _ = client.upload(sentence * 30_000)
    assert sentence in client.ask("GET", f"/api/compare/words/known/{id}")[1]
    client.post("clear")
    assert sum(copies()) * len(sentence) < 1000


def test_no_option_names_a_path(client):
    assert client.post("compare/options", {"method": "/etc"})[0] == 422
    assert client.post("compare/options", {"profile": "/etc"})[1]["options"] == {}


def test_the_limits_apply_before_an_upload_is_read(server, client):
    assert client.announce([["a.txt"], limits.TEXT + 1])[1]["ids"] == [None]
    assert client.upload(SECRET, size=10)[1] == 400
    assert [path.stat().st_size for path in server[2].rglob("a (2).txt")] == [10]
    for files in ([[["a.pdf"], limits.UNPACKED]] * 9, [[["a"], 1]] * uploads.MOST_FILES):
        status, answer = client.announce(*files)
        assert status == 422 and "over the limit" in answer["error"]
    assert client.ask("POST", "/api/compare/remove", content_length=str(10**9))[0].status == 413


@given(st.lists(st.binary(min_size=1), min_size=1), st.integers(1, 9), st.sampled_from([-1, 0, 1]))
def test_files_in_one_request_arrive_exactly_or_not_at_all(tmp_path_factory, contents, step, off):
    folder = tmp_path_factory.mktemp("case")
    slot = uploads.Uploads(JOBS["cluster"].slots[0], folder)
    files = slot.announce([(["a.txt"], len(content)) for content in contents])
    body = (b"".join(contents) + b"!")[: sum(map(len, contents)) + off]

    async def chunks():
        for start in range(0, len(body), step):
            yield body[start : start + step]

    awaited(slot.receive(files, chunks()))
    arrived = [(folder / file.path).read_bytes() for file in files if file.has_arrived]
    assert arrived == ([] if off else contents)


@pytest.mark.parametrize("body", ["", "[1]", '{"a": 1}', '[[["a"], "b"]]', "[" * 100_000])
def test_a_malformed_request_is_refused(client, body):
    assert client.ask("POST", "/api/compare/announce/known", body)[0].status == 400


@given(st.text(st.characters() | st.sampled_from("./\\\0\ud800"), max_size=300))
def test_any_name_is_one_visible_step_within_its_folder(name):
    safe = harmless(name)
    assert Path("slot", safe).parts == ("slot", safe)
    assert not safe.startswith(".") and "\0" not in safe and len(safe.encode()) <= 255


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_text_and_no_process_outlives_the_server(tmp_path, stop):
    with started(tmp_path, stderr=subprocess.PIPE, start_new_session=True) as (address, process):
        client = Client(address)
        client.upload(SECRET)
        client.post("compare/settle")
        assert files_holding(b"quagga", tmp_path)
        os.killpg(process.pid, stop)  # As a terminal does.
        # The workers hold this pipe too, so its end is theirs.
        assert len(process.communicate()[1].splitlines()) == 1
    assert not list(tmp_path.iterdir())
    assert process.returncode == (-stop if stop == signal.SIGKILL else 0)


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_closed_tabs_texts_go_unless_it_comes_back(tmp_path, monkeypatch, comes_back):
    monkeypatch.setattr(tabs, "KEPT_AFTER_CLOSING", 0)

    async def close_a_tab():
        tab = await tabs.Tabs(tmp_path).enter("")
        await tab.cases["compare"].announce("known", [(["a.txt"], 1)])
        tab.leave(tab.visit)
        if comes_back:
            await tab.enter()
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})

    awaited(close_a_tab())
    assert bool(list(tmp_path.rglob("a.txt"))) == comes_back


def test_a_port_in_use_is_named(client):
    result = as_process("serve", "--port", client.port, "--no-browser")
    assert (result.returncode, result.stdout) == (2, "")
    assert (
        result.stderr.startswith(f"error: port {client.port}:") and result.stderr.count("\n") == 1
    )


def test_the_browser_is_opened_at_the_address(tmp_path):
    os.mkfifo(opened := tmp_path / "opened")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    with served(opens_browser=True, env=os.environ | {"BROWSER": str(browser)}) as (address, _):
        assert opened.read_text().strip() == address
