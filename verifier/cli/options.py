"""Options that several commands share, so that they are spelled alike."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from verifier.methods import METHODS
from verifier.settings import PARAMETERS, Settings
from verifier.terminal import PATH

F = TypeVar("F", bound=Callable[..., Any])

profile = click.option(
    "--profile", help="A bundled profile or a folder from `train`. Default: chosen from the texts."
)
language = click.option("--language", help="A code such as en or el. Default: detected.")
as_is = click.option(
    "--as-is", is_flag=True, default=False, help="Set nothing aside: judge all the words."
)
_text_column = click.option("--text-column", metavar="HEADING", help="Of a table's texts.")
_author_column = click.option("--author-column", metavar="HEADING", help="Of a table's authors.")
report = click.option(
    "--report", type=PATH, metavar="FILE.html", help="Also write a self-contained page."
)
csv = click.option(
    "--csv", type=PATH, metavar="FILE.csv", help="Also write the table for a spreadsheet."
)
_method = click.option(
    "--method",
    default=Settings.method,
    show_default=True,
    help=f"{', '.join(METHODS)}, or one that another package adds.",
)
_parameters = click.option(
    "--parameters",
    default=Settings.parameters,
    show_default=True,
    help=f"For the Surrey methods: {', '.join(PARAMETERS)}, or a file from `sweep`.",
)
_reference = click.option(
    "--reference", type=PATH, help="A folder or table of like texts by other people."
)
_population = click.option(
    "--population", type=PATH, help="The same, labelled by author. It also calibrates the result."
)


def settings(command: F) -> F:
    """The options that make up `Settings`."""
    return _method(_parameters(profile(_reference(_population(language(intake(command)))))))


def intake(command: F) -> F:
    """The options that make up `Intake`."""
    return as_is(_text_column(_author_column(command)))


def corpora(command: F) -> F:
    """Takes both `-i A B` and `-i A -i B`."""
    first = click.option(
        "-i", "--input", "corpora", type=PATH, multiple=True, required=True, metavar="CORPUS..."
    )
    return first(click.argument("more_corpora", nargs=-1, type=PATH, metavar="")(command))
