"""Values as the JSON text that a project stores.

Field names here and in the dataclasses are part of the file format: a change to one needs a new format version.
"""

import base64
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from dipline.edits import Edit, Reference, Source
from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions
from dipline.picks import Mark, Picks, Status
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.table import BLANKS

# What reading a value raises when it is not what we wrote.
UNREADABLE = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, zlib.error)
_LARGEST_ARRAY_BYTES = 2**28


def to_text(value: Any) -> str:
    return json.dumps(value, default=_plain, separators=(",", ":"))


def field_from_text(name: str, text: str) -> Any:
    """One field of the work or the records."""
    return _field(name, json.loads(text))


def edit_from_text(text: str) -> Edit:
    try:
        plain = json.loads(text)
        return Edit(
            plain["label"],
            removed=picks_from_rows(plain["removed"]),
            added=picks_from_rows(plain["added"]),
            marks_removed=tuple(Mark(**mark) for mark in plain["marks_removed"]),
            marks_added=tuple(Mark(**mark) for mark in plain["marks_added"]),
            before={name: _field(name, value) for name, value in plain["before"].items()},
            after={name: _field(name, value) for name, value in plain["after"].items()},
        )
    except UNREADABLE as error:
        raise DiplineError("This step of the project's history is damaged, so it cannot be undone.") from error


def details_from_text(text: str) -> dict[str, Any]:
    """The fields of a snapshot, other than its id and picks."""
    return {name: _field(name, value) for name, value in json.loads(text).items()}


def pick_rows(picks: Picks) -> list[tuple[Any, ...]]:
    """One tuple of plain values a pick, in the order of BLANKS."""
    columns = {name: getattr(picks, name).tolist() for name in BLANKS}
    columns["status"] = [Status(status).label for status in columns["status"]]
    columns["arcs"] = [json.dumps(arcs) if arcs else "" for arcs in columns["arcs"]]
    return list(zip(*columns.values(), strict=True))


def picks_from_rows(rows: list[Any]) -> Picks:
    if not rows:
        return Picks.of()
    columns = {name: list(values) for name, values in zip(BLANKS, zip(*rows, strict=True), strict=True)}
    columns["status"] = [Status[label.upper()] for label in columns["status"]]
    columns["arcs"] = [tuple(map(tuple, json.loads(arcs))) if arcs else () for arcs in columns["arcs"]]
    return Picks.of(**columns)


def _plain(value: Any) -> Any:
    if isinstance(value, Picks):
        return pick_rows(value)
    if isinstance(value, np.ndarray):
        return base64.b64encode(zlib.compress(value.astype("<f8").tobytes(), 1)).decode()
    if isinstance(value, np.generic):
        return value.item()
    if is_dataclass(value):
        return vars(value)
    raise TypeError(f"cannot store a {type(value).__name__}")


def _array(text: str) -> Floats:
    return np.frombuffer(zlib.decompressobj().decompress(base64.b64decode(text), _LARGEST_ARRAY_BYTES), "<f8")


def _spans(text: str) -> Floats:
    return _array(text).reshape(-1, 2)


def _of_arrays(kind: Callable[..., Any], plain: Mapping[str, str] | None) -> Any:
    return None if plain is None else kind(**{name: _array(text) for name, text in plain.items()})


def _made(kind: Callable[..., Any], plain: dict[str, Any], **decoded: Any) -> Any:
    return kind(**plain | decoded)


def _with_survey(kind: Callable[..., Any], plain: dict[str, Any]) -> Any:
    return _made(kind, plain, survey=_of_arrays(Survey, plain["survey"]))


def _geometry(plain: dict[str, Any]) -> LogGeometry:
    hole = _made(Hole, plain["hole"], caliper=_of_arrays(Caliper, plain["hole"]["caliper"]))
    return _made(LogGeometry, plain, hole=hole, orientation=_with_survey(Orientation, plain["orientation"]))


def _reference(plain: dict[str, Any]) -> Reference:
    return _made(Reference, plain, range_m=plain["range_m"] and tuple(plain["range_m"]))


_READERS: dict[str, Callable[[Any], Any]] = {
    "geometry": _geometry,
    "images": lambda rows: tuple(Source(row["fingerprint"], _with_survey(LogOptions, row["options"])) for row in rows),
    "classes": lambda rows: tuple(PickClass(**row) for row in rows),
    "sets": lambda rows: tuple(FractureSet(**row) for row in rows),
    "zones": lambda rows: tuple(DipZone(**row) for row in rows),
    "references": lambda rows: tuple(map(_reference, rows)),
    **dict.fromkeys(("reviewed_m", "poor_m", "spans_m", "blind_rows", "seen_rows"), _spans),
}


def _field(name: str, plain: Any) -> Any:
    return _READERS[name](plain) if name in _READERS else plain
