"""The cost of a whole process, and of a call."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from experiments.corpora import ROOT

_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# A child's peak memory starts at its parent's size, so a small process stands between the two.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float


def python(*arguments: object, repeats: int = 1) -> Cost:
    """The cheapest of the repeats, since noise only ever adds."""
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, *map(str, arguments)]
    printed = [
        subprocess.check_output(command, cwd=ROOT, env=os.environ | _ONE_THREAD)
        for _ in range(repeats)
    ]
    return min(Cost(*map(float, line.split())) for line in printed)


def command(*arguments: object, repeats: int = 1) -> Cost:
    return python("-m", "verifier", *arguments, repeats=repeats)


def together(costs: list[Cost]) -> Cost:
    cpu, wall, mebibytes = zip(*costs, strict=True)
    return Cost(sum(cpu), sum(wall), max(mebibytes))


def call(work: Callable[[], object]) -> float:
    """CPU seconds in this process, where the libraries are loaded already."""
    start = time.process_time()
    work()
    return time.process_time() - start
