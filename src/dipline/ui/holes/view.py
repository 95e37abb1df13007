"""What the widgets of several holes share: a canvas, work that waits until it is seen, and saving a picture."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget
from shiboken6 import isValid

from dipline.errors import DiplineError
from dipline.files import Inputs, check_writable, replacing
from dipline.geometry.orientation import north_name
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plotting.colours import PAPER
from dipline.plotting.figures.figure import StructureFigure, plane_text
from dipline.progress import Progress
from dipline.ui.holes.canvas import HolesCanvas
from dipline.ui.settings import settings
from dipline.ui.tasks import Task, Tasks
from dipline.ui.view_pictures import PNG_PIXEL_RATIO, png_bytes, svg_generator
from dipline.ui.widgets import DropDown, button, choose_output, warn
from dipline.units import format_length


class HolesView(QWidget):
    """A subclass says what to work out from the wells in `_job`, and takes the result in `_show`."""

    pick_chosen = Signal(int, object)
    """A well's index, and the id of one of its picks."""
    hole_chosen = Signal(int)
    said = Signal(str)
    """A line for the status bar."""

    def __init__(self, tasks: Tasks, picture_name: str) -> None:
        super().__init__()
        self._tasks = tasks
        self._picture_name = picture_name
        self._wells: tuple[InterpretedWell, ...] = ()
        self._task: Task | None = None
        self._stale = True
        self.inputs: Callable[[], Inputs] = tuple
        """Lists the files that no output may replace. It is slow, so it is called in the background."""
        self.canvas = HolesCanvas(tasks)
        self.picture_button = self._button("Save picture…", self._choose_picture)
        tasks.changed.connect(self._notice_cancelling)

    @property
    def settled(self) -> bool:
        """Whether the picture on screen is up to date."""
        return not self._stale and self._task is None and self.canvas.settled

    def set_wells(self, wells: Sequence[InterpretedWell], sets: tuple[FractureSet, ...] = ()) -> None:
        """Show these wells. The signals give places among them. Nothing is worked out again for the same wells."""
        if tuple(wells) != self._wells:
            self._wells = tuple(wells)
            self._clear()
            self.canvas.forget_clicks()
            self.canvas.show_figure(lambda: StructureFigure("", "Working…"))
            self._work_again()

    def save_picture(self, path: Path) -> None:
        """Start to save the figure on white, as PNG or SVG, whichever the name ends in."""
        if path.suffix.lower() not in (".png", ".svg"):
            raise DiplineError(f"Cannot write {path}: a picture's name ends in .png or .svg.")
        make_figure, dots_per_inch = self.canvas.make_figure, self.logicalDpiY()
        target = replace(self.canvas.target, pixel_ratio=PNG_PIXEL_RATIO, scheme=PAPER)

        def svg_bytes() -> bytes:
            buffer = QBuffer()
            drawing = svg_generator(buffer, target.size, dots_per_inch)
            with QPainter(drawing) as painter:
                painter.setFont(target.font)
                make_figure().draw(painter, QRectF(drawing.viewBoxF()), PAPER)
            return bytes(buffer.data().data())

        def write(_: Progress) -> None:
            check_writable(path, self.inputs())
            data = svg_bytes() if path.suffix.lower() == ".svg" else png_bytes(target.render(make_figure()).image)
            with replacing(path) as scratch:
                scratch.write_bytes(data)

        self._tasks.start(f"Writing {path.name}", write, lambda _: self.said.emit(f"Saved the picture as {path}."))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._stale:
            self._work_again()

    def _notice_cancelling(self) -> None:
        """Closing a project cancels every task. Ours starts again when the view is next painted."""
        if self._task is not None and self._task.cancelled:
            self._task, self._stale = None, True
            self.update()

    def _job(self) -> Callable[[Progress], Any]:
        """The work on the wells, with the present choices. It runs on another thread."""
        raise NotImplementedError

    def _show(self, result: Any) -> None:
        raise NotImplementedError

    def _clear(self) -> None:
        """Forget what was worked out from the last wells."""
        raise NotImplementedError

    def _work_again(self) -> None:
        if self._task is not None:
            self._task.cancel()
        self._task, self._stale = None, not self.isVisible()
        if not self._stale:
            self._task = self._tasks.start("", self._job(), self._finish)

    def _finish(self, result: Any) -> None:
        self._task = None
        if isValid(self):
            self._show(result)

    def _pick_text(self, well_index: int, pick_id: int) -> str:
        """Such as "BH1, 12.50 m: fault, 65°/180° from true north". A plot of several holes may count from another."""
        well = self._wells[well_index]
        pick = well.picks.where(well.picks.id == pick_id)[0]
        depth = format_length(pick.depth_m, well.geometry.depth_unit, 2)
        north = well.geometry_by_image.get(pick.image, well.geometry).orientation.true_azimuth_north
        plane = f"{plane_text(pick.true_dip_deg, pick.true_azimuth_deg)} from {north_name(north)}"
        if math.isnan(pick.true_dip_deg):
            plane = f"apparent {plane_text(pick.apparent_dip_deg, pick.apparent_azimuth_deg)}"
        return f"{well.name}, {depth}: {pick.class_name}, {plane}"

    def _button(self, text: str, run: Callable[[], object]) -> QPushButton:
        def attempt() -> None:
            try:
                run()
            except DiplineError as error:
                warn(self, str(error))

        return button(text, attempt)

    def _choose_output(self, title: str, name: str, kinds: str) -> Path | None:
        return choose_output(self, title, Path(str(settings().value("folder", ""))) / name, kinds)

    def _choose_picture(self) -> None:
        if path := self._choose_output("Save a picture", f"{self._picture_name}.png", "Pictures (*.png *.svg)"):
            self.save_picture(path)


def tick_box(title: str, ticked: bool, changed: Callable[[bool], object], tip: str = "") -> QCheckBox:
    box = QCheckBox(title)
    box.setChecked(ticked)
    box.setToolTip(tip)
    box.clicked.connect(lambda: changed(box.isChecked()))
    return box


def offer_grids(drop_down: DropDown, grids: Sequence[str], chosen: str) -> None:
    """List the grids, and hide the list unless there is a choice."""
    drop_down.set_items((grid or "Grid not stated", grid) for grid in grids)
    drop_down.value = chosen
    drop_down.setVisible(len(grids) > 1)
