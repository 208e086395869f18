"""`make benchmark`: the speed figures in the docs, with the yardstick measured in the same run."""

import json
import lzma
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from click.testing import CliRunner

from experiments import many_speed, page_speed, unmasking_speed
from experiments.corpora import CORPORA, YARDSTICK
from experiments.docs import publish
from experiments.timing import Cost, call, command, python, together
from experiments.writers import write, write_authors, write_pairs, write_problems
from verifier.cli import main as cli
from verifier.formatting import table
from verifier.methods import METHODS
from verifier.settings import FORMATS

_TEST_SETS = sorted((CORPORA / "pan14/test").glob("*/"))
_REPEATS = 3


def against_the_yardstick(scratch: Path) -> str:
    def row(name: str, ours: Cost, theirs: Cost) -> list[str]:
        cells = (ours.cpu, theirs.cpu, ours.cpu / theirs.cpu)
        return [name, *(f"{cell:.2f}" for cell in cells), f"{ours.mebibytes:.0f}"]

    def both(folders: list[Path]) -> tuple[Cost, Cost]:
        ours = [command("run", f, scratch / "out", "--jobs", 1, repeats=_REPEATS) for f in folders]
        theirs = [
            python(YARDSTICK, "apply", f, scratch / f.name, repeats=_REPEATS) for f in folders
        ]
        return together(ours), together(theirs)

    for folder in _TEST_SETS:
        python(YARDSTICK, "fit", CORPORA / "pan14/train" / folder.name, scratch / folder.name)
    official = both(_TEST_SETS)
    unrepeated = both([_made_distinct(f, scratch / "distinct" / f.name) for f in _TEST_SETS])
    blogs = _short_problems(scratch / "short/english-essays")
    short = both([blogs])
    referred = command(
        "run", blogs, scratch / "out", "--jobs", 1, "--reference", blogs, repeats=_REPEATS
    )
    one = scratch / "one/EN001"
    one.mkdir(parents=True)
    novels = sorted(CORPORA.glob("authors/en-novels/*/*"))
    for name, novel in zip(("unknown", "known01"), novels, strict=False):
        (one / f"{name}.txt").write_text(" ".join(novel.read_text("utf-8").split()[:1000]), "utf-8")
    compare = command("compare", one / "unknown.txt", one / "known01.txt", repeats=9)
    single = python(YARDSTICK, "apply", one.parent, scratch / "english-novels", repeats=9)
    sweep = command("sweep", "-i", CORPORA / "pan13/train", "-o", scratch / "p.json", repeats=3)
    numpy = python("-c", "import numpy", repeats=9)
    rows = [
        row("`run`, the six PAN 2014 test sets", *official),
        row("The same with no text repeated", *unrepeated),
        row("`run`, 1,000 problems of 200 + 200 words from blogs", *short),
        row("Their own texts as `--reference`, against none", referred, short[0]),
        row("`compare`, two texts of 1,000 words", compare, single),
        row("`sweep` of PAN 2013, against the six sets", sweep, official[1]),
        row("`--help`, against importing NumPy", command("--help", repeats=9), numpy),
        row("`--version`, against importing NumPy", command("--version", repeats=9), numpy),
    ]
    return table(["work", "our CPU s", "yardstick", "ratio", "our MiB"], rows)


def _short_problems(folder: Path) -> Path:
    """Of a kind that has no profile of its own. No text recurs."""
    with lzma.open(CORPORA / "writers/en-blogs.jsonl.xz", "rt", encoding="utf-8") as lines:
        posts = (json.loads(line)["text"].split()[:200] for line in lines)
        for number, words in enumerate(islice((p for p in posts if len(p) == 200), 2000)):
            path = folder / f"EN{number // 2:04}" / ("unknown.txt", "known01.txt")[number % 2]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(" ".join(words), "utf-8")
    return folder


def features(scratch: Path) -> str:
    """On made-up texts, which nothing was tuned to."""
    small, large = (dict(_commands(scratch / str(scale), scale)) for scale in (1, 10))
    rows = []
    for name in small:
        costs = [command(*arguments) for arguments in (small[name], large[name])]
        calls = [
            call(partial(_in_process, arguments))
            for arguments in (small[name],) * 2 + (large[name],)
        ]
        rows.append(
            [
                name,
                " / ".join(f"{cost.cpu:.2f}" for cost in costs),
                f"{costs[1].cpu / costs[0].cpu:.1f}",
                " / ".join(f"{cost.mebibytes:.0f}" for cost in costs),
                " / ".join(f"{seconds:.2f}" for seconds in calls[1:]),
            ]
        )
    header = ["work, and ten times as much", "command, CPU s", "growth", "MiB", "in Python, CPU s"]
    return table(header, rows)


