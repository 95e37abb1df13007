"""The track of breakouts and induced fractures: their azimuths and widths against depth."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.layout.settings import setting
from dipline.picks import WallFeature
from dipline.picks.wall_features import KINDS
from dipline.plotting.colours import PAPER, ColourScheme
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.azimuth_marks import quarter_marks
from dipline.plotting.tracks.painter import Heading, LegendLine, TrackPainter, TrackStyle
from dipline.plotting.tracks.strokes import draw_grid
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.tracks.wall_features import are_crowded, features_in_view, outlines, upright_boxes

# A pale block and a dark line, so that the two differ in grey.
_FILLS = {"breakout": QColor("#9fd8ea"), "induced fracture": QColor("#8f1d68")}


@dataclass(frozen=True)
class BreakoutPainter(TrackPainter):
    """Azimuths are those of the image being picked. A breakout is as wide as its opening."""

    with_induced: bool = setting("Draw induced fractures too", True)
    in_strips: ClassVar[bool] = True

    def lacks(self, well: WellSnapshot) -> str:
        if any(self._shows(feature) for feature in well.wall_features):
            return ""
        return "The well has no breakouts or induced fractures" if self.with_induced else "The well has no breakouts"

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        return Heading("Breakouts", quarter_marks(well.geometry, transform, letters=True))

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        quarters_px = np.array([transform.x_of(azimuth_deg) for azimuth_deg in (0, 90, 180, 270)])
        draw_grid(painter, transform, style, quarters_px, np.empty(0))
        painter.save()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, style.on_paper)
        diameter_m = well.geometry.hole.imaged_diameter_m
        in_view = self._in_view(well, transform)
        for kind in KINDS:
            _use_colours(painter, kind, style.colours, style.line_px)
            features = [feature for feature in in_view if feature.kind == kind]
            if are_crowded(painter, features):
                painter.drawRects(upright_boxes(transform, features))
                continue
            for feature in features:
                for outline in outlines(transform, feature, diameter_m, thinnest_px=2):
                    painter.drawPolygon(outline)
        painter.restore()

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        in_view = {feature.kind for feature in self._in_view(well, transform)}
        kinds = [kind for kind in KINDS if kind in in_view]
        samples = [partial(_draw_sample, kind) for kind in kinds]
        return LegendLine("Breakouts", [(kind, _FILLS[kind]) for kind in kinds], samples)

    def _shows(self, feature: WallFeature) -> bool:
        return self.with_induced or feature.kind == "breakout"

    def _in_view(self, well: WellSnapshot, transform: TrackTransform) -> list[WallFeature]:
        return [feature for feature in features_in_view(well.wall_features, transform) if self._shows(feature)]


def _use_colours(painter: QPainter, kind: str, scheme: ColourScheme, line_px: float) -> None:
    fill = _FILLS[kind] if scheme.is_light or kind == "breakout" else _FILLS[kind].lighter(170)
    painter.setPen(QPen(fill.darker(190) if kind == "breakout" else fill, line_px))
    painter.setBrush(fill)


def _draw_sample(kind: str, painter: QPainter, box: QRectF) -> None:
    mark = QRectF(0, 0, box.height() * (1.2 if kind == "breakout" else 0.12), box.height())
    mark.moveCenter(box.center())
    _use_colours(painter, kind, PAPER, box.height() / 14)
    painter.drawRect(mark)
