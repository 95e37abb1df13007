"""Breakouts: two broad, dark, sharp-edged strips that face each other across the hole."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_opening, median_filter, minimum_filter1d, uniform_filter1d

from dipline.breakouts.grid import WallGrid
from dipline.breakouts.pairs import (
    OpposedRun,
    around,
    closing,
    confidence_of,
    from_track,
    is_stuck,
    median_down,
    opposed_rows,
    pair_strength,
    roughness,
    runs_in,
    valley_depth,
    without_one_sided_shading,
)
from dipline.breakouts.strips import FeatureStrip
from dipline.geometry.arrays import Bools, Floats, Ints, true_runs
from dipline.geometry.medians import median
from dipline.image_log.log import Values

CELL_DIAMETERS = 0.1
SECTORS = 72
_NARROWEST_DEG = 10
_WIDEST_DEG = 100
_SLACK_DEG = 20
_RIM_DEG = 10
_LEAST_DEPTH = 2.5  # times the roughness
_BRIDGED_DIAMETERS = 1.0
_SHORTEST_DIAMETERS = 0.35
_OVERHANG_DIAMETERS = 1.2  # one side may run on this far past the other
_STEADY_DEG = 14
_LEAST_STEADY_SHARE = 0.5
_MOST_CLOSING_DEG = 18
_SIGNIFICANT = 4.0
_LONG_DIAMETERS = 6.0  # more length than this adds no confidence


class _Evidence(NamedTuple):
    """What a pair of strips shows. Each figure is that of the weaker side.

    `significance` is the contrast with the rims over the wall's roughness, times the root of the length in diameters.
    Under one diameter, where chance makes most pairs, the length itself takes the place of its root.
    `contrast` is a share of the whole grid's standard deviation.
    `sharpness` is the share of the depth that a blur over 45° loses.
    `balance` is that contrast as a share of the other side's, and `askew_deg` how far the two are from opposite.
    `closing_deg` is how far they move toward each other. `across` is the depth of any other pair, as a share.
    """

    significance: float
    contrast: float
    sharpness: float
    width_deg: float
    balance: float
    askew_deg: float
    diameters: float
    closing_deg: float
    across: float

    @property
    def confidence(self) -> float:
        # Shading is broad, and its own slopes make the wall rough, so a scratch in it cannot make it significant.
        may_be_shading = self.width_deg >= 50 and self.significance < 5.5
        is_shading = self.sharpness < (0.28 if may_be_shading else 0.16) or self.contrast < 0.35
        is_line = self.width_deg < 14
        is_keyseat = self.balance < 0.25 or self.askew_deg > _SLACK_DEG
        # The two limbs of a sinusoid face each other only in passing.
        is_steep_plane = self.closing_deg > max(_MOST_CLOSING_DEG, 8 * self.diameters)
        is_tool_pattern = self.across > 0.7
        if is_shading or is_line or is_keyseat or is_steep_plane or is_tool_pattern:
            return 0.0
        return confidence_of(self.significance, _SIGNIFICANT)


class _Sides(NamedTuple):
    """Both sides of a pair in some rows, each as [2, rows]. `left` and `right` are its outermost dark sectors."""

    rows: Ints
    left: Floats
    right: Floats

    @property
    def centre(self) -> Floats:
        return (self.left + self.right) / 2

    @property
    def width(self) -> Floats:
        return self.right - self.left + 1


@dataclass(frozen=True, eq=False)
class _Valleys:
    """A grid's valleys: the `depth` in each row, and the depth that is `lasting` over several."""

    grid: WallGrid
    brightness: Values
    depth: Values
    lasting: Values
    noise: Floats
    spread: float


def breakout_strips(grid: WallGrid, least_confidence: float) -> list[FeatureStrip]:
    """Both sides of each breakout in a grid, from a confidence up."""
    if not grid.measured.any():
        return []
    brightness = without_one_sided_shading(grid)
    depth = valley_depth(brightness, grid.sectors_in(_WIDEST_DEG))
    lasting = median_down(depth, grid.rows_in(0.7))
    noise = roughness(grid, brightness, grid.sectors_in(15))
    valleys = _Valleys(grid, brightness, depth, lasting, noise, float(brightness[grid.measured].std()) + 1e-12)
    broad = minimum_filter1d(lasting, max(grid.sectors_in(_NARROWEST_DEG), 2), mode="wrap")
    broad = uniform_filter1d(broad, grid.sectors_in(15), mode="wrap")
    slack = grid.sectors_in(_SLACK_DEG)
    deepest = _measure(valleys, opposed_rows(broad, _LEAST_DEPTH * noise, slack))
    # The deepest cell of a broad valley may lie anywhere in it, but its middle stays in place.
    pairs = OpposedRun(deepest.rows, np.rint(deepest.centre).astype(int))
    fewest_rows = max(grid.rows_in(_SHORTEST_DIAMETERS), 2)
    found = []
    for run in runs_in(pairs, depth.shape[1], slack, grid.rows_in(_BRIDGED_DIAMETERS), fewest_rows):
        sides = _steady_part(grid, _measure(valleys, run))
        if len(sides.rows) < max(fewest_rows, _LEAST_STEADY_SHARE * len(run.rows)):
            continue
        evidence = _evidence(valleys, sides, least_confidence)
        confidence = evidence.confidence if evidence else 0.0
        if confidence >= least_confidence and not is_stuck(grid, brightness, sides.rows):
            found.append((confidence, sides))
    found.sort(key=lambda each: -each[0])
    taken = np.zeros(len(depth), bool)
    return [strip for confidence, sides in found for strip in _strips(valleys, sides, confidence, taken)]


