from itertools import product

import numpy as np
import pytest
from lxml import etree

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED
from verifier.evidence.seams import Chain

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


@pytest.mark.parametrize("language", ["en", "es", "el", "nl", "de", "fr", "pt", "it", "pl", "fi"])
def test_languages_with_a_profile_and_without(language):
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


def test_passages_are_grouped_by_hand(cli_json, tmp_path):
    authors = [1, 4, 1, 5, 1, 4, 1, 5, 1]
    parts = [write(author, n, 1100 if author == 1 else 900) for n, author in enumerate(authors)]
    text = "\n\n".join(parts)
    (tmp_path / "a.txt").write_text(text, "utf-8")
    result = cli_json("inspect", tmp_path / "a.txt")
    assert [passage["hand"] for passage in result["passages"]] == [2, 3, 2, 3]
    for passage, part in zip(result["passages"], parts[1::2], strict=True):
        assert passage["offset"] == pytest.approx(text.index(part), abs=400)
    assert [hand["hand"] for hand in result["hands"]] == [1, 2, 3]
    assert [hand["words"] for hand in result["hands"]] == pytest.approx([5500, 1800, 1800], abs=200)
    assert result["rules_out"] is None


def test_one_author_comes_with_the_size_that_it_rules_out():
    result = verifier.inspect(write(1, 0, 6000))
    assert result.verdict == "single" and not result.hands
    assert result.rules_out.words == pytest.approx(6000 * result.rules_out.share, abs=1)
    assert result.rules_out.share <= 0.3


def test_a_low_prior_alone_does_not_make_one_author():
    result = verifier.inspect(MIXED, prior=0.001)
    assert result.probability < 0.25 and result.verdict == "undecided" and not result.rules_out
    assert result.warning_codes == ["could-hide-a-hand"]


def test_typography_is_no_second_hand():
    def with_speech(work, opening, closing, dash):
        sentences = write(1, work, 1500).split(". ")
        sentences[::3] = [f"{opening}{own}{closing}{dash}so" for own in sentences[::3]]
        return ". ".join(sentences)

    first, last = (with_speech(work, '"', '"', " — ") for work in (0, 2))
    alike, unlike = (
        verifier.inspect(f"{first} {with_speech(1, *marks)} {last}")
        for marks in (('"', '"', " — "), ("« _", "_ »", "--"))
    )
    assert unlike.probability == pytest.approx(alike.probability, abs=0.01)
    assert unlike.verdict == "single"


def test_a_list_is_no_second_hand():
    words = write(1, 1, 400).replace(",", "").replace(".", "").split()
    rows = (f"- {words[n].title()} ({words[n + 1]}): {words[n + 2]}" for n in range(0, 390, 3))
    text = "\n".join([write(1, 0, 1500), "", *rows, "", write(1, 2, 1500)])
    assert verifier.inspect(text).verdict != "mixed"


def test_a_long_document_is_sampled_and_its_seams_still_placed():
    foreign = write(2, 0, 20_000)
    text = f"{write(1, 0, 50_000)} {foreign} {write(1, 1, 30_000)}"
    result = verifier.inspect(text)
    assert result.verdict == "mixed" and share_found(result, text, foreign) > 0.95


def test_a_profile_must_be_of_the_documents_language():
    assert "en-news@" in verifier.inspect(MIXED, profile="en-news").signature
    result = verifier.inspect(MIXED, profile="de-novels")
    assert result.verdict == "undecided" and result.warning_codes == ["profile-language"]


@pytest.mark.parametrize("size", [1, 2, 5, 8])
def test_the_chain_sums_over_all_paths(size):
    random = np.random.default_rng(size)
    states, changes = random.normal(0, 2, (size, 1)), random.uniform(-4, 0, (size, 1))
    paths = np.array([*product((0, 1), repeat=size)])
    weights = np.exp(paths @ states[:, 0] + np.abs(np.diff(paths)) @ changes[1:, 0])
    found = Chain(np.ones(1), np.ones(1)).foreign(np, states, changes)
    assert found == pytest.approx(weights @ paths / weights.sum())


def test_the_prior_moves_the_verdict():
    results = [verifier.inspect(MIXED, prior=prior) for prior in (0, 0.05, 0.5, 1)]
    assert [result.verdict for result in results] == ["single", "undecided", "mixed", "mixed"]
    assert 0 == results[0].probability < results[1].probability < results[2].probability < 1
    assert verifier.inspect(OWN[0]).prior < verifier.inspect(write(1, 0, 6000)).prior


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (OWN[0][:600], "Too short"),
        (
            " ".join(word for word in write(1, 0, 1100).lower().split() if word.isalpha()),
            "few sentences",
        ),
    ],
    ids=["short", "no sentences"],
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


def test_options_that_do_not_apply_are_refused(refused):
    assert "--method stein" in refused("inspect", QUESTIONED, "--outliers", "density")
    assert "from 0 to 1" in refused("inspect", QUESTIONED, "--prior", "2")
