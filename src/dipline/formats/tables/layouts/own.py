"""The columns of Dipline's own pick table."""

from collections.abc import Sequence

import numpy as np

from dipline.formats.tables.layouts.collar_and_survey import position_remarks
from dipline.formats.tables.layouts.layout_input import LayoutInput, azimuth_column, text_column
from dipline.formats.tables.writing import OutputColumn
from dipline.geometry.orientation import AS_LOGGED
from dipline.picks import Origin
from dipline.structure.positions import positions

_ORIGINS = {origin.value: origin.label for origin in Origin}


def dipline_columns(hole: LayoutInput) -> list[OutputColumn]:
    picks = hole.picks
    unstated = [
        OutputColumn("unstated_dip_deg", "", picks.unstated_dip_deg),
        azimuth_column("unstated_azimuth_deg", "", picks.unstated_azimuth_deg),
    ]
    origins = [_ORIGINS[origin] for origin in picks.origin.tolist()]
    in_feet = [hole.length("depth_ft", picks.depth_m), hole.length("tvd_ft", hole.tvd_m)]
    inclination_deg, hole_azimuth_deg = hole.hole_direction
    return [
        hole.length("depth_m", picks.depth_m, "m"),
        OutputColumn("apparent_dip_deg", "", picks.apparent_dip_deg),
        azimuth_column("apparent_azimuth_deg", "", picks.apparent_azimuth_deg),
        OutputColumn("true_dip_deg", "", picks.true_dip_deg),
        azimuth_column("true_azimuth_deg", "", picks.true_azimuth_deg),
        text_column("class", picks.class_name),
        OutputColumn("confidence", "", picks.confidence),
        hole.statuses("status"),
        text_column("group", picks.group),
        hole.length("tvd_m", hole.tvd_m, "m"),
        *(column.only_if(hole.options.depth_unit == "ft") for column in in_feet),
        hole.length("diameter_m", picks.diameter_m, "m"),
        hole.visible_arcs("visible_arcs_deg"),
        OutputColumn("aperture_mm", "", picks.aperture_mm),
        OutputColumn("quality", "", picks.quality),
        text_column("note", picks.note),
        text_column("flag", picks.flag),
        *(column.only_if(picks.has("unstated")) for column in unstated),
        OutputColumn("hole_inclination_deg", "", inclination_deg),
        azimuth_column("hole_azimuth_deg", "", hole_azimuth_deg),
        hole.geometry_word("oriented_to", lambda geometry: geometry.orientation.oriented_to),
        hole.geometry_word("north", lambda geometry: geometry.orientation.north, AS_LOGGED),
        hole.geometry_word("north_rule", lambda geometry: geometry.orientation.north_rule),
        hole.geometry_number("declination_deg", lambda geometry: geometry.orientation.declination_deg),
        hole.geometry_number("azimuth_offset_deg", lambda geometry: geometry.azimuth_offset_deg),
        hole.geometry_word("image_sense", lambda geometry: "anticlockwise" if geometry.anticlockwise else "clockwise"),
        hole.geometry_number("investigation_m", lambda geometry: geometry.hole.investigation_m),
        hole.well_name("well").if_filled(),
        text_column("image", picks.image).if_filled(),
        text_column("origin", origins).only_if((picks.origin != Origin.UNKNOWN).any()),
        text_column("aperture_source", picks.aperture_source).if_filled(),
        OutputColumn("electrical_aperture_mm", "", picks.electrical_aperture_mm).only_if(any(picks.electrical_basis)),
        text_column("electrical_basis", picks.electrical_basis).if_filled(),
        hole.norths("true_azimuth_north"),
        hole.constant("source", hole.options.source),
        *hole.positions(("easting_m", "northing_m", "elevation_m"), "m"),
        text_column("set", hole.structure.set),
        *hole.logged_columns(),
    ]


def dipline_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    """Why positions are missing or rest on an assumption. A job with no collars has no use for that."""
    has_collars = any(np.isfinite(positions(hole.well, np.zeros(1))).any() for hole in holes)
    return position_remarks([hole for hole in holes if len(hole.picks)], len(holes) > 1) if has_collars else []
