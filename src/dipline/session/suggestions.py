"""Suggested verdicts for an open project. Making them changes nothing, and may be done on another thread."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.image_log import ImageLog
from dipline.picks import Origin, Picks, Status
from dipline.progress import Progress, no_progress
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.suggestions.evidence import IMAGE_COLUMNS, image_evidence, plane_evidence
from dipline.suggestions.learning import NOT_JUDGED, REJECT, Validation, could_pass, learn
from dipline.suggestions.likeness import likeness
from dipline.well import PixelPicks

# These keep a round of learning within a second, however long the well. The nearest to the work in hand are used.
MOST_VERDICTS = 400
MOST_SUGGESTED = 600
_MOST_BULK = 400
# Proposals that were accepted in bulk this near a verdict were probably on screen with it.
_BESIDE_M = 1.0
_MEASURED_AT_ONCE = 32


class Suggestion(NamedTuple):
    """`class_name` is None to reject. `share` is that of the vote, and no probability."""

    class_name: str | None
    share: float


@dataclass(frozen=True, eq=False)
class Suggestions:
    """A suggestion for each of some proposals, by id. There are none unless the validation has passed."""

    validation: Validation = field(default_factory=Validation)
    by_id: Mapping[int, Suggestion] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class ReviewSnapshot:
    """All that suggestions are made from, at one moment. It costs next to nothing to take, and never changes.

    `current`, `above_threshold` and `reviews` are as in `Proposals`, so nothing in a blind interval is among them.
    """

    current: Picks
    above_threshold: Bools
    predictions: PixelPicks
    picks: Picks
    reviews: tuple[Ints, Ints]
    rows: Picks
    adopted_m: Floats
    logs: Mapping[int, ImageLog]

    @classmethod
    def of(cls, session: Session, logs: Mapping[int, ImageLog]) -> "ReviewSnapshot":
        """`logs` are the images that are open, by id."""
        placed, proposals = session.placed, session.proposals
        offered = proposals.current, proposals.above_threshold, proposals.in_pixels
        return cls(*offered, placed.picks, proposals.reviews, session.rows, placed.adopted_m, logs)

    def waiting(self) -> Ints:
        """The rows of `current` that are on show and have no verdict."""
        return np.flatnonzero(np.isin(self.current.id, self.rows.id[self.rows.status == Status.PROPOSED]))

    def plain_verdicts(self, rows: Ints) -> Objects:
        return np.where(self.above_threshold[rows], self.current.class_name[rows], REJECT)

    def verdicts(self) -> tuple[Ints, Objects]:
        """Rows of `current` by depth, and the verdict on each: NOT_JUDGED for one that was accepted in bulk.

        Thinning is no verdict, and where a reference was adopted the verdicts are not the interpreter's.
        """
        pick_ids, prediction_ids = self.reviews
        picks = self.picks.take(_rows_of(self.picks, pick_ids))
        rejected = picks.status == Status.REJECTED
        verdicts = np.where(picks.origin == Origin.ACCEPTED_IN_BULK, NOT_JUDGED, picks.class_name)
        verdicts[rejected] = REJECT
        counts = (picks.status != Status.THINNED) & ~intervals.contains(self.adopted_m, picks.depth_m)
        # Where a proposal was rejected and its feature then picked by hand, the pick says more.
        order = np.flatnonzero(counts)[np.argsort(rejected[counts], kind="stable")]
        rows, firsts = np.unique(_rows_of(self.current, prediction_ids[order]), return_index=True)
        return rows, verdicts[order[firsts]]


class Suggester:
    """Makes suggestions, and remembers what it has measured on each image."""

    def __init__(self) -> None:
        self._measured: dict[int, tuple[ImageLog, dict[tuple[object, ...], Floats]]] = {}

    def suggest(self, snapshot: ReviewSnapshot, focus_m: float, progress: Progress = no_progress) -> Suggestions:
        """Learn from the verdicts so far, and suggest one for each of the waiting proposals nearest `focus_m`."""
        rows, verdicts = _examples(snapshot, focus_m)
        plain = snapshot.plain_verdicts(rows)
        if not could_pass(verdicts, plain):
            return Suggestions()
        waiting = _on_open_images(snapshot, snapshot.waiting())
        waiting = waiting[_nearest(snapshot.current.depth_m[waiting], focus_m, MOST_SUGGESTED)]
        evidence = self._evidence(snapshot, np.append(rows, waiting), progress)
        habits = learn(evidence[: len(rows)], verdicts, plain, progress)
        if not habits.validation.passed:
            return Suggestions(habits.validation)
        suggested, shares = habits.suggest(evidence[len(rows) :], snapshot.plain_verdicts(waiting))
        by_id = {
            key: Suggestion(None if verdict == REJECT else verdict, share)
            for key, verdict, share in zip(
                snapshot.current.id[waiting].tolist(), suggested, shares.tolist(), strict=True
            )
            if verdict != NOT_JUDGED
        }
        return Suggestions(habits.validation, by_id)

    def most_like(
        self, snapshot: ReviewSnapshot, pick: Picks, in_pixels: PixelPicks, progress: Progress = no_progress
    ) -> Ints:
        """The ids of the other waiting proposals, the most like one pick first. The pick is on the first image."""
        waiting = _on_open_images(snapshot, snapshot.waiting())
        others = snapshot.current.take(waiting[snapshot.current.id[waiting] != pick.id[0]])
        both = PixelPicks.join([in_pixels, snapshot.predictions.with_ids(others.id)])
        planes = plane_evidence(Picks.join([pick, others]), _beds(snapshot))
        evidence = np.column_stack([planes, self._on_image(snapshot, both, progress)])
        return others.id[np.argsort(-likeness(evidence[1:], evidence[0]), kind="stable")]

    def _evidence(self, snapshot: ReviewSnapshot, rows: Ints, progress: Progress) -> Floats:
        """The evidence for some rows of `current`, as they were predicted and never as they were corrected."""
        proposals = snapshot.current.take(rows)
        in_pixels = snapshot.predictions.with_ids(proposals.id)
        of_class = proposals.class_name[:, None] == np.unique(proposals.class_name)
        of_network = np.column_stack([proposals.confidence, of_class])
        planes = plane_evidence(proposals, _beds(snapshot))
        return np.column_stack([of_network, planes, self._on_image(snapshot, in_pixels, progress)])

    def _on_image(self, snapshot: ReviewSnapshot, picks: PixelPicks, progress: Progress) -> Floats:
        evidence = np.zeros((len(picks), len(IMAGE_COLUMNS)))
        traces = picks.pixel_traces
        keys = list(zip(*traces.T.tolist(), picks.column_arcs, strict=True))
        for image_id, log in snapshot.logs.items():
            measured_on, measured = self._measured.get(image_id, (None, {}))
            if measured_on is not log:
                measured = {}
                self._measured[image_id] = log, measured
            own = np.flatnonzero(picks.image_id == image_id)
            new = [row for row in own[np.argsort(picks.row[own])].tolist() if keys[row] not in measured]
            for start in range(0, len(new), _MEASURED_AT_ONCE):
                progress(start / len(new))
                rows = new[start : start + _MEASURED_AT_ONCE]
                found = image_evidence(log, traces[rows], picks.column_arcs[rows].tolist())
                measured.update(zip((keys[row] for row in rows), found, strict=True))
            for row in own.tolist():
                evidence[row] = measured[keys[row]]
        return evidence


def take_suggestion(review: Review, proposal: Picks, suggestion: Suggestion) -> None:
    """Give the selected proposal the suggested verdict, as one step of undo."""
    if suggestion.class_name is None:
        review.judge("reject", proposal)
    elif suggestion.class_name == proposal.class_name[0]:
        review.judge("accept", proposal)
    else:
        review.reclassify(review.session.pick_class(suggestion.class_name))


def _examples(snapshot: ReviewSnapshot, focus_m: float) -> tuple[Ints, Objects]:
    """The rows of `current` to learn from and their verdicts, with the bulk accepts that lie among them."""
    rows, verdicts = snapshot.verdicts()
    usable = np.isin(rows, _on_open_images(snapshot, rows))
    depth_m = snapshot.current.depth_m[rows]
    judged = np.flatnonzero(usable & (verdicts != NOT_JUDGED))
    judged = judged[_nearest(depth_m[judged], focus_m, MOST_VERDICTS)]
    beside_m = intervals.union(depth_m[judged, None] + np.array([-_BESIDE_M, _BESIDE_M]))
    in_bulk = np.flatnonzero(usable & (verdicts == NOT_JUDGED) & intervals.contains(beside_m, depth_m))
    in_bulk = in_bulk[:: len(in_bulk) // _MOST_BULK + 1]
    chosen = np.sort(np.append(judged, in_bulk))
    return rows[chosen], verdicts[chosen]


def _on_open_images(snapshot: ReviewSnapshot, rows: Ints) -> Ints:
    """Those rows of `current` whose image is there to be looked at."""
    predictions = snapshot.predictions
    image_ids = predictions.image_id[predictions.id.searchsorted(snapshot.current.id[rows])]
    return rows[np.isin(image_ids, list(snapshot.logs))]


def _beds(snapshot: ReviewSnapshot) -> Picks:
    return snapshot.current.where(snapshot.above_threshold & (snapshot.current.group == "bedding"))


def _nearest(depth_m: Floats, focus_m: float, count: int) -> Ints:
    return np.sort(np.argsort(np.abs(depth_m - focus_m), kind="stable")[:count])


def _rows_of(picks: Picks, ids: Ints) -> Ints:
    """The row of each id in a table that holds them all."""
    by_id = np.argsort(picks.id)
    return by_id[picks.id.searchsorted(ids, sorter=by_id)]
