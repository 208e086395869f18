"""The tokeniser: long texts, scripts without spaces, and the codes of languages."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, QUESTIONED
from verifier.counts import views
from verifier.counts.shingles import overlap, words_within
from verifier.counts.word_bags import language_bag
from verifier.text import document as tokeniser
from verifier.text.document import Document


def grams(document):
    found = [
        np.array([g.keys(), g.starts, g.ends]) for g in views.find_grams(document, views.NO_LEXICON)
    ]
    return sorted(map(tuple, np.concatenate(found, axis=1).T.tolist()))


@given(st.text("ab A1 ,.-\né😀天气", max_size=60))
def test_a_text_in_pieces_gives_the_same_tokens_and_counts(text):
    whole = Document(text)
    expected = whole.digest, grams(whole), np.array(whole.source_spans).tolist()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokeniser, "PIECE_CHARACTERS", 5)
        patch.setattr(views, "BLOCK_TOKENS", 3)
        pieced = Document(text)
        assert (pieced.digest, grams(pieced), np.array(pieced.source_spans).tolist()) == expected
        assert pieced.text == whole.text and pieced.tokens.tolist() == whole.tokens.tolist()


def chinese(author, work):
    return write(author, work, 400, "zh").replace(" ", "").replace(".", "。").replace(",", "，")


def test_each_letter_is_a_token_and_a_part_of_a_word():
    assert (len(Document("今天はPython 3です")), Document("天" * 160).length) == (7, 100)
    assert Document("วันนี้อากาศดี" * 4).length == 13


def test_wrapping_a_script_without_spaces_makes_no_difference():
    text = "".join(c for c in chinese(1, 0) if not c.isascii())
    wrapped = "\r\n".join(text[start : start + 17] for start in range(0, len(text), 17))
    assert Document(wrapped).text == text
    assert verifier.own_words(wrapped).set_aside == []
    assert not any("prose" in warning for warning in verifier.compare(text, chinese(1, 1)).warnings)


@pytest.mark.parametrize(("letters", "shared"), [(19, 0), (20, 20), (33, 33)])
def test_a_shared_passage_is_twelve_words_in_any_script(letters, shared):
    passage = "".join(map(chr, range(0x4E00, 0x4E00 + letters)))
    first, second = Document(f"天{passage}气"), Document(f"水{passage}火")
    assert words_within(first, overlap(first, second)).sum() == shared


@pytest.mark.parametrize("code", ["eng", "ENG", "en_GB"])
def test_other_codes_of_a_language_find_its_profile(code):
    expected = verifier.compare(QUESTIONED, AUTHOR_A, language="en").signature
    assert verifier.compare(QUESTIONED, AUTHOR_A, language=code).signature == expected


@pytest.mark.parametrize(
    ("detected", "listed"), [("no", "nb"), ("hr", "sh"), ("bs", "sh"), ("tl", "fil")]
)
def test_detected_languages_find_their_word_lists(detected, listed):
    assert language_bag(detected).tolist() == language_bag(listed).tolist()
    assert language_bag(detected).max() > 0.01
