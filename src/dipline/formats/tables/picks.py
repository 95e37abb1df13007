"""Pick tables from Dipline, other programs and people."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from dipline.arguments import checked
from dipline.formats.tables.cells import parse_arcs
from dipline.formats.tables.classes import groups_of, mark_kind, read_classes, stated_groups
from dipline.formats.tables.columns import SKIPPED, Columns
from dipline.formats.tables.matching import PLANE_ROLES
from dipline.formats.tables.names import north_in_name
from dipline.formats.tables.pick_attributes import attributes_and_notes
from dipline.formats.tables.planes import PlaneAngles, alpha_beta_planes, stated_planes, uses_alpha_and_beta
from dipline.formats.tables.questions import BetaFrom, StatedAngles, StrikeRule, check_choice
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.table import Table
from dipline.formats.tables.titles import north_in, north_of
from dipline.formats.tables.wall_features import wall_features_in
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import Orientation, north_name
from dipline.geometry.survey import North
from dipline.picks import Picks, Status, WallFeature
from dipline.picks.attributes import AttributeList
from dipline.picks.placing import HIGH_SIDE_FLAG, without_high_side_azimuths
from dipline.units import metres_per

_STATUSES = {status.label: status.value for status in Status}
_APERTURE_SOURCES = ("measured", "dragged", "unresolved")
_SHARES = {"": 1.0, "unitless": 1.0, "%": 0.01}


@dataclass(frozen=True)
class PickTable:
    """`marks` are the rows that are not planes. `notes` tell the user what was dropped, skipped or changed.

    `well` and `north` are what the table says, if it does. `from_high_side` is set where the apparent azimuths count
    from the high side of the hole, whatever an image counts from. `columns` maps roles to the columns that were read.
    """

    picks: Picks
    marks: tuple[WallFeature, ...]
    notes: tuple[str, ...]
    well: str = ""
    north: North | None = None
    from_high_side: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        well = f" of {self.well}" if self.well else ""
        marks = [f"Breakouts and induced fractures: {len(self.marks):,}"] if self.marks else []
        return "\n".join([f"Pick table{well}: {self.picks!r}", *marks, *self.notes])

    def picks_on(self, orientation: Orientation) -> Picks:
        """The picks for an image. Where that does not count from high side, alpha and beta become true dips."""
        return without_high_side_azimuths(self.picks, orientation)


@checked()
def read_picks(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    angles: StatedAngles | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
    beta_from: BetaFrom | None = None,
    strike_rule: StrikeRule | None = None,
    attribute_lists: Sequence[AttributeList] = (),
) -> Picks:
    """The picks in a table of text, a workbook, LAS or AGS, with depths in metres and angles in degrees.

    It warns of rows that it skips.
    The keywords supply what the table does not say, and a MissingInformationError names the one that is needed:

    - `depth_unit`: "m" or "ft".
    - `angles`: whether plain dips are "true" or "apparent".
    - `columns`: column names by role, such as "depth", "dip", "azimuth", "strike" and "class". "" leaves a role out.
    - `well`: the hole to take from a table of several.
    - `beta_from`: whether beta counts from the "top" or the "bottom" of the hole.
    - `strike_rule`: "right-hand" if the dip direction is the strike + 90°, or "left-hand".

    Columns such as "Roughness" and "Infill" give attributes, and so do those named for one of `attribute_lists`.

    >>> _ = Path("dips.csv").write_text("Depth,Dip,Azimuth\\n5000,30,120\\n")
    >>> read_picks("dips.csv", depth_unit="ft", angles="true")[0]
    Pick(id=0, depth_m=1524.0, true_dip_deg=30.0, true_azimuth_deg=120.0, status=MANUAL)
    """
    table = read_pick_table(
        path,
        depth_unit=depth_unit,
        angles=angles,
        columns=columns,
        well=well,
        beta_from=beta_from,
        strike_rule=strike_rule,
        attribute_lists=attribute_lists,
    )
    for note in table.notes:
        if note.startswith(SKIPPED):
            warnings.warn(f"{Path(path).name}: {note}", stacklevel=3)
    return table.picks


@checked(**get_type_hints(read_picks))
def read_pick_table(path: str | Path, **keywords: Any) -> PickTable:
    """A table's `picks` as `read_picks` gives them, with its `marks`, `well`, `north` and `notes` on what was left out.

    It takes the keywords of `read_picks`. Depths are in metres and angles in degrees.

    >>> _ = Path("dips.csv").write_text("Depth (m),True dip,True azimuth\\n10,30,120\\n11,,\\n")
    >>> table = read_pick_table("dips.csv")
    >>> len(table.picks), len(table.notes)
    (1, 1)
    """
    return picks_in_tables(read_tables(Path(path)), **keywords)


def picks_in_tables(
    tables: Sequence[Table],
    *,
    depth_unit: str | None = None,
    angles: StatedAngles | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
    beta_from: BetaFrom | None = None,
    strike_rule: StrikeRule | None = None,
    attribute_lists: Sequence[AttributeList] = (),
) -> PickTable:
    """As `read_pick_table`, for a file that `read_tables` has read."""
    check_choice("angles", angles, StatedAngles)
    check_choice("beta_from", beta_from, BetaFrom)
    check_choice("strike_rule", strike_rule, StrikeRule)
    table = Columns(tables, "picks", depth_unit, columns, well)
    depth_m = _depths_m(table)
    from_high_side = uses_alpha_and_beta(table)
    if from_high_side:
        for role in chain(*PLANE_ROLES.values()):
            table.names.pop(role, None)
        nothing = PlaneAngles(*np.full((2, len(table)), np.nan))
        given = {"apparent": alpha_beta_planes(table, beta_from), "true": nothing, "unstated": nothing}
    else:
        given = stated_planes(table, strike_rule)
    planes = _whole_planes(given, "true" if table.stated("angles") == "true dip" else angles)
    has_plane = np.isfinite(list(planes.values())).sum(0) > 0

    classes, groups = read_classes(table), stated_groups(table)
    # A whole plane with a group is a plane, whatever the user has called its class.
    kinds = [
        None if is_plane and group is not None else mark_kind(name)
        for name, group, is_plane in zip(classes, groups, has_plane, strict=True)
    ]
    is_mark = np.array([kind is not None for kind in kinds], bool)
    table.skip(is_mark, "of breakouts or induced fractures, which are not planes and have no dip")
    table.skip(~is_mark & ~has_plane, "with no dip or no azimuth")
    table.skip(~is_mark & has_plane & np.isnan(depth_m), "with no depth")
    on_image_deg = given["apparent"].azimuth_deg
    for kind in ("unstated", "true"):
        on_image_deg = np.where(np.isnan(on_image_deg), given[kind].azimuth_deg, on_image_deg)
    marks = wall_features_in(table, kinds, depth_m, on_image_deg)

    details = _details(table, attribute_lists)
    picks = Picks.of(depth_m, class_name=classes, group=groups_of(classes, groups), **planes, **details)
    picks = picks[~is_mark & has_plane & np.isfinite(depth_m)]
    north = _north(table)
    picks = picks.changed(id=np.arange(len(picks)))
    if from_high_side:
        picks = picks.changed(flag=[f"{flag}; {HIGH_SIDE_FLAG}" if flag else HIGH_SIDE_FLAG for flag in picks.flag])
    return PickTable(picks, marks, tuple(table.notes), table.well, north, from_high_side, table.names)


def _depths_m(table: Columns) -> Floats:
    if "depth" in table.names:
        # An interval beside a depth is the run or the unit that the pick lies in.
        table.names.pop("top", None)
        table.names.pop("bottom", None)
        plane_m = table.depths_m("plane_depth")
        return np.where(np.isnan(plane_m), table.depths_m("depth"), plane_m)
    top_m, bottom_m = table.depths_m("top"), table.depths_m("bottom")
    if (np.abs(bottom_m - top_m) > 0).any():
        table.notes.append(f"Took each depth halfway between '{table.names['top']}' and '{table.names['bottom']}'.")
    return np.where(np.isnan(bottom_m), top_m, (top_m + bottom_m) / 2)


def _whole_planes(given: Mapping[str, PlaneAngles], angles: StatedAngles | None) -> dict[str, Floats]:
    """Picks' angle columns. A dip counts only with its azimuth, which a flat plane can do without."""
    pairs = {}
    for kind, (dip_deg, azimuth_deg) in given.items():
        pair = np.array([dip_deg, np.where(dip_deg == 0, np.nan_to_num(azimuth_deg), azimuth_deg)])
        pairs[kind] = np.where(np.isnan(pair).any(0), np.nan, pair)
    if angles is not None:
        pairs[angles] = np.where(np.isnan(pairs[angles]), pairs["unstated"], pairs[angles])
    pairs["unstated"] = np.where(np.isnan(pairs["apparent"]) & np.isnan(pairs["true"]), pairs["unstated"], np.nan)
    return {
        f"{kind}_{angle}_deg": values
        for kind, pair in pairs.items()
        for angle, values in zip(("dip", "azimuth"), pair, strict=True)
    }


