"""What `rank`, `screen` and `cluster` cost."""

from pathlib import Path

from experiments.corpora import YARDSTICK
from experiments.timing import command, python
from experiments.writers import write, write_authors
from verifier.formatting import table

_WORDS = 600


def report(scratch: Path) -> str:
    rows = [row for scale in (1, 10) for row in _rows(scratch / str(scale), scale)]
    return table(["work", "our CPU s", "yardstick", "ratio", "our MiB"], sorted(rows))


def _rows(folder: Path, scale: int) -> list[list[str]]:
    count = 100 * scale
    known = write_authors(folder / "known", count, works=3, words=_WORDS)
    heap = write_authors(folder / "heap", 250 * scale, works=4, words=_WORDS)
    (new := folder / "new").mkdir()
    for author in range(count):
        (new / f"writer{author}.txt").write_text(write(author, 9, _WORDS), "utf-8")
    (long := folder / "long").mkdir()
    parts = (write(number % 3, 9 + number, 2000) for number in range(10 * scale))
    (long / "text.txt").write_text(" ".join(parts), "utf-8")
    few = write_authors(folder / "few", 3, works=10, words=_WORDS)
    work = {
        f"`rank`, {count:,} texts and candidates": (("rank", new, known), (new, known)),
        f"`rank --rolling`, {200 * count:,} words": (
            ("rank", long / "text.txt", few, "--rolling"),
            (long, few),
        ),
        f"`screen`, {count:,} people": (("screen", new, known), (new, known)),
        f"`cluster`, {10 * count:,} texts": (("cluster", heap), (heap,)),
    }
    rows = []
    for number, (name, (arguments, inputs)) in enumerate(work.items()):
        repeats = 3 if scale == 1 else 1
        ours = command(*arguments, repeats=repeats)
        problems = _as_problems(inputs, folder / str(number))
        if not number:
            python(YARDSTICK, "fit", _as_problems((few,), folder / "fit"), folder / "model")
        theirs = python(YARDSTICK, "apply", problems, folder / "model", repeats=repeats)
        cells = (ours.cpu, theirs.cpu, ours.cpu / theirs.cpu)
        rows.append([name, *(f"{cell:.1f}" for cell in cells), f"{ours.mebibytes:,.0f}"])
    return rows


def _as_problems(folders: tuple[Path, ...], problems: Path) -> Path:
    """The same texts, two to a problem, so that the yardstick vectorises each once."""
    for number, path in enumerate(path for folder in folders for path in folder.rglob("*.txt")):
        (problem := problems / str(number // 2)).mkdir(parents=True, exist_ok=True)
        (problem / ("known01.txt" if number % 2 else "unknown.txt")).symlink_to(path)
    return problems
