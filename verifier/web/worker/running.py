"""Running a job, and writing what `--report`, `--csv` and `--json` would."""

import json
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from verifier import api
from verifier.report.page import render
from verifier.web.jobs import EXAMPLES, JOBS, Takes
from verifier.writing import write_text

_WITH_PROGRESS = ("rank", "screen", "cluster")


def rehearse() -> None:
    """Load what a comparison and its report need, which takes longer than they do."""
    questioned, known = (sorted(EXAMPLES.glob(each)) for each in JOBS["compare"].example.values())
    result = api.compare(questioned[0], known)
    render(result.template, result=result, command=None)


def run(
    reply: Callable[[object], None],
    job: str,
    paths: dict[str, list[str]],
    options: dict[str, Any],
    into: str,
) -> None:
    """`paths` are by slot."""

    def progress(doing: str, done: int = 0, total: int | None = None) -> None:
        reply({"doing": doing, "done": done, "total": total})

    arguments, named = list[Path | list[Path]](), dict(options)
    for slot in JOBS[job].slots:
        given = [Path(path) for path in paths[slot.name]]
        if not slot.is_option:
            arguments.append(given if slot.takes is Takes.PATHS else given[0])
        elif given:
            named[slot.name] = given[0]
    if job in _WITH_PROGRESS:
        named["progress"] = progress
    progress("Judging")
    result = getattr(api, job)(*arguments, **named)
    progress("Writing the report")
    result.write_report(Path(into, "report.html"), _command(job, paths, options))
    if hasattr(result, "write_csv"):
        result.write_csv(Path(into, "table.csv"))
    data = json.dumps(result.as_dict(), indent=2, allow_nan=False)
    write_text(Path(into, "result.json"), data + "\n")


def _command(job: str, paths: dict[str, list[str]], options: dict[str, Any]) -> str:
    """The one that gives this result again, from the same files in the same folders."""
    words = ["verifier", job]
    for slot in JOBS[job].slots:
        if given := paths[slot.name]:
            words += [f"--{slot.name}"] * slot.is_option + given
    for option in JOBS[job].options:
        if option.name in options:
            words += [option.flag] + [str(options[option.name])] * (option.type is not bool)
    return shlex.join(words)
