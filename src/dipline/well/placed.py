"""A project in depths and dips."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Picks, WallFeature
from dipline.picks.interpreted_well import InterpretedWell
from dipline.well.classes import classes_as_named
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit, Reference
from dipline.well.pixels import PixelFeature, PixelPicks
from dipline.well.project import Project
from dipline.well.proposals import Proposals
from dipline.well.references import PlacedReference, place_reference
from dipline.well.unmeasured import unmeasured_depths_m


class PlacedProject:
    """A project's picks and intervals, placed in the well: turned from pixels into depths and dips.

    So that picks from different images can be compared, the tables here all have the apparent azimuths and diameters
    of the first image. `on_own_images` gives each pick those of its own.
    """

    picks: Picks
    """The verdicts and hand-made picks, by depth."""
    proposals: Proposals
    reviewed_m: Floats
    poor_m: Floats
    unmeasured_m: Floats
    adopted_m: Floats
    crushed_m: Floats
    blind_m: Floats
    hidden_m: Floats
    """The blind intervals that are not finished, or every depth while `is_withheld`."""
    is_withheld = False
    """Whether proposals and references wait unseen, until the interpreter has said if blind intervals are wanted."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._place_all()

    def follow_edit(self, project: Project, edit: Edit) -> Floats | None:
        """Take the project as an edit has left it. Returns the depths that changed, or None if any may have."""
        self.project = project
        if edit.after.keys() & {"images", "classes"}:
            self._place_all()
            return None
        if edit.after:
            self._place_intervals()
        removed_m = self.picks.depth_m[self.picks.has_id(edit.removed.id)]
        added = self.frames.place(edit.added, self.frames.first)
        self.picks = self.picks.spliced("depth_m", edit.removed.id, added)
        touched_m = self.proposals.update(edit.removed.id, added)
        return None if "poor" in edit.after else np.concatenate([removed_m, added.depth_m, touched_m])

    def follow_run(self, project: Project) -> None:
        """Take the project after its latest run has grown."""
        self.project = project
        self.proposals = self.proposals.extended(project, self.picks)

    def follow_record(self, project: Project) -> None:
        """Take the project after a run has begun, or a blind interval has been reserved or finished."""
        self.project = project
        self._place_intervals()
        self.proposals = Proposals(project, self.picks, self.hidden_m)

    @property
    def unfinished_blind_m(self) -> Floats:
        """The hidden depths, less those that are only withheld."""
        return intervals.intersect(self.hidden_m, self.blind_m) if self.is_withheld else self.hidden_m

    @property
    def interpreted(self) -> Picks:
        """The accepted, edited and manual picks, by depth."""
        return self.picks.where(self.picks.interpreted)

    @property
    def undecided(self) -> Picks:
        """The proposals at their run's threshold that have no verdict, outside poor image and blind intervals."""
        current = self.proposals.current
        poor = intervals.contains(self.poor_m, current.depth_m)
        return current.where(self.proposals.above_threshold & ~self.proposals.has_verdict & ~poor)

    def in_pixels(self, ids: Ints) -> PixelPicks:
        """The picks and proposals with these ids, in that order."""
        picks = self.project.interpretation.picks
        is_pick = np.isin(ids, picks.id)
        if is_pick.all():
            return picks.with_ids(ids)
        found = PixelPicks.join([picks.with_ids(ids[is_pick]), self.proposals.in_pixels.with_ids(ids[~is_pick])])
        return found.sorted_by("id").with_ids(ids)

    def on_own_images(self, picks: Picks) -> Picks:
        """Some of the project's picks or proposals, each with the apparent azimuth and diameter of its own image."""
        if len(self.project.interpretation.images) == 1:
            return picks
        return self.frames.place(self.in_pixels(picks.id))

    def well_for_export(self, unnamed: str, include_proposed: bool, advice: str) -> InterpretedWell:
        """As `interpreted_well`, but it always has picks. `advice` says how to ask for the proposals."""
        well = self.interpreted_well(unnamed, include_proposed)
        if len(well.picks):
            return well
        undecided = self.undecided
        message = "There is nothing to export: no pick has been accepted, edited or made by hand."
        if len(undecided):
            message += f" {len(undecided):,} proposals have no verdict yet: review them, or {advice}."
        raise DiplineError(message)

    def interpreted_well(self, unnamed: str, include_proposed: bool = False) -> InterpretedWell:
        """The finished work, and perhaps the undecided proposals. A well with no name is given `unnamed`."""
        image = self.project.picked_image
        picks = Picks.join([self.interpreted, self.undecided]).by_depth() if include_proposed else self.interpreted
        return self.well_with(unnamed, self.on_own_images(picks), image, self.wall_features(image))

    def well_with(
        self, unnamed: str, picks: Picks, image: WellImage, wall_features: tuple[WallFeature, ...]
    ) -> InterpretedWell:
        """The well as one of its images shows it, with these picks and wall features."""
        interpretation = self.project.interpretation
        return InterpretedWell(
            replace(interpretation.header, well=self.project.well_name or unnamed),
            picks,
            image.frame,
            self.project.geometry_by_image,
            wall_features,
            classes_as_named(interpretation, image),
            interpretation.attribute_lists,
            interpretation.sets,
            interpretation.zones,
            interpretation.intervals,
            self.reviewed_m,
            self.poor_m,
            self.crushed_m,
            tuple(each.label for each in interpretation.images if not each.high_is_known),
            self.unmeasured_m,
        )

    def wall_features(self, on: WellImage) -> tuple[WallFeature, ...]:
        """The accepted, edited and manual breakouts and induced fractures by depth, with their azimuths on an image."""
        return tuple(each for each in self.features_on(self.project.interpretation.features, on) if each.interpreted)

    def features_on(self, features: Iterable[PixelFeature], on: WellImage) -> tuple[WallFeature, ...]:
        """Some wall features by depth, with their azimuths on an image. Each is placed once while the frames stay."""
        known = self._placed_features.setdefault(on, {})
        placed = [known.get(each) or known.setdefault(each, self.frames.place_feature(each, on)) for each in features]
        return tuple(sorted(placed, key=lambda feature: (feature.top_m, feature.id)))

    def reference(self, reference: Reference) -> PlacedReference:
        """One of the project's references, without its picks in unfinished blind intervals."""
        return place_reference(reference, self.project.tables[reference.table_id], self.frames, self.hidden_m)

    def _place_all(self) -> None:
        self.frames = self.project.frames
        self._placed_features: dict[WellImage, dict[PixelFeature, WallFeature]] = {}
        self.picks = self.frames.place(self.project.interpretation.picks, self.frames.first).sorted_by("depth_m")
        self.follow_record(self.project)

    def _place_intervals(self) -> None:
        interpretation, depths_m = self.project.interpretation, self.frames.depths_m
        self.poor_m = depths_m(interpretation.poor)
        self.unmeasured_m = unmeasured_depths_m(interpretation.images)
        # Intervals on two images can come to overlap when the depths of one are corrected.
        self.reviewed_m = intervals.subtract(depths_m(interpretation.reviewed), self.poor_m)
        self.adopted_m = depths_m(interpretation.adopted)
        self.crushed_m = depths_m(interpretation.crushed)
        self.blind_m = depths_m(self.project.record.blind)
        finished_m = intervals.union(*(depths_m(done.spans) for done in self.project.finished_blind))
        # Widened, so that rounding leaves no sliver hidden beside a part that is finished.
        self.hidden_m = intervals.subtract(self.blind_m, intervals.widened(finished_m))
        if self.is_withheld:
            self.hidden_m = intervals.widened(
                intervals.union(*(image.frame.logged_m for image in interpretation.images))
            )
