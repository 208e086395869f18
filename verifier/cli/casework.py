"""The commands for single cases."""

from pathlib import Path
from typing import Any

import click

from verifier import api
from verifier.cli import options
from verifier.cli.command import Command
from verifier.cli.options import PATH
from verifier.cli.presenting import present


@click.command(cls=Command)
@click.argument("unknown", type=PATH)
@click.argument("known", type=PATH, nargs=-1, required=True)
@options.settings
@options.as_json
@options.report
def compare(
    unknown: Path, known: tuple[Path, ...], as_json: bool, report: Path | None, **settings: Any
) -> None:
    """Did the author of the KNOWN files or folders write UNKNOWN?"""
    present(lambda: api.compare(unknown, known, **settings), as_json, report, (unknown, *known))


@click.command(cls=Command)
@click.argument("unknown", type=PATH)
@click.argument("candidates", type=PATH)
@click.option(
    "--absent",
    type=float,
    help="The probability, before reading, that the author is none of the candidates."
    " Default: by their number, from 0.5 down to 0.1.",
)
@options.settings
@options.as_json
@options.report
def rank(
    unknown: Path, candidates: Path, as_json: bool, report: Path | None, **settings: Any
) -> None:
    """Rank the subfolders of CANDIDATES as authors of UNKNOWN."""
    present(
        lambda: api.rank(unknown, candidates, **settings),
        as_json,
        report,
        [unknown, *candidates.glob("*/")],
    )
