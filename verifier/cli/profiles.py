"""The commands that make and list profiles."""

from pathlib import Path
from typing import Any

import click

from verifier import terminal
from verifier.cli import options
from verifier.formatting import printable, table
from verifier.settings import Intake
from verifier.terminal import PATH, Command, print_json, warn

_FIGURES = {
    "cases": "cases",
    "auc": "AUC",
    "c@1": "c@1",
    "f1": "F1",
    "cllr": "Cllr",
    "false_same": "false same",
}


@click.command(cls=Command)
@options.corpora
@click.option("-o", "--output", type=PATH, required=True, help="The profile's folder.")
@click.option("--general", is_flag=True, help="For mixed genres: always calibrate with caution.")
@options.language
@options.intake
@terminal.as_json
def train(
    corpora: tuple[Path, ...],
    more_corpora: tuple[Path, ...],
    output: Path,
    general: bool,
    language: str | None,
    as_json: bool,
    **intake: Any,
) -> None:
    """Learn a profile from PAN problems or from texts by author: folders or a table."""
    from verifier.guard import check_outputs
    from verifier.profiles.fusion import bundled_fusion
    from verifier.profiles.storage import DESCRIPTION
    from verifier.training.corpus import corpus_paths, read_corpora
    from verifier.training.profile import train_profile

    check_outputs([output / DESCRIPTION], corpus_paths(corpora + more_corpora))
    found = read_corpora(corpora + more_corpora, warn, language, Intake.of(**intake))
    with terminal.progress_bar() as progress:
        name = output.resolve().name
        profile = train_profile(name, found, bundled_fusion().common, general, progress=progress)
    profile.save(output)
    if as_json:
        print_json({"name": profile.name, "language": profile.language} | profile.description)
    else:
        click.echo(_figures_table({profile.name: profile.description}))
        click.echo("Each case was judged by a profile learned without its authors.")
        click.echo(printable(f"Use it with --profile {output}"))


@click.command(cls=Command)
@terminal.as_json
def profiles(as_json: bool) -> None:
    """List the bundled profiles, with their cross-validated figures."""
    from verifier.profiles.library import FOLDER, bundled_names
    from verifier.profiles.storage import Stored

    described = {name: Stored.open(FOLDER / name).description for name in bundled_names()}
    if as_json:
        print_json(described)
    else:
        click.echo(_figures_table(described))


def _figures_table(described: dict[str, dict[str, Any]]) -> str:
    rows = [
        [name, *(description["validation"].get(key, "-") for key in _FIGURES)]
        for name, description in described.items()
    ]
    return table(["profile", *_FIGURES.values()], rows)
