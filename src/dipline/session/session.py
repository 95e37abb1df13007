"""An open project as the interpreter works on it: what is selected in it, and the ways to change it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Flag, auto

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.layout import LogTemplate
from dipline.picks import Picks, WallFeature
from dipline.scoring import Agreement
from dipline.session.document import Document
from dipline.session.shown_tables import ShownTables
from dipline.well import Edit, PixelPicks, Reference, Run, WellImage
from dipline.well.attribute_lists import with_new_codes
from dipline.well.classes import with_new_classes
from dipline.well.frames import with_depths
from dipline.well.proposals import Proposals
from dipline.well.references import covered_range_m
from dipline.well.runs import in_pixels


class Change(Flag):
    PICKS = auto()
    """Picks, proposals, wall features, intervals or the reference: whatever is drawn or scored."""
    SELECTION = auto()
    SETUP = auto()
    """Images, frames, classes, the list of references or the agreement."""
    LAYOUT = auto()
    """The log's tracks. It comes alone, since nothing that is interpreted or scored has changed."""


class Session(ShownTables):
    """The tables on show with a selection in them. Each change goes through it, and it tells its `listeners`."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.listeners: list[Callable[[Change], None]] = []
        self.selected: Ints = np.empty(0, np.int64)
        self._last_current_row = 0
        self.selected_feature: WallFeature | None = None
        self.selected_span_m: tuple[float, float] | None = None
        self.agreement: Agreement | None = None
        self.agreement_problem = ""
        if text := document.record.agreement:
            try:
                self.agreement = Agreement.from_text(text)
            except DiplineError as error:
                self.agreement_problem = str(error)

    @property
    def selected_rows(self) -> Bools:
        return self.rows.has_id(self.selected)

    @property
    def selection(self) -> Picks:
        return self.rows.where(self.selected_rows)

    @property
    def current_row(self) -> int | None:
        """The row of the selected pick, if there is just one."""
        if len(self.selected) != 1:
            return None
        # It is asked for many times a frame, and is nearly always where it was.
        ids = self.rows.id
        if self._last_current_row >= len(ids) or ids[self._last_current_row] != self.selected[0]:
            self._last_current_row = int(np.flatnonzero(ids == self.selected[0])[0])
        return self._last_current_row

    def work_on(self, image_id: int) -> None:
        """Show and make picks on another image."""
        if image_id != self._image_id:
            self._image_id = image_id
            self._gather_all()
            self._trim_selection_and_notify(Change.PICKS | Change.SETUP)

    def select(
        self, ids: Iterable[int] = (), feature: WallFeature | None = None, span_m: tuple[float, float] | None = None
    ) -> None:
        self.selected = self.rows.id[self.rows.has_id(np.fromiter(ids, np.int64))]
        self.selected_feature, self.selected_span_m = feature, span_m
        if self.revealed_id is not None and self.selected.tolist() != [self.revealed_id]:
            self._set_revealed(None)
            self._trim_selection_and_notify(Change.PICKS)
            return
        self.notify(Change.SELECTION)

    def reveal(self, prediction_id: int) -> None:
        """Show and select one prediction, however weak."""
        self._set_revealed(prediction_id)
        self.selected, self.selected_feature, self.selected_span_m = np.array([prediction_id]), None, None
        self._trim_selection_and_notify(Change.PICKS)

    def select_span(self, top_m: float, bottom_m: float) -> None:
        self.select(self.rows.id[self.rows_between(top_m, bottom_m) & self.standing], span_m=(top_m, bottom_m))

    def show_from(self, confidence: float) -> None:
        """Reveal or hide weak proposals. The score stays at the run's threshold."""
        self.shown_from = confidence
        self._gather_features()
        self._gather_rows()
        self._trim_selection_and_notify(Change.PICKS)

    def do(self, edit: Edit) -> None:
        """Make an edit, unless it changes nothing."""
        edit = self.interpretation.with_replaced_picks(replace(edit, added=edit.added.sorted_by("id")))
        edit = with_new_codes(self.interpretation, edit)
        if edit := with_new_classes(self.interpretation, edit):
            self._apply_and_save(lambda: self.document.do(edit))

    def keep_layout(self, layout: LogTemplate) -> None:
        """Save a layout that differs only in how the well is being looked at. That is no step to undo."""
        self._apply_and_save(lambda: self.document.keep_layout(layout))

    def undo(self) -> Edit | None:
        """The change that took back the last edit, or None if there was none."""
        return self._apply_and_save(self.document.undo, select=True) if self.document.can_undo else None

    def redo(self) -> Edit | None:
        return self._apply_and_save(self.document.redo, select=True) if self.document.can_redo else None

    def begin_run(self, run: Run, image: WellImage) -> None:
        """Start a run. `image` has the frame that its picker was given, which may be corrected while it runs."""
        self._run_image = image
        self.document.put_run(run, PixelPicks.empty())
        self.shown_from = run.threshold
        self.record_changed()

    def extend_run(self, spans_m: Floats, predictions: Picks) -> None:
        """Add some finished depths to the run that has begun, with its predictions there."""
        document, run, before = self.document, self.document.project.runs[-1], self.proposals
        rows, curves = in_pixels(self._run_image, spans_m, predictions)
        chosen = before.current.where(np.isin(before.current.id, self.selected))
        with document.autosave.together():
            grown = run.grown(rows, curves, document.new_ids(len(curves)))
            document.put_run(grown, grown.predictions.take(slice(len(run.predictions), None)))
            self.placed.follow_run(document.project)
            self.note_seen()
        changed = np.setxor1d(_undecided_ids(before), _undecided_ids(self.proposals), assume_unique=True)
        predictions = self.proposals.all_predictions
        self._gather_rows_around(predictions.depth_m[np.searchsorted(predictions.id, changed)])
        # A selected proposal that this run replaces hands the selection to the one that takes its place.
        replaced = chosen.where(~np.isin(chosen.id, self.rows.id))
        self.selected = np.append(self.selected, self.proposals.same_features(replaced))
        self._trim_selection_and_notify(Change.PICKS)

    def add_reference(self, name: str, picks: Picks) -> None:
        """Compare with a table from now on. One of the same name is replaced, so importing twice doubles nothing."""
        others = tuple(other for other in self.interpretation.references if other.name != name)
        with self.document.autosave.together():
            reference = Reference(self.document.add_table(picks), name, self.image.id)
            self.do(self.interpretation.changing("Add a reference", references=(*others, reference)))

    def use_reference(self, table_id: int | None) -> None:
        self._place_reference(table_id)
        self.note_seen()
        self.notify(Change.PICKS | Change.SETUP)

    def note_seen(self) -> None:
        """Record the depths whose proposals or reference are now on show. They can never become blind."""
        frames, seen = self.placed.frames, self.document.record.seen
        shown = [(run.image_id, frames.depths_m({run.image_id: run.rows})) for run in self.proposals.runs]
        if self.reference is not None and self.reference_in_use is not None:
            shown.append((self.reference_in_use.image_id, intervals.union(covered_range_m(self.reference.picks))))
        for image_id, shown_m in shown:
            known_m = intervals.union(
                self.placed.hidden_m, frames.depths_m({image_id: seen.get(image_id, shown_m[:0])})
            )
            if intervals.length_m(intervals.subtract(shown_m, known_m)) > intervals.SLIVER_M:
                seen = with_depths(seen, frames[image_id], intervals.subtract(shown_m, self.placed.hidden_m))
        if seen is not self.document.record.seen:
            self.document.set_record(seen=seen)

    def agree(self, agreement: Agreement) -> None:
        """Put a signed tolerance in force. Its history only grows, and undo does not touch it."""
        if self.agreement_problem:
            raise DiplineError(f"{self.agreement_problem} It cannot be replaced; restore the project from a copy.")
        signed = self.agreement.entries if self.agreement else ()
        if agreement.entries[: len(signed)] != signed:
            raise DiplineError("This project has a signed tolerance already. It can be amended, but not replaced.")
        agreement.tolerance.check_above(self.geometry.floor_m)
        with self.document.autosave.together():
            self.document.set_record(agreement=agreement.to_text())
            self.document.note_edited()
        self.agreement = agreement
        self.notify(Change.PICKS | Change.SETUP)

    def record_changed(self) -> None:
        """Follow a new run, or a blind interval that has been reserved or finished."""
        self.placed.follow_record(self.document.project)
        self._gather_all()
        self._trim_selection_and_notify(Change.PICKS | Change.SETUP)

    def notify(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)

    def _apply_and_save(self, step: Callable[[], Edit], select: bool = False) -> Edit:
        """Make a change, and save it as one with the depths that it puts on show, before anyone is told."""
        with self.document.autosave.together():
            change = step()
            if change.is_of_layout:
                self.placed.project = self.document.project
            else:
                self._follow(change)
        if change.is_of_layout:
            self.notify(Change.LAYOUT)
            return change
        if select and not change.after:
            self._select_changed(change)
        self._trim_selection_and_notify(Change.PICKS | Change.SETUP if change.after else Change.PICKS)
        return change

    def _select_changed(self, change: Edit) -> None:
        """After undo or redo, select what changed, so that the user sees what it was."""
        feature_ids = {feature.id for feature in (*change.features_added, *change.features_removed)}
        self.selected = np.union1d(change.removed.id, change.added.id)
        self.selected_feature = next((feature for feature in self.feature_rows if feature.id in feature_ids), None)
        self.selected_span_m = None

    def _follow(self, change: Edit) -> None:
        changed_m = self.placed.follow_edit(self.document.project, change)
        if changed_m is None:
            self._gather_rows()
        else:
            self._gather_rows_around(changed_m)
        if "images" in change.after:
            self.selected_span_m = None
        if change.after.keys() & {"images", "poor"} or change.features_removed or change.features_added:
            self._gather_features()
        if change.after.keys() & {"images", "references"}:
            references = self.interpretation.references
            touched = set(references) - set(change.before.get("references", references))
            in_use = next(iter(touched), self.reference_in_use)
            self._place_reference(in_use.table_id if in_use else None)
            self.note_seen()

    def _trim_selection_and_notify(self, change: Change) -> None:
        self.selected = self.rows.id[self.selected_rows]
        if (selected := self.selected_feature) is not None:
            self.selected_feature = next((each for each in self.feature_rows if each.id == selected.id), None)
        self.notify(change | Change.SELECTION)


def _undecided_ids(proposals: Proposals) -> Ints:
    return np.sort(proposals.current.id[~proposals.has_verdict])
