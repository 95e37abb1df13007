"""Suggested fracture sets: clusters of poles that stand out from scattered fractures."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.planes import plane_angles, pole
from dipline.picks import Picks
from dipline.progress import Progress, no_progress
from dipline.structure.statistics import mean_pole

FEWEST_MEMBERS = 5
_MOST_POLES = 2000
_MOST_SEEDS = 10
_APART_DEG = 20.0
_SEED_SHARPNESS = 40.0
# Clusters that hold 95 % of their poles within about 38° and 5°.
_SHARPNESS_RANGE = (8.0, 400.0)
_CONE_RANGE_DEG = (10.0, 40.0)
# A tighter cone would cut off its set's tail, and so raise κ and widen the spacing.
_OUTSIDE_CONE = 0.01
_ROUNDS = 40


@dataclass(frozen=True)
class Cluster:
    dip_deg: float
    azimuth_deg: float
    cone_deg: float


@dataclass(frozen=True, eq=False)
class _Mixture:
    axes: Floats
    sharpness: Floats
    members: Floats
    merit: float


def suggest_clusters(picks: Picks, progress: Progress = no_progress) -> list[Cluster]:
    """Among the fractures with true dips, largest first.

    Each peak of density is tried as one more Watson distribution in a mixture, and stays if the Bayesian information
    criterion improves. The mixture also holds scatter as a hole samples it, or the hole's own direction would be a set.
    """
    rows = np.flatnonzero((picks.group == "fracture") & np.isfinite(picks.true_dip_deg))
    if len(rows) < FEWEST_MEMBERS:
        return []
    fractures = picks[np.random.default_rng(0).permutation(rows)[:_MOST_POLES]]
    poles = pole(*fractures.angles("true"))
    scatter = np.column_stack([np.ones(len(poles)), 2 * np.cos(np.radians(fractures.apparent_dip_deg))])
    best, seeds = _fit(poles, scatter, np.empty((0, 3))), _peaks(poles)
    for index, seed in enumerate(seeds):
        progress(index / len(seeds))
        tried = _fit(poles, scatter, np.vstack([best.axes, seed]))
        apart = (np.abs(np.triu(tried.axes @ tried.axes.T, 1)) < np.cos(np.radians(_APART_DEG))).all()
        if apart and tried.merit > best.merit and tried.members.min() > FEWEST_MEMBERS - 0.5:
            best = tried
    cone_deg = np.clip(np.degrees(np.arcsin(np.sqrt(-np.log(_OUTSIDE_CONE) / best.sharpness))), *_CONE_RANGE_DEG)
    clusters = np.column_stack([*plane_angles(best.axes), np.ceil(cone_deg)])
    return [Cluster(*cluster) for cluster in clusters[np.argsort(-best.members)].tolist()]


def _peaks(poles: Floats) -> list[Floats]:
    """The poles that lie denser than all their neighbours, densest first."""
    nearness = np.abs(poles @ poles.T)
    density = np.exp(_SEED_SHARPNESS * (nearness - 1)).sum(1)
    rank = np.argsort(np.argsort(density))
    highest = np.where(nearness > np.cos(np.radians(_APART_DEG / 2)), rank, -1).max(1)
    tops = np.flatnonzero(highest == rank)
    return list(poles[tops[np.argsort(-rank[tops])][:_MOST_SEEDS]])


def _fit(poles: Floats, scatter: Floats, axes: Floats) -> _Mixture:
    """Expectation-maximisation. Densities are in multiples of an even spread."""
    from scipy.special import dawsn

    count, axes = len(axes), axes.copy()
    sharpness, shares = np.full(count, _SEED_SHARPNESS / 2), np.full(count + 2, 1 / (count + 2))
    for _ in range(_ROUNDS):
        root = np.sqrt(sharpness)
        watson = np.exp(sharpness * ((poles @ axes.T) ** 2 - 1)) * root / dawsn(root)
        parts = np.hstack([watson, scatter]) * shares + 1e-30
        belonging = parts / parts.sum(1, keepdims=True)
        shares = belonging.mean(0)
        for index, weights in enumerate(belonging.T[:count]):
            axes[index] = mean_pole(poles, weights)
            spread = np.average(1 - (poles @ axes[index]) ** 2, weights=weights)
            sharpness[index] = np.clip(1 / max(spread, 1e-9) + 0.5, *_SHARPNESS_RANGE)
    # Each cluster costs four numbers: two for its axis, its sharpness and its share.
    merit = np.log(parts.sum(1)).sum() - 2 * count * np.log(len(poles))
    return _Mixture(axes, sharpness, shares[:count] * len(poles), float(merit))
