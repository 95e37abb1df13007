"""Reading a project in format 1, where every pick was in metres and degrees on the first image."""

import json
import sqlite3
import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from dipline.picks import Picks
from dipline.picks.wall_features import WallFeatureKind
from dipline.project import rows
from dipline.project.image_records import FrameRecord, ImageFileRecord
from dipline.project.pick_columns import PLANES
from dipline.project.record_text import UNREADABLE, Record, Spans, from_text

Columns = dict[str, list[Any]]
"""Picks in JSON, by the names of `PLANES`. A blank column is left out."""
_INTERPRETATION = -1


class MarkRecord(Record):
    kind: WallFeatureKind
    top_m: float
    bottom_m: float
    azimuth_deg: float
    width_deg: float
    note: str


class SnapshotRecord(Record):
    """A run, a finished blind interval or a reference. The first two lie under the `geometry` of their time."""

    kind: Literal["run", "blind", "reference"]
    geometry: FrameRecord | None = None
    spans_m: Spans = msgspec.field(default_factory=list)
    model_name: str = ""
    model_sha256: str = ""
    threshold: float = 0.5
    image: str = ""
    started: str = ""
    trained_m: Spans = msgspec.field(default_factory=list)
    poor_m: Spans = msgspec.field(default_factory=list)
    thinned: Columns = msgspec.field(default_factory=dict)


class OldStepRecord(Record):
    """An edit. `before` and `after` hold fields of the project by name."""

    label: str
    removed: Columns
    added: Columns
    marks_removed: list[MarkRecord]
    marks_added: list[MarkRecord]
    before: dict[str, Any]
    after: dict[str, Any]


@dataclass(frozen=True, eq=False)
class OldProject:
    """`fields` holds plain JSON values by name. A damaged step of the history is None."""

    fields: dict[str, Any]
    picks: Picks
    marks: list[MarkRecord]
    snapshots: dict[int, tuple[SnapshotRecord, Picks]]
    history: list[OldStepRecord | None]


def get_image_files(database: sqlite3.Connection) -> list[ImageFileRecord]:
    return from_text(rows.get_texts(database, "fields", "name", "value")["images"], list[ImageFileRecord])


def get_project(database: sqlite3.Connection) -> OldProject:
    """All that the file holds. Raises one of `UNREADABLE` if anything but its view or history is damaged."""
    texts = rows.get_texts(database, "fields", "name", "value")
    fields: dict[str, Any] = {"view": {}}
    with suppress(*UNREADABLE):
        fields["view"] = from_text(texts.pop("view"), dict[str, Any])
    fields |= {name: json.loads(text) for name, text in texts.items()}
    picks = rows.get_picks(database, "picks", PLANES)
    snapshots = {
        key: (from_text(text, SnapshotRecord), picks.pop(key, Picks.of()))
        for key, text in rows.get_texts(database, "snapshots", "id", "details").items()
    }
    if picks.keys() - {_INTERPRETATION}:
        raise ValueError("some picks belong to nothing")
    steps = rows.get_texts(database, "history", "step", "edit")
    history = [_step(steps[number]) for number in range(len(steps))]
    return OldProject(fields, picks.get(_INTERPRETATION, Picks.of()), _get_marks(database), snapshots, history)


def _step(text: str) -> OldStepRecord | None:
    try:
        return from_text(text, OldStepRecord)
    except UNREADABLE:
        return None


def _get_marks(database: sqlite3.Connection) -> list[MarkRecord]:
    names, marks = MarkRecord.__struct_fields__, []
    for *values, checksum in database.execute(f"SELECT {rows.column_list(names)}, crc FROM marks"):
        if checksum != zlib.crc32(json.dumps(values, separators=(",", ":")).encode()):
            raise ValueError("a mark does not fit its checksum")
        marks.append(msgspec.convert(dict(zip(names, values, strict=True)), MarkRecord))
    return marks
