"""The JSON records of a well's header, intervals, attribute lists and layout. Their names are the file format."""

from typing import Any

from dipline.layout import LogTemplate, TrackSpec
from dipline.picks import Picks
from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.picks.logged_intervals import IntervalKind
from dipline.project.record_text import Record, fields_of, from_text, to_text


class HeaderRecord(Record):
    well: str = ""
    client: str = ""
    site: str = ""
    easting_m: float | None = None
    northing_m: float | None = None
    elevation_m: float | None = None
    grid: str = ""
    datum: str = ""
    total_depth_m: float | None = None
    drilled: str = ""
    logged: str = ""
    interpreted: str = ""
    tool: str = ""
    contractor: str = ""
    interpreter: str = ""
    logo_png: str = ""
    convergence_deg: float | None = None


class IntervalRecord(Record):
    kind: IntervalKind
    top_m: float
    bottom_m: float
    text: str
    colour: str
    image_id: int | None = None


class AttributeValueRecord(Record):
    code: str
    meaning: str


class AttributeListRecord(Record):
    name: str
    values: list[AttributeValueRecord]
    ags_heading: str


class ReferenceTableRecord(Record, omit_defaults=True):
    """`attributes` has the code from each list, for the ids of those picks that have any."""

    attributes: dict[int, dict[str, str]] = {}  # noqa: RUF012


class TrackRecord(Record):
    kind: str
    width_mm: float
    settings: dict[str, Any]


class LayoutRecord(Record):
    name: str
    tracks: list[TrackRecord]
    report: dict[str, Any]


def attribute_lists_from(records: list[AttributeListRecord]) -> tuple[AttributeList, ...]:
    lists = []
    for record in records:
        values = tuple(AttributeValue(**fields_of(value)) for value in record.values)
        lists.append(AttributeList(**fields_of(record, values=values)))
    return tuple(lists)


def table_text(picks: Picks) -> str:
    """The record of a reference's table, which holds what the columns of its picks do not."""
    rows = zip(picks.id.tolist(), picks.attributes.tolist(), strict=True)
    return to_text({"attributes": {key: dict(pairs) for key, pairs in rows if pairs}}, ReferenceTableRecord)


def with_table_text(picks: Picks, text: str) -> Picks:
    """A reference's picks, with what its record holds."""
    codes = from_text(text, ReferenceTableRecord).attributes
    if not codes:
        return picks
    return picks.changed(attributes=[tuple(codes.get(key, {}).items()) for key in picks.id.tolist()])


def layout_from(record: LayoutRecord | None) -> LogTemplate | None:
    if record is None:
        return None
    tracks = tuple(TrackSpec(**fields_of(track)) for track in record.tracks)
    return LogTemplate(**fields_of(record, tracks=tracks))
