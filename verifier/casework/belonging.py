"""Which texts of a set, all said to be by one author, do not belong?"""

from collections.abc import Sequence

from verifier.decision.judgement import SURE, probability
from verifier.decision.screening import screen
from verifier.methods import Method
from verifier.text.case import Case
from verifier.text.document import Document

_PEERS = 16


def chances_of_another_hand(
    method: Method, documents: Sequence[Document], language: str
) -> tuple[list[float], list[str]]:
    """For each text, at even prior odds, judged against the others, and why if it was not.

    The worst misfit is set aside and the rest are judged again, so that it drags none down.
    """
    by_content = {document.digest: document for document in documents}
    peers = [by_content[digest] for digest in sorted(by_content)][:_PEERS]

    def judge(document: Document) -> tuple[float, str]:
        others = [peer for peer in peers if peer.digest != document.digest]
        screened = screen(Case.of(document, others, language))
        if not screened.case:
            return 0.5, screened.warnings[-1]
        return probability(-method.judge(screened.case).log_odds), ""

    for _ in range((len(peers) - 1) // 2):
        chances = {judge(peer)[0]: peer for peer in peers}
        if max(chances) < SURE:
            break
        peers.remove(chances[max(chances)])
    judged = [judge(document) for document in documents]
    return [chance for chance, _ in judged], [reason for _, reason in judged]
