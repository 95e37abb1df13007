"""The hole's outline at one depth, seen from above."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QSlider, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.plotting.colours import ColourScheme
from dipline.processing.hole_shape import CrossSection, cross_section
from dipline.processing.lazy_image import LazyImage
from dipline.ui.widgets import button, label, row
from dipline.ui.wording import for_window
from dipline.units import format_length, in_unit

_VIEW_RADII = 1.45  # from the centre to the edge of the plot, in the hole's nominal radius
_MARGIN_PX = 22
_PROBE_PX = 5
_ZEROS = {"north": "North", "high-side": "High side", None: "0°"}


class CrossSectionDialog(QDialog):
    """Steps along an image of radii. A section takes a few rows, so it is worked out at once."""

    def __init__(self, parent: QWidget, radii: ImageLog, depth_m: float) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Cross-section · {radii.name}")
        self._radii, geometry = LazyImage.of(radii), radii.geometry
        self._per_m = in_unit(1.0, geometry.depth_unit)
        self.plot = _SectionPlot(geometry.hole.diameter_m / 2, _ZEROS[geometry.orientation.oriented_to])
        self.figures = label(wrap=True)
        self.figures.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.depth_box = QDoubleSpinBox(decimals=3, singleStep=0.02, suffix=f" {geometry.depth_unit}")
        self.depth_box.setRange(geometry.top_m * self._per_m, geometry.bottom_m * self._per_m)
        self._slider = QSlider()
        self._slider.setMaximum(geometry.rows - 1)
        self._slider.setInvertedAppearance(True)
        self._slider.setInvertedControls(True)
        self._slider.valueChanged.connect(lambda at: self.depth_box.setValue(geometry.depth_at(at) * self._per_m))
        self.depth_box.setValue(depth_m * self._per_m)
        self.depth_box.valueChanged.connect(self._show)
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.plot, self._slider, grow=0), 1)
        layout.addWidget(self.figures)
        layout.addLayout(row(label("Depth"), self.depth_box, None, button("Close", self.reject, focus=True)))
        self.resize(520, 600)
        self._show()

    def _show(self) -> None:
        geometry = self._radii.geometry
        depth_m = min(max(self.depth_box.value() / self._per_m, geometry.top_m), geometry.bottom_m)
        self._slider.blockSignals(True)
        self._slider.setValue(round(geometry.row_at(depth_m)))
        self._slider.blockSignals(False)
        try:
            self.plot.section = section = cross_section(self._radii, depth_m)
        except DiplineError as error:
            self.plot.section = None
            self.figures.setText(for_window(str(error)))
        else:
            self.figures.setText(_figures(section, geometry.depth_unit))
        self.plot.update()


def _figures(section: CrossSection, depth_unit: str) -> str:
    def length(length_m: float) -> str:
        return format_length(length_m, "in", 2) if depth_unit == "ft" else format_length(length_m, "mm", 1)

    return (
        f"Fitted circle (dashed): {length(section.diameter_m)} across.\n"
        f"Wall to wall: {length(section.least_diameter_m)} to {length(section.most_diameter_m)}.\n"
        f"Probe (dot): {length(section.probe_offset_m)} off centre, toward {section.probe_azimuth_deg:.0f}°."
    )


class _SectionPlot(QWidget):
    def __init__(self, nominal_radius_m: float, zero_name: str) -> None:
        super().__init__()
        self.setMinimumSize(300, 300)
        self.section: CrossSection | None = None
        self._nominal_radius_m, self._zero_name = nominal_radius_m, zero_name

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme = ColourScheme.of(self.palette())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(scheme.background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            reach_px = min(self.width(), self.height()) / 2 - _MARGIN_PX
            for azimuth_deg, name in ((0, self._zero_name), (90, "90°"), (180, "180°"), (270, "270°")):
                painter.setPen(QColor(scheme.grid))
                painter.drawLine(QPointF(), _point(reach_px - 8, azimuth_deg))
                painter.setPen(QColor(scheme.text))
                box = QRectF(-50, -10, 100, 20).translated(_point(reach_px + 6, azimuth_deg))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
            if self.section is not None:
                self._paint_section(painter, self.section, reach_px, QColor(scheme.text))

    def _paint_section(self, painter: QPainter, section: CrossSection, reach_px: float, ink: QColor) -> None:
        px_per_m = reach_px / max(_VIEW_RADII * self._nominal_radius_m, 0.55 * section.most_diameter_m)
        painter.setPen(QPen(ink, 1, Qt.PenStyle.DashLine))
        circle_px = section.diameter_m / 2 * px_per_m
        painter.drawEllipse(QPointF(), circle_px, circle_px)
        painter.setPen(QPen(self.palette().highlight().color(), 2.5))
        wall = [_point(*each) for each in zip(section.radius_m * px_per_m, section.azimuth_deg, strict=True)]
        measured = np.isfinite(section.radius_m)
        for column in np.flatnonzero(measured & np.roll(measured, 1)).tolist():
            painter.drawLine(wall[column - 1], wall[column])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawEllipse(_point(section.probe_offset_m * px_per_m, section.probe_azimuth_deg), _PROBE_PX, _PROBE_PX)


def _point(distance_px: float, azimuth_deg: float) -> QPointF:
    """Azimuth 0 is up, and azimuths run clockwise, as they do looking down the hole."""
    angle = math.radians(azimuth_deg)
    return QPointF(distance_px * math.sin(angle), -distance_px * math.cos(angle))
