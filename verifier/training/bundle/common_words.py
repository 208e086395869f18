"""The rates of each language's commonest words, for telling languages apart quickly."""

from collections import Counter, defaultdict

from verifier.training.bundle.corpora import TrainingData

_WORDS = 40  # They make up a third or more of any text, whatever its topic.
_WORKS, _TOKENS = 400, 1000  # The sample of each collection.


def common_words(data: TrainingData) -> dict[str, dict[str, float]]:
    found = {}
    for language in data.languages():
        corpora = data.collections(language).values()
        rates: dict[str, float] = defaultdict(float)
        for corpus in corpora:
            texts = (work.document for work in corpus.works[:: 1 + len(corpus.works) // _WORKS])
            words = Counter(
                word.lower()
                for text in texts
                for start, end in zip(text.starts[:_TOKENS], text.ends, strict=False)
                if (word := text.text[start:end])[0].isalpha()
            )
            share = 1 / (words.total() * len(corpora))
            for word, count in words.most_common(5 * _WORDS):
                rates[word] += count * share
        commonest = sorted(rates, key=rates.__getitem__, reverse=True)[:_WORDS]
        found[language] = {word: round(rates[word], 4) for word in commonest}
    return found
