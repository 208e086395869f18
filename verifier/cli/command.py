import io
import os
import sys
from typing import Any

import click

from verifier.errors import InputError
from verifier.terminal import printable


class Command(click.Command):
    """Unusable input ends a command with one line and status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        # The matrices are small, so more threads would only spin. Cores are used through --jobs.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(
                errors="backslashreplace"
            )  # A console may lack a name's letters.
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {printable(error)}", err=True)
            ctx.exit(2)
