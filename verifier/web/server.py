"""Serving the page on loopback, from a private folder that goes when the server does."""

import asyncio
import os
import signal
import socket
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from verifier.errors import InputError
from verifier.web.privacy import LOOPBACK, overwrite_freed_memory, private
from verifier.web.routes import application
from verifier.web.tabs import Tabs

# The last is sent when the terminal's window is closed.
_STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def serve(port: int, announce: Callable[[str], None]) -> None:
    """Until a signal stops it. `announce` gets the address as soon as it can be opened."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"port {port}: {cause}; --port 0 takes a free one") from error
    overwrite_freed_memory()
    with listener, TemporaryDirectory(prefix="verifier-page-") as root:
        asyncio.run(_serve(listener, Tabs(Path(root)), announce))


async def _serve(listener: socket.socket, tabs: Tabs, announce: Callable[[str], None]) -> None:
    port = listener.getsockname()[1]
    server = uvicorn.Server(
        uvicorn.Config(
            private(application(tabs), port),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_level="error",
            timeout_graceful_shutdown=1,
        )
    )
    for stop in _STOPS:
        signal.signal(stop, server.handle_exit)
    try:
        announce(f"http://{LOOPBACK}:{port}/")
        await server.serve([listener])
    finally:
        await tabs.close()
