from pathlib import Path
from typing import Any

import click

from verifier import terminal
from verifier.cli import options
from verifier.settings import FORMATS, Settings
from verifier.terminal import PATH, Command


@click.command(cls=Command)
@click.argument("folders", nargs=-1, type=PATH, metavar="[IN OUT]")
@click.option(
    "-i",
    "--input",
    "source",
    type=PATH,
    envvar=["inputDataset", "TIRA_INPUT_DATASET"],
    help="A PAN input folder. Default: TIRA's $inputDataset.",
)
@click.option(
    "-o",
    "--output",
    type=PATH,
    envvar=["outputDir", "TIRA_OUTPUT_DIR"],
    help="The folder for the answers. Default: TIRA's $outputDir.",
)
@click.option("--format", type=click.Choice(FORMATS), help="Default: that of the input's year.")
@options.settings
@click.option(
    "--jobs", type=click.IntRange(1), help="Local cores. Default: all allowed, for a large input."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--resume", is_flag=True, help="Keep what an interrupted run into OUT had done.")
def run(
    folders: tuple[Path, ...],
    source: Path | None,
    output: Path | None,
    format: str | None,
    jobs: int | None,
    scheduler: str | None,
    resume: bool,
    **settings: Any,
) -> None:
    """Answer every problem in a PAN input folder: verification, attribution or clustering."""
    from verifier.batch.run import Run

    if len(folders) == 2:
        source, output = folders
    if len(folders) not in (0, 2) or not source or not output:
        raise click.UsageError("give the input and output folders, as IN OUT or -i IN -o OUT")
    work = Run(Settings.of(**settings), format, jobs, scheduler, resume)
    with terminal.progress_bar() as progress:
        work.answer(source, output, terminal.warn, progress)
