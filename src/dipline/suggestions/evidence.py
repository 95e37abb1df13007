"""What is known of each proposal, as a row of numbers. All of it can be worked out again from a saved project."""

from collections.abc import Sequence

import numpy as np

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.geometry.sinusoid import amplitudes_m, basis
from dipline.image_log import ImageLog
from dipline.picker.excerpt import Brightness, Excerpt, read_excerpt
from dipline.picker.refit import fit_traces
from dipline.picker.strip import IS_LINE, WIDTHS
from dipline.picks import Picks

IMAGE_COLUMNS = (
    "agreement",
    "significance",
    "strength",
    "width",
    "line",
    "step",
    "step size",
    "brightness",
    "brightness around",
)
_UNITS_ROUND_THE_HOLE = 128
_FIT_ERROR = 0.5
_BLOCK_ROWS = 1024
# Offsets from the trace, in units.
_OFFSETS = np.arange(-12, 13)
_BESIDE = (np.abs(_OFFSETS) >= 2) & (np.abs(_OFFSETS) <= 5)
_MARGIN_UNITS = 14
_TREND_NEIGHBOURS = 4
_AZIMUTHS_DEG = np.arange(5.0, 360, 10)


def image_evidence(log: ImageLog, pixel_traces: Floats, column_arcs: Sequence[arcs.Arcs]) -> Floats:
    """[traces, IMAGE_COLUMNS]: what the image shows along each trace. A trace with no rock under it gets zeros."""
    radius_rows = log.geometry.hole.imaged_diameter_m / 2 / log.geometry.step_m
    amplitude_rows = amplitudes_m(pixel_traces)
    # A steep plane is drawn out down the hole, and so is looked at more coarsely.
    drawn_out = 2 ** np.floor(np.log2(np.maximum(amplitude_rows / radius_rows / 1.5, 1)))
    unit_rows = max(2 * np.pi * radius_rows / _UNITS_ROUND_THE_HOLE, 1.0) * drawn_out
    batches = np.column_stack([pixel_traces[:, 0] // _BLOCK_ROWS, unit_rows])
    evidence = np.zeros((len(pixel_traces), len(IMAGE_COLUMNS)))
    for batch in np.unique(batches, axis=0):
        rows, unit = np.flatnonzero((batches == batch).all(1)), float(batch[1])
        centre_rows, reach_rows = pixel_traces[rows, 0], amplitude_rows[rows] + _MARGIN_UNITS * unit
        top_row, bottom_row = (centre_rows - reach_rows).min(), (centre_rows + reach_rows).max()
        excerpt = read_excerpt(log, Brightness.of(log), top_row, bottom_row)
        if len(excerpt.values):
            evidence[rows] = _measure(excerpt, pixel_traces[rows], unit, [column_arcs[row] for row in rows.tolist()])
    return np.nan_to_num(evidence, posinf=0, neginf=0)


def _measure(excerpt: Excerpt, pixel_traces: Floats, unit_rows: float, seen: Sequence[arcs.Arcs]) -> Floats:
    traces = excerpt.from_log(pixel_traces)
    fits = fit_traces(excerpt.values, traces, unit_rows, seen, _FIT_ERROR)
    of_fit = [
        (fit.agreement, fit.significance, fit.strength, IS_LINE[fit.shape] * WIDTHS[fit.shape] * fit.unit_rows)
        for fit in fits
    ]
    profile = _profiles(excerpt, traces, unit_rows, seen)
    above, below = (profile[:, _BESIDE & side].mean(1) for side in (_OFFSETS < 0, _OFFSETS > 0))
    on_trace, beside = profile[:, _OFFSETS == 0][:, 0], (above + below) / 2
    return np.column_stack([of_fit, on_trace - beside, below - above, np.abs(below - above), beside, profile.mean(1)])


def _profiles(excerpt: Excerpt, traces: Floats, unit_rows: float, seen: Sequence[arcs.Arcs]) -> Floats:
    """[traces, offsets]: the mean brightness at each offset from a trace, over the columns where it is seen."""
    row_count, column_count = excerpt.values.shape
    columns = np.arange(0, column_count, max(column_count // _UNITS_ROUND_THE_HOLE, 1))
    angle_deg = (columns + 0.5) * 360 / column_count
    rows = np.rint((traces @ basis(angle_deg))[:, None] + unit_rows * _OFFSETS[:, None]).astype(int)
    values = excerpt.values[rows.clip(0, row_count - 1), columns]
    live = np.isfinite(values) & np.array([arcs.covers(each, angle_deg) for each in seen])[:, None]
    count = live.sum(2)
    return np.where(live, values, 0).sum(2) / np.where(count > 0, count, np.nan)


def plane_evidence(picks: Picks, beds: Picks) -> Floats:
    """[picks, 5]: dip, the pole towards north and east, the angle to the beds round it, and the share that is seen.

    `beds` are in order of depth. True angles are used if every pick has them.
    """
    dip_deg, azimuth_deg = picks.angles("true" if np.isfinite(picks.true_dip_deg).all() else "apparent")
    seen_share = np.ones(len(picks))
    for row in np.flatnonzero(picks.arcs.astype(bool)):
        seen_share[row] = arcs.covers(picks.arcs[row], _AZIMUTHS_DEG).mean()
    return np.column_stack([dip_deg, pole(dip_deg, azimuth_deg)[:, :2], _angle_to_beds_deg(picks, beds), seen_share])


def _angle_to_beds_deg(picks: Picks, beds: Picks) -> Floats:
    """The median angle between each plane and the nearest few beds above and below it."""
    if not len(beds):
        return np.zeros(len(picks))
    near = beds.depth_m.searchsorted(picks.depth_m)[:, None] + np.arange(-_TREND_NEIGHBOURS, _TREND_NEIGHBOURS + 1)
    near = near.clip(0, len(beds) - 1)
    bed_poles = pole(beds.apparent_dip_deg[near], beds.apparent_azimuth_deg[near])
    return np.median(pole_angle_deg(pole(*picks.angles("apparent"))[:, None], bed_poles), axis=1)
