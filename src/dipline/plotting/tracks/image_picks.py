"""What is drawn over an image that has its picks: crushed zones, traces, their walls, and wall features."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Picks
from dipline.picks.placing import traces_of
from dipline.plotting.colours import PAPER
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.apertures import draw_bands
from dipline.plotting.tracks.crushed import CRUSHED_NAME, draw_crushed, spans_in_track
from dipline.plotting.tracks.painter import LegendLine, TrackStyle
from dipline.plotting.tracks.picks import draw_traces, groups_by_class, print_traces, printed_lines, rows_in_view
from dipline.plotting.tracks.rock_patterns import CRUSHED, draw_pattern_sample
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.tracks.wall_features import (
    WALL_FEATURE_COLOURS,
    draw_feature_sample,
    draw_wall_features,
    features_in_view,
)
from dipline.well import WellImage


def carried_to(image: WellImage, well: WellSnapshot, picks: Picks) -> WellSnapshot:
    """The well with only these picks, and with their traces and its wall features as another image shows them."""
    rows = well.placed.frames.carry(picks, well.image, image)
    return replace(well, rows=rows, traces=traces_of(rows), wall_features=well.placed.wall_features(image))


def draw_picks(painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
    """Only hand-made traces cross a blind interval, where others would give away the dip."""
    draw_crushed(painter, well.placed.crushed_m, transform, transform.width_px, style, over_image=True)
    rows = _standing_in_view(well, transform)
    hidden_m = spans_in_track(well.placed.hidden_m, transform)
    if len(hidden_m):
        for spans_m, shown in ((intervals.complement(hidden_m), rows), (hidden_m, rows[well.rows.unaided[rows]])):
            painter.save()
            painter.setClipPath(_bands(spans_m, transform), Qt.ClipOperation.IntersectClip)
            _draw_rows(painter, well, transform, style, shown)
            painter.restore()
    else:
        _draw_rows(painter, well, transform, style, rows)
    draw_wall_features(painter, transform, well.wall_features, well.geometry.hole.imaged_diameter_m, line_px=1.5)


def picks_legend(well: WellSnapshot, transform: TrackTransform) -> LegendLine:
    """The lines and marks that `draw_picks` puts on paper at these depths."""
    lines = printed_lines(well, _standing_in_view(well, transform))
    entries = [(name, line.colour) for name, line, _ in lines]
    samples = [line.draw_sample for _, line, _ in lines]
    kinds = {feature.kind for feature in features_in_view(well.wall_features, transform)}
    for kind in sorted(kinds):
        entries.append((kind, WALL_FEATURE_COLOURS[kind]))
        samples.append(partial(draw_feature_sample, kind))
    if len(spans_in_track(well.placed.crushed_m, transform)):
        entries.append((CRUSHED_NAME, QColor(PAPER.text)))
        samples.append(partial(draw_pattern_sample, CRUSHED, PAPER.background))
    return LegendLine("On the image", entries, samples)


def _draw_rows(painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle, rows: Ints) -> None:
    draw_bands(painter, well, transform, rows, style.on_paper)
    if style.on_paper:
        print_traces(painter, well, transform, rows)
    else:
        draw_traces(painter, transform, groups_by_class(well, rows))


def _standing_in_view(well: WellSnapshot, transform: TrackTransform) -> Ints:
    rows = rows_in_view(well, transform)
    return rows[well.rows.standing[rows]]


def _bands(spans_m: Floats, transform: TrackTransform) -> QPainterPath:
    path = QPainterPath()
    for top_m, bottom_m in np.clip(spans_m, transform.top_m, transform.bottom_m).tolist():
        path.addRect(transform.band(top_m, bottom_m))
    return path
