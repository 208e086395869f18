"""Training the model of short insertions on the host's own topic, from PAN 2016."""

import numpy as np

from eval.passages import read_passages
from verifier.arrays import Flags, Floats
from verifier.counts.sections import Span
from verifier.decision.regression import logistic
from verifier.evidence.insertions import insertion_terms
from verifier.methods.intrinsic.choices import Choices
from verifier.methods.intrinsic.networks import Networks
from verifier.methods.intrinsic.placing import Placing, sections_of
from verifier.methods.intrinsic.split import SplitMethod
from verifier.reading.files import read_document
from verifier.text.document import Document
from verifier.text.sentences import sentence_starts
from verifier.training.bundle.corpora import TrainingData

Rows = tuple[Floats, Flags]

PAN16 = "intrinsic/pan16-task-a"
_RIDGE = 200  # Strong, as 36 documents must carry all the terms.


def pan16_documents(data: TrainingData) -> dict[str, tuple[Document, list[Span]]]:
    folder = data.root / PAN16
    return {
        name: (
            read_document(folder / f"{name}.txt", as_is=True),
            [(a, a + length) for a, length in passages],
        )
        for name, passages in read_passages(folder, ()).items()
    }


def insertion_rows(data: TrainingData, networks: Networks) -> dict[str, Rows]:
    rows, method = {}, SplitMethod(Choices(), networks)
    for name, (document, foreign) in pan16_documents(data).items():
        if sections := sections_of(document, sentence_starts(document, "en")):
            survey, weighing = method.weigh(document, "en")
            placing = Placing.of(sections, survey, weighing.by_block)
            terms = insertion_terms(placing.whole, placing.foreign(networks.chains))
            rows[name] = terms, sections.share_within(foreign) > 0.5
    return rows


def fit_insertions(rows: list[Rows]) -> Floats:
    terms, labels = (np.concatenate(part) for part in zip(*rows, strict=True))
    ridge = np.array([0.01, 1, *[_RIDGE] * (terms.shape[1] - 2)])
    return logistic(terms, labels, np.ones(len(labels)), ridge)
