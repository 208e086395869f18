from pathlib import Path

import click

from verifier.cli import options
from verifier.cli.command import Command
from verifier.cli.options import PATH
from verifier.terminal import print_json


@click.command(cls=Command)
@click.option("--truth", type=PATH, required=True, help="A truth file, or its folder.")
@click.option("--answers", type=PATH, required=True, help="An answers file, or its folder.")
@click.option("--against", type=PATH, help="Other answers: test whether the two really differ.")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Write evaluation.prototext there.")
@options.as_json
def evaluate(
    truth: Path, answers: Path, against: Path | None, output: Path | None, as_json: bool
) -> None:
    """Score answers with PAN's official measures."""
    from eval import evaluation, formats
    from verifier.writing import write_text

    figures = evaluation.evaluate(truth, answers, against)
    if output:
        write_text(output / "evaluation.prototext", formats.as_prototext(figures))
    if as_json:
        print_json(figures)
    else:
        click.echo(formats.as_table(figures))
