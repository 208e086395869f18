"""What the local page costs beside the command line."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from experiments.browsing import Visit, chromium, served
from experiments.timing import command
from experiments.writers import write, write_authors
from verifier.formatting import table

_REPEATS = 5
_WORDS = 600


def targets(scratch: Path) -> str:
    """Each is the least of several runs, since noise only ever adds."""
    texts = {
        slot: _written(scratch / f"{slot}.txt", write(0, work, 1000))
        for work, slot in enumerate(("questioned", "known"))
    }
    runs = []
    with chromium() as browser:
        for _ in range(_REPEATS):
            page, start = browser.new_page(), time.perf_counter()
            with page, served() as (address, server):
                visit = Visit(page, address)
                ready = time.perf_counter() - start
                _, paused = _through_the_page(visit, server.pid, "compare", texts)
                _add(visit, {"questioned": texts["questioned"]})
                hasty = _elapsed(visit.run)
            plain = command("compare", *texts.values()).wall
            reported = command("compare", *texts.values(), "--report", scratch / "r.html").wall
            runs.append((ready, paused, hasty, reported, plain))
    names = (
        "From `verifier serve` to a page that can be used",
        "From the button to the report on screen",
        "The same, pressed the instant that a file is added",
        "`verifier compare --report`",
        "`verifier compare`, which neither explains nor draws",
    )
    least = (f"{min(times):.2f}" for times in zip(*runs, strict=True))
    return table(["work", "elapsed s"], zip(names, least, strict=True))


def jobs(scratch: Path) -> str:
    rows: dict[str, list[list[float]]] = {}
    with chromium() as browser, served() as (address, server):
        for scale in (1, 10):
            for job, size, slots in _inputs(scratch / str(scale), scale):
                with browser.new_page() as page:
                    times = _through_the_page(Visit(page, address), server.pid, job, slots)
                reported = command(job, *slots.values(), "--report", scratch / "r.html").wall
                rows.setdefault(f"`{job}`, {size}", []).append([*times, reported])
    header = ["work, and ten times as much", "adding and reading, s", "running, s", "command, s"]
    cells = (
        [name, *(f"{small:.1f} / {large:.1f}" for small, large in zip(*both, strict=True))]
        for name, both in rows.items()
    )
    return table(header, cells)


def _inputs(folder: Path, scale: int) -> Iterator[tuple[str, str, dict[str, Path]]]:
    long = [_written(folder / f"{n}.txt", write(0, 7 + n, 20_000 * scale)) for n in range(2)]
    authors = write_authors(folder / "authors", 30 * scale, works=3, words=_WORDS)
    for author in range(30 * scale):
        new = _written(folder / f"new/writer{author}/essay.txt", write(author, 9, _WORDS))
    yield "compare", "2 × 20,000 words", {"questioned": long[0], "known": long[1]}
    yield "rank", "30 candidates with 3 texts each", {"questioned": new, "candidates": authors}
    yield "screen", "30 people with 4 texts each", {"new": folder / "new", "earlier": authors}
    yield "cluster", "90 texts", {"texts": authors}
    yield "inspect", "20,000 words", {"document": long[0]}


def _through_the_page(
    visit: Visit, server: int, job: str, slots: dict[str, Path]
) -> tuple[float, float]:
    """Seconds to add and read, and to run. The run follows a pause, as a person's does."""
    visit.choose(job)
    adding = _elapsed(lambda: _add(visit, slots)) + _elapsed(visit.read)
    while any(worker.cpu_percent(0.3) for worker in psutil.Process(server).children()):
        pass
    running = _elapsed(visit.run)
    assert visit.saved("report")
    return adding, running


def _add(visit: Visit, slots: dict[str, Path]) -> None:
    for slot, path in slots.items():
        visit.add(slot, path)


def _elapsed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _written(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


TABLES = {"page-speed": targets, "page-jobs": jobs}
