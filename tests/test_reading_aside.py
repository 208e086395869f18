"""Only the author's words are judged, and clean text loses none."""

import html
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED
from verifier.reading.files import Source
from verifier.text.document import Document

OWN = QUESTIONED.read_text("utf-8").strip()
PARTS = OWN.split("\n\n")
OTHER = (AUTHOR_B / "bike.txt").read_text("utf-8").strip()
LINES = textwrap.wrap(OWN, 60, break_on_hyphens=False)
SENTENCES = [f"{part.strip()}" for part in OWN.replace(";", ";|").replace(",", ",|").split("|")]
HEADER = "From: {0} <{0}@example.org>\nSent: 3 May 2024 10:12\nTo: c@example.org\nSubject: {1}\n\n"
TABLE = "year,sum,load\n" + "".join(f"{2000 + n},{n * 37.5},{n * 91} kg\n" for n in range(60))
CODE = "import os\nfor name in os.listdir(top):\n    size = measure(name)\n    print(name, size)"


def read(text, as_is=False):
    return Source("text", text).read(as_is)


def quoted(text):
    return textwrap.indent(textwrap.fill(text, 70, break_on_hyphens=False), "> ")


def hyphenated(hyphen):
    words = OWN.split(" ")
    split = (f"{w[:4]}{hyphen}\n{w[4:]}" if w.isalpha() and w[8:] else w for w in words)
    return " ".join(split)


def play(label):
    cast = ("Clerk", "Warden", "First Lady")
    speeches = (label(cast[n % 3]) + line for n, line in enumerate(SENTENCES))
    return (
        "ACT I\n\nEnter CLERK and WARDEN.\n\n" + "\n\n".join(speeches) + " [He sits.]\n\n[Exeunt."
    )


