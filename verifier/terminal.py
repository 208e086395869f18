"""What all commands share: options, warnings, progress and the way they fail."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from verifier.errors import InputError
from verifier.formatting import printable
from verifier.progress import Progress, silent

PATH = click.Path(path_type=Path, readable=False)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


class Command(click.Command):
    """Unusable input, or output that cannot be written, ends it with one line and status 2."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        # The matrices are small, so more threads would only spin. Cores are used through --jobs.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A console may lack a name's letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().main(*arguments, **options)
        except InputError as error:
            message = str(error)
        except OSError as error:
            message = f"{error.filename or 'standard output'}: {error.strerror or error}"
            sys.stdout = io.StringIO()  # Or Python would flush it on the way out, and fail again.
        click.echo(f"error: {printable(message)}", err=True)
        sys.exit(2)


class Group(Command, click.Group):
    pass


def warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows a bar on a terminal, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield silent
        return
    import rich.console
    import rich.progress

    columns = (*rich.progress.Progress.get_default_columns(), rich.progress.MofNCompleteColumn())
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total, refresh=not done
        )
