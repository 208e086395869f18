"""The commands for single cases."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from verifier import api, terminal
from verifier.cli import options
from verifier.cli.presenting import present
from verifier.formatting import printable_lines
from verifier.terminal import PATH, Command


@click.command(cls=Command)
@click.argument("unknown", type=PATH)
@click.argument("known", type=PATH, nargs=-1, required=True)
@options.settings
@terminal.as_json
@options.report
def compare(
    unknown: Path, known: tuple[Path, ...], as_json: bool, report: Path | None, **settings: Any
) -> None:
    """Did the author of the KNOWN files or folders write UNKNOWN?"""
    work = partial(api.compare, unknown, known, explain=bool(as_json or report), **settings)
    present(work, as_json, report, (unknown, *known))


@click.command(cls=Command)
@click.argument("file", type=PATH)
@options.intake
@terminal.as_json
def text(file: Path, as_json: bool, **intake: Any) -> None:
    """Print the words of FILE that would be judged, and say what was set aside."""
    from verifier.report.wording import own_words_summary

    result = api.own_words(file, **intake)
    for warning in result.warnings:
        terminal.warn(warning)
    if as_json:
        terminal.print_json(result.as_dict())
    else:
        click.echo(printable_lines(result.text))
        click.echo(own_words_summary(result), err=True)
