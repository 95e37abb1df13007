"""A well's header as the named items that LAS and DLIS files carry, both ways."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from dipline.formats.dates import is_iso_date, iso_date
from dipline.formats.delimited import is_blank, parse_number
from dipline.formats.las_items import Item
from dipline.units import metres_per
from dipline.well_header import DATE_FIELDS, HEADER_LABELS, LENGTH_FIELDS, WellHeader

# Each field's mnemonics, the likeliest first. That one is also what we write.
_MNEMONICS = {
    "client": ("COMP", "CN", "COMPANY", "CLIENT", "OPER"),
    "site": ("FLD", "FN", "FIELD", "SITE", "LOC"),
    "contractor": ("SRVC", "CONTRACTOR"),
    "logged": ("DATE", "DLAB", "DATELOGGED", "LOGDATE"),
    "easting_m": ("X", "XCOORD", "XWELL", "EAST", "EASTING", "UTMX", "UTME"),
    "northing_m": ("Y", "YCOORD", "YWELL", "NORTHING", "UTMY", "UTMN", "NRTH"),
    "grid": ("HZCS", "CRS", "GRID", "EPSG"),
    "elevation_m": ("EREF", "ELZ"),
    "datum": ("DREF", "LMF"),
    "total_depth_m": ("TDD", "TD", "DRILLEDDEPTH", "TDL"),
    "drilled": ("DRILLED", "DATEDRILLED", "SPUD", "SPUDDATE"),
    "tool": ("TOOL", "SONDE", "PROBE"),
    "interpreter": ("INTERPRETER",),
    "interpreted": ("INTERPRETED",),
}
# What a log may be measured from, and the item that holds its elevation.
_DATUM_ELEVATIONS = {"r?kb|kelly.*": "EKB", "df|rt|drill.*floor|rotary.*": "EDF", "gl|ground.*": "EGL"}
_UNFILLED = {"unknown", "unused", "undefined", "not available"}
_DATE_FORMAT = re.compile(r"(?:DD|MM)([-/.])(?:DD|MM)\1YYYY", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_LARGEST_COORDINATE_M = 1e8


def header_items(header: WellHeader) -> list[Item]:
    """An item for each field that is known, other than the well's name and the logo."""
    items = []
    for field, (mnemonic, *_) in _MNEMONICS.items():
        value = getattr(header, field)
        if field in LENGTH_FIELDS and value is not None:
            items.append(Item(mnemonic, "m", f"{value:z.3f}", HEADER_LABELS[field]))
        elif value:
            items.append(Item(mnemonic, "", value, HEADER_LABELS[field]))
    return items


def header_in(items: Iterable[Item]) -> WellHeader:
    """What a log's items say of its well, but for its name. A length with no unit or several values stays unknown."""
    stated = _StatedItems(items)
    header = WellHeader()
    for field, mnemonics in _MNEMONICS.items():
        read = stated.length_m if field in LENGTH_FIELDS else stated.date if field in DATE_FIELDS else stated.text
        header = replace(header, **{field: read(mnemonics)})  # type: ignore[arg-type]
    # Programs fill in 0 for what they were not told.
    if not header.easting_m and not header.northing_m:
        header = replace(header, easting_m=None, northing_m=None)
    if header.total_depth_m is not None and header.total_depth_m <= 0:
        header = replace(header, total_depth_m=None)
    if header.elevation_m is None:
        header = replace(header, elevation_m=_datum_elevation_m(stated, header.datum))
    return header


class _StatedItems:
    """A log's items by mnemonic, without those that are empty or null."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._items: dict[str, list[Item]] = {}
        for item in items:
            self._items.setdefault(re.sub(r"[\W_]", "", item.name.upper()), []).append(item)
        self._nulls = {_number(item.value) for item in self._items.get("NULL", ())}

    def has(self, mnemonic: str) -> bool:
        return bool(self._filled([mnemonic]))

    def text(self, mnemonics: Sequence[str]) -> str:
        """The different values under the first of the mnemonics that has any."""
        return ", ".join(dict.fromkeys(item.value.strip() for item in self._filled(mnemonics)))

    def date(self, mnemonics: Sequence[str]) -> str:
        """The first date. An item may state its order of day and month, even in the place of its unit."""
        for item in (item for mnemonic in mnemonics for item in self._items.get(mnemonic, ())):
            text = f"{item.unit} {item.value}"
            order = _DATE_FORMAT.search(f"{text} {item.description}")
            if order and (found := _NUMERIC_DATE.search(text)):
                day, month = (found[1], found[2]) if order[0].upper().startswith("D") else (found[2], found[1])
                iso = iso_date(f"{found[3]}-{month}-{day}")
                return iso if is_iso_date(iso) else found[0]
            if self._is_filled(item):
                return iso_date(item.value)
        return ""

    def length_m(self, mnemonics: Sequence[str]) -> float | None:
        lengths_m = [_length_m(item) for item in self._filled(mnemonics)]
        agree = all(abs(length_m - lengths_m[0]) < 0.05 for length_m in lengths_m)
        return lengths_m[0] if lengths_m and agree and abs(lengths_m[0]) < _LARGEST_COORDINATE_M else None

    def _filled(self, mnemonics: Sequence[str]) -> list[Item]:
        by_mnemonic = (list(filter(self._is_filled, self._items.get(mnemonic, ()))) for mnemonic in mnemonics)
        return next(filter(None, by_mnemonic), [])

    def _is_filled(self, item: Item) -> bool:
        value = item.value.strip()
        return not is_blank(value) and value.lower() not in _UNFILLED and _number(value) not in self._nulls


def _datum_elevation_m(stated: _StatedItems, datum: str) -> float | None:
    """The elevation of measured depth 0. The ground's is that only if the log says that it is measured from there."""
    for pattern, mnemonic in _DATUM_ELEVATIONS.items():
        if re.fullmatch(pattern, datum.lower().replace(".", "")) and stated.has(mnemonic):
            return stated.length_m([mnemonic])
    permanent_m, above_m = stated.length_m(["EPD"]), stated.length_m(["APD"])
    return None if permanent_m is None or above_m is None else permanent_m + above_m


def _length_m(item: Item) -> float:
    """NaN unless the item is plainly a number with a unit of length."""
    number = parse_number(item.value.strip())
    if number is None or (number.may_be_thousands and number.decimal_mark == ","):
        return math.nan
    return round(number.value * (metres_per(number.unit or item.unit) or math.nan), 6)


def _number(text: str) -> float:
    number = parse_number(text.strip())
    return float("nan") if number is None else number.value
