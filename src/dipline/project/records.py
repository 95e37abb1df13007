"""The JSON records of a project file, and how the well's values become them and come back.

The names here are the file format. A field may be added if it has a default; any other change needs a new format.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec.structs import asdict

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import DepthUnit, LogGeometry
from dipline.geometry.orientation import NorthRule, Orientation, OrientedTo
from dipline.geometry.survey import North, Survey
from dipline.image_log import LogOptions
from dipline.image_log.log import HighIs, ImageKind
from dipline.image_log.options import NegativeDepths
from dipline.picks import Status
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.wall_features import WallFeatureKind
from dipline.well import PixelFeature, Reference, WellImage
from dipline.well.pixels import RowSpans

# What reading a value raises when it is not what we wrote.
UNREADABLE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    RecursionError,
    zlib.error,
    msgspec.MsgspecError,
)
Spans = list[tuple[float, float]]

_LARGEST_ARRAY_BYTES = 2**28
_T = TypeVar("_T")


class Record(msgspec.Struct, forbid_unknown_fields=True):
    """A field that this version does not know is refused, since saving would lose it."""


class CaliperRecord(Record):
    """Curves are little-endian doubles in zlib, which JSON holds in base64."""

    depth_m: bytes
    diameter_m: bytes


class SurveyRecord(Record):
    depth_m: bytes
    inclination_deg: bytes
    azimuth_deg: bytes
    tie_m: bytes
    north: North | None = None


class HoleRecord(Record):
    diameter_m: float
    investigation_m: float
    caliper: CaliperRecord | None
    bit_sizes: CaliperRecord | None = None


class OrientationRecord(Record):
    oriented_to: OrientedTo | None
    north: North | None
    declination_deg: float | None
    north_rule: NorthRule | None
    survey: SurveyRecord | None
    vertical: bool
    declination_from: North | None = None


class FrameRecord(Record):
    top_m: float
    step_m: float
    rows: int
    hole: HoleRecord
    orientation: OrientationRecord
    azimuth_offset_deg: float
    anticlockwise: bool
    resolution_m: float | None
    depth_unit: DepthUnit


class OptionsRecord(Record, omit_defaults=True):
    image: str | None = None
    depth_unit: DepthUnit | None = None
    top_m: float | None = None
    step_m: float | None = None
    diameter_m: float | None = None
    investigation_m: float | None = None
    resolution_m: float | None = None
    high_is: HighIs | None = None
    oriented_to: OrientedTo | None = None
    north: North | None = None
    north_rule: NorthRule | None = None
    declination_deg: float | None = None
    azimuth_offset_deg: float | None = None
    anticlockwise: bool | None = None
    survey: SurveyRecord | None = None
    vertical: bool | None = None
    inclination_deg: float | None = None
    hole_azimuth_deg: float | None = None
    well: str | None = None
    columns: dict[str, str] | None = None
    null_value: float | None = None
    negative_depths: NegativeDepths | None = None


class ImageRecord(Record):
    id: int
    label: str
    fingerprint: str
    options: OptionsRecord
    frame: FrameRecord
    sources: dict[str, str]
    kind: ImageKind
    high_is: HighIs
    high_is_known: bool
    synthetic: bool
    framed: bool


class ImageFileRecord(msgspec.Struct):
    """The part of an ImageRecord, or of an image in format 1, that says where it comes from."""

    fingerprint: str
    options: OptionsRecord


class ClassRecord(Record):
    name: str
    group: str
    colour: str
    key: str


class ReferenceRecord(Record):
    table_id: int
    name: str
    shift_m: float
    turn_deg: float
    range_m: tuple[float, float] | None
    image_id: int = 0


class SetRecord(Record):
    name: str
    colour: str
    dip_deg: float
    azimuth_deg: float
    cone_deg: float


class ZoneRecord(Record):
    top_m: float
    bottom_m: float
    dip_deg: float
    azimuth_deg: float


class FeatureRecord(Record):
    id: int
    image_id: int
    kind: WallFeatureKind
    top_row: float
    bottom_row: float
    column_deg: float
    width_deg: float
    note: str
    status: str


class RunRecord(Record):
    image_id: int
    high_is: HighIs
    model_name: str
    model_sha256: str
    threshold: float
    started: str
    trained_rows: Spans
    rows: Spans


class BlindRecord(Record):
    spans: dict[int, Spans]
    poor: dict[int, Spans]


def to_text(value: Any, record_type: Any) -> str:
    """A value as the JSON of a record. A value that the record could not read back is refused here."""
    plain = json.loads(json.dumps(value, default=_plain))
    record = msgspec.convert(plain, record_type, str_keys=True)
    # The standard library can write half of a UTF-16 pair, which a text field or a file name may hold.
    return json.dumps(msgspec.to_builtins(record), separators=(",", ":"))


def from_text(text: str, record_type: type[_T]) -> _T:
    """The record in some JSON. Raises one of UNREADABLE if it is not one."""
    return msgspec.convert(json.loads(text), record_type, str_keys=True)


def inflated(packed: bytes) -> bytes:
    """The bytes in some zlib data, up to a limit that no project reaches."""
    return zlib.decompressobj().decompress(packed, _LARGEST_ARRAY_BYTES)


def fields_of(record: Record, **converted: Any) -> dict[str, Any]:
    """A record's fields as keyword arguments, with some of them converted."""
    return asdict(record) | converted


