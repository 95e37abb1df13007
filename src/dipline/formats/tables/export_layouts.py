"""The columns of each program's pick table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from dipline.formats.tables.cells import DECIMALS, arcs_text, guarded
from dipline.formats.tables.classes import mark_kind
from dipline.formats.tables.writing import OutputColumn
from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED
from dipline.geometry.sinusoid import to_traces, wrap_deg
from dipline.picks import Origin, Picks, Status
from dipline.picks.classes import guess_group
from dipline.units import in_unit

PickSource = Literal["predictions", "interpretation", "simulation"]
"""Where the picks of a table come from."""
Geometries = LogGeometry | Mapping[str, LogGeometry] | None
"""The geometry that picks were made under: one for all of them, or one for each name in their `image` column."""

_ORIGINS = {origin.value: origin.label for origin in Origin}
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


@dataclass(frozen=True)
class LayoutInput:
    """What a layout is made from, and the columns that several layouts share."""

    picks: Picks
    geometry: Geometries
    depth_unit: str
    well: str
    source: PickSource

    def length(self, name: str, length_m: Floats, unit: str | None = None, spelled: str | None = None) -> OutputColumn:
        unit = unit or self.depth_unit
        return OutputColumn(name, spelled or unit, length_m * in_unit(1.0, unit))

    def same(self, name: str, text: str) -> OutputColumn:
        return OutputColumn(name, "", [guarded(text)] * len(self.picks))

    def from_geometry(self, values: Callable[[LogGeometry, Floats], Any], blank: float | str = np.nan) -> Any:
        """A column that `values` works out for each image's picks, from its geometry and their depths."""
        picks = self.picks
        column = np.full(len(picks), blank, object if isinstance(blank, str) else float)
        for label, geometry in by_image(self.geometry).items():
            rows = picks.image == label if isinstance(self.geometry, Mapping) else slice(None)
            if (own := values(geometry, picks.depth_m[rows])) is not None:
                column[rows] = own
        return column

    def setting(self, name: str, value: Callable[[LogGeometry], float | None]) -> OutputColumn:
        """A number of each pick's geometry."""
        return OutputColumn(name, "", self.from_geometry(lambda geometry, _: value(geometry)))

    def choice(self, name: str, value: Callable[[LogGeometry], str | None], blank: str = "") -> OutputColumn:
        """A word of each pick's geometry."""
        return OutputColumn(name, "", self.from_geometry(lambda geometry, _: value(geometry), blank).tolist())

    def visible_arcs(self, name: str, unit: str = "") -> OutputColumn:
        return OutputColumn(name, unit, [arcs_text(seen) for seen in self.picks.arcs])

    def statuses(self, name: str) -> OutputColumn:
        return OutputColumn(name, "", [Status(status).label for status in self.picks.status.tolist()])

    def closing_columns(self, spelled: Callable[[str], str] = str) -> list[OutputColumn]:
        """What ends every other program's layout: status, group and flag where they say something, and north."""
        picks = self.picks
        columns = []
        if not picks.interpreted.all():
            columns.append(self.statuses(spelled("Status")))
        if any(_name_misleads(name, group) for name, group in set(zip(picks.class_name, picks.group, strict=True))):
            columns.append(OutputColumn(spelled("Group"), "", [group or "none" for group in picks.group]))
        if any(picks.flag):
            columns.append(_text(spelled("Flag"), picks.flag))
        return [*columns, self.norths(spelled("North"))]

    def norths(self, name: str) -> OutputColumn:
        """The north that each true azimuth counts from."""
        return self.choice(name, lambda geometry: geometry.orientation.true_azimuth_north, AS_LOGGED)

    def known_tvd(self, name: str, spelled: str | None = None) -> list[OutputColumn]:
        return [self.length(name, self.tvd_m, spelled=spelled)] if np.isfinite(self.tvd_m).any() else []

    @cached_property
    def tvd_m(self) -> Floats:
        return self.from_geometry(lambda geometry, depth_m: geometry.orientation.tvd_m(depth_m))

    @property
    def hole_diameter_m(self) -> Floats:
        return self.picks.diameter_m - 2 * self.from_geometry(lambda geometry, _: geometry.hole.investigation_m, 0.0)

    @property
    def hole_direction(self) -> tuple[Floats, Floats]:
        """The hole's inclination and azimuth at each pick."""
        inclination_deg = self.from_geometry(lambda geometry, depth_m: geometry.orientation.hole_direction(depth_m)[0])
        azimuth_deg = self.from_geometry(lambda geometry, depth_m: geometry.orientation.hole_direction(depth_m)[1])
        return inclination_deg, azimuth_deg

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
    columns: Callable[[LayoutInput], list[OutputColumn]]
    null: str = ""
    needs_true_dips: bool = True


def by_image(geometry: Geometries) -> Mapping[str, LogGeometry]:
    """The geometries by the name of their image. One that is for all picks has no name."""
    if geometry is None:
        return {}
    return geometry if isinstance(geometry, Mapping) else {"": geometry}


