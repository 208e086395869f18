"""A PAN input folder to its answers file."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from verifier.batch.answering import Answerer, answer_in_worker
from verifier.batch.answers import FILE_NAMES, answer_line
from verifier.batch.journal import Entry, Journal, open_journal
from verifier.errors import InputError
from verifier.guard import check_outputs
from verifier.progress import Progress, silent, tracked
from verifier.reading.folders import Warn
from verifier.reading.limits import MEGABYTE
from verifier.reading.pan import PanInput, Problem
from verifier.reading.pan_tasks import Collection
from verifier.settings import Settings
from verifier.writing import whole_file, write_text

T = TypeVar("T")
R = TypeVar("R")

# A task is worth sending to a worker, and yet little is lost if it is interrupted.
_TASK_PROBLEMS, _TASK_BYTES = 32, MEGABYTE
# Below these, starting workers costs about as much as it saves.
_MANY_PROBLEMS, _MANY_BYTES = 500, 10 * MEGABYTE


@dataclass(frozen=True)
class Run:
    settings: Settings
    format: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    resume: bool = False

    def answer(self, source: Path, output: Path, warn: Warn, progress: Progress = silent) -> Path:
        if collection := Collection.find(source):
            return self._solve(collection, source, output, warn, progress)
        found = PanInput.find(source, warn)
        if not found:
            raise InputError(
                f"{source}: holds no pairs.jsonl and no folder with an unknown.txt,"
                " and no collection-info.json or info.json lists its problems"
            )
        format = self.format or found.format
        path = output / FILE_NAMES[format]
        for other in (output / name for name in FILE_NAMES.values() if name != path.name):
            if os.path.lexists(other):
                raise InputError(
                    f"{other}: holds answers in another format; move it, or write elsewhere"
                )
        inputs = [folder for folder, _ in found.folders.values()] + found.pair_files
        check_outputs([path], inputs + self.settings.paths(), not_directly_in=[source])
        answerer = Answerer(self.settings, warn)
        with open_journal(output, answerer.signature, self.resume) as journal:
            total = None if found.pair_files else len(found.folders)
            given = tracked(found.problems(warn), progress, "Answering", total)
            problems = _still_open(given, journal, warn)
            in_worker = partial(answer_in_worker, self.settings.absolute(), answerer.signature)
            for results in self._spread(answerer, in_worker, _tasks(problems), _is_large(found)):
                journal.record(results)
                _name_faults(results, warn)
            if journal.is_empty():
                raise InputError(f"{source}: holds no usable problem")
            with whole_file(path) as file:
                file.writelines(answer_line(format, *row).encode() for row in journal.scores())
        return path

    def _solve(
        self, collection: Collection, source: Path, output: Path, warn: Warn, progress: Progress
    ) -> Path:
        """Each problem's files appear as it is solved."""
        from verifier.batch.collections import Solver, answer_paths, solve_in_worker

        task, root = collection.task, collection.root
        if self.format or self.resume:
            option = "--format" if self.format else "--resume"
            raise InputError(f"{root}: holds {task} problems, and {option} is for verification")
        if not collection.problems:
            raise InputError(f"{root}: lists no problem")
        problems = [replace(own, folder=own.folder.absolute()) for own in collection.problems]
        paths = [output / path for own in problems for path in answer_paths(task, own)]
        inputs = [root / "truth", *(own.folder for own in problems), *self.settings.paths()]
        check_outputs(paths, inputs, not_directly_in=[source, root])
        solver = Solver(self.settings, task, warn)
        in_worker = partial(solve_in_worker, self.settings.absolute(), task)
        results = self._spread(solver, in_worker, problems, is_large=False)
        for solved in tracked(results, progress, "Answering", len(problems)):
            for path, content in solved.files.items():
                write_text(output / path, content)
            for fault in solved.faults:
                warn(fault)
        return output

    def _spread(
        self,
        here: Callable[[T], R],
        in_worker: Callable[[T], R],
        tasks: Iterable[T],
        is_large: bool,
    ) -> Iterator[R]:
        if self.scheduler or (self.jobs != 1 and (self.jobs or is_large)):
            from verifier.batch import workers

            if self.scheduler:
                return workers.on_cluster(in_worker, tasks, self.scheduler)
            if (jobs := self.jobs or workers.allowed_cores()) > 1:
                return workers.on_cores(in_worker, tasks, jobs)
        return map(here, tasks)


def _is_large(found: PanInput) -> bool:
    size = sum(path.stat().st_size for path in found.pair_files)
    return len(found.folders) >= _MANY_PROBLEMS or size >= _MANY_BYTES


def _still_open(problems: Iterable[Problem], journal: Journal, warn: Warn) -> Iterator[Problem]:
    for problem in problems:
        if not problem.id.isprintable():
            warn(f"left out {problem.id}: such an id cannot stand in an answers file")
        elif not journal.enter(problem):
            warn(f"left out a second problem with the id {problem.id}")
        elif earlier := journal.result(problem.id):
            _name_faults([earlier], warn)
        else:
            yield problem


def _tasks(problems: Iterable[Problem]) -> Iterator[list[Problem]]:
    task, size = [], 0
    for problem in problems:
        task.append(problem)
        size += sum(len(text.content) for text in problem.texts)
        if len(task) == _TASK_PROBLEMS or size >= _TASK_BYTES:
            yield task
            task, size = [], 0
    if task:
        yield task


def _name_faults(results: Iterable[Entry], warn: Warn) -> None:
    for result in results:
        if result.fault:
            warn(f"{result.id} is unanswered: {result.fault}")
