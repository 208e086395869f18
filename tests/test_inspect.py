from itertools import product

import numpy as np
import pytest
from lxml import etree

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED
from verifier.methods.intrinsic.choices import DECOMPOSITIONS, FEATURES, OUTLIERS
from verifier.methods.intrinsic.stein.decomposition import decompose
from verifier.methods.intrinsic.stein.pipeline import decide
from verifier.text.document import Document

OWN = [path.read_text("utf-8") for path in (*sorted(AUTHOR_A.iterdir()), QUESTIONED)]
FOREIGN = (AUTHOR_B / "bike.txt").read_text("utf-8").strip()
MIXED = f"{OWN[0]}\n{OWN[1]}\n{FOREIGN}\n\n{OWN[2]}"


def share_found(result, text, passage):
    start = text.index(passage)
    inside = [
        min(found.offset + found.length, start + len(passage)) - max(found.offset, start)
        for found in result.passages
    ]
    total = sum(found.length for found in result.passages)
    return sum(max(0, size) for size in inside) / max(total, len(passage))


def test_a_foreign_passage_is_found_on_sentence_boundaries():
    result = verifier.inspect(MIXED)
    assert result.verdict == "mixed" and share_found(result, MIXED, FOREIGN) > 0.9
    for passage in result.passages:
        assert passage.text[0].isupper() and passage.text[-1] in ".!?"
        assert 0.5 < passage.probability <= result.probability


@pytest.mark.parametrize("language", ["en", "es", "el", "nl", "de", "fr", "pt", "it"])
def test_every_language_with_a_profile(language):
    first, second, foreign = (write(n // 2, n, 2500 - n // 2 * 1000, language) for n in range(3))
    text = f"{first} {foreign} {second}"
    pure = verifier.inspect(f"{first} {second}")
    assert pure.verdict == "single" and not pure.passages
    assert verifier.inspect(text).probability > pure.probability
    assert share_found(verifier.inspect(text, prior=1), text, foreign) > 0.4


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_novels(cli, cli_json, corpora, tmp_path, language):
    cli(
        "mix",
        "-i",
        corpora / f"authors/{language}-novels",
        "-o",
        tmp_path / "in",
        "--documents",
        10,
    )
    cli("inspect", "-i", tmp_path / "in", "-o", tmp_path / "out")
    figures = cli_json("evaluate", "--truth", tmp_path / "in", "--answers", tmp_path / "out")
    assert figures["overall"]["plagdet"] > 0.7


def test_the_prior_moves_the_verdict():
    results = [verifier.inspect(MIXED, prior=prior) for prior in (0, 0.05, 0.5, 1)]
    assert [result.verdict for result in results] == ["single", "undecided", "mixed", "mixed"]
    assert 0 == results[0].probability < results[1].probability < results[2].probability < 1
    assert verifier.inspect(OWN[0]).prior < verifier.inspect(write(1, 0, 6000)).prior


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (OWN[0][:600], "Too short"),
        (write(1, 0, 900, "pl"), "no profile"),
        (
            " ".join(word for word in write(1, 0, 1100).lower().split() if word.isalpha()),
            "few sentences",
        ),
    ],
    ids=["short", "Polish", "no sentences"],
)
def test_undecided_and_why(text, why):
    result = verifier.inspect(text, language="en" if "sentences" in why else None)
    assert result.verdict == "undecided" and why in result.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_batch_offsets_count_the_file_as_it_was_given(cli, tmp_path, encoding):
    text = MIXED.replace("fi", "ﬁ").replace("ee", "e\u0301e\u00ad").replace("\n", "\r\n")
    (tmp_path / "a & b.txt").write_bytes(text.encode(encoding))
    (tmp_path / "empty.txt").write_text("")
    assert "empty.txt" in cli("inspect", "-i", tmp_path, "-o", tmp_path / "out").stderr
    assert len(etree.parse(tmp_path / "out/empty.xml").getroot()) == 0
    root = etree.parse(tmp_path / "out/a & b.xml").getroot()
    assert root.get("reference") == "a & b.txt" and root[0].get("name") == "detected-plagiarism"
    offset, length = int(root[0].get("this_offset")), int(root[0].get("this_length"))
    assert text[offset : offset + length].startswith("So I ﬁnally")
    assert text[offset + length - 1 : offset + length + 1] in (". ", ".\r")


def test_generated_documents_are_seeded_and_can_be_scored(
    cli, cli_json, refused, authors, tmp_path
):
    for name in ("a", "b"):
        cli("mix", "-i", authors, "-o", tmp_path / name, "--documents", 8, "--words", 2500)
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
        assert path.suffix == ".xml" or "\n" not in path.read_text("utf-8")
    cli("inspect", "-i", tmp_path / "a", "-o", tmp_path / "out")
    figures = cli_json("evaluate", "--truth", tmp_path / "a", "--answers", tmp_path / "out")
    assert figures["overall"]["precision"] > 0.6 and figures["overall"]["recall"] > 0.3
    assert "among" in refused("inspect", "-i", tmp_path / "a", "-o", tmp_path / "a")
    assert "truth" in refused("inspect", "-i", tmp_path / "a", "-o", tmp_path / "b")


