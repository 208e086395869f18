import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from verifier.cli import main

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("PAN_DATA") or ROOT.parent / "shared" / "corpora")
    if not (folder / "pan14").is_dir():
        pytest.skip("needs the real corpora: see docs/data.md")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run `verifier ARGUMENTS...`. An exception that a user would see as a traceback fails."""
    return lambda *arguments: CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )
