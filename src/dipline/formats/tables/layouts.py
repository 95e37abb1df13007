"""The columns of each program's pick table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dipline.formats.tables.cells import DECIMALS, arcs_text, guarded
from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import to_traces, wrap_deg
from dipline.picks import Picks, Status
from dipline.units import in_unit


@dataclass(frozen=True)
class Column:
    """Numbers, or text that is ready to write."""

    name: str
    unit: str
    values: Floats | list[str]


@dataclass(frozen=True)
class Export:
    """What a layout is made from, and the columns that several layouts share."""

    picks: Picks
    geometry: LogGeometry | None
    depth_unit: str
    well: str

    def length(self, name: str, length_m: Floats, unit: str | None = None, spelled: str | None = None) -> Column:
        unit = unit or self.depth_unit
        return Column(name, spelled or unit, length_m * in_unit(1.0, unit))

    def same(self, name: str, text: str) -> Column:
        return Column(name, "", [guarded(text)] * len(self.picks))

    def constant(self, name: str, value: float | None) -> Column:
        return Column(name, "", np.full(len(self.picks), np.nan if value is None else value))

    def visible_arcs(self, name: str, unit: str = "") -> Column:
        return Column(name, unit, [arcs_text(seen) for seen in self.picks.arcs])

    def statuses(self, name: str) -> Column:
        return Column(name, "", [Status(status).label for status in self.picks.status.tolist()])

    def undecided(self, name: str) -> list[Column]:
        """Other programs have no status, so it is added only where a row could pass for an interpreted one."""
        return [] if self.picks.interpreted.all() else [self.statuses(name)]

    def known_tvd(self, name: str, spelled: str | None = None) -> list[Column]:
        return [self.length(name, self.tvd_m, spelled=spelled)] if np.isfinite(self.tvd_m).any() else []

    @cached_property
    def tvd_m(self) -> Floats:
        return (self.geometry.orientation if self.geometry else Orientation()).tvd_m(self.picks.depth_m)

    @property
    def hole_diameter_m(self) -> Floats:
        return self.picks.diameter_m - (2 * self.geometry.hole.investigation_m if self.geometry else 0.0)

    @property
    def hole_direction(self) -> tuple[Floats, Floats]:
        unknown = np.full(len(self.picks), np.nan)
        return self.geometry.orientation.hole_direction(self.picks.depth_m) if self.geometry else (unknown, unknown)

    def visible_span_m(self) -> tuple[Floats, Floats]:
        """The middle depth and the height of each trace's visible part, on the wall of the hole."""
        picks = self.picks
        traces = to_traces(0.0, picks.apparent_dip_deg, picks.apparent_azimuth_deg, self.hole_diameter_m)
        amplitude_m = np.hypot(traces[:, 1], traces[:, 2])
        cosines = np.tile([-1.0, 1.0], (len(picks), 1))
        for row, seen in enumerate(picks.arcs):
            if seen:
                extremes_deg = picks.apparent_azimuth_deg[row] + np.array([0, 180])
                at_deg = np.append(np.ravel(seen), extremes_deg[arcs.covers(seen, extremes_deg)])
                heights = np.cos(np.radians(at_deg - extremes_deg[0]))
                cosines[row] = heights.min(), heights.max()
        return picks.depth_m + np.nan_to_num(amplitude_m * cosines.mean(1)), amplitude_m * np.ptp(cosines, axis=1)


@dataclass(frozen=True)
class Layout:
    label: str
    suffix: str
    columns: Callable[[Export], list[Column]]
    null: str = ""
    needs_true_dips: bool = True


def _text(name: str, texts: Iterable[str]) -> Column:
    return Column(name, "", [guarded(text) if text else "" for text in texts])


def _azimuths(name: str, unit: str, azimuth_deg: Floats) -> Column:
    """Rounded first, so that 359.9999999 is written as 0."""
    return Column(name, unit, wrap_deg(azimuth_deg.round(DECIMALS)))


