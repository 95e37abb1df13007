"""The JSON records of a project file, and how the well's values become them and come back.

The names here are the file format. A field may be added if it has a default; any other change needs a new format.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from dipline.geometry import intervals
from dipline.geometry.orientation import NorthRule, OrientedTo
from dipline.image_log.log import HighIs
from dipline.picks import Status
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.logged_intervals import LoggedInterval
from dipline.picks.wall_features import WallFeatureKind
from dipline.project.image_records import ImageRecord, images_from
from dipline.project.logging_records import (
    AttributeListRecord,
    HeaderRecord,
    IntervalRecord,
    LayoutRecord,
    attribute_lists_from,
    layout_from,
)
from dipline.project.record_text import Record, Spans, fields_of, from_text, to_text
from dipline.well import FeatureRun, PixelFeature, Reference
from dipline.well.interpretation import FeatureReference, ReferenceFeature
from dipline.well.pixels import RowSpans
from dipline.well_header import WellHeader

_T = TypeVar("_T")


class ClassRecord(Record):
    name: str
    group: str
    colour: str
    key: str
    renamed_from: str = ""


class ReferenceRecord(Record):
    table_id: int
    name: str
    shift_m: float
    turn_deg: float
    range_m: tuple[float, float] | None
    image_id: int = 0
    oriented_to: OrientedTo | None = None
    north_rule: NorthRule | None = None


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
    twist_deg: float = 0.0
    confidence: float | None = None


class RunRecord(Record):
    image_id: int
    high_is: HighIs
    model_name: str
    model_sha256: str
    threshold: float
    started: str
    trained_rows: Spans
    rows: Spans


class FeatureRunRecord(Record):
    image_id: int
    detector: str
    threshold: float
    started: str
    rows: Spans
    predictions: list[FeatureRecord]


class ReferenceFeatureRecord(Record):
    kind: WallFeatureKind
    top_m: float
    bottom_m: float
    azimuth_deg: float
    width_deg: float
    tilt_deg: float


class FeatureReferenceRecord(Record):
    name: str
    image_id: int
    features: list[ReferenceFeatureRecord]
    oriented_to: OrientedTo | None = None
    north_rule: NorthRule | None = None


class BlindRecord(Record):
    spans: dict[int, Spans]
    poor: dict[int, Spans]


def feature_from(record: FeatureRecord) -> PixelFeature:
    return PixelFeature(**fields_of(record, status=Status[record.status.upper()]))


def feature_text(feature: PixelFeature) -> str:
    return to_text(_feature_fields(feature), FeatureRecord)


def _feature_fields(feature: PixelFeature) -> dict[str, Any]:
    return vars(feature) | {"status": feature.status.label}


def feature_run_text(run: FeatureRun) -> str:
    details = {name: getattr(run, name) for name in FeatureRunRecord.__struct_fields__}
    return to_text(details | {"predictions": list(map(_feature_fields, run.predictions))}, FeatureRunRecord)


def feature_run_from(run_id: int, text: str) -> FeatureRun:
    record = from_text(text, FeatureRunRecord)
    predictions = tuple(map(feature_from, record.predictions))
    return FeatureRun(id=run_id, **fields_of(record, rows=intervals.union(record.rows), predictions=predictions))


def _feature_reference_from(record: FeatureReferenceRecord | None) -> FeatureReference | None:
    if record is None:
        return None
    return FeatureReference(**fields_of(record, features=_each(ReferenceFeature)(list(record.features))))


def row_spans_from(record: Mapping[int, Spans]) -> RowSpans:
    return {image_id: intervals.union(rows) for image_id, rows in record.items()}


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
    "images": Part("images", list[ImageRecord], images_from),
    "header": Part("header", HeaderRecord, lambda record: WellHeader(**fields_of(record))),
    "classes": Part("classes", list[ClassRecord], _each(PickClass)),
    "references": Part("references", list[ReferenceRecord], _each(Reference)),
    "feature_reference": Part("feature_reference", FeatureReferenceRecord | None, _feature_reference_from),
    "sets": Part("sets", list[SetRecord], _each(FractureSet)),
    "zones": Part("zones", list[ZoneRecord], _each(DipZone)),
    "reviewed": Part("reviewed", dict[int, Spans], row_spans_from),
    "poor": Part("poor", dict[int, Spans], row_spans_from),
    "adopted": Part("adopted", dict[int, Spans], row_spans_from),
    "crushed": Part("crushed", dict[int, Spans], row_spans_from),
    "intervals": Part("intervals", list[IntervalRecord], _each(LoggedInterval)),
    "attribute_lists": Part("attribute_lists", list[AttributeListRecord], attribute_lists_from),
    "layout": Part("layout", LayoutRecord | None, layout_from),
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
    "removed_images": Part("removed_images", list[ImageRecord], images_from),
    "last_edited": Part("last_edited", str),
    "identity": Part("identity", str),
}
"""By the attribute of ReviewRecord that each holds."""
PARTS = {**INTERPRETATION_PARTS, **REVIEW_RECORD_PARTS}
PARTS |= {"position": Part("position", int), "revision": Part("revision", str)}
