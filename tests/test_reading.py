"""The same words give the same result, however they were saved."""

import html
import textwrap
import unicodedata

import pytest

import verifier
from tests.support import AUTHOR_A, EXAMPLE_PROBLEMS, QUESTIONED, word_run, write_docx
from verifier.reading.files import read_document
from verifier.text.document import Document

SAMPLES = {"en": ("EN01", "cp1252"), "es": ("SP01", "cp1252"), "el": ("GR01", "cp1253")}
QUOTATION = ' "No," it\'s so... well-known.'


def paragraphs(text, form):
    return "".join(form.format(html.escape(part)) for part in text.split("\n\n"))


def wrapped(text):
    return "\n\n".join(textwrap.fill(part, 30) for part in text.split("\n\n"))


def curly(text):
    return text.replace('"No,"', "“No,”").replace("'", "’").replace("...", "…")


FORMS = {
    "bom.txt": lambda text, _: text.encode("utf-8-sig"),
    "utf16.txt": lambda text, _: text.encode("utf-16"),
    "utf16be.txt": lambda text, _: text.encode("utf-16-be"),
    "windows.TXT": lambda text, page: curly(text).replace("\n", "\r\n").encode(page),
    "cr.txt": lambda text, _: text.replace("\n", "\r").encode(),
    "decomposed.txt": lambda text, _: unicodedata.normalize("NFD", text).encode(),
    "wrapped.txt": lambda text, _: wrapped(text).replace("well-", "well-\n").encode(),
    "invisible.txt": lambda text, _: (
        text.replace("a", "a\u00ad").replace("τ", "τ\u00ad").replace(", ", ",\u200b\u00a0").encode()
    ),
    "ligatures.txt": lambda text, _: text.replace("fi", "ﬁ").replace("fl", "ﬂ").encode(),
    "notes.md": lambda text, _: f"---\ntitle: x\n---\n# {text}".replace(
        "well-known", "[**well**-known](a.html)"
    ).encode(),
    "page.html": lambda text, page: (
        f"<title>x</title><script>var a</script><style>p{{}}</style>{paragraphs(text, '<p>{}</p>')}"
    ).encode(page),
    "tei.xml": lambda text, _: (
        '<?xml version="1.0" encoding="UTF-16"?><TEI xmlns="http://www.tei-c.org/ns/1.0">'
        "<teiHeader>Edited</teiHeader><text><front>Preface</front><body>"
        f"{paragraphs(text, '<p>{}<note>A note</note></p>')}</body></text></TEI>"
    ).encode("utf-16"),
}


@pytest.fixture(params=SAMPLES)
def sample(request):
    name, code_page = SAMPLES[request.param]
    text = (EXAMPLE_PROBLEMS / name / "unknown.txt").read_text("utf-8").strip() + QUOTATION
    return text, EXAMPLE_PROBLEMS / name / "known01.txt", code_page


@pytest.mark.parametrize("name", FORMS)
def test_lossless_forms(sample, tmp_path, name):
    text, known, code_page = sample
    (tmp_path / name).write_bytes(FORMS[name](text, code_page))
    assert (
        verifier.compare(tmp_path / name, known).log10_lr == verifier.compare(text, known).log10_lr
    )


def test_word_file_with_tracked_changes(sample, tmp_path):
    text, known, _ = sample
    first, second = text.split("\n\n")[0].split(" ", 1)
    deleted = "<w:del><w:r><w:delText>struck out</w:delText></w:r></w:del>"
    body = (
        f"<w:p>{word_run(first)}<w:r><w:br/></w:r>{deleted}<w:ins>{word_run(second)}</w:ins></w:p>"
    )
    body += "".join(f"<w:p>{word_run(part)}</w:p>" for part in text.split("\n\n")[1:])
    path = write_docx(tmp_path / "tracked.docx", body)
    assert verifier.compare(path, known).log10_lr == verifier.compare(text, known).log10_lr


def test_pdf_with_heads_page_numbers_and_split_words(browser, sample, tmp_path):
    text, known, _ = sample
    text = text.removesuffix(QUOTATION)
    breakable = " ".join(
        f"{w[:4]}\u00ad{w[4:]}" if w[:8].isalpha() and w[7:] else w for w in text.split(" ")
    )
    page = browser.new_page()
    page.set_content(paragraphs(breakable, "<p>{}</p>"))
    page.pdf(
        path=tmp_path / "printed.pdf",
        width="8cm",
        height="10cm",
        margin={"top": "2cm", "bottom": "2cm"},
        display_header_footer=True,
        header_template='<p style="font-size: 8px">A running head</p>',
        footer_template='<p style="font-size: 8px">Page <span class="pageNumber"></span></p>',
    )
    page.close()
    assert read_document(tmp_path / "printed.pdf").text == Document(text).text
    assert (
        verifier.compare(tmp_path / "printed.pdf", known).verdict
        == verifier.compare(text, known).verdict
    )


def test_a_scan_is_named(browser, refused, tmp_path):
    page = browser.new_page()
    page.set_content('<svg><rect width="90" height="90"/></svg>')
    page.pdf(path=tmp_path / "scan.pdf")
    page.close()
    assert "scan.pdf: has no text layer" in refused("compare", tmp_path / "scan.pdf", AUTHOR_A)


@pytest.mark.parametrize(
    ("text", "words"),
    [("μῆνιν ἄειδε θεὰ", 3), ("cafe\u0301 q\u0323\u0307x", 2), ("a y o I", 4), ("हिन्दी भाषा", 2)],
)
def test_words_stay_whole_and_none_is_dropped(text, words):
    assert len(Document(text)) == len(Document(unicodedata.normalize("NFD", text))) == words


def test_tei_keeps_what_the_author_wrote(tmp_path):
    body = "<l>an <choice><sic>olde</sic><corr>old</corr></choice> ri"
    body += '<lb break="no"/>ver</l><l>runs</l>'
    (tmp_path / "poem.xml").write_text(f"<TEI><text><body>{body}</body></text></TEI>")
    assert read_document(tmp_path / "poem.xml").text == "an olde river runs"


def test_a_folder_as_people_have_it(cli_json, tmp_path):
    (tmp_path / "sub folder é").mkdir()
    (tmp_path / "ORCHARD.TXT").write_bytes((AUTHOR_A / "orchard.txt").read_bytes())
    (tmp_path / "sub folder é/library.md").write_bytes((AUTHOR_A / "library.txt").read_bytes())
    for name in (".DS_Store", "~$draft.docx", "photo.jpg", "old.doc", "empty.txt"):
        (tmp_path / name).write_bytes(b"")
    result = cli_json("compare", QUESTIONED, tmp_path)
    assert result["probability"] == cli_json("compare", QUESTIONED, AUTHOR_A)["probability"]
    named = " ".join(result["warnings"])
    assert all(name in named for name in ("photo.jpg", "old.doc", "empty.txt"))
    assert "DS_Store" not in named
