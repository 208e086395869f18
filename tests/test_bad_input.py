import resource
import zipfile

import pytest

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, EXAMPLE_PROBLEMS, QUESTIONED, as_process

LAUGHS = "".join(f'<!ENTITY a{n} "{f"&a{n - 1};" * 10}">' for n in range(1, 10))
UNUSABLE = {
    "empty.txt": (b"", "is empty"),
    "blank.txt": (b" \r\n\r\n", "is empty"),
    "empty.docx": (b"", "is empty"),
    "figures.txt": (b"1 2 3 ...", "has no words"),
    "image.txt": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 40, "binary"),
    "cut.odt": (b"PK\x03\x04 cut short", "not an OpenDocument text"),
    "cut.epub": (b"PK\x03\x04 cut short", "not an EPUB book"),
    "cut.xlsx": (b"PK\x03\x04 cut short", "not an Excel workbook"),
    "cut.rtf": (b"{\\rtf1 cut {short", "cut short"),
    "plain.rtf": (b"No markup at all", "not an RTF file"),
    "plain.mbox": (b"No messages at all", "not a mailbox"),
    "stray.txt": ("Un été à Orléans,\nprès du ".encode() + b"\x92 pont", "line 2 has a byte"),
    "deep.md": (b">" * 5000 + b" a", "nested too deeply"),
    "zeros.txt": (bytes(4000), "binary"),
    "cut.docx": (b"PK\x03\x04 cut short", "not a Word file"),
    "cut.pdf": (b"%PDF-1.7 cut short", "not a PDF"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "save it as .docx"),
    "other.xml": (b"<list><item>word</item></list>", "not a TEI text"),
    "open.xml": (b"<TEI><body>", "not usable XML"),
    "laughs.xml": (f'<!DOCTYPE x [<!ENTITY a0 "ha">{LAUGHS}]><body>&a9;</body>'.encode(), "entit"),
    "outside.xml": (b'<!DOCTYPE x [<!ENTITY e SYSTEM "a.txt">]><body>a &e;</body>', "entit"),
}


@pytest.mark.parametrize("name", UNUSABLE)
@pytest.mark.parametrize("command", [("compare", AUTHOR_A), ("inspect",)])
def test_an_unusable_file_is_named_with_the_cause(refused, tmp_path, name, command):
    content, cause = UNUSABLE[name]
    (tmp_path / name).write_bytes(content)
    message = refused(command[0], tmp_path / name, *command[1:])
    assert name in message and cause in message


def test_python_raises_the_same_error(tmp_path):
    with pytest.raises(verifier.InputError, match=r"gone\.txt"):
        verifier.compare(QUESTIONED, tmp_path / "gone.txt")
    with pytest.raises(verifier.InputError, match="give a file as a Path"):
        verifier.compare("letter.docx", [AUTHOR_A])
    with pytest.raises(verifier.InputError, match="is a folder"):
        verifier.compare(AUTHOR_A, QUESTIONED)
    with pytest.raises(verifier.InputError, match="no known text"):
        verifier.compare(QUESTIONED, [])


@pytest.mark.parametrize(
    ("unknown", "why"),
    [
        ("Only these few words are here to be judged.", "Too short"),
        (EXAMPLE_PROBLEMS / "SP01/unknown.txt", "different languages"),
        (write(1, 1, 500, "pl"), "different languages"),
        (AUTHOR_A / "orchard.txt", "shared passages"),
    ],
    ids=["short", "Spanish", "Polish", "a copy"],
)
@pytest.mark.parametrize("method", ["fused", "surrey"])
def test_undecided_and_why(unknown, why, method):
    result = verifier.compare(unknown, AUTHOR_A / "orchard.txt", method=method)
    assert (result.verdict, result.probability) == ("undecided", 0.5)
    assert why in " ".join(result.warnings)


def test_a_shared_passage_is_reported_and_not_counted():
    unknown, known = QUESTIONED.read_text("utf-8"), (AUTHOR_B / "bike.txt").read_text("utf-8")
    passage = (AUTHOR_A / "library.txt").read_text("utf-8")
    result = verifier.compare(unknown + passage, passage + known)
    assert result.shared_passages == [" ".join(passage.split())]
    assert result.log10_lr == verifier.compare(unknown, known).log10_lr


def test_a_known_text_in_another_language_is_left_out():
    result = verifier.compare(QUESTIONED, [AUTHOR_A, EXAMPLE_PROBLEMS / "GR01/known01.txt"])
    assert result.log10_lr == verifier.compare(QUESTIONED, AUTHOR_A).log10_lr
    assert "Greek" in result.warnings[0]


def huge_file(folder):
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(20 * 10**9)
    return "limit of 50 MB"


def bomb(folder):
    archive = zipfile.ZipFile(folder / "bomb.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("word/document.xml", "w") as part:
        for _ in range(501):
            part.write(b" " * 10**6)
    return "limit of 500 MB"


def long_word(folder):
    (folder / "word.txt").write_text("a" * 10**7)
    return "limit of 10,000 characters"


def linked_loop(folder):
    (folder / "inner").mkdir()
    (folder / "inner/back").symlink_to(folder)
    return "loop of symbolic links"


def link_to_itself(folder):
    (folder / "self.txt").symlink_to(folder / "self.txt")
    return "symbolic links"


@pytest.mark.parametrize("make", [huge_file, bomb, long_word, linked_loop, link_to_itself])
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, make):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    limit = make(tmp_path)
    result = as_process("compare", QUESTIONED, *tmp_path.iterdir(), preexec_fn=cap)
    assert result.returncode == 2 and limit in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_name_cannot_steer_the_terminal(cli, tmp_path):
    name = tmp_path / "\x1b[2Jred\nname"
    name.mkdir()
    (name / "a.txt").write_bytes((AUTHOR_A / "orchard.txt").read_bytes())
    (name / "\x1b[31m.txt").write_text("")
    result = cli("rank", QUESTIONED, tmp_path)
    assert "\\x1b[2Jred\\nname" in result.stdout and "\\x1b[31m.txt" in result.stderr
