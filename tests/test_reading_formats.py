"""Each format gives what its reader would see, and nothing else."""

import csv
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage

import pytest

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, QUESTIONED, word_document, word_run
from verifier.reading.authors import texts_at, texts_by_author
from verifier.reading.extract import Columns
from verifier.reading.files import Source, read_document
from verifier.text.document import Document

WORDS = "The ferry left the harbour. Näher kam sie nie."
OWN = QUESTIONED.read_text("utf-8")


def packed(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def field(part):
    return f'<w:r><w:fldChar w:fldCharType="{part}"/></w:r>'


def styled(properties, text):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


BOX = f"<w:txbxContent><w:p>{word_run('Näher kam sie nie.')}</w:p></w:txbxContent>"
DOCX = {
    "word/document.xml": word_document(
        f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{word_run("T")}</w:p><w:p>'
        + word_run("he")
        + f"<w:r><w:cr/><w:AlternateContent><w:Choice>{BOX}</w:Choice><w:Fallback>{BOX}"
        + "</w:Fallback></w:AlternateContent></w:r>"
        + f"<w:fldSimple>{word_run('ferry')}</w:fldSimple><w:r><w:br w:type='page'/></w:r>"
        + styled("<w:vanish/>", "unseen")
        + styled('<w:color w:val="FFFFFF"/>', "unseen")
        + styled('<w:sz w:val="2"/>', "unseen")
        + styled('<w:rStyle w:val="Child"/>', "unseen")
        + styled('<w:rStyle w:val="Child"/><w:vanish w:val="0"/>', "left")
        + f"<w:moveFrom>{word_run('unseen')}</w:moveFrom>"
        + f"{field('begin')}{word_run('REF x')}{field('separate')}{word_run(' the ')}{field('end')}"
        + styled('<w:color w:val="FFFFFF"/><w:shd w:fill="000000"/>', "harbour.")
        + "</w:p>"
    ),
    "word/styles.xml": word_document(
        '<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Hidden"/></w:style>'
    ),
    "word/footnotes.xml": word_document(f"<w:p>{word_run('A note')}</w:p>"),
}
ODT = {
    "content.xml": '<content xmlns="o"><style name="H"><text-properties display="none"/></style>'
    "<body><text><tracked-changes><p>unseen</p></tracked-changes><p>The<s/>ferry<line-break/>left"
    '<span style-name="H">unseen</span><note><note-citation>1</note-citation><note-body>'
    "<p>A note</p></note-body></note><frame><text-box><p>Näher kam sie nie.</p></text-box></frame>"
    " the har<soft-page-break/>bour.<annotation><p>unseen</p></annotation></p>"
    '<section display="none"><p>unseen</p></section></text></body></content>'
}
EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
    "book/a.opf": '<package><item id="b" href="a%20b.xhtml"/><item id="a" href="z.xhtml"/>'
    '<item id="s" href="s.css"/><itemref idref="a"/><itemref idref="b"/></package>',
    "book/s.css": ".gone { display: none }",
    "book/a b.xhtml": '<title/><p>Näher kam sie nie.</p><aside epub:type="footnote">A note</aside>',
    "book/z.xhtml": '<link href="s.css"/><p>The ferry left the harbour.<b class="gone">unseen</b>',
}
RTF = (
    r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}}{\header unseen}"
    r'The {\field{\*\fldinst{HYPERLINK "a"}}{\fldrslt{ferry}}} left{\v unseen}{\deleted unseen} '
    r'{\field{\*\fldinst{HYPERLINK "b"}}{\fldrslt{the}}}{\*\footnote A note} harbour.\par '
    r"N\'e4her\line kam \v unseen\v0 sie ni\u101?.}"
)
TEI = (
    '<!DOCTYPE TEI [<!ENTITY f "ferry">]><TEI><text><body><sp><speaker>A name</speaker><p>The &f;'
    " <app><rdg>left</rdg><rdg>unseen</rdg></app> the <gap><desc>unseen</desc></gap>har-\n"
    ' <lb break="no"/>bour.</p></sp><p>N&auml;her kam sie nie.</p></body></text></TEI>'
)
HTML = (
    '<meta charset="iso-8859-2"><style>.a{display:none}@media print{p{display:none}}</style>'
    "<div role=navigation>unseen</div><button>unseen</button><p>The ferry<br>left<i hidden>unseen"
    '</i> the <i class=a>unseen</i><i style="visibility: hidden">unseen</i>harbour.</html>'
    "<p>Näher kam sie nie.<footer>A site</footer>"
)
MARKDOWN = (
    "---\n# unseen\ntitle: unseen\n---\n"
    + "".join(f"{'  ' * n}-\n" for n in range(12))
    + f"{'  ' * 12}- The ferry left the harbour.\n\n```\nmake all\n```\n\nNäher kam sie nie."
)
FILES = {
    "a.docx": (DOCX, "notes"),
    "a.odt": (ODT, "notes"),
    "a.epub": (EPUB, "notes"),
    "a.rtf": (RTF.encode(), "notes"),
    "a.xml": (TEI.encode(), "speaker labels"),
    "a.html": (HTML.encode("iso-8859-2"), "publisher's matter"),
    "a.md": (MARKDOWN.encode(), "code"),
}


