"""What the panel plots: its switches, and the project as it stood at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from dipline.edits import Work
from dipline.picks import Angles, Picks, Status
from dipline.picks.groupings import DipZone
from dipline.structure import NO_ZONE, set_members, without_structural_dip, zone_members
from dipline.structure.projection import Projection
from dipline.ui.bench import Bench
from dipline.ui.structure.drawing import Series, class_series, set_series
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
class Subject:
    """Nothing in it changes, so another thread can work on it while the user edits."""

    work: Work
    rows: Picks
    switches: Switches
    span_m: tuple[float, float]
    remove_dip: bool
    class_texts: Mapping[str, str]

    @classmethod
    def of(cls, bench: Bench, switches: Switches) -> Self:
        work, viewport, geometry = bench.session.work, bench.viewport, bench.session.geometry
        span_m = (viewport.top_m, viewport.bottom_m) if switches.in_view else (geometry.top_m, geometry.bottom_m)
        texts = {known.name: bench.class_text(known.name) for known in work.classes}
        return cls(work, bench.session.rows, switches, span_m, bench.display.remove_dip, texts)

    @property
    def angles(self) -> Angles:
        return "apparent" if self.work.geometry.orientation.lacks else "true"

    @property
    def removed(self) -> tuple[DipZone, ...]:
        """The zones whose dip is being taken out."""
        return self.work.zones if self.remove_dip and self.angles == "true" else ()

    def picks(self, show: str) -> Picks:
        """As they lie, by depth, and whether or not their angles are known."""
        rows, (kind, _, name) = self.rows, show.partition(":")
        wanted = rows.interpreted | (self.switches.proposals & (rows.status == Status.PROPOSED))
        if self.switches.in_view:
            wanted &= (rows.depth_m >= self.span_m[0]) & (rows.depth_m <= self.span_m[1])
        if show:
            wanted &= (rows.class_name if kind == "class" else rows.group) == (name or "fracture")
        return rows[np.flatnonzero(wanted)]

    def plotted(self, show: str, *, as_they_lie: bool = False) -> "Plotted":
        picks = self.picks(show)
        known = picks[np.flatnonzero(np.isfinite(picks.angles(self.angles)[0]))]
        return Plotted(self, show, known, len(picks) - len(known), () if as_they_lie else self.removed)

    def depth_text(self, depth_m: float, decimals: int = 1) -> str:
        return format_length(depth_m, self.work.geometry.depth_unit, decimals)

    @property
    def span_text(self) -> str:
        return f"{self.depth_text(self.span_m[0]).split()[0]} to {self.depth_text(self.span_m[1])}"


@dataclass(frozen=True, eq=False)
class Plotted:
    """The picks of one plot, all with angles of the subject's kind. `unknown` counts those left out for lack of them."""

    subject: Subject
    show: str
    lying: Picks
    unknown: int
    removed: tuple[DipZone, ...]

    @cached_property
    def picks(self) -> Picks:
        return without_structural_dip(self.lying, self.removed) if self.removed else self.lying

    @cached_property
    def series(self) -> list[Series]:
        subject, weighted = self.subject, self.subject.switches.weighted
        if self.show == BY_SET:
            return set_series(self.picks, subject.work.sets, set_members(self.lying, subject.work.sets), weighted)
        return class_series(self.picks, subject.work.classes, subject.angles, subject.class_texts.__getitem__, weighted)

    @property
    def cautions(self) -> list[str]:
        """Whatever makes this plot other than the whole interpretation as it lies."""
        subject, cautions = self.subject, []
        if subject.angles == "apparent":
            cautions.append("Apparent angles: the log is not oriented.")
        if subject.switches.proposals:
            cautions.append(f"With {(~self.lying.interpreted).sum():,} undecided proposals.")
        if self.removed:
            outside = (zone_members(self.lying.depth_m, self.removed) == NO_ZONE).sum()
            cautions.append(f"Structural dip removed{f', but for {outside:,} in no zone' * bool(outside)}.")
        if self.unknown:
            cautions.append(f"{self.unknown:,} left out: no true dip.")
        if doubtful := self._doubtful:
            cautions.append(f"{doubtful:,} with a doubtful true dip: see their flags.")
        return cautions

    @property
    def _doubtful(self) -> int:
        flagged_m = self.lying.depth_m[self.lying.flag != ""]
        return int((self.subject.work.geometry.orientation.cautions(flagged_m) != "").sum())

    @property
    def empty_text(self) -> str:
        if self.unknown:
            return "None of these picks has a true dip. The flag on each says why."
        where = " in view" * self.subject.switches.in_view
        waiting = not self.subject.switches.proposals and (self.subject.rows.status == Status.PROPOSED).any()
        return f"No picks of this kind{where} yet." + " Accept some proposals, or tick Proposals." * bool(waiting)
