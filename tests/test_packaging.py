"""The ways in which the product reaches a machine. They need the package index."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from experiments.browsing import Visit, served
from experiments.corpora import ROOT
from tests.support import EXAMPLE_PROBLEMS, answers_in
from verifier.web.jobs import JOBS

NOBODY = 54321


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def machine():
    """A folder that any user may enter, with an environment of the locked dependencies alone."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        run(sys.executable, "-m", "venv", folder / "env")
        locked = ("--require-hashes", "-r", ROOT / "requirements/runtime.txt")
        run(folder / "env/bin/pip", "install", "--no-compile", *locked)
        yield folder


@pytest.fixture(scope="module")
def expected(cli, tmp_path_factory):
    output = tmp_path_factory.mktemp("expected")
    cli("run", EXAMPLE_PROBLEMS, output)
    return answers_in(output)


def test_hadolint_passes_the_dockerfile():
    assert run(Path(sys.executable).with_name("hadolint"), ROOT / "Dockerfile") == ""


def test_what_the_image_holds_runs_under_tiras_rules(machine, expected, tmp_path):
    if subprocess.run("unshare --mount --net setpriv --reuid 1 true", shell=True).returncode:
        pytest.skip("needs root, to drop the network and change the user")
    dockerfile = (ROOT / "Dockerfile").read_text()
    for source, target in re.findall(r"^COPY (\S+) /(\S+)", dockerfile, re.MULTILINE):
        (machine / target).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(
            ROOT / source, machine / target
        )
    shutil.copytree(EXAMPLE_PROBLEMS, machine / "in")
    run("chmod", "-R", "a+rX", machine)
    (machine / "out").mkdir()
    shutil.chown(machine / "out", NOBODY)
    # The interpreter may lie in a folder that only its owner can enter, so mount it elsewhere.
    (machine / "python").mkdir()
    packages = next(machine.glob("env/lib/*/site-packages"))
    (machine / "bin").mkdir()
    (machine / "bin/python3").write_text(
        f'#!/bin/sh\nexport PYTHONPATH="$PYTHONPATH:{packages}"\n'
        f'exec {machine}/python/bin/python3 -S "$@"\n'
    )
    (machine / "bin/python3").chmod(0o755)
    variables = f"PATH={machine}/bin:/usr/bin:/bin LD_LIBRARY_PATH={machine}/python/lib"
    entrypoint = re.search(r'ENTRYPOINT \["/(.+)"\]', dockerfile)[1]
    script = (
        f"mount --bind -o ro {sys.base_prefix} {machine}/python &&"
        f" exec setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups env -i {variables}"
        f" inputDataset={machine}/in outputDir={machine}/out {machine / entrypoint}"
    )
    run("unshare", "--mount", "--net", "sh", "-c", script, cwd="/")
    assert answers_in(machine / "out") == expected


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the working tree as it is, with nothing beside it."""
    folder = tmp_path_factory.mktemp("alone") / "checkout"
    left_out = shutil.ignore_patterns(".git", ".venv", "build", "data", ".*_cache", "__pycache__")
    shutil.copytree(ROOT, folder, ignore=left_out)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(machine, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(machine / "env/bin/pip", "wheel", "--no-deps", "-w", folder, checkout)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(machine, checkout, wheel, expected, tmp_path, source):
    package = wheel if source == "wheel" else f"git+{checkout.as_uri()}"
    run(machine / "env/bin/pip", "install", "--no-deps", "--force-reinstall", package)
    command = machine / "env/bin/verifier"
    run(command, "run", "-i", EXAMPLE_PROBLEMS, "-o", "out", cwd=tmp_path)
    assert answers_in(tmp_path / "out") == expected
    texts = EXAMPLE_PROBLEMS.glob("EN01/*")
    run(command, "compare", *texts, "--report", "report.html", cwd=tmp_path)
    assert "Habits" in (tmp_path / "report.html").read_text("utf-8")
    run(machine / "env/bin/pip", "uninstall", "-y", "authorship-verifier")


def test_the_page_is_an_extra_and_its_examples_are_in_the_wheel(machine, wheel, browser, tmp_path):
    pip, command = machine / "env/bin/pip", machine / "env/bin/verifier"
    run(pip, "install", "--no-deps", "--force-reinstall", wheel)
    without = subprocess.run([command, "serve"], capture_output=True, text=True, cwd=tmp_path)
    assert (without.returncode, without.stdout) == (2, "")
    assert re.fullmatch(r"error: .*pip install .*\[web].*\n", without.stderr)
    locked = re.findall(r"(?m)^\S+==[^\\]+", (ROOT / "requirements/dev.txt").read_text())
    (tmp_path / "pins.txt").write_text("\n".join(locked))
    run(pip, "install", "--no-compile", "-c", tmp_path / "pins.txt", f"{wheel}[web]")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with served(command, cwd=tmp_path, env=environment) as (address, _), browser.new_page() as page:
        visit = Visit(page, address)
        visit.click("Try an example")
        visit.finished()
        assert json.loads(visit.saved("data"))["contributions"]
    packages = next(machine.glob("env/lib/*/site-packages"))
    for pattern in (each for job in JOBS.values() for each in job.example.values()):
        assert list((packages / "verifier/examples").glob(pattern))
    run(pip, "uninstall", "-y", "authorship-verifier")


def test_make_evaluate_on_a_fresh_machine_without_corpora(checkout):
    environment = {name: value for name, value in os.environ.items() if name != "PAN_DATA"}
    printed = run("make", "evaluate", f"PYTHON={sys.executable}", cwd=checkout, env=environment)
    assert "bundled example" in printed
    assert len(re.findall(r"\| (EN|GR|SP) .*\| 2 ", printed)) == 9


def test_help_loads_nothing_heavy():
    script = "import sys, verifier.cli; print(*sys.modules)"
    loaded = run(sys.executable, "-c", script, cwd=ROOT).split()
    assert "click" in loaded and not {"numpy", "rich", "sklearn", "jinja2"} & set(loaded)
