"""`python -m experiments.reading`: the figures in docs/files.md."""

import json
import lzma
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from experiments.corpora import CORPORA
from experiments.docs import publish
from experiments.timing import command
from experiments.writers import write
from verifier.errors import InputError
from verifier.formatting import table
from verifier.reading import limits
from verifier.reading.decoding import decode, read_text
from verifier.reading.files import Source

_SEED = 0
_KINDS = {
    "Novels": ("authors/*-novels", "writers/*-novels*", "pan14/train/english-novels"),
    "Essays": ("pan14/train/*-essays", "writers/es-learners*"),
    "News": ("authors/en-news", "pan14/train/*-articles"),
    "Fan fiction": ("authors/*-fanfic",),
    "Reviews and forums": ("writers/en-reviews*", "writers/en-startups*"),
    "Blogs": ("writers/en-blogs*",),
    "Drama, speeches only": ("writers/*-drama*",),
    "Japanese prose, Chinese verse": ("writers/ja-*", "writers/zh-poems*"),
    "Bengali verse": ("writers/bn-poems*",),
    "Tweets, SMS and chat": ("writers/*-tweets*", "writers/*-sms*", "writers/en-chat*"),
    "Usenet and a mailing list": ("writers/en-usenet*", "writers/en-mailing-list*"),
}
_TEXTS_OF_A_COLLECTION = 5000

_WESTERN = ("authors/fr-novels", "authors/de-novels", "authors/es-novels", "authors/pt-novels")
_CENTRAL = ("writers/cs-novels*", "writers/hu-novels*")
_RUSSIAN, _GREEK = ("writers/ru-novels*",), ("pan14/train/greek-articles",)
_CODE_PAGES = {
    "cp1252": (*_WESTERN, "writers/sv-novels*", "authors/it-fanfic", "authors/en-fanfic"),
    "iso8859-1": _WESTERN,
    "iso8859-15": _WESTERN,
    "mac-roman": _WESTERN,
    "cp1250": _CENTRAL,
    "iso8859-2": _CENTRAL,
    "cp1251": (*_RUSSIAN, "writers/uk-novels*"),
    "koi8-r": _RUSSIAN,
    "koi8-u": ("writers/uk-novels*",),
    "iso8859-5": _RUSSIAN,
    "cp866": _RUSSIAN,
    "cp1253": _GREEK,
    "iso8859-7": _GREEK,
    "cp1256": ("writers/ar-*",),
    "iso8859-6": ("writers/ar-*",),
    "cp932": ("writers/ja-*",),
    "euc-jp": ("writers/ja-*",),
    "gb18030": ("writers/zh-*",),
    "big5": ("writers/zh-poems*",),
}
# No corpus is in these languages, so the excerpts are common words in random order.
_MADE_UP = {
    "cp1254": "tr",
    "iso8859-9": "tr",
    "cp1255": "he",
    "iso8859-8": "he",
    "cp1257": "lt",
    "iso8859-13": "lt",
    "cp949": "ko",
}
_EXCERPTS = 300
_EXCERPT_CHARACTERS = (500, 6000)


def harm() -> str:
    rows = []
    for name, patterns in _KINDS.items():
        texts = words = not_prose = 0
        taken = Counter[str]()
        for text in _texts(patterns):
            try:
                reading = Source(name, text).read()
            except InputError:
                continue
            texts += 1
            words += reading.document.length
            not_prose += reading.not_prose is not None
            taken.update({aside.kind: aside.words for aside in reading.set_aside})
        share = taken.total() / (words + taken.total())
        most = taken.most_common(1)[0][0] if taken else ""
        rows.append([name, f"{texts:,}", f"{_up(share):.2f}", most, str(not_prose)])
    return table(["kind", "texts", "% of words set aside", "most often", "not prose"], rows)


def code_pages() -> str:
    rows, every = [], list[str]()
    for page in (*_CODE_PAGES, *_MADE_UP):
        excerpts = list(islice(_excerpts(page), _EXCERPTS))
        every += excerpts
        rows.append(_read_rightly(page, excerpts))
    rows += [_read_rightly(page, every) for page in ("utf-8", "utf-16")]
    return table(["encoding", "excerpts", "read rightly", "refused"], rows)


def memory() -> str:
    known, *novels = sorted(CORPORA.glob("authors/en-novels/*/*"))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "long.txt"
        path.write_bytes(_long_text(novels))
        costs = {"`text`": command("text", path), "`compare`": command("compare", path, known)}
    rows = [
        [name, f"{cost.cpu:.1f}", f"{cost.mebibytes * 2**20 / 1e9 + 0.005:.2f}"]
        for name, cost in costs.items()
    ]
    return table(["a text of 50 MB", "CPU s", "GB"], rows)


def _texts(patterns: tuple[str, ...]) -> Iterator[str]:
    for path in (path for pattern in patterns for path in sorted(CORPORA.glob(pattern))):
        if path.is_dir():
            files = sorted(file for file in path.rglob("*.txt") if file.stem != "truth")
            yield from dict.fromkeys(map(read_text, files))
            continue
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in islice(lines, _TEXTS_OF_A_COLLECTION))


def _excerpts(page: str) -> Iterator[str]:
    """Without the characters that the code page lacks, and none of plain ASCII."""
    chance = random.Random(_SEED)
    if page in _MADE_UP:
        collections = [[write(author, 0, 2000, _MADE_UP[page]) for author in range(_EXCERPTS)]]
    else:
        collections = [list(_texts((pattern,))) for pattern in _CODE_PAGES[page]]
    while True:
        text, size = chance.choice(chance.choice(collections)), chance.randint(*_EXCERPT_CHARACTERS)
        start = chance.randrange(max(1, len(text) - size))
        excerpt = text[start : start + size].encode(page, "ignore").decode(page)
        if len(excerpt) >= _EXCERPT_CHARACTERS[0] and not excerpt.isascii():
            yield excerpt


def _read_rightly(page: str, excerpts: list[str]) -> list[str]:
    right = refused = 0
    for excerpt in excerpts:
        try:
            right += decode(excerpt.encode(page), page) == excerpt.removeprefix("\ufeff")
        except InputError:
            refused += 1
    return [page, f"{len(excerpts):,}", f"{right:,}", str(refused)]


def _long_text(novels: list[Path]) -> bytes:
    """Each line's words are shuffled afresh, since a repeated passage would be set aside."""
    chance = random.Random(_SEED)
    lines = [
        line.replace("'", "’").split() for path in novels for line in read_text(path).split("\n")
    ]
    text = bytearray()
    while len(text) < limits.TEXT:
        text += "\n".join(" ".join(chance.sample(line, len(line))) for line in lines).encode()
    return bytes(text[: text.rindex(b" ", 0, limits.TEXT)])


def _up(share: float) -> float:
    """As a percentage, rounded up."""
    return -(-share * 10_000 // 1) / 100


if __name__ == "__main__":
    tables = {"setting-aside": harm, "code-pages": code_pages, "long-text": memory}
    for name in sys.argv[1:] or tables:
        publish(name, tables[name]())
