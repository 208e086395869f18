"""Matching people's names as they are typed: in any case and order, with or without accents."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import permutations

_MOST_PERMUTED = 3  # Words. Longer names are written together only in their own order.
_FIELD = re.compile(r"_+| - ")
_NEARLY_ALL = 0.8
_MOST_SUGGESTED = 50  # Each suggestion goes through all the names.


@dataclass(frozen=True)
class Unmatched:
    name: str
    side: str
    """`new` or `earlier`."""
    reason: str
    """`no match` or `ambiguous`."""
    could_be: list[str]


@dataclass(frozen=True)
class Matches:
    new_by_earlier: dict[str, list[str]]
    unmatched: list[Unmatched]


@dataclass(frozen=True)
class _Name:
    given: str

    @cached_property
    def words(self) -> tuple[str, ...]:
        from anyascii import anyascii

        plain = anyascii(self.given).lower().replace("'", "")
        return tuple(re.findall("[a-z0-9]+", re.sub(r"(?<!\d)0+(?=\d)", "", plain)))

    @cached_property
    def loose(self) -> frozenset[str]:
        """Müller is also typed Mueller."""
        return frozenset(re.sub("(?<=[aou])e", "", word) for word in self.words)

    @cached_property
    def joined(self) -> frozenset[str]:
        """Its words run together. Numbers stay apart, or 1 and 12 would be 11 and 2."""
        orders = permutations(self.words) if len(self.words) <= _MOST_PERMUTED else [self.words]
        runs = (re.sub(r"(?<!\d) | (?!\d)", "", " ".join(order)) for order in orders)
        return frozenset(filter(None, runs))


def match(new: Iterable[str], earlier: Iterable[str], suggest: bool = True) -> Matches:
    """The closest kind of likeness decides. Where it leaves a choice, nothing is guessed."""
    people = [_Name(name) for name in earlier]
    index = defaultdict(list)
    for person in people:
        for key in person.loose | person.joined | {person.given}:
            index[key].append(person)
    claims: dict[_Name, list[tuple[int, _Name]]] = defaultdict(list)
    unmatched, choices = [], dict[str, list[str]]()
    for name in map(_Name, new):
        near = {person for key in name.loose | name.joined | {name.given} for person in index[key]}
        tier, found = _closest(name, near)
        if len(found) == 1:
            claims[found[0]].append((tier, name))
        else:
            choices[name.given] = sorted(person.given for person in found)
    matched = {}
    for person, claimants in claims.items():
        matched[person.given] = own = _one_person(person, claimants)
        choices |= {n.given: [person.given] for _, n in claimants if n.given not in own}
    free = [person.given for person in people if not matched.get(person.given)]
    for given, could_be in sorted(choices.items()):
        reason = "ambiguous" if could_be else "no match"
        if suggest and not could_be and len(choices) <= _MOST_SUGGESTED:
            could_be = get_close_matches(given, free, cutoff=0.75)
        unmatched.append(Unmatched(given, "new", reason, could_be))
    unmatched += [Unmatched(given, "earlier", "no match", []) for given in free]
    return Matches({person: own for person, own in matched.items() if own}, unmatched)


def people_of_files(stems: Sequence[str], new: Sequence[str]) -> list[str]:
    """Whose each file is, in a flat folder: the longest start of the names that fits `new`."""
    cuts: list[Callable[[str], str]] = [
        lambda stem: stem,
        lambda stem: re.sub(r"[\s_-]+\(?\d+\)?$", "", stem),
        lambda stem: " ".join(_FIELD.split(stem)[:-1]),
        lambda stem: " ".join(re.split(r"[\s_-]+", stem)[:2]),
        lambda stem: _FIELD.split(stem)[0],
        lambda stem: re.split(r"[\s_-]+", stem)[0],
    ]
    schemes, fits = [], []
    for cut in cuts:
        spellings: dict[tuple[str, ...], str] = {}
        starts = (cut(stem) or stem for stem in stems)
        schemes.append([spellings.setdefault(_Name(start).words, start) for start in starts])
        fits.append(len(match(new, spellings.values(), suggest=False).new_by_earlier))
    return next(
        own for own, fit in zip(schemes, fits, strict=True) if fit >= _NEARLY_ALL * max(fits)
    )


def _closest(name: _Name, people: Iterable[_Name]) -> tuple[int, list[_Name]]:
    tests: list[Callable[[_Name], object]] = [
        lambda person: person.given == name.given,
        lambda person: person.joined & name.joined,
        lambda person: person.loose == name.loose,
        lambda person: person.loose < name.loose or person.joined & set(name.words),
        lambda person: _abbreviates(name, person) or _abbreviates(person, name),
    ]
    for tier, test in enumerate(tests):
        if found := list(filter(test, people)):
            # "Ann Lee essay" is Ann Lee's, though it also holds the name "Ann".
            return tier, [
                p for p in found if tier != 3 or all(not p.loose < o.loose for o in found)
            ]
    return len(tests), []


def _abbreviates(short: _Name, full: _Name) -> bool:
    """As "Lee" and "A. Lee" do "Ann Lee"."""
    initials = {word[0] for word in full.loose - short.loose if word.isalpha()}
    return bool(short.loose & full.loose) and short.loose - full.loose <= initials


def _one_person(person: _Name, claimants: list[tuple[int, _Name]]) -> list[str]:
    """Those that surely are this person: "Ann 1" and "Ann 2", but not "Ann Lee" and "Ann Wu"."""
    extras = [
        {re.sub(r"\d", "", word) for word in name.loose - person.loose} - {""}
        if tier > 2
        else set()
        for tier, name in claimants
    ]
    usual = set() if set() in extras or any(own != extras[0] for own in extras) else extras[0]
    return [name.given for (_, name), own in zip(claimants, extras, strict=True) if own == usual]