def _measure(valleys: _Valleys, run: OpposedRun) -> _Sides:
    """The edges of each side, at half of its depth."""
    steps = np.arange(1, valleys.grid.sectors_in(_WIDEST_DEG))[:, None, None]
    half_depth = around(valleys.lasting, run.rows, run.sectors) / 2
    left, right = (
        np.cumprod(around(valleys.lasting, run.rows, run.sectors + way * steps) > half_depth, 0).sum(0)
        for way in (-1, 1)
    )
    return _Sides(run.rows, (run.sectors - left).astype(float), (run.sectors + right).astype(float))


def _steady_part(grid: WallGrid, sides: _Sides) -> _Sides:
    """The rows in which both sides keep their course and their distance. The limbs of a sinusoid soon leave them."""
    centre = sides.centre
    apart = centre[1] - centre[0]
    course = median_filter(centre, (1, grid.rows_in(4) // 2 * 2 + 1), mode="mirror")
    strays = np.abs([apart - median(apart), *(centre - course)]).max(0)
    steady = strays * grid.sector_deg <= _STEADY_DEG
    return _Sides(sides.rows[steady], sides.left[:, steady], sides.right[:, steady])


def _evidence(valleys: _Valleys, sides: _Sides, least_confidence: float) -> _Evidence | None:
    """What a pair shows, or None if its contrast alone rules out that confidence."""
    grid, rows = valleys.grid, sides.rows
    rim = grid.sectors_in(_RIM_DEG)
    rims = [around(valleys.brightness, rows, sectors) for sectors in (sides.left - rim, sides.right + rim)]
    inside = _middle(valleys.brightness, rows, sides.centre, sides.width).mean(0)
    contrast, other_contrast = sorted(median(np.min(rims, 0) - inside).tolist())
    diameters = len(rows) / grid.per_diameter
    significance = contrast / valleys.noise[rows].mean() * min(diameters, np.sqrt(min(diameters, _LONG_DIAMETERS)))
    if confidence_of(significance, _SIGNIFICANT) < least_confidence:
        return None
    depth = np.maximum(median(around(valleys.depth, rows, sides.centre)), 1e-12)
    profiles = median(from_track(valleys.brightness, rows, sides.centre))
    detail = np.abs(profiles - uniform_filter1d(profiles, grid.sectors_in(22) * 2 + 1, mode="wrap"))
    edge = detail[:, np.arange(-grid.sectors_in(50), grid.sectors_in(50) + 1)].max(1)
    profile = median(from_track(valleys.depth, rows, sides.centre[0]))
    across = pair_strength(profile[None], rim)[0, grid.sectors_in(60) : grid.sectors_in(120) + 1].max()
    return _Evidence(
        significance=significance,
        contrast=contrast / valleys.spread,
        sharpness=(edge / depth).min(),
        width_deg=median(sides.width).min() * grid.sector_deg,
        balance=contrast / max(other_contrast, 1e-12),
        askew_deg=abs(float(median(sides.centre[1] - sides.centre[0])) * grid.sector_deg % 360 - 180),
        diameters=diameters,
        closing_deg=closing(sides.centre) * grid.sector_deg,
        across=across / depth.min(),
    )


def _middle(values: Values, rows: Ints, centre: Floats, width: Floats) -> Values:
    """[3, 2, rows]: three cells across the middle of each side."""
    return around(values, rows, centre + np.array([-0.2, 0, 0.2])[:, None, None] * width)


def _strips(valleys: _Valleys, sides: _Sides, confidence: float, taken: Bools) -> Iterator[FeatureStrip]:
    """Each side from its own top to its own bottom, in pieces where intact wall crosses it.

    A depth has one pair at most, so the rows are taken only if they are not yet, and are then marked in `taken`.
    """
    grid = valleys.grid
    overhang = grid.rows_in(_OVERHANG_DIAMETERS)
    rows = np.arange(max(sides.rows[0] - overhang, 0), min(sides.rows[-1] + overhang + 1, len(valleys.depth)))
    centre, width = (
        np.array([_steady(rows, sides.rows, side) for side in both]) for both in (sides.centre, sides.width)
    )
    depth = _middle(valleys.depth, rows, centre, width).max(0)
    brightness = _middle(valleys.brightness, rows, centre, width).min(0)
    paired = sides.rows - rows[0]
    usual_depth = median(depth[:, paired])[:, None]
    dark = depth > usual_depth / 2
    # In a dark bed a breakout has little contrast, but is no brighter than elsewhere.
    intact = ~dark & (brightness > median(brightness[:, paired])[:, None] + usual_depth / 2)
    crossed = intact.all(0) | ~grid.measured[rows].any(1) | taken[rows]
    for side in (0, 1):
        spalled = dark[side].copy()
        spalled[paired[0] : paired[-1]] = True
        spalled &= ~crossed & ~binary_opening(intact[side], np.ones(grid.rows_in(_SHORTEST_DIAMETERS)))
        for start, stop in true_runs(spalled).tolist():
            shown = start + np.flatnonzero(~intact[side, start:stop])
            if len(shown) >= grid.rows_in(_SHORTEST_DIAMETERS) and np.isin(shown, paired).sum() >= 2:
                part = slice(shown[0], shown[-1] + 1)
                taken[rows[part]] = True
                column_deg = (centre[side, part] + 0.5) * grid.sector_deg
                first_cell = grid.first_cell + int(rows[part.start])
                yield FeatureStrip(
                    "breakout", first_cell, grid.cell_rows, column_deg, width[side, part] * grid.sector_deg, confidence
                )


def _steady(rows: Ints, known_rows: Ints, values: Floats) -> Floats:
    """Values that are known in some rows, in all of them, and without the strays that a crossing bed causes."""
    return np.interp(rows, known_rows, median_filter(values, 7, mode="mirror"))