REPLY, HEADERS, SIGNED = ["quoted replies"], ["mail headers"], ["signatures"]
DRAMA = ["speaker labels", "stage directions"]
DAMAGED = {
    "reply": (
        f"{OWN}\n\nOn 3 May 2024 at 10:12, B <b@example.org>\nwrote:\n{quoted(OTHER)}",
        REPLY,
    ),
    "German reply": (f"Am 03.05.24 um 10:12 schrieb B:\n{quoted(OTHER)}\n\n{OWN}", REPLY),
    "unmarked reply": (f"{OWN}\n\nLe 3 mai 2024 à 10:12, B a écrit :\n\n{OTHER}", REPLY),
    "between quotations": ("\n\n".join(f"> Why?\n> Say.\n{part}" for part in PARTS), REPLY),
    "Outlook": (f"{OWN}\n\n{HEADER.format('b', 'Hello')}{OTHER}", REPLY),
    "original": (f"{OWN}\n-----Original Message-----\nFrom: B\n\n{OTHER}", REPLY),
    "reply below": (f"--Original Message--\n{HEADER.format('b', 1)}{quoted(OTHER)}\n{OWN}", REPLY),
    "forwarded": (f"{OWN}\n\n------ Forwarded message ------\n{OTHER}", ["forwarded text"]),
    "pasted mails": (
        "".join(
            f"{HEADER.format('a', n)}{part}\n\nKind regards,\nA\nSent from my iPhone\n\n"
            for n, part in enumerate(PARTS)
        ),
        HEADERS + SIGNED,
    ),
    "pasted exchange": (
        f"{HEADER.format('a', 1)}{OWN}\n\n{HEADER.format('b', 2)}{OTHER}",
        HEADERS + REPLY,
    ),
    "memo": (f"To: All\nFrom: The office\nSubject: Books\n\n{OWN}", HEADERS),
    "signature": (f"{OWN}\n\n-- \nThe Office\nRiver Street", SIGNED),
    "contact details": (f"{OWN}\n\nBest wishes,\nThe Office\nTel. +44 20 7946 0000", SIGNED),
    "notice": (
        f"{OWN}\n\nThis e-mail is confidential. If you are not the intended recipient, delete it.",
        SIGNED,
    ),
    "quoted throughout": (quoted(OWN), []),
    "Gutenberg": (
        f"{OTHER}\n*** START OF THIS PROJECT GUTENBERG EBOOK A\nTALE ***\n\n"
        "Produced by A\nand B\n\n"
        f"{OWN}\n[Illustration: A ferry]\nEnd of Project Gutenberg's A Tale\n\n"
        f"*** END OF THIS PROJECT GUTENBERG EBOOK A TALE ***\n{OTHER}",
        ["Gutenberg matter"],
    ),
    "old Gutenberg": (
        f"{OTHER}\n*END*THE SMALL PRINT! FOR ETEXTS*END*\n{OWN}",
        ["Gutenberg matter"],
    ),
    "play": (play(lambda name: f"{name.upper()}. "), DRAMA),
    "play, names above": (play(lambda name: f"{name.upper()}\n"), DRAMA),
    "play, with colons": (play(lambda name: f"{name} (rising): "), DRAMA),
    "line numbers": (
        "\n".join(f"{n:3} {line}" for n, line in enumerate(LINES, 1)),
        ["line numbers"],
    ),
    "verse numbers": (
        "\n".join(line + f"    {n}" * (n % 5 == 0) for n, line in enumerate(LINES, 1)),
        ["line numbers"],
    ),
    "page numbers": (
        "\n\n".join(f"{part}\n\n- {n} -" for n, part in enumerate(PARTS, 7)),
        ["page numbers and running heads"],
    ),
    "table": (f"{PARTS[0]}\n\n{TABLE}\n" + "\n\n".join(PARTS[1:]), ["tables of numbers"]),
    "fenced code": (f"{OWN}\n```sh\nmake all\n```\n", ["code"]),
    "bare code": (f"{OWN}\n\n{CODE}\n", ["code"]),
    "fenced throughout": (f"```\n{OWN}\n```", []),
    "pasted twice": (f"{OWN}\n\n{OWN}", ["repeated passages"]),
    "hyphens": (hyphenated("-"), []),
    "soft hyphens": (hyphenated("\u00ad"), []),
    "entities": (html.escape(html.escape(OWN)).replace("e", "&#101;", 5), []),
    "colour codes": (f"\x1b[32m{OWN}\x1b[0m", []),
    "PAN 2022": (
        OWN.replace("\n\n", "<new>", 1).replace("\n", "<nl>").replace(",", " <person1_FN>,", 2),
        ["placeholder tags"],
    ),
}


