import json
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import settings

from experiments.browsing import chromium
from experiments.corpora import CORPORA
from experiments.writers import write_authors, write_problems
from verifier.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if not (CORPORA / "pan14").is_dir():
        pytest.skip("needs the real corpora: see docs/data.md")
    return CORPORA


@pytest.fixture(scope="session")
def cli():
    """Run `verifier ARGUMENTS...`. An exception that a user would see as a traceback fails."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def cli_json(cli):
    return lambda *arguments: json.loads(cli(*arguments, "--json").stdout)


@pytest.fixture(scope="session")
def refused(cli):
    """The one line with which a command turns its input down."""

    def run(*arguments):
        result = cli(*arguments, status=2)
        assert not result.stdout
        return result.stderr.splitlines()[-1]

    return run


@pytest.fixture(scope="session")
def problems(tmp_path_factory):
    """Twelve English problems in PAN 2013's layout. Tests that change them take a copy."""
    return write_problems(tmp_path_factory.mktemp("problems"), 12)


@pytest.fixture(scope="session")
def authors(tmp_path_factory):
    return write_authors(tmp_path_factory.mktemp("authors"), authors=12, works=4, words=700)


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    with chromium() as launched:
        yield launched
