"""The orientation and spacing of fracture sets across holes, with their errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.planes import plane_angles, pole
from dipline.picks.groupings import FractureSet
from dipline.progress import Progress, no_progress
from dipline.structure.clusters import MOST_POLES, Cluster, clusters_among
from dipline.structure.pooled.exposure import Exposure
from dipline.structure.pooled.selection import PooledSelection
from dipline.structure.statistics import FisherStatistics, fisher_of_poles, mean_pole, terzaghi_weights

# Half the width of a normal distribution's middle 95 %, in standard deviations.
_Z_95 = 1.96
# Under this, one hole has nearly all of a set, and the others say nothing of its scatter.
_LEAST_FREEDOM = 0.1


@dataclass(frozen=True)
class PooledSet(FisherStatistics):
    """A set as `count` counted members show it, in the hole `well` or, if that is "", in all the holes.

    The mean plane, `kappa`, the mean's 95 % `cone_deg` and `spacing_m` are corrected for sampling bias. The spacing is
    measured across the planes, and its 95 % interval runs from `spacing_low_m` to `spacing_high_m`. It is NaN under two
    members. `length_m` is the length of hole that was counted. A set `in_blind_zone` may be closer than it seems.
    The last three figures are those of the members as the holes met them.
    """

    fracture_set: FractureSet
    well: str
    length_m: float
    spacing_m: float
    spacing_low_m: float
    spacing_high_m: float
    in_blind_zone: bool
    uncorrected_dip_deg: float
    uncorrected_azimuth_deg: float
    along_hole_spacing_m: float


def sets_across_holes(selection: PooledSelection, sets: Sequence[FractureSet]) -> list[PooledSet]:
    """Each set in all the chosen holes together. Its spacing's interval widens where the holes differ beyond chance."""
    members = selection.pool.members(tuple(sets)).take(selection.rows)
    figures = []
    for index, fracture_set in enumerate(sets):
        rows = np.flatnonzero((members == index) & selection.counted)
        poles, weights_per_m = selection.poles.take(rows, 0), selection.weights_per_m.take(rows)
        scatter = _scatter_between_holes(selection, selection.rows.take(rows), weights_per_m)
        figures.append(_set_of(fracture_set, "", poles, weights_per_m, selection.exposure, selection, scatter))
    return figures


def sets_by_hole(
    selection: PooledSelection, sets: Sequence[FractureSet], progress: Progress = no_progress
) -> list[PooledSet]:
    """Each set in each chosen hole alone, set after set. A member has the Terzaghi weight of its own apparent dip."""
    pool = selection.pool
    is_chosen = np.zeros(len(pool), bool)
    is_chosen[selection.rows] = selection.counted
    members = pool.members(tuple(sets))
    by_set: list[list[PooledSet]] = [[] for _ in sets]
    for well_index, hole in selection.holes.items():
        progress(well_index / len(pool.holes))
        own = slice(*pool.well_index.searchsorted([well_index, well_index + 1]))
        weights = terzaghi_weights(hole.picks)
        for index, fracture_set in enumerate(sets):
            in_set = (members[own] == index) & is_chosen[own]
            poles, weights_per_m = pool.poles[own][in_set], weights[in_set] / hole.exposure.length_m
            by_set[index].append(_set_of(fracture_set, hole.well.name, poles, weights_per_m, hole.exposure, selection))
    return [each for figures in by_set for each in figures]


def suggest_pooled_clusters(selection: PooledSelection, progress: Progress = no_progress) -> list[Cluster]:
    """The clusters among the counted fractures, largest first.

    Of many fractures a sample is drawn by weight, so that a set which few holes could meet is not lost.
    """
    rows = np.flatnonzero(selection.counted & selection.pool.is_fracture.take(selection.rows))
    weights_per_m = selection.weights_per_m
    if len(rows) > MOST_POLES:
        shares = weights_per_m[rows] / weights_per_m[rows].sum()
        rows = np.random.default_rng(0).choice(rows, MOST_POLES, replace=False, p=shares)
    facing = 1 / (weights_per_m[rows] * selection.exposure.length_m)
    return clusters_among(selection.poles[rows], facing, progress)


def _scatter_between_holes(selection: PooledSelection, pool_rows: Ints, weights_per_m: Floats) -> float:
    """The variance of the summed weights, judged by how far each hole's sum is from what its exposure foretells."""
    pool, holes = selection.pool, selection.holes
    if len(holes) < 2 or not len(pool_rows):
        return 0.0
    found = np.bincount(pool.well_index.take(pool_rows), weights_per_m, len(pool.holes))[list(holes)]
    # A hole meets a share of each plane's weight that is its own exposure times that weight.
    per_m2 = pool.places.summed(pool_rows, weights_per_m**2).ravel()
    shares = np.array([hole.exposure.across_m.ravel() @ per_m2 for hole in holes.values()])
    shares /= shares.sum()
    misfits = found - shares * found.sum()
    # The misfits are taken from their own mean, which shrinks them by this much.
    freedom = 1 - float(shares @ shares)
    return float(misfits @ misfits) / freedom if freedom > _LEAST_FREEDOM else 0.0


def _set_of(
    fracture_set: FractureSet,
    well: str,
    poles: Floats,
    weights_per_m: Floats,
    exposure: Exposure,
    selection: PooledSelection,
    least_variance: float = 0.0,
) -> PooledSet:
    spacing_m = error_factor = along_hole_spacing_m = np.nan
    if len(poles) > 1 and not selection.pool.unreviewed_too:
        spacing_m = 1 / float(weights_per_m.sum())
        # The variance of a sum over randomly placed planes is the sum of their squared weights.
        variance = max(float(weights_per_m @ weights_per_m), least_variance)
        error_factor = float(np.exp(_Z_95 * np.sqrt(variance) * spacing_m))
        along_hole_spacing_m = exposure.length_m / len(poles)
    uncorrected_dip_deg, uncorrected_azimuth_deg = plane_angles(mean_pole(poles)) if len(poles) else (np.nan, np.nan)
    centre = pole([fracture_set.dip_deg], [fracture_set.azimuth_deg])
    return PooledSet(
        **vars(fisher_of_poles(poles, weights_per_m)),
        fracture_set=fracture_set,
        well=well,
        length_m=exposure.length_m,
        spacing_m=spacing_m,
        spacing_low_m=spacing_m / error_factor,
        spacing_high_m=spacing_m * error_factor,
        in_blind_zone=bool(exposure.length_m and exposure.is_blind_to(centre)[0]),
        uncorrected_dip_deg=float(uncorrected_dip_deg),
        uncorrected_azimuth_deg=float(uncorrected_azimuth_deg),
        along_hole_spacing_m=along_hole_spacing_m,
    )
