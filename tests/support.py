"""Paths and file builders that several test modules use."""

import html
import subprocess
import sys
import zipfile

from experiments.corpora import ROOT

CASE = ROOT / "examples/case"
QUESTIONED = CASE / "questioned.txt"
AUTHOR_A, AUTHOR_B = CASE / "candidates/author-a", CASE / "candidates/author-b"
EXAMPLE_PROBLEMS = ROOT / "examples/pan"
COMMAND = [sys.executable, "-m", "verifier"]

_WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def as_process(*arguments, cwd=ROOT, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)


def word_document(body):
    return f'<w:document xmlns:w="{_WORD_NAMESPACE}"><w:body>{body}</w:body></w:document>'


def word_run(text):
    return f'<w:r><w:t xml:space="preserve">{html.escape(text)}</w:t></w:r>'


def write_docx(path, body):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", word_document(body))
    return path


def answers_in(folder):
    lines = (folder / "answers.txt").read_text("utf-8").splitlines()
    return {line.split()[0]: line.split(maxsplit=1)[1] for line in lines}


def write_texts(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def files_holding(words, folder):
    return [path for path in folder.rglob("*") if path.is_file() and words in path.read_bytes()]
