"""Profiles of an image down the hole, across a trace, at even places round the wall."""

import math
from dataclasses import dataclass

import numpy as np

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import basis
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.picks.placing import traces_of

_PLACES = 36
_REACH_DIAMETERS = 0.35  # across the plane, on each side of it
_LEAST_REACH_ROWS = 12
_MOST_REACH_ROWS = 256
_LEAST_COSINE = 0.25
# With this many columns, neighbours are alike enough to be averaged.
_FINE_COLUMNS = 120
_LEAST_MEASURED = 0.9


@dataclass(frozen=True, eq=False)
class Profiles:
    """`values` is [places, 2 × `reach` + 1], down the hole, with no gaps.

    Each profile is taken at the column angle `angle_deg`. Its middle sample is `middle_row`, the nearest to the trace.
    `slope` is the trace's steepness there, in rows per column.
    """

    values: Floats
    angle_deg: Floats
    middle_row: Floats
    slope: Floats

    @property
    def reach(self) -> int:
        return self.values.shape[1] // 2


def pixel_traces_of(log: ImageLog, picks: Picks) -> Floats:
    """[picks, 3]: the picks' curves in the log's rows and column angles."""
    return log.geometry.to_pixel_traces(traces_of(picks))


def diameter_rows(log: ImageLog) -> float:
    return log.geometry.hole.imaged_diameter_m / log.geometry.step_m


def profiles_across(log: ImageLog, pixel_trace: Floats, seen: arcs.Arcs = ()) -> Profiles:
    """The profiles within the azimuths `seen`, less those that fall in a pad gap or off the end of the log."""
    rows, columns = log.values.shape
    cosine = math.cos(math.atan2(math.hypot(*pixel_trace[1:]), diameter_rows(log) / 2))
    reach = round(_REACH_DIAMETERS * diameter_rows(log) / max(cosine, _LEAST_COSINE))
    reach = min(max(reach, _LEAST_REACH_ROWS), _MOST_REACH_ROWS)
    places = min(_PLACES, columns)
    column = ((np.arange(places) + 0.5) * columns / places).astype(int)
    if seen:
        column = column[arcs.covers(seen, log.geometry.azimuth_at((column + 0.5) * 360 / columns))]
    beside = np.array([0, -1, 1] if columns >= _FINE_COLUMNS else [0])
    column = (column + beside[:, None]) % columns
    angle_deg = (column + 0.5) * 360 / columns
    middle_row = np.rint(pixel_trace @ basis(angle_deg.ravel())).reshape(column.shape)
    middle = middle_row.astype(int)
    row = middle[..., None] + np.arange(-reach, reach + 1)
    top, bottom = int(middle.min(initial=rows + reach)) - reach, int(middle.max(initial=-reach)) + reach
    is_logged = np.ones(row.shape[1:], bool)
    if top < 0 or bottom >= rows:
        is_logged = (row[0] >= 0) & (row[0] < rows)
        row = row.clip(0, rows - 1)
        top, bottom = max(min(top, rows - 1), 0), max(bottom, 0)
    part = np.asarray(log.values[top : bottom + 1])
    row *= columns
    samples = part.take(row + (column - top * columns)[..., None])
    values = samples.sum(axis=0, dtype=float) / len(beside)
    measured = np.isfinite(values)
    usable = (measured & is_logged).sum(axis=1) / values.shape[1] >= _LEAST_MEASURED
    for place in np.flatnonzero(usable & ~measured.all(axis=1)):
        known = np.flatnonzero(measured[place])
        values[place] = np.interp(np.arange(2 * reach + 1), known, values[place, known])
    angle_deg = angle_deg[0, usable]
    slope = pixel_trace[1:] @ basis(angle_deg + 90)[1:] * 2 * np.pi / columns
    return Profiles(values[usable], angle_deg, middle_row[0, usable], slope)


def flanks(values: Floats) -> Floats:
    """[profiles, 2, samples]: the first and last quarter of each profile, which show the rock beside the fracture."""
    quarter = values.shape[1] // 4
    return np.concatenate([values[:, None, :quarter], values[:, None, -quarter:]], axis=1)
