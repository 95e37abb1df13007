"""One hole's part of an export, and the columns that several layouts share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.tables.attribute_columns import COUNT_COLUMN, LAST_FIXED_COLUMN
from dipline.formats.tables.cells import DECIMALS, arcs_text, guarded
from dipline.formats.tables.classes import mark_kind
from dipline.formats.tables.writing import OutputColumn
from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, AzimuthNorth, BetaFrom
from dipline.geometry.sinusoid import to_traces, wrap_deg
from dipline.picks import Picks, Status
from dipline.picks.classes import guess_group
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.interval_figures import check_interval_length
from dipline.structure.positions import positions
from dipline.structure.structure_table import USUAL_BETA_FROM, StructureColumns, structure_columns
from dipline.units import in_unit

PickSource = Literal["predictions", "interpretation", "simulation"]
"""Where the picks of a table come from."""
Geometries = LogGeometry | Mapping[str, LogGeometry] | None
"""The geometry that picks were made under: one for all of them, or one for each name in their `image` column."""


@dataclass(frozen=True)
class ExportOptions:
    """How picks are written. `interval_m` is the length of the intervals of AGS's fracture spacings."""

    layout: str = "dipline"
    depth_unit: str = "m"
    only_true_dips: bool = False
    beta_from: BetaFrom = USUAL_BETA_FROM
    interval_m: float = 1.0
    source: PickSource = "interpretation"

    def __post_init__(self) -> None:
        if self.depth_unit not in ("m", "ft"):
            raise DiplineError(f"'{self.depth_unit}' is not a depth unit. Use m or ft.")
        check_interval_length(self.interval_m)


@dataclass(frozen=True, eq=False)
class LayoutInput:
    """`picks` are those to write, by depth. They may be fewer than the well's, from which its figures still come."""

    well: InterpretedWell
    picks: Picks
    geometry: Geometries
    options: ExportOptions
    attribute_names: tuple[str, ...] = ()
    """The attributes that get a column, which are the same for every hole of a file."""

    def length(self, name: str, length_m: Floats, unit: str | None = None, spelled: str | None = None) -> OutputColumn:
        """A column of lengths in `unit`, or else in the export's depth unit. A row of units shows it as `spelled`."""
        unit = unit or self.options.depth_unit
        return OutputColumn(name, spelled or unit, length_m * in_unit(1.0, unit))

    def constant(self, name: str, text: str) -> OutputColumn:
        """A column with the same text for every pick."""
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

    def geometry_number(self, name: str, value: Callable[[LogGeometry], float | None]) -> OutputColumn:
        """A column of one number from the geometry of each pick's image, such as its declination."""
        return OutputColumn(name, "", self.from_geometry(lambda geometry, _: value(geometry)))

    def geometry_word(self, name: str, value: Callable[[LogGeometry], str | None], blank: str = "") -> OutputColumn:
        """As `geometry_number`, for a word such as "high-side"."""
        return OutputColumn(name, "", self.from_geometry(lambda geometry, _: value(geometry), blank).tolist())

    def visible_arcs(self, name: str, unit: str = "") -> OutputColumn:
        return OutputColumn(name, unit, [arcs_text(seen) for seen in self.picks.arcs])

    def statuses(self, name: str) -> OutputColumn:
        return OutputColumn(name, "", [Status(status).label for status in self.picks.status.tolist()])

    def closing_columns(self, spelled: Callable[[str], str] = str) -> list[OutputColumn]:
        """What ends a log program's layout: status, group and flag where they say something, and north."""
        picks = self.picks
        misleads = any(_name_misleads(*pair) for pair in set(zip(picks.class_name, picks.group, strict=True)))
        return [
            self.statuses(spelled("Status")).only_if(not picks.interpreted.all()),
            self.groups(spelled("Group")).only_if(misleads),
            text_column(spelled("Flag"), picks.flag).if_filled(),
            self.norths(spelled("North")),
        ]

    def groups(self, name: str) -> OutputColumn:
        return OutputColumn(name, "", [group or "none" for group in self.picks.group])

    def well_name(self, name: str) -> OutputColumn:
        return self.constant(name, self.well.name)

    def positions(self, names: Sequence[str], unit: str | None = None) -> list[OutputColumn]:
        """The easting, northing and elevation of each pick, each only if some pick has it."""
        columns_m = self.positions_m.T
        return [self.length(name, values_m, unit).if_filled() for name, values_m in zip(names, columns_m, strict=True)]

    def logged_columns(self, spelled: Callable[[str], str] = str) -> list[OutputColumn]:
        """The last fixed columns of a layout: dips as laid down, alpha and beta. Attributes follow."""
        structure, count = self.structure, len(self.attribute_names)
        return [
            OutputColumn(spelled("removed_dip_deg"), "", structure.removed_dip_deg).if_filled(),
            azimuth_column(spelled("removed_azimuth_deg"), "", structure.removed_azimuth_deg).if_filled(),
            self.constant(spelled(COUNT_COLUMN), str(count)).only_if(count > 0),
            OutputColumn(spelled("alpha_deg"), "", structure.alpha_deg),
            azimuth_column(spelled("beta_deg"), "", structure.beta_deg),
            self.constant(spelled(LAST_FIXED_COLUMN), structure.beta_from),
        ]

    @cached_property
    def structure(self) -> StructureColumns:
        columns = structure_columns(replace(self.well, picks=self.picks), self.options.beta_from)
        # A pick that came from a table has no image, whatever the picks beside it were made on.
        has_geometry = self.from_geometry(lambda *_: 1.0) == 1
        return replace(columns, beta_deg=np.where(has_geometry, columns.beta_deg, np.nan))

    @cached_property
    def positions_m(self) -> Floats:
        return positions(self.well, self.picks.depth_m)

    @property
    def north(self) -> AzimuthNorth:
        """The north that the true azimuths count from. A project flags any pick for which it is another."""
        return north_of_picks(self.picks, self.geometry)

    def norths(self, name: str) -> OutputColumn:
        """The north that each true azimuth counts from."""
        return self.geometry_word(name, lambda geometry: geometry.orientation.true_azimuth_north, AS_LOGGED)

    def known_tvd(self, name: str, spelled: str | None = None) -> OutputColumn:
        return self.length(name, self.tvd_m, spelled=spelled).if_filled()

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


def north_of_picks(picks: Picks, geometry: Geometries) -> AzimuthNorth:
    usual = usual_geometry(picks, geometry)
    return usual.orientation.true_azimuth_north if usual else AS_LOGGED


def text_column(name: str, texts: Iterable[str]) -> OutputColumn:
    guarded_once = cache(guarded)  # most columns repeat a few texts
    return OutputColumn(name, "", [guarded_once(text) if text else "" for text in texts])


def _name_misleads(class_name: str, group: str) -> bool:
    """Whether a reader that has only this name would give it another group, or take it for drilling damage."""
    return guess_group(class_name) != group or mark_kind(class_name) is not None


def azimuth_column(name: str, unit: str, azimuth_deg: Floats) -> OutputColumn:
    """Rounded first, so that 359.9999999 is written as 0."""
    return OutputColumn(name, unit, wrap_deg(azimuth_deg.round(DECIMALS)))
