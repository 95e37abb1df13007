"""The track of ordinary logs, such as gamma ray. Each curve has a scale of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.layout.settings import setting
from dipline.plotting.paths import curve_path
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.curve_families import FAMILIES
from dipline.plotting.tracks.curve_scales import CurveScale, value_text
from dipline.plotting.tracks.curve_sources import HOLE_AZIMUTH, CurveSource, curve_sources, find_curve
from dipline.plotting.tracks.painter import Heading, HeadingScale, TrackPainter, TrackStyle
from dipline.plotting.tracks.strokes import draw_grid
from dipline.plotting.tracks.transform import TrackTransform

_LINES = {
    "solid": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dash-dot": Qt.PenStyle.DashDotLine,
    "dotted": Qt.PenStyle.DotLine,
}
_COLOURS = ("#4d5663", "#0072b2", "#b36b00", "#6a3d9a", "#008a5e", "#c23b00")
_MOST_WITH_TWO_LINES = 2
_LIMITS = -1e12, 1e12
_PRINTED_ROWS_PER_PX = 2


@dataclass(frozen=True)
class TrackCurve:
    """One curve of a track. What is left unset follows from the curve itself."""

    name: str = setting("Curve", "", names="curve", help="A mnemonic, or a family such as gamma or resistivity")
    left: float | None = setting("Left", None, limits=_LIMITS, empty="automatic")
    right: float | None = setting("Right", None, limits=_LIMITS, empty="automatic")
    scale: Literal["automatic", "linear", "log"] = setting("Scale", "automatic")
    colour: str = setting("Colour", "", names="colour", empty="automatic")
    line: Literal["automatic", "solid", "dashed", "dotted", "dash-dot"] = setting("Line", "automatic")

    def __post_init__(self) -> None:
        if self.left is not None and self.left == self.right:
            raise DiplineError(f"The left and right of the curve {self.name} must differ.")
        if self.scale == "log" and not self._ends_are_positive:
            raise DiplineError(f"The curve {self.name} has a log scale, so its left and right must be above 0.")
        if self.colour and not QColor.isValidColorName(self.colour):
            raise DiplineError(f'The colour of the curve {self.name} must be written as in "#0072b2".')

    def is_logarithmic(self, source: CurveSource) -> bool:
        if self.scale == "automatic":
            return source.family == "resistivity" and self._ends_are_positive
        return self.scale == "log"

    @property
    def _ends_are_positive(self) -> bool:
        return all(end is None or end > 0 for end in (self.left, self.right))


class DrawnCurve(NamedTuple):
    """A curve that the well has, with nothing left automatic."""

    source: CurveSource
    scale: CurveScale
    colour: str
    line: Qt.PenStyle

    def ink(self, style: TrackStyle) -> QColor:
        """Its colour, made light enough for a dark background."""
        return QColor(self.colour) if style.colours.is_light else QColor(self.colour).lighter(160)


@dataclass(frozen=True)
class CurvePainter(TrackPainter):
    """The grid is that of the first curve. A curve that the well lacks is left out."""

    curves: tuple[TrackCurve, ...] = setting("Curves", (), empty="the well's first")
    in_strips: ClassVar[bool] = True
    shows_picks: ClassVar[bool] = False

    def drawn(self, well: WellSnapshot) -> Sequence[DrawnCurve]:
        """The curves that the well has, in order."""
        return self._drawn(self.curves, curve_sources(well))

    def lacks(self, well: WellSnapshot) -> str:
        return "" if self.drawn(well) else self.note(well) or "The well has no curves"

    def note(self, well: WellSnapshot) -> str:
        sources = curve_sources(well)
        missing = [curve.name for curve in self.curves if find_curve(sources, curve.name) is None]
        return f"The well has no {' or '.join(missing)} curve" if missing else ""

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        scales, curves = [], self.drawn(well)
        for curve in curves:
            name, unit = curve.source.label, curve.source.unit
            left, right = value_text(curve.scale.left), value_text(curve.scale.right)
            # A screen cannot spare two lines for each of many curves.
            if style.on_paper or len(curves) <= _MOST_WITH_TWO_LINES:
                scales += [HeadingScale(name), HeadingScale(unit, left, right, curve.ink(style), curve.line)]
            else:
                scales.append(HeadingScale(f"{name} {unit}", left, right, curve.ink(style), curve.line))
        return Heading("", scales=scales)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        curves = self.drawn(well)
        if not curves:
            return
        first = curves[0].scale
        draw_grid(painter, transform, style, *(_x_px(first, values, transform) for values in first.grid()))
        painter.save()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        row_m = transform.m_per_px / (_PRINTED_ROWS_PER_PX if style.on_paper else 1)
        for curve in reversed(curves):
            depth_m, values = curve.source.between(transform.top_m, transform.bottom_m, row_m)
            if curve.source.name == HOLE_AZIMUTH:
                depth_m, values = _broken_at_north(depth_m, values)
            pen = QPen(curve.ink(style), 1.4 * style.line_px, curve.line, j=Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(curve_path(_x_px(curve.scale, values, transform), transform.ys_of(depth_m)), pen)
        painter.restore()

    @cached_property
    def _drawn(self) -> Callable[[tuple[TrackCurve, ...], tuple[CurveSource, ...]], list[DrawnCurve]]:
        return lru_cache(maxsize=1)(_drawn_curves)


def _drawn_curves(wanted: tuple[TrackCurve, ...], sources: tuple[CurveSource, ...]) -> list[DrawnCurve]:
    wanted = wanted or tuple(TrackCurve(source.name) for source in sources[:1])
    found: dict[CurveSource, TrackCurve] = {}
    for curve in wanted:
        if (source := find_curve(sources, curve.name)) is not None:
            found.setdefault(source, curve)
    drawn: list[DrawnCurve] = []
    for number, (source, curve) in enumerate(found.items()):
        # Curves of one kind are there to be compared, so they share their automatic scale.
        alike = [other.sample for other in found if other is source or _are_alike(source, other)]
        scale = _scale(curve, source, np.concatenate(alike))
        usual = [FAMILIES[source.family].colour] if source.family else []
        unused = [colour for colour in (*usual, *_COLOURS) if all(colour != other.colour for other in drawn)]
        line = _LINES.get(curve.line, list(_LINES.values())[number % len(_LINES)])
        drawn.append(DrawnCurve(source, scale, curve.colour or next(iter(unused), _COLOURS[0]), line))
    return drawn


def _are_alike(first: CurveSource, second: CurveSource) -> bool:
    return bool(first.family) and (first.family, first.unit) == (second.family, second.unit)


def _scale(curve: TrackCurve, source: CurveSource, sample: Floats) -> CurveScale:
    if source.family == "caliper":  # the roughness of a hole in gauge must not look like a washout
        sample = np.concatenate([0.95 * sample, 1.1 * sample])
    left, right, logarithmic = CurveScale.holding(sample, curve.is_logarithmic(source))
    if source.name == HOLE_AZIMUTH and not logarithmic:
        left, right = 0.0, 360.0
    elif source.family == "gamma" and not logarithmic:
        left = min(left, 0.0)
    elif source.family in ("neutron", "sonic"):  # by custom, porosity rises to the left
        left, right = right, left
    span = right / left if logarithmic else right - left
    rising = right > left
    left = left if curve.left is None else curve.left
    right = right if curve.right is None else curve.right
    # One given end may lie beyond the automatic other, which then keeps its distance.
    if left == right or (right > left) != rising:
        if curve.right is None:
            right = left * span if logarithmic else left + span
        elif curve.left is None:
            left = right / span if logarithmic else right - span
    return CurveScale(left, right, logarithmic)


def _x_px(scale: CurveScale, values: Floats, transform: TrackTransform) -> Floats:
    """Half a pixel is kept at each edge, so that a curve at the end of its scale still shows."""
    return 0.5 + scale.shares(values) * (transform.width_px - 1)


def _broken_at_north(depth_m: Floats, azimuth_deg: Floats) -> tuple[Floats, Floats]:
    """The curve with a gap wherever it leaves by one edge to come back by the other."""
    after = np.flatnonzero(np.abs(np.diff(azimuth_deg)) > 180) + 1
    return np.insert(depth_m, after, depth_m[after]), np.insert(azimuth_deg, after, np.nan)
