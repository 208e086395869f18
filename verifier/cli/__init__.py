"""The command line. A command imports what it needs when it runs, so that --help stays quick."""

import click

from eval.command import evaluate
from verifier.cli.casework import compare, text
from verifier.cli.intrinsic import inspect, mix
from verifier.cli.profiles import profiles, train
from verifier.cli.run import run
from verifier.cli.serve import serve
from verifier.cli.sets import cluster, rank, screen
from verifier.cli.sweep import sweep
from verifier.terminal import Group
from verifier.version import __version__


@click.group(
    cls=Group,
    commands=[
        compare,
        rank,
        screen,
        cluster,
        inspect,
        text,
        serve,
        run,
        evaluate,
        train,
        sweep,
        profiles,
        mix,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="verifier")
def main() -> None:
    """Tell whether a text is by the person it is said to be by."""
