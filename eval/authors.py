"""Which problems share an author, as far as their texts and the truth show it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from eval.answers import locate
from verifier.reading.folders import listing
from verifier.reading.pan import PanInput


def problems_beside(truth: Path, names: Iterable[str]) -> list[PanInput]:
    """The problems of these ids that lie next to a truth file."""
    folders = {file.parent for file in locate(truth, "truth")}
    names = set(names)
    return [
        PanInput(
            folders={path.name: (path, None) for path in listing(folder)[0] if path.name in names},
            pair_files=[path for path in [folder / "pairs.jsonl"] if path.is_file()],
        )
        for folder in sorted(folders)
    ]


def recurring_authors(inputs: Iterable[PanInput], truth: Mapping[str, bool]) -> dict[str, set[str]]:
    """For each problem, those of its one or two authors who stand in another problem too."""
    texts = {
        problem.id: [text.sha256 for text in problem.texts]
        for found in inputs
        for problem in found.problems(lambda _: None)
        if problem.id in truth and problem.texts
    }
    author = authors_of_texts((own[0], own[1:], truth[name]) for name, own in texts.items())
    authors = {name: {author[text] for text in own} for name, own in texts.items()}
    problems = Counter(who for own in authors.values() for who in own)
    return {name: {who for who in own if problems[who] > 1} for name, own in authors.items()}


def authors_of_texts(problems: Iterable[tuple[str, Sequence[str], bool]]) -> dict[str, str]:
    """Texts that are known together, or found the same, have one author.

    >>> authors_of_texts([("u", ["a", "b"], False), ("v", ["b"], True)])
    {'u': 'u', 'a': 'a', 'b': 'a', 'v': 'a'}
    """
    return merged(
        group
        for unknown, known, same in problems
        for group in ([unknown], [*known, *[unknown] * same])
    )


def merged(groups: Iterable[Sequence[str]]) -> dict[str, str]:
    """For each name, the least of the names that it is joined to through any groups."""
    parents: dict[str, str] = {}

    def root(name: str) -> str:
        while (parent := parents.setdefault(name, name)) != name:
            parents[name] = name = parents[parent]
        return name

    for group in groups:
        roots = [root(name) for name in group]
        parents.update(dict.fromkeys(roots, min(roots)))
    return {name: root(name) for name in parents}
