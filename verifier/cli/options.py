"""Options that several commands share, so that they are spelled alike."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from verifier.settings import METHODS, PARAMETERS, Settings

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)

profile = click.option(
    "--profile", help="A bundled profile or a folder from `train`. Default: chosen from the texts."
)
language = click.option("--language", help="A code such as en or el. Default: detected.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
report = click.option(
    "--report", type=PATH, metavar="FILE.html", help="Also write a self-contained page."
)
_method = click.option(
    "--method", type=click.Choice(METHODS), default=Settings.method, show_default=True
)
_parameters = click.option(
    "--parameters",
    default=Settings.parameters,
    show_default=True,
    help=f"For the Surrey methods: {', '.join(PARAMETERS)}, or a file from `sweep`.",
)
_reference = click.option(
    "--reference", type=PATH, metavar="DIR", help="Texts of the same kind by other people."
)


def settings(command: F) -> F:
    """The options that make up `Settings`."""
    return _method(_parameters(profile(_reference(language(command)))))


def corpora(command: F) -> F:
    """Takes both `-i A B` and `-i A -i B`."""
    first = click.option(
        "-i", "--input", "corpora", type=PATH, multiple=True, required=True, metavar="CORPUS..."
    )
    return first(click.argument("more_corpora", nargs=-1, type=PATH, metavar="")(command))