def _dipline(export: Export) -> list[Column]:
    picks, geometry = export.picks, export.geometry
    orientation = geometry.orientation if geometry else None
    unstated = [
        Column("unstated_dip_deg", "", picks.unstated_dip_deg),
        _azimuths("unstated_azimuth_deg", "", picks.unstated_azimuth_deg),
    ]
    in_feet = [export.length("depth_ft", picks.depth_m), export.length("tvd_ft", export.tvd_m)]
    inclination_deg, hole_azimuth_deg = export.hole_direction
    return [
        export.length("depth_m", picks.depth_m, "m"),
        Column("apparent_dip_deg", "", picks.apparent_dip_deg),
        _azimuths("apparent_azimuth_deg", "", picks.apparent_azimuth_deg),
        Column("true_dip_deg", "", picks.true_dip_deg),
        _azimuths("true_azimuth_deg", "", picks.true_azimuth_deg),
        _text("class", picks.class_name),
        Column("confidence", "", picks.confidence),
        export.statuses("status"),
        _text("group", picks.group),
        export.length("tvd_m", export.tvd_m, "m"),
        *(in_feet if export.depth_unit == "ft" else []),
        export.length("diameter_m", picks.diameter_m, "m"),
        export.visible_arcs("visible_arcs_deg"),
        Column("aperture_mm", "", picks.aperture_mm),
        Column("quality", "", picks.quality),
        _text("note", picks.note),
        _text("flag", picks.flag),
        *(unstated if picks.has("unstated") else []),
        Column("hole_inclination_deg", "", inclination_deg),
        _azimuths("hole_azimuth_deg", "", hole_azimuth_deg),
        export.same("oriented_to", (orientation and orientation.oriented_to) or ""),
        export.same("north", (orientation.north or "as logged") if orientation else ""),
        export.same("north_rule", (orientation and orientation.north_rule) or ""),
        export.constant("declination_deg", orientation.declination_deg if orientation else None),
        export.constant("azimuth_offset_deg", geometry.azimuth_offset_deg if geometry else None),
        export.same("image_sense", "" if not geometry else "anticlockwise" if geometry.anticlockwise else "clockwise"),
        export.constant("investigation_m", geometry.hole.investigation_m if geometry else None),
        *([export.same("well", export.well)] if export.well else []),
    ]


def _techlog(export: Export) -> list[Column]:
    picks = export.picks
    inclination_deg, hole_azimuth_deg = export.hole_direction
    whole = Export(picks.changed(arcs=()), export.geometry, export.depth_unit, export.well)
    return [
        export.same("wellName", export.well),
        export.same("datasetName", "Dipline"),
        export.length("TDEP", picks.depth_m),
        export.length("AvgCali", export.hole_diameter_m, "in"),
        _azimuths("Azimuth", "dega", picks.true_azimuth_deg),
        Column("Dip_TRU", "dega", picks.true_dip_deg),
        _azimuths("HAzi", "deg", hole_azimuth_deg),
        Column("HDev", "deg", inclination_deg),
        Column("Quality", "", picks.quality),
        _azimuths("IMAGE_Azimuth", "dega", picks.apparent_azimuth_deg),
        export.length("IMAGE_DipHeight", whole.visible_span_m()[1]),
        Column("IMAGE_Dip_APP", "dega", picks.apparent_dip_deg),
        Column("Type", "", [guarded(name) or "NONE" for name in picks.class_name]),
        *export.known_tvd("TVD"),
        *([export.visible_arcs("VisibleArcs")] if any(picks.arcs) else []),
        *([Column("Aperture", "mm", picks.aperture_mm)] if np.isfinite(picks.aperture_mm).any() else []),
        *([_text("Notes", picks.note)] if any(picks.note) else []),
        *export.undecided("Status"),
    ]


def _wellcad(export: Export) -> list[Column]:
    picks = export.picks
    return [
        export.length("Feature Depth", export.visible_span_m()[0]),
        export.length("Depth", picks.depth_m),
        _azimuths("Azimuth", "deg", picks.true_azimuth_deg),
        Column("Dip", "deg", picks.true_dip_deg),
        Column("Aperture", "mm", picks.aperture_mm),
        export.visible_arcs("Visible Azimuth Ranges", "deg"),
        _text("Type", picks.class_name),
        _text("NOTES", picks.note),
        *export.known_tvd("TVD"),
        *export.undecided("Status"),
    ]


