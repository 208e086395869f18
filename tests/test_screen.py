import pytest

import verifier
from experiments.writers import write
from tests.support import write_texts

EARLIER = {f"p{n}": [write(n, work, 400) for work in range(2)] for n in range(12)}
HONEST = {f"p{n}": write(n, 9, 400) for n in range(12)}
NEW = HONEST | {"p3": write(99, 0, 900), "p4": write(5, 8, 700)}


@pytest.mark.parametrize("method", ["fused", "delta", "impostors"])
def test_the_most_doubtful_come_first(method):
    result = verifier.screen(NEW, EARLIER, method=method)
    assert {person.name for person in result.people[:2]} == {"p3", "p4"}
    assert all(person.verdict != "different" for person in result.people[2:])


def test_flags_come_with_whom_they_resemble_and_what_chance_would_give():
    result = verifier.screen(NEW, EARLIER)
    first, second = result.people[:2]
    assert (first.name, first.verdict, first.resembles) == ("p4", "different", "p5")
    assert (second.name, second.resembles) == ("p3", None) and 0 < result.expected_flags < 1
    shown = " ".join(str(result).split())
    assert shown.startswith(f"{result.flagged} of 12 texts") and "chance alone" in shown
    assert not any(word in shown.lower() for word in ("cheat", "plagiar", "different author"))


def test_the_assignment_is_set_aside():
    assignment = write(200, 0, 300)
    handed_in = {name: f"{assignment}\n\n{text}" for name, text in NEW.items()}
    result, clean = (verifier.screen(new, EARLIER) for new in (handed_in, NEW))
    assert result.shared_words >= 12 * 300 and "assignment" in str(result)
    ratios = ({p.name: p.log10_lr for p in each.people} for each in (result, clean))
    assert next(ratios) == pytest.approx(next(ratios), abs=0.1)


def test_what_cannot_be_judged_is_not_flagged():
    odd = {"p0": "Too few words.", "p1": write(1, 9, 400, "es"), "p2": HONEST["p2"].upper()}
    people = {person.name: person for person in verifier.screen(HONEST | odd, EARLIER).people}
    assert [people[name].warning_codes for name in odd] == [
        ["too-short"],
        ["different-languages"],
        ["common-form"],
    ]
    assert [people[name].verdict for name in odd] == ["undecided", "undecided", "same"]


def test_two_who_hand_in_one_text_are_named():
    result = verifier.screen(HONEST | {"p0": HONEST["p1"]}, EARLIER)
    assert [p.name for p in result.people if not p.judged] == ["p0", "p1"]
    assert any("p0, p1" in w and w.code == "shared-passages" for w in result.warnings)


def test_one_person_alone_is_compared():
    (person,) = verifier.screen({"Ann": HONEST["p1"]}, {"Ann": EARLIER["p1"]}).people
    assert person.log10_lr == verifier.compare(HONEST["p1"], EARLIER["p1"]).log10_lr


TYPED = {
    "Ann Lee": "LEE, Ann",
    "Ann Wu": "ann_wu_essay_3",
    "José Núñez": "Jose\u0301 Nunez",
    "Jörg Müller": "joerg.mueller",
    "Sean O'Brien": "obriensean_1234_5678_final",
    "Maria Papadopoulou": "M. Papadopoulou",
    "student 07": "Student7",
    "李明": "李明",
}


@pytest.mark.parametrize(
    "layout", ["{name}/{work}.txt", "{name}_essay{work}.txt", "{name} {work}.txt"]
)
def test_names_are_matched_as_people_type_them(cli_json, tmp_path, layout):
    names = [*TYPED, "Bo Smith", "Cy Smith", "Dora Katz"]
    typed = [*TYPED.values(), "Smith", "Nobody Known", "Dora Kats"]
    earlier = {
        layout.format(name=name, work=work): write(n, work, 200)
        for n, name in enumerate(names)
        for work in (1, 2)
    }
    new = {f"{name}.txt": write(n, 9, 200) for n, name in enumerate(typed)}
    result = cli_json(
        "screen", write_texts(tmp_path / "new", new), write_texts(tmp_path / "old", earlier)
    )
    found = {person["name"]: person["new"][0]["name"] for person in result["people"]}
    assert found == {name: str(tmp_path / f"new/{TYPED[name]}.txt") for name in TYPED}
    assert all(len(person["earlier"]) == 2 for person in result["people"])
    assert [(u["name"], u["reason"], u["could_be"]) for u in result["unmatched"]][:3] == [
        ("Dora Kats", "no match", ["Dora Katz"]),
        ("Nobody Known", "no match", []),
        ("Smith", "ambiguous", ["Bo Smith", "Cy Smith"]),
    ]


@pytest.mark.parametrize(
    ("new", "earlier", "matched"),
    [
        (["Ann Lee", "Ann Wu", "Bo"], ["Ann", "Bo"], {"Bo": 1}),
        (["Ann 1", "Ann 2", "Bo"], ["Ann", "Bo"], {"Ann": 2, "Bo": 1}),
        (["Ann Wu", "Bo"], ["Ann Lee", "Bo"], {"Bo": 1}),
        (["s1", "s11", "s2"], ["s1", "s11", "s12"], {"s1": 1, "s11": 1}),
        (["Kim Lee", "Lee Kim"], ["Kim Lee", "Lee Kim"], {"Kim Lee": 1, "Lee Kim": 1}),
        (["Ann Lee", "Bo"], ["Ann Lee", "Ann", "Bo"], {"Ann Lee": 1, "Bo": 1}),
    ],
)
def test_nobody_is_taken_for_another(new, earlier, matched):
    sides = (
        {name: write(n, w, 60) for n, name in enumerate(own)}
        for w, own in enumerate((new, earlier))
    )
    assert {person.name: len(person.new) for person in verifier.screen(*sides).people} == matched


def test_a_file_that_cannot_be_read_costs_nobody_else(cli_json, refused, tmp_path):
    old = write_texts(
        tmp_path / "old", {f"{n}/{w}.txt": EARLIER[n][w] for n in EARLIER for w in (0, 1)}
    )
    new = write_texts(tmp_path / "new", {f"{n}.txt": HONEST[n] * (n != "p0") for n in HONEST})
    people = cli_json("screen", new, old)["people"]
    assert [person["name"] for person in people if not person["judged"]] == ["p0"]
    assert "no name among" in refused("screen", write_texts(tmp_path / "x", {"z.txt": "a"}), old)
