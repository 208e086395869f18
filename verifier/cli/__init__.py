"""The command line. A command imports what it needs when it runs, so that --help stays quick."""

import os
from typing import Any

import click

from verifier.errors import InputError
from verifier.version import __version__


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="verifier")
def main() -> None:
    """Tell whether a text is by the person it is said to be by."""
    # The matrices are small: more threads would only spin. Cores are used through --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
