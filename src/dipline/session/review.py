"""What the interpreter does to the selection, and the order in which picks come up."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from dipline.edits import Edit, verdicts
from dipline.edits.project_wide import IntervalState, mark_interval
from dipline.edits.thinning import surplus_beds
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, separation_m, to_traces
from dipline.picks import Mark, Picks, Status
from dipline.picks.classes import PickClass
from dipline.session.session import Session

Order = Literal["depth", "least certain"]
Verdict = Literal["accept", "reject"]

_DOUBLE_M = 0.005
_NEIGHBOURS = 8


class Review:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.order: Order = "depth"
        self.pen: PickClass = session.work.classes[0]
        """The class that the next hand-made pick gets."""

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
        """Past the end of the queue, go back for any that were skipped."""
        proposed = self.session.rows.status == Status.PROPOSED
        if self.step(1, proposed, from_m):
            return True
        queue = self._queue()
        self.session.select(self.session.rows.id[queue[proposed[queue]][:1]])
        return bool(proposed.any())

    def judge(self, verdict: Verdict, rows: Picks) -> None:
        self.session.do(self._verdict(verdict, rows))

    def reclassify(self, pick_class: PickClass) -> None:
        self.pen = pick_class
        self.session.do(verdicts.reclassify(self.session.selection, pick_class, self.session.proposals.every))

    def annotate(self, rows: Picks, **columns: Any) -> None:
        self.session.do(verdicts.annotate(rows, self.session.proposals.every, **columns))

    def reshape(self, rows: Picks, traces: Floats, verb: str = "Move") -> None:
        self.session.do(verdicts.reshape(rows, traces, self.session.geometry, self.session.proposals.every, verb))

    def nudge(self, depth_m: float = 0.0, dip_deg: float = 0.0, azimuth_deg: float = 0.0) -> None:
        if (mark := self.session.selected_mark) is not None:
            moved = replace(
                mark,
                top_m=mark.top_m + depth_m,
                bottom_m=mark.bottom_m + depth_m,
                azimuth_deg=(mark.azimuth_deg + azimuth_deg) % 360,
                width_deg=min(max(mark.width_deg + 2 * dip_deg, 0.0), 180.0),
            )
            self.put_marks((moved,), instead_of=mark)
            return
        rows = self.session.selection
        dips_deg = np.clip(rows.apparent_dip_deg + dip_deg, 0, STEEPEST_DIP_DEG)
        azimuths_deg = rows.apparent_azimuth_deg + azimuth_deg
        self.reshape(rows, to_traces(rows.depth_m + depth_m, dips_deg, azimuths_deg, rows.diameter_m), "Nudge")

    def add(self, trace: Floats, pick_class: PickClass | None = None) -> None:
        session = self.session
        with session.document.autosave.together():
            pick_id = int(session.document.new_ids(1)[0])
            session.do(verdicts.add(pick_id, trace, session.geometry, pick_class or session.pick_class(self.pen.name)))
        session.select([pick_id])

    def delete(self) -> None:
        if (mark := self.session.selected_mark) is not None:
            self.session.do(Edit(f"Delete the {mark.kind}", marks_removed=(mark,)))
        else:
            self.session.do(verdicts.delete(self.session.selection))

    def put_marks(self, marks: tuple[Mark, ...], instead_of: Mark | None = None) -> int:
        """Add the marks that are not there already, and return how many that was."""
        known = set(self.session.work.marks)
        new = tuple(mark for mark in dict.fromkeys(marks) if mark not in known)
        if new:
            label = "Change a mark" if instead_of else "Add marks" if len(new) > 1 else f"Mark a {new[0].kind}"
            self.session.do(Edit(label, marks_removed=(instead_of,) if instead_of else (), marks_added=new))
            self.session.select(mark=new[0] if len(new) == 1 else None)
        return len(new)

    def thin(self, top_m: float, bottom_m: float, length_m: float, spare_own: bool = False) -> int:
        """Leave one bed in each `length_m`, or also every one drawn or corrected by hand. Returns how many went."""
        rows = self.session.rows[self.session.rows_between(top_m, bottom_m)]
        surplus = rows[surplus_beds(rows, length_m) & ((rows.status <= Status.ACCEPTED) | (not spare_own))]
        self.session.do(verdicts.thin(surplus))
        return len(surplus)

    def undecided_between(self, top_m: float, bottom_m: float) -> Picks:
        """Whatever the slider shows: hiding a proposal is not a verdict on it."""
        proposals = self.session.proposals
        between = (proposals.current.depth_m >= top_m) & (proposals.current.depth_m <= bottom_m)
        return proposals.current[between & proposals.strong & ~proposals.answered]

    def taken(self, picks: Picks, traces: Floats) -> Bools:
        """Which of these picks would double another pick or proposal if they were moved onto `traces`."""
        session = self.session
        others = session.traces[session.standing & ~np.isin(session.rows.id, picks.id)]
        reach_m = max(_DOUBLE_M, session.geometry.step_m)
        taken = np.zeros(len(traces), bool)
        for row, trace in enumerate(traces):
            near = others[slice(*np.searchsorted(others[:, 0], [trace[0] - reach_m, trace[0] + reach_m]))]
            earlier = traces[max(row - _NEIGHBOURS, 0) : row]
            taken[row] = (separation_m(np.concatenate([near, earlier]), trace) < reach_m).any()
        return taken

    def check_not_blind(self, top_m: float, bottom_m: float) -> None:
        if len(intervals.intersect(self.session.proposals.hidden_m, intervals.union([top_m, bottom_m]))):
            raise DiplineError("These depths hold a blind interval. Finish it before marking them reviewed.")

    def mark_interval(self, top_m: float, bottom_m: float, state: IntervalState, the_rest: Verdict = "reject") -> None:
        """Every proposal in a reviewed interval has a verdict, so those still waiting get `the_rest`."""
        session = self.session
        edit = mark_interval(session.work, top_m, bottom_m, state)
        if state == "reviewed":
            self.check_not_blind(top_m, bottom_m)
            edit = edit.with_picks(self._verdict(the_rest, self.undecided_between(top_m, bottom_m)))
        session.do(edit)

    def _verdict(self, verdict: Verdict, rows: Picks) -> Edit:
        return verdicts.accept(rows, self.session.proposals.every) if verdict == "accept" else verdicts.reject(rows)

    def _queue(self) -> Ints:
        rows = self.session.rows
        return np.arange(len(rows)) if self.order == "depth" else np.argsort(rows.confidence, kind="stable")
