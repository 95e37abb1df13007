"""The columns of the pick tables of Techlog, WellCAD and Geolog, and of LAS."""

from dataclasses import replace

import numpy as np

from dipline.formats.las_writer import distinct_las_texts
from dipline.formats.tables.cells import arcs_text, guarded
from dipline.formats.tables.layouts.layout_input import LayoutInput, azimuth_column, text_column
from dipline.formats.tables.writing import OutputColumn

LAS_DEPTH_DESCRIPTION = "Measured depth of the plane on the hole's axis"
_LAS_DESCRIPTIONS = {
    "DEPTH": LAS_DEPTH_DESCRIPTION,
    "DPTR": "True dip",
    "DPAZ": "True dip azimuth",
    "ADIP": "Apparent dip",
    "AAZI": "Apparent dip azimuth",
    "DEVI": "Hole deviation",
    "HAZI": "Hole azimuth",
    "ACAL": "Hole diameter",
    "DIPQ": "Quality",
    "TVD": "True vertical depth below measured depth 0",
    "DIPT": "Class",
    "ARCS": "Visible arcs, each clockwise from a start to an end",
    "GROUP": "Whether the class is bedding, a fracture or neither",
    "FLAG": "Why the dip is doubtful",
    "NORTH": "North that true azimuths count from",
}


def techlog_columns(hole: LayoutInput) -> list[OutputColumn]:
    picks = hole.picks
    inclination_deg, hole_azimuth_deg = hole.hole_direction
    whole = replace(hole, picks=picks.changed(arcs=()))
    return [
        hole.well_name("wellName"),
        hole.constant("datasetName", "Dipline"),
        hole.length("TDEP", picks.depth_m),
        hole.length("AvgCali", hole.hole_diameter_m, "in"),
        azimuth_column("Azimuth", "dega", picks.true_azimuth_deg),
        OutputColumn("Dip_TRU", "dega", picks.true_dip_deg),
        azimuth_column("HAzi", "deg", hole_azimuth_deg),
        OutputColumn("HDev", "deg", inclination_deg),
        OutputColumn("Quality", "", picks.quality),
        azimuth_column("IMAGE_Azimuth", "dega", picks.apparent_azimuth_deg),
        hole.length("IMAGE_DipHeight", whole.visible_span_m()[1]),
        OutputColumn("IMAGE_Dip_APP", "dega", picks.apparent_dip_deg),
        OutputColumn("Type", "", [guarded(name) or "NONE" for name in picks.class_name]),
        hole.known_tvd("TVD"),
        hole.visible_arcs("VisibleArcs").if_filled(),
        OutputColumn("Aperture", "mm", picks.aperture_mm).if_filled(),
        text_column("Notes", picks.note).if_filled(),
        *hole.closing_columns(),
    ]


def wellcad_columns(hole: LayoutInput) -> list[OutputColumn]:
    picks = hole.picks
    return [
        hole.length("Feature Depth", hole.visible_span_m()[0]),
        hole.length("Depth", picks.depth_m),
        azimuth_column("Azimuth", "deg", picks.true_azimuth_deg),
        OutputColumn("Dip", "deg", picks.true_dip_deg),
        OutputColumn("Aperture", "mm", picks.aperture_mm),
        hole.visible_arcs("Visible Azimuth Ranges", "deg"),
        text_column("Type", picks.class_name),
        text_column("NOTES", picks.note),
        hole.known_tvd("TVD"),
        *hole.closing_columns(),
        hole.well_name("Well").if_filled(),
    ]


def geolog_columns(hole: LayoutInput) -> list[OutputColumn]:
    picks = hole.picks
    unit = {"m": "METRES", "ft": "FEET"}[hole.options.depth_unit]
    # Geolog has one arc a pick: the longest stands there, and all of them in a column of ours.
    longest = [max(seen, key=lambda arc: (arc[1] - arc[0]) % 360) if seen else () for seen in picks.arcs]
    one_arc = picks.changed(arcs=[(arc,) if arc else () for arc in longest])
    middle_m, height_m = replace(hole, picks=one_arc).visible_span_m()
    start_deg, end_deg = np.array([arc or (np.nan, np.nan) for arc in longest]).reshape(-1, 2).T
    nothing = np.full(len(picks), np.nan)
    return [
        hole.length("DEPTH", middle_m, spelled=unit),
        OutputColumn("AWIDTH", "DEGREES", nothing),
        azimuth_column("AZIMUTH", "DEGREES", picks.true_azimuth_deg),
        azimuth_column("AZIM_APP", "DEGREES", picks.apparent_azimuth_deg),
        azimuth_column("AZI_END", "DEGREES", end_deg),
        azimuth_column("AZI_START", "DEGREES", start_deg),
        text_column("CATEGORY", picks.class_name),
        hole.length("DEPTH_PLANE", np.where(np.isnan(start_deg), np.nan, picks.depth_m), spelled=unit),
        hole.length("DIA_HOLE", hole.hole_diameter_m, "mm", "MM"),
        OutputColumn("DIP", "DEGREES", picks.true_dip_deg),
        OutputColumn("DIP_APP", "DEGREES", picks.apparent_dip_deg),
        hole.length("HEIGHT", height_m, spelled=unit),
        text_column("NOTES", picks.note),
        OutputColumn("QUALITY", "", picks.quality),
        OutputColumn("TILT", "DEGREES", nothing),
        hole.known_tvd("TVD_PLANE", unit),
        hole.visible_arcs("VISIBLE_ARCS").only_if(any(len(seen) > 1 for seen in picks.arcs)),
        OutputColumn("APERTURE", "MM", picks.aperture_mm).if_filled(),
        *hole.closing_columns(str.upper),
        hole.well_name("WELL").if_filled(),
    ]


def with_ascii_classes(hole: LayoutInput) -> LayoutInput:
    """Classes are named for a LAS file before its columns are made, since a name decides whether a group is needed."""
    ascii_names = distinct_las_texts(hole.picks.class_name)
    return replace(hole, picks=hole.picks.changed(class_name=[ascii_names[name] for name in hole.picks.class_name]))


def las_columns(hole: LayoutInput) -> list[OutputColumn]:
    """Text comes last, so that a reader that takes only numbers has the planes before it stops."""
    picks = hole.picks
    inclination_deg, hole_azimuth_deg = hole.hole_direction
    # LAS readers take a hyphen between digits for the sign of the next number.
    chains = [arcs_text(seen).replace("-", ";") for seen in picks.arcs]
    columns = [
        hole.length("DEPTH", picks.depth_m, spelled=hole.options.depth_unit.upper()),
        OutputColumn("DPTR", "DEG", picks.true_dip_deg),
        azimuth_column("DPAZ", "DEG", picks.true_azimuth_deg),
        OutputColumn("ADIP", "DEG", picks.apparent_dip_deg),
        azimuth_column("AAZI", "DEG", picks.apparent_azimuth_deg),
        OutputColumn("DEVI", "DEG", inclination_deg),
        azimuth_column("HAZI", "DEG", hole_azimuth_deg),
        hole.length("ACAL", hole.hole_diameter_m, "in", "IN"),
        OutputColumn("DIPQ", "", picks.quality),
        OutputColumn("APERTURE", "MM", picks.aperture_mm),
        hole.known_tvd("TVD", hole.options.depth_unit.upper()),
        text_column("DIPT", picks.class_name),
        OutputColumn("ARCS", "DEG", chains).if_filled(),
        *hole.closing_columns(str.upper),
    ]
    return [replace(column, description=_LAS_DESCRIPTIONS.get(column.name, "")) for column in columns]
