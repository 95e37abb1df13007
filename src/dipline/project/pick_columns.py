"""The columns in which a project file holds tables of picks. Their names and order are the file format."""

import json
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.picks import Origin, Picks, Status
from dipline.picks.columns import ColumnTable
from dipline.well import PixelPicks

TableT = TypeVar("TableT", bound=ColumnTable)
Stored = dict[str, NDArray[Any] | list[str]]
"""Columns by their names in the file: an array of numbers, or a list of texts."""


def storable(text: str) -> str:
    """The text without any half of a UTF-16 pair, which a text field can hold and SQLite cannot."""
    return text.encode(errors="replace").decode()


class Column(NamedTuple):
    """The table's attribute that a column holds. A column of text says how each value becomes text, and back."""

    attribute: str
    to_text: Callable[[Any], str] | None = None
    from_text: Callable[[str], Any] = str


def _labels(attribute: str, members: type[Status] | type[Origin]) -> Column:
    labels = {member.value: member.label for member in members}
    values = {label: value for value, label in labels.items()}
    return Column(attribute, labels.__getitem__, values.__getitem__)


def _arcs(attribute: str) -> Column:
    def to_text(arcs: Arcs) -> str:
        return json.dumps(arcs, separators=(",", ":")) if arcs else ""

    return Column(attribute, to_text, lambda text: msgspec.json.decode(text or "[]", type=Arcs))


@dataclass(frozen=True)
class StoredColumns(Generic[TableT]):
    """How one type of table is stored."""

    table_type: type[TableT]
    columns: Mapping[str, Column]

    @property
    def number_names(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.to_text is None]

    @property
    def text_names(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.to_text is not None]

    def stored(self, table: TableT, names: Collection[str] | None = None) -> Stored:
        """The table's columns, or those with these names, as they are stored."""
        stored: Stored = {}
        for name in self.columns if names is None else names:
            column = self.columns[name]
            values = getattr(table, column.attribute)
            stored[name] = values if column.to_text is None else _mapped(values.tolist(), column.to_text)
        return stored

    def attributes(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Stored columns as the table's attributes. A number may be None for NaN, as SQLite has it."""
        attributes: dict[str, Any] = {}
        for name, values in stored.items():
            column = self.columns[name]
            if column.to_text is None:
                attributes[column.attribute] = np.asarray(values, float)
            else:
                attributes[column.attribute] = _mapped(values, column.from_text)
        return attributes

    def table(self, stored: Mapping[str, Any]) -> TableT:
        """The table with these stored columns. One that is left out is blank."""
        return self.table_type.from_columns(len(stored["id"]), self.attributes(stored))

    def differing(self, before: TableT, after: TableT) -> list[str] | None:
        """The names of the columns that differ between two versions of the same rows, or None if the rows differ."""
        if not np.array_equal(before.id, after.id):
            return None
        names = []
        for name, column in self.columns.items():
            old, new = getattr(before, column.attribute), getattr(after, column.attribute)
            if old is not new and not np.array_equal(old, new, equal_nan=old.dtype == float):
                names.append(name)
        return names

    def checksums(self, owner: int, stored: Mapping[str, Any]) -> list[int]:
        """For each row, the CRC-32 of its owner's id and its numbers as doubles, and then of its texts."""
        texts = map(str.encode, map("\n".join, zip(*(stored[name] for name in self.text_names), strict=True)))
        return _checksums(owner, [stored[name] for name in self.number_names], texts)

    def checked_table(self, owner: int, numbers: Floats, texts: Sequence[str], checksums: Sequence[int]) -> TableT:
        """The table of some stored rows. Raises ValueError if one does not fit its checksum.

        `numbers` is [number_names, rows]. `texts` holds each row's `text_names` as a JSON array.
        """
        place_of = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        places = list(map(place_of.__getitem__, texts))
        distinct = json.loads(f"[{','.join(place_of)}]")
        joined = ["\n".join(row).encode() for row in distinct]
        if list(checksums) != _checksums(owner, numbers, map(joined.__getitem__, places)):
            raise ValueError("a pick does not fit its checksum")
        attributes = self.attributes(dict(zip(self.number_names, numbers, strict=True)))
        rows = np.array(places)
        for name, values in self.attributes(
            dict(zip(self.text_names, zip(*distinct, strict=True), strict=True))
        ).items():
            attributes[name] = np.fromiter(values, object, len(distinct))[rows]
        return self.table_type.from_columns(len(rows), attributes)


def _checksums(owner: int, number_columns: Any, texts: Iterable[bytes]) -> list[int]:
    numbers = np.array([np.full(len(number_columns[0]), owner), *number_columns], "<f8")
    numbers[np.isnan(numbers)] = -np.inf  # NaN has many bit patterns
    rows = np.ascontiguousarray(numbers.T).view(f"V{numbers.itemsize * len(numbers)}").ravel().tolist()
    return list(map(zlib.crc32, texts, map(zlib.crc32, rows)))


PIXEL_PICKS = StoredColumns(
    PixelPicks,
    {
        "id": Column("id"),
        "image_id": Column("image_id"),
        "row": Column("row"),
        "a": Column("a"),
        "b": Column("b"),
        "column_arcs": _arcs("column_arcs"),
        "class_name": Column("class_name", storable),
        "group": Column("group", storable),
        "confidence": Column("confidence"),
        "status": _labels("status", Status),
        "origin": _labels("origin", Origin),
        "aperture_mm": Column("aperture_mm"),
        "quality": Column("quality"),
        "note": Column("note", storable),
        "attributes": Column("attributes", storable),
    },
)
PLANES = StoredColumns(
    Picks,
    {
        "id": Column("id"),
        "depth_m": Column("depth_m"),
        "apparent_dip_deg": Column("apparent_dip_deg"),
        "apparent_azimuth_deg": Column("apparent_azimuth_deg"),
        "true_dip_deg": Column("true_dip_deg"),
        "true_azimuth_deg": Column("true_azimuth_deg"),
        "unstated_dip_deg": Column("unstated_dip_deg"),
        "unstated_azimuth_deg": Column("unstated_azimuth_deg"),
        "diameter_m": Column("diameter_m"),
        "class_name": Column("class_name", storable),
        "group": Column("group", storable),
        "confidence": Column("confidence"),
        "status": _labels("status", Status),
        "prediction_id": Column("prediction_id"),
        "arcs": _arcs("arcs"),
        "aperture_mm": Column("aperture_mm"),
        "quality": Column("quality"),
        "note": Column("note", storable),
        "flag": Column("flag", storable),
    },
)
"""A reference's picks. Format 1 held all picks so."""


def _mapped(values: list[Any], convert: Callable[[Any], Any]) -> list[Any]:
    """Each value converted. A column has few different values, so each is converted once."""
    converted = {value: convert(value) for value in set(values)}
    return list(map(converted.__getitem__, values))