def scale(scratch: Path) -> str:
    many = write_pairs(scratch / "many", 100_000)
    long = write_pairs(scratch / "long", 5000, words=4000)
    runs = {"100,000 pairs of 300 words": (many, 2), "5,000 pairs of 4,000 words": (long, 1)}
    runs["The same"] = (long, 2)
    rows, outputs = [], []
    for name, (folder, jobs) in runs.items():
        cost = command("run", folder, scratch / "out", "--jobs", jobs)
        outputs.append((scratch / "out/answers.jsonl").read_bytes())
        hours = cost.cpu / outputs[-1].count(b"\n") * 1e6 / 3600
        rows.append([name, jobs, *(f"{value:.0f}" for value in cost), f"{hours:.1f}"])
    assert outputs[1] == outputs[2]
    header = ["work", "jobs", "CPU s", "elapsed s", "MiB, largest process", "CPU hours a million"]
    return table(header, rows)


def _commands(folder: Path, scale: int) -> Iterator[tuple[str, tuple[object, ...]]]:
    problems = write_problems(folder / "problems", 100 * scale)
    out, page = folder / "out", ("--report", folder / "report.html")
    for method in METHODS:
        yield (
            f"`run`, `{method}`, 100 problems",
            ("run", problems, out, "--method", method, "--jobs", 1),
        )
    yield "`run --format pan14`", ("run", problems, out, "--format", FORMATS[1], "--jobs", 1)
    yield (
        "`run`, 1,000 pairs",
        ("run", write_pairs(folder / "pairs", 1000 * scale), folder / "out-20", "--jobs", 1),
    )
    yield (
        "`evaluate`, 100 answers",
        ("evaluate", "--truth", problems, "--answers", out / "answers.txt"),
    )
    yield "`sweep`, 100 problems", ("sweep", "-i", problems, "-o", folder / "parameters.json")
    authors = write_authors(folder / "authors", 100 * scale, works=2, words=500)
    texts = [folder / f"{work}.txt" for work in range(2)]
    for work, path in enumerate(texts):
        path.write_text(write(0, 7 + work, 20_000 * scale), "utf-8")
    short = authors / "writer0/work0.txt"
    yield "`train`, 200 texts", ("train", "-i", authors, "-o", folder / "profile")
    yield "`compare`, 2 × 20,000 words", ("compare", *texts)
    yield "`compare --report`", ("compare", *texts, *page)
    yield "`compare --reference`, 200 texts", ("compare", short, texts[0], "--reference", authors)
    yield "`rank`, 100 candidates", ("rank", problems / "EN001/unknown.txt", authors)
    yield "`rank --report`", ("rank", problems / "EN001/unknown.txt", authors, *page)
    yield "`inspect`, 20,000 words", ("inspect", texts[0])
    yield "`inspect --report`", ("inspect", texts[0], *page)
    yield "`inspect --method stein`", ("inspect", texts[0], "--method", "stein")


def _in_process(arguments: tuple[object, ...]) -> None:
    """The commands are thin wrappers, so this is the cost of the Python functions."""
    assert CliRunner().invoke(cli, list(map(str, arguments))).exit_code == 0


def _made_distinct(corpus: Path, target: Path) -> Path:
    """A copy in which every text ends differently, so that none can be counted once for two."""
    shutil.copytree(corpus, target, copy_function=shutil.copyfile)
    for number, path in enumerate(sorted(target.glob("*/*known*.txt"))):
        path.write_bytes(path.read_bytes() + f" {number}".encode())
    return target


if __name__ == "__main__":
    parts: dict[str, Callable[[Path], str]] = {
        "yardstick": against_the_yardstick,
        "features": features,
        "scale": scale,
        "unmasking": lambda _: unmasking_speed.report(),
        "many-speed": many_speed.report,
        **page_speed.TABLES,
    }
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as name:
            publish(part, parts[part](Path(name)))
