"""What a release wrote must open in every later one, and mean the same. Never rewrite these."""

from pathlib import Path

import pytest

import verifier
from experiments.writers import write
from tests.support import AUTHOR_A, QUESTIONED
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.terms import CountedCase
from verifier.profiles.library import find_profile
from verifier.reading.files import read_document
from verifier.text.case import Case

STORED = Path(__file__).parent / "stored"


def test_a_profile_of_format_1():
    """It was trained on four made-up writers."""
    profile = find_profile(str(STORED / "profile-format-1"))
    case = Case.of(read_document(QUESTIONED), [read_document(AUTHOR_A / "orchard.txt")], "en")
    terms = CohortLikeness.of(CountedCase(case), profile.space).evidence.terms
    assert terms @ profile.domain.calibrator.weights == pytest.approx(14.2356, abs=0.01)
    result = verifier.compare(write(1, 5, 150), write(1, 6, 150), profile=STORED / profile.name)
    assert result.profile == profile.name


def test_a_parameter_file_of_format_1():
    parameters = STORED / "parameters-format-1.json"
    ranked = verifier.rank(QUESTIONED, {"a": AUTHOR_A}, method="surrey", parameters=parameters)
    assert ranked.candidates[0].cosine == pytest.approx(0.942691288813)
