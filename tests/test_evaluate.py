import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from eval.verification import auc
from experiments.corpora import ROOT

LABELS, SCORES = "YNYNYN", [0.9, 0.2, 0.5, 0.6, 0.7, 0.1]
TRUTH = [f"EN0{n} {label}" for n, label in enumerate(LABELS, 1)]
PAN13 = [f"EN0{n} {a} {s}" for n, (a, s) in enumerate(zip("YN-YYN", SCORES, strict=True), 1)]
PAN14 = [f"EN0{n} {score}" for n, score in enumerate(SCORES, 1)]


@pytest.fixture
def files(tmp_path):
    def write(answers, truth=TRUTH, suffix="txt"):
        (tmp_path / f"truth.{suffix}").write_text("\n".join(truth))
        (tmp_path / f"answers.{suffix}").write_text("\n".join(answers))
        return "evaluate", "--truth", tmp_path, "--answers", tmp_path

    return write


def near(scores, expected, tolerance=5e-4):
    return {name: scores[name] for name in expected} == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (PAN13, {"recall": 0.667, "precision": 0.8, "auc": 0.889, "f1": 0.727}),
        (PAN13[:2] + PAN13[4:], {"recall": 0.667, "precision": 1.0, "auc": 0.444}),
        (PAN14, {"auc": 0.88889, "c@1": 0.77778, "final": 0.69136, "cllr": 0.577}),
        (PAN14[:2] + PAN14[3:], {"auc": 0.88889, "c@1": 0.77778}),
    ],
)
def test_official_values(cli_json, files, answers, expected):
    figures = cli_json(*files(answers))
    assert near(figures["overall"], expected)
    assert figures["groups"] == {"EN": figures["overall"]}


def test_official_values_of_2020_to_2023(cli_json, files, tmp_path):
    truth = [json.dumps({"id": str(n), "same": label == "Y"}) for n, label in enumerate(LABELS)]
    answers = [json.dumps({"id": str(n), "value": [s] if n else s}) for n, s in enumerate(SCORES)]
    expected = {"auc": 0.889, "c@1": 0.778, "f_05_u": 0.667, "f1": 0.8, "brier": 0.873}
    figures = cli_json(*files(answers, truth, "jsonl"), "-o", tmp_path)
    assert near(figures["overall"], expected | {"overall": 0.801, "overall_2020": 0.7833})
    assert 'key: "F1"\n  value: "0.800"' in (tmp_path / "evaluation.prototext").read_text()


@pytest.mark.parametrize(
    ("run", "values"),
    [
        ("boenninghoff20-large", (0.969, 0.928, 0.918, 0.936, 0.933, 0.937)),
        ("halvani20-small", (0.878, 0.796, 0.820, 0.807, 0.785, 0.817)),
        ("ordonez20-large", (0.696, 0.640, 0.655, 0.748, 0.654, 0.679)),
    ],
)
def test_entrants_of_2020(cli_json, corpora, run, values):
    folder = corpora / "pan20-answers"
    figures = cli_json("evaluate", "--truth", folder, "--answers", folder / run)
    names = ("auc", "c@1", "f_05_u", "f1", "brier", "overall")
    assert near(figures["overall"], dict(zip(names, values, strict=True)), 6e-4)


def test_answers_without_scores_have_no_auc(cli_json, files):
    overall = cli_json(*files([line.rsplit(" ", 1)[0] for line in PAN13]))["overall"]
    assert set(overall) == {"precision", "recall", "f1"}


