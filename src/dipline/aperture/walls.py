"""Finding a fracture's two walls on an image.

The walls of a flat slab lie the same distance apart down the hole at every azimuth. That distance, times the cosine of
the apparent dip, is the true width. A hairline shows as the tool's blur, which is a peak; a resolved band has a floor.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dipline.aperture.bands import Band, find_bands
from dipline.aperture.profiles import Profiles, diameter_rows, pixel_traces_of, profiles_across
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.medians import median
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
_BATCH_PICKS = 64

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


@dataclass(frozen=True, eq=False)
class Walls:
    """The rows of a fracture's upper and lower wall, at the column angles where it shows."""

    angle_deg: Floats
    upper_row: Floats
    lower_row: Floats
    contrast: float
    is_resolved: bool

    @cached_property
    def separation_rows(self) -> float:
        """The median distance between the walls down the hole."""
        return float(median(self.lower_row - self.upper_row))


def has_given_width(picks: Picks) -> Bools:
    """Which picks have a width that was typed, read from a table or dragged. Measuring never replaces one."""
    return np.isfinite(picks.aperture_mm) & (picks.aperture_source != MEASURED)


def measure_apertures(log: ImageLog, picks: Picks, progress: Progress = no_progress) -> Picks:
    """The picks, which must lie on the log, each with its measured width or as unresolved."""
    found = find_walls(log, picks, progress)
    return with_widths(picks, found, log.geometry.step_m)


def with_widths(picks: Picks, found: list[Walls | None], step_m: float) -> Picks:
    """The picks with the true widths between these walls, of which there is one entry for each."""
    separation_rows = np.array([walls.separation_rows if walls and walls.is_resolved else np.nan for walls in found])
    aperture_mm = 1000 * step_m * separation_rows * np.cos(np.radians(picks.apparent_dip_deg))
    return picks.changed(aperture_mm=aperture_mm, aperture_source=np.where(np.isnan(aperture_mm), UNRESOLVED, MEASURED))


def find_walls(log: ImageLog, picks: Picks, progress: Progress = no_progress) -> list[Walls | None]:
    """The walls of the band along each pick, or None where it shows none."""
    found = []
    for first in range(0, len(picks), _BATCH_PICKS):
        progress(first / len(picks))
        found += _walls_of_batch(log, picks[first : first + _BATCH_PICKS])
    return found


def _walls_of_batch(log: ImageLog, picks: Picks) -> list[Walls | None]:
    tried, signed_values = [], []
    for row, trace in enumerate(pixel_traces_of(log, picks)):
        profiles = profiles_across(log, trace, picks.arcs[row])
        if len(profiles.values) < _LEAST_PLACES:
            continue
        class_name = picks.class_name[row]
        # A class such as "fault" may be dark or bright.
        for is_dark in [_IS_DARK[class_name]] if class_name in _IS_DARK else [True, False]:
            is_high = is_dark == (log.high_is == "dark")
            tried.append((row, profiles))
            signed_values.append(profiles.values if is_high else -profiles.values)
    bands = find_bands(signed_values, _ROUGHNESS_DIAMETERS * diameter_rows(log) + 1)
    found: list[list[Walls]] = [[] for _ in range(len(picks))]
    for (row, profiles), band in zip(tried, bands, strict=True):
        if walls := _walls(log, profiles, band):
            found[row].append(walls)
    return [max(each, key=lambda walls: walls.contrast * len(walls.angle_deg), default=None) for each in found]


def _walls(log: ImageLog, profiles: Profiles, band: Band) -> Walls | None:
    excess, level, upper, lower = band.excess, band.level, band.upper, band.lower
    clear_level = np.sort(level)[len(level) * 3 // 4]
    shows = level > max(_LEAST_CONTRAST * band.noise, _FADED * clear_level)
    shows &= (upper > 1) & (lower < excess.shape[1] - 2)
    if shows.sum() < max(_LEAST_PLACES, _LEAST_SHARE * len(shows)):
        return None
    excess, level, upper, lower = excess[shows], level[shows], upper[shows], lower[shows]
    squareness = _squareness(excess / level[:, None], upper, lower)
    jump = median(np.abs(np.diff(band.first_sample[shows] + (upper + lower) / 2)))
    is_one_band = bool(jump <= _MOST_JUMP * median(lower - upper) + 0.5)
    is_resolved = is_one_band and _is_resolved(log, lower - upper, profiles.slope[shows], squareness)
    first_row = (profiles.middle_row - profiles.reach + band.first_sample)[shows]
    return Walls(profiles.angle_deg[shows], first_row + upper, first_row + lower, float(clear_level), is_resolved)


def _squareness(shares: Floats, upper: Floats, lower: Floats) -> float:
    """The band's width near its floor over that near its rim, from profiles that are 0 in rock and 1 on the floor."""
    from_middle = np.abs(np.arange(shares.shape[1]) - (upper + lower)[:, None] / 2)
    near = from_middle <= 0.8 * (lower - upper)[:, None] + 1
    floor = (np.clip(2 * shares - 1, 0, 1) * near).sum(axis=1)
    rim = (np.clip(2 * shares, 0, 1) * near).sum(axis=1)
    return float(median(floor / rim))


def _is_resolved(log: ImageLog, separation_rows: Floats, slope: Floats, squareness: float) -> bool:
    """Whether the band is wider than the pixels and the tool's blur, measured across its trace on the wall."""
    geometry = log.geometry
    pixels = median(separation_rows / np.hypot(1, slope))
    column_rows = np.pi * diameter_rows(log) / log.columns
    across_m = geometry.step_m * median(separation_rows / np.hypot(1, slope / column_rows))
    if pixels < _LEAST_PIXELS or across_m < _LEAST_RESOLUTIONS * (geometry.resolution_m or 0):
        return False
    return bool(squareness >= _LEAST_SQUARENESS or (pixels >= _BEYOND_BLUR_PIXELS and across_m >= _BEYOND_BLUR_M))
