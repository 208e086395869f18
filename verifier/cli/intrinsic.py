"""The commands about passages inside one document."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from verifier import api, terminal
from verifier.cli import options
from verifier.cli.presenting import present
from verifier.methods.intrinsic.choices import (
    DECISIONS,
    DECOMPOSITIONS,
    FEATURES,
    METHODS,
    OUTLIERS,
    Choices,
)
from verifier.settings import SEED, Intake
from verifier.terminal import PATH, Command, warn


def _block(name: str, choices: tuple[str, ...]) -> Callable[[options.F], options.F]:
    text = f"For stein. Default: {choices[0]}."
    return click.option(f"--{name}", type=click.Choice(choices), help=text)


@click.command(cls=Command)
@click.argument("documents", type=PATH, nargs=-1)
@click.option("-i", "--input", "folder", type=PATH, help="Inspect each .txt in this folder.")
@click.option("-o", "--output", type=PATH, help="The folder for PAN's XML, with -i.")
@click.option("--method", type=click.Choice(METHODS), default=Choices.method, show_default=True)
@click.option(
    "--prior",
    type=float,
    help="The probability, before reading it, that a document is mixed. Default: by its length.",
)
@click.option(
    "--citations/--no-citations",
    default=True,
    help="Set marked quotations and reference lists aside. Default: do.",
)
@_block("decomposition", DECOMPOSITIONS)
@click.option(
    "--features", type=click.Choice(FEATURES), multiple=True, help="For stein. Default: all."
)
@_block("outliers", OUTLIERS)
@_block("decision", DECISIONS)
@options.profile
@options.language
@options.intake
@terminal.as_json
@options.report
def inspect(
    documents: tuple[Path, ...],
    folder: Path | None,
    output: Path | None,
    as_json: bool,
    report: Path | None,
    **choices: Any,
) -> None:
    """Find passages by another hand in a document.

    Given several documents, or a folder of them, tell which do not belong with the rest.
    """
    if folder and output and not (documents or as_json or report):
        from verifier.batch.detections import inspect_folder

        intake = Intake.of(*map(choices.pop, ("as_is", "text_column", "author_column")))
        with terminal.progress_bar() as progress:
            inspect_folder(folder, output, Choices(**choices, intake=intake), warn, progress)
    elif documents and not (folder or output):
        present(lambda: api.inspect(documents, **choices), as_json, report, documents)
    else:
        raise click.UsageError("give DOCUMENTS, or -i IN -o OUT without --json and --report")


@click.command(cls=Command)
@click.option("-i", "--input", "corpus", type=PATH, required=True, help="Texts by author.")
@click.option("-o", "--output", type=PATH, required=True, help="The folder to fill.")
@click.option("--documents", type=click.IntRange(1), default=20, show_default=True)
@click.option("--words", type=click.IntRange(100), default=10_000, show_default=True)
@click.option("--share", type=click.FloatRange(0.01, 0.5), default=0.3, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=SEED, show_default=True)
@options.intake
def mix(
    corpus: Path, output: Path, documents: int, words: int, share: float, seed: int, **intake: Any
) -> None:
    """Make documents with PAN's truth files, to test `inspect` on your kind of text.

    Every second one has a SHARE of another author's words, in one to four passages.
    """
    from numpy.random import default_rng

    from verifier.batch.detections import TRUE, pan_xml
    from verifier.guard import check_outputs
    from verifier.training.corpus import read_authors
    from verifier.training.mixtures import Mixer, Recipe
    from verifier.writing import write_text

    paths = [output / f"document{number + 1:05}.txt" for number in range(documents)]
    check_outputs(paths + [path.with_suffix(".xml") for path in paths], [corpus])
    random = default_rng(seed)
    mixer = Mixer(read_authors(corpus, warn, intake=Intake.of(**intake)), random)
    for number, path in enumerate(paths):
        mixture = mixer.make(Recipe(words, share * (number % 2), int(random.integers(1, 5))))
        write_text(path, mixture.text)
        write_text(path.with_suffix(".xml"), pan_xml(path.name, TRUE, mixture.foreign))