def _geolog(export: Export) -> list[Column]:
    picks = export.picks
    unit = {"m": "METRES", "ft": "FEET"}[export.depth_unit]
    # Geolog has one arc a pick: the longest stands there, and all of them in a column of ours.
    longest = [max(seen, key=lambda arc: (arc[1] - arc[0]) % 360) if seen else () for seen in picks.arcs]
    one_arc = picks.changed(arcs=[(arc,) if arc else () for arc in longest])
    middle_m, height_m = Export(one_arc, export.geometry, export.depth_unit, export.well).visible_span_m()
    start_deg, end_deg = np.array([arc or (np.nan, np.nan) for arc in longest]).reshape(-1, 2).T
    nothing = np.full(len(picks), np.nan)
    return [
        export.length("DEPTH", middle_m, spelled=unit),
        Column("AWIDTH", "DEGREES", nothing),
        _azimuths("AZIMUTH", "DEGREES", picks.true_azimuth_deg),
        _azimuths("AZIM_APP", "DEGREES", picks.apparent_azimuth_deg),
        _azimuths("AZI_END", "DEGREES", end_deg),
        _azimuths("AZI_START", "DEGREES", start_deg),
        _text("CATEGORY", picks.class_name),
        export.length("DEPTH_PLANE", np.where(np.isnan(start_deg), np.nan, picks.depth_m), spelled=unit),
        export.length("DIA_HOLE", export.hole_diameter_m, "mm", "MM"),
        Column("DIP", "DEGREES", picks.true_dip_deg),
        Column("DIP_APP", "DEGREES", picks.apparent_dip_deg),
        export.length("HEIGHT", height_m, spelled=unit),
        _text("NOTES", picks.note),
        Column("QUALITY", "", picks.quality),
        Column("TILT", "DEGREES", nothing),
        *export.known_tvd("TVD_PLANE", unit),
        *([export.visible_arcs("VISIBLE_ARCS")] if any(len(seen) > 1 for seen in picks.arcs) else []),
        *([Column("APERTURE", "MM", picks.aperture_mm)] if np.isfinite(picks.aperture_mm).any() else []),
        *export.undecided("STATUS"),
    ]


def _las(export: Export) -> list[Column]:
    """Text comes last, so that a reader that takes only numbers has the planes before it stops."""
    picks = export.picks
    inclination_deg, hole_azimuth_deg = export.hole_direction
    # LAS readers take a hyphen between digits for the sign of the next number.
    chains = [arcs_text(seen).replace("-", ";") for seen in picks.arcs]
    return [
        export.length("DEPTH", picks.depth_m, spelled=export.depth_unit.upper()),
        Column("DPTR", "DEG", picks.true_dip_deg),
        _azimuths("DPAZ", "DEG", picks.true_azimuth_deg),
        Column("ADIP", "DEG", picks.apparent_dip_deg),
        _azimuths("AAZI", "DEG", picks.apparent_azimuth_deg),
        Column("DEVI", "DEG", inclination_deg),
        _azimuths("HAZI", "DEG", hole_azimuth_deg),
        export.length("ACAL", export.hole_diameter_m, "in", "IN"),
        Column("DIPQ", "", picks.quality),
        Column("APERTURE", "MM", picks.aperture_mm),
        *export.known_tvd("TVD", export.depth_unit.upper()),
        _text("DIPT", picks.class_name),
        *([Column("ARCS", "DEG", chains)] if any(chains) else []),
        *export.undecided("STATUS"),
    ]


LAYOUTS = {
    "dipline": Layout("Dipline", ".csv", _dipline, needs_true_dips=False),
    "techlog": Layout("Techlog", ".csv", _techlog, "-9999"),
    "wellcad": Layout("WellCAD", ".csv", _wellcad),
    "geolog": Layout("Geolog", ".csv", _geolog, "-999.25"),
    "las": Layout("LAS", ".las", _las, "-999.25"),
}
