"""The depths on screen, shared by every track."""

import math
import time

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal
from PySide6.QtGui import QGuiApplication

from dipline.geometry.log_geometry import LogGeometry
from dipline.plotting.depth_scale import SCALES

_GLIDE_MS = 130
_MARGIN_SHARE = 0.15
_CLOSEST_SCALE = 0.5


class Viewport(QObject):
    """`top_m` to `bottom_m` is all that is on screen. A wrapped log shows it in several `columns`, left to right.

    `height_px` and every `y_px` run through the columns as if they were joined end to end.
    """

    changed = Signal()

    def __init__(self, geometry: LogGeometry, parent: QObject) -> None:
        super().__init__(parent)
        self.geometry = geometry
        self.top_m = geometry.top_m
        self.m_per_px = SCALES[1] * _screen_m_per_px()
        self.columns = 1
        self._moved_at_s = 0.0
        self.painting_s = 0.0
        """How long the tracks have spent on new pictures since the view last moved."""
        self.moved_by_wheel_zoom = False
        """Whether the last move was a step of `zoom_by_wheel`, which more are likely to follow at once."""
        self.column_height_px = 600
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_on)

    @property
    def height_px(self) -> int:
        return self.columns * self.column_height_px

    @property
    def column_length_m(self) -> float:
        return self.column_height_px * self.m_per_px

    @property
    def length_m(self) -> float:
        return self.height_px * self.m_per_px

    @property
    def bottom_m(self) -> float:
        return self.top_m + self.length_m

    @property
    def centre_m(self) -> float:
        return self.top_m + self.length_m / 2

    @property
    def scale(self) -> float:
        """The N of 1:N on this screen."""
        return self.m_per_px / _screen_m_per_px()

    @property
    def gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    @property
    def still_s(self) -> float:
        """For how long the same depths have been on screen."""
        return 0.0 if self.gliding else time.monotonic() - self._moved_at_s

    def y_of(self, depth_m: float) -> float:
        return (depth_m - self.top_m) / self.m_per_px

    def depth_at(self, y_px: float) -> float:
        return self.top_m + y_px * self.m_per_px

    def set_height(self, column_height_px: int) -> None:
        self.column_height_px = max(column_height_px, 1)
        self._move(self.top_m)

    def set_columns(self, columns: int) -> None:
        if columns != self.columns:
            self.columns = columns
            self._move(self.top_m)

    def jump_to(self, top_m: float) -> None:
        self._glide.stop()
        self._move(top_m)

    def land(self) -> None:
        """Go at once to where a glide would end."""
        if self.gliding:
            self.jump_to(self._glide.endValue())

    def glide_to(self, top_m: float) -> None:
        """Slide, so that the eye can follow. Farther than a column or two there is nothing to follow."""
        top_m = self._within_log(top_m)
        if abs(top_m - self.top_m) > 2 * self.column_length_m:
            self.jump_to(top_m)
            return
        self._glide.stop()
        self._glide.blockSignals(True)
        self._glide.setStartValue(float(self.top_m))
        self._glide.setEndValue(float(top_m))
        self._glide.blockSignals(False)
        self._glide.start()

    def scroll_by(self, distance_px: float) -> None:
        """Glide down by some pixels. Steps add up while the last is still gliding."""
        self.glide_to((self._glide.endValue() if self.gliding else self.top_m) + distance_px * self.m_per_px)

    def centre_on(self, depth_m: float) -> None:
        self.glide_to(self.top_centring(depth_m))

    def top_centring(self, depth_m: float) -> float:
        """The top depth that puts a depth half way down the middle column, or the left one of a middle pair."""
        columns_before = (self.columns - 1) // 2
        return depth_m - (columns_before + 0.5) * self.column_length_m

    def follow(self, depth_m: float) -> None:
        """Keep a depth in view as the user steps through the picks.

        One column slides to centre it. Several keep still until it leaves them, and then turn like a page.
        """
        margin_m = _MARGIN_SHARE * self.column_length_m
        if self.columns == 1:
            self.centre_on(depth_m)
        elif depth_m > self.bottom_m - margin_m:
            self.jump_to(depth_m - 2 * margin_m)
        elif depth_m < self.top_m:
            self.jump_to(depth_m + 2 * margin_m - self.length_m)
        else:
            self._glide.stop()

    def turn_page(self, by: int) -> None:
        """Go down by all that is on screen, or up if `by` is -1, but for a little overlap."""
        self.scroll_by(by * (self.height_px - _MARGIN_SHARE * self.column_height_px))

    def zoom_to(self, m_per_px: float, about_y_px: float | None = None) -> None:
        y_px = self.height_px / 2 if about_y_px is None else about_y_px
        depth_m = self.depth_at(y_px)
        whole_log = 1.05 * (self.geometry.bottom_m - self.geometry.top_m) / self.height_px
        widest = max(whole_log, SCALES[-1] * _screen_m_per_px())
        self.m_per_px = min(max(m_per_px, _CLOSEST_SCALE * _screen_m_per_px()), widest)
        self.jump_to(depth_m - y_px * self.m_per_px)

    def zoom_by_wheel(self, factor: float, about_y_px: float | None = None) -> None:
        """Show so many times as much depth."""
        self.zoom_to(self.m_per_px * factor, about_y_px)
        self.moved_by_wheel_zoom = True

    def set_scale(self, scale: float) -> None:
        self.zoom_to(scale * _screen_m_per_px())

    def first_view(self, first_data_m: float, track_width_px: float) -> None:
        """Go to the first data, at a fixed scale where the wall is near its true shape and a row is a pixel or two."""
        true_shape = math.pi * self.geometry.hole.imaged_diameter_m / track_width_px
        wanted = max(1.5 * true_shape, self.geometry.step_m / 1.5) / _screen_m_per_px()
        self.set_scale(min(SCALES, key=lambda scale: abs(math.log(scale / wanted))))
        self.jump_to(first_data_m)

    def _within_log(self, top_m: float) -> float:
        """The nearest top depth that keeps the log on screen, with a little margin to show where it ends."""
        margin_m = _MARGIN_SHARE * self.column_length_m
        least_m, most_m = sorted((self.geometry.top_m - margin_m, self.geometry.bottom_m + margin_m - self.length_m))
        return min(max(top_m, least_m), most_m)

    def _glide_on(self, top_m: float) -> None:
        # A glide's first step goes nowhere, and repainting every track for it would delay the edit that began it.
        if top_m != self.top_m:
            self._move(top_m)

    def _move(self, top_m: float) -> None:
        self.top_m = self._within_log(top_m)
        self._moved_at_s, self.painting_s = time.monotonic(), 0.0
        self.moved_by_wheel_zoom = False
        self.changed.emit()


def _screen_m_per_px() -> float:
    dots_per_inch = QGuiApplication.primaryScreen().physicalDotsPerInchY()
    # Projectors and virtual screens report sizes that no monitor has.
    return 0.0254 / (dots_per_inch if 50 <= dots_per_inch <= 400 else 96)
