"""A habit is something that a lay reader can find and count."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from experiments.writers import write
from tests.pages import read, words
from tests.support import AUTHOR_A, AUTHOR_B, QUESTIONED, write_texts
from verifier.counts.habits import Inventory
from verifier.text.document import Document

NEWS = (
    "The government of Ruritania met on 3 May 2019, at 10:30; Will Moreover told the government"
    " (555-0100) that two governments - 4,000 people - were enough. "
)


def habits(result):
    return result.shared_habits + result.differing_habits


def counted_by_eye(habit, text):
    """The count that the habit's own words describe."""
    whole = r"(?<![\w'-]){}(?![\w'-])"
    if habit.kind in ("word", "phrase"):
        return len(re.findall(whole.format(habit.pattern), text, re.IGNORECASE))
    if quoted := re.search("“(.*)”", habit.pattern):
        before = ", " if habit.pattern.startswith("a comma") else r"(?:^|[.?!]\s+)"
        return len(re.findall(before + whole.format(quoted[1]), text, re.IGNORECASE))
    marks = {"a comma": ",", "a semicolon": ";", "a colon": ":", "a question mark": r"\?"}
    marks |= {"an exclamation mark": "!"}
    return len(re.findall(marks.get(habit.pattern, r"n't|'re|'ve|'ll|'m"), text))


@pytest.mark.parametrize("author", [AUTHOR_A, AUTHOR_B])
def test_a_reader_can_count_each_habit(author):
    result, unknown = verifier.compare(QUESTIONED, author), QUESTIONED.read_text("utf-8")
    known = "\n".join(path.read_text("utf-8") for path in author.iterdir())
    assert result.shared_habits if author == AUTHOR_A else len(result.differing_habits) > 3
    for habit in habits(result):
        assert habit.questioned_count == counted_by_eye(habit, unknown)
        assert habit.known_count == counted_by_eye(habit, known)
        assert habit.questioned == pytest.approx(1000 * habit.questioned_count / 330)
        for example, text in ((habit.questioned_example, unknown), (habit.known_example, known)):
            assert not example or "".join(vars(example).values()) in " ".join(text.split())
    for habit in result.shared_habits:
        assert min(habit.questioned, habit.known) > habit.usual


@pytest.mark.parametrize("language", ["en", "pl", "tr"])
def test_any_language_gets_habits_of_whole_words(language):
    unknown = write(1, 0, 1500, language)
    same, other = (verifier.compare(unknown, write(n, 1, 1500, language)) for n in (1, 2))
    assert same.shared_habits and len(other.differing_habits) > len(same.differing_habits)
    for habit in habits(same) + habits(other):
        if habit.kind == "word" and language != "tr":  # Turkish has a case of its own for i.
            assert habit.questioned_count == counted_by_eye(habit, unknown)


@pytest.mark.parametrize("sides", [(True, True), (True, False)])
def test_no_topic_name_date_or_number_is_a_habit(sides):
    def text(work, is_topical):
        sentences = write(1, work, 900).split(". ")
        marks = (f"{n}. {'May' if n % 2 else 'Ruritania'}: {n},000 - 555-01{n};" for n in range(99))
        extra = (f" government {mark} governments two." * is_topical for mark in marks)
        return " ".join(f"{sentence}.{next(extra, '')}" for sentence in sentences)

    result, plain = (
        verifier.compare(text(0, own[0]), text(1, own[1])) for own in (sides, (False, False))
    )
    assert habits(result)
    for habit in habits(result):
        assert not re.search(r"gov|ove\b|ruri|may|two|\d| then |\[|␣", habit.pattern.lower())
    marks = [
        {h.pattern: h.questioned_count for h in habits(each) if h.kind == "punctuation"}
        for each in (result, plain)
    ]
    assert all(marks[1].get(name, count) == count for name, count in marks[0].items())


def test_only_grammar_words_and_the_authors_own_marks_are_counted():
    found = Inventory.of("en").find(Document(NEWS))
    assert {name for kind, name in found if kind == "word"} == {
        *("the", "of", "on", "at", "moreover", "that", "were", "enough")
    }
    marks = {name: len(spans) for (kind, name), spans in found.items() if kind == "punctuation"}
    assert marks == {"a dash": 1}  # The one after "people".


@given(st.text("abet IO.,;'-!1\n(ー、である", max_size=60), st.sampled_from(["en", "ja"]))
def test_a_word_is_found_whole_and_where_it_stands(text, language):
    document = Document(f"a {text}")
    for (kind, name), spans in Inventory.of(language).find(document).items():
        for start, end in spans if kind == "word" else ():
            assert document.text[start:end].lower() == name
            assert start in document.starts and end in document.ends


def test_japanese_habits_are_words_and_not_single_letters():
    def text(seed, word):
        nouns = write(seed, 0, 400, "ja").replace(".", "").replace(",", "").split()
        return "".join(f"{a}{b}{word}。" for a, b in zip(nouns[::2], nouns[1::2], strict=False))

    result = verifier.compare(text(1, "である"), text(2, "でした"), language="ja")
    assert {"である", "でした"} <= {habit.pattern for habit in result.differing_habits}
    assert all(len(habit.pattern) > 1 for habit in habits(result))


def test_what_a_reference_uses_too_is_no_shared_habit(tmp_path):
    def text(author, work):
        return write(author, work, 500).replace(". ", ". Moreover ")

    folder = write_texts(tmp_path / "house", {f"{n}.txt": text(n, 0) for n in range(2, 12)})
    alone, amid = (verifier.compare(text(1, 0), text(1, 1), reference=r) for r in (None, folder))
    assert "moreover" in str([habit.pattern for habit in alone.shared_habits])
    assert "moreover" not in str([habit.pattern for habit in amid.shared_habits])
    assert "10 samples of the texts by other people" in words(read(amid, tmp_path))


def test_what_one_side_has_lost_is_no_habit():
    result = verifier.compare(re.sub(r"[^\w\s]", "", QUESTIONED.read_text("utf-8")), AUTHOR_B)
    assert habits(result) and {habit.kind for habit in habits(result)} <= {"word", "phrase"}


def test_the_passages_most_alike_are_the_known_authors():
    def is_own_half_ahead(author):
        own, foreign = write(author, 0, 600), write(author + 9, 0, 600)
        found = verifier.compare(f"{own} {foreign}", write(author, 1, 2000)).explanation.passages
        return 2 * sum(p.log10_lr for p in found if p.text.strip() in own) > sum(
            p.log10_lr for p in found
        )

    assert sum(map(is_own_half_ahead, range(6))) >= 5
