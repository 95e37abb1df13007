"""Suggested verdicts for an open project. Making them changes nothing, and may be done on another thread."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.image_log import ImageLog
from dipline.picks import Origin, Picks, Status
from dipline.picks.placing import traces_of
from dipline.progress import Progress, no_progress
from dipline.session.session import Session
from dipline.suggestions.evidence import IMAGE_COLUMNS, image_evidence, plane_evidence
from dipline.suggestions.learning import NOT_JUDGED, REJECT, Validation, could_pass, learn
from dipline.suggestions.likeness import likeness
from dipline.well.frames import Frames

# These keep a round of learning quick, however long the well. The nearest to the work in hand are used.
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
    picks: Picks
    reviews: tuple[Ints, Ints]
    rows: Picks
    adopted_m: Floats
    frames: Frames
    logs: Mapping[int, ImageLog]

    @classmethod
    def of(cls, session: Session, logs: Mapping[int, ImageLog]) -> "ReviewSnapshot":
        """`logs` are the images that are open, by id."""
        placed, proposals = session.placed, session.proposals
        return cls(
            current=proposals.current,
            above_threshold=proposals.above_threshold,
            picks=placed.picks,
            reviews=proposals.reviews,
            rows=session.rows,
            adopted_m=placed.adopted_m,
            frames=placed.frames,
            logs=logs,
        )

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
        self._measured: WeakKeyDictionary[ImageLog, dict[tuple[object, ...], Floats]] = WeakKeyDictionary()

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

    def most_like(self, snapshot: ReviewSnapshot, pick_id: int, progress: Progress = no_progress) -> Ints:
        """The ids of the other waiting proposals, the most like one pick or proposal first."""
        pick = Picks.join([table.where(table.id == pick_id) for table in (snapshot.picks, snapshot.current)])[:1]
        waiting = _on_open_images(snapshot, snapshot.waiting())
        others = snapshot.current.take(waiting[snapshot.current.id[waiting] != pick_id])
        both = Picks.join([pick, others])
        evidence = np.column_stack([plane_evidence(both, _beds(snapshot)), self._on_images(snapshot, both, progress)])
        return others.id[np.argsort(-likeness(evidence[1:], evidence[0]), kind="stable")]

    def _evidence(self, snapshot: ReviewSnapshot, rows: Ints, progress: Progress) -> Floats:
        """The evidence for some rows of `current`, as they were predicted and never as they were corrected."""
        proposals = snapshot.current.take(rows)
        of_class = proposals.class_name[:, None] == np.unique(proposals.class_name)
        planes = plane_evidence(proposals, _beds(snapshot))
        return np.column_stack([proposals.confidence, of_class, planes, self._on_images(snapshot, proposals, progress)])

    def _on_images(self, snapshot: ReviewSnapshot, picks: Picks, progress: Progress) -> Floats:
        """What each pick's own image shows along it."""
        evidence = np.zeros((len(picks), len(IMAGE_COLUMNS)))
        frames = snapshot.frames
        for image_id, log in snapshot.logs.items():
            rows = np.flatnonzero(picks.image == frames[image_id].label)
            own = frames.carry(picks.take(rows), frames.first, frames[image_id])
            evidence[rows] = self._on_image(log, own, progress)
        return evidence

    def _on_image(self, log: ImageLog, picks: Picks, progress: Progress) -> Floats:
        measured = self._measured.setdefault(log, {})
        traces = log.geometry.to_pixel_traces(traces_of(picks))
        seen = [arcs and log.geometry.to_column_arcs(arcs) for arcs in picks.arcs]
        keys = list(zip(*traces.T.tolist(), seen, strict=True))
        new = [row for row in np.argsort(traces[:, 0]).tolist() if keys[row] not in measured]
        for start in range(0, len(new), _MEASURED_AT_ONCE):
            progress(start / len(new))
            rows = new[start : start + _MEASURED_AT_ONCE]
            found = image_evidence(log, traces[rows], [seen[row] for row in rows])
            measured.update(zip((keys[row] for row in rows), found, strict=True))
        return np.reshape([measured[key] for key in keys], (-1, len(IMAGE_COLUMNS)))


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
    labels = [snapshot.frames[image_id].label for image_id in snapshot.logs]
    return rows[np.isin(snapshot.current.image[rows], labels)]


def _beds(snapshot: ReviewSnapshot) -> Picks:
    return snapshot.current.where(snapshot.above_threshold & (snapshot.current.group == "bedding"))


def _nearest(depth_m: Floats, focus_m: float, count: int) -> Ints:
    return np.sort(np.argsort(np.abs(depth_m - focus_m), kind="stable")[:count])


def _rows_of(picks: Picks, ids: Ints) -> Ints:
    """The row of each id in a table that holds them all."""
    by_id = np.argsort(picks.id)
    return by_id[picks.id.searchsorted(ids, sorter=by_id)]
