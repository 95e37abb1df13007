"""The groups of an AGS 4.1.1 file for some holes. Headings are in the order of the AGS dictionary, as it demands."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date

import numpy as np

from dipline.formats.ags import AgsGroup, AgsHeading
from dipline.formats.dates import is_iso_date
from dipline.formats.las_writer import take_name
from dipline.formats.tables.cells import number_text
from dipline.formats.tables.layouts.ags_discontinuities import (
    DISC_HEADINGS,
    FRAC_HEADINGS,
    Abbreviations,
    depth_field,
    discontinuity_rows,
    fracture_spacing_rows,
    text_field,
)
from dipline.formats.tables.layouts.collar_and_survey import collar_remarks, exported_survey
from dipline.formats.tables.layouts.layout_input import LayoutInput
from dipline.geometry.orientation import AS_LOGGED, AzimuthNorth, north_name
from dipline.geometry.planes import direction
from dipline.progress import Progress
from dipline.well_header import HEADER_LABELS

WRITTEN_BY = "Structures from borehole images, written by Dipline"
GROUP_NAMES = ("PROJ", "TRAN", "ABBR", "TYPE", "UNIT", "LOCA", "HORN", "DISC", "FRAC", "GEOL", "DREM")

_NOT_STATED = "Not stated"
_TYPES = {
    "ID": "Unique identifier",
    "X": "Text",
    "XN": "Text or number",
    "PA": "Text listed in the ABBR group",
    "DT": "Date in international format",
    "0DP": "Value with 0 decimal places",
    "2DP": "Value with 2 decimal places",
}
_UNITS = {"m": "metres", "mm": "millimetres", "deg": "degrees", "yyyy-mm-dd": "year, month and day"}
_HOLE = AgsHeading("LOCA_ID", "ID")
_LOCA_REMARKS = ("datum", "tool", "logged", "contractor", "interpreter", "interpreted")


def _metres(*names: str) -> list[AgsHeading]:
    return [AgsHeading(name, "2DP", "m") for name in names]


def _texts(*names: str) -> list[AgsHeading]:
    return [AgsHeading(name) for name in names]


_LOCA_HEADINGS = [
    *_metres("LOCA_NATE", "LOCA_NATN"),
    AgsHeading("LOCA_GREF", "PA"),
    *_metres("LOCA_GL"),
    AgsHeading("LOCA_REM"),
    *_metres("LOCA_FDEP"),
    AgsHeading("LOCA_ENDD", "DT", "yyyy-mm-dd"),
    AgsHeading("LOCA_LOCA"),
]
_HORN_HEADINGS = [
    *_metres("HORN_TOP", "HORN_BASE"),
    AgsHeading("HORN_ORNT", "0DP", "deg"),
    AgsHeading("HORN_INCL", "0DP", "deg"),
    AgsHeading("HORN_REM"),
]


def ags_groups(holes: Sequence[LayoutInput], project_id: str, progress: Progress) -> list[AgsGroup]:
    """`project_id` serves where the holes do not share a site."""
    ids: set[str] = set()
    codes = Abbreviations()
    makers: dict[str, tuple[Sequence[AgsHeading], Callable[[LayoutInput], Iterable[Sequence[str]]]]] = {
        "LOCA": (_LOCA_HEADINGS, lambda hole: [_location(hole, codes)]),
        "HORN": (_HORN_HEADINGS, _hole_sections),
        "DISC": (DISC_HEADINGS, lambda hole: discontinuity_rows(hole, codes)),
        "FRAC": (FRAC_HEADINGS, fracture_spacing_rows),
        "GEOL": ([*_metres("GEOL_TOP", "GEOL_BASE"), *_texts("GEOL_DESC")], lambda hole: _logged(hole, "lithology")),
        "DREM": (
            [*_metres("DREM_TOP", "DREM_BASE"), *_texts("DREM_REM")],
            lambda hole: _logged(hole, "top", "comment"),
        ),
    }
    groups = [AgsGroup(name, [_HOLE, *headings], []) for name, (headings, _) in makers.items()]
    for done, hole in enumerate(holes):
        progress(done / len(holes))
        hole_id = take_name(text_field(hole.well.name) or _NOT_STATED, ids)
        for group in groups:
            group.rows.extend((hole_id, *row) for row in makers[group.name][1](hole))
    return [
        _project(holes, project_id),
        _transmission(holes),
        codes.group(),
        AgsGroup("TYPE", _texts("TYPE_TYPE", "TYPE_DESC"), list(_TYPES.items())),
        AgsGroup("UNIT", _texts("UNIT_UNIT", "UNIT_DESC"), list(_UNITS.items())),
        *groups,
    ]


def ags_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    remarks = ["Dips are true, and HORN_INCL is positive downward from the horizontal."]
    if holes[0].options.depth_unit != "m":
        remarks.append("AGS depths are in metres.")
    if any(not text.isascii() for hole in holes for text in _user_texts(hole)):
        remarks.append("AGS is ASCII, so other letters have been respelled.")
    return [*remarks, *collar_remarks(holes, with_total_depth=False)]


def _user_texts(hole: LayoutInput) -> set[str]:
    well, picks = hole.well, hole.picks
    texts = {value for value in vars(well.header).values() if isinstance(value, str)}
    texts |= {*picks.class_name, *picks.note, *(each.text for each in well.intervals), *hole.structure.set}
    return texts | {code for pairs in set(picks.attributes) for _, code in pairs}


def _shared(holes: Sequence[LayoutInput], field: str) -> str:
    """The different texts that the holes' headers have in a field."""
    return text_field("; ".join(filter(None, dict.fromkeys(getattr(hole.well.header, field) for hole in holes))))


