"""An open project as the interpreter sees it: one table of picks and proposals, and what is selected in it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Flag, auto

import numpy as np

from dipline.edits import Edit, Reference, Work
from dipline.edits.project_wide import with_new_classes
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Mark, Picks, Status
from dipline.picks.classes import PickClass
from dipline.picks.placing import traces_of
from dipline.project import Run
from dipline.scoring import Agreement
from dipline.session.document import Document
from dipline.session.proposals import Proposals
from dipline.session.references import PlacedReference, covered_range_m, place_reference
from dipline.session.stored import grown, in_order

DEFAULT_THRESHOLD = 0.5


class Change(Flag):
    PICKS = auto()
    """Picks, proposals, marks, intervals or the reference: whatever is drawn or scored."""
    SELECTION = auto()
    SETUP = auto()
    """Images, geometry, classes, the list of references or the agreement."""


class Session:
    """`rows` holds, by depth, every pick and each unanswered proposal from `shown_from` up; `traces` are theirs."""

    rows: Picks
    traces: Floats

    def __init__(self, document: Document) -> None:
        self.document = document
        self.listeners: list[Callable[[Change], None]] = []
        self.proposals = Proposals(document.contents)
        self.shown_from = self.threshold
        self.selected: Ints = np.empty(0, np.int64)
        self.selected_mark: Mark | None = None
        self.selected_span_m: tuple[float, float] | None = None
        self.reference: PlacedReference | None = None
        self.agreement: Agreement | None = None
        self.agreement_problem = ""
        if text := document.records.agreement:
            try:
                self.agreement = Agreement.from_text(text)
            except DiplineError as error:
                self.agreement_problem = str(error)
        self._place_reference(None)
        self._gather_rows()

    @property
    def work(self) -> Work:
        return self.document.work

    @property
    def geometry(self) -> LogGeometry:
        return self.work.geometry

    @property
    def threshold(self) -> float:
        """The latest run's."""
        return self.proposals.runs[-1].threshold if self.proposals.runs else DEFAULT_THRESHOLD

    @property
    def selected_rows(self) -> Bools:
        return np.isin(self.rows.id, self.selected)

    @property
    def selection(self) -> Picks:
        return self.rows[np.flatnonzero(self.selected_rows)]

    @property
    def current_row(self) -> int | None:
        """The row of the selected pick, if there is just one."""
        return int(np.flatnonzero(self.rows.id == self.selected[0])[0]) if len(self.selected) == 1 else None

    @property
    def standing(self) -> Bools:
        """The rows that have not been rejected or thinned out."""
        return self.rows.status < Status.REJECTED

    def pick_class(self, name: str) -> PickClass:
        """The class of this name, or bedding if it has been renamed, removed or undone."""
        return next((known for known in self.work.classes if known.name == name), self.work.classes[0])

    def rows_between(self, top_m: float, bottom_m: float) -> Bools:
        return (self.rows.depth_m >= top_m) & (self.rows.depth_m <= bottom_m)

    def select(
        self, ids: Iterable[int] = (), mark: Mark | None = None, span_m: tuple[float, float] | None = None
    ) -> None:
        self.selected = self.rows.id[np.isin(self.rows.id, np.fromiter(ids, np.int64))]
        self.selected_mark, self.selected_span_m = mark, span_m
        self.notify(Change.SELECTION)

    def select_span(self, top_m: float, bottom_m: float) -> None:
        self.select(self.rows.id[self.rows_between(top_m, bottom_m) & self.standing], span_m=(top_m, bottom_m))

    def show_from(self, confidence: float) -> None:
        """Reveal or hide weak proposals. The score stays at the run's threshold."""
        self.shown_from = confidence
        self._gather_rows()
        self._announce(Change.PICKS)

    def do(self, edit: Edit) -> None:
        if edit := with_new_classes(self.work, self.work.fitted(edit)):
            self._make(lambda: self.document.do(edit))

    def undo(self) -> Edit | None:
        return self._make(lambda: self._revisit(self.document.undo())) if self.document.can_undo else None

    def redo(self) -> Edit | None:
        return self._make(lambda: self._revisit(self.document.redo())) if self.document.can_redo else None

    def begin_run(self, run: Run) -> None:
        self.document.put_run(run, Picks.of())
        self.proposals = Proposals(self.document.contents, [*self.proposals.runs, run.on(self.geometry)])
        self.shown_from = run.threshold
        self._gather_rows()
        self._announce(Change.PICKS | Change.SETUP)

    def extend_run(self, spans_m: Floats, predictions: Picks) -> None:
        """Add finished depths to the latest run. They are under the geometry with which it began."""
        document, run, chosen = self.document, self.document.contents.runs[-1], self.selection
        block = replace(run, spans_m=spans_m, picks=predictions).on(self.geometry)
        with document.autosave.together():
            ids = document.new_ids(len(predictions))
            stored = grown(run, spans_m, predictions, ids)
            document.put_run(stored, stored.picks[len(run.picks) :])
            latest = grown(self.proposals.runs[-1], block.spans_m, block.picks, ids)
            before, self.proposals = self.proposals, self.proposals.extended(document.contents, latest)
            self.note_seen()
        changed = np.setxor1d(_waiting_ids(before), _waiting_ids(self.proposals), assume_unique=True)
        self._gather_rows_around(self.proposals.every.depth_m[np.searchsorted(self.proposals.every.id, changed)])
        # A selected proposal that this run replaces hands the selection to its twin.
        replaced = chosen[~np.isin(chosen.id, self.rows.id)]
        self.selected = np.append(self.selected, self.proposals.current.id[self.proposals.twins(replaced)])
        self._announce(Change.PICKS)

    def add_reference(self, name: str, picks: Picks) -> None:
        """Compare with a table from now on. One of the same name is replaced, so importing twice doubles nothing."""
        others = tuple(other for other in self.work.references if other.name != name)
        with self.document.autosave.together():
            reference = Reference(self.document.add_table(picks), name)
            self.do(self.work.changing("Add a reference", references=(*others, reference)))

    def use_reference(self, table_id: int | None) -> None:
        self._place_reference(table_id)
        self.note_seen()
        self.notify(Change.PICKS | Change.SETUP)

    def note_seen(self) -> None:
        """Record the depths whose proposals or reference are now on show. They can never become blind."""
        shown_m = self.proposals.covered_m
        if self.reference is not None:
            shown_m = intervals.union(shown_m, covered_range_m(self.reference.picks))
        shown_rows = self.geometry.row_at(intervals.subtract(shown_m, self.proposals.hidden_m))
        seen_rows = intervals.union(self.document.records.seen_rows, shown_rows)
        if not np.array_equal(seen_rows, self.document.records.seen_rows):
            self.document.record(seen_rows=seen_rows)

    def agree(self, agreement: Agreement) -> None:
        """Put a signed tolerance in force. Its history only grows, and undo does not touch it."""
        if self.agreement_problem:
            raise DiplineError(f"{self.agreement_problem} It cannot be replaced; restore the project from a copy.")
        signed = self.agreement.entries if self.agreement else ()
        if agreement.entries[: len(signed)] != signed:
            raise DiplineError("This project has a signed tolerance already. It can be amended, but not replaced.")
        if agreement.tolerance.is_below(self.geometry.floor_m):
            raise DiplineError(
                f"A window of {agreement.tolerance.depth_only.label} is below this log's sensor floor of "
                f"{self.geometry.floor_m * 100:.3g} cm."
            )
        self.document.record(agreement=agreement.to_text())
        self.agreement = agreement
        self.notify(Change.PICKS | Change.SETUP)

    def blind_changed(self) -> None:
        self.proposals = Proposals(self.document.contents, self.proposals.runs)
        self._place_reference(self.reference.use.table_id if self.reference else None)
        self._gather_rows()
        self._announce(Change.PICKS | Change.SETUP)

    def notify(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)

    def _make(self, step: Callable[[], Edit]) -> Edit:
        """The change and the depths that it puts on show are saved as one, before anyone is told."""
        with self.document.autosave.together():
            change = step()
            self._follow(change)
        self._announce(Change.PICKS | Change.SETUP if change.after else Change.PICKS)
        return change

    def _revisit(self, change: Edit) -> Edit:
        """After undo or redo, what changed is selected, so that the user sees what it was."""
        if not change.after:
            self.selected = np.union1d(change.removed.id, change.added.id)
            self.selected_mark, self.selected_span_m = next(iter(change.marks_added), None), None
        return change

    def _follow(self, change: Edit) -> None:
        if "geometry" in change.after:
            self.proposals = Proposals(self.document.contents)
            self.selected_span_m = None
        elif "classes" in change.after:
            self.proposals = Proposals(self.document.contents, self.proposals.runs)
        else:
            touched_m = self.proposals.update(change)
            self._gather_rows_around(np.concatenate([touched_m, change.removed.depth_m, change.added.depth_m]))
        if change.after.keys() & {"geometry", "classes", "poor_m"}:
            self._gather_rows()
        if change.after.keys() & {"geometry", "references"}:
            touched = set(self.work.references) - set(change.before.get("references", self.work.references))
            use = next(iter(touched), self.reference.use if self.reference else None)
            self._place_reference(use.table_id if use else None)
            self.note_seen()

    def _announce(self, change: Change) -> None:
        self.selected = self.rows.id[self.selected_rows]
        if self.selected_mark is not None and self.selected_mark not in self.work.marks:
            self.selected_mark = None
        self.notify(change | Change.SELECTION)

    def _gather_rows(self) -> None:
        self.rows = self._rows_within(-np.inf, np.inf)
        self.traces = traces_of(self.rows)

    def _gather_rows_around(self, depth_m: Floats) -> None:
        """Only the rows from the least of these depths to the greatest can have changed."""
        if len(depth_m):
            ends_m = depth_m.min(), depth_m.max()
            stale, fresh = _depth_slice(self.rows, *ends_m), self._rows_within(*ends_m)
            self.rows = Picks.join([self.rows[: stale.start], fresh, self.rows[stale.stop :]])
            self.traces = np.concatenate([self.traces[: stale.start], traces_of(fresh), self.traces[stale.stop :]])

    def _rows_within(self, top_m: float, bottom_m: float) -> Picks:
        picks, rows = self.work.picks, _depth_slice(self.proposals.current, top_m, bottom_m)
        current = self.proposals.current[rows]
        offered = (current.confidence >= self.shown_from) & ~self.proposals.answered[rows]
        offered &= ~intervals.contains(self.work.poor_m, current.depth_m)
        within = (picks.depth_m >= top_m) & (picks.depth_m <= bottom_m)
        return in_order(Picks.join([picks[np.flatnonzero(within)], current[np.flatnonzero(offered)]]))

    def _place_reference(self, table_id: int | None) -> None:
        """The reference with this table, else the latest."""
        uses = sorted(self.work.references, key=lambda use: use.table_id == table_id)
        tables, hidden_m = self.document.contents.tables, self.proposals.hidden_m
        self.reference = place_reference(uses[-1], tables[uses[-1].table_id], self.geometry, hidden_m) if uses else None


def _depth_slice(by_depth: Picks, top_m: float, bottom_m: float) -> slice:
    return slice(np.searchsorted(by_depth.depth_m, top_m, "left"), np.searchsorted(by_depth.depth_m, bottom_m, "right"))


def _waiting_ids(proposals: Proposals) -> Ints:
    return np.sort(proposals.current.id[~proposals.answered])
