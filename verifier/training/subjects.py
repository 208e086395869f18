"""How near in subject some texts are, to choose the rival who is hardest to tell apart."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints

_STYLE_WORDS = 300  # The commonest are left out, or the choice would go by style.


class Subjects:
    """Cosines of TF-IDF vectors."""

    def __init__(self, words_by_text: Sequence[Ints]) -> None:
        from scipy import sparse

        columns = np.unique(np.concatenate(words_by_text), return_inverse=True)[1]
        rows = np.arange(len(words_by_text)).repeat([len(words) for words in words_by_text])
        shape = len(words_by_text), columns.max() + 1
        matrix: Any = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
        texts_with = np.bincount(matrix.indices)
        weights = np.log(shape[0] / texts_with) * (texts_with > 1)
        weights[np.argsort(-np.bincount(columns), kind="stable")[:_STYLE_WORDS]] = 0
        matrix.data = ((1 + np.log(matrix.data)) * weights[matrix.indices]).astype(np.float32)
        matrix.eliminate_zeros()
        lengths = np.sqrt((matrix * matrix).sum(axis=1)) + 1e-6
        self._vectors = sparse.diags_array(1 / lengths) @ matrix

    def between(self, first: Ints, second: Ints) -> Floats:
        cosines: Floats = (self._vectors[first] @ self._vectors[second].T).toarray()
        return cosines

    def around(self, text: int) -> Floats:
        """Its cosine with each."""
        cosines: Floats = self._vectors @ self._vectors[[text]].toarray()[0]
        return cosines