def _north(table: Columns) -> North | None:
    """The north that the table states. The user hears of any but true north."""
    name = table.names.get("true_azimuth") or table.names.get("azimuth", "")
    # "True azimuth" beside "True dip" is the opposite of apparent, and says nothing of north.
    in_name = None if "true_dip" in table.names and north_in_name(name) == "true" else north_in_name(name)
    if table.names.get("north_reference") == "north" and "image_sense" in table.table.names:
        north = _north_in_old_layout(table)
    else:
        north = in_name or north_of(table.texts("north_reference")) or north_in(table.table.titles)
    if north in ("grid", "magnetic"):
        table.notes.append(f"The azimuths in {table.source} count from {north_name(north)}.")
    return north


def _north_in_old_layout(table: Columns) -> North | None:
    """The north of the true azimuths in a table from Dipline 0.2.0, which records only the image's north."""
    north = north_of(table.texts("north_reference"))
    cells = {
        name: set(table.cells_under(name)) for name in ("oriented_to", "declination_deg") if name in table.table.names
    }
    # That version wrote "true" wherever nothing was stated. On a high-side image, the north is the survey's.
    if north == "true" or "high-side" in cells.get("oriented_to", ()):
        return None
    is_corrected = any(cells.get("declination_deg", ()))
    return "true" if north and is_corrected else north


