"""The picks, proposals, wall features and reference of an open project, on the image being worked on."""

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, WallFeature
from dipline.picks.classes import PickClass
from dipline.picks.placing import traces_of
from dipline.session.document import Document
from dipline.well import Interpretation, PlacedProject, Reference, WellImage
from dipline.well.classes import classes_as_named, classes_by_name
from dipline.well.feature_proposals import FeatureProposals, from_confidence
from dipline.well.proposals import Proposals
from dipline.well.references import PlacedReference

DEFAULT_THRESHOLD = 0.5


class ShownTables:
    """The interpreter works on one `image` at a time, and sees the picks of every image on that one.

    It is the part of `Session` that is only read. The session has the tables gathered again after each change.
    """

    rows: Picks
    """By depth, every pick and each unreviewed proposal from `shown_from` up."""
    traces: Floats
    """The trace of each of `rows`, as [picks, 3]."""
    wall_features: tuple[WallFeature, ...]
    """The accepted, edited and manual breakouts and induced fractures, by depth."""
    feature_rows: tuple[WallFeature, ...]
    """By depth, every wall feature and each unreviewed proposal from `shown_from` up."""
    feature_proposals: FeatureProposals
    reference: PlacedReference | None
    """The table of `reference_in_use`, on the project's first image as scores need it."""
    reference_rows: Picks
    """Its picks, on the image being worked on."""
    reference_traces: Floats

    def __init__(self, document: Document) -> None:
        self.document = document
        self.placed = PlacedProject(document.project)
        self._image_id = document.project.picked_image.id
        self.shown_from = self.threshold
        self.revealed_id: int | None = None
        """A weak prediction that is among the rows for as long as it is selected."""
        self.reference_in_use: Reference | None = None
        self._gather_all()

    @property
    def interpretation(self) -> Interpretation:
        return self.document.project.interpretation

    @property
    def proposals(self) -> Proposals:
        return self.placed.proposals

    @property
    def image(self) -> WellImage:
        """The image being worked on. It is the first if undo has taken the chosen one away."""
        images = self.interpretation.images
        return next((image for image in images if image.id == self._image_id and image.framed), images[0])

    @property
    def geometry(self) -> LogGeometry:
        """The frame of the image being worked on."""
        return self.image.frame

    @property
    def threshold(self) -> float:
        """The confidence from which the latest run's predictions count."""
        return self.proposals.runs[-1].threshold if self.proposals.runs else DEFAULT_THRESHOLD

    @property
    def standing(self) -> Bools:
        """The rows that have not been rejected or thinned out."""
        return self.rows.standing

    @property
    def classes(self) -> tuple[PickClass, ...]:
        """The project's classes under the names that rows have for them. One has two if its images name it two ways."""
        return classes_as_named(self.interpretation, self.image)

    def pick_class(self, name: str) -> PickClass:
        """The class that goes by this name, or bedding if it has been renamed, removed or undone."""
        classes = self.interpretation.classes
        return classes_by_name(classes).get(name, classes[0])

    def rows_between(self, top_m: float, bottom_m: float) -> Bools:
        return (self.rows.depth_m >= top_m) & (self.rows.depth_m <= bottom_m)

    def on_image(self, picks: Picks) -> Picks:
        """Picks from `placed` or from a score, as the image being worked on shows them."""
        return self.placed.frames.shown_on(picks, self.image)

    def _set_revealed(self, prediction_id: int | None) -> None:
        current = self.proposals.current
        changed = (current.id == self.revealed_id) | (current.id == prediction_id)
        self.revealed_id = prediction_id
        self._gather_rows_around(current.depth_m[changed])

    def _gather_all(self) -> None:
        self._gather_rows()
        self._gather_features()
        self._place_reference(self.reference_in_use.table_id if self.reference_in_use else None)

    def _gather_features(self) -> None:
        judged = self.placed.features_on(self.interpretation.features, self.image)
        self.wall_features = tuple(feature for feature in judged if feature.interpreted)
        self.feature_proposals = FeatureProposals.of(self.placed, self.image)
        offered = from_confidence(self.feature_proposals.undecided, self.shown_from)
        self.feature_rows = tuple(sorted(judged + offered, key=lambda feature: (feature.top_m, feature.id)))

    def _gather_rows(self) -> None:
        self.rows = self._rows_within(-np.inf, np.inf)
        self.traces = traces_of(self.rows)

    def _gather_rows_around(self, depth_m: Floats) -> None:
        """Renew the rows from the least of these depths to the greatest. No others can have changed."""
        if len(depth_m):
            ends_m = depth_m.min(), depth_m.max()
            stale, fresh = _depth_slice(self.rows, *ends_m), self._rows_within(*ends_m)
            self.rows = self.rows.replaced(stale, fresh)
            self.traces = np.concatenate([self.traces[: stale.start], traces_of(fresh), self.traces[stale.stop :]])

    def _rows_within(self, top_m: float, bottom_m: float) -> Picks:
        picks = self.placed.picks[_depth_slice(self.placed.picks, top_m, bottom_m)]
        within = _depth_slice(self.proposals.current, top_m, bottom_m)
        current = self.proposals.current[within]
        offered = (current.confidence >= self.shown_from) | (current.id == self.revealed_id)
        offered &= ~self.proposals.has_verdict[within]
        offered &= ~intervals.contains(self.placed.poor_m, current.depth_m)
        return self.on_image(Picks.join([picks, current.where(offered)]).sorted_by("depth_m"))

    def _place_reference(self, table_id: int | None) -> None:
        """Use the reference with this table, or else the latest."""
        self.reference_in_use = chosen = self.interpretation.reference_or_latest(table_id)
        self.reference = None if chosen is None else self.placed.reference(chosen)
        self.reference_rows = self.on_image(self.reference.picks if self.reference else Picks.of())
        self.reference_traces = traces_of(self.reference_rows)


def _depth_slice(by_depth: Picks, top_m: float, bottom_m: float) -> slice:
    return slice(np.searchsorted(by_depth.depth_m, top_m, "left"), np.searchsorted(by_depth.depth_m, bottom_m, "right"))
