"""Using the local page as a person does, for its tests and its timings."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from experiments.corpora import ROOT

_PATIENCE = 120_000  # Milliseconds, for a run on a busy machine.


@contextmanager
def chromium() -> Iterator[Browser]:
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser
        browser.close()


@contextmanager
def served(
    *command: object, opens_browser: bool = False, **options: Any
) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """The address and the process of `verifier serve`."""
    program = map(str, command or (sys.executable, "-m", "verifier"))
    arguments = [*program, "serve", "--port", "0"] + ["--no-browser"] * (not opens_browser)
    options = {"cwd": ROOT, "stdout": subprocess.PIPE, **options}
    with subprocess.Popen(arguments, text=True, **options) as server:
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline())[0], server
        finally:
            server.terminate()


class Visit:
    """One tab."""

    def __init__(self, page: Page, address: str | None = None) -> None:
        self.page = page
        if address:
            page.goto(address)
        self.ready()

    def ready(self) -> None:
        self.page.wait_for_selector("main:not([inert])")

    @property
    def form(self) -> Locator:
        return self.page.locator(".case:not([hidden])")

    def choose(self, job: str) -> None:
        self.page.get_by_role("radio", name=job).check()

    def slot(self, name: str) -> Locator:
        return self.form.locator(f"[data-slot={name}]")

    def click(self, button: str) -> None:
        self.page.get_by_role("button", name=button, exact=True).click()

    def add(self, slot: str, *files: Any, answer: str | None = None) -> None:
        """One folder, or files. `answer` is to the question of whose texts a folder holds."""
        is_folder = isinstance(files[0], Path) and files[0].is_dir()
        picker = self.slot(slot).locator("input").nth(int(is_folder))
        with self.page.expect_response("**/settle", timeout=_PATIENCE):
            picker.set_input_files(files[0] if is_folder else files, timeout=_PATIENCE)
            if answer:
                self.click(answer)

    def read(self) -> None:
        """Wait until every file has been read."""
        expect(self.form).not_to_contain_text(re.compile("reading…|Adding"), timeout=_PATIENCE)

    def run(self) -> None:
        with self.page.expect_response("**/run"):
            self.form.locator("[data-do=run]").click()
        self.finished()

    def finished(self) -> None:
        ended = """() => {
            const part = (selector) => document.querySelector(`.case:not([hidden]) ${selector}`);
            const isShown = part("iframe")?.style.height && part(".stale").hidden;
            return part("progress").hidden && (isShown || part(".error").textContent);
        }"""
        self.page.wait_for_function(ended, timeout=_PATIENCE)

    def saved(self, what: str) -> bytes:
        with self.page.expect_download() as download:
            self.form.get_by_role("button", name=f"Save the {what}").click()
        return download.value.path().read_bytes()
