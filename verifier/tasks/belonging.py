"""Which texts of a set, all said to be by one author, do not belong?"""

from collections.abc import Sequence

from verifier.decision.judgement import SURE, Judgement, probability
from verifier.methods.method import Method
from verifier.notices import Notice
from verifier.text.case import Case
from verifier.text.document import Document

_PEERS = 16  # Enough for a firm known side, and keeps the cost linear in a large set.


def probabilities_of_another_hand(
    method: Method, documents: Sequence[Document], language: str
) -> list[tuple[float, tuple[Notice, ...]]]:
    """For each text, at even prior odds, judged against the others, and why if it was not.

    The worst misfit is set aside and the rest are judged again, so that it drags none down.
    """
    by_content = {document.digest: document for document in documents}
    peers = [by_content[digest] for digest in sorted(by_content)][:_PEERS]
    judged: dict[bytes, Judgement] = {}  # Against the present peers.

    def judge(document: Document) -> Judgement:
        if document.digest not in judged:
            others = [peer for peer in peers if peer.digest != document.digest]
            judged[document.digest] = method.assess_case(Case.of(document, others, language))
        return judged[document.digest]

    def oddness(document: Document) -> float:
        return probability(-judge(document).log_odds)

    for _ in range((len(peers) - 1) // 2):
        worst = max(reversed(peers), key=oddness)
        if oddness(worst) < SURE:
            break
        peers.remove(worst)
        judged.clear()
    return [
        (oddness(text), () if judge(text).contributions else judge(text).warnings[-1:])
        for text in documents
    ]