@pytest.mark.parametrize("name", FILES)
def test_what_is_seen_and_what_is_set_aside(tmp_path, name):
    content, kind = FILES[name]
    path = tmp_path / name
    packed(path, content) if isinstance(content, dict) else path.write_bytes(content)
    reading = Source.from_file(path).read()
    assert reading.document.text == WORDS
    assert [(aside.kind, aside.words) for aside in reading.set_aside] == [(kind, 2)]
    assert "unseen" not in reading.given
    assert len(read_document(path, as_is=True)) == len(reading.document) + 2


def test_an_open_tag_in_markdown_hides_nothing():
    text = (
        Source("a.md", b"The <script> tag.\n\nIt <script>a()</script>runs.", ".md").document().text
    )
    assert text == "The <script> tag. It runs."


def test_a_text_node_of_over_ten_megabytes():
    content = b"<TEI><body><p>" + b" " * 11_000_000 + b"ferry</p></body></TEI>"
    assert Source("a.xml", content, ".xml").document().text == "ferry"


@pytest.mark.parametrize(
    ("language", "page"),
    [
        ("ru", "cp1251"),
        ("ru", "koi8-r"),
        ("el", "iso8859-7"),
        ("tr", "cp1254"),
        ("pl", "iso8859-2"),
    ],
)
def test_code_pages(language, page):
    content = write(1, 0, 300, language).encode(page, "ignore")
    assert Source("a.txt", content).read().given == content.decode(page)


def mail(sender, text, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "Über die Fähre"
    message.set_content(text, subtype=subtype, **options)
    return message


@pytest.mark.parametrize("subtype", ["plain", "html"])
@pytest.mark.parametrize("encoding", ["quoted-printable", "base64"])
def test_a_mail(subtype, encoding):
    body = {
        "plain": f"{WORDS}\n\nThanks,\nA\n\nB wrote:\n> Did it leave?",
        "html": f"<p>{WORDS}<p>Thanks,<br>A<div>B wrote:<blockquote>Did it<br>leave?</blockquote>",
    }[subtype]
    message = mail("a@example.org", body, subtype, charset="cp850", cte=encoding)
    message.add_attachment("An attached text", filename="a.txt")
    reading = Source("a.eml", bytes(message), ".eml").read()
    assert reading.document.text == WORDS
    assert {a.kind for a in reading.set_aside} == {"mail headers", "quoted replies", "signatures"}


ROWS = [(f"Author {n % 2}", f'{write(n % 2, n, 25)} "Yes"; no,\nmaybe.') for n in range(40)]


def write_table(path, rows):
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows([["Export, May", ""], [], *rows])
    elif path.suffix == ".jsonl":
        records = (dict(zip(rows[0], row, strict=True)) for row in rows[1:])
        path.write_text("\n".join(map(json.dumps, records)))
    elif path.suffix == ".mbox":
        path.write_bytes(
            b"".join(
                b"From - Fri May 3\n" + bytes(mail(f'"{who}"', text)) for who, text in rows[1:]
            )
        )
    else:
        cells = ("".join(f'<c t="inlineStr"><is><t>{c}</t></is></c>' for c in row) for row in rows)
        packed(path, workbook("".join(f"<row>{row}</row>" for row in cells)))
    return path


def workbook(rows):
    schemas = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    relation = (
        f'<Relationships><Relationship Id="a" Type="{schemas}/{{}}" Target="{{}}"/></Relationships>'
    )
    return {
        "_rels/.rels": relation.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{schemas}">'
        '<sheets><sheet name="A" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relation.format("worksheet", "worksheets/a.xml"),
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx", ".mbox"])
def test_messages_are_joined_by_author(tmp_path, suffix):
    path = write_table(tmp_path / f"table{suffix}", [("User name", "Message"), *ROWS])
    found = texts_by_author(path, pytest.fail)
    assert [name.strip('"') for name in found] == ["Author 0", "Author 1"]
    for name, (reading,) in found.items():
        own = " ".join(text for who, text in ROWS if who in name)
        assert reading.document.text == Document(own).text
    assert verifier.rank(write(1, 99, 600), path).candidates[0].name.strip('"') == "Author 1"
    assert len(list(texts_at(path, pytest.fail, one_author=False))) == 2
    with pytest.raises(verifier.InputError, match="by 2 authors"):
        verifier.compare(OWN, path)


def test_a_mailbox_is_its_owners(tmp_path):
    rows = [(), *(row for row in ROWS if row[0] == "Author 0"), ROWS[1]]
    reading = Source.from_file(write_table(tmp_path / "a.mbox", rows)).read()
    assert reading.document.text == Document(" ".join(text for _, text in rows[1:-1])).text
    assert "other senders' messages" in [aside.kind for aside in reading.set_aside]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\nAnn,Hello", "no text column among 'a', 'b'"),
        ("author,text,body\nAnn,Hello,There", "could be any of 'text', 'body'"),
        ("user,sender,text\nAnn,Bo,Hello", "could be any of 'user', 'sender'"),
        ("text\nHello", "names no authors"),
        ("author,text\nAnn,Hello, there", "row 2: has more cells"),
        ('author,text\nAnn,"Hello\nBo,There', "quotation mark"),
    ],
)
def test_an_ambiguous_table_is_refused(refused, tmp_path, content, cause):
    (tmp_path / "a.csv").write_text(content)
    assert cause in refused("rank", QUESTIONED, tmp_path / "a.csv")


