"""Finding a fracture's two walls on an image.

The walls of a flat slab lie the same distance apart down the hole at every azimuth. That distance, times the cosine of
the apparent dip, is the true width. A hairline shows as the tool's blur, which is a peak; a resolved band has a floor.
"""

from dataclasses import dataclass

import numpy as np

from dipline.aperture.profiles import Profiles, diameter_rows, flanks, middle_value, pixel_traces_of, profiles_across
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats, Ints
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.picks.classes import BRIGHT_FRACTURE, DARK_FRACTURE, NEUTRAL_NAMES
from dipline.progress import Progress, no_progress

MEASURED = "measured"
UNRESOLVED = "unresolved"
DRAGGED = "dragged"

_IS_DARK = {DARK_FRACTURE: True, BRIGHT_FRACTURE: False}
_IS_DARK |= {NEUTRAL_NAMES[name]: is_dark for name, is_dark in _IS_DARK.items()}

_ROUGHNESS_DIAMETERS = 0.06  # how far from its sinusoid a fracture is looked for
_TRIED_HALF_WIDTHS = np.array([1, 2, 4, 7, 12, 20, 33, 55, 90])

_KEPT_WIDTHS = 1.4  # on each side of the band's middle
_LEAST_PLACES = 5
_LEAST_SHARE = 0.3  # of the profiles, that must show the band
_LEAST_CONTRAST = 2.5  # in standard deviations of the rock beside it
_FADED = 0.5  # of the contrast where the band is clear
_MOST_JUMP = 0.2  # of its width, from one profile to the next; patches of rock jump further
_LEAST_PIXELS = 2.2
_LEAST_RESOLUTIONS = 1.3
# The width at three quarters of the contrast, over that at a quarter. Measured so, Gaussian blur has 0.5, and a box 1.
_LEAST_SQUARENESS = 0.58
# Blur is seldom this wide, in both pixels and metres, so such a band may have soft walls.
_BEYOND_BLUR_PIXELS = 6.0
_BEYOND_BLUR_M = 0.012
_MAD_TO_DEVIATION = 1.48


@dataclass(frozen=True, eq=False)
class Walls:
    """The rows of a fracture's upper and lower wall, at the column angles where it shows."""

    angle_deg: Floats
    upper_row: Floats
    lower_row: Floats
    contrast: float
    is_resolved: bool

    @property
    def separation_rows(self) -> float:
        """The median distance between the walls down the hole."""
        return float(middle_value(self.lower_row - self.upper_row))


def measure_apertures(log: ImageLog, picks: Picks, progress: Progress = no_progress) -> Picks:
    """The picks, which must lie on the log, each with its measured width or as unresolved."""
    found = []
    for row, trace in enumerate(pixel_traces_of(log, picks)):
        progress(row / len(picks))
        found.append(find_walls(log, trace, picks.arcs[row], picks.class_name[row]))
    return with_widths(picks, found, log.geometry.step_m)


def with_widths(picks: Picks, found: list[Walls | None], step_m: float) -> Picks:
    """The picks with the true widths between these walls, of which there is one entry for each."""
    separation_rows = np.array([walls.separation_rows if walls and walls.is_resolved else np.nan for walls in found])
    aperture_mm = 1000 * step_m * separation_rows * np.cos(np.radians(picks.apparent_dip_deg))
    return picks.changed(aperture_mm=aperture_mm, aperture_source=np.where(np.isnan(aperture_mm), UNRESOLVED, MEASURED))


def find_walls(log: ImageLog, pixel_trace: Floats, seen: Arcs, class_name: str) -> Walls | None:
    """The walls of the band along a trace, or None if it shows none. A class such as "fault" may be dark or bright."""
    profiles = profiles_across(log, pixel_trace, seen)
    if len(profiles.values) < _LEAST_PLACES:
        return None
    shades = [_IS_DARK[class_name]] if class_name in _IS_DARK else [True, False]
    found = [_walls(log, profiles, is_high=is_dark == (log.high_is == "dark")) for is_dark in shades]
    return max(filter(None, found), key=lambda walls: walls.contrast * len(walls.angle_deg), default=None)


