"""Setting a track's contrast on its histogram. The image follows as the handles move."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from dipline.plotting import colours
from dipline.plotting.display import Slot
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, button, dialog_buttons, label, row

_WINDOWS_M = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0)


class ContrastDialog(QDialog):
    def __init__(self, parent: QWidget, view_model: WellViewModel, slot: Slot) -> None:
        super().__init__(parent)
        image = view_model.image_in(slot)
        assert image is not None
        self.setWindowTitle(f"Contrast of {image.log.name}")
        self._view_model = view_model
        self._slot = slot
        self._renderer = image.renderer
        self._before = style = view_model.display.looks[slot]
        plot = pg.PlotWidget(background=self.palette().base().color(), enableMenu=False)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.hideAxis("left")
        counts = image.renderer.histogram
        plot.plot(
            np.linspace(0, 1, len(counts) + 1),
            np.sqrt(counts),
            stepMode="center",
            fillLevel=0,
            brush=colours.POOR,
            pen=None,
        )
        axis = plot.getAxis("bottom")
        axis.setTicks([[(share, f"{image.renderer.value_at(share):.4g}") for share in np.linspace(0, 1, 5)]])
        axis.setTextPen(self.palette().text().color())
        plot.setXRange(0, 1, padding=0.06)
        pen = pg.mkPen(self.palette().highlight().color(), width=3)
        self.region = pg.LinearRegionItem(style.contrast or image.renderer.automatic_contrast, bounds=(0, 1), pen=pen)
        self.region.sigRegionChanged.connect(
            lambda: view_model.change_style(slot, contrast=tuple(map(float, self.region.getRegion())))
        )
        plot.addItem(self.region)
        window = DropDown(
            ((f"{size:g} m", size) for size in _WINDOWS_M), lambda size: view_model.change_style(slot, window_m=size)
        )
        window.value = style.window_m
        layout = QVBoxLayout(self)
        layout.addWidget(label(f"Drag the edges of the range that the colour map spans. {image.log.unit}", quiet=True))
        layout.addWidget(plot)
        layout.addLayout(
            row(button("Automatic", self._reset), label("Dynamic window"), window, None, dialog_buttons(self, "Keep"))
        )
        self.resize(520, 260)

    def reject(self) -> None:
        self._view_model.change_style(self._slot, **vars(self._before))
        super().reject()

    def _reset(self) -> None:
        self.region.setRegion(self._renderer.automatic_contrast)
        self._view_model.change_style(self._slot, contrast=None)