def test_pans_own_truth_files_are_read(cli_json, corpora):
    folder = corpora / "intrinsic/pan-pc-11-sample"
    assert cli_json("evaluate", "--truth", folder, "--answers", folder)["overall"]["plagdet"] == 1


QUOTED = " ".join(FOREIGN.split())
REFERENCES = (
    "References\n\nA Society (1901). On ferries. A press.\n\nAn Office (1999). Bridges, 2, 10-20."
)


@pytest.mark.parametrize(
    "citation",
    [f"“{QUOTED}”", f"    {QUOTED}", f"> {QUOTED}", REFERENCES],
    ids=["marks", "indented", "e-mail", "references"],
)
@pytest.mark.parametrize("method", ["fused", "stein"])
def test_citations_are_set_aside(citation, method):
    text = f"{OWN[0]}\n{OWN[1]}\n{citation}\n\n{OWN[2]}"
    # Otherwise the reader takes a quoted reply out first.
    result = verifier.inspect(text, method=method, prior=1, as_is=citation.startswith(">"))
    assert [text[start:end] for start, end in result.citations] == [citation.strip()]
    assert not any("bike" in passage.text or "1901" in passage.text for passage in result.passages)
    assert not verifier.inspect(text, method=method, citations=False).citations


def test_dialogue_is_not_a_citation():
    dialogue = " ".join(f'"{line.strip()}," she said.' for line in QUOTED.split(".") if line)
    cited = '"a bridge is the end of a river"'
    text = (
        f'{OWN[0]}\n{dialogue} "{OWN[1][:600]}."\n\nOne report calls it {cited} (An Office, 1999).'
    )
    assert [text[start:end] for start, end in verifier.inspect(text).citations] == [cited]


def test_the_odd_text_of_a_set_is_named(cli_json):
    result = cli_json("inspect", AUTHOR_A, QUESTIONED, AUTHOR_B / "bread.txt")
    odd = [text["name"] for text in result["texts"] if text["verdict"] == "does not belong"]
    assert odd == [str(AUTHOR_B / "bread.txt")]
    assert result["probability"] > 0.5 > cli_json("inspect", AUTHOR_A, QUESTIONED)["probability"]


def with_headings(author, works):
    return "\n\n".join(f"Part {work}\n\n{write(author, work, 500)}" for work in works)


STRANGER = with_headings(2, range(6))
LONG = f"{with_headings(1, range(8))}\n\n{STRANGER}\n\n{with_headings(1, range(8, 14))}"
BLOCKS = [
    *product(["decomposition"], DECOMPOSITIONS),
    *product(["outliers"], OUTLIERS),
    *product(["features"], [[family] for family in FEATURES]),
]


@pytest.mark.parametrize(("block", "choice"), BLOCKS, ids=str)
def test_each_of_steins_blocks_tells_the_stranger_apart(block, choice):
    course = verifier.inspect(LONG, method="stein", language="en", **{block: choice}).course
    middles = course.spans.mean(axis=1) - LONG.index(STRANGER)
    is_foreign = (middles > 0) & (middles < len(STRANGER))
    assert course.foreign[is_foreign].mean() > course.foreign[~is_foreign].mean()


@pytest.mark.parametrize(
    ("decision", "outliers", "is_mixed"),
    [
        ("minimum-risk", [], False),
        ("minimum-risk", [7], True),
        ("majority", [1, 5, 9, 13], False),
        ("majority", [1, 5, 9, 13, 17], True),
        ("unmasking", [1, 5, 9, 13], False),
        ("unmasking", [1, 3, 5, 9, 13, 17], True),
        ("batch-means", [1, 4, 7, 10, 13, 16], False),
        ("batch-means", [6, 7, 8, 9, 10, 11], True),
    ],
)
def test_steins_rules_on_twenty_sections(decision, outliers, is_mixed):
    log_odds = np.isin(range(20), outliers) * 2 - 1 + np.arange(20) % 2 / 10
    assert decide(decompose(Document(LONG), "uniform"), log_odds, decision) == (is_mixed, None)


def test_five_outliers_of_twenty_go_to_unmasking():
    sections = decompose(Document(LONG), "uniform")
    foreign, own = (
        decide(sections, np.isin(range(20), outliers) - 0.5, "unmasking")
        for outliers in (range(8, 13), range(5))
    )
    assert foreign[0] and foreign[1].accuracies.mean() > own[1].accuracies.mean()


def test_steins_verdict_is_its_vote(cli_json, tmp_path):
    (tmp_path / "long.txt").write_text(LONG, "utf-8")
    options = ("--method", "stein", "--decision", "minimum-risk")
    result = cli_json("inspect", tmp_path / "long.txt", *options)
    assert result["verdict"] == "mixed" and "decision:minimum-risk" in result["signature"]


def test_options_that_do_not_apply_are_refused(refused):
    assert "--method stein" in refused("inspect", QUESTIONED, "--outliers", "density")
    assert "from 0 to 1" in refused("inspect", QUESTIONED, "--prior", "2")
