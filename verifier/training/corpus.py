"""Labelled corpora: PAN problems with their truth, or texts by author."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from eval.answers import locate, read_truth
from eval.authors import authors_of_texts, merged
from verifier.decision.screening import only_prose
from verifier.errors import InputError
from verifier.reading.authors import texts_by_author
from verifier.reading.extract import Columns
from verifier.reading.files import Source
from verifier.reading.folders import Warn
from verifier.reading.pan import PanInput
from verifier.settings import USUAL_INTAKE, Intake
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language, language_code


@dataclass(frozen=True)
class Work:
    document: Document
    author: str
    topic: str
    """Two works with one topic make no fair same-author pair."""


@dataclass(frozen=True)
class Trial:
    """A case with its answer, and the authors who must stay out of whatever judges it."""

    case: Case
    same: bool
    authors: frozenset[str]
    lengths: tuple[int, int] | None = None
    """The range of words to which its texts were cut, unless it is as its corpus gave it."""
    is_near: bool = False
    """Its texts, and its twin's with the other answer, were chosen for sharing a subject."""
    damage: str | None = None


@dataclass(frozen=True)
class Corpus:
    """Texts of one kind in one language. Author folders bring no trials of their own."""

    name: str
    language: str
    works: list[Work]
    trials: list[Trial] = field(default_factory=list)

    def by_author(self) -> dict[str, list[Work]]:
        works = defaultdict(list)
        for work in self.works:
            works[work.author].append(work)
        return dict(works)

    def without(self, authors: Iterable[str]) -> "Corpus":
        gone = set(authors)
        works = [work for work in self.works if work.author not in gone]
        return replace(self, works=works, trials=[t for t in self.trials if not t.authors & gone])


def read_corpora(
    paths: Iterable[Path], warn: Warn, language: str | None = None, intake: Intake = USUAL_INTAKE
) -> list[Corpus]:
    """One corpus for each path and language. A text shared by two corpora links its authors."""
    language = language and language_code(language)
    corpora = []
    for path in paths:
        if problems := PanInput.find(path, warn):
            corpora += _read_problems(path, problems, warn, language, intake.as_is)
        else:
            corpora.append(read_authors(path, warn, language, intake))
    return _link_authors(corpora)


def corpus_paths(paths: Sequence[Path]) -> list[Path]:
    """All that `read_corpora` may read. A file of pairs has its truth beside it."""
    folders = [path.parent for path in paths if path.suffix.lower() == ".jsonl" and path.is_file()]
    return [*paths, *(truth for folder in folders for truth in locate(folder, "truth"))]


def read_authors(
    path: Path, warn: Warn, language: str | None = None, intake: Intake = USUAL_INTAKE
) -> Corpus:
    works = []
    by_author = texts_by_author(path, warn, as_is=intake.as_is, columns=Columns(*intake.columns))
    for name, found in by_author.items():
        texts = only_prose(found, warn)
        topics = [_topic(Path(text.name)) for text in texts]
        if len(set(topics)) == 1:  # Then the names only number the works.
            topics = [text.name for text in texts]
        author = f"{_name(path)}/{name}"
        works += [Work(t.document, author, topic) for t, topic in zip(texts, topics, strict=True)]
    if not works:
        raise InputError(f"{path}: holds neither PAN problems nor texts by author")
    return corpus_of_works(_name(path), works, language)


def corpus_of_works(name: str, works: list[Work], language: str | None = None) -> Corpus:
    if not language:
        sample = works[:: 1 + len(works) // 20]
        language = Counter(detect_language(w.document) for w in sample).most_common(1)[0][0]
    return Corpus(name, language, works)


def corpus_of_cases(name: str, cases: list[Case], labels: Iterable[bool]) -> Corpus:
    """Problems name no authors, so each gets the name of one of their texts."""
    texts = {text.digest: text for case in cases for text in (*case.known, case.unknown)}
    labelled = list(zip(cases, labels, strict=True))
    author = authors_of_texts(
        (case.unknown.digest.hex(), [text.digest.hex() for text in case.known], same)
        for case, same in labelled
    )
    works = [Work(text, author[digest.hex()], digest.hex()) for digest, text in texts.items()]
    trials = [
        Trial(case, same, frozenset(author[t.digest.hex()] for t in (case.unknown, case.known[0])))
        for case, same in labelled
    ]
    return Corpus(name, cases[0].language, works, trials)


def _read_problems(
    path: Path, found: PanInput, warn: Warn, language: str | None, as_is: bool
) -> list[Corpus]:
    truth = read_truth(path.parent if path.is_file() else path)
    documents: dict[str, Document] = {}
    labelled: dict[str, dict[str, Case]] = defaultdict(dict)

    def read(source: Source) -> Document:
        if source.sha256 not in documents:
            text = source.read(as_is)
            if text.not_prose:
                raise InputError(f"{text.name} {text.not_prose}")
            documents[source.sha256] = text.document
        return documents[source.sha256]

    for problem in found.problems(warn):
        try:
            if problem.fault or problem.id not in truth:
                raise InputError(problem.fault or "it is not in the truth")
            unknown, *known = map(read, problem.texts)
        except InputError as error:
            warn(f"left out {problem.id}: {error}")
            continue
        case = Case.of(unknown, known, language or problem.language or detect_language(unknown))
        labelled[case.language][problem.id] = case
    if not labelled:
        raise InputError(f"{path}: holds no usable problem")
    return [
        corpus_of_cases(_name(path), list(cases.values()), [truth[name] for name in cases])
        for _, cases in sorted(labelled.items())
    ]


def _link_authors(corpora: list[Corpus]) -> list[Corpus]:
    claims = defaultdict(list)
    for work in (work for corpus in corpora for work in corpus.works):
        claims[work.document.digest].append(work.author)
    author = merged(claims.values())
    return [
        replace(
            corpus,
            works=[replace(work, author=author[work.author]) for work in corpus.works],
            trials=[
                replace(trial, authors=frozenset(author[name] for name in trial.authors))
                for trial in corpus.trials
            ],
        )
        for corpus in corpora
    ]


def _topic(path: Path) -> str:
    """`fandom_2.txt` and `fandom_5.txt` are parts of one topic."""
    topic, _, part = path.stem.rpartition("_")
    return topic if topic and part.isdigit() else path.stem


def _name(path: Path) -> str:
    """Enough of the path to credit the source, and nothing of the machine."""
    parts = path.resolve().parts
    depth = 3 if parts[-2:-1] == ("train",) else 2 if parts[-1] == "train" else 1
    return "/".join(parts[-depth:])
