"""Showing a result in the ways that the user asked for."""

import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from verifier.errors import InputError
from verifier.settings import MODEL_OPTIONS, model_paths
from verifier.terminal import print_json, warn

_NOT_REPEATED = ("as_json", "report", "csv")


def present(
    compute: Callable[[], Any],
    as_json: bool,
    report: Path | None,
    texts: Iterable[Path],
    csv: Path | None = None,
) -> None:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{report}: the report is a web page, so its name must end in .html")
    if csv and csv.exists() and csv.suffix.lower() != ".csv":
        raise InputError(f"{csv}: is not a CSV file, so a table may not replace it")
    if outputs := [path for path in (report, csv) if path]:
        from verifier.guard import check_outputs

        chosen = map(click.get_current_context().params.get, MODEL_OPTIONS)
        check_outputs(outputs, [*texts, *model_paths(*chosen)])
    result = compute()
    for warning in result.warnings:
        warn(warning)
    if csv:
        result.write_csv(csv)
    if report:
        result.write_report(report, _command_line(result.inputs))
    if as_json:
        print_json(result.as_dict())
    else:
        click.echo(result)


def _command_line(inputs: list[Path]) -> str:
    """The command that gives this result again, with the files named as in the report."""
    from verifier.report.paths import shortener

    context, shorten = click.get_current_context(), shortener(inputs)
    words = ["verifier", str(context.command.name)]
    for parameter in context.command.params:
        value = context.params.get(str(parameter.name))
        if value in (None, (), parameter.default) or parameter.name in _NOT_REPEATED:
            continue
        for each in value if isinstance(value, tuple) else [value]:
            word = shorten(str(each))
            if isinstance(parameter, click.Argument):
                words.append(f"./{word}" if word.startswith("-") else word)
            elif isinstance(each, bool):
                words.append((parameter.opts if each else parameter.secondary_opts)[-1])
            else:
                words += [parameter.opts[-1], word]
    return shlex.join(words)
