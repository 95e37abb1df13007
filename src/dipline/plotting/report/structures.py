"""The table of structures, with the key to its angles and codes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import north_name
from dipline.layout.report_options import ReportOptions
from dipline.picks import Picks
from dipline.picks.attributes import AttributeList
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.geometry_text import image_zero_text
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.tables import FilledColumn, TableColumn, azimuth_cells, number_cells
from dipline.plotting.report.text import NO_BREAK, SMALL
from dipline.progress import Progress
from dipline.structure.structure_table import StructureColumns, structure_columns
from dipline.units import in_unit

# More attributes than this share one column, or every column would be too narrow to read.
_MOST_ATTRIBUTE_COLUMNS = 6
_HEADING = "Structures"
_UNRESOLVED = "n.r."
_WHY_NO_BETA = "No beta is given: it needs an oriented image of a hole that leans 1° or more."


def write_structures(flow: Flow, scope: ReportScope, options: ReportOptions, progress: Progress) -> None:
    """Add a row for each plane and each crushed zone, by depth. A column that would be empty is left out."""
    well = scope.well.placed.interpreted_well("", options.include_proposed)
    well = replace(well, picks=well.picks.where(scope.holds(well.picks.depth_m)))
    crushed_m = scope.within(well.crushed_m)
    if not len(well.picks) and not len(crushed_m):
        flow.heading(_HEADING, keep_mm=5)
        flow.text("None was picked at these depths.", SMALL)
        return
    derived = structure_columns(well, options.beta_from)
    key = [*_key_to_numbers(well, derived), *key_to_codes(well.picks, well.attribute_lists)]
    unit = well.geometry.depth_unit
    columns: list[FilledColumn] = [
        (TableColumn(f"Depth ({unit})", True), number_cells(well.picks.depth_m * in_unit(1.0, unit), 2)),
        (TableColumn("Class"), well.picks.class_name.tolist()),
        *_angle_columns(well.picks, derived),
        *_aperture_columns(well.picks),
        (TableColumn("Set"), derived.set.tolist()),
        *_attribute_columns(well),
        (TableColumn("Notes", notes=True), _notes(well.picks)),
    ]
    flow.keyed_table(_HEADING, key, _with_crushed_zones(columns, well.picks.depth_m, crushed_m, scope), progress)


def _angle_columns(picks: Picks, derived: StructureColumns) -> list[FilledColumn]:
    """Apparent angles are given only for the picks that have no true ones."""
    lacks_true = np.isnan(picks.true_dip_deg)
    apparent_dip_deg, apparent_azimuth_deg = np.where(lacks_true, picks.angles("apparent"), np.nan)
    images = np.where(lacks_true & (len(set(picks.image.tolist())) > 1), picks.image, "")
    return [
        (TableColumn("Dip (°)", True), number_cells(picks.true_dip_deg, 0)),
        (TableColumn("Dip dir. (°)", True), azimuth_cells(picks.true_azimuth_deg)),
        (TableColumn("Apparent dip (°)", True), number_cells(apparent_dip_deg, 0)),
        (TableColumn("Apparent dir. (°)", True), azimuth_cells(apparent_azimuth_deg)),
        (TableColumn("Image"), images.tolist()),
        (TableColumn("Alpha (°)", True), number_cells(derived.alpha_deg, 0)),
        (TableColumn("Beta (°)", True), azimuth_cells(derived.beta_deg)),
        (TableColumn("Untilted dip (°)", True), number_cells(derived.removed_dip_deg, 0)),
        (TableColumn("Untilted dir. (°)", True), azimuth_cells(derived.removed_azimuth_deg)),
    ]


def _aperture_columns(picks: Picks) -> list[FilledColumn]:
    visible = np.where(picks.aperture_source == "unresolved", _UNRESOLVED, _width_cells(picks.aperture_mm))
    return [
        (TableColumn("Aperture (mm)", True), visible.tolist()),
        (TableColumn("Electrical aperture (mm)", True), _width_cells(picks.electrical_aperture_mm)),
    ]


def _width_cells(width_mm: Floats) -> list[str]:
    """Widths to a tenth of a millimetre, or to two figures where they are finer."""
    return [f"{mm:.2g}" if 0 < mm < 1 else text for mm, text in zip(width_mm, number_cells(width_mm, 1), strict=True)]


def _attribute_names(well: InterpretedWell) -> list[str]:
    """The attributes that any pick has, in the order of the well's lists."""
    used = well.picks.attribute_names
    return [name for name in dict.fromkeys([*(each.name for each in well.attribute_lists), *used]) if name in used]


