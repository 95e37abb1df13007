"""An edit as the bytes of one step in a project's history."""

import zlib
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from dipline.project.pick_columns import PIXEL_PICKS, storable
from dipline.project.record_text import Record, from_text, inflated
from dipline.project.records import INTERPRETATION_PARTS, FeatureRecord, feature_from, feature_text
from dipline.well import Edit, PixelFeature, PixelPicks

_DOUBLE_BYTES = 8


class SideRecord(Record):
    """What an edit takes away, or what it puts in its place. `features` and `parts` are JSON.

    `picks` holds columns by name, as packed numbers or as texts. Where an edit only changes picks, the columns that
    it leaves alone are absent, since the project has them.
    """

    picks: dict[str, bytes | list[str]]
    features: list[str]
    parts: dict[str, str]


class StepRecord(Record):
    """A step is this record in MessagePack, compressed with zlib."""

    label: str
    before: SideRecord
    after: SideRecord


def step_bytes(edit: Edit) -> bytes:
    differing = PIXEL_PICKS.differing(edit.removed, edit.added)
    names = None if differing is None else ["id", *differing]
    before = _side_record(edit.removed, names, edit.features_removed, edit.before)
    after = _side_record(edit.added, names, edit.features_added, edit.after)
    return zlib.compress(msgspec.msgpack.encode(StepRecord(storable(edit.label), before, after)), 1)


def edit_from(step: bytes, picks: PixelPicks) -> Edit:
    """The edit in a step. `picks` are the project's just before or just after it. Raises one of UNREADABLE."""
    record = msgspec.msgpack.decode(inflated(step), type=StepRecord)
    before, after = record.before, record.after
    if before.parts.keys() != after.parts.keys():
        raise ValueError("the edit cannot be reversed")
    tables = _picks_from(before, picks), _picks_from(after, picks)
    return Edit(record.label, *tables, _features_from(before), _features_from(after), _parts(before), _parts(after))


def _side_record(
    picks: PixelPicks, names: list[str] | None, features: tuple[PixelFeature, ...], parts: Mapping[str, Any]
) -> SideRecord:
    columns = {
        name: values if isinstance(values, list) else _packed(values)
        for name, values in PIXEL_PICKS.stored(picks, names).items()
    }
    texts = {part.name: part.text(parts[key]) for key, part in INTERPRETATION_PARTS.items() if key in parts}
    return SideRecord(columns if len(picks) else {}, list(map(feature_text, features)), texts)


def _picks_from(side: SideRecord, present: PixelPicks) -> PixelPicks:
    if not side.picks:
        return PixelPicks.empty()
    stored = {name: _unpacked(values) if isinstance(values, bytes) else values for name, values in side.picks.items()}
    if stored.keys() == PIXEL_PICKS.columns.keys():
        return PIXEL_PICKS.table(stored)
    ids = np.asarray(stored["id"], np.int64)
    if not np.isin(ids, present.id).all():
        raise ValueError("the step changes a pick that is not there")
    return present.with_ids(ids).changed(**PIXEL_PICKS.attributes(stored))


def _features_from(side: SideRecord) -> tuple[PixelFeature, ...]:
    return tuple(feature_from(from_text(text, FeatureRecord)) for text in side.features)


def _parts(side: SideRecord) -> dict[str, Any]:
    attributes = {part.name: key for key, part in INTERPRETATION_PARTS.items()}
    return {attributes[name]: INTERPRETATION_PARTS[attributes[name]].value(text) for name, text in side.parts.items()}


def _packed(numbers: Any) -> bytes:
    """Little-endian doubles, with all their first bytes together, then all their second: that compresses far better."""
    return np.ascontiguousarray(numbers, "<f8").view(np.uint8).reshape(-1, _DOUBLE_BYTES).T.tobytes()


def _unpacked(packed: bytes) -> Any:
    return np.frombuffer(packed, np.uint8).reshape(_DOUBLE_BYTES, -1).T.copy().view("<f8").ravel()
