"""Pad gaps that a picture shows in white or black, told from rock that is saturated to the same colour."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dipline.formats.logs.pictures.pad_pattern import PadPattern
from dipline.formats.logs.pictures.picture import Picture, Pixels
from dipline.geometry.arrays import Bools
from dipline.image_log.log import LUMA
from dipline.image_log.options import PaintedGaps

PaintColour = Literal["white", "black"]

# Exact paint, and then more and more of what JPEG and resizing do to it.
_TOLERANCES = (1 / 255, 8 / 255, 20 / 255, 40 / 255)
_SAMPLES = 8
_SAMPLE_ROWS = 256
_MARGIN_ROWS = 192
# Breakouts and induced fractures come in pairs, and a tool has at least three gaps.
_FEWEST_GAPS = 3
# Much that runs along a hole is dark, so black needs a longer series of gaps.
_SERIES_LENGTHS = {"white": 3, "black": 4}
_LEAST_ROW_SHARE = 0.5
_MOST_PAINT_DISTANCE = 6 / 255
_LEAST_PAINTED_SHARE = 0.01
_NEARLY_ALL = 0.95
_WIDEST_FRINGE = 3
_FRINGE_CONTRAST_SHARE = 0.85


@dataclass(frozen=True)
class Paint:
    """A pixel is painted if within `tolerance` of the colour. `fringe` more columns each side are blended with it."""

    colour: PaintColour
    tolerance: float
    fringe: int

    def gaps(self, picture: Picture, top: int, bottom: int) -> Bools:
        """[rows, columns]: the painted gaps in these rows."""
        from dipline.formats.logs.pictures.bands import banded_runs  # slow to import

        first = max(top - _MARGIN_ROWS, 0)
        distances = _distances(picture.strip(first, bottom + _MARGIN_ROWS), self.colour)
        runs, _, band = banded_runs(distances, self.tolerance)
        if self.colour == "black":
            runs = runs.where(~PadPattern(*runs, distances.shape, _SERIES_LENGTHS["black"]).strays(band))
        gaps = _continued(runs.mask(distances.shape), distances <= self.tolerance)
        for _ in range(self.fringe):
            gaps |= np.roll(gaps, 1, axis=1) | np.roll(gaps, -1, axis=1)
        return gaps[top - first : bottom - first]


def find_paint(picture: Picture, said: PaintedGaps | None) -> Paint | None:
    """The paint in a picture's gaps, judged from strips all along it, or None if it has none.

    Where the user has `said` the colour, a single band of it is enough.
    """
    if said == "none" or picture.strip(0, 1).dtype not in (np.uint8, np.uint16):
        return None
    count = min(_SAMPLES, -(-picture.rows // _SAMPLE_ROWS))
    tops = np.linspace(0, max(picture.rows - _SAMPLE_ROWS, 0), count).astype(int).tolist()
    strips = [picture.strip(top, top + _SAMPLE_ROWS) for top in tops]
    colours: tuple[PaintColour, ...] = ("white", "black") if said is None else (said,)
    found = [_weighed(strips, colour, is_said=said is not None) for colour in colours]
    return max(found, key=lambda weighed: weighed[0])[1]


def _weighed(strips: list[Pixels], colour: PaintColour, is_said: bool) -> tuple[int, Paint | None]:
    """How many runs speak for this colour, and its paint if they are enough."""
    samples = [_distances(strip, colour) for strip in strips]
    series_length = None if is_said else _SERIES_LENGTHS[colour]
    evidence = {tolerance: _evidence(samples, tolerance, series_length) for tolerance in _TOLERANCES}
    most = max(len(edges) for edges in evidence.values())
    if not most:
        return 0, None
    tolerance = next(each for each, edges in evidence.items() if len(edges) >= _NEARLY_ALL * most)
    *near, far = evidence[tolerance].mean(axis=0)
    is_blended = np.array(near) < _FRINGE_CONTRAST_SHARE * far
    return most, Paint(colour, tolerance, int(np.cumprod(is_blended).sum()))


def _evidence(samples: list[np.ndarray], tolerance: float, series_length: int | None) -> np.ndarray:
    """[edges, columns outward]: the distances beside the runs in those samples that show a pad tool's gaps."""
    edges = [np.zeros((0, _WIDEST_FRINGE + 1))]
    for distances in samples:
        if np.mean(distances <= tolerance) < _LEAST_PAINTED_SHARE:
            continue
        from dipline.formats.logs.pictures.bands import banded_runs  # slow to import

        runs, telling, _ = banded_runs(distances, tolerance)
        gaps_by_row = np.bincount(runs.row[telling], minlength=len(distances))
        if np.mean(gaps_by_row >= (1 if series_length is None else _FEWEST_GAPS)) < _LEAST_ROW_SHARE:
            continue
        if series_length and PadPattern(*runs, distances.shape, series_length).row_share < _LEAST_ROW_SHARE:
            continue
        runs = runs.where(telling)
        if np.median(distances[runs.mask(distances.shape)]) <= _MOST_PAINT_DISTANCE:
            outward = [runs.beside(distances, offset).ravel() for offset in range(1, _WIDEST_FRINGE + 2)]
            edges.append(np.nan_to_num(np.stack(outward, axis=1)))
    return np.concatenate(edges)


def _distances(pixels: Pixels, colour: PaintColour) -> np.ndarray:
    full = np.float32(np.iinfo(pixels.dtype).max)
    brightness = (np.einsum("ijk,k->ij", pixels[..., :3], LUMA) if pixels.shape[2] > 2 else pixels[..., 0]) / full
    distances = brightness if colour == "black" else 1 - brightness
    if pixels.shape[2] in (2, 4):
        distances[pixels[..., -1] == 0] = np.nan
    return distances


def _continued(gaps: Bools, painted: Bools) -> Bools:
    """The gaps, continued up and down each column for as long as it is painted. That carries them through a bed."""
    starts = painted.copy()
    starts[1:] &= ~painted[:-1]
    stretch = np.cumsum(starts.T, dtype=np.int32).reshape(starts.T.shape).T
    has_gap = np.zeros(stretch[-1, -1] + 1, bool)
    has_gap[stretch[gaps]] = True
    return painted & has_gap[stretch]
