"""All that a project holds."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from dipline.edits import Edit, Work
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks
from dipline.picks.placing import regauged, regauged_depths


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Picks that never change, with the depths they speak for and the geometry that the log had when they were made."""

    id: int
    geometry: LogGeometry
    spans_m: Floats
    picks: Picks

    def on(self, geometry: LogGeometry) -> Self:
        """The same curves on the image, under today's geometry."""
        spans_m = regauged_depths(self.spans_m, self.geometry, geometry)
        # By the same arithmetic as the spans, so that a pick on the very end of one stays in it.
        depth_m = regauged_depths(self.picks.depth_m, self.geometry, geometry)
        picks = regauged(self.picks, self.geometry, geometry).changed(depth_m=depth_m)
        return replace(self, geometry=geometry, spans_m=spans_m, picks=picks)


@dataclass(frozen=True, eq=False)
class FinishedBlind(Snapshot):
    """A blind interval as it stood just before the reveal. `picks` are the interpretation there."""

    poor_m: Floats
    thinned: Picks

    def on(self, geometry: LogGeometry) -> Self:
        poor_m = regauged_depths(self.poor_m, self.geometry, geometry)
        return replace(super().on(geometry), poor_m=poor_m, thinned=regauged(self.thinned, self.geometry, geometry))

    @property
    def scored_m(self) -> Floats:
        return intervals.subtract(self.spans_m, self.poor_m)


@dataclass(frozen=True, eq=False)
class Run(Snapshot):
    """What one model predicted. It only grows, while the model is running.

    `trained_m` are the depths of this well that the model had learned from.
    """

    model_name: str
    model_sha256: str
    threshold: float
    image: str
    started: str
    trained_m: Floats = field(default_factory=intervals.union)

    def on(self, geometry: LogGeometry) -> Self:
        return replace(super().on(geometry), trained_m=regauged_depths(self.trained_m, self.geometry, geometry))


@dataclass(frozen=True, eq=False)
class Records:
    """What undo must not touch. Depths are kept as rows of the first image, so that they follow a corrected geometry.

    `paths` lists, for each file's fingerprint, where to look for it: first relative to the project.
    `identity` is shared by a project's copies.
    """

    well: str = ""
    next_id: int = 0
    paths: Mapping[str, list[str]] = field(default_factory=dict)
    view: Mapping[str, Any] = field(default_factory=dict)
    agreement: str = ""
    scores_seen: bool = False
    blind_rows: Floats = field(default_factory=intervals.union)
    seen_rows: Floats = field(default_factory=intervals.union)
    identity: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True, eq=False)
class Contents:
    """`history[:position]` has been done and the rest undone. A stored edit stays text until it is needed.

    `tables` holds the imported references by id.
    """

    work: Work
    records: Records = field(default_factory=Records)
    runs: tuple[Run, ...] = ()
    blind: tuple[FinishedBlind, ...] = ()
    tables: Mapping[int, Picks] = field(default_factory=dict)
    history: Sequence[Edit | str] = ()
    position: int = 0
