"""The JSON records of an image: its file, its options and its frame. The names here are the file format."""

from typing import Any

import msgspec
import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import DepthUnit, LogGeometry
from dipline.geometry.orientation import NorthRule, Orientation, OrientedTo
from dipline.geometry.pixel_moves import ColumnCrop, CurveTurn, PixelMove, RowMove, ZeroTurn
from dipline.geometry.recentring import Recentring
from dipline.geometry.survey import North, Survey
from dipline.image_log import LogOptions
from dipline.image_log.log import HighIs, ImageKind
from dipline.image_log.options import NegativeDepths, PaintedGaps
from dipline.processing.step import Step
from dipline.project.record_text import Record, fields_of, inflated
from dipline.well import WellImage
from dipline.well.images import FilePart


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


class RowMoveRecord(Record, tag_field="kind", tag="rows"):
    from_rows: bytes
    to_rows: bytes


class CurveTurnRecord(Record, tag_field="kind", tag="curve turn"):
    at_rows: bytes
    by_deg: bytes


class ZeroTurnRecord(Record, tag_field="kind", tag="zero turn"):
    before: OrientationRecord
    after: OrientationRecord
    top_m: float
    step_m: float
    sense: int


class ColumnCropRecord(Record, tag_field="kind", tag="column crop"):
    left_deg: float
    kept_deg: float


class RecentringRecord(Record, tag_field="kind", tag="recentring"):
    at_rows: bytes
    x: bytes
    y: bytes


MoveRecord = RowMoveRecord | CurveTurnRecord | ZeroTurnRecord | ColumnCropRecord | RecentringRecord


class FrameRecord(Record, omit_defaults=True):
    top_m: float
    step_m: float
    rows: int
    hole: HoleRecord
    orientation: OrientationRecord
    azimuth_offset_deg: float
    anticlockwise: bool
    resolution_m: float | None
    depth_unit: DepthUnit
    moves: tuple[MoveRecord, ...] = ()
    source_axis: tuple[float, float, int] | None = None
    unoriented_m: tuple[tuple[float, float], ...] = ()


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
    painted_gaps: PaintedGaps | None = None
    hole_north: North | None = None


class ProcessingStepRecord(Record):
    """`values` are by the keywords of the step's parameters."""

    name: str
    values: dict[str, Any]


class FilePartRecord(Record):
    size_bytes: int
    place: tuple[int, int]
    top: float
    step: float


class ImageRecord(Record, omit_defaults=True):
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
    steps: tuple[ProcessingStepRecord, ...] = ()
    source_frame: FrameRecord | None = None
    part: FilePartRecord | None = None
    twisted_traces: tuple[tuple[float, float, float], ...] = ()
    unmeasured_rows: tuple[tuple[int, int], ...] = ()


class ImageFileRecord(msgspec.Struct):
    """The part of an ImageRecord, or of an image in format 1, that says where it comes from."""

    fingerprint: str
    options: OptionsRecord


def frame_from(record: FrameRecord) -> LogGeometry:
    caliper, bit_sizes = _caliper_from(record.hole.caliper), _caliper_from(record.hole.bit_sizes)
    hole = Hole(**fields_of(record.hole, caliper=caliper, bit_sizes=bit_sizes))
    orientation, moves = _orientation_from(record.orientation), tuple(map(_move_from, record.moves))
    return LogGeometry(**fields_of(record, hole=hole, orientation=orientation, moves=moves))


def options_from(record: OptionsRecord) -> LogOptions:
    return LogOptions(**fields_of(record, survey=_survey_from(record.survey)))


def images_from(records: list[ImageRecord]) -> tuple[WellImage, ...]:
    return tuple(map(_image_from, records))


def _image_from(record: ImageRecord) -> WellImage:
    options, frame = options_from(record.options), frame_from(record.frame)
    source_frame = None if record.source_frame is None else frame_from(record.source_frame)
    steps = tuple(map(_step_from, record.steps))
    part = None if record.part is None else FilePart(**fields_of(record.part))
    frames = {"frame": frame, "source_frame": source_frame}
    return WellImage(**fields_of(record, options=options, steps=steps, part=part, **frames))


def _step_from(record: ProcessingStepRecord) -> Step:
    from dipline.processing.registry import make_step  # slow to import, and most projects have no steps

    try:
        return make_step(record.name, record.values)
    except DiplineError as error:
        raise ValueError(str(error)) from None


def _orientation_from(record: OrientationRecord) -> Orientation:
    return Orientation(**fields_of(record, survey=_survey_from(record.survey)))


def _move_from(record: MoveRecord) -> PixelMove:
    match record:
        case RowMoveRecord():
            return RowMove(_curve(record.from_rows), _curve(record.to_rows))
        case CurveTurnRecord():
            return CurveTurn(_curve(record.at_rows), _curve(record.by_deg))
        case ZeroTurnRecord():
            before, after = _orientation_from(record.before), _orientation_from(record.after)
            return ZeroTurn(**fields_of(record, before=before, after=after))
        case ColumnCropRecord():
            return ColumnCrop(**fields_of(record))
        case RecentringRecord():
            return Recentring(_curve(record.at_rows), _curve(record.x), _curve(record.y))


def _curve(packed: bytes) -> Floats:
    return np.frombuffer(inflated(packed), "<f8")


def _caliper_from(record: CaliperRecord | None) -> Caliper | None:
    return None if record is None else Caliper(_curve(record.depth_m), _curve(record.diameter_m))


def _survey_from(record: SurveyRecord | None) -> Survey | None:
    if record is None:
        return None
    depth_m, inclination_deg, azimuth_deg = map(_curve, (record.depth_m, record.inclination_deg, record.azimuth_deg))
    return Survey(depth_m, inclination_deg, azimuth_deg, _curve(record.tie_m), record.north)
