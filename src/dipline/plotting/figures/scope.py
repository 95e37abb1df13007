"""What the panel plots: its switches, and the project as it stood at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Angles, Picks, Status, WallFeature
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.figures.drawing import PlaneSeries, class_series, set_series
from dipline.session.session import Session
from dipline.structure import NO_ZONE, set_members, without_structural_dip, zone_members
from dipline.structure.projection import Projection
from dipline.structure.zones import OUTDATED_ZONE_DEG, outdated_zones
from dipline.units import format_length

BY_SET = "sets"


@dataclass(frozen=True)
class Switches:
    """`show` and `beds` are "", "group:NAME" or "class:NAME". `show` may also be BY_SET."""

    view: str = "Stereonet"
    show: str = ""
    beds: str = "group:bedding"
    in_view: bool = False
    proposals: bool = False
    equal_angle: bool = False
    poles: bool = True
    contours: bool = True
    means: bool = True
    hole: bool = True
    weighted: bool = False

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        return cls(**{known.name: plain[known.name] for known in fields(cls) if known.name in plain})

    @property
    def projection(self) -> Projection:
        return "equal-angle" if self.equal_angle else "equal-area"


@dataclass(frozen=True, eq=False)
class FigureScope:
    """Nothing in it changes, so another thread can work on it while the user edits."""

    geometry: LogGeometry
    rows: Picks
    wall_features: tuple[WallFeature, ...]
    classes: tuple[PickClass, ...]
    sets: tuple[FractureSet, ...]
    zones: tuple[DipZone, ...]
    reviewed_m: Floats
    poor_m: Floats
    switches: Switches
    span_m: tuple[float, float]
    remove_dip: bool

    @classmethod
    def of(cls, session: Session, switches: Switches, view_m: tuple[float, float], remove_dip: bool) -> Self:
        geometry = session.geometry
        span_m = view_m if switches.in_view else (geometry.top_m, geometry.bottom_m)
        return cls(
            geometry,
            session.rows,
            session.wall_features,
            session.classes,
            session.interpretation.sets,
            session.interpretation.zones,
            session.placed.reviewed_m,
            session.placed.poor_m,
            switches,
            span_m,
            remove_dip,
        )

    @property
    def angles(self) -> Angles:
        return "apparent" if self.geometry.orientation.lacks else "true"

    @property
    def removed(self) -> tuple[DipZone, ...]:
        """The zones whose dip is being taken out."""
        return self.zones if self.remove_dip and self.angles == "true" else ()

    def picks(self, show: str) -> Picks:
        """As they lie, by depth, and whether or not their angles are known."""
        rows, (kind, _, name) = self.rows, show.partition(":")
        wanted = rows.interpreted | (self.switches.proposals & (rows.status == Status.PROPOSED))
        if self.switches.in_view:
            wanted &= (rows.depth_m >= self.span_m[0]) & (rows.depth_m <= self.span_m[1])
        if show:
            wanted &= (rows.class_name if kind == "class" else rows.group) == (name or "fracture")
        return rows[np.flatnonzero(wanted)]

    def plotted(self, show: str, removed: tuple[DipZone, ...], keep_unzoned: bool = False) -> "PlottedPicks":
        """Only a plot along depth may keep turned and unturned picks together. Elsewhere their mean would be false."""
        picks = self.picks(show)
        known = np.isfinite(picks.angles(self.angles)[0])
        unzoned = known & bool(removed) & (zone_members(picks.depth_m, removed) == NO_ZONE)
        lying = picks[np.flatnonzero(known if keep_unzoned else known & ~unzoned)]
        return PlottedPicks(self, show, lying, int((~known).sum()), removed, int(unzoned.sum()), keep_unzoned)

    @property
    def zone_cautions(self) -> list[str]:
        count = len(outdated_zones(self.rows, self.zones))
        return [f"{count} of the zones over {OUTDATED_ZONE_DEG:.0f}° off their beds' mean."] * bool(count)

    def depth_text(self, depth_m: float, decimals: int = 1) -> str:
        return format_length(depth_m, self.geometry.depth_unit, decimals)

    @property
    def span_text(self) -> str:
        return f"{self.depth_text(self.span_m[0]).split()[0]} to {self.depth_text(self.span_m[1])}"


@dataclass(frozen=True, eq=False)
class PlottedPicks:
    """The picks of one plot, all with angles of the subject's kind. `unknown` counts those left out."""

    subject: FigureScope
    show: str
    lying: Picks
    unknown: int
    removed: tuple[DipZone, ...]
    unzoned: int
    keeps_unzoned: bool

    @cached_property
    def picks(self) -> Picks:
        return without_structural_dip(self.lying, self.removed) if self.removed else self.lying

    @cached_property
    def series(self) -> list[PlaneSeries]:
        subject, weighted = self.subject, self.subject.switches.weighted
        if self.show == BY_SET:
            return set_series(self.picks, subject.sets, set_members(self.lying, subject.sets), weighted)
        return class_series(self.picks, subject.classes, subject.angles, weighted)

    @property
    def cautions(self) -> list[str]:
        """Whatever makes this plot other than the whole interpretation as it lies."""
        subject, cautions = self.subject, []
        if subject.angles == "apparent":
            cautions.append("Apparent angles: see File ▸ Geometry.")
        if subject.switches.proposals:
            cautions.append(f"With {(~self.lying.interpreted).sum():,} undecided proposals.")
        if self.removed:
            cautions += ["Structural dip removed.", *subject.zone_cautions]
        if self.unzoned:
            cautions.append(f"{self.unzoned:,} in no zone {'keep their dip' if self.keeps_unzoned else 'left out'}.")
        if self.unknown:
            cautions.append(f"{self.unknown:,} left out: no true dip.")
        if doubtful := self._doubtful:
            cautions.append(f"{doubtful:,} with a doubtful true dip: see their flags.")
        return cautions

    @property
    def _doubtful(self) -> int:
        flagged_m = self.lying.depth_m[self.lying.flag != ""]
        return int((self.subject.geometry.orientation.cautions(flagged_m) != "").sum())

    def empty_text(self, kind: str) -> str:
        if self.unzoned:
            return "None of these picks lies in a zone, so there is no structural dip to remove from them."
        if self.unknown:
            return "None of these picks has a true dip. The flag on each says why."
        where = " in view" * self.subject.switches.in_view
        waiting = not self.subject.switches.proposals and (self.subject.rows.status == Status.PROPOSED).any()
        return f"No {kind}{where} yet." + " Accept some proposals, or tick Proposals." * bool(waiting)
