"""The columns of Dipline's own pick table."""

from collections.abc import Sequence

import numpy as np

from dipline.formats.tables.layouts.hole_facts import position_remarks
from dipline.formats.tables.layouts.layout_input import LayoutInput, azimuth_column, text_column
from dipline.formats.tables.writing import OutputColumn
from dipline.geometry.orientation import AS_LOGGED
from dipline.picks import Origin
from dipline.structure.positions import positions

_ORIGINS = {origin.value: origin.label for origin in Origin}


def dipline_columns(table: LayoutInput) -> list[OutputColumn]:
    picks = table.picks
    unstated = [
        OutputColumn("unstated_dip_deg", "", picks.unstated_dip_deg),
        azimuth_column("unstated_azimuth_deg", "", picks.unstated_azimuth_deg),
    ]
    origins = [_ORIGINS[origin] for origin in picks.origin.tolist()]
    in_feet = [table.length("depth_ft", picks.depth_m), table.length("tvd_ft", table.tvd_m)]
    inclination_deg, hole_azimuth_deg = table.hole_direction
    return [
        table.length("depth_m", picks.depth_m, "m"),
        OutputColumn("apparent_dip_deg", "", picks.apparent_dip_deg),
        azimuth_column("apparent_azimuth_deg", "", picks.apparent_azimuth_deg),
        OutputColumn("true_dip_deg", "", picks.true_dip_deg),
        azimuth_column("true_azimuth_deg", "", picks.true_azimuth_deg),
        text_column("class", picks.class_name),
        OutputColumn("confidence", "", picks.confidence),
        table.statuses("status"),
        text_column("group", picks.group),
        table.length("tvd_m", table.tvd_m, "m"),
        *(column.only_if(table.options.depth_unit == "ft") for column in in_feet),
        table.length("diameter_m", picks.diameter_m, "m"),
        table.visible_arcs("visible_arcs_deg"),
        OutputColumn("aperture_mm", "", picks.aperture_mm),
        OutputColumn("quality", "", picks.quality),
        text_column("note", picks.note),
        text_column("flag", picks.flag),
        *(column.only_if(picks.has("unstated")) for column in unstated),
        OutputColumn("hole_inclination_deg", "", inclination_deg),
        azimuth_column("hole_azimuth_deg", "", hole_azimuth_deg),
        table.choice("oriented_to", lambda geometry: geometry.orientation.oriented_to),
        table.choice("north", lambda geometry: geometry.orientation.north, AS_LOGGED),
        table.choice("north_rule", lambda geometry: geometry.orientation.north_rule),
        table.setting("declination_deg", lambda geometry: geometry.orientation.declination_deg),
        table.setting("azimuth_offset_deg", lambda geometry: geometry.azimuth_offset_deg),
        table.choice("image_sense", lambda geometry: "anticlockwise" if geometry.anticlockwise else "clockwise"),
        table.setting("investigation_m", lambda geometry: geometry.hole.investigation_m),
        table.well_name("well").if_filled(),
        text_column("image", picks.image).if_filled(),
        text_column("origin", origins).only_if((picks.origin != Origin.UNKNOWN).any()),
        text_column("aperture_source", picks.aperture_source).if_filled(),
        OutputColumn("electrical_aperture_mm", "", picks.electrical_aperture_mm).only_if(any(picks.electrical_basis)),
        text_column("electrical_basis", picks.electrical_basis).if_filled(),
        table.norths("true_azimuth_north"),
        table.same("source", table.options.source),
        *table.positions(("easting_m", "northing_m", "elevation_m"), "m"),
        text_column("set", table.structure.set),
        *table.logged_columns(),
    ]


def dipline_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    """Why positions are missing or rest on an assumption. A job with no collars has no use for that."""
    has_collars = any(np.isfinite(positions(hole.well, np.zeros(1))).any() for hole in holes)
    return position_remarks([hole for hole in holes if len(hole.picks)], len(holes) > 1) if has_collars else []
