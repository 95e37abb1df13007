"""Grouping a table's columns into families whose names differ only in a number, such as IMG[7], ABDC7M or -22.5°."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dipline.formats.logs.azimuth_labels import column_circle
from dipline.formats.logs.limits import FEWEST_COLUMNS

_LONGEST_NAME = 120
_NUMBER = r"\d{1,9}(?:[.,]\d+)?(?:E[-+]\d\d)?"
# A dash after a letter is taken for a hyphen, as in AMP-1, until the other columns show it to be a minus sign.
_LAST_NUMBER = re.compile(rf"(.*?)((?:(?<![^\W_])[-+])?{_NUMBER})(\D*)", re.ASCII)
_RANGE = re.compile(rf"(\D*?)(-?{_NUMBER}) ?(?:-|\.\.|TO) ?(-?{_NUMBER})(\D*)", re.ASCII)
_MINUS_MARK = re.compile(r"(.*?)(-|\.|M|NEG_?|MINUS_?)")
_PANDAS_REPEAT = re.compile(r"(.*[^\d.])(?:\.(\d{1,4}))?", re.ASCII)
_SPELLED_DECIMAL = re.compile(r"(\d{1,3})[_P](\d+)", re.ASCII)


@dataclass(eq=False)
class ColumnFamily:
    """`members` maps each number to its column. `before` and `after` are the text round the numbers, in capitals."""

    before: str
    after: str
    members: dict[float, int] = field(default_factory=dict)

    @property
    def letters(self) -> tuple[str, str]:
        """`before` and `after` without their punctuation."""
        return re.sub(r"[\W_]", "", self.before), re.sub(r"[\W_]", "", self.after)


def numbered_families(names: Mapping[int, str]) -> list[ColumnFamily]:
    """The families among these column names, however small. A name that comes again starts another family."""
    names = {column: name[:_LONGEST_NAME].upper().replace("\N{MINUS SIGN}", "-") for column, name in names.items()}
    ranges = _range_centres(names)
    families: dict[tuple[str, str, int], ColumnFamily] = {}
    seen: Counter[tuple[str, float, str]] = Counter()
    for column, name in names.items():
        if label := ranges.get(column) or _split_at_last_number(name):
            before, number, after = label
            family = families.setdefault((before, after, seen[label]), ColumnFamily(before, after))
            family.members[number] = column
            seen[label] += 1
    joined = _join_negative_halves(list(families.values()))
    return _join_other_spellings(_join_spelled_decimals(joined, names))


def _split_at_last_number(name: str) -> tuple[str, float, str] | None:
    found = _LAST_NUMBER.fullmatch(name)
    return (found[1], _number(found[2]), found[3]) if found else None


def _range_centres(names: Mapping[int, str]) -> dict[int, tuple[str, float, str]]:
    """Labels such as 0-10 and 10-20 as their middles, if each starts where another ends."""
    ranges = {column: found for column, name in names.items() if (found := _RANGE.fullmatch(name))}
    starts = {_number(found[2]) for found in ranges.values()}
    ends = {_number(found[3]) for found in ranges.values()}
    if len(starts) < FEWEST_COLUMNS or len(starts - ends) != 1 or max(ends) - min(starts) != 360:
        return {}
    return {
        column: (found[1], (_number(found[2]) + _number(found[3])) / 2, found[4]) for column, found in ranges.items()
    }


def _join_negative_halves(families: list[ColumnFamily]) -> list[ColumnFamily]:
    """Join AZ-180…AZ-10 to AZ0…AZ170. R writes the minus sign as a point, and others as a letter."""
    by_affixes = {(family.before, family.after): family for family in reversed(families)}
    for negative in families:
        marked = _MINUS_MARK.fullmatch(negative.before)
        positive = by_affixes.get((marked[1], negative.after)) if marked else None
        if positive is None:
            continue
        members = positive.members | {-number: column for number, column in negative.members.items()}
        if len(members) == len(positive.members) + len(negative.members) and column_circle(sorted(members)):
            positive.members, negative.members = members, {}
    return [family for family in families if family.members]


def _join_spelled_decimals(families: list[ColumnFamily], names: Mapping[int, str]) -> list[ColumnFamily]:
    """Join AZ_22_5 or AZ_22P5 to AZ_0 and AZ_45, where names may hold no point."""
    by_affixes = {(family.before, family.after): family for family in reversed(families)}
    decimals: defaultdict[ColumnFamily, dict[float, int]] = defaultdict(dict)
    for column, name in names.items():
        found = _SPELLED_DECIMAL.search(name)
        if found and (family := by_affixes.get((name[: found.start()], name[found.end() :]))):
            decimals[family][float(f"{found[1]}.{found[2]}")] = column
    moved: set[int] = set()
    for family, members in decimals.items():
        if column_circle(sorted(family.members | members)):
            family.members |= members
            moved.update(members.values())
    return [family for family in families if not moved.issuperset(family.members.values())]


def _join_other_spellings(families: list[ColumnFamily]) -> list[ColumnFamily]:
    """Join AMP10…AMP16 to AMP_1…AMP_9: the same letters, and no number in common."""
    first_with_letters: dict[tuple[str, str], ColumnFamily] = {}
    kept = []
    for family in families:
        first = first_with_letters.setdefault(family.letters, family)
        if first.members.keys().isdisjoint(family.members):
            first.members |= family.members
        else:
            kept.append(family)
    return kept


def without_pandas_suffixes(names: Sequence[str]) -> list[str]:
    """Names as they were before pandas told repeats apart. Repeats that have since been reordered stay numbered.

    >>> without_pandas_suffixes(["Depth", "AMP", "AMP.1", "AMP.2", "GR.1"])
    ['Depth', 'AMP', 'AMP', 'AMP', 'GR.1']
    """
    if shuffled := _shuffled_stems(names):
        names = [f"{name}.0" if name in shuffled else name for name in names]
    seen: Counter[str] = Counter()
    restored: list[str] = []
    for name in names:
        stem, _, suffix = name.rpartition(".")
        is_decimal = stem.lstrip("-").isdigit() and restored[-1:] == [stem]
        is_repeat = seen[stem] > 0 and suffix == str(seen[stem]) and not is_decimal
        restored.append(stem if stem and is_repeat else name)
        seen[restored[-1]] += 1
    return restored


def _shuffled_stems(names: Sequence[str]) -> set[str]:
    """Each name, such as AMP, whose repeats AMP.1, AMP.2… do not follow it in order."""
    suffixes: defaultdict[str, list[int]] = defaultdict(list)
    for name in names:
        if found := _PANDAS_REPEAT.fullmatch(name[:_LONGEST_NAME]):
            suffixes[found[1]].append(int(found[2] or 0))
    return {
        stem
        for stem, numbers in suffixes.items()
        if numbers != sorted(numbers) and len(set(numbers)) == len(numbers) >= FEWEST_COLUMNS
    }


def _number(text: str) -> float:
    return float(text.replace(",", "."))
