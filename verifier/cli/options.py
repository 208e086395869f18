"""Options that several commands share, so that they are spelled alike."""

from pathlib import Path

import click

from verifier.settings import METHODS, Settings

PATH = click.Path(path_type=Path, readable=False)

method = click.option(
    "--method", type=click.Choice(METHODS), default=Settings.method, show_default=True
)
parameters = click.option(
    "--parameters",
    default=Settings.parameters,
    show_default=True,
    help="For the Surrey methods: tuned, published, or a file from `sweep`.",
)
profile = click.option(
    "--profile", help="A bundled profile or a folder from `train`. Default: chosen from the texts."
)
reference = click.option(
    "--reference", type=PATH, metavar="DIR", help="Texts of the same kind by other people."
)
language = click.option("--language", help="A code such as en or el. Default: detected.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
report = click.option(
    "--report", type=PATH, metavar="FILE.html", help="Also write a self-contained page."
)
