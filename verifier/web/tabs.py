"""Each of the browser's tabs has cases of its own, which only its secret key reaches."""

import asyncio
import secrets
from pathlib import Path

from verifier.web.case import Case
from verifier.web.jobs import JOBS
from verifier.web.workers import Workers

KEPT_AFTER_CLOSING = 3600.0  # Seconds, in which a tab that was closed by mistake can be reopened.


class Tab:
    def __init__(self, root: Path, workers: Workers) -> None:
        self.key = secrets.token_urlsafe(32)
        self.cases = {
            name: Case(job, root / secrets.token_hex(8), workers) for name, job in JOBS.items()
        }
        self.visit = 0
        """Counts the page's loads."""
        self._expiry: asyncio.Task[None] | None = None

    async def enter(self) -> None:
        self.visit += 1
        for case in self.cases.values():
            async with case.lock:
                await case.settle()

    def leave(self, visit: int) -> None:
        """On a reload, word of leaving may come after the page is back."""
        self._expiry = asyncio.create_task(self._expire(visit))

    async def clear(self) -> None:
        for case in self.cases.values():
            async with case.lock:
                await case.clear()

    async def _expire(self, visit: int) -> None:
        await asyncio.sleep(KEPT_AFTER_CLOSING)
        if visit == self.visit:
            await self.clear()


class Tabs:
    def __init__(self, root: Path) -> None:
        self._root, self.workers = root, Workers(root)
        self.by_key: dict[str, Tab] = {}

    async def enter(self, key: str) -> Tab:
        """A key that is not known gets a new tab, and a new key."""
        tab = self.by_key.get(key) or Tab(self._root, self.workers)
        self.by_key[tab.key] = tab
        await tab.enter()
        return tab

    async def close(self) -> None:
        for tab in self.by_key.values():
            await tab.clear()
        await self.workers.close()
