"""Finding arrays among a table's columns, and telling wall images from other arrays."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from dipline.formats.las_items import Item
from dipline.formats.logs.azimuth_labels import ColumnCircle, column_circle
from dipline.formats.logs.families import ColumnFamily, numbered_families
from dipline.formats.logs.limits import FEWEST_COLUMNS, check_size
from dipline.wording import first_few

_NAME_PUNCTUATION = " _-[(#:."
_DEGREES = re.compile(r"°|deg(rees?)?|dega", re.IGNORECASE)
_TIME_LABEL = re.compile(r"[uµμmn]?s(ec)?", re.IGNORECASE)
BOREHOLE_IMAGE = "Borehole image"
"""How an export describes its array."""

_PAD_NAME = re.compile(r"^F[CB][A-D][1-4]$|(^|_)(PAD|FLAP)_?([1-8A-H](?![A-Z])|$)|^P[1-8]_?BTN|^BTN?[1-8][LU]?$")
_PAD_WORDS = re.compile(r"\b(pad|flap) ?[1-8a-h]\b|\bbuttons\b")
_UNORIENTED = re.compile(r"\b(un|non|not)[ -]?orient")
_WIDEST_PAD = 48
_OTHER_ARRAY = re.compile(
    r"\b(nmr|cmr|mril|t[12]|echo(es)?|waveforms?|wf\d*|vdl|spectrum|spectra|semblance|porosity bins?|bin porosity)\b"
)

_TIME_NAME = re.compile(r"e?time?|date|date ?time|timestamp")
_VERTICAL_NAME = re.compile(r"tvd\w*|(true )?vertical depth")


@dataclass
class Array:
    """Several values at each depth. In a table, `sources` holds the column for each, or -1 where one is missing.

    `left_edge_deg` is known where the columns are labelled with azimuths. `problem` says why it is no image.
    A `measured` array is no picture even if it has no depths, so its tool cannot be assumed.
    One that `has_own_gaps` marks them with NaN, so no undeclared null is looked for in it.
    Colours of 16 bits a channel have a `deep_colour_range`: the values that are shown as black and as white.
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
    has_own_gaps: bool = False
    deep_colour_range: tuple[float, float] | None = None


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    """Lower case, with single spaces for all that parts words."""
    return re.sub(r"[\W_]+", " ", text.lower()).strip()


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
    is_other = _OTHER_ARRAY.search(words(f"{array.name} {array.description}"))
    return bool(is_other) and not array.description.startswith(BOREHOLE_IMAGE)


def find_arrays(columns: Sequence[Item], unnamed: str) -> list[Array]:
    """The arrays in a table: columns whose names differ only in a number, or that all share one name.

    An array whose columns are bare numbers takes the name `unnamed`. Notes name each column that seems to be left out.
    """
    namesakes = defaultdict(list)
    for index, column in enumerate(columns):
        namesakes[column.name.upper()].append(index)
    repeated = [sources for name, sources in namesakes.items() if name and len(sources) >= FEWEST_COLUMNS]
    taken = {source for sources in repeated for source in sources}
    families = numbered_families({index: column.name for index, column in enumerate(columns) if index not in taken})
    loose = set(range(len(columns))) - taken
    for family in families:
        if len(family.members) >= FEWEST_COLUMNS - 1:
            loose -= set(family.members.values())
    arrays = []
    for family in families:
        if len(family.members) >= FEWEST_COLUMNS - 1 and (array := _numbered(columns, family, loose, unnamed)):
            arrays.append(array)
    for sources in repeated:
        first = columns[sources[0]]
        array = Array(first.name, first.unit, first.description, len(sources), sources)
        _note_odd_width(array)
        _note_loose_columns(array, columns, loose, sources)
        arrays.append(array)
    return arrays


def _numbered(columns: Sequence[Item], family: ColumnFamily, loose: set[int], unnamed: str) -> Array | None:
    """None if the numbers neither count the columns nor give their azimuths, as in AT10, AT20, AT60, AT90."""
    first = columns[min(family.members.values())]
    name = first.name[: len(family.before)].strip(_NAME_PUNCTUATION)
    array = Array(name or unnamed, first.unit, _shared_description(columns, family.members), len(family.members))
    label_units = (family.after.strip(" _[]()"), first.value)
    in_degrees = any(_DEGREES.fullmatch(unit) for unit in label_units)
    numbers = sorted(family.members)
    counting = _counts_columns(numbers) and not in_degrees
    if counting:
        _adopt_end_column(array, columns, family, loose)
        numbers = sorted(family.members)
    if len(numbers) < FEWEST_COLUMNS:
        return None
    array.sources = [family.members[number] for number in numbers]
    if not name and any(_TIME_LABEL.fullmatch(unit) for unit in label_units):
        array.problem = "a waveform, with columns labelled in time"
    elif counting and numbers != list(range(361)):
        _place_by_number(array, family.members)
    elif circle := column_circle(numbers) or _circle_in_radians(numbers):
        _place_by_azimuth(array, circle, numbers)
    elif in_degrees or not name or numbers[0] < 0:
        array.problem = (
            f"its columns are labelled from {numbers[0]:g} to {numbers[-1]:g}, "
            "which do not go once round the hole in even steps"
        )
    else:
        return None
    _note_loose_columns(array, columns, loose, list(family.members.values()))
    return array


