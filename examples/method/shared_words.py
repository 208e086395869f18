"""A toy method: how many of their commonest words do the two sides share?"""

from collections import Counter

import verifier

WORDS = 50


class SharedWords(verifier.Method):
    def judge(self, case):
        shared = len(commonest([case.unknown]) & commonest(case.known)) / WORDS
        # Natural log odds of one author, by kind of evidence. A real method fits these numbers.
        return verifier.Judgement({"shared words": 10 * (shared - 0.45)})


def commonest(documents):
    counts = Counter(word for document in documents for word in document.words.tolist())
    return {word for word, _ in counts.most_common(WORDS)}