def usual_geometry(picks: Picks, geometry: Geometries) -> LogGeometry | None:
    """The geometry that most of the picks were made under."""
    geometries = by_image(geometry)
    label = max(geometries, key=lambda label: np.count_nonzero(picks.image == label), default=None)
    return None if label is None else geometries[label]


def _text(name: str, texts: Iterable[str]) -> OutputColumn:
    return OutputColumn(name, "", [guarded(text) if text else "" for text in texts])


def _name_misleads(class_name: str, group: str) -> bool:
    """Whether a reader that has only this name would give it another group, or take it for drilling damage."""
    return guess_group(class_name) != group or mark_kind(class_name) is not None


def _azimuths(name: str, unit: str, azimuth_deg: Floats) -> OutputColumn:
    """Rounded first, so that 359.9999999 is written as 0."""
    return OutputColumn(name, unit, wrap_deg(azimuth_deg.round(DECIMALS)))


def _dipline(table: LayoutInput) -> list[OutputColumn]:
    picks = table.picks
    unstated = [
        OutputColumn("unstated_dip_deg", "", picks.unstated_dip_deg),
        _azimuths("unstated_azimuth_deg", "", picks.unstated_azimuth_deg),
    ]
    origins = [_ORIGINS[origin] for origin in picks.origin.tolist()]
    in_feet = [table.length("depth_ft", picks.depth_m), table.length("tvd_ft", table.tvd_m)]
    inclination_deg, hole_azimuth_deg = table.hole_direction
    return [
        table.length("depth_m", picks.depth_m, "m"),
        OutputColumn("apparent_dip_deg", "", picks.apparent_dip_deg),
        _azimuths("apparent_azimuth_deg", "", picks.apparent_azimuth_deg),
        OutputColumn("true_dip_deg", "", picks.true_dip_deg),
        _azimuths("true_azimuth_deg", "", picks.true_azimuth_deg),
        _text("class", picks.class_name),
        OutputColumn("confidence", "", picks.confidence),
        table.statuses("status"),
        _text("group", picks.group),
        table.length("tvd_m", table.tvd_m, "m"),
        *(in_feet if table.depth_unit == "ft" else []),
        table.length("diameter_m", picks.diameter_m, "m"),
        table.visible_arcs("visible_arcs_deg"),
        OutputColumn("aperture_mm", "", picks.aperture_mm),
        OutputColumn("quality", "", picks.quality),
        _text("note", picks.note),
        _text("flag", picks.flag),
        *(unstated if picks.has("unstated") else []),
        OutputColumn("hole_inclination_deg", "", inclination_deg),
        _azimuths("hole_azimuth_deg", "", hole_azimuth_deg),
        table.choice("oriented_to", lambda geometry: geometry.orientation.oriented_to),
        table.choice("north", lambda geometry: geometry.orientation.north, AS_LOGGED),
        table.choice("north_rule", lambda geometry: geometry.orientation.north_rule),
        table.setting("declination_deg", lambda geometry: geometry.orientation.declination_deg),
        table.setting("azimuth_offset_deg", lambda geometry: geometry.azimuth_offset_deg),
        table.choice("image_sense", lambda geometry: "anticlockwise" if geometry.anticlockwise else "clockwise"),
        table.setting("investigation_m", lambda geometry: geometry.hole.investigation_m),
        *([table.same("well", table.well)] if table.well else []),
        *([_text("image", picks.image)] if any(picks.image) else []),
        *([_text("origin", origins)] if (picks.origin != Origin.UNKNOWN).any() else []),
        *_aperture_details(picks),
        table.norths("true_azimuth_north"),
        table.same("source", table.source),
    ]


def _aperture_details(picks: Picks) -> list[OutputColumn]:
    """Where the widths came from, and the electrical apertures with their constants, if there are any."""
    columns = [_text("aperture_source", picks.aperture_source)] if any(picks.aperture_source) else []
    if any(picks.electrical_basis):
        columns.append(OutputColumn("electrical_aperture_mm", "", picks.electrical_aperture_mm))
        columns.append(_text("electrical_basis", picks.electrical_basis))
    return columns


def _techlog(table: LayoutInput) -> list[OutputColumn]:
    picks = table.picks
    inclination_deg, hole_azimuth_deg = table.hole_direction
    whole = replace(table, picks=picks.changed(arcs=()))
    return [
        table.same("wellName", table.well),
        table.same("datasetName", "Dipline"),
        table.length("TDEP", picks.depth_m),
        table.length("AvgCali", table.hole_diameter_m, "in"),
        _azimuths("Azimuth", "dega", picks.true_azimuth_deg),
        OutputColumn("Dip_TRU", "dega", picks.true_dip_deg),
        _azimuths("HAzi", "deg", hole_azimuth_deg),
        OutputColumn("HDev", "deg", inclination_deg),
        OutputColumn("Quality", "", picks.quality),
        _azimuths("IMAGE_Azimuth", "dega", picks.apparent_azimuth_deg),
        table.length("IMAGE_DipHeight", whole.visible_span_m()[1]),
        OutputColumn("IMAGE_Dip_APP", "dega", picks.apparent_dip_deg),
        OutputColumn("Type", "", [guarded(name) or "NONE" for name in picks.class_name]),
        *table.known_tvd("TVD"),
        *([table.visible_arcs("VisibleArcs")] if any(picks.arcs) else []),
        *([OutputColumn("Aperture", "mm", picks.aperture_mm)] if np.isfinite(picks.aperture_mm).any() else []),
        *([_text("Notes", picks.note)] if any(picks.note) else []),
        *table.closing_columns(),
    ]


