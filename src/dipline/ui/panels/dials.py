"""The dials that set a tolerance."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.scoring import DEPTH_PRESETS_M, DIP_PRESETS_DEG, Tolerance
from dipline.ui.widgets import DropDown, label, row
from dipline.units import parse_length_m

_AZIMUTH_PRESETS_DEG = (15.0, None)
_DIAL_FROM_M, _DIAL_TO_M = 0.005, 0.15
_MARGIN_PX = 8
_STICKS_WITHIN_PX = 6


class DepthDial(QWidget):
    """A logarithmic scale with the presets marked, hatched under the sensor floor."""

    moved = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.depth_m, self.floor_m = DEPTH_PRESETS_M[0], _DIAL_FROM_M
        self.setFixedHeight(self.fontMetrics().height() + 16)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def x_of(self, depth_m: float) -> float:
        low, high = self._ends
        share = (math.log(depth_m) - low) / (high - low)
        return _MARGIN_PX + min(max(share, 0), 1) * (self.width() - 2 * _MARGIN_PX)

    @property
    def _ends(self) -> tuple[float, float]:
        return math.log(min(_DIAL_FROM_M, self.floor_m / 1.5)), math.log(max(_DIAL_TO_M, 5 * self.floor_m))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, floor_px = self.palette(), self.x_of(self.floor_m)
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.88)
            painter.setFont(font)
            painter.fillRect(QRectF(_MARGIN_PX, 6, self.width() - 2 * _MARGIN_PX, 4), palette.mid())
            warning = palette.brightText().color()
            painter.fillRect(
                QRectF(_MARGIN_PX, 3, floor_px - _MARGIN_PX, 10), QBrush(warning, Qt.BrushStyle.Dense5Pattern)
            )
            painter.setPen(warning)
            painter.drawLine(QLineF(floor_px, 1, floor_px, 15))
            caption = f"floor {self.floor_m * 100:.2g} cm"
            width_px = painter.fontMetrics().horizontalAdvance(caption)
            taken = QRectF(max(floor_px - width_px / 2, 0), 15, width_px + 1, self.height() - 15)
            painter.drawText(taken, Qt.AlignmentFlag.AlignCenter, caption)
            painter.setPen(palette.placeholderText().color())
            for preset_m in DEPTH_PRESETS_M:
                x_px = self.x_of(preset_m)
                painter.drawLine(QLineF(x_px, 10, x_px, 15))
                if not (box := QRectF(x_px - 6, 15, 12, self.height() - 15)).intersects(taken):
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{preset_m * 100:g}")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.base().color(), 1.5))
            painter.setBrush(palette.highlight() if self.isEnabled() else palette.placeholderText())
            painter.drawEllipse(QPointF(self.x_of(self.depth_m), 8), 6.5, 6.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x_px = event.position().x()
        low, high = self._ends
        depth_m = min(DEPTH_PRESETS_M, key=lambda preset_m: abs(self.x_of(preset_m) - x_px))
        if abs(self.x_of(depth_m) - x_px) > _STICKS_WITHIN_PX:
            share = min(max((x_px - _MARGIN_PX) / (self.width() - 2 * _MARGIN_PX), 0), 1)
            depth_m = max(round(math.exp(low + share * (high - low)), 3), 0.001)
        self.moved.emit(depth_m)


class Dials(QWidget):
    turned = Signal(Tolerance)
    refused = Signal(str)
    typed = Signal()
    """The user has finished typing, so the keyboard can go back to the image."""

    def __init__(self) -> None:
        super().__init__()
        self._tolerance = Tolerance(DEPTH_PRESETS_M[0])
        self.window_field = QLineEdit()
        self.window_field.setFixedWidth(self.fontMetrics().horizontalAdvance("00.00 cm") + 12)
        self.window_field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.window_field.editingFinished.connect(self._take_typed)
        self.dial = DepthDial()
        self.dial.moved.connect(self._turn)
        self.dip = DropDown(chosen=lambda _: self._turn(self._tolerance.depth_m))
        self.azimuth = DropDown(chosen=lambda _: self._turn(self._tolerance.depth_m))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(
            row(
                label("Depth "),
                self.window_field,
                None,
                label(" Dip "),
                self.dip,
                None,
                label(" Azimuth "),
                self.azimuth,
            )
        )
        layout.addWidget(self.dial)

    def show_tolerance(self, tolerance: Tolerance, floor_m: float) -> None:
        if (tolerance, floor_m) == (self._tolerance, self.dial.floor_m) and self.dip.count():
            return
        self._tolerance = tolerance
        self.dial.depth_m = tolerance.depth_m
        self.dial.floor_m = floor_m
        self.window_field.setText(tolerance.depth_only.label)
        for choice, presets, value in (
            (self.dip, DIP_PRESETS_DEG, tolerance.dip_deg),
            (self.azimuth, _AZIMUTH_PRESETS_DEG, tolerance.azimuth_deg),
        ):
            choice.set_items(
                ("off" if limit is None else f"{limit:g}°", limit) for limit in dict.fromkeys((*presets, value))
            )
            choice.value = value
        self.dial.update()

    def typed_depth_m(self) -> float:
        """The depth window that was typed. A bare number is in centimetres."""
        return Tolerance(round(parse_length_m(self.window_field.text(), "cm"), 6)).depth_m

    def _take_typed(self) -> None:
        if self.window_field.isModified():
            try:
                self._turn(self.typed_depth_m())
            except DiplineError as error:
                self.refused.emit(str(error))
                return
            self.window_field.setText(self._tolerance.depth_only.label)
        self.typed.emit()

    def _turn(self, depth_m: float) -> None:
        self.turned.emit(Tolerance(depth_m, self.dip.value, self.azimuth.value, self._tolerance.same_group))