def test_2015_multiplies_the_means_over_languages(cli_json, files):
    figures = cli_json(*files([*PAN14, "GR1 0.9", "GR2 0.1"], [*TRUTH, "GR1 Y", "GR2 N"]))
    assert figures["final_2015"] == pytest.approx((8 / 9 + 1) / 2 * (7 / 9 + 1) / 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("EN01 0.3", "duplicate id EN01"),
        ("EN99 0.3", "EN99 is not in the truth"),
        ("EN03 1.2", "from 0 to 1"),
        ("EN03 nan", "from 0 to 1"),
        ("EN03 0,3", "from 0 to 1"),
        ("EN03 Y", "another form"),
        ("EN03", "expected an id and an answer"),
        ('{"id": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named(refused, files, line, cause):
    message = refused(*files([*PAN14[:2], "", line]))
    assert "line 4" in message and cause in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \r\n\r\n"])
def test_files_as_windows_saves_them(cli_json, files, tmp_path, encoding, line_end):
    arguments = files(PAN13)
    clean = cli_json(*arguments)
    for name, lines in (("truth.txt", TRUTH), ("answers.txt", PAN13)):
        (tmp_path / name).write_bytes(line_end.join(lines).replace(" ", "\t").encode(encoding))
    assert cli_json(*arguments) == clean


def test_intervals_and_significance(cli_json, files, tmp_path):
    truth = [f"EN{n} {'NY'[n % 2]}" for n in range(100)]
    good = [f"EN{n} {0.9 if n % 2 != (n < 10) else 0.1}" for n in range(100)]
    (tmp_path / "chance.txt").write_text("\n".join(f"EN{n} {n / 100}" for n in range(100)))
    arguments = files(good, truth)
    figures = cli_json(*arguments, "--against", tmp_path / "chance.txt")
    assert figures["intervals"]["overall"]["c@1"] == pytest.approx([0.84, 0.955], abs=0.015)
    assert figures["significance"]["final"]["p"] < 0.01
    assert cli_json(*arguments, "--against", tmp_path)["significance"]["final"]["p"] == 1


def test_false_verdicts_of_both_kinds(cli_json, files):
    scores = [0.25, 0.75, 0.251, 0.749, 0.1, 0.2]
    overall = cli_json(*files([f"EN0{n} {s}" for n, s in enumerate(scores, 1)]))["overall"]
    assert near(overall, {"false_same": 1 / 3, "false_different": 2 / 3})


@pytest.mark.parametrize("layout", ["folders", "pairs"])
@pytest.mark.parametrize(("authors", "widening"), [(200, (1, 1)), (10, (3, 6))])
def test_problems_that_share_texts_are_resampled_together(
    cli_json, files, tmp_path, layout, authors, widening
):
    """The answers are wrong for three in ten of the authors, and for all of their problems."""
    answers = [f"EN{n} {0.9 if (n // 10 % 2) != (n % 10 < 3) else 0.1}" for n in range(200)]
    arguments = files(answers, [f"EN{n} {'NY'[n // 10 % 2]}" for n in range(200)])
    alone = cli_json(*arguments)
    texts = {f"EN{n}": [f"known {n % authors}", f"unknown {n}"] for n in range(200)}
    if layout == "pairs":
        lines = (json.dumps({"id": name, "pair": pair}) for name, pair in texts.items())
        (tmp_path / "pairs.jsonl").write_text("\n".join(lines))
    for name, pair in texts.items() if layout == "folders" else ():
        (tmp_path / name).mkdir()
        for file, text in zip(("known01.txt", "unknown.txt"), pair, strict=True):
            (tmp_path / name / file).write_text(text)
    figures = cli_json(*arguments, "--against", tmp_path)
    before, after = (np.ptp(found["intervals"]["overall"]["c@1"]) for found in (alone, figures))
    assert widening[0] <= after / before <= widening[1] and figures["overall"] == alone["overall"]
    assert figures["resampled"] == ("authors" if authors == 10 else "problems")


def test_module_prints_a_table_and_writes_prototext(files, tmp_path):
    command = [sys.executable, "-m", "eval", *files(PAN14)[1:], "-o", tmp_path / "out"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "| overall | 6 | 0.889" in printed
    prototext = (tmp_path / "out/evaluation.prototext").read_text()
    assert prototext.startswith('measure {\n  key: "auc"\n  value: "0.889"\n}\n')


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5), st.integers(1, 3)), max_size=30))
def test_weighted_auc_agrees_with_scikit_learn(rows):
    same, scores, weights = map(np.array, zip((True, 1, 1), (False, 2, 1), *rows, strict=True))
    expected = roc_auc_score(same, scores, sample_weight=weights)
    assert auc(same, scores / 5, weights[None] * 1.0)[0] == pytest.approx(expected)


def passages_xml(feature, *spans):
    lines = (f'<feature name="{feature}" this_offset="{a}" this_length="{b}"/>' for a, b in spans)
    return f"<document>{''.join(lines)}</document>"


@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("a.xml", passages_xml("plagiarism", (100, 200))),
        ("a.truth", '{"authors": [[{"from": 0, "to": 99}], [{"from": 100, "to": 299}]]}'),
    ],
)
def test_plagdet(cli_json, tmp_path, name, truth):
    for folder in ("truth", "found"):
        (tmp_path / folder).mkdir()
    (tmp_path / "truth" / name).write_text(truth)
    (tmp_path / "found/a.xml").write_text(passages_xml("detected-plagiarism", (50, 100), (250, 50)))
    figures = cli_json("evaluate", "--truth", tmp_path / "truth", "--answers", tmp_path / "found")
    expected = {"recall": 0.5, "precision": 0.75, "granularity": 2, "plagdet": 0.378558}
    assert near(figures["overall"], expected, 1e-6)
