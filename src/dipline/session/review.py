"""What the interpreter does to the selection, and the order in which picks come up."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, to_traces
from dipline.picks import Origin, Picks, Status, WallFeature
from dipline.picks.classes import PickClass
from dipline.picks.placing import TWISTED_FLAG
from dipline.session.drawing import NewPick
from dipline.session.likely_misses import MissTour
from dipline.session.session import Session
from dipline.well import Edit, PixelPicks, WellImage, verdicts
from dipline.well.adoption import adoption
from dipline.well.bed_trend import beds_on_trend
from dipline.well.feature_proposals import change_feature, delete_feature
from dipline.well.frames import feature_to_pixels, source_arcs
from dipline.well.interval_edits import IntervalState, mark_interval
from dipline.well.same_feature import close_pairs
from dipline.well.thinning import surplus_beds

Order = Literal["depth", "least certain", "priority"]
Verdict = Literal["accept", "reject"]

# Thin beds may lie closer than two picks of one feature do, so only a trace this near another would duplicate it.
_DUPLICATE_M = 0.005
# Nudged traces are rounded to this share of a row. The history of many nudges then takes half the room.
_NUDGE_GRAIN_ROWS = 2.0**-24
_LATEST_VERDICTS = 10


class Review:
    """Its methods take `rows` of the session, and traces on the image being worked on."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.order: Order = "depth"
        self.priority: Callable[[Picks], Floats] | None = None
        """For the order "priority": a number for each of some rows. The highest comes first, and NaN last.

        It is asked at every step, so it must be quick. Without it, that order is by depth.
        """
        self.pen: PickClass | None = None
        """The class that the interpreter has chosen for the next new pick, if any."""
        self.miss_tour = MissTour(session)
        self._latest_ids: deque[int] = deque(maxlen=_LATEST_VERDICTS)

    @property
    def latest_verdicts(self) -> Picks:
        """The last few picks that were accepted, classed or drawn one at a time and still stand, oldest first."""
        rows = self.session.rows
        latest = rows.where(np.isin(rows.id, self._latest_ids) & rows.interpreted)
        return latest[np.argsort([self._latest_ids.index(pick_id) for pick_id in latest.id]).astype(int)]

    def step(self, by: Literal[1, -1], among: Bools, from_m: float) -> bool:
        """Select the next or previous of these rows in the queue's order. With no pick selected, start at `from_m`."""
        rows, queue = self.session.rows, self._queue()
        places = np.flatnonzero(self.session.selected_rows[queue])
        if len(places):
            queue = queue[places[-1] + 1 :] if by > 0 else queue[: places[0]]
        elif self.order == "depth":
            queue = queue[by * (rows.depth_m - from_m) >= 0]
        queue = queue[among[queue]][::by]
        if len(queue):
            self.session.select(rows.id[queue[:1]])
        return bool(len(queue))

    def to_next_proposal(self, from_m: float) -> bool:
        """Select the next proposal, going back for any that were skipped. False if there is none."""
        proposed = self.session.rows.status == Status.PROPOSED
        # Priorities change with each verdict, so the place of the last pick in the queue says nothing.
        if self.order != "priority" and self.step(1, proposed, from_m):
            return True
        queue = self._queue()
        self.session.select(self.session.rows.id[queue[proposed[queue]][:1]])
        return bool(proposed.any())

    def judge(self, verdict: Verdict, rows: Picks, in_bulk: bool = False) -> None:
        """Accept or reject. Several picks at once are always accepted in bulk."""
        self.session.do(self._verdict(verdict, rows, in_bulk or len(rows) > 1))
        self._note_verdict(rows.id)

    def accept_trend(self, top_m: float, bottom_m: float) -> int:
        """Accept in bulk the beds there that follow their neighbours' trend, and return how many those were."""
        session = self.session
        beds = session.rows.where(
            beds_on_trend(session.rows, session.threshold) & session.rows_between(top_m, bottom_m)
        )
        session.do(self._verdict("accept", beds, in_bulk=True))
        return len(beds)

    def reclassify(self, pick_class: PickClass) -> None:
        self._note_verdict(self.session.selected)
        self.session.do(verdicts.reclassify(self._in_pixels(self.session.selection), pick_class, self._predictions))

    def annotate(self, rows: Picks, **columns: Any) -> None:
        """Set the aperture, quality or note."""
        self.session.do(verdicts.annotate(self._in_pixels(rows), self._predictions, **columns))

    def describe(self, rows: Picks, codes: Mapping[str, str]) -> None:
        """Give picks a code from each of some attribute lists, by name. "" takes a code away."""
        for name, code in codes.items():
            rows = rows.with_attribute(name, code)
        self.session.do(verdicts.describe(self._in_pixels(rows), self._predictions, rows.attributes))

    def set_arcs(self, rows: Picks, seen: Arcs) -> None:
        """Say at which azimuths the picks are seen. With no arcs, they are whole."""
        session, picks = self.session, self._in_pixels(rows)
        frames = session.placed.frames
        column_arcs: list[Arcs] = []
        for row, image_id in enumerate(picks.image_id.tolist()):
            own = frames.carry(rows[row : row + 1].changed(arcs=seen), session.image, frames[image_id])
            column_arcs.extend(source_arcs(own.arcs, picks.pixel_traces[[row]], frames[image_id].frame))
        session.do(verdicts.annotate(picks, self._predictions, column_arcs=column_arcs))

    def reshape(self, rows: Picks, traces: Floats, verb: str = "Move") -> None:
        """Lay picks along other traces. They are then picks on the image being worked on, wherever they were made."""
        self._reshape(rows, self.session.geometry.to_source_traces(traces), verb)

    def nudge(self, depth_m: float = 0.0, dip_deg: float = 0.0, azimuth_deg: float = 0.0) -> None:
        """Move the selection a little. For a wall feature, `dip_deg` moves each edge outward."""
        if (feature := self.session.selected_feature) is not None:
            moved = replace(
                feature,
                top_m=feature.top_m + depth_m,
                bottom_m=feature.bottom_m + depth_m,
                azimuth_deg=(feature.azimuth_deg + azimuth_deg) % 360,
                width_deg=min(max(feature.width_deg + 2 * dip_deg, 0.0), 180.0),
            )
            self.change_feature(moved)
            return
        rows = self.session.selection
        dips_deg = np.clip(rows.apparent_dip_deg + dip_deg, 0, STEEPEST_DIP_DEG)
        traces = to_traces(rows.depth_m + depth_m, dips_deg, rows.apparent_azimuth_deg + azimuth_deg, rows.diameter_m)
        grains = np.rint(self.session.geometry.to_source_traces(traces) / _NUDGE_GRAIN_ROWS)
        self._reshape(rows, grains * _NUDGE_GRAIN_ROWS, "Nudge")

    def add(self, trace: Floats, pick_class: PickClass | None = None, image: WellImage | None = None) -> None:
        """Add a whole hand-made pick, by default a bed. The trace is on `image`, or else on the one being worked on."""
        session = self.session
        self.add_pick(NewPick(trace, pick_class or session.interpretation.classes[0]), image or session.image)

    def add_pick(self, new: NewPick, image: WellImage) -> None:
        """Add a pick on an image, and select it."""
        session = self.session
        with session.document.autosave.together():
            pick = _drawn(PixelPicks.from_columns(1, {"id": session.document.new_id()}), new, image)
            session.do(Edit("Add a pick", added=pick))
        self.pen = None
        self._note_verdict(pick.id)
        session.select(pick.id)

    def redraw(self, new: NewPick, image: WellImage) -> None:
        """Draw the selected pick afresh. It must be one of the interpreter's own."""
        pick = self._in_pixels(self.session.selection)
        self.session.do(Edit("Redraw a pick", removed=pick, added=_drawn(pick, new, image)))

    def delete(self) -> None:
        session = self.session
        if (feature := session.selected_feature) is not None:
            session.do(delete_feature(session.document.project, feature.id))
        else:
            session.do(verdicts.delete(self._in_pixels(session.selection)))

    def add_features(self, features: Iterable[WallFeature], image: WellImage | None = None) -> int:
        """Add the wall features that are not there already, and return how many that was.

        Their azimuths are on `image`, or else on the one being worked on.
        """
        session, image = self.session, image or self.session.image
        known = set(map(_likeness, session.placed.wall_features(image)))
        distinct = {_likeness(feature): feature for feature in features}
        new = [feature for likeness, feature in distinct.items() if likeness not in known]
        if not new:
            return 0
        with session.document.autosave.together():
            ids = session.document.new_ids(len(new)).tolist()
            added = tuple(
                feature_to_pixels(replace(each, id=key, status=Status.MANUAL), image)
                for each, key in zip(new, ids, strict=True)
            )
            session.do(Edit("Add wall features" if len(new) > 1 else f"Mark a {new[0].kind}", features_added=added))
        shown = [feature for feature in session.wall_features if feature.id in ids]
        session.select(feature=shown[0] if len(shown) == 1 else None)
        return len(new)

    def change_feature(self, changed: WallFeature) -> None:
        """Replace the wall feature that has this one's id."""
        session = self.session
        if changed not in session.feature_rows:
            session.do(change_feature(session.document.project, feature_to_pixels(changed, session.image)))

    def thin(self, top_m: float, bottom_m: float, length_m: float, spare_own: bool = False) -> int:
        """Leave one bed in each `length_m`, or also every one drawn or corrected by hand. Returns how many went."""
        rows = self.session.rows[self.session.rows_between(top_m, bottom_m)]
        surplus = surplus_beds(rows, length_m)
        if spare_own:
            surplus &= rows.status <= Status.ACCEPTED
        self.session.do(verdicts.thin(self._in_pixels(rows[surplus])))
        return int(surplus.sum())

    def undecided_between(self, top_m: float, bottom_m: float) -> Picks:
        """The proposals there that have no verdict, whatever the slider shows: hiding one is not a verdict on it."""
        proposals = self.session.proposals
        between = (proposals.current.depth_m >= top_m) & (proposals.current.depth_m <= bottom_m)
        return proposals.current[between & proposals.above_threshold & ~proposals.has_verdict]

    def would_duplicate(self, rows: Picks, traces: Floats) -> Bools:
        """Which of these picks would duplicate another pick or proposal, or one of themselves, on these traces."""
        session, found = self.session, np.flatnonzero(np.isfinite(traces).all(1))
        found = found[np.argsort(traces[found, 0], kind="stable")]
        reach_m = np.full(len(found), max(_DUPLICATE_M, session.geometry.step_m))
        others = session.traces[session.standing & ~np.isin(session.rows.id, rows.id)]
        duplicates = np.zeros(len(traces), bool)
        near_others, _ = close_pairs(traces[found], others, reach_m)
        duplicates[found[near_others]] = True
        # Of two that would lie on each other, the later one is the duplicate.
        first, second = (found[side] for side in close_pairs(traces[found], traces[found], reach_m))
        duplicates[first[second < first]] = True
        return duplicates

    def check_not_blind(self, top_m: float, bottom_m: float) -> None:
        if len(intervals.intersect(self.session.placed.hidden_m, intervals.union([top_m, bottom_m]))):
            raise DiplineError("These depths hold a blind interval. Finish it before marking them reviewed.")

    def mark_interval(
        self, top_m: float, bottom_m: float, state: IntervalState, the_rest: Verdict = "reject", keep_poor: bool = False
    ) -> None:
        """Give some depths a state. In a reviewed interval, the proposals that are still waiting get `the_rest`."""
        session, spans_m = self.session, intervals.union([top_m, bottom_m])
        if keep_poor:
            spans_m = intervals.subtract(spans_m, session.placed.poor_m)
        edit = mark_interval(session.document.project, session.image, spans_m, state)
        if state == "reviewed":
            self.check_not_blind(top_m, bottom_m)
            edit = edit.with_picks(self._verdict(the_rest, self.undecided_between(top_m, bottom_m), in_bulk=True))
        session.do(edit)

    def adopt_reference(self, top_m: float, bottom_m: float, groups: Mapping[str, str] | None = None) -> None:
        """Take the reference in use as the interpretation between two depths. `groups` are those of new classes."""
        session, spans_m = self.session, intervals.union([top_m, bottom_m])
        assert session.reference is not None
        with session.document.autosave.together():
            new_ids = session.document.new_ids
            session.do(adoption(session.placed, session.reference, session.image, spans_m, new_ids, groups))

    @property
    def _predictions(self) -> PixelPicks:
        return self.session.proposals.in_pixels

    def _note_verdict(self, ids: Ints) -> None:
        if len(ids) == 1:
            if (pick_id := int(ids[0])) in self._latest_ids:
                self._latest_ids.remove(pick_id)
            self._latest_ids.append(pick_id)

    def _in_pixels(self, rows: Picks) -> PixelPicks:
        return self.session.placed.in_pixels(rows.id)

    def _reshape(self, rows: Picks, pixel_traces: Floats, verb: str) -> None:
        if (rows.flag == TWISTED_FLAG).any():  # once moved, it would be given the true dip of a wrong curve
            raise DiplineError(
                "A pick from before the image was oriented is off its feature. Delete it and pick again."
            )
        image, picks = self.session.image, self._in_pixels(rows)
        moved = picks.along(image.id, pixel_traces)
        if image.frame.moves or (picks.image_id != image.id).any():
            moved = moved.changed(column_arcs=source_arcs(rows.arcs, pixel_traces, image.frame))
        self.session.do(verdicts.reshape(picks, moved, self._predictions, verb))

    def _verdict(self, verdict: Verdict, rows: Picks, in_bulk: bool) -> Edit:
        picks = self._in_pixels(rows)
        return verdicts.accept(picks, self._predictions, in_bulk) if verdict == "accept" else verdicts.reject(picks)

    def _queue(self) -> Ints:
        rows = self.session.rows
        if self.order == "least certain":
            return np.argsort(rows.confidence, kind="stable")
        if self.order == "priority" and self.priority is not None:
            return np.argsort(-self.priority(rows), kind="stable")
        return np.arange(len(rows))


def _drawn(pick: PixelPicks, new: NewPick, image: WellImage) -> PixelPicks:
    """A pick of the interpreter's own, with the plane, class and origin of `new`."""
    source_traces = image.frame.to_source_traces(new.trace[None])
    return pick.along(image.id, source_traces).changed(
        class_name=new.pick_class.name,
        group=new.pick_class.group,
        column_arcs=source_arcs(np.fromiter([new.seen], object), source_traces, image.frame),
        origin=Origin.MODEL_AIDED if new.model_aided else Origin.DRAWN,
    )


def _likeness(feature: WallFeature) -> tuple[object, ...]:
    """What two wall features share if they are one, whatever rounding the image's frame has done."""
    place = feature.top_m, feature.bottom_m, feature.azimuth_deg % 360, feature.width_deg
    return feature.kind, feature.note, *(round(value, 6) for value in place)
