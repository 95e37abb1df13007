"""The Processing dialog: an image's chain of steps, with a preview beside the original."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QListWidget, QMenu, QScrollArea, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile
from dipline.processing.registry import STEPS
from dipline.processing.step import Step
from dipline.progress import Progress
from dipline.session.session import Session
from dipline.ui.matching.lanes import ImageLane
from dipline.ui.matching.matching_dialog import MatchingDialog
from dipline.ui.processing.preview import PreviewView
from dipline.ui.processing.step_form import StepForm, in_form_words
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, ask, button, dialog_buttons, label, row
from dipline.well import WellImage
from dipline.well.step_preview import StepPreview

_TYPING_MS = 250
_SIDE_PX = 360
_LIST_ROWS = 6
_ROWS_SHOWN = 1200
# Of the view's length, so that a little scrolling needs no new rows.
_EXCERPT_SHARE = 2.0
_PREVIEWING = "Previewing"
_NO_STEPS = "Add a step to clean this image. Its file is never changed, and Ctrl+Z undoes what you apply."


class ProcessingDialog(MatchingDialog):
    """`forms` holds the chain as it is being edited. `scanned` are the project's files, by fingerprint."""

    def __init__(
        self, parent: QWidget, session: Session, tasks: Tasks, scanned: Mapping[str, LogFile], middle_m: float
    ) -> None:
        super().__init__(parent, "Processing", session, tasks, session.image)
        self._scanned = scanned
        self._preview: StepPreview | None = None
        self._is_refused = False
        self.forms: list[StepForm] = []
        images = session.interpretation.images
        self.chooser = DropDown(((each.label, each) for each in images), self._choose_image, focus=True).narrow(12)
        self.list = QListWidget()
        self.list.currentRowChanged.connect(self._show_form)
        self.view = PreviewView(session.geometry.depth_unit)
        self.view.show_depth(middle_m, min(_ROWS_SHOWN, session.geometry.rows) * session.geometry.step_m)
        self.view.moved.connect(self._follow_view)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._start_preview)
        self._buttons = dialog_buttons(self, "Apply")
        self._lay_out()
        self._load(session.image)

    def add_step(self, step_class: type[Step]) -> None:
        """Add a step below the one that is selected."""
        at = self.list.currentRow() + 1
        self.forms.insert(at, self._form(step_class, None))
        self._show_chain(at)

    def say(self, text: str, is_problem: bool = False) -> None:
        super().say(in_form_words(text), is_problem)

    def accept(self) -> None:
        if (steps := self._steps()) is not None:
            self.apply_steps(steps)

    def done(self, result: int) -> None:
        self._typing.stop()
        self._preview = None
        super().done(result)

    def _lay_out(self) -> None:
        menu, add = QMenu(self), button("Add", lambda: None, focus=True)
        for step_class in STEPS.values():
            menu.addAction(step_class.title, partial(self.add_step, step_class))
        add.setMenu(menu)
        self._remove = button("Remove", self._remove_step, focus=True)
        self._up = button("Up", partial(self._move_step, -1), focus=True)
        self._down = button("Down", partial(self._move_step, 1), focus=True)
        self.list.setFixedHeight(_LIST_ROWS * (self.fontMetrics().lineSpacing() + 4))
        self._form_holder = QWidget()
        self._form_layout = QVBoxLayout(self._form_holder)
        self._form_layout.setContentsMargins(0, 6, 0, 0)
        self._form_layout.addStretch(1)
        fields = QScrollArea(widgetResizable=True)
        fields.setFrameShape(QScrollArea.Shape.NoFrame)
        fields.setWidget(self._form_holder)
        side = QWidget()
        side.setFixedWidth(_SIDE_PX)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 6, 0)
        column.addLayout(row(label("Image"), self.chooser, grow=1))
        column.addWidget(label("Steps, in order", bold=True))
        column.addWidget(self.list)
        column.addLayout(row(add, self._remove, self._up, self._down))
        column.addWidget(fields, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(row(side, self.view, self.view.scroll_bar, grow=1), 1)
        layout.addLayout(row(self.message, self._buttons, grow=0))

    def _choose_image(self, image: WellImage) -> None:
        question = f"The changes to the steps of {self.image.label} have not been applied."
        if image is self.image or (self._steps() != self.image.steps and not ask(self, question, "Discard them")):
            self.chooser.value = self.image
        else:
            self._load(image)

    def _load(self, image: WellImage) -> None:
        self.image = self.chooser.value = image
        for form in self.forms:
            form.hide()
            form.deleteLater()
        self.forms = [self._form(type(step), step) for step in image.steps]
        self._show_chain(len(self.forms) - 1)

    def _form(self, step_class: type[Step], step: Step | None) -> StepForm:
        own = self._scanned.get(self.image.fingerprint)
        images = [each.label for each in self.session.interpretation.images]
        images += [channel.name for channel in own.images] if own else []
        curves = [curve.item.name for curve in own.image(self.image.name).curves] if own else []
        names = {"image": [name for name in images if name not in (self.image.label, self.image.name)], "curve": curves}
        form = StepForm(step_class, step, names, self.image.frame.depth_unit)
        form.changed.connect(self._typing.start)
        self._form_layout.insertWidget(0, form)
        return form

    def _remove_step(self) -> None:
        at = self.list.currentRow()
        form = self.forms.pop(at)
        form.hide()
        form.deleteLater()
        self._show_chain(min(at, len(self.forms) - 1))

    def _move_step(self, by: int) -> None:
        at = self.list.currentRow()
        self.forms.insert(at + by, self.forms.pop(at))
        self._show_chain(at + by)

    def _show_chain(self, selected: int) -> None:
        self.list.clear()
        self.list.addItems([f"{number}. {form.step_class.title}" for number, form in enumerate(self.forms, 1)])
        self.list.setCurrentRow(selected)
        self._show_form(selected)
        self._start_preview()

    def _show_form(self, selected: int) -> None:
        for at, form in enumerate(self.forms):
            form.setVisible(at == selected)
        self._remove.setEnabled(selected >= 0)
        self._up.setEnabled(selected > 0)
        self._down.setEnabled(0 <= selected < len(self.forms) - 1)

    def _steps(self) -> tuple[Step, ...] | None:
        """The chain, or None after saying what is wrong with it."""
        steps = []
        for number, form in enumerate(self.forms, 1):
            try:
                steps.append(form.step())
            except DiplineError as error:
                self._refuse(DiplineError(f"Step {number}: {error}"))
                return None
        return tuple(steps)

    def _refuse(self, error: DiplineError) -> None:
        """Say why there is no processed image, and show the original alone."""
        self.view.clear_processed()
        self.say(str(error), is_problem=True)
        if not self._is_refused:
            self._is_refused = True
            self._show_excerpts(partial(StepPreview.of, self.files, self.image, ()))

    def _start_preview(self) -> None:
        self._preview, self._is_refused = None, False
        if (steps := self._steps()) is not None:
            self.say("Working out the preview…")
            self._show_excerpts(partial(StepPreview.of, self.files, self.image, steps))

    def _follow_view(self) -> None:
        if (preview := self._preview) is not None:
            self._show_excerpts(lambda: preview)

    def _show_excerpts(self, make_preview: Callable[[], StepPreview]) -> None:
        place_m = self.view.middle_m, self.view.shown_m

        def work(progress: Progress) -> tuple[StepPreview, list[ImageLane]]:
            preview = make_preview()
            progress(0.5)
            return preview, [ImageLane(log) for log in preview.around(place_m[0], _EXCERPT_SHARE * place_m[1])]

        def show(result: tuple[StepPreview, list[ImageLane]]) -> None:
            self._preview, lanes = result
            self.view.show_lanes(self._preview, *lanes)
            if self._is_refused:
                self.view.clear_processed()
            else:
                self.say(" ".join(self._preview.notes) if self.forms else _NO_STEPS)
            if place_m != (self.view.middle_m, self.view.shown_m):
                self._follow_view()

        self.work(_PREVIEWING, work, show, self._refuse)
