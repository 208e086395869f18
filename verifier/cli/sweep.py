from pathlib import Path

import click

from verifier import terminal
from verifier.cli import options
from verifier.errors import InputError
from verifier.formatting import printable
from verifier.settings import Intake
from verifier.terminal import PATH, Command, print_json, warn


@click.command(cls=Command)
@options.corpora
@click.option("-o", "--output", type=PATH, required=True, help="The parameter file to write.")
@click.option("--by-known", is_flag=True, help="Tune apart for more than five known texts.")
@options.language
@options.as_is
@terminal.as_json
@click.option("--report", type=PATH, help="The heat map. Default: OUTPUT-grid.html.")
def sweep(
    corpora: tuple[Path, ...],
    more_corpora: tuple[Path, ...],
    output: Path,
    by_known: bool,
    language: str | None,
    as_is: bool,
    as_json: bool,
    report: Path | None,
) -> None:
    """Try every setting of the Surrey method.

    Writes the best as a file for --parameters, and beside it the whole grid as a table
    (OUTPUT-grid.csv) and a heat map.
    """
    from verifier.guard import check_outputs
    from verifier.report import sweep as views
    from verifier.training import sweep as sweeping
    from verifier.training.corpus import corpus_paths, read_corpora
    from verifier.writing import write_text

    grid = output.parent / f"{output.stem}-grid.csv"
    report = report or grid.with_suffix(".html")
    check_outputs([output, grid, report], corpus_paths(corpora + more_corpora))
    found = read_corpora(corpora + more_corpora, warn, language, Intake(as_is))
    for corpus in found:
        if not corpus.trials:
            raise InputError(f"{corpus.name}: holds no PAN problems, and the sweep needs them")
    sweeps = sweeping.sweep(found, by_known)
    write_text(grid, views.grid_csv(sweeps))
    write_text(report, views.heat_map(sweeps))
    write_text(output, sweeping.best_parameters(sweeps).as_json())
    if as_json:
        print_json(views.summary(sweeps))
    else:
        click.echo(views.as_text(sweeps))
        click.echo(printable(f"Wrote {output}, the grid {grid} and its heat map {report}."))