def _attribute_columns(well: InterpretedWell) -> list[FilledColumn]:
    codes = {name: well.picks.attribute(name).tolist() for name in _attribute_names(well)}
    if len(codes) <= _MOST_ATTRIBUTE_COLUMNS:
        return [(TableColumn(_capitalised(name)), cells) for name, cells in codes.items()]
    descriptions = [
        "; ".join(f"{name} {code}" for name, code in zip(codes, row, strict=True) if code)
        for row in zip(*codes.values(), strict=True)
    ]
    return [(TableColumn("Description"), descriptions)]


def _notes(picks: Picks) -> list[str]:
    proposal = np.where(picks.interpreted, "", "unreviewed proposal").tolist()
    return ["; ".join(filter(None, parts)) for parts in zip(proposal, picks.note, picks.flag, strict=True)]


def _with_crushed_zones(
    columns: Sequence[FilledColumn], depth_m: Floats, crushed_m: Floats, scope: ReportScope
) -> list[FilledColumn]:
    """The columns with a row at the top of each crushed zone. They start with depth and class, and end with notes."""
    added = [[""] * len(crushed_m) for _ in columns]
    added[0] = number_cells(crushed_m[:, 0] * in_unit(1.0, scope.well.geometry.depth_unit), 2)
    added[1] = ["crushed zone"] * len(crushed_m)
    added[-1] = [f"to {scope.well.length_text(bottom_m)}" for bottom_m in crushed_m[:, 1]]
    places = np.searchsorted(depth_m, crushed_m[:, 0])
    return [
        (column, np.insert(np.array(cells, object), places, more).tolist())
        for (column, cells), more in zip(columns, added, strict=True)
    ]


def _key_to_numbers(well: InterpretedWell, derived: StructureColumns) -> list[tuple[str, str]]:
    picks, key = well.picks, []
    if picks.has("true"):
        north = north_name(well.geometry.orientation.true_azimuth_north)
        key.append(
            ("Dip, dip dir.", f"True dip, and its direction from {north}. Depth: where the plane cuts the axis.")
        )
    if np.isnan(picks.true_dip_deg).any():
        zero = image_zero_text(well.geometry)
        key.append(("Apparent", f"Not true dips: measured against the hole, with directions from {zero}."))
    if np.isfinite(derived.beta_deg).any():
        beta = f"beta: clockwise, looking down, from the {derived.beta_from}-of-hole line to the deepest point"
        key.append(("Alpha, beta", f"Alpha: between plane and axis; {beta}."))
    elif len(picks):
        key.append(("Alpha", f"The angle between the plane and the hole's axis. {_WHY_NO_BETA}"))
    if np.isfinite(derived.removed_dip_deg).any():
        key.append(("Untilted", "With the structural dip of its zone removed."))
    if (picks.aperture_source == "unresolved").any():
        unresolved = f"{_UNRESOLVED}: not resolved, being too fine or too uneven to measure on the image"
        key.append(("Aperture", f"True width across the plane. {unresolved}."))
    return key


def key_to_codes(picks: Picks, lists: Sequence[AttributeList]) -> list[tuple[str, str]]:
    """For each attribute, the meanings of the codes that these picks have."""
    key = []
    for each in lists:
        used = set(picks.attribute(each.name).tolist())
        values = [value for value in each.values if value.code in used and value.meaning]
        meanings = [f"{value.code}:{NO_BREAK}{value.meaning}" for value in values]
        if meanings:
            key.append((_capitalised(each.name), "; ".join(meanings)))
    return key


def _capitalised(name: str) -> str:
    """A name that is all in lower case gets a capital. Any other stays as it was typed."""
    return name.capitalize() if name.islower() else name
