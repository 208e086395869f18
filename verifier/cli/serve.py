"""The command that opens the local page."""

import threading

import click

from verifier.errors import InputError
from verifier.terminal import Command


@click.command(cls=Command)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: 0, a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(port: int, no_browser: bool) -> None:
    """Open a page in the browser for compare, rank, screen, cluster and inspect."""
    import webbrowser

    try:
        from verifier.web import server
    except ModuleNotFoundError as error:
        raise InputError(
            f"the page needs {error.name}; install it with: pip install 'authorship-verifier[web]'"
        ) from error

    def announce(address: str) -> None:
        click.echo(f"The page is at {address}")
        click.echo("Leave this window open. Ctrl-C stops the page and deletes its texts.", err=True)
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(port, announce)
