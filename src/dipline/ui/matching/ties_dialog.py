"""The dialog in which an image's depths are matched to a reference."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import TABLE_SUFFIXES
from dipline.formats.tables.curves import CurveTable
from dipline.formats.tables.questions import TableQuestion
from dipline.processing.depth_matching import MatchDepths
from dipline.processing.suggested_ties import NO_TIES, SEARCH_M, SuggestedTie, suggest_ties
from dipline.progress import Progress
from dipline.session.session import Session
from dipline.session.tie_draft import TieDraft
from dipline.ui.matching.lanes import CurveLane, ImageLane, Lane
from dipline.ui.matching.matching_dialog import MatchingDialog, open_lane
from dipline.ui.matching.side_by_side import TitledLane
from dipline.ui.matching.ties_view import TiesCanvas, TiesTable
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, ask, button, choose_file, dialog_buttons, file_filter, label, row
from dipline.units import format_length, parse_length_m
from dipline.well import WellImage
from dipline.well.step_places import place_of_splice, place_of_ties

_HOW = (
    "Click a feature on the left, then the same feature on the reference. Drag a tie's end to move it, "
    "or type its depths. The wheel scrolls, and Ctrl+wheel zooms."
)
_MOST_ANSWERS = 4
_SUGGESTING = "Suggesting ties"
_SHOWN_M = {ImageLane: 5.0, CurveLane: 25.0}


class _Choice:
    """An entry in a list of logs. `open` may be slow. `is_own` is whether it is a curve of the image's own run."""

    def __init__(self, title: str, open: Callable[[], Lane], is_own: bool = False) -> None:
        self.title, self.open, self.is_own = title, open, is_own


