"""The track of an unrolled image."""

import math
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from dipline.image_log import ImageLog
from dipline.image_log.colour_maps import COLOUR_MAPS, DEFAULT_COLOUR_MAP
from dipline.image_log.render import DisplayStyle
from dipline.layout.settings import setting
from dipline.plotting.colours import GAP
from dipline.plotting.display import ShownImage
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.azimuth_marks import quarter_marks
from dipline.plotting.tracks.crushed import spans_in_track
from dipline.plotting.tracks.curve_scales import value_text
from dipline.plotting.tracks.image_names import find_image, image_title, no_image_text
from dipline.plotting.tracks.image_picks import carried_to, draw_picks, picks_legend
from dipline.plotting.tracks.painter import (
    Heading,
    HeadingScale,
    LegendLine,
    NearViewCache,
    ScaleMark,
    TrackPainter,
    TrackStyle,
)
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.unrolled import TileSource, UnrolledWall, opaque_tile, unroll
from dipline.well import WellImage

_CACHED_TILES = 160
_MOST_PRINTED_COLUMNS = 720
_TALLEST_PRINTED_PX = 2400
# A wide image is narrowed to a multiple of this, so that not every change of width draws its tiles anew.
_COLUMNS_STEP = 32
_WORDS_NEED_LABEL_SPACINGS = 3.3


