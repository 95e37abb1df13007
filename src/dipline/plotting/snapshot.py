"""A well at one moment, which is all that a track, a figure or the report draws from."""

import math
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, WallFeature
from dipline.picks.classes import PickClass
from dipline.picks.interpreted_well import InterpretedWell
from dipline.picks.placing import traces_of
from dipline.plotting.display import ShownImage
from dipline.scoring import Agreement
from dipline.session.session import Session
from dipline.structure.counting import counted_depths_m, reviewed_depths_m
from dipline.structure.density import FractureDensity
from dipline.units import format_length
from dipline.well import Interpretation, PlacedProject, Project, Reference, WellImage
from dipline.well.classes import classes_as_named
from dipline.well.references import PlacedReference

_T = TypeVar("_T")
_MOST_KEPT = 32


@dataclass(frozen=True, eq=False)
class WellSnapshot:
    """Nothing in it changes, so another thread may draw it while the user goes on editing."""

    path: Path
    """The project's file."""
    project: Project
    placed: PlacedProject
    image: WellImage
    """The image on which `rows`, `traces` and `wall_features` have their azimuths."""
    rows: Picks
    """The picks and proposals that may be drawn, by depth."""
    traces: Floats
    """Those of `rows`."""
    wall_features: tuple[WallFeature, ...]
    reference_in_use: Reference | None
    open_images: Mapping[int, ShownImage]
    """By id. An image whose file was not found, or was not needed, is absent."""

    @classmethod
    def of_session(cls, session: Session, open_images: Mapping[int, ShownImage]) -> Self:
        """The well as the window shows it. No table is copied, so this is quick enough for every frame."""
        # An edit replaces the attributes of these two objects, but never changes the tables that they hold.
        placed = copy(session.placed)
        placed.proposals = copy(placed.proposals)
        return cls(
            session.document.path,
            session.document.project,
            placed,
            session.image,
            session.rows,
            session.traces,
            session.wall_features,
            session.reference_in_use,
            dict(open_images),
        )

    @classmethod
    def of_project(cls, path: Path, project: Project, image: WellImage, open_images: Mapping[int, ShownImage]) -> Self:
        """The well in a project that was read from a file, with the reference that the window last used."""
        placed = PlacedProject(project)
        on_first_image = Picks.join([placed.picks, placed.undecided]).sorted_by("depth_m")
        rows = placed.frames.shown_on(on_first_image, image)
        reference = project.interpretation.reference_or_latest(project.record.view.get("reference"))
        features = placed.wall_features(image)
        return cls(path, project, placed, image, rows, traces_of(rows), features, reference, dict(open_images))

    def is_of(self, session: Session, open_images: Mapping[int, ShownImage]) -> bool:
        """Whether nothing has changed since `of_session` gave this snapshot."""
        return (
            self.project is session.document.project
            and self.placed.project is session.placed.project
            and self.rows is session.rows
            and self.wall_features is session.wall_features
            and self.reference_in_use is session.reference_in_use
            and self.path == session.document.path
            and self.open_images == open_images
        )

    def as_delivered(self, include_proposed: bool) -> Self:
        """The snapshot whose rows are only the interpretation, and perhaps the undecided proposals."""
        rows = self.interpreted
        if include_proposed:
            undecided = self.placed.frames.shown_on(self.placed.undecided, self.image)
            rows = Picks.join([rows, undecided]).by_depth()
        return replace(self, rows=rows, traces=traces_of(rows))

    @property
    def name(self) -> str:
        """The well's name, or else its project's."""
        return self.project.well_name or self.path.stem

    @property
    def interpretation(self) -> Interpretation:
        return self.project.interpretation

    @property
    def geometry(self) -> LogGeometry:
        return self.image.frame

    @cached_property
    def classes(self) -> tuple[PickClass, ...]:
        """The project's classes, under the names that `rows` have for them."""
        return classes_as_named(self.interpretation, self.image)

    @cached_property
    def greatest_amplitude_m(self) -> float:
        """How far above and below its depth any of the traces reaches."""
        squared_m2 = self.traces[:, 1] ** 2 + self.traces[:, 2] ** 2
        return float(np.sqrt(np.fmax.reduce(squared_m2, initial=0)))

    @cached_property
    def interpreted(self) -> Picks:
        """The accepted, edited and manual picks, by depth."""
        return self.rows.where(self.rows.interpreted)

    @cached_property
    def shows_true_dips(self) -> bool:
        """Whether dips are drawn as true. They are apparent unless the log is oriented and some pick has a true dip."""
        return self.geometry.orientation.lacks is None and (not len(self.rows) or self.rows.has("true"))

    @cached_property
    def interpreted_well(self) -> InterpretedWell:
        """The finished work as exports take it, with each pick on its own image."""
        return self.placed.interpreted_well(self.name)

    @cached_property
    def as_shown(self) -> InterpretedWell:
        """The well whose picks are `rows`, proposals among them. It copies no table, so an edit can afford it."""
        return self.placed.well_with(self.name, self.rows, self.image, self.wall_features)

    def worked_out_near(
        self,
        key: Hashable,
        span_m: tuple[float, float],
        reach_m: float,
        work_out: Callable[[InterpretedWell, float, float], _T],
    ) -> _T:
        """What `work_out` makes of the picks within reach of two depths, which it is given and which hold `span_m`.

        An edit then costs the same in a long well as in a short one. The result is kept while the view stays near, and
        serves every track that asks with the same `key`.
        """
        block_m = 2.0 ** math.ceil(math.log2(max(span_m[1] - span_m[0], 1.0)))
        top_m = block_m * math.floor(span_m[0] / block_m)
        bottom_m = block_m * math.ceil(span_m[1] / block_m)
        full_key = (key, top_m, bottom_m, reach_m)
        result: _T | None = self._worked_out.get(full_key)
        if result is None:
            first, stop = self.rows.depth_m.searchsorted([top_m - reach_m, bottom_m + reach_m])
            result = work_out(replace(self.as_shown, picks=self.rows[first:stop]), top_m, bottom_m)
            if len(self._worked_out) >= _MOST_KEPT:
                self._worked_out.clear()
            self._worked_out[full_key] = result
        return result

    @cached_property
    def _worked_out(self) -> dict[Hashable, Any]:
        return {}

    @cached_property
    def reviewed_m(self) -> Floats:
        """[spans, (top_m, bottom_m)]: the logged depths that are finished and not poor, or are crushed."""
        return reviewed_depths_m(self.as_shown)

    @cached_property
    def counted_m(self) -> Floats:
        """[spans, (top_m, bottom_m)]: the depths at which fractures can be counted."""
        return counted_depths_m(self.as_shown)

    @cached_property
    def density(self) -> FractureDensity:
        return FractureDensity.of(self.rows, self.counted_m)

    @cached_property
    def reference(self) -> PlacedReference | None:
        """The table of `reference_in_use`, as scores need it."""
        return None if self.reference_in_use is None else self.placed.reference(self.reference_in_use)

    def read_agreement(self) -> tuple[Agreement | None, str]:
        """The signed agreement if there is one, and why it cannot be read if it is damaged."""
        text = self.project.record.agreement
        try:
            return Agreement.from_text(text) if text else None, ""
        except DiplineError as error:
            return None, str(error)

    def length_text(self, length_m: float, decimals: int = 2) -> str:
        """A length or depth in the log's depth unit, or a dash if it is not known."""
        return format_length(length_m, self.geometry.depth_unit, decimals) if np.isfinite(length_m) else "–"

    def span_text(self, top_m: float, bottom_m: float, decimals: int = 2) -> str:
        """Such as "1500.00 to 1502.40 m"."""
        top = self.length_text(top_m, decimals).removesuffix(f" {self.geometry.depth_unit}")
        return f"{top} to {self.length_text(bottom_m, decimals)}"
