"""All that a project holds about its well."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log.log import HighIs
from dipline.picks import Origin, Picks, Status
from dipline.well.frames import Frames
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit, Interpretation
from dipline.well.pixels import PixelFeature, PixelPicks, RowSpans


def time_now() -> str:
    """The time in UTC, as a project records it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, eq=False)
class Run:
    """What one model predicted on one image. It only grows, while the model is running.

    `rows` are the intervals that it has covered, and `trained_rows` those that the model had learned from.
    `high_is` is how the image was drawn for the model, which decided its dark and bright classes.
    """

    id: int
    image_id: int
    high_is: HighIs
    model_name: str
    model_sha256: str
    threshold: float
    started: str = field(default_factory=time_now)
    trained_rows: Floats = field(default_factory=intervals.union)
    rows: Floats = field(default_factory=intervals.union)
    predictions: PixelPicks = field(default_factory=PixelPicks.empty)

    def grown(self, rows: Floats, predictions: PixelPicks, ids: Ints) -> "Run":
        """The run once it has covered more rows, and its predictions there have been given these ids."""
        numbered = predictions.changed(id=ids, status=Status.PROPOSED, origin=Origin.PREDICTED)
        every = PixelPicks.join([self.predictions, numbered])
        return replace(self, rows=intervals.union(self.rows, rows), predictions=every)


@dataclass(frozen=True, eq=False)
class FeatureRun:
    """The breakouts and induced fractures that a detector proposed in some `rows` of one image. It never changes."""

    id: int
    image_id: int
    detector: str
    threshold: float
    rows: Floats
    predictions: tuple[PixelFeature, ...]
    started: str = field(default_factory=time_now)


@dataclass(frozen=True, eq=False)
class FinishedBlind:
    """A blind interval as it stood just before the reveal. `picks` are the interpretation and thinned beds there."""

    id: int
    spans: RowSpans
    poor: RowSpans
    picks: PixelPicks


@dataclass(frozen=True, eq=False)
class ReviewRecord:
    """What undo must not touch.

    `blind` are the intervals that were reserved, and `seen` those where proposals or a reference have been on show.
    `paths` lists, for each file's fingerprint, where to look for it: first relative to the project.
    It also lists the surveys that were given, so that no output replaces one.
    `removed_images` keeps the frames of images that undo took away. `identity` is shared by a project's copies.
    """

    next_id: int = 0
    paths: Mapping[str, list[str]] = field(default_factory=dict)
    view: Mapping[str, Any] = field(default_factory=dict)
    agreement: str = ""
    scores_seen: bool = False
    blind: RowSpans = field(default_factory=dict)
    seen: RowSpans = field(default_factory=dict)
    removed_images: tuple[WellImage, ...] = ()
    last_edited: str = ""
    identity: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True, eq=False)
class Project:
    """`history[:position]` has been done and the rest undone. A stored edit stays as bytes until it is needed.

    `tables` holds the imported references by id.
    """

    interpretation: Interpretation
    record: ReviewRecord = field(default_factory=ReviewRecord)
    runs: tuple[Run, ...] = ()
    finished_blind: tuple[FinishedBlind, ...] = ()
    tables: Mapping[int, Picks] = field(default_factory=dict)
    history: Sequence[Edit | bytes] = ()
    position: int = 0
    feature_runs: tuple[FeatureRun, ...] = ()

    @property
    def well_name(self) -> str:
        return self.interpretation.header.well

    @property
    def frames(self) -> Frames:
        return Frames(self.interpretation.images, self.record.removed_images)

    @property
    def geometry_by_image(self) -> dict[str, LogGeometry]:
        """Each image's frame by its label, as an export takes them."""
        return {image.label: image.frame for image in self.interpretation.images}

    @property
    def runs_in_use(self) -> list[Run]:
        """The runs, less those on an image that undo has taken away."""
        image_ids = {image.id for image in self.interpretation.images}
        return [run for run in self.runs if run.image_id in image_ids]

    @property
    def feature_runs_in_use(self) -> list[FeatureRun]:
        """The runs for wall features, less those on an image that undo has taken away."""
        image_ids = {image.id for image in self.interpretation.images}
        return [run for run in self.feature_runs if run.image_id in image_ids]

    @property
    def picked_image(self) -> WellImage:
        """The image that the project stands for: the one last run on, or else the one with most picks."""
        if runs := self.runs_in_use:
            return self.frames[runs[-1].image_id]
        picks = self.interpretation.picks
        if not len(picks) and (feature_runs := self.feature_runs_in_use):
            return self.frames[feature_runs[-1].image_id]
        return max(self.interpretation.images, key=lambda image: np.count_nonzero(picks.image_id == image.id))
