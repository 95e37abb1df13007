"""A depth range of an image as opaque pixels, for the image tracks and the core."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter

from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.image_log.log import Colours
from dipline.image_log.render import TILE_ROWS, DisplayStyle
from dipline.plotting import colours
from dipline.plotting.display import ShownImage

# Narrowing reads two cells for each that it gives, so narrowing by less than this would save no time.
_NARROW_FROM = 1.5

TileSource = Callable[[ShownImage, DisplayStyle, int, int, int], QImage]
"""`opaque_tile`, or a cache of it."""


class UnrolledWall(NamedTuple):
    """`picture` has the image's columns, perhaps narrowed, and at each side a copy of the column from the other side.

    Those copies let it be scaled smoothly with no seam. `top_m` is its upper edge, and `row_m` the height of a row.
    """

    picture: QImage
    top_m: float
    row_m: float

    @property
    def columns(self) -> int:
        """How many go once round the hole."""
        return self.picture.width() - 2

    def at_azimuths(self, log: ImageLog, azimuth_deg: Floats) -> Colours:
        """[rows, azimuths, 4]: the bytes of the RGB32 pixels nearest to some azimuths."""
        columns = (log.geometry.column_angle_at(azimuth_deg) / 360 * self.columns).astype(np.int64)
        words = np.frombuffer(self.picture.constBits(), np.uint32).reshape(self.picture.height(), -1)
        return words.take(columns % self.columns + 1, axis=1)[..., None].view(np.uint8)


def opaque_tile(image: ShownImage, image_style: DisplayStyle, factor: int, index: int, columns: int) -> QImage:
    """One of the renderer's tiles, with its gaps in their own colour."""
    pixels = image.renderer.tile(image_style, factor, index, columns)
    height, width, _ = pixels.shape
    tile = QImage(width, height, QImage.Format.Format_RGB32)
    tile.fill(colours.GAP)
    with QPainter(tile) as painter:
        painter.drawImage(0, 0, QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888))
    return tile


def unroll(
    image: ShownImage,
    image_style: DisplayStyle,
    top_m: float,
    bottom_m: float,
    finest_row_m: float,
    tiles: TileSource = opaque_tile,
    enough_columns: int | None = None,
) -> UnrolledWall | None:
    """The image between two depths and a row beyond each, or None if it does not reach them.

    Rows are merged by a power of two until each is at least `finest_row_m` high.
    An image with many more than `enough_columns` is narrowed to them.
    """
    geometry, columns = image.log.geometry, image.log.columns
    if enough_columns is not None and columns >= _NARROW_FROM * enough_columns:
        columns = enough_columns
    factor = 2 ** max(0, math.ceil(math.log2(finest_row_m / geometry.step_m)))
    row_m = factor * geometry.step_m
    log_top_m = geometry.top_m - geometry.step_m / 2
    first = max(math.floor((top_m - log_top_m) / row_m) - 1, 0)
    stop = min(math.ceil((bottom_m - log_top_m) / row_m) + 1, math.ceil(geometry.rows / factor))
    if stop <= first:
        return None
    picture = QImage(columns + 2, stop - first, QImage.Format.Format_RGB32)
    with QPainter(picture) as painter:
        for index in range(first // TILE_ROWS, (stop - 1) // TILE_ROWS + 1):
            tile = tiles(image, image_style, factor, index, columns)
            for left in (1, 1 - columns, 1 + columns):
                painter.drawImage(left, index * TILE_ROWS - first, tile)
    return UnrolledWall(picture, log_top_m + first * row_m, row_m)
