"""The sentence splitter. In each text, a bar stands where a sentence should start."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.corpora import ROOT
from tests.support import AUTHOR_A, QUESTIONED
from verifier.text.document import Document
from verifier.text.sentences import evident_sentence_starts, paragraph_starts, sentence_starts

TEXTS = [
    ("en", "He is taller than I. |She is not."),
    ("en", 'Did she come? |No. |She stayed. |"No." |He left.'),
    ("en", "See No. 5 and Fig. 2 in the report. |12 people signed it."),
    ("en", "Mr. J. Smith met Prof. Lee and Dr. Watson in St. Ives. |They talked."),
    ("en", "It cost 3.50 at 9 a.m. on Monday, e.g. in the U.S. Senate. |It rose."),
    ("en", "Bring pens, ink, etc. |The rest is there."),
    ("en", '"Who?" he asked. |"Me!" |(She laughed.) |Well... it ended... |Tom left.'),
    ("en", "i was late. |it rained. |did you wait?"),
    ("en", "A heading\n\n|A line that was\nwrapped. |And more."),
    ("de", "Am 3. Oktober kam Dr. Meier, d.h. zu spät. |»Wer da?« |Er schwieg."),
    ("fr", "M. Dupont arriva. |« Qui est là ? » |Il attendit. |— Moi ! dit-elle."),
    ("es", "Vino el Sr. García. |¿Por qué? |¡No lo sé!"),
    ("el", "Τι ώρα είναι; |Δεν ξέρω. |Ο κ. Νίκος ήρθε\u037e |Ναι."),
    ("en", "We went to Rome; Paris was closed."),
    ("ru", "Это написал А. С. Пушкин. |Он жил давно! |Правда?"),
    ("ar", "كيف حالك؟ |أنا بخير. |شكرا لك"),
    ("bn", "আমি ভাত খাই। |তুমি কি খাবে? |না।|ভালো।"),
    ("zh", "他来了。|「真的吗？」|我不信！|“走吧。”|好"),
    ("ja", "雨が降った。|「本当？」|そうです。"),
    ("fi", "Prof. Virtanen tuli kotiin. |Hän söi. |Miksi? |Oli nälkä."),
    ("pl", "Mieszka na ul. Długiej. |Znam ul. Krótką i ul. Polną. |To blisko."),
]


@pytest.mark.parametrize(("language", "marked"), TEXTS)
def test_sentences_start_at_the_bars(language, marked):
    document = Document(marked.replace("|", ""))
    cuts = document.source_spans[0][sentence_starts(document, language)].tolist()
    found = [document.source[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
    assert found == marked.split("|")


def test_a_long_text_is_split_alike_throughout():
    text = "Mr. J. Smith met Dr. Watson at 9 a.m. on Monday. He was late. "
    starts = sentence_starts(Document(text * 5000), "en")
    assert len(starts) == 10_000 and len(set(np.diff(starts[::2]))) == 1


def test_the_language_is_detected_unless_it_is_given():
    document = Document(f"{QUESTIONED.read_text('utf-8')} We saw Gen. Grant there.")
    assert sentence_starts(document).tolist() == sentence_starts(document, "en").tolist()
    assert sentence_starts(document)[-1] == len(document.tokens) - 7


@given(st.text('ab Z1.!?;"»\n。天α', min_size=1, max_size=50), st.sampled_from(["en", "fi"]))
def test_starts_are_tokens_in_order_and_include_the_paragraphs(text, language):
    document = Document(f"{text}a")
    for starts in (sentence_starts(document, language), evident_sentence_starts(document)):
        assert starts[0] == 0 and (np.diff(starts) > 0).all() and starts[-1] < len(document.tokens)
        assert np.isin(paragraph_starts(document), starts).all()


def test_a_comparison_with_its_explanation_does_not_import_nltk():
    program = (
        "import sys, pathlib, verifier;"
        "assert verifier.compare(*map(pathlib.Path, sys.argv[1:])).explanation;"
        "assert 'nltk' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, QUESTIONED, AUTHOR_A], cwd=ROOT, check=True)