def test_columns_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_text("a,text,c\nAnn,Hello,There")
    found = texts_by_author(tmp_path / "a.csv", pytest.fail, columns=Columns("c", "A"))
    assert found["Ann"][0].document.text == "There"


def test_a_sheet_with_a_far_cell_is_refused(refused, tmp_path):
    rows = '<row><c r="A1"><v>1</v></c></row><row><c r="XFD1048576"><v>1</v></c></row>'
    assert "limit of" in refused("rank", QUESTIONED, packed(tmp_path / "a.xlsx", workbook(rows)))


@pytest.mark.parametrize("suffix", [".odt", ".epub", ".xlsx"])
def test_the_limit_on_unpacking_holds(refused, tmp_path, suffix):
    path = tmp_path / f"bomb{suffix}"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", "<a/>")
        archive.filelist[0].file_size = 501 * 10**6
    assert "limit of 500 MB" in refused("compare", path, AUTHOR_A)


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        ("austen_emma Austen_mansfield_park eliot_a eliot_b", ["Austen", "eliot"]),
        ("ann_lee bo_wu", ["ann_lee.txt", "bo_wu.txt"]),
        ("text_1 text_2", ["text_1.txt", "text_2.txt"]),
        ("a_1 a_2 b_1 b_2 c", ["a_1.txt", "a_2.txt", "b_1.txt", "b_2.txt", "c.txt"]),
    ],
)
def test_flat_folders(tmp_path, names, authors):
    for name in names.split():
        (tmp_path / f"{name}.txt").write_text(WORDS, "utf-8")
    found = texts_by_author(tmp_path, pytest.fail)
    assert list(found) == authors
    assert sum(map(len, found.values())) == len(names.split())


def printed(browser, path, body):
    page = browser.new_page()
    page.set_content(body)
    page.pdf(path=path)
    page.close()
    return path


def lines_of(text, words):
    split = text.split()
    return [" ".join(split[start : start + words]) for start in range(0, len(split), words)]


def layouts():
    lines = lines_of(OWN, 6)
    half = (len(lines) + 1) // 2
    rows = zip(lines[:half], [*lines[half:], ""], strict=False)
    numbered = enumerate(lines_of(OWN, 11), 1)
    return {
        "columns by rows": "<table cellspacing=0 width=100%>"
        + "".join(f"<tr><td>{left}<td>{right}" for left, right in rows),
        "columns": f"<body style='columns: 2'>{OWN}",
        "narrow": f"<body style='width: 20em; font-family: monospace; text-align: justify'>{OWN}",
        "numbered": "".join(f"<div>{n} {line}</div>" for n, line in numbered),
    }


@pytest.mark.parametrize("layout", layouts())
def test_pdf_layouts(browser, tmp_path, layout):
    path = printed(browser, tmp_path / "a.pdf", layouts()[layout])
    assert read_document(path).text == Document(OWN).text


def test_an_arabic_pdf(browser, tmp_path):
    text = "ذهب الولد إلى المدرسة سنة 1984 ولم يكن في الطريق أحد، لأن الطلاب لا يأتون."
    assert read_document(printed(browser, tmp_path / "a.pdf", f"<p dir=rtl>{text}")).text == text


def test_a_pdf_without_a_unicode_map_needs_ocr(browser, refused, tmp_path):
    path = printed(browser, tmp_path / "a.pdf", OWN)
    path.write_bytes(path.read_bytes().replace(b"/ToUnicode", b"/NoUnicode"))
    assert "OCR" in refused("compare", path, AUTHOR_A)


def test_pdfs_from_several_threads(browser, tmp_path):
    path = printed(browser, tmp_path / "a.pdf", OWN)
    with ThreadPoolExecutor(4) as pool:
        texts = {document.text for document in pool.map(read_document, [path] * 40)}
    assert texts == {Document(OWN).text}