def frame_from(record: FrameRecord) -> LogGeometry:
    caliper, bit_sizes = _caliper_from(record.hole.caliper), _caliper_from(record.hole.bit_sizes)
    hole = Hole(**fields_of(record.hole, caliper=caliper, bit_sizes=bit_sizes))
    orientation = Orientation(**fields_of(record.orientation, survey=_survey_from(record.orientation.survey)))
    return LogGeometry(**fields_of(record, hole=hole, orientation=orientation))


def options_from(record: OptionsRecord) -> LogOptions:
    return LogOptions(**fields_of(record, survey=_survey_from(record.survey)))


def feature_from(record: FeatureRecord) -> PixelFeature:
    return PixelFeature(**fields_of(record, status=Status[record.status.upper()]))


def feature_text(feature: PixelFeature) -> str:
    return to_text(vars(feature) | {"status": feature.status.label}, FeatureRecord)


def row_spans_from(record: Mapping[int, Spans]) -> RowSpans:
    return {image_id: intervals.union(rows) for image_id, rows in record.items()}


def _images_from(records: list[ImageRecord]) -> tuple[WellImage, ...]:
    return tuple(
        WellImage(**fields_of(record, options=options_from(record.options), frame=frame_from(record.frame)))
        for record in records
    )


def _each(value_type: type[_T]) -> Callable[[list[Record]], tuple[_T, ...]]:
    return lambda records: tuple(value_type(**fields_of(record)) for record in records)


class Part(NamedTuple):
    """A row of the table `parts`: its name there, the type of its JSON, and what makes the value from that."""

    name: str
    record_type: Any
    value_from: Callable[[Any], Any] = lambda record: record

    def text(self, value: Any) -> str:
        return to_text(value, self.record_type)

    def value(self, text: str) -> Any:
        return self.value_from(from_text(text, self.record_type))


INTERPRETATION_PARTS = {
    "images": Part("images", list[ImageRecord], _images_from),
    "header": Part("header", dict[str, str]),
    "classes": Part("classes", list[ClassRecord], _each(PickClass)),
    "references": Part("references", list[ReferenceRecord], _each(Reference)),
    "sets": Part("sets", list[SetRecord], _each(FractureSet)),
    "zones": Part("zones", list[ZoneRecord], _each(DipZone)),
    "reviewed": Part("reviewed", dict[int, Spans], row_spans_from),
    "poor": Part("poor", dict[int, Spans], row_spans_from),
    "adopted": Part("adopted", dict[int, Spans], row_spans_from),
}
"""By the attribute of Interpretation that each holds."""
REVIEW_RECORD_PARTS = {
    "next_id": Part("next_id", int),
    "paths": Part("paths", dict[str, list[str]]),
    "view": Part("view", dict[str, Any]),
    "agreement": Part("agreement", str),
    "scores_seen": Part("scores_seen", bool),
    "blind": Part("blind", dict[int, Spans], row_spans_from),
    "seen": Part("seen", dict[int, Spans], row_spans_from),
    "removed_images": Part("removed_images", list[ImageRecord], _images_from),
    "last_edited": Part("last_edited", str),
    "identity": Part("identity", str),
}
"""By the attribute of ReviewRecord that each holds."""
PARTS = {**INTERPRETATION_PARTS, **REVIEW_RECORD_PARTS}
PARTS |= {"position": Part("position", int), "revision": Part("revision", str)}


def _plain(value: Any) -> Any:
    """What JSON cannot hold by itself: a curve, an array of intervals, a NumPy number or a dataclass."""
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return msgspec.to_builtins(zlib.compress(value.astype("<f8").tobytes(), 1))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    # A field that is not compared, such as a survey's file, is no part of the value.
    return {each.name: getattr(value, each.name) for each in fields(value) if each.compare}


def _curve(packed: bytes) -> Floats:
    return np.frombuffer(inflated(packed), "<f8")


def _caliper_from(record: CaliperRecord | None) -> Caliper | None:
    return None if record is None else Caliper(_curve(record.depth_m), _curve(record.diameter_m))


def _survey_from(record: SurveyRecord | None) -> Survey | None:
    if record is None:
        return None
    depth_m, inclination_deg, azimuth_deg = map(_curve, (record.depth_m, record.inclination_deg, record.azimuth_deg))
    return Survey(depth_m, inclination_deg, azimuth_deg, _curve(record.tie_m), record.north)