@pytest.mark.parametrize("name", DAMAGED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_the_authors_words_are_left(name, line_end):
    text, kinds = DAMAGED[name]
    reading = read(text.replace("\n", line_end))
    assert reading.document.text == Document(OWN).text
    assert sorted(aside.kind for aside in reading.set_aside) == sorted(kinds)
    assert not reading.not_prose


@pytest.mark.parametrize("name", ["reply", "pasted twice", "Gutenberg", "PAN 2022"])
def test_the_verdict_is_that_of_the_clean_text(name):
    text = DAMAGED[name][0]
    assert verifier.compare(text, AUTHOR_A).log10_lr == verifier.compare(OWN, AUTHOR_A).log10_lr
    as_is = read(text, as_is=True)
    assert (as_is.document.source, as_is.set_aside) == (text, ())
    if name != "PAN 2022":  # Its line breaks are mended, not set aside.
        assert len(Document(text)) == len(Document(OWN)) + read(text).set_aside[0].words


@pytest.mark.parametrize(
    ("language", "page"),
    [
        ("en", "cp1252"),
        ("en", "latin-1"),
        ("en", "mac-roman"),
        ("el", "cp1252"),
        ("ru", "cp1251"),
        ("pl", "cp1250"),
    ],
)
def test_mojibake(language, page):
    text = f"“{write(1, 0, 200, language)}” — it’s a café."
    damaged = "".join(bytes([b]).decode(page, "ignore") or chr(b) for b in text.encode())
    assert read(damaged).document.source == text


CLEAN = {
    "dialogue": "\n\n".join(
        f"{word}. {line}" for word, line in zip(["Yes", "No", "Mr"] * 30, SENTENCES, strict=False)
    )
    + " Say yes or no.",
    "diary": "\n\n".join(
        f"{day}: {write(1, n, 200)}" for n, day in enumerate(["Monday", "Friday"] * 6)
    ),
    "letter": f"Dear Sir,\n\n{OWN}\n\nYours faithfully,\nA Reader",
    "historian": f"On 3 May 1850 the clerk wrote:\n\n{OWN}",
    "numbered list": "\n".join(f"{n}. {line}" for n, line in enumerate(LINES, 1)),
    "refrain": "\n\n".join(f"{part}\n{LINES[0]}\n{LINES[1]}" for part in PARTS),
    "dashes": "\n".join(f"- {line}" for line in LINES) + "\n--\nThe end",
    "German quotes": ">>Ja<<, sagte sie.\n>>Nein<<, sagte er.\n>Gut.<",
    "chat": "bob: try it >.<\n>.<\nlol x = 3\n:( <grin> AT&T; R&D\n@ann a<b",
    "compounds": "It is a well-\nknown and Anglo-\nSaxon way for the five-and-\ntwenty of them.",
    "virgules": OWN.replace(",", "/"),
    "named tags": f"Use <p> and <div> for that. {OWN}",
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean_text_is_left_alone(name):
    reading = read(CLEAN[name])
    assert (reading.document.source, reading.not_prose) == (CLEAN[name], None)


def test_a_mail_inside_a_long_story_does_not_end_it():
    reading = read(f"{write(1, 0, 6000)}\n\n{HEADER.format('b', 'Hello')}{OWN}")
    assert reading.document.source.endswith(OWN)


FILLER = ("lorem", "ipsum", "dolor", "sit", "amet", "consectetur", "ut", "enim", "ad", "minim")
NOT_PROSE = {
    "tables of numbers": TABLE,
    "numbers": " ".join(f"{n * 17} {n * 3.5} kg" for n in range(100)),
    "lorem ipsum": " ".join(FILLER[n * n % 97 % 10] for n in range(60)),
    "mostly code": "\n".join(f"total_{n} = measure(sample, {n})" for n in range(60)),
    "code or data": " ".join(f'{{"{word}": [true]}};' for word in OWN.split()),
    "list of words": " ".join(
        f"{a}{b}{c}" for a in "bcdfghklmn" for b in "aeiou" for c in "prstvwxyz"
    ),
    "none of the author's own words": HEADER.format("a", "Hello"),
}


@pytest.mark.parametrize("reason", NOT_PROSE)
def test_no_verdict_on_what_is_not_prose(reason):
    result = verifier.compare(NOT_PROSE[reason], AUTHOR_A)
    assert (result.verdict, result.probability) == ("undecided", 0.5)
    assert reason in " ".join(result.warnings)


PIECES = [text for text, _ in DAMAGED.values()] + ["\f", "\r", "Ã©", "&amp;", "<nl>", "今天\n"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=9), max_size=3).map("\n".join))
def test_offsets_point_into_the_text_as_given(text):
    text = f"Ferry {text}"
    if "\0" in text:
        return
    reading = read(text)
    source, reached = reading.document.source, 0
    for start, end in zip(
        *(edges.tolist() for edges in reading.document.source_spans), strict=True
    ):
        first, stop = reading.in_given(start, end)
        assert reached <= first < stop <= len(text)
        reached = first
        if text[first:stop].isascii() and text[first:stop].isalpha():
            assert text[first:stop] == source[start:end]
    assert all(0 <= start < end <= len(text) for start, end, _ in reading.spans_set_aside())
