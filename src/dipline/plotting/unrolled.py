"""A stretch of the wall as plain pixels, for views that bend it or print it."""

import math
from collections.abc import Callable

import numpy as np

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log.log import Colours
from dipline.image_log.render import TILE_ROWS, DisplayStyle
from dipline.plotting import colours
from dipline.plotting.display import ShownImage

Tiles = Callable[[ShownImage, DisplayStyle, int, int], Colours]


def opaque_tile(image: ShownImage, look: DisplayStyle, factor: int, index: int) -> Colours:
    """[rows, columns, RGBA] with the gaps in their own colour."""
    pixels = image.renderer.tile(look, factor, index)
    gap = np.array(colours.GAP.getRgb(), np.uint8)
    if look.fill_gaps:
        alpha = pixels[..., 3:].astype(np.uint16)
        pixels = ((pixels * alpha + gap * (255 - alpha)) // 255).astype(np.uint8)
        pixels[..., 3] = 255
    else:
        np.copyto(pixels.view(np.uint32), gap.view(np.uint32), where=pixels[..., 3:] == 0)
    return pixels


def unrolled(
    image: ShownImage, look: DisplayStyle, top_m: float, bottom_m: float, finest_m: float, tiles: Tiles = opaque_tile
) -> tuple[Colours, float, float]:
    """The stored columns between two depths, in rows at least `finest_m` apart or the log's own.

    Also returns the depth of their upper edge and the height of a row. Beyond the log there are no rows.
    """
    geometry = image.log.geometry
    factor = 2 ** max(0, math.ceil(math.log2(finest_m / geometry.step_m)))
    edge_m, row_m = geometry.top_m - geometry.step_m / 2, factor * geometry.step_m
    first = max(math.floor((top_m - edge_m) / row_m), 0)
    last = min(math.ceil((bottom_m - edge_m) / row_m), math.ceil(geometry.rows / factor))
    if last <= first:
        return np.empty((0, image.log.columns, 4), np.uint8), top_m, row_m
    indices = range(first // TILE_ROWS, (last - 1) // TILE_ROWS + 1)
    pixels = np.concatenate([tiles(image, look, factor, index) for index in indices])
    return pixels[first % TILE_ROWS :][: last - first], edge_m + first * row_m, row_m


def columns_at(geometry: LogGeometry, columns: int, azimuth_deg: Floats) -> Ints:
    return (geometry.column_angle_at(azimuth_deg) / 360 * columns).astype(np.int64) % columns
