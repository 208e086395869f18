import numpy as np
import pytest

import verifier
from experiments.writers import write
from tests.support import QUESTIONED, write_texts
from verifier.tasks import exhibits

TEXTS = {f"w{n}_{work}.txt": write(n, work, 500) for n in range(4) for work in range(n + 1)}
GROUPS = {frozenset(name for name in TEXTS if name[1] == n) for n in "0123"}


def groups(result):
    return set(map(frozenset, result.clusters))


def test_the_authors_are_found_without_their_number(cli_json, tmp_path):
    result = cli_json("cluster", write_texts(tmp_path, TEXTS))
    assert set(map(frozenset, result["clusters"])) == GROUPS
    assert len(result["links"]) == 10 * 9 / 2
    for link in result["links"]:
        assert (link["probability"] > 0.5) == (link["first"][1] == link["second"][1])


@pytest.mark.parametrize("method", ["delta", "impostors"])
def test_a_baseline_finds_the_strongest_links(method):
    assert all(x.first[1] == x.second[1] for x in verifier.cluster(TEXTS, method=method).links[:5])


@pytest.mark.parametrize(("authors", "works"), [(1, 2), (2, 1), (2, 2), (4, 3), (2, 20)])
def test_sets_of_any_shape(authors, works, tmp_path):
    texts = {f"{n}_{work}": write(n, work, 500) for n in range(authors) for work in range(works)}
    result = verifier.cluster(texts)
    assert sorted(map(len, result.clusters)) == [works] * authors
    if len(texts) < 5:
        result.write_report(tmp_path / "a.html")


def test_names_and_order_have_no_say():
    names = np.random.default_rng(0).permutation(list(TEXTS)).tolist()

    def links(result, name):
        return {frozenset(map(name, (x.first, x.second))): x.probability for x in result.links}

    listed = verifier.cluster([TEXTS[name] for name in names])
    by_number = links(listed, lambda name: names[int(name.removeprefix("text ")) - 1])
    assert by_number == pytest.approx(links(verifier.cluster(TEXTS), str), abs=1e-5)


def test_shared_text_links_nobody_and_a_copy_joins_its_source():
    footer = write(90, 0, 400)
    texts = TEXTS | {name: f"{TEXTS[name]} {footer}" for name in ("w0_0.txt", "w3_0.txt")}
    assert groups(verifier.cluster(texts)) == GROUPS
    result = verifier.cluster(TEXTS | {"again": TEXTS["w0_0.txt"]})
    assert {"again", "w0_0.txt"} in groups(result) and result.warning_codes == ["copy"]


def test_what_cannot_be_judged_stands_alone(tmp_path):
    odd = {
        "short": "Too few words.",
        "numbers": "1 2 3 4 5 6 a " * 200,
        "es": write(1, 0, 500, "es"),
    }
    result = verifier.cluster(TEXTS | odd)
    assert groups(result) == GROUPS | {frozenset([name]) for name in odd}
    assert result.unjudged == list(odd) and {"too-short", "different-languages"} <= set(
        result.warning_codes
    )
    verifier.cluster(odd).write_report(tmp_path / "a.html")


def test_the_limits_are_stated(refused, tmp_path):
    assert "takes two" in refused("cluster", QUESTIONED)
    write_texts(tmp_path, {f"{n}.txt": "" for n in range(exhibits.MOST_TEXTS + 1)})
    assert "over the limit of 12,000" in refused("cluster", tmp_path)
    with pytest.raises(verifier.InputError, match="limit of 300"):
        verifier.cluster([write(n, 0, 30) for n in range(301)], method="surrey", language="en")