class TiesDialog(MatchingDialog):
    def __init__(
        self, parent: QWidget, session: Session, tasks: Tasks, image: WellImage, near_m: float, reference: str = ""
    ) -> None:
        """`near_m` is the depth to show first, and `reference` the label of the image to offer first."""
        super().__init__(parent, f"Match the depths of {image.label}", session, tasks, image)
        self._place, unit = place_of_ties(image.steps), image.frame.depth_unit
        self.draft = TieDraft(self._place.step)
        self._opened: ImageLane | None = None
        self._own_lane: Lane | None = None
        self._reference_lane: Lane | None = None
        self._references: list[_Choice] = []

        self.own = DropDown(chosen=self._choose_own, focus=True).narrow(14)
        self.reference = DropDown(chosen=self._choose_reference, focus=True).narrow(22)
        self.search = QLineEdit(format_length(SEARCH_M, unit, 0))
        self.search.setMaximumWidth(70)
        self.image_only = QCheckBox("Leave the run's curves, caliper and survey where they are")
        self.image_only.setChecked(bool(self._place.step and self._place.step.image_only))
        self.canvas, self.table = TiesCanvas(self.draft, unit), TiesTable(self.draft, unit)
        self.canvas.middle_m = near_m
        self._lay_out()
        self._connect()
        self.table.refresh()
        self.say("Opening the images…")
        files, before = self.files, self._place.before

        def open_all(progress: Progress) -> list[ImageLane]:
            others = [other for other in files.images if other.id != image.id and other.framed]
            # An image that this one is spliced into would only show it its own depths.
            lanes = [
                open_lane(files, other, place_of_splice(other.steps, image.label).before, progress) for other in others
            ]
            return [open_lane(files, image, before, progress), *lanes]

        self.work("Opening the images", open_all, partial(self._offer_logs, reference))

    def accept(self) -> None:
        waiting = sum(not tie.accepted for tie in self.draft.ties)
        if waiting and not self.draft.accepted:
            self.say("No tie is ticked. Accept the suggestions that are right, or remove them.", is_problem=True)
            return
        try:
            self.apply_steps(self._place.filled(self.draft.step(self.image_only.isChecked())))
        except DiplineError as error:
            self.say(str(error), is_problem=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.search.hasFocus():
            self._suggest()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not self.table.hasFocus():
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        focused = partial(button, focus=True)
        choices = row(label("Compare"), self.own, label("with"), self.reference)
        choices.addLayout(row(focused("Curves from a file…", self._choose_file), None), 1)
        choices.addLayout(row(label("Search ±"), self.search, focused("Suggest ties", self._suggest)))
        side = QVBoxLayout()
        side.addWidget(self.table)
        edits = {"Accept": self._accept_ties, "Accept all": self._accept_all, "Add": self._add, "Remove": self._remove}
        side.addLayout(row(*(focused(text, run) for text, run in edits.items())))
        whole = QVBoxLayout(self)
        whole.addLayout(choices)
        whole.addLayout(row(self.canvas, self.canvas.scroll_bar, side, grow=0), 1)
        whole.addWidget(self.message)
        whole.addLayout(row(self.image_only, None, dialog_buttons(self, "Apply")))

    def _connect(self) -> None:
        self.canvas.edited.connect(self._refresh)
        self.canvas.chosen.connect(self.table.select)
        self.table.edited.connect(self._refresh)
        self.table.refused.connect(partial(self.say, is_problem=True))
        self.table.itemSelectionChanged.connect(self._follow_selection)

    def _offer_logs(self, first_reference: str, lanes: list[ImageLane]) -> None:
        self._opened, *others = lanes
        own = _choices_of(self._opened, is_own=True)
        self.own.set_items((choice.title, choice) for choice in own)
        others.sort(key=lambda lane: lane.log.name != first_reference)
        self._references = [choice for lane in others for choice in _choices_of(lane)] + own[1:]
        self.reference.set_items([("No reference", None), *((each.title, each) for each in self._references)])
        self.reference.value = self._references[0] if others else None
        self._own_lane, self._reference_lane = self._opened, others[0] if others else None
        self._refresh()
        self.canvas.show_depth(self.canvas.middle_m, _SHOWN_M[ImageLane])

    def _choose_own(self, choice: _Choice) -> None:
        self.stop(_SUGGESTING)
        self._own_lane = choice.open()
        self._refresh()

    def _choose_reference(self, choice: _Choice | None) -> None:
        def show(lane: Lane | None) -> None:
            if lane is not None and type(lane) is not type(self._reference_lane):
                self.canvas.show_depth(self.canvas.middle_m, _SHOWN_M[type(lane)])
            self._reference_lane = lane
            self._refresh()

        self.stop(_SUGGESTING)
        # A curve that is the reference must not move with the image.
        if choice is not None and not self._place.step:
            self.image_only.setChecked(choice.is_own)
        self.work("Reading the reference", lambda _: None if choice is None else choice.open(), show)

    def _choose_file(self) -> None:
        if path := choose_file(self, "Curves to match depths with", file_filter("Logs and tables", TABLE_SUFFIXES)):
            self._read_curves(path, {})

    def _read_curves(self, path: Path, keywords: dict[str, Any]) -> None:
        def offer(table: CurveTable) -> None:
            new = [_Choice(f"{name} in {path.name}", partial(_curve_lane, table, name)) for name in table.names]
            self._references = [*new, *self._references]
            self.reference.set_items([("No reference", None), *((each.title, each) for each in self._references)])
            gamma = (choice for choice in new if choice.title.upper().startswith(("GR", "GAM", "NGAM")))
            self.reference.value = next(gamma, new[0])
            self._choose_reference(self.reference.value)

        def failed(error: DiplineError) -> None:
            if not isinstance(error, TableQuestion) or len(error.answers) > _MOST_ANSWERS:
                self.say(error.problem if isinstance(error, MissingInformationError) else str(error), is_problem=True)
            elif answer := ask(self, error.problem, *error.answers):
                self._read_curves(path, keywords | dict(error.answers[answer]))

        self.work(f"Reading {path.name}", lambda _: CurveTable(path, **keywords), offer, failed)

    def _suggest(self) -> None:
        own, reference = self._own_lane, self._reference_lane
        try:
            if own is None or reference is None:
                raise DiplineError("Choose a reference first: another image, or a curve.")
            search_m = parse_length_m(self.search.text(), self.image.frame.depth_unit)
        except DiplineError as error:
            self.say(str(error), is_problem=True)
            return
        self.say("Comparing the logs…")
        self.work(_SUGGESTING, partial(suggest_ties, own.log, reference.log, search_m), self._offer_ties)

    def _offer_ties(self, suggestions: tuple[SuggestedTie, ...]) -> None:
        count = self.draft.offer(suggestions)
        self._refresh()
        if not suggestions:
            self.say(NO_TIES, is_problem=True)
        elif not count:
            self.say("There is a tie already wherever one would be suggested.")
        else:
            self.table.select(next(tie for tie in self.draft.ties if not tie.accepted))
            self.say(f"Suggested ties: {count}. They are dashed, and count only once accepted. Check each on the logs.")

    def _accept_ties(self) -> None:
        selected = self.table.selected
        for tie in selected:
            tie.accepted = True
        self._refresh()
        waiting = [tie for tie in self.draft.ties if not tie.accepted]
        if selected and waiting:
            self.table.select(next((tie for tie in waiting if tie.from_m > selected[-1].from_m), waiting[0]))

    def _accept_all(self) -> None:
        for tie in self.draft.ties:
            tie.accepted = True
        self._refresh()

    def _add(self) -> None:
        tie = self.draft.add(round(self.canvas.middle_m, 2))
        self._refresh()
        self.table.select(tie)
        self.table.setFocus()

    def _remove(self) -> None:
        self.draft.remove(self.table.selected)
        self._refresh()

    def _follow_selection(self) -> None:
        canvas = self.canvas
        canvas.selected = self.table.selected
        # A tie that was chosen on the logs must stay under the mouse.
        if len(canvas.selected) == 1 and not canvas.is_pressed:
            ends_m = np.array([canvas.selected[0].from_m, canvas.selected[0].to_m])
            if np.abs(ends_m - canvas.middle_m).max() > canvas.shown_m / 3:
                canvas.show_depth(ends_m.mean(), max(canvas.shown_m, 1.5 * np.ptp(ends_m)))
        canvas.update()

    def _refresh(self) -> None:
        """Show the ties and their result, and say what they do or what is wrong with them."""
        self.table.refresh()
        self.canvas.selected = self.table.selected
        if self._opened is None:
            return
        matched = TitledLane("After matching", self._own_lane)
        try:
            step = self.draft.step()
            self.say(_HOW if step is None else _effect(step, self._opened))
            if step is not None:
                matched = matched._replace(own_depths_m=step.logged_m)
        except DiplineError as error:
            self.say(str(error), is_problem=True)
            matched = matched._replace(lane=None)
        reference_title = "Reference" if self.reference.value is None else f"Reference: {self.reference.value.title}"
        own = TitledLane(f"As logged: {self.own.value.title}", self._own_lane)
        self.canvas.set_lanes(own, TitledLane(reference_title, self._reference_lane), matched)


def _choices_of(lane: ImageLane, is_own: bool = False) -> list[_Choice]:
    """The image, and then its curves."""
    name = lane.log.name
    curves = [_Choice(f"{curve.name} of {name}", partial(CurveLane, curve), is_own) for curve in lane.log.curves]
    return [_Choice(name, lambda: lane), *curves]


def _curve_lane(table: CurveTable, name: str) -> CurveLane:
    return CurveLane(table.curve(name))


def _effect(step: MatchDepths, lane: ImageLane) -> str:
    """What the ties do, in words. Raises DiplineError if they do not suit the image."""
    step.check_ties(lane.log.name, lane.log.geometry)
    return step.effect(lane.log.geometry)
