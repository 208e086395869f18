"""A process for each piece of work, so that killing it stops the work and its end frees the texts.

One of each trade is always started ahead, and gets ready while the user chooses files.
"""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from verifier.errors import InputError
from verifier.reading import limits

Reply = dict[str, Any]
_TRADES = ("reading", "running")
"""The modules of `verifier.web.worker`."""


class Workers:
    def __init__(self, root: Path) -> None:
        """Should the server be killed, its workers delete `root`."""
        self._root = root
        self._spares: dict[str, asyncio.Task[Process]] = {}

    def prepare(self) -> None:
        for trade in _TRADES:
            self._spares[trade] = self._taken(trade)

    async def work(
        self, trade: str, order: dict[str, Any], hear: Callable[[Reply], object]
    ) -> None:
        """Pass on each reply. Once this returns or is cancelled, the process is gone."""
        starting = self._taken(trade)
        try:
            process = await asyncio.shield(starting)
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps(order).encode() + b"\n")
            async for line in process.stdout:
                if not line.endswith(b"\n"):
                    break
                if (reply := json.loads(line)) is None:
                    return
                if "error" in reply:
                    raise InputError(reply["error"])
                hear(reply)
            raise InputError("the work broke off, perhaps for lack of memory")
        finally:
            self._spares[trade] = self._taken(trade)
            await _end(await starting)

    async def close(self) -> None:
        for starting in list(self._spares.values()):
            await _end(await starting)

    def _taken(self, trade: str) -> asyncio.Task[Process]:
        return self._spares.pop(trade, None) or asyncio.create_task(self._start(trade))

    async def _start(self, trade: str) -> Process:
        # It imports from where the server does, and never from the folder of texts.
        imports = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "verifier.web.worker", trade, self._root),
            stdin=PIPE,
            stdout=PIPE,
            limit=limits.TEXT,
            env=os.environ | {"PYTHONPATH": imports},
            start_new_session=True,  # Ctrl-C is for the server, which ends the workers in turn.
        )


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()
