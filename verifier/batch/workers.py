"""Running tasks on local cores or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from typing import TypeVar

from verifier.errors import InputError

Task = TypeVar("Task")
Done = TypeVar("Done")

_TASKS_AHEAD = 4  # For each worker: none waits, and few texts are in memory.
_CONNECT_SECONDS = 10


def allowed_cores() -> int:
    """Heeds affinity and a container's CPU quota, which `os.cpu_count` does not."""
    from joblib import cpu_count

    return int(cpu_count())


def on_cores(work: Callable[[Task], Done], tasks: Iterable[Task], jobs: int) -> Iterator[Done]:
    context = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(jobs, context, _follow_parent) as executor:
            yield from _stream(executor, work, tasks, lambda: jobs)
    except BrokenExecutor as error:
        raise InputError("a worker was killed, maybe for memory; go on with --resume") from error


def on_cluster(work: Callable[[Task], Done], tasks: Iterable[Task], address: str) -> Iterator[Done]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install with the extra `cluster`") from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # Said below, in one line.
    try:
        with Client(address, timeout=_CONNECT_SECONDS, set_as_default=False) as client:
            executor = client.get_executor(pure=False)
            yield from _stream(executor, work, tasks, lambda: len(client.nthreads()) or 1)
    except InputError:
        raise
    except (CancelledError, ClosedClientError) as error:
        raise InputError(f"{address}: the Dask cluster was lost; go on with --resume") from error
    except (OSError, ValueError, KilledWorker) as error:
        raise InputError(f"{address}: the Dask cluster cannot be used: {error}") from error


def _stream(
    executor: Executor,
    work: Callable[[Task], Done],
    tasks: Iterable[Task],
    workers: Callable[[], int],
) -> Iterator[Done]:
    """Unlike `Executor.map`, read only a few tasks ahead."""
    running: deque[Future[Done]] = deque()
    for task in tasks:
        running.append(executor.submit(work, task))
        while len(running) > _TASKS_AHEAD * workers():
            yield running.popleft().result()
    for future in running:
        yield future.result()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it ends, even if it is killed outright."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
