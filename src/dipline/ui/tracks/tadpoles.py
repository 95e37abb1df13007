"""Tadpoles: the head lies at the dip, and the tail points down dip, with north or high side at the top."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPaintEngine, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import north_label
from dipline.picks import Status
from dipline.picks.groupings import DipZone
from dipline.plotting import colours
from dipline.plotting.tracks.tadpoles import (
    _CLICK_PX,
    _MOST_SMOOTH,
    DIP_MARKS_DEG,
    DipScale,
    Tadpoles,
    _ink,
    _stamp,
    draw_dip_grid,
    draw_tadpoles,
    shows_true_dips,
)
from dipline.session.session import Change
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.headers import TrackHeader
from dipline.ui.view_model import WellViewModel


class TadpoleTrack(TrackWidget):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._held: tuple[float, float, bool, Tadpoles, Floats] | None = None
        self.setFixedWidth(112)
        self.setToolTip("The head lies at the dip, and the tail points down dip. Proposals are hollow.")
        view_model.changed.connect(self._on_change)

    @property
    def scale(self) -> DipScale:
        return DipScale(QRectF(self.rect()), self.viewport.top_m, self.viewport.m_per_px)

    @property
    def true_dips(self) -> bool:
        return shows_true_dips(self.view_model.session.geometry, self.view_model.session.rows)

    @property
    def zones(self) -> Sequence[DipZone]:
        """Those whose dip is being removed."""
        return (
            self.view_model.session.interpretation.zones
            if self.view_model.display.remove_dip and self.true_dips
            else ()
        )

    def in_sight(self) -> tuple[Tadpoles, int]:
        """The tadpoles on screen, and how many more picks there have no dip of this kind."""
        viewport, session, zones = self.viewport, self.view_model.session, self.zones
        reach_m = self.scale.tail_px * viewport.m_per_px
        top_m, bottom_m = viewport.top_m - reach_m, viewport.depth_at(self.height()) + reach_m
        held = self._held
        if held is None or top_m < held[0] or bottom_m > held[1] or held[2] != bool(zones):
            # Only the picks near the view are worked on, so an edit costs the same in a long well as in a short one.
            ends_m = top_m - viewport.length_m / 2, bottom_m + viewport.length_m / 2
            near = session.rows[slice(*np.searchsorted(session.rows.depth_m, ends_m))]
            every = Tadpoles.of(near, session.classes, self.true_dips, zones)
            standing, known = near.status < Status.REJECTED, np.isfinite(every.dip_deg)
            held = self._held = (
                *ends_m,
                bool(zones),
                every[np.flatnonzero(standing & known)],
                near.depth_m[standing & ~known],
            )
        return held[3].between(top_m, bottom_m), int(np.diff(np.searchsorted(held[4], [top_m, bottom_m]))[0])

    @property
    def north_text(self) -> str:
        """Which north an upward tail points to. It stands under the header, which is too narrow for it."""
        north = self.view_model.session.geometry.orientation.true_azimuth_north
        return f"↑ {north_label(north)}" if self.true_dips else ""

    def draw(self, painter: QPainter) -> None:
        scale, palette = self.scale, self.palette()
        paper = palette.base().color()
        painter.fillRect(self.rect(), paper)
        for zone in self.zones:
            painter.fillRect(self.band(zone.top_m, zone.bottom_m), colours.translucent(colours.TO_DO, 36))
        draw_dip_grid(painter, scale, palette.mid().color(), 0)
        if self.view_model.picks_hidden:
            return
        self.draw_selected_span(painter)
        tadpoles, unknown = self.in_sight()
        if len(tadpoles) <= _MOST_SMOOTH or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            draw_tadpoles(painter, scale, tadpoles, paper, 0)
        else:
            _stamp(painter, scale, tadpoles, [_ink(colour, paper) for colour in tadpoles.colours])
        self._draw_selection(painter, scale, tadpoles)
        if self.north_text:
            painter.setPen(palette.placeholderText().color())
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            painter.drawText(self.rect().adjusted(0, 1, -3, 0), corner, self.north_text)
        if unknown:
            painter.setPen(palette.brightText().color())
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect(), flags, f"{unknown:,} here with no true dip")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = (
            event.button() == Qt.MouseButton.LeftButton and not self._selecting and not self.view_model.picks_hidden
        )
        super().mouseReleaseEvent(event)
        if not clicked:
            return
        (tadpoles, _), scale, session = self.in_sight(), self.scale, self.view_model.session
        point = event.position()
        distance_px = np.hypot(scale.x_of(tadpoles.dip_deg) - point.x(), scale.y_of(tadpoles.depth_m) - point.y())
        nearest = tadpoles.id[[distance_px.argmin()]] if (distance_px <= _CLICK_PX).any() else tadpoles.id[:0]
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        session.select(np.setxor1d(session.selected, nearest) if adding else nearest)

    def _draw_selection(self, painter: QPainter, scale: DipScale, tadpoles: Tadpoles) -> None:
        if not len(selected := self.view_model.session.selected):
            return
        chosen, ink = tadpoles[np.flatnonzero(np.isin(tadpoles.id, selected))], self.palette().text().color()
        if len(chosen) > _MOST_SMOOTH:
            _stamp(painter, scale, chosen, [ink] * len(chosen.colours))
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(ink, 1.6 if len(chosen) <= 3 else 0))
        for x_px, y_px in zip(scale.x_of(chosen.dip_deg).tolist(), scale.y_of(chosen.depth_m).tolist(), strict=True):
            painter.drawEllipse(QPointF(x_px, y_px), 2 * scale.head_px, 2 * scale.head_px)

    def _on_change(self, change: Change) -> None:
        if Change.PICKS in change:
            self._held = None
        self.update()


class TadpoleHeader(TrackHeader):
    def __init__(self, track: TadpoleTrack) -> None:
        super().__init__(track.view_model, self._title)
        self._track = track
        track.view_model.changed.connect(lambda: self.update())

    def marks(self) -> list[tuple[float, str]]:
        x_px = self._track.scale.x_of(np.array(DIP_MARKS_DEG, float)).tolist()
        return list(zip(x_px, map(str, DIP_MARKS_DEG), strict=True))

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        view_model, removing = self.view_model, self.view_model.display.remove_dip
        if not view_model.session.interpretation.zones or not self._track.true_dips:
            return []
        return [
            ("Remove each zone's structural dip", removing, partial(view_model.change_display, remove_dip=not removing))
        ]

    def _title(self) -> str:
        if self._track.zones:
            return "Dip removed"
        return "True dip" if self._track.true_dips else "Apparent dip"