@dataclass(frozen=True)
class ImagePainter(TrackPainter):
    """`with_picks` draws the well's picks and wall features too. The other settings are those of a DisplayStyle."""

    image: str = setting("Image", "", names="image", empty="the one being picked")
    with_picks: bool = setting("Draw the picks", False)
    dynamic: bool = setting("Dynamic normalisation", False)
    window_m: float = setting("Dynamic window", 1.0, limits=(0.05, 100))
    colour_map: str = setting("Colours", DEFAULT_COLOUR_MAP, choices={name: name for name in COLOUR_MAPS})
    contrast: tuple[float, float] | None = setting("Contrast", None, limits=(0, 1), in_dialog=False)
    fill_gaps: bool = setting("Fill pad gaps, hatched", False)
    colour_bar: bool = setting("Colour bar", True)
    title: str = setting("Title", "", empty="the image's name or kind")
    _carried: NearViewCache[WellSnapshot] = field(default_factory=NearViewCache, init=False, compare=False, repr=False)

    @cached_property
    def image_style(self) -> DisplayStyle:
        return DisplayStyle(self.dynamic, self.colour_map, self.contrast, self.window_m, self.fill_gaps)

    def image_of(self, well: WellSnapshot) -> WellImage:
        """The image that the track shows. Where the well `lacks` it, that is the one being picked."""
        return find_image(well, self.image) or well.image

    def lacks(self, well: WellSnapshot) -> str:
        return no_image_text(self.image) if find_image(well, self.image) is None else ""

    @cached_property
    def _tiles(self) -> TileSource:
        return lru_cache(_CACHED_TILES)(opaque_tile)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        image = self.image_of(well)
        is_narrow = transform.width_px < _WORDS_NEED_LABEL_SPACINGS * style.depth_label_spacing_px
        marks = quarter_marks(image.frame, transform, letters=is_narrow)
        if not style.on_paper:
            # The seam is at both edges. "True N" is only "N" on the right, where the next track's label follows.
            marks += [ScaleMark(transform.width_px - 1, mark.label.split()[-1]) for mark in marks if mark.x_px == 0]
        shown = well.open_images.get(image.id)
        scales = []
        title, *notes = self._title_parts(well, style)
        if style.on_paper or is_narrow:  # a wide track on a screen saves the line
            north, marks[0] = marks[0].label, ScaleMark(marks[0].x_px, marks[0].short_label)
            scales.append(HeadingScale(" · ".join(notes if north == marks[0].label else [*notes, north])))
        else:
            title = " · ".join([title, *notes])
        if self.colour_bar and shown is not None and shown.log.colours is None:
            scales.append(self._colour_bar(shown))
        return Heading(title, marks, scales)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        painter.save()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        self._draw_image(painter, well, transform, style)
        if self.with_picks:
            if style.on_paper:
                painter.setClipRect(
                    transform.band(*self.image_of(well).frame.logged_m[0]), Qt.ClipOperation.IntersectClip
                )
            draw_picks(painter, self._on_own_image(well, transform), transform, style)
        painter.restore()

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine | None:
        if not self.with_picks:
            return None
        line = picks_legend(self._on_own_image(well, transform), transform)
        if not self._has_long_gap(well, transform):
            return line
        return line.joined(
            LegendLine(line.title, [("no image", GAP)], [lambda painter, box: painter.fillRect(box, GAP)])
        )

    def _has_long_gap(self, well: WellSnapshot, transform: TrackTransform) -> bool:
        """Whether a stretch at these depths is painted as a gap. One that repeats a row is not."""
        shown = well.open_images.get(self.image_of(well).id)
        if shown is None:
            return False
        middles_m = spans_in_track(well.placed.unmeasured_m, transform).mean(axis=1)
        rows = np.rint(shown.log.geometry.row_at(middles_m)).astype(int).clip(0, len(shown.log.values) - 1)
        return any(np.isnan(shown.log.values[row]).mean() > 0.5 for row in rows.tolist())

    def _on_own_image(self, well: WellSnapshot, transform: TrackTransform) -> WellSnapshot:
        """The well with the traces that this track's image shows, at least of the picks in view."""
        image = self.image_of(well)
        if image.id == well.image.id:
            return well
        widening = max(image.frame.hole.imaged_diameter_m / well.geometry.hole.imaged_diameter_m, 1)
        reach_m = 2 * widening * well.greatest_amplitude_m
        top_m, bottom_m = transform.top_m - reach_m, transform.bottom_m + reach_m
        return self._carried.get(well, top_m, bottom_m, partial(carried_to, image, well))

    def _colour_bar(self, shown: ShownImage) -> HeadingScale:
        """The colours from the lowest value to the highest. A dynamic image's colours stand for no fixed values."""
        ramp = _ramp(self.colour_map)[:: -1 if shown.log.high_is == "dark" else 1]
        if self.dynamic:
            return HeadingScale("", "low", "high", ramp=ramp)
        renderer = shown.renderer
        low, high = (value_text(renderer.value_at(share), 3) for share in self.contrast or renderer.automatic_contrast)
        label = ", ".join(filter(None, [shown.log.unit, "log" if renderer.is_logarithmic else ""]))
        return HeadingScale(label, low, high, ramp=ramp)

    def _title_parts(self, well: WellSnapshot, style: TrackStyle) -> list[str]:
        image = self.image_of(well)
        if image.id not in well.open_images:
            return ["No image"]
        parts = [self.title or image_title(well, image), "dynamic" if self.image_style.dynamic else "static"]
        if self.image_style.fill_gaps:
            parts.append("gaps filled")
        if image.synthetic and not style.on_paper:  # a page says so at its top
            parts.append("synthetic")
        return parts

    def _draw_image(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        image = well.open_images.get(self.image_of(well).id)
        if image is None:
            return
        pixel_ratio = painter.device().devicePixelRatioF()
        finest_row_m = transform.m_per_px / pixel_ratio / style.image_rows_per_px
        on_screen = math.ceil(transform.width_px * pixel_ratio / _COLUMNS_STEP) * _COLUMNS_STEP
        columns = None if style.on_paper else on_screen
        tiles = opaque_tile if style.on_paper else self._tiles  # a page is never drawn twice
        spans_m = _printed_spans_m(painter, transform) if style.on_paper else [(transform.top_m, transform.bottom_m)]
        for top_m, bottom_m in spans_m:
            wall = unroll(image, self.image_style, top_m, bottom_m, finest_row_m, tiles, columns)
            if wall is not None and style.on_paper:
                _draw_resampled(painter, wall, image.log, transform)
            elif wall is not None:
                _draw_smoothly(painter, wall, image.log, transform)


def _printed_spans_m(painter: QPainter, transform: TrackTransform) -> list[tuple[float, float]]:
    """The depths that the painter can reach, in pieces, so that a sheet of 5 m takes no more memory than a page."""
    seen = painter.clipBoundingRect()
    edges_px = np.linspace(seen.top(), seen.bottom(), math.ceil(seen.height() / _TALLEST_PRINTED_PX) + 1)
    return list(pairwise((transform.top_m + edges_px * transform.m_per_px).tolist()))


@cache
def _ramp(colour_map: str) -> tuple[QColor, ...]:
    return tuple(QColor(*colour) for colour in COLOUR_MAPS[colour_map][::15].tolist())


def _draw_smoothly(painter: QPainter, wall: UnrolledWall, log: ImageLog, transform: TrackTransform) -> None:
    """Draw the wall twice, once on each side of the azimuth of its first column."""
    sense = -1 if log.geometry.anticlockwise else 1
    column_px = sense * transform.width_px / wall.columns
    row_px = wall.row_m / transform.m_per_px
    first_column_px = transform.x_of(log.geometry.azimuth_offset_deg)
    # Half of each wrapped column is drawn, so that the two copies overlap.
    source = QRectF(0.5, 0, wall.columns + 1, wall.picture.height())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    on_device = painter.transform()
    for left_px in (first_column_px, first_column_px - sense * transform.width_px):
        painter.setTransform(QTransform(column_px, 0, 0, row_px, left_px, transform.y_of(wall.top_m)) * on_device)
        painter.drawImage(source.translated(-1, 0), wall.picture, source)
    painter.restore()


def _draw_resampled(painter: QPainter, wall: UnrolledWall, log: ImageLog, transform: TrackTransform) -> None:
    """Draw the wall as one picture that starts at the seam, so that a PDF holds it only once."""
    # At least a column a degree, so that an offset that is no whole number of columns is still honoured.
    count = min(log.columns * math.ceil(360 / log.columns), _MOST_PRINTED_COLUMNS)
    pixels = wall.at_azimuths(log, transform.seam_deg + (np.arange(count) + 0.5) * 360 / count)
    picture = QImage(pixels.data, count, len(pixels), QImage.Format.Format_RGB32).copy()
    height_px = len(pixels) * wall.row_m / transform.m_per_px
    painter.drawImage(QRectF(0, transform.y_of(wall.top_m), transform.width_px, height_px), picture)
