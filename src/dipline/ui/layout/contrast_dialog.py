"""Setting a track's contrast on its histogram. The image follows as the handles move."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from dipline.plotting import colours
from dipline.plotting.display import ShownImage
from dipline.plotting.tracks.image import ImagePainter
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, button, dialog_buttons, label, row

_WINDOWS_M = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0)


class ContrastDialog(QDialog):
    def __init__(self, parent: QWidget, view_model: WellViewModel, number: int, image: ShownImage) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Contrast of {image.log.name}")
        self._view_model = view_model
        self._number = number
        self._renderer = image.renderer
        style = view_model.layout.of_class(ImagePainter)[number].image_style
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
        self.region.sigRegionChanged.connect(lambda: self._preview(contrast=tuple(map(float, self.region.getRegion()))))
        plot.addItem(self.region)
        window = DropDown(
            ((f"{size:g} m", size) for size in sorted({*_WINDOWS_M, style.window_m})),
            lambda size: self._preview(window_m=size),
        )
        window.value = style.window_m
        layout = QVBoxLayout(self)
        layout.addWidget(label(f"Drag the edges of the range that the colour map spans. {image.log.unit}", quiet=True))
        layout.addWidget(plot)
        layout.addLayout(
            row(button("Automatic", self._reset), label("Dynamic window"), window, None, dialog_buttons(self, "Keep"))
        )
        self.resize(520, 260)

    def accept(self) -> None:
        self._view_model.session.keep_layout(self._view_model.layout.template)
        super().accept()

    def reject(self) -> None:
        self._view_model.preview_layout(None)
        super().reject()

    def _preview(self, **settings: Any) -> None:
        self._view_model.preview_layout(self._view_model.layout.with_settings([self._number], **settings))

    def _reset(self) -> None:
        self.region.setRegion(self._renderer.automatic_contrast)
        self._preview(contrast=None)
