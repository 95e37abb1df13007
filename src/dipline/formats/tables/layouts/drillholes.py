"""The tables of Rocscience Dips and of Leapfrog: structures, collars and surveys.

Both programs take bare numbers under one row of names. So all lengths share one unit, and columns state it and the
other conventions, for people and for our own reader.
"""

from collections.abc import Callable, Sequence

import numpy as np

from dipline.formats.tables.cells import guarded
from dipline.formats.tables.layouts.collar_and_survey import collar_remarks, exported_survey, total_depth_m
from dipline.formats.tables.layouts.layout_input import LayoutInput, azimuth_column, text_column
from dipline.formats.tables.writing import OutputColumn
from dipline.geometry.orientation import AS_LOGGED
from dipline.geometry.survey import Survey
from dipline.well_header import HEADER_LABELS, NUMBER_FIELDS

_NO_STATIONS = Survey(np.empty(0), np.empty(0), np.empty(0))
_COLLAR_TEXTS = [field for field in HEADER_LABELS if field not in ("well", *NUMBER_FIELDS)]


def dips_columns(hole: LayoutInput) -> list[OutputColumn]:
    """In the order of Dips' grid. It writes its own columns in title case, and extra ones in capitals."""
    picks = hole.picks
    return [
        OutputColumn("Dip", "", picks.true_dip_deg),
        azimuth_column("Dip Direction", "", picks.true_azimuth_deg),
        OutputColumn("Quantity", "", np.ones(len(picks))),
        hole.well_name("Traverse"),
        hole.length("Distance", picks.depth_m),
        *_extras(hole, str.upper),
    ]


def leapfrog_columns(hole: LayoutInput) -> list[OutputColumn]:
    picks = hole.picks
    return [
        hole.well_name("holeid"),
        hole.length("depth", picks.depth_m),
        OutputColumn("dip", "", picks.true_dip_deg),
        azimuth_column("azimuth", "", picks.true_azimuth_deg),
        *_extras(hole, str),
    ]


def dips_collar(hole: LayoutInput) -> list[OutputColumn]:
    return _collar(hole, ("Traverse", "X", "Y", "Z", "Total Depth"), str.upper)


def leapfrog_collar(hole: LayoutInput) -> list[OutputColumn]:
    return _collar(hole, ("holeid", "x", "y", "z", "maxdepth"), str)


def dips_survey(hole: LayoutInput) -> list[OutputColumn]:
    return _survey(hole, ("Traverse", "Distance", "Trend", "Plunge"), str.upper)


def leapfrog_survey(hole: LayoutInput) -> list[OutputColumn]:
    return _survey(hole, ("holeid", "depth", "azimuth", "dip"), str)


def dips_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    conventions = "Dips are true, for Curved BH Televiewer traverses, and the survey's plunge is positive downward."
    return [conventions, *_unit_remarks(holes), *collar_remarks(holes)]


def leapfrog_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    remarks = ["Dips are true, and the survey's dip is positive downward."]
    inclination_deg = np.concatenate([(exported_survey(hole) or _NO_STATIONS).inclination_deg for hole in holes])
    if (inclination_deg > 90).sum() >= max((inclination_deg < 90).sum(), 1):
        remarks.append(
            "Most stations point up, which Leapfrog will take for down: untick its 'Negative survey dip points down'."
        )
    return [*remarks, *_unit_remarks(holes), *collar_remarks(holes)]


def _unit_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    return ["The coordinates are in feet, like the depths."] if holes[0].options.depth_unit == "ft" else []


def _extras(hole: LayoutInput, spelled: Callable[[str], str]) -> list[OutputColumn]:
    picks = hole.picks
    return [
        text_column(spelled("class"), picks.class_name),
        hole.groups(spelled("group")),
        text_column(spelled("set_name"), hole.structure.set).if_filled(),
        OutputColumn(spelled("aperture_mm"), "", picks.aperture_mm).if_filled(),
        OutputColumn(spelled("quality"), "", picks.quality).if_filled(),
        text_column(spelled("note"), picks.note).if_filled(),
        hole.statuses(spelled("status")).only_if(not picks.interpreted.all()),
        text_column(spelled("flag"), picks.flag).if_filled(),
        *hole.positions([spelled(name) for name in ("easting", "northing", "elevation")]),
        hole.constant(spelled("length_unit"), hole.options.depth_unit),
        hole.constant(spelled("angles"), "true dip"),
        hole.norths(spelled("north_reference")),
        *hole.logged_columns(spelled),
    ]


def _collar(hole: LayoutInput, names: Sequence[str], spelled: Callable[[str], str]) -> list[OutputColumn]:
    """A coordinate that is not known is left empty."""
    header = hole.well.header
    lengths_m = (header.easting_m, header.northing_m, header.elevation_m, total_depth_m(hole, exported_survey(hole)))
    texts = {"depth_datum" if field == "datum" else field: getattr(header, field) for field in _COLLAR_TEXTS}
    return [
        text_column(names[0], [header.well]),
        *(hole.length(name, np.array([value_m], float)) for name, value_m in zip(names[1:], lengths_m, strict=True)),
        text_column(spelled("length_unit"), [hole.options.depth_unit]),
        *(text_column(spelled(name), [text]).if_filled() for name, text in texts.items()),
    ]


def _survey(hole: LayoutInput, names: Sequence[str], spelled: Callable[[str], str]) -> list[OutputColumn]:
    survey = exported_survey(hole) or _NO_STATIONS
    well, depth, azimuth, dip = names

    def constant(name: str, text: str) -> OutputColumn:
        return OutputColumn(name, "", [guarded(text)] * len(survey.depth_m))

    return [
        constant(well, hole.well.name),
        hole.length(depth, survey.depth_m),
        azimuth_column(azimuth, "", survey.azimuth_deg),
        OutputColumn(dip, "", 90 - survey.inclination_deg),
        constant(spelled("length_unit"), hole.options.depth_unit),
        constant(spelled("down_is"), "positive"),
        constant(spelled("north_reference"), survey.north or AS_LOGGED),
    ]