def _counts_columns(numbers: Sequence[float]) -> bool:
    """Whether these rising numbers are whole, start near 0 and mostly rise by one."""
    if numbers[0] < 0 or not all(number.is_integer() for number in numbers):
        return False
    steps_of_one = sum(above - below == 1 for below, above in pairwise(numbers))
    places = numbers[-1] + 1 - min(numbers[0], 1)
    # Azimuths of columns under 2° wide also rise mostly by one when they are rounded. They leave no run out.
    rounded_azimuths = numbers[-1] >= 358 and len(numbers) < 340 and max(np.diff(numbers)) == 2
    return places <= 2 * len(numbers) and 2 * steps_of_one >= len(numbers) - 1 and not rounded_azimuths


def _circle_in_radians(numbers: Sequence[float]) -> ColumnCircle | None:
    if all(number.is_integer() for number in numbers):
        return None
    circle = column_circle([math.degrees(number) for number in numbers])
    return circle if circle and len(circle.places) == circle.columns else None


def _adopt_end_column(array: Array, columns: Sequence[Item], family: ColumnFamily, loose: set[int]) -> None:
    """Add to a family the column at either end whose name lacks the number, or is mistyped or blank.

    A column named AMP before AMP1…AMP16 may as well be their mean, so it joins only where it makes the count even.
    """
    lowest, highest = min(family.members), max(family.members)
    before, after = family.members[lowest] - 1, family.members[highest] + 1
    odd = (highest - lowest) % 2 == 0 and highest != 360
    if before in loose and (odd or lowest == 2):
        name = words(columns[before].name)
        stem = words(family.before).removesuffix(" duplicated")
        if name == stem != "" or (lowest >= 1 and _ends_in(name, lowest - 1)):
            shift = 1 if lowest == 0 else 0
            family.members = {number + shift: column for number, column in family.members.items()}
            family.members[lowest + shift - 1] = before
            array.name = columns[before].name if name == stem else array.name
            array.notes.append(f"Column {columns[before].name[:60]} is taken as the image's first.")
            loose.remove(before)
            return
    if after in loose and odd:
        name = columns[after].name
        if not name or _ends_in(words(name), highest + 1):
            family.members[highest + 1] = after
            array.notes.append(f"Column {name[:60] or after + 1} is taken as the image's last.")
            loose.remove(after)


def _ends_in(name: str, number: float) -> bool:
    """Whether this is the last number in the name."""
    return bool(re.search(rf"(?<!\d)0*{number:.0f}\D*$", name))


def _place_by_number(array: Array, members: dict[float, int]) -> None:
    # R and pandas name a nameless column after its place in the table, so that the image may start at V2.
    named_by_place = all(number - column in (0, 1) for number, column in members.items())
    follows_one_column = min(members.values()) == 1 and min(members) == 2 and len(members) % 2 == 0
    first = min(members) if named_by_place and follows_one_column else min(*members, 1)
    sequence = range(int(first), int(max(members)) + 1)
    check_size(0, len(sequence))
    array.sources = [members.get(number, -1) for number in sequence]
    array.columns = len(sequence)
    if missing := [str(number) for number in sequence if number not in members]:
        array.notes.append(f"Columns missing from the numbering are left as gaps: {listing(missing)}.")
    _note_odd_width(array)


def _place_by_azimuth(array: Array, circle: ColumnCircle, labels: Sequence[float]) -> None:
    """`array.sources` must be in the order of the `labels`."""
    source_at = dict(zip(circle.places, array.sources, strict=False))
    array.sources = [source_at.get(place, -1) for place in range(circle.columns)]
    array.columns, array.left_edge_deg = circle.columns, circle.left_edge_deg
    if len(circle.places) < len(labels):
        array.notes.append(f"The column at {labels[-1]:g} was left out: it is the same azimuth as {labels[0]:g}.")
    elif labels[-1] - labels[0] == 360:
        array.notes.append("The labels span 360°, but their step shows that the last column does not repeat the first.")
    if missing := circle.columns - len(circle.places):
        array.notes.append(f"Azimuths that have no column are left as gaps: {missing} of {circle.columns}.")


def _note_odd_width(array: Array) -> None:
    if array.columns % 2:
        array.notes.append(f"{array.columns} columns is unusual. If one is missing at either end, azimuths are off.")


def _note_loose_columns(array: Array, columns: Sequence[Item], loose: set[int], sources: Sequence[int]) -> None:
    """Name the columns of no array that lie among this one's, or next to them under a like name or none."""
    first, last = min(sources), max(sources)
    strays = [index for index in range(first, last) if index in loose]
    stem = words(array.name)
    for index in (first - 1, last + 1):
        if index in loose:
            name = words(columns[index].name)
            if re.fullmatch(rf"{re.escape(stem)} ?(\d.*)?", name) or (not name and index > last):
                strays.append(index)
    if strays:
        names = [columns[index].name or f"column {index + 1}" for index in sorted(strays)]
        array.notes.append(f"These lie among or next to the image's columns, but are no part of it: {listing(names)}.")


def _shared_description(columns: Sequence[Item], members: dict[float, int]) -> str:
    """The words that the descriptions of all these columns have in common."""
    first, *others = (columns[index].description.split() for index in members.values())
    shared = set(first).intersection(*others)
    return " ".join(word for word in first if word in shared)


def listing(names: Sequence[str], most: int = 12) -> str:
    """The first `most` names parted by commas, and a count of the rest."""
    return first_few(names, most)