def _walls(log: ImageLog, profiles: Profiles, is_high: bool) -> Walls | None:
    values, first_sample, band_rows = _about_band(
        profiles.values if is_high else -profiles.values, _ROUGHNESS_DIAMETERS * diameter_rows(log) + 1
    )
    excess, noise = _above_rock(values)
    peak, level = _peaks(excess, band_rows / 2)
    upper, lower = _crossings(excess, peak, level / 2)
    # The peak of a wide band is partly noise, so its level is taken again from its middle half.
    from_middle = np.abs(np.arange(excess.shape[1]) - (upper + lower)[:, None] / 2)
    middle = from_middle <= np.maximum((lower - upper)[:, None] / 4, 0.5)
    level = (excess * middle).sum(axis=1) / np.maximum(middle.sum(axis=1), 1)
    peak = np.where(middle, excess, -np.inf).argmax(axis=1)
    upper, lower = _crossings(excess, peak, level / 2)

    clear_level = np.sort(level)[len(level) * 3 // 4]
    shows = level > max(_LEAST_CONTRAST * noise, _FADED * clear_level)
    shows &= (upper > 1) & (lower < excess.shape[1] - 2)
    if shows.sum() < max(_LEAST_PLACES, _LEAST_SHARE * len(shows)):
        return None
    excess, level, upper, lower = excess[shows], level[shows], upper[shows], lower[shows]
    squareness = _squareness(excess / level[:, None], upper, lower)
    jump = middle_value(np.abs(np.diff(first_sample[shows] + (upper + lower) / 2)))
    is_one_band = bool(jump <= _MOST_JUMP * middle_value(lower - upper) + 0.5)
    is_resolved = is_one_band and _is_resolved(log, lower - upper, profiles.slope[shows], squareness)
    first_row = (profiles.middle_row - profiles.reach + first_sample)[shows]
    return Walls(profiles.angle_deg[shows], first_row + upper, first_row + lower, float(clear_level), is_resolved)


def _about_band(values: Floats, roughness_rows: float) -> tuple[Floats, Ints, int]:
    """The part of each profile about the band, the sample at which each part starts, and the band's rough width.

    That width is the one at which a band stands out most from the rock right beside it, on both sides.
    So a hairline within a dark bed is not given the bed's thickness.
    """
    reach = values.shape[1] // 2
    halves = _TRIED_HALF_WIDTHS[: _TRIED_HALF_WIDTHS.searchsorted(0.55 * reach)][:, None]
    offsets = np.arange(-(farthest := min(round(2 * roughness_rows), reach // 2)), farthest + 1)
    edges = reach + offsets + np.stack([-3 * halves - 1, -halves, halves + 1, 3 * halves + 2])
    edges = edges.clip(0, values.shape[1] - 1)
    totals = np.cumsum(values, axis=1) - values
    above, band, below = np.diff(totals.T[edges], axis=0) / np.maximum(np.diff(edges, axis=0), 1)[..., None]
    contrast = (band - np.maximum(above, below)) / (1 + (offsets[:, None] / (roughness_rows + halves[..., None])) ** 2)
    best = contrast.max(axis=1).mean(axis=1).argmax()
    band_rows = 2 * int(halves[best, 0]) + 1
    kept = min(round(_KEPT_WIDTHS * band_rows) + 3, reach)
    first = reach + offsets[contrast[best].argmax(axis=0)] - kept
    samples = (first[:, None] + np.arange(2 * kept + 1)).clip(0, 2 * reach)
    return np.take_along_axis(values, samples, axis=1), first, band_rows


def _above_rock(values: Floats) -> tuple[Floats, float]:
    """The profiles less the rock's level, which may differ on the two sides, and the rock's standard deviation."""
    rock = flanks(values)
    levels = middle_value(rock)
    noise = _MAD_TO_DEVIATION * float(middle_value(np.abs(rock - levels[..., None]).ravel()))
    downward = np.clip(np.linspace(-1, 2, values.shape[1]), 0, 1)
    return values - levels[:, :1] - (levels[:, 1:] - levels[:, :1]) * downward, noise


def _peaks(excess: Floats, within_rows: float) -> tuple[Ints, Floats]:
    """The place and height of each profile's peak, favouring those near the trace."""
    from_trace = np.arange(1, excess.shape[1] - 1) - excess.shape[1] // 2
    smoothed = excess[:, :-2] + 2 * excess[:, 1:-1] + excess[:, 2:]
    peak = 1 + (smoothed / (1 + (from_trace / within_rows) ** 2)).argmax(axis=1)
    return peak, excess[np.arange(len(peak)), peak]


def _crossings(excess: Floats, peak: Ints, threshold: Floats) -> tuple[Floats, Floats]:
    """Where each profile falls to its threshold above and below its peak, to a part of a sample.

    The band is the run about the peak with the greatest sum over the threshold, so a speck within it does not end it.
    Rock counts double against it, so that it does not leap to the next fracture.
    """
    over = excess - threshold[:, None]
    count = over.shape[1]
    total = np.cumsum(np.where(over > 0, over, 2 * over), axis=1)
    is_above_peak = np.arange(count) < peak[:, None]
    before = np.stack(
        [np.where(is_above_peak, total, np.inf).argmin(axis=1), np.where(is_above_peak, -np.inf, total).argmax(axis=1)]
    ).clip(0, count - 2)
    places = np.arange(len(over))
    first, second = over[places, before], over[places, before + 1]
    part = np.divide(first, first - second, out=np.zeros_like(first), where=first != second)
    upper, lower = before + part.clip(0, 1)
    return upper, lower


def _squareness(shares: Floats, upper: Floats, lower: Floats) -> float:
    """The band's width near its floor over that near its rim, from profiles that are 0 in rock and 1 on the floor."""
    from_middle = np.abs(np.arange(shares.shape[1]) - (upper + lower)[:, None] / 2)
    near = from_middle <= 0.8 * (lower - upper)[:, None] + 1
    floor = (np.clip(2 * shares - 1, 0, 1) * near).sum(axis=1)
    rim = (np.clip(2 * shares, 0, 1) * near).sum(axis=1)
    return float(middle_value(floor / rim))


def _is_resolved(log: ImageLog, separation_rows: Floats, slope: Floats, squareness: float) -> bool:
    """Whether the band is wider than the pixels and the tool's blur, measured across its trace on the wall."""
    geometry = log.geometry
    pixels = middle_value(separation_rows / np.hypot(1, slope))
    column_rows = np.pi * diameter_rows(log) / log.columns
    across_m = geometry.step_m * middle_value(separation_rows / np.hypot(1, slope / column_rows))
    if pixels < _LEAST_PIXELS or across_m < _LEAST_RESOLUTIONS * (geometry.resolution_m or 0):
        return False
    return bool(squareness >= _LEAST_SQUARENESS or (pixels >= _BEYOND_BLUR_PIXELS and across_m >= _BEYOND_BLUR_M))
