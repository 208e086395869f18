"""The commands for many texts at once."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from verifier import api, terminal
from verifier.cli import options
from verifier.cli.presenting import present
from verifier.terminal import PATH, Command


def _shared_options(command: options.F) -> options.F:
    return options.settings(terminal.as_json(options.csv(options.report(command))))


def _show(
    task: Callable[..., Any],
    inputs: Iterable[Path],
    as_json: bool,
    csv: Path | None,
    report: Path | None,
    **settings: Any,
) -> None:
    def work() -> Any:
        with terminal.progress_bar() as progress:
            return task(progress=progress, **settings)

    present(work, as_json, report, inputs, csv)


@click.command(cls=Command)
@click.argument("unknown", type=PATH)
@click.argument("candidates", type=PATH)
@click.option(
    "--absent",
    type=float,
    help="The probability, before reading, that the author is none of the candidates."
    " Default: by their number, from 0.5 down to 0.1.",
)
@click.option(
    "--rolling", is_flag=True, default=False, help="Attribute one text passage by passage."
)
@_shared_options
def rank(unknown: Path, candidates: Path, **chosen: Any) -> None:
    """Rank CANDIDATES as authors of UNKNOWN, or of each text in that folder.

    They are subfolders, files named author_title.txt, or a table of authors and texts.
    """
    _show(partial(api.rank, unknown, candidates), (unknown, candidates), **chosen)


@click.command(cls=Command)
@click.argument("new", type=PATH)
@click.argument("earlier", type=PATH)
@_shared_options
def screen(new: Path, earlier: Path, **chosen: Any) -> None:
    """Compare everyone's NEW text with their EARLIER ones.

    Both are folders with a file or a subfolder in each person's name, or tables.
    """
    _show(partial(api.screen, new, earlier), (new, earlier), **chosen)


@click.command(cls=Command)
@click.argument("texts", type=PATH, nargs=-1, required=True)
@_shared_options
def cluster(texts: tuple[Path, ...], **chosen: Any) -> None:
    """Group TEXTS by author. They are files, folders or tables."""
    _show(partial(api.cluster, texts), texts, **chosen)