def _project(holes: Sequence[LayoutInput], project_id: str) -> AgsGroup:
    site = _shared(holes, "site")
    has_one_site = len({hole.well.header.site for hole in holes}) == 1
    identifier = (site if has_one_site else "") or text_field(project_id) or _NOT_STATED
    headings = [AgsHeading("PROJ_ID", "ID"), *_texts("PROJ_NAME", "PROJ_LOC", "PROJ_CLNT", "PROJ_CONT")]
    return AgsGroup(
        "PROJ", headings, [(identifier, site, site, _shared(holes, "client"), _shared(holes, "contractor"))]
    )


def _transmission(holes: Sequence[LayoutInput]) -> AgsGroup:
    fields = {
        "TRAN_ISNO": "1",
        "TRAN_DATE": date.today().isoformat(),
        "TRAN_PROD": _shared(holes, "contractor") or _shared(holes, "interpreter") or _NOT_STATED,
        "TRAN_STAT": "Draft",
        "TRAN_DESC": WRITTEN_BY,
        "TRAN_AGS": "4.1.1",
        "TRAN_RECV": _shared(holes, "client") or _NOT_STATED,
        "TRAN_DLIM": "|",
        "TRAN_RCON": "+",
        "TRAN_REM": f"Source: {holes[0].options.source}",
    }
    headings = [AgsHeading(name, "DT", "yyyy-mm-dd") if name == "TRAN_DATE" else AgsHeading(name) for name in fields]
    return AgsGroup("TRAN", headings, [list(fields.values())])


def _location(hole: LayoutInput, codes: Abbreviations) -> list[str]:
    header = hole.well.header
    has_date = is_iso_date(header.drilled)
    remarked = _LOCA_REMARKS if has_date else (*_LOCA_REMARKS, "drilled")
    remarks = [f"{HEADER_LABELS[field]}: {getattr(header, field)}" for field in remarked if getattr(header, field)]
    easting, northing, elevation, total_depth = (
        "" if value_m is None else depth_field(value_m)
        for value_m in (header.easting_m, header.northing_m, header.elevation_m, header.total_depth_m)
    )
    return [
        easting,
        northing,
        codes.code("LOCA_GREF", header.grid),
        elevation,
        text_field("; ".join([_north_remark(hole.north), *remarks])),
        total_depth,
        header.drilled if has_date else "",
        text_field(header.site),
    ]


def _north_remark(north: AzimuthNorth | None) -> str:
    return "Azimuths are as logged" if north in (None, AS_LOGGED) else f"Azimuths are from {north_name(north)}"


def _hole_sections(hole: LayoutInput) -> list[list[str]]:
    """AGS takes a hole as straight sections in whole degrees, so a curve is cut wherever it has turned by one."""
    survey = exported_survey(hole)
    if survey is None:
        return []
    along = direction(survey.inclination_deg, survey.azimuth_deg)
    turns_deg = np.degrees(np.arccos(np.clip((along[:-1] * along[1:]).sum(1), -1, 1)))
    parts = [np.arange(count) / count for count in np.ceil(turns_deg).clip(1)]
    places = np.concatenate([*(station + part for station, part in enumerate(parts)), [len(parts)]])
    edges_m = np.unique(np.interp(places, np.arange(len(along)), survey.depth_m).round(2))
    inclination_deg, azimuth_deg = survey.at((edges_m[:-1] + edges_m[1:]) / 2)
    sections: list[list[str]] = []
    for top_m, base_m, inclination, azimuth in zip(edges_m, edges_m[1:], inclination_deg, azimuth_deg, strict=False):
        angles = [str(round(azimuth) % 360), number_text(90 - inclination, decimals=0)]
        if sections and sections[-1][2:4] == angles:
            sections[-1][1] = depth_field(base_m)
        else:
            sections.append([depth_field(top_m), depth_field(base_m), *angles, _north_remark(survey.north)])
    return sections


def _logged(hole: LayoutInput, *kinds: str) -> list[list[str]]:
    """The logged intervals of some kinds. Their depths are their key, so those that share them become one."""
    texts: dict[tuple[str, str], list[str]] = {}
    for interval in sorted(hole.well.intervals, key=lambda interval: (interval.top_m, interval.bottom_m)):
        if interval.kind in kinds:
            is_bare_top = interval.kind == "top" and not re.match(r"top\b", interval.text, re.IGNORECASE)
            key = depth_field(interval.top_m), depth_field(interval.bottom_m)
            texts.setdefault(key, []).append(f"Top of {interval.text}" if is_bare_top else interval.text)
    return [[*key, text_field("; ".join(parts))] for key, parts in texts.items()]
