"""How a project holds the widths that come from an image: in rows of its source, among a pick's attributes.

Millimetres are worked out when the pick is placed, so they follow the diameter, the depth step and depth ties.
A measurement remembers the curve that it was made on, and lapses while the pick lies elsewhere.
A typed width is the pick's own `aperture_mm`, and goes before any of these.
"""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from dipline.aperture.electrical import ElectricalConstants, ExcessConductance
from dipline.aperture.walls import DRAGGED, MEASURED, UNRESOLVED
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks
from dipline.well.pick_attributes import rows_with_entries, with_entry
from dipline.well.pixels import PixelPicks

_LEAST_SLACK_ROWS = 3.0


class _OnCurve(msgspec.Struct):
    """The image, and the curve of its source, that something was measured on."""

    image_id: int
    trace: tuple[float, float, float]

    def holds_for(self, image_id: int, trace: Sequence[float], slack_rows: float = 0.0) -> bool:
        row, a, b = (now - then for now, then in zip(trace, self.trace, strict=True))
        moved_rows = math.sqrt(row**2 + (a**2 + b**2) / 2)
        return image_id == self.image_id and moved_rows <= max(slack_rows, _LEAST_SLACK_ROWS)

    def trace_on_other_rows(self, shift: float, scale: float) -> tuple[float, float, float]:
        row, a, b = self.trace
        return shift + scale * row, scale * a, scale * b


class _StoredWalls(_OnCurve):
    """`mm` is the width when it was dragged, which serves if the pick is moved to another image."""

    source: str
    separation_rows: float = 0.0
    mm: float = 0.0


class _StoredElectrical(_OnCurve):
    """`row_share` is the height of the rows that were summed, in rows of the source."""

    constants: ElectricalConstants
    excess: ExcessConductance
    row_share: float


class _Widths(msgspec.Struct):
    walls: _StoredWalls | None = None
    electrical: _StoredElectrical | None = None


_decode = msgspec.json.Decoder(_Widths).decode


def placed_widths(placed: Picks, picks: PixelPicks, frame: LogGeometry) -> Picks:
    """`placed`, which are `picks` as planes, with the widths that their attributes give."""
    rows = rows_with_entries(picks, "walls", "electrical")
    if not len(rows):
        return placed
    aperture_mm, sources = placed.aperture_mm.copy(), placed.aperture_source.copy()
    electrical_mm, bases = placed.electrical_aperture_mm.copy(), placed.electrical_basis.copy()
    across_mm = _source_row_across_mm(picks.row[rows], placed.apparent_dip_deg[rows], frame).tolist()
    for row, trace, row_mm in zip(rows.tolist(), picks.pixel_traces[rows].tolist(), across_mm, strict=True):
        widths, image_id = _widths_in(picks.attributes[row]), picks.image_id[row]
        is_bed = picks.group[row] == "bedding"
        if (walls := widths.walls) and math.isnan(aperture_mm[row]):
            if walls.source == DRAGGED:
                sources[row] = DRAGGED
                aperture_mm[row] = walls.separation_rows * row_mm if image_id == walls.image_id else walls.mm
            elif not is_bed and walls.holds_for(image_id, trace, walls.separation_rows / 2):
                sources[row] = walls.source
                aperture_mm[row] = walls.separation_rows * row_mm if walls.separation_rows else math.nan
        if (stored := widths.electrical) and not is_bed and stored.holds_for(image_id, trace):
            electrical_mm[row] = stored.excess.aperture_mm(stored.constants, row_mm * stored.row_share)
            bases[row] = stored.excess.basis(stored.constants, row_mm * stored.row_share)
    return placed.changed(
        aperture_mm=aperture_mm, aperture_source=sources, electrical_aperture_mm=electrical_mm, electrical_basis=bases
    )


def with_walls(picks: PixelPicks, placed: Picks, frame: LogGeometry) -> PixelPicks:
    """`picks`, holding as walls those widths of `placed`, the same planes, that were measured or dragged."""
    rows = np.flatnonzero(np.isin(placed.aperture_source, (MEASURED, UNRESOLVED, DRAGGED)))
    if not len(rows):
        return picks
    attributes, typed_mm = picks.attributes.copy(), picks.aperture_mm.copy()
    widths_mm = np.nan_to_num(placed.aperture_mm[rows])
    separations = widths_mm / _source_row_across_mm(picks.row[rows], placed.apparent_dip_deg[rows], frame)
    for row, width_mm, separation_rows in zip(rows.tolist(), widths_mm.tolist(), separations.tolist(), strict=True):
        walls = _StoredWalls(*_curve(picks, row), str(placed.aperture_source[row]), separation_rows, width_mm)
        attributes[row] = with_entry(attributes[row], "walls", walls)
    typed_mm[rows] = np.nan
    return picks.changed(attributes=attributes, aperture_mm=typed_mm)


def without_walls(picks: PixelPicks) -> PixelPicks:
    return picks.changed(attributes=[with_entry(text, "walls", None) for text in picks.attributes])


def with_electrical(
    picks: PixelPicks, excesses: Sequence[ExcessConductance | None], constants: ElectricalConstants, frame: LogGeometry
) -> PixelPicks:
    """The picks, each with its excess conductance on record, or with none."""
    attributes = picks.attributes.copy()
    row_shares = (frame.step_m / _source_row_m(picks.row, frame)).tolist()
    for row, excess in enumerate(excesses):
        stored = None
        if excess is not None and excess.rock_ohmm > constants.rm_ohmm:
            stored = _StoredElectrical(*_curve(picks, row), constants, excess, row_shares[row])
        attributes[row] = with_entry(attributes[row], "electrical", stored)
    return picks.changed(attributes=attributes)


def on_other_rows(picks: PixelPicks, shift: float, scale: float) -> PixelPicks:
    """The picks, with their widths, once row r of their image's source has become row `shift` + `scale`·r."""
    attributes = picks.attributes.copy()
    for row in np.flatnonzero(attributes != "").tolist():
        widths = _widths_in(attributes[row])
        if walls := widths.walls:
            walls.trace = walls.trace_on_other_rows(shift, scale)
            walls.separation_rows *= abs(scale)
            attributes[row] = with_entry(attributes[row], "walls", walls)
        if electrical := widths.electrical:
            electrical.trace = electrical.trace_on_other_rows(shift, scale)
            electrical.row_share *= abs(scale)
            attributes[row] = with_entry(attributes[row], "electrical", electrical)
    return picks.changed(row=shift + scale * picks.row, a=scale * picks.a, b=scale * picks.b, attributes=attributes)


def _widths_in(attributes: str) -> _Widths:
    """Attributes that are damaged give no width, and the pick itself still opens."""
    try:
        return _decode(attributes)
    except msgspec.DecodeError:
        return _Widths()


def _curve(picks: PixelPicks, row: int) -> tuple[int, tuple[float, float, float]]:
    return int(picks.image_id[row]), (float(picks.row[row]), float(picks.a[row]), float(picks.b[row]))


def _source_row_m(source_row: Floats, frame: LogGeometry) -> Floats:
    """The length of hole that one row of the source has come to cover."""
    return np.abs(frame.depth_at_source_row(source_row + 0.5) - frame.depth_at_source_row(source_row - 0.5))


def _source_row_across_mm(source_row: Floats, apparent_dip_deg: Floats, frame: LogGeometry) -> Floats:
    """How far across each plane one row of the source goes."""
    return 1000 * _source_row_m(source_row, frame) * np.cos(np.radians(apparent_dip_deg))
