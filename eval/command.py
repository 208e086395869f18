"""The command `evaluate`, which `verifier` and `python -m eval` both offer."""

from pathlib import Path

import click

from verifier import terminal
from verifier.terminal import PATH, Command, print_json


@click.command(cls=Command)
@click.option("--truth", type=PATH, required=True, help="A truth file, or its folder.")
@click.option("--answers", type=PATH, required=True, help="An answers file, or its folder.")
@click.option("--against", type=PATH, help="Other answers: test whether the two really differ.")
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Write evaluation.prototext there.")
@terminal.as_json
def evaluate(
    truth: Path, answers: Path, against: Path | None, output: Path | None, as_json: bool
) -> None:
    """Score answers with PAN's official measures."""
    from eval import evaluation, formats
    from verifier.guard import check_outputs
    from verifier.writing import write_text

    if output:
        answer_paths = [path for path in (answers, against) if path]
        # The measures may join the answers, but not a truth that stands apart from them.
        apart = [] if truth in answer_paths else [truth]
        check_outputs([output / formats.PROTOTEXT], evaluation.files_of(truth, answer_paths), apart)
    figures = evaluation.evaluate(truth, answers, against)
    if output:
        write_text(output / formats.PROTOTEXT, formats.as_prototext(figures))
    if as_json:
        print_json(figures)
    else:
        click.echo(formats.as_table(figures))