def _wellcad(table: LayoutInput) -> list[OutputColumn]:
    picks = table.picks
    return [
        table.length("Feature Depth", table.visible_span_m()[0]),
        table.length("Depth", picks.depth_m),
        _azimuths("Azimuth", "deg", picks.true_azimuth_deg),
        OutputColumn("Dip", "deg", picks.true_dip_deg),
        OutputColumn("Aperture", "mm", picks.aperture_mm),
        table.visible_arcs("Visible Azimuth Ranges", "deg"),
        _text("Type", picks.class_name),
        _text("NOTES", picks.note),
        *table.known_tvd("TVD"),
        *table.closing_columns(),
    ]


def _geolog(table: LayoutInput) -> list[OutputColumn]:
    picks = table.picks
    unit = {"m": "METRES", "ft": "FEET"}[table.depth_unit]
    # Geolog has one arc a pick: the longest stands there, and all of them in a column of ours.
    longest = [max(seen, key=lambda arc: (arc[1] - arc[0]) % 360) if seen else () for seen in picks.arcs]
    one_arc = picks.changed(arcs=[(arc,) if arc else () for arc in longest])
    middle_m, height_m = replace(table, picks=one_arc).visible_span_m()
    start_deg, end_deg = np.array([arc or (np.nan, np.nan) for arc in longest]).reshape(-1, 2).T
    nothing = np.full(len(picks), np.nan)
    return [
        table.length("DEPTH", middle_m, spelled=unit),
        OutputColumn("AWIDTH", "DEGREES", nothing),
        _azimuths("AZIMUTH", "DEGREES", picks.true_azimuth_deg),
        _azimuths("AZIM_APP", "DEGREES", picks.apparent_azimuth_deg),
        _azimuths("AZI_END", "DEGREES", end_deg),
        _azimuths("AZI_START", "DEGREES", start_deg),
        _text("CATEGORY", picks.class_name),
        table.length("DEPTH_PLANE", np.where(np.isnan(start_deg), np.nan, picks.depth_m), spelled=unit),
        table.length("DIA_HOLE", table.hole_diameter_m, "mm", "MM"),
        OutputColumn("DIP", "DEGREES", picks.true_dip_deg),
        OutputColumn("DIP_APP", "DEGREES", picks.apparent_dip_deg),
        table.length("HEIGHT", height_m, spelled=unit),
        _text("NOTES", picks.note),
        OutputColumn("QUALITY", "", picks.quality),
        OutputColumn("TILT", "DEGREES", nothing),
        *table.known_tvd("TVD_PLANE", unit),
        *([table.visible_arcs("VISIBLE_ARCS")] if any(len(seen) > 1 for seen in picks.arcs) else []),
        *([OutputColumn("APERTURE", "MM", picks.aperture_mm)] if np.isfinite(picks.aperture_mm).any() else []),
        *table.closing_columns(str.upper),
    ]


def _las(table: LayoutInput) -> list[OutputColumn]:
    """Text comes last, so that a reader that takes only numbers has the planes before it stops."""
    picks = table.picks
    inclination_deg, hole_azimuth_deg = table.hole_direction
    # LAS readers take a hyphen between digits for the sign of the next number.
    chains = [arcs_text(seen).replace("-", ";") for seen in picks.arcs]
    columns = [
        table.length("DEPTH", picks.depth_m, spelled=table.depth_unit.upper()),
        OutputColumn("DPTR", "DEG", picks.true_dip_deg),
        _azimuths("DPAZ", "DEG", picks.true_azimuth_deg),
        OutputColumn("ADIP", "DEG", picks.apparent_dip_deg),
        _azimuths("AAZI", "DEG", picks.apparent_azimuth_deg),
        OutputColumn("DEVI", "DEG", inclination_deg),
        _azimuths("HAZI", "DEG", hole_azimuth_deg),
        table.length("ACAL", table.hole_diameter_m, "in", "IN"),
        OutputColumn("DIPQ", "", picks.quality),
        OutputColumn("APERTURE", "MM", picks.aperture_mm),
        *table.known_tvd("TVD", table.depth_unit.upper()),
        _text("DIPT", picks.class_name),
        *([OutputColumn("ARCS", "DEG", chains)] if any(chains) else []),
        *table.closing_columns(str.upper),
    ]
    return [replace(column, description=_LAS_DESCRIPTIONS.get(column.name, "")) for column in columns]


LAYOUTS = {
    "dipline": Layout("Dipline", ".csv", _dipline, needs_true_dips=False),
    "techlog": Layout("Techlog", ".csv", _techlog, "-9999"),
    "wellcad": Layout("WellCAD", ".csv", _wellcad),
    "geolog": Layout("Geolog", ".csv", _geolog, "-999.25"),
    "las": Layout("LAS", ".las", _las, "-999.25"),
}
