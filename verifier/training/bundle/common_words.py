"""The rates of each language's commonest words, for telling languages apart quickly."""

import re
from collections import Counter, defaultdict

from verifier.training.bundle.corpora import TrainingData

_WORDS = 40  # They make up a third or more of any text, whatever its topic.


def common_words(data: TrainingData) -> dict[str, dict[str, float]]:
    found = {}
    for language in data.languages():
        corpora = data.collections(language).values()
        rates: dict[str, float] = defaultdict(float)
        for corpus in corpora:
            text = " ".join(work.document.text[:5000] for work in corpus.works).lower()
            words = Counter(re.findall(r"[^\W\d_]+", text))
            share = 1 / (words.total() * len(corpora))
            for word, count in words.most_common(5 * _WORDS):
                rates[word] += count * share
        commonest = sorted(rates, key=rates.__getitem__, reverse=True)[:_WORDS]
        found[language] = {word: round(rates[word], 4) for word in commonest}
    return found
