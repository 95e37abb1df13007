"""Which of a well's picks a figure shows, and what it must say about those that it leaves out."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from dipline.geometry.arrays import Ints
from dipline.geometry.orientation import north_name
from dipline.picks import Angles, Picks, Status
from dipline.picks.groupings import DipZone
from dipline.plotting.figures.figure import StructureFigure
from dipline.plotting.figures.series import PlaneSeries, class_series, set_series
from dipline.plotting.snapshot import WellSnapshot
from dipline.structure import NO_ZONE, set_members, without_structural_dip, zone_members
from dipline.structure.projection import Projection
from dipline.structure.zones import OUTDATED_ZONE_DEG, outdated_zones

BY_SET = "sets"


@dataclass(frozen=True)
class Switches:
    """The structure panel's settings, which a project stores under these field names.

    `show` and `beds` choose picks: "" for all, "group:NAME" or "class:NAME". `show` may also be BY_SET.
    """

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
    true_scale: bool = False

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> Self:
        return cls(**{known.name: plain[known.name] for known in fields(cls) if known.name in plain})

    @property
    def projection(self) -> Projection:
        return "equal-angle" if self.equal_angle else "equal-area"


@dataclass(frozen=True, eq=False)
class FigureScope:
    """A well, and the choices that say how much of it is plotted. `view_m` is the top and bottom of the screen."""

    well: WellSnapshot
    switches: Switches
    view_m: tuple[float, float]
    remove_dip: bool

    @property
    def span_m(self) -> tuple[float, float]:
        """The depths that are plotted."""
        return self.view_m if self.switches.in_view else (self.well.geometry.top_m, self.well.geometry.bottom_m)

    @property
    def angles(self) -> Angles:
        return "apparent" if self.well.geometry.orientation.lacks else "true"

    @property
    def removed_zones(self) -> tuple[DipZone, ...]:
        """The zones whose dip is being taken out."""
        return self.well.interpretation.zones if self.remove_dip and self.angles == "true" else ()

    @property
    def zone_cautions(self) -> list[str]:
        count = len(outdated_zones(self.well.rows, self.well.interpretation.zones, self.well.classes))
        return [f"{count} of the zones over {OUTDATED_ZONE_DEG:.0f}° off their beds' mean."] if count else []

    def plotted(self, show: str, removed: tuple[DipZone, ...], keep_unzoned: bool = False) -> "PlottedPicks":
        """The picks that `show` chooses, with the dip of the `removed` zones taken out.

        Only a plot along depth may `keep_unzoned` picks beside those. Elsewhere their common mean would be false.
        """
        picks = self._chosen(show)
        dip_deg, _ = picks.angles(self.angles)
        known = np.isfinite(dip_deg)
        unzoned = np.zeros(len(picks), bool)
        if removed:
            unzoned = known & (zone_members(picks.depth_m, removed) == NO_ZONE)
        kept = picks.where(known if keep_unzoned else known & ~unzoned)
        return PlottedPicks(self, show, kept, int((~known).sum()), removed, int(unzoned.sum()), keep_unzoned)

    def title(self, subject: str) -> str:
        """A figure's title, with the north that true azimuths count from, and the depths if only some are plotted."""
        parts = [subject]
        if self.angles == "true":
            parts.append(north_name(self.well.geometry.orientation.true_azimuth_north))
        if self.switches.in_view:
            parts.append(self.well.span_text(*self.span_m, decimals=1))
        return ", ".join(parts)

    def needs_orientation(self, title: str, reason: str) -> StructureFigure:
        """The message that stands in for a figure of true dips on a log that has none."""
        lacks = self.well.geometry.orientation.lacks
        return StructureFigure(title, f"{reason}, and this log's are apparent. Under File, Geometry, give {lacks}.")

    def _chosen(self, show: str) -> Picks:
        rows = self.well.rows
        wanted = rows.interpreted
        if self.switches.proposals:
            wanted = wanted | (rows.status == Status.PROPOSED)
        if self.switches.in_view:
            top_m, bottom_m = self.view_m
            wanted = wanted & (rows.depth_m >= top_m) & (rows.depth_m <= bottom_m)
        kind, _, name = ("group:fracture" if show == BY_SET else show).partition(":")
        if kind:
            column = rows.class_name if kind == "class" else rows.group
            wanted = wanted & (column == name)
        return rows.where(wanted)


@dataclass(frozen=True, eq=False)
class PlottedPicks:
    """The picks of one plot, all with angles of the scope's kind. `lying` holds them before any dip is removed."""

    scope: FigureScope
    show: str
    lying: Picks
    unknown_count: int
    removed_zones: tuple[DipZone, ...]
    unzoned_count: int
    keeps_unzoned: bool

    @cached_property
    def picks(self) -> Picks:
        return without_structural_dip(self.lying, self.removed_zones) if self.removed_zones else self.lying

    @cached_property
    def series(self) -> list[PlaneSeries]:
        well, weighted = self.scope.well, self.scope.switches.weighted
        if self.show == BY_SET:
            sets = well.interpretation.sets
            return set_series(self.picks, sets, set_members(self.lying, sets), weighted)
        return class_series(self.picks, well.classes, self.scope.angles, weighted)

    @property
    def ids_by_series(self) -> Ints:
        """The picks' ids, in the order in which the series hold them."""
        return self.picks.id[np.concatenate([one.rows for one in self.series])]

    @property
    def cautions(self) -> list[str]:
        """A sentence for each way in which this plot is not simply the whole interpretation."""
        scope, cautions = self.scope, []
        if scope.angles == "apparent":
            cautions.append("Apparent angles: see File ▸ Geometry.")
        if scope.switches.proposals:
            cautions.append(f"With {(~self.lying.interpreted).sum():,} undecided proposals.")
        if self.removed_zones:
            cautions += ["Structural dip removed.", *scope.zone_cautions]
        if self.unzoned_count:
            fate = "keep their dip" if self.keeps_unzoned else "left out"
            cautions.append(f"{self.unzoned_count:,} in no zone {fate}.")
        if self.unknown_count:
            cautions.append(f"{self.unknown_count:,} left out: no true dip.")
        flagged_m = self.lying.depth_m[self.lying.flag != ""]
        reasons = [reason for reason in scope.well.geometry.orientation.cautions(flagged_m) if reason]
        if reasons:
            distinct = dict.fromkeys(part for reason in reasons for part in reason.split("; "))
            cautions.append(f"{len(reasons):,} with a doubtful true dip: {', '.join(distinct)}.")
        return cautions

    def empty_figure(self, title: str, kind: str) -> StructureFigure:
        """The figure that says why there are no picks of a kind, such as "beds", to plot."""
        switches = self.scope.switches
        if self.unzoned_count:
            message = "None of these picks lies in a zone, so there is no structural dip to remove from them."
        elif self.unknown_count:
            message = "None of these picks has a true dip. The flag on each says why."
        else:
            message = f"No {kind} in view yet." if switches.in_view else f"No {kind} yet."
            if not switches.proposals and (self.scope.well.rows.status == Status.PROPOSED).any():
                message += " Accept some proposals, or tick Proposals."
        return StructureFigure(title, message, cautions=self.cautions)
