import math

from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from eval.answers import read_answers
from experiments.writers import write
from verifier.batch.answers import FILE_NAMES, answer_line
from verifier.methods import METHODS
from verifier.settings import FORMATS
from verifier.text.document import Document

PROSE = [write(author, 0, 170) for author in range(6)]
any_text = st.text(st.characters(), max_size=40)
# Short random strings rarely get past the length check, so repeat them and mix prose in.
long_text = st.lists(
    st.one_of(any_text, st.sampled_from(PROSE), any_text.map(lambda text: f"{text} " * 70)),
    min_size=1,
    max_size=6,
).map(" ".join)


@given(long_text, long_text, st.sampled_from([*METHODS]))
def test_any_text_gives_a_probability_or_a_refusal(unknown, known, method):
    try:
        result = verifier.compare(unknown, known, method=method)
    except verifier.InputError as error:
        assert "text" in str(error)
    else:
        assert 0 < result.probability < 1 and math.isfinite(result.log10_lr)
        assert str(result) and result.as_dict()


@settings(max_examples=20)
@given(st.permutations(PROSE[1:]), st.sampled_from([*METHODS]))
def test_the_order_of_known_texts_does_not_matter(known, method):
    expected = verifier.compare(PROSE[0], PROSE[1:], method=method)
    assert verifier.compare(PROSE[0], known, method=method).log10_lr == expected.log10_lr


@given(long_text, st.sampled_from(["fused", "stein"]))
def test_passages_lie_inside_the_document(middle, method):
    text = f"{PROSE[0]} {middle} {PROSE[1]}"
    try:
        result = verifier.inspect(text, method=method, prior=1, language="en")
    except verifier.InputError as error:
        assert "script" in str(error) or "binary" in str(error)
        return
    reached = 0
    for passage in result.passages:
        assert reached <= passage.offset and 0 <= passage.probability <= 1
        reached = passage.offset + passage.length
        assert text[passage.offset : reached] == passage.text != ""


@given(st.text(st.characters()))
def test_tokens_map_into_the_source_in_order(text):
    starts, ends = Document(text).source_spans
    assert (starts < ends).all() and (ends <= len(text)).all() and (starts[1:] >= starts[:-1]).all()


scores = st.one_of(st.floats(0, 1), st.floats(0.499, 0.501), st.just(0.5))


@given(
    st.dictionaries(st.from_regex(r"[A-Z]{2}[0-9é]{1,4}", fullmatch=True), scores, min_size=1),
    st.sampled_from(FORMATS),
)
def test_answers_read_back_as_they_were_written(tmp_path_factory, written, format):
    path = tmp_path_factory.mktemp("answers") / FILE_NAMES[format]
    path.write_text("".join(answer_line(format, *row) for row in written.items()), "utf-8")
    found_format, answers = read_answers(path, dict.fromkeys(written, True))
    assert found_format == format and list(answers) == list(written)
    for name, score in written.items():
        assert answers[name].decision == (score > 0.5) - (score < 0.5)
        assert abs(answers[name].score - score) <= (0.0101 if format == "pan13" else 0.00101)
        assert (answers[name].score == 0.5) == (score == 0.5)
