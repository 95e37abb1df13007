"""Pick tables from Dipline, other programs and people."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.tables.cells import parse_arcs
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.marks import mark_kind, marks_in
from dipline.formats.tables.matching import ANGLE_PAIRS
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.picks import Mark, Picks, Status
from dipline.picks.classes import GROUPS, STANDARD_CLASSES, guess_group
from dipline.units import metres_per

StatedAngles = Literal["apparent", "true"]

_STANDARD_GROUPS = {standard.name: standard.group for standard in STANDARD_CLASSES}
_STATUSES = {status.label: status.value for status in Status}
_SHARES = {"": 1.0, "unitless": 1.0, "%": 0.01}


@dataclass(frozen=True)
class PickTable:
    """`marks` are the rows that are not planes. `notes` tell the user what was dropped, skipped or changed."""

    picks: Picks
    marks: tuple[Mark, ...]
    notes: tuple[str, ...]


def read_picks(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    angles: StatedAngles | None = None,
    columns: Mapping[str, str] | None = None,
) -> Picks:
    """The picks in a CSV, xlsx or LAS table.

    `depth_unit` ("m" or "ft") and `angles` ("true" or "apparent") supply what the table does not say.
    `columns` maps roles such as "depth", "dip", "azimuth" and "class" to its column names.
    """
    return read_pick_table(path, depth_unit=depth_unit, angles=angles, columns=columns).picks


def read_pick_table(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    angles: StatedAngles | None = None,
    columns: Mapping[str, str] | None = None,
) -> PickTable:
    """As `read_picks`, with the table's marks and the notes for the user."""
    if angles not in (None, "apparent", "true"):
        raise DiplineError(f"Angles are 'true' or 'apparent', not '{angles}'.")
    table = Columns(path, "picks", depth_unit, columns)
    plane_m = table.depths_m("plane_depth")
    depth_m = np.where(np.isnan(plane_m), table.depths_m("depth"), plane_m)
    given = {
        which: (table.angles_deg(dip, 0, 90), table.azimuths_deg(azimuth))
        for which, (dip, azimuth) in ANGLE_PAIRS.items()
    }
    planes = _planes(given, angles)
    has_plane = np.isfinite(list(planes.values())).sum(0) > 0
    classes = [name.lower() if name.lower() in _STANDARD_GROUPS else name for name in table.texts("class")]
    # Our own tables, which have a status, hold only planes, whatever the user has called their classes.
    ours = has_plane & ("status" in table.names and "group" in table.names)
    kinds = [None if own else mark_kind(name) for name, own in zip(classes, ours, strict=True)]
    is_mark = np.array([kind is not None for kind in kinds], bool)
    table.skip(is_mark, "of breakouts or induced fractures, which are not planes and have no dip")
    table.skip(~is_mark & ~has_plane, "with no dip or no azimuth")
    table.skip(~is_mark & has_plane & np.isnan(depth_m), "with no depth")
    on_image_deg = np.where(np.isnan(given["apparent"][1]), given["unstated"][1], given["apparent"][1])
    marks = marks_in(table, kinds, depth_m, np.where(np.isnan(on_image_deg), given["true"][1], on_image_deg))

    picks = Picks.of(depth_m, class_name=classes, group=_groups(table, classes), **planes, **_details(table))
    picks = picks[~is_mark & has_plane & np.isfinite(depth_m)]
    return PickTable(picks.changed(id=np.arange(len(picks))), marks, tuple(table.notes))


def _planes(given: Mapping[str, tuple[Floats, Floats]], angles: StatedAngles | None) -> dict[str, Floats]:
    """Picks' angle columns. A dip counts only with its azimuth, which a flat plane can do without."""
    pairs = {}
    for which, (dip_deg, azimuth_deg) in given.items():
        pair = np.array([dip_deg, np.where(dip_deg == 0, np.nan_to_num(azimuth_deg), azimuth_deg)])
        pairs[which] = np.where(np.isnan(pair).any(0), np.nan, pair)
    if angles is not None:
        pairs[angles] = np.where(np.isnan(pairs[angles]), pairs["unstated"], pairs[angles])
    pairs["unstated"] = np.where(np.isnan(pairs["apparent"]) & np.isnan(pairs["true"]), pairs["unstated"], np.nan)
    return {
        f"{which}_{angle}_deg": values
        for which, pair in pairs.items()
        for angle, values in zip(("dip", "azimuth"), pair, strict=True)
    }


def _details(table: Columns) -> dict[str, Any]:
    confidence = table.extras("confidence", _SHARES.get)
    if ((confidence < 0) | (confidence > 1)).any():
        table.notes.append(f"Left out the column '{table.names['confidence']}', because it is not between 0 and 1.")
        confidence = np.full(len(table), np.nan)
    diameter_m = table.extras("diameter", metres_per)
    return {
        "status": _statuses(table),
        "confidence": confidence,
        "diameter_m": np.where(diameter_m > 0, diameter_m, np.nan),
        "arcs": _arcs(table),
        "aperture_mm": table.extras("aperture", lambda unit: (metres_per(unit) or 0) * 1000 or None),
        "quality": table.extras("quality", _SHARES.get),
        "note": table.texts("note"),
        "flag": table.texts("flag"),
    }


def _groups(table: Columns, classes: list[str]) -> list[str]:
    """A column of groups is believed, blanks and all, only if it holds nothing but ours."""
    groups = [group.lower() for group in table.texts("group")]
    if "group" in table.names and set(groups) <= {"", *GROUPS} and (any(groups) or "status" in table.names):
        return [group or _STANDARD_GROUPS.get(name, "") for group, name in zip(groups, classes, strict=True)]
    return [guess_group(name) for name in classes]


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