def _details(table: Columns, lists: Sequence[AttributeList]) -> dict[str, Any]:
    confidence = table.extras("confidence", _SHARES.get)
    if ((confidence < 0) | (confidence > 1)).any():
        table.notes.append(f"Left out the column '{table.names['confidence']}', because it is not between 0 and 1.")
        confidence = np.full(len(table), np.nan)
    diameter_m = table.extras("diameter", metres_per)
    attributes, notes = attributes_and_notes(table, lists)
    return {
        "status": _statuses(table),
        "confidence": confidence,
        "diameter_m": np.where(diameter_m > 0, diameter_m, np.nan),
        "arcs": _arcs(table),
        "aperture_mm": table.extras("aperture", _millimetres_per),
        "aperture_source": [text if text in _APERTURE_SOURCES else "" for text in table.texts("aperture_source")],
        "electrical_aperture_mm": table.extras("electrical_aperture", _millimetres_per),
        "electrical_basis": table.texts("electrical_basis"),
        "attributes": attributes,
        "quality": table.extras("quality", _SHARES.get),
        "note": notes,
        "flag": table.texts("flag"),
    }


def _millimetres_per(unit: str) -> float | None:
    return (metres_per(unit) or 0) * 1000 or None


def _statuses(table: Columns) -> list[int] | int:
    labels = [label.lower() for label in table.texts("status")]
    unknown = [bool(label) and label not in _STATUSES for label in labels]
    if any(unknown) and not _STATUSES.keys() & labels:
        table.notes.append(f"Left out the column '{table.names['status']}', which holds none of our statuses.")
        return Status.MANUAL.value
    table.refuse("status", unknown, f"is not a status. Use one of {', '.join(_STATUSES)}")
    return [_STATUSES.get(label, Status.MANUAL.value) for label in labels]


def _arcs(table: Columns) -> list[Arcs]:
    chains = [parse_arcs(cell) if cell else () for cell in table.cells("arcs")]
    table.refuse("arcs", [arcs is None for arcs in chains], "is not a list of arcs such as 99.0-309.0")
    ends = zip(table.azimuths_deg("arc_start").tolist(), table.azimuths_deg("arc_end").tolist(), strict=True)
    return [
        arcs or (((start, end),) if abs(end - start) > 0 else ())
        for arcs, (start, end) in zip(chains, ends, strict=True)
    ]
