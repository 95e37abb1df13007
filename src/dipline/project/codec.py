"""Values as the JSON text and the rows that a project stores.

Field names here and in the dataclasses are part of the file format: a change to one needs a new format version.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from dipline.edits import Edit, Work
from dipline.geometry import intervals
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.picks import Picks, Status
from dipline.picks.table import BLANKS

# What reading a value raises when it is not what we wrote.
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, zlib.error)
Columns = Mapping[str, list[Any]]

_LARGEST_ARRAY_BYTES = 2**28
_SPANS = ("reviewed_m", "poor_m", "spans_m", "trained_m", "blind_rows", "seen_rows")
_TEXTS = ("class_name", "group", "status", "arcs", "note", "flag")
_LABELS = {status.value: status.label for status in Status}
_STATUSES = {label: value for value, label in _LABELS.items()}
_JSON_TYPES: dict[Any, tuple[type, ...]] = {float: (float, int), int: (int,), bool: (bool,), str: (str,)}


def to_text(value: Any) -> str:
    return json.dumps(value, default=_plain, separators=(",", ":"))


def fields_of(value: Any) -> dict[str, Any]:
    """A dataclass's fields, without what it may have cached beside them."""
    return {field.name: getattr(value, field.name) for field in fields(value)}


def fields_from_plain(kind: type, plain: Mapping[str, Any]) -> dict[str, Any]:
    """Some fields of a dataclass from their JSON values, each checked against its declared type."""
    return {
        name: intervals.union(value) if name in _SPANS else _typed(_hints(kind)[name], value)
        for name, value in plain.items()
    }


def edit_from_text(text: str) -> Edit:
    plain = json.loads(text)
    sides: dict[str, Any] = {side: fields_from_plain(Work, plain[side]) for side in ("before", "after")}
    if sides["before"].keys() != sides["after"].keys() or sides["after"].keys() & {"picks", "marks"}:
        raise ValueError("the edit cannot be reversed")
    return Edit(**fields_from_plain(Edit, plain) | sides)


def storable(text: str) -> str:
    """Half of a UTF-16 pair, which a text field can hold and SQLite cannot, would stop all saving."""
    return text.encode(errors="replace").decode()


def pick_columns(picks: Picks) -> Columns:
    """Plain values by column, with None for NaN as SQLite has it."""
    columns = {name: getattr(picks, name).tolist() for name in BLANKS}
    for name, values in vars(picks).items():
        if values.dtype == float:
            columns[name] = np.where(np.isnan(values), np.array(None), values).tolist()
    columns["status"] = [_LABELS[status] for status in columns["status"]]
    columns["arcs"] = [to_text(arcs) if arcs else "" for arcs in columns["arcs"]]
    return columns | {name: [text and storable(text) for text in columns[name]] for name in ("class_name", "note")}


def picks_from_columns(columns: Columns) -> Picks:
    """A column that is left out is blank."""
    for name, values in columns.items():
        allowed = {str} if name in _TEXTS else {int} if type(BLANKS[name]) is int else {float, int, type(None)}
        if type(values) is not list or not set(map(type, values)) <= allowed:
            raise TypeError(f"{name} holds a value of another type")
    decoded = {"group": [""] * len(columns["id"]), **columns}
    decoded["status"] = [_STATUSES[label] for label in columns["status"]]
    if "arcs" in columns:
        arcs = {text: _typed(Arcs, json.loads(text or "[]")) for text in set(columns["arcs"])}
        decoded["arcs"] = [arcs[text] for text in columns["arcs"]]
    return Picks.of(**decoded)


def pick_checks(owner: int, columns: Columns) -> list[int]:
    """For each row, the CRC-32 of its owner's id and its numbers as doubles, and then of its texts."""
    numbers = np.array([[owner] * len(columns["id"]), *(columns[name] for name in BLANKS if name not in _TEXTS)], "<f8")
    numbers[np.isnan(numbers)] = -np.inf  # NaN has many bit patterns
    texts = map("\n".join, zip(*(columns[name] for name in _TEXTS), strict=True))
    return [zlib.crc32(text.encode(), zlib.crc32(row)) for row, text in zip(numbers.T.copy(), texts, strict=True)]


def _plain(value: Any) -> Any:
    if isinstance(value, Picks):
        kept = ("id", "depth_m", "status")
        return {name: values for name, values in pick_columns(value).items() if name in kept or _said(values)}
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return base64.b64encode(zlib.compress(value.astype("<f8").tobytes(), 1)).decode()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if is_dataclass(value):
        return fields_of(value)
    raise TypeError(f"cannot store a {type(value).__name__}")


def _said(values: list[Any]) -> bool:
    return any(value not in (None, "") for value in values)


def _typed(kind: Any, plain: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any or (origin is Literal and plain in parts):
        return plain
    if type(plain) in _JSON_TYPES.get(kind, ()):
        return kind(plain)
    if kind is Picks:
        return picks_from_columns(plain)
    if kind == Floats:
        return np.frombuffer(zlib.decompressobj().decompress(base64.b64decode(plain), _LARGEST_ARRAY_BYTES), "<f8")
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**fields_from_plain(kind, plain))
    if origin in (Union, UnionType):
        return None if plain is None else _typed(parts[0], plain)
    if origin is Mapping:
        return {key: _typed(parts[1], value) for key, value in plain.items()}
    if origin in (tuple, list) and type(plain) is list:
        kinds = parts[:1] * len(plain) if origin is list or parts[-1] is ... else parts
        return origin(_typed(each, value) for each, value in zip(kinds, plain, strict=True))
    raise TypeError(f"a {type(plain).__name__} where {kind} belongs")


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)
