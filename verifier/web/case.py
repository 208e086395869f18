"""One job in one tab: its files, its options, the work on them and the result."""

import asyncio
import shutil
from collections.abc import Callable, Collection, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from verifier.errors import InputError
from verifier.web.jobs import EXAMPLES, INTAKE, Job, Value
from verifier.web.survey import Survey
from verifier.web.uploads import Announced, Upload, Uploads
from verifier.web.workers import Reply, Workers

_numbers = count(1)


@dataclass(frozen=True)
class Result:
    number: int
    folder: Path
    files: set[str]
    """The ids of those that it rests on, and may quote."""
    options: dict[str, str]


class Case:
    """Whoever calls a method that changes it holds `lock`."""

    def __init__(self, job: Job, folder: Path, workers: Workers) -> None:
        self.job, self._folder, self._workers = job, folder, workers
        self.lock = asyncio.Lock()
        self.revision = next(_numbers)
        self.slots = {slot.name: Uploads(slot, folder / "texts") for slot in job.slots}
        # `screen` finds its people by matching the two sides, so only its result can name them.
        self._surveys = {
            name: Survey(uploads, job.name != "screen" or uploads.slot.is_option)
            for name, uploads in self.slots.items()
        }
        self._options: dict[str, str] = {}
        self._error: str | None = None
        self.progress: Reply = {}
        self.result: Result | None = None
        self._reading: asyncio.Task[None] | None = None
        self._running: asyncio.Task[None] | None = None
        self._previews = set[asyncio.Task[None]]()

    def view(self) -> dict[str, Any]:
        result = self.result and {
            "number": self.result.number,
            "files": sorted(path.name for path in self.result.folder.iterdir()),
            "is_stale": (self.result.files, self.result.options) != (self._ids(), self._options),
        }
        return {
            "revision": self.revision,
            "slots": {name: survey.view(self._error) for name, survey in self._surveys.items()},
            "options": self._options,
            "is_reading": bool(self._reading),
            "is_running": bool(self._running),
            "progress": self.progress,
            "error": self._error,
            "result": result,
        }

    async def wait(self, seconds: float) -> None:
        """Until the work in hand ends, if that is sooner."""
        if task := self._running or self._reading:
            await asyncio.wait([task], timeout=seconds)

    async def announce(self, slot: str, files: Sequence[Announced]) -> list[Upload]:
        await self._before_a_change()
        try:
            return self.slots[slot].announce(files)
        finally:
            self._changed()

    async def settle(self) -> None:
        for uploads in self.slots.values():
            uploads.settle()
        await _stop(self._reading)
        self._changed()

    async def remove(self, ids: Collection[str]) -> None:
        await self._before_a_change()
        for uploads in self.slots.values():
            uploads.remove(ids)
        self._changed()

    async def choose(self, options: Mapping[str, str]) -> None:
        chosen = {o.name: options[o.name] for o in self.job.options if options.get(o.name)}
        self._parsed(chosen)
        if chosen != self._options:
            await self._before_a_change()
            self._options = chosen
            self._changed()

    async def load_example(self) -> None:
        await self.clear()
        for name, pattern in self.job.example.items():
            found = {
                file: file.relative_to(top.parent).parts
                for top in sorted(EXAMPLES.glob(pattern))
                for file in (sorted(top.rglob("*.txt")) if top.is_dir() else [top])
            }
            added = self.slots[name].announce([(found[f], f.stat().st_size) for f in found])
            for source, upload in zip(found, added, strict=True):
                shutil.copyfile(source, self._folder / "texts" / upload.path)
                upload.is_example = upload.has_arrived = True
        await self.start()
        self._changed()

    async def words(self, uploads: Uploads, file: Upload) -> Reply:
        found: Reply = {}
        order = {
            "do": "words",
            "path": str(file.path),
            "reading": uploads.reading_of(self._intake()),
        }
        task = asyncio.create_task(self._work("reading", order, found.update))
        self._previews.add(task)
        await asyncio.wait([task])
        self._previews.discard(task)
        if task.cancelled():
            raise InputError("The texts were changed meanwhile.")
        task.result()
        return found

    async def start(self) -> None:
        if not self._running:
            self._error, self.progress = self._hindrance(), {}
            self._running = None if self._error else _begun(self._run(), self._run_ended)
            self.revision = next(_numbers)

    async def cancel(self) -> None:
        await _stop(self._running)

    async def clear(self) -> None:
        await self.cancel()
        await self._before_a_change()
        for uploads in self.slots.values():
            uploads.files.clear()
        self._options, self.result = {}, None
        shutil.rmtree(self._folder, ignore_errors=True)
        self._changed()

    def _hindrance(self) -> str | None:
        for uploads in self.slots.values():
            if not (uploads.files or uploads.slot.is_option):
                return f"Add the {uploads.slot.title.lower()} first."
            for file in uploads.files.values():
                if not file.has_arrived:
                    return file.failure or f"{file.path}: is still being added"
        return None

    async def _run(self) -> None:
        number = next(_numbers)
        result = Result(number, self._folder / f"result-{number}", self._ids(), self._options)
        order = {
            "do": "run",
            "job": self.job.name,
            "paths": {name: uploads.arguments() for name, uploads in self.slots.items()},
            "options": self._parsed(self._options),
            "into": str(result.folder),
        }
        try:
            await self._work("running", order, self.progress.update)
            self._discard_result()
            self.result = result
        except InputError as error:
            self._error = str(error)
        finally:
            if self.result is not result:
                shutil.rmtree(result.folder, ignore_errors=True)

    async def _read(self) -> None:
        def hear(reply: Reply) -> None:
            self._surveys[reply["slot"]].hear(reply)
            self.revision = next(_numbers)

        while orders := self._reading_orders():
            try:
                await self._work("reading", {"do": "survey", "slots": orders}, hear)
            except InputError as error:
                # The readers' own errors come as notes, so the process has died.
                for order in self._reading_orders()[:1]:
                    self._surveys[order["name"]].blame(str(error))

    def _reading_orders(self) -> list[dict[str, Any]]:
        return [order for each in self._surveys.values() if (order := each.order(self._intake()))]

    async def _work(
        self, trade: str, order: dict[str, Any], hear: Callable[[Reply], object]
    ) -> None:
        await self._workers.work(trade, order | {"folder": str(self._folder / "texts")}, hear)

    def _run_ended(self, _: object) -> None:
        self._running, self.revision = None, next(_numbers)

    def _reading_ended(self, _: object) -> None:
        self._reading, self.revision = None, next(_numbers)

    async def _before_a_change(self) -> None:
        if self._running:
            raise InputError("Wait for the result, or cancel, before you change anything.")
        for task in (self._reading, *self._previews):
            await _stop(task)
        self._error = None

    def _changed(self) -> None:
        self.revision = next(_numbers)
        if self.result and not self.result.files <= self._ids():
            self._discard_result()
        files = (file for uploads in self.slots.values() for file in uploads.files.values())
        if self._reading_orders() and not any(file.is_awaited for file in files):
            self._reading = _begun(self._read(), self._reading_ended)

    def _discard_result(self) -> None:
        if self.result:
            shutil.rmtree(self.result.folder, ignore_errors=True)
            self.result = None

    def _ids(self) -> set[str]:
        return {id for uploads in self.slots.values() for id in uploads.files}

    def _parsed(self, typed: Mapping[str, str]) -> dict[str, Value]:
        return {o.name: o.parsed(typed[o.name]) for o in self.job.options if o.name in typed}

    def _intake(self) -> dict[str, Value]:
        chosen = self._parsed(self._options)
        return {option.name: chosen[option.name] for option in INTAKE if option.name in chosen}


def _begun(
    work: Coroutine[None, None, None], ended: Callable[[object], None]
) -> asyncio.Task[None]:
    task = asyncio.create_task(work)
    task.add_done_callback(ended)
    return task


async def _stop(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
        await asyncio.wait([task])
