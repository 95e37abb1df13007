"""Finding arrays among a table's columns, and telling wall images from other arrays."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dipline.formats.las import Item
from dipline.formats.logs.limits import FEWEST_COLUMNS, check_size

_LAST_NUMBER = re.compile(r"(.*?)(\d{1,6}(?:[.,]\d{1,8})?)(\D*)")
_DEGREES = re.compile(r"°|deg(rees?)?|dega", re.IGNORECASE)
_TIME_LABEL = re.compile(r"[uµμmn]?s(ec)?", re.IGNORECASE)
_PAD_NAME = re.compile(r"^F[CB][A-D][1-4]$|(^|_)(PAD|FLAP)_?([1-8A-H](?![A-Z])|$)|^P[1-8]_?BTN|^BTN?[1-8][LU]?$")
_PAD_WORDS = re.compile(r"\b(pad|flap) ?[1-8a-h]\b|\bbuttons\b")
_UNORIENTED = re.compile(r"\b(un|non|not)[ -]?orient")
_WIDEST_PAD = 48
_OTHER_ARRAY = re.compile(
    r"\b(nmr|cmr|mril|t[12]|echo(es)?|waveforms?|wf\d*|vdl|spectrum|spectra|semblance|porosity bins?|bin porosity)\b"
)

_DEPTH_NAME = re.compile(r"(t?dept?h?|md|measured ?depth|depth ?md|dmea|tiefe|teufe|profondeur)")
_TIME_NAME = re.compile(r"e?time?|date|date ?time|timestamp")
_VERTICAL_NAME = re.compile(r"tvd\w*|(true )?vertical depth")


@dataclass
class Array:
    """Several values at each depth. In a table, `sources` holds the column for each, or -1 where one is missing.

    `left_edge_deg` is known where the columns are labelled with azimuths. `problem` says why it is no image.
    A `measured` array is no picture even if it has no depths, so its tool cannot be assumed.
    """

    name: str
    unit: str
    description: str
    columns: int
    sources: list[int] = field(default_factory=list)
    left_edge_deg: float | None = None
    notes: list[str] = field(default_factory=list)
    problem: str | None = None
    coloured: bool = False
    measured: bool = False


def words(text: str) -> str:
    """Lower case, with single spaces for all that parts words."""
    return re.sub(r"[\W_]+", " ", text.lower()).strip()


def is_depth(name: str) -> bool:
    return bool(_DEPTH_NAME.fullmatch(words(name)))


def wrong_index(index: Item) -> str | None:
    """What a table is indexed by, if that cannot place an image along the hole."""
    if _TIME_NAME.fullmatch(words(index.name)) or _TIME_LABEL.fullmatch(index.unit):
        return "time"
    return "vertical depth" if _VERTICAL_NAME.fullmatch(words(index.name)) else None


def why_unusable(array: Array) -> str | None:
    """Why an array cannot be opened as an image of the wall."""
    description = words(array.description)
    one_pad = _PAD_NAME.search(array.name.upper()) or _PAD_WORDS.search(description)
    if (one_pad and array.columns <= _WIDEST_PAD) or _UNORIENTED.search(f"{words(array.name)} {description}"):
        return "raw pad data, not yet oriented: process it into an oriented image first"
    return array.problem


def is_doubtful(array: Array) -> bool:
    """Whether its name or description is that of NMR bins, a waveform or the like."""
    return bool(_OTHER_ARRAY.search(words(f"{array.name} {array.description}")))


def find_arrays(columns: Sequence[Item], unnamed: str) -> list[Array]:
    """Columns whose names differ only in a number, such as IMG[7] or ABDC7M, or that all share one name."""
    families: defaultdict[tuple[str, str, int], dict[float, int]] = defaultdict(dict)
    seen: Counter[tuple[str, str, float]] = Counter()
    alike = defaultdict(list)
    for index, column in enumerate(columns):
        alike[column.name].append(index)
    for index, column in enumerate(columns):
        found = _LAST_NUMBER.fullmatch(column.name[:80].upper())
        if found and len(alike[column.name]) < FEWEST_COLUMNS:
            before, number, after = found[1], float(found[2].replace(",", ".")), found[3]
            families[before, after, seen[before, after, number]][number] = index
            seen[before, after, number] += 1
    arrays = [
        _numbered(columns, members, len(before), after.strip(" _])"), unnamed)
        for (before, after, _), members in families.items()
        if len(members) >= FEWEST_COLUMNS
    ]
    for name, sources in alike.items():
        if name and len(sources) >= FEWEST_COLUMNS:
            arrays.append(Array(name, columns[sources[0]].unit, columns[sources[0]].description, len(sources), sources))
    return [array for array in arrays if array]


def left_edge_deg(labels: Sequence[float], in_degrees: bool) -> float | None:
    """Where the first column starts, if these rising labels are the azimuths of columns that go round the hole."""
    width_deg = 360 / len(labels)
    if np.abs(np.subtract(labels, labels[0]) - width_deg * np.arange(len(labels))).max() > 0.26 * width_deg:
        return None
    if width_deg == 1 and labels[0] in (0, 1) and not in_degrees:
        return None
    return round(labels[0] - width_deg / 2, 6)


def _numbered(columns: Sequence[Item], members: dict[float, int], stem: int, after: str, unnamed: str) -> Array | None:
    numbers = sorted(members)
    first = columns[members[numbers[0]]]
    name = first.name[:stem].strip(" _-[(#:")
    array = Array(name or unnamed, first.unit, _shared_description(columns, members), len(numbers))
    array.sources = [members[number] for number in numbers]
    in_degrees = bool(_DEGREES.fullmatch(after) or _DEGREES.fullmatch(first.value))
    array.left_edge_deg = left_edge_deg(numbers, in_degrees)
    if not name and (_TIME_LABEL.fullmatch(after) or _TIME_LABEL.fullmatch(first.value)):
        array.problem = "a waveform, with columns labelled in time"
    elif in_degrees and array.left_edge_deg is None:
        array.problem = "the azimuths of its columns do not go once round the hole in even steps"
    if array.problem or array.left_edge_deg is not None:
        return array
    sequence = range(min(int(numbers[0]), 1), int(numbers[-1]) + 1)
    if len(sequence) > 2 * len(numbers) or not all(number.is_integer() for number in numbers):
        return None
    check_size(0, len(sequence))
    array.sources, array.columns = [members.get(number, -1) for number in sequence], len(sequence)
    if missing := [str(number) for number in sequence if number not in members]:
        array.notes.append(f"Columns missing from the numbering are left as gaps: {listing(missing)}.")
    if array.columns % 2:
        array.notes.append(f"{array.columns} columns is unusual. If one is missing at either end, azimuths are off.")
    return array


def _shared_description(columns: Sequence[Item], members: dict[float, int]) -> str:
    first, *others = (columns[index].description.split() for index in members.values())
    shared = set(first).intersection(*others)
    return " ".join(word for word in first if word in shared)


def listing(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(name[:60] for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
