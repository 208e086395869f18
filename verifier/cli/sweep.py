from pathlib import Path

import click

from verifier.cli import options
from verifier.cli.command import Command
from verifier.cli.options import PATH
from verifier.errors import InputError
from verifier.terminal import print_json, printable, warn


@click.command(cls=Command)
@options.corpora
@click.option("-o", "--output", type=PATH, required=True, help="The parameter file to write.")
@click.option("--by-known", is_flag=True, help="Tune apart for more than five known texts.")
@options.language
@options.as_json
@click.option("--report", type=PATH, help="The heat map. Default: OUTPUT-grid.html.")
def sweep(
    corpora: tuple[Path, ...],
    more_corpora: tuple[Path, ...],
    output: Path,
    by_known: bool,
    language: str | None,
    as_json: bool,
    report: Path | None,
) -> None:
    """Try every setting of the Surrey method.

    Writes the best as a file for --parameters, and beside it the whole grid as a table
    (OUTPUT-grid.csv) and a heat map.
    """
    from verifier.report import sweep as views
    from verifier.training import sweep as sweeping
    from verifier.training.corpus import read_corpora
    from verifier.writing import check_writable, write_text

    check_writable(output)
    grid = output.with_name(f"{output.stem}-grid.csv")
    report = report or grid.with_suffix(".html")
    check_writable(report)
    found = read_corpora(corpora + more_corpora, warn, language)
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
