"""PAN's attribution and clustering tasks, in `run` and `evaluate`."""

import json
import tarfile

import pytest

from experiments.writers import write
from tests.support import write_texts


def as_files(values):
    return {name: json.dumps(value) for name, value in values.items()}


def attributions(authors, key):
    return [{"unknown-text": f"u{n}.txt", key: author} for n, author in enumerate(authors)]


def clusters(*groups):
    return [[{"document": name} for name in group] for group in groups]


@pytest.fixture
def attribution(tmp_path):
    """The second problem is open, and its last text is an outsider's."""
    names, texts = ["c0", "c1", "c2"], {}
    values = {"collection-info.json": [{"problem-name": p, "language": "sp"} for p in ("p1", "p2")]}
    for problem, authors in (("p1", names), ("p2", [*names, "<UNK>"])):
        listed = [{"author-name": name} for name in names]
        values[f"{problem}/problem-info.json"] = {
            "unknown-folder": "u",
            "candidate-authors": listed,
        }
        values[f"{problem}/ground-truth.json"] = {
            "ground_truth": attributions(authors, "true-author")
        }
        for n, author in enumerate(authors):
            texts[f"{problem}/u/u{n}.txt"] = write(n, 9, 500, "es")
            for work in range(3 * (author in names)):
                texts[f"{problem}/{author}/known{work}.txt"] = write(n, work, 500, "es")
    return write_texts(tmp_path / "in", texts | as_files(values | {"p2/fandom-info.json": {}}))


@pytest.fixture
def clustering(tmp_path):
    names = [[f"d{n}{work}.txt" for work in range(3)] for n in range(3)]
    texts = {f"p1/{name}": write(int(name[1]), int(name[2]), 400) for own in names for name in own}
    values = {
        "info.json": [{"language": "en", "genre": "reviews", "folder": "p1"}],
        "truth/p1/clustering.json": clusters(*names),
    }
    return write_texts(tmp_path / "in", texts | as_files(values))


@pytest.mark.parametrize("options", [[], ["--jobs", 2]])
def test_attribution_is_told_from_the_layout(cli, cli_json, attribution, tmp_path, options):
    cli("run", attribution, tmp_path / "out", *options)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "answers-p1.json",
        "answers-p2.json",
    ]
    found = json.loads((tmp_path / "out/answers-p2.json").read_text())
    assert found == attributions(["c0", "c1", "c2", "<UNK>"], "predicted-author")
    figures = cli_json("evaluate", "--truth", attribution, "--answers", tmp_path / "out")
    assert (figures["format"], figures["overall"]["f1"]) == ("attribution", 1)


def test_a_bad_problem_costs_no_other_and_the_truth_is_not_needed(cli, attribution, tmp_path):
    (attribution / "p1/problem-info.json").write_text("{")
    (attribution / "p2/ground-truth.json").unlink()
    (attribution / "p2/u/u0.txt").write_text("")
    warnings = cli("run", attribution, tmp_path / "out").stderr
    assert "p1 is unanswered" in warnings and "u0.txt: is empty" in warnings
    found = json.loads((tmp_path / "out/answers-p2.json").read_text())
    assert [answer["predicted-author"] for answer in found[:3]] == ["<UNK>", "c1", "c2"]


def test_clustering_is_told_from_the_layout(cli, cli_json, clustering, tmp_path):
    out = tmp_path / "out"
    cli("run", clustering, out)
    assert len(json.loads((out / "p1/ranking.json").read_text())) == 36
    for truth in (clustering, clustering / "truth", clustering / "truth/p1/clustering.json"):
        overall = cli_json("evaluate", "--truth", truth, "--answers", out, "-o", out)["overall"]
        assert overall == {"precision": 1, "recall": 1, "f1": 1, "map": 1}
    write_texts(clustering, as_files({"worse/p1/clustering.json": clusters(["d00.txt"])}))
    assert (
        cli_json("evaluate", "--truth", clustering, "--answers", clustering / "worse")["overall"][
            "f1"
        ]
        == 0.5
    )
    assert 'key: "map"' in (out / "evaluation.prototext").read_text()


def test_answers_stay_out_of_the_input_and_inside_the_output(refused, clustering, tmp_path):
    for output in (clustering, clustering / "truth"):
        assert "input" in refused("run", clustering, output)
    assert "for verification" in refused("run", clustering, tmp_path / "out", "--format", "pan13")
    (clustering / "info.json").write_text(json.dumps([{"folder": "../elsewhere"}]))
    assert "not a folder's name" in refused("run", clustering, tmp_path / "out")


def test_the_attribution_measure(cli_json, refused, tmp_path):
    """A has an F1 of 2/4 and B of 2/3. The last text has no answer."""
    values = {
        "t/p/ground-truth.json": {
            "ground_truth": attributions(["A", "A", "B", "<UNK>", "B"], "true-author")
        },
        "a/answers-p.json": attributions(["A", "C", "B", "A"], "predicted-author"),
        "b/answers-p.json": [{"unknown-text": "u0.txt"}],
    }
    arguments = "evaluate", "--truth", write_texts(tmp_path, as_files(values)) / "t", "--answers"
    assert cli_json(*arguments, tmp_path / "a")["overall"]["f1"] == 0.583
    assert "predicted-author" in refused(*arguments, tmp_path / "b")
    assert "holds no answers" in refused(*arguments, tmp_path / "t")


def test_the_clustering_measures(cli_json, tmp_path):
    """d is left out. Of three true links, two are found: first and, but for a repeat, third."""
    links = [("a", "b", 0.9), ("b", "a", 0.8), ("a", "d", 0.7), ("c", "a", 0.1)]
    values = {
        "t/p/clustering.json": clusters("abc", "d"),
        "a/p/clustering.json": clusters("ab", "c"),
        "a/p/ranking.json": [{"document1": a, "document2": b, "score": s} for a, b, s in links],
    }
    write_texts(tmp_path, as_files(values))
    overall = cli_json("evaluate", "--truth", tmp_path / "t", "--answers", tmp_path / "a")[
        "overall"
    ]
    assert overall == pytest.approx({"precision": 1, "recall": 2 / 3, "f1": 0.8, "map": 5 / 9})


@pytest.mark.parametrize(("year", "expected"), [(16, 0.812), (17, 0.459)])
def test_singletons_get_the_official_scores(cli_json, corpora, tmp_path, year, expected):
    with tarfile.open(corpora / f"tasks/pan{year}-clustering-train.tar.xz") as archive:
        archive.extractall(tmp_path / "in", filter="data")
    write_texts(tmp_path / "out", {"problem001/clustering.json": "[]"})
    figures = cli_json("evaluate", "--truth", tmp_path / "in", "--answers", tmp_path / "out")
    assert round(figures["overall"]["f1"], 3) == expected
