"""The dialog in which another run is spliced into an image."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.plotting.colours import SPOTLIGHT
from dipline.processing.lazy_image import LazyImage
from dipline.processing.splicing import Splice
from dipline.progress import Progress
from dipline.session.session import Session
from dipline.ui.dialogs.form import typed_angle_deg, typed_length_m
from dipline.ui.matching.lanes import ImageLane
from dipline.ui.matching.matching_dialog import MatchingDialog, open_lane
from dipline.ui.matching.side_by_side import SideBySide, TitledLane, draw_mark
from dipline.ui.matching.ties_dialog import TiesDialog
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, accepted, button, dialog_buttons, label, row
from dipline.units import format_length
from dipline.well import WellImage
from dipline.well.step_places import place_of_splice

_PREVIEW_CELLS = 1 << 21
_PREVIEWING = "Previewing the splice"
_POINTER_PX = 14


class CutCanvas(SideBySide):
    """A click or a drag puts the cut there."""

    moved = Signal(float)

    def __init__(self, depth_unit: str) -> None:
        super().__init__(depth_unit)
        self.cut_m: float | None = None

    def paint_marks(self, painter: QPainter) -> None:
        if self.cut_m is None:
            return
        y_px, spliced = self.y_of(self.cut_m), self.box(2)
        # The seam itself is left bare, to be judged.
        parts = (self.box(0).left(), spliced.left() + _POINTER_PX), (spliced.right() - _POINTER_PX, spliced.right())
        for left_px, right_px in parts:
            draw_mark(painter, [QPointF(left_px, y_px), QPointF(right_px, y_px)], SPOTLIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.cut_m = self.depth_at(event.position().y())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.cut_m is not None:
            self.moved.emit(self.cut_m)


class SpliceDialog(MatchingDialog):
    def __init__(self, parent: QWidget, session: Session, tasks: Tasks, image: WellImage) -> None:
        super().__init__(parent, f"Splice another run into {image.label}", session, tasks, image)
        self._unit = image.frame.depth_unit
        self._lanes: tuple[ImageLane, ImageLane] | None = None
        others = [other for other in session.interpretation.images if other.id != image.id]
        others.sort(key=lambda other: other.fingerprint == image.fingerprint)
        self.run = DropDown([(other.label, other.id) for other in others], lambda _: self._open_runs(), focus=True)
        sides = [("Where it reaches further", None), ("Below the cut", "below"), ("Above the cut", "above")]
        self.side = DropDown(sides, lambda _: self._preview(), focus=True)
        self.cut, self.turn = QLineEdit(), QLineEdit(placeholderText="find it")
        self.match_levels = QCheckBox("Match levels")
        self.canvas = CutCanvas(self._unit)
        self._remove = button("Remove this splice", self._remove_splice, focus=True)

        for field in (self.cut, self.turn):
            field.setMaximumWidth(100)
            field.editingFinished.connect(self._preview)
        self.match_levels.clicked.connect(self._preview)
        self.canvas.moved.connect(self._move_cut)
        fields = {"Run": self.run.narrow(14), "Use it": self.side, "Cut at": self.cut, "Turn by, °": self.turn}
        whole = QVBoxLayout(self)
        titled = (part for title, field in fields.items() for part in (label(title), field))
        whole.addLayout(row(*titled, self.match_levels, None))
        whole.addLayout(row(self.canvas, self.canvas.scroll_bar, grow=0), 1)
        whole.addWidget(self.message)
        match = button("Match the run's depths…", self._match_depths, focus=True)
        whole.addLayout(row(match, self._remove, None, dialog_buttons(self, "Splice")))
        self._open_runs()

    def accept(self) -> None:
        try:
            step = self._step()
        except DiplineError as error:
            self.say(str(error), is_problem=True)
            return
        self.apply_steps(place_of_splice(self.image.steps, step.run).filled(step))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field shows its effect, and leaves the dialog open."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    @property
    def _chosen_run(self) -> WellImage:
        return self.session.document.project.frames[self.run.value]

    def _step(self) -> Splice:
        return Splice(
            run=self._chosen_run.label,
            at_m=typed_length_m(self.cut, self._unit),
            side=self.side.value,
            turn_deg=typed_angle_deg(self.turn, "turn", -360, 360) if self.turn.text().strip() else None,
            keep_levels=not self.match_levels.isChecked(),
        )

    def _open_runs(self) -> None:
        files, image, run = self.files, self.image, self._chosen_run
        place = place_of_splice(image.steps, run.label)
        step = place.step or Splice(run=run.label)
        self._lanes = None
        self.stop(_PREVIEWING)
        self._remove.setVisible(place.step is not None)
        self.side.value = step.side
        self.cut.setText("" if step.at_m is None else format_length(round(step.at_m, 9), self._unit))
        self.turn.setText("" if step.turn_deg is None else f"{step.turn_deg:g}")
        self.match_levels.setChecked(not step.keep_levels)
        self.say("Opening the images…")

        def open_both(progress: Progress) -> tuple[ImageLane, ImageLane]:
            return open_lane(files, image, place.before, progress), open_lane(files, run, run.steps, progress)

        def show(lanes: tuple[ImageLane, ImageLane]) -> None:
            self._lanes = lanes
            self._preview()

        self.work("Opening the images", open_both, show)

    def _move_cut(self, cut_m: float) -> None:
        self.cut.setText(format_length(cut_m, self._unit, 3))
        self._preview()

    def _preview(self) -> None:
        if self._lanes is None:
            return
        own, run = self._lanes
        self.stop(_PREVIEWING)
        sources = TitledLane(own.log.name, own), TitledLane(run.log.name, run)
        self.canvas.set_lanes(*sources, TitledLane("Spliced"))
        try:
            step = self._step()
            cut_m = step.cut_m(own.log.geometry, run.log.geometry)
        except DiplineError as error:
            self.say(str(error), is_problem=True)
            return
        self.cut.setPlaceholderText(format_length(cut_m, self._unit, 2))
        if self.canvas.cut_m is None or abs(cut_m - self.canvas.middle_m) > self.canvas.shown_m / 2:
            self.canvas.show_depth(cut_m, 4.0)
        self.canvas.cut_m = cut_m

        def show(spliced: ImageLane) -> None:
            self.canvas.set_lanes(*sources, TitledLane("Spliced, near the cut", spliced))
            self.say(" ".join([*spliced.log.notes, "Click on the logs to move the cut."]))

        self.work(_PREVIEWING, lambda _: _near_the_cut(step, own, run.log, cut_m), show)

    def _match_depths(self) -> None:
        dialog = TiesDialog(self, self.session, self.tasks, self._chosen_run, self.canvas.middle_m, self.image.label)
        if accepted(dialog):
            self._open_runs()

    def _remove_splice(self) -> None:
        self.apply_steps(place_of_splice(self.image.steps, self._chosen_run.label).filled(None))


def _near_the_cut(step: Splice, own: ImageLane, run: ImageLog, cut_m: float) -> ImageLane:
    """The part of the spliced image round the cut, with the step's notes."""
    spliced = step.joined(replace(LazyImage.of(own.log), notes=()), LazyImage.of(run))
    reach = _PREVIEW_CELLS // spliced.columns // 2
    top, bottom = np.clip(round(spliced.geometry.row_at(cut_m)) + np.array([-reach, reach]), 0, spliced.rows).tolist()
    block = spliced.read(top, bottom)
    geometry = replace(spliced.geometry, top_m=spliced.geometry.depth_at(float(top)), rows=bottom - top)
    part = replace(own.log, values=block.values, colours=block.colours, pyramid={}, colour_pyramid={})
    return ImageLane(replace(part, geometry=geometry, notes=spliced.notes))
