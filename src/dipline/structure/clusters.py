"""Suggested fracture sets: clusters of poles that stand out from scattered fractures."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.planes import plane_angles, pole
from dipline.picks import Picks
from dipline.progress import Progress, no_progress
from dipline.structure.statistics import mean_pole

FEWEST_MEMBERS = 5
MOST_POLES = 2000
_MOST_SEEDS = 10
_LEAST_SEPARATION_DEG = 20.0
_SEED_KAPPA = 40.0
# Clusters that hold 95 % of their poles within about 38° and 5°.
_KAPPA_RANGE = (8.0, 400.0)
_CONE_RANGE_DEG = (10.0, 40.0)
# A tighter cone would cut off its set's tail, and so raise κ and widen the spacing.
_SHARE_OUTSIDE_CONE = 0.01
_ITERATIONS = 40


@dataclass(frozen=True)
class Cluster:
    """A mean plane, and the half-angle of the cone about its pole that holds the cluster."""

    dip_deg: float
    azimuth_deg: float
    cone_deg: float


@dataclass(frozen=True, eq=False)
class _Mixture:
    """Watson distributions fitted to poles: `axes` is [clusters, 3], `kappa` and `member_counts` are [clusters].

    `fitness` is the log-likelihood less the Bayesian information criterion's penalty, so higher is better.
    """

    axes: Floats
    kappa: Floats
    member_counts: Floats
    fitness: float


def suggest_clusters(picks: Picks, progress: Progress = no_progress) -> list[Cluster]:
    """The clusters among the fractures that have true dips, largest first.

    Each peak of density is tried as one more Watson distribution in a mixture, and stays if the Bayesian information
    criterion improves. The mixture also holds scatter as a hole samples it, or the hole's own direction would be a set.
    """
    rows = np.flatnonzero((picks.group == "fracture") & np.isfinite(picks.true_dip_deg))
    fractures = picks[np.random.default_rng(0).permutation(rows)[:MOST_POLES]]
    return clusters_among(pole(*fractures.angles("true")), np.cos(np.radians(fractures.apparent_dip_deg)), progress)


def clusters_among(poles: Floats, facing: Floats, progress: Progress = no_progress) -> list[Cluster]:
    """The clusters among up to MOST_POLES `poles` [poles, 3], largest first.

    `facing` is the cosine of the angle between each pole and the hole, or its mean over several holes.
    """
    if len(poles) < FEWEST_MEMBERS:
        return []
    # The density of scattered fractures: spread evenly, and as a hole meets an even spread.
    background = np.column_stack([np.ones(len(poles)), 2 * facing])
    best = _fit_mixture(poles, background, np.empty((0, 3)))
    seeds = _density_peaks(poles)
    for index, seed in enumerate(seeds):
        progress(index / len(seeds))
        tried = _fit_mixture(poles, background, np.vstack([best.axes, seed]))
        large_enough = tried.member_counts.min() > FEWEST_MEMBERS - 0.5
        if large_enough and _are_separate(tried.axes) and tried.fitness > best.fitness:
            best = tried
    cone_sines = np.sqrt(-np.log(_SHARE_OUTSIDE_CONE) / best.kappa)
    cone_deg = np.clip(np.degrees(np.arcsin(cone_sines)), *_CONE_RANGE_DEG)
    clusters = np.column_stack([*plane_angles(best.axes), np.ceil(cone_deg)])
    largest_first = np.argsort(-best.member_counts)
    return [Cluster(*cluster) for cluster in clusters[largest_first].tolist()]


def _are_separate(axes: Floats) -> bool:
    """Whether every two axes are far enough apart to be two sets."""
    cosines = np.abs(np.triu(axes @ axes.T, 1))
    return bool((cosines < np.cos(np.radians(_LEAST_SEPARATION_DEG))).all())


def _density_peaks(poles: Floats) -> list[Floats]:
    """The poles that lie denser than all their neighbours, densest first."""
    cosines = np.abs(poles @ poles.T)
    density = np.exp(_SEED_KAPPA * (cosines - 1)).sum(1)
    rank = np.argsort(np.argsort(density))
    are_neighbours = cosines > np.cos(np.radians(_LEAST_SEPARATION_DEG / 2))
    highest_rank_nearby = np.where(are_neighbours, rank, -1).max(1)
    peaks = np.flatnonzero(highest_rank_nearby == rank)
    densest_first = peaks[np.argsort(-rank[peaks])]
    return list(poles[densest_first[:_MOST_SEEDS]])


def _fit_mixture(poles: Floats, background: Floats, start_axes: Floats) -> _Mixture:
    """A cluster near each of `start_axes`, fitted by expectation-maximisation.

    `background` is [poles, 2]: the two densities of scatter at each pole, in multiples of an even spread.
    """
    from scipy.special import dawsn

    axes = start_axes.copy()
    count = len(axes)
    kappa = np.full(count, _SEED_KAPPA / 2)
    shares = np.full(count + 2, 1 / (count + 2))
    for _ in range(_ITERATIONS):
        root_kappa = np.sqrt(kappa)
        watson = np.exp(kappa * ((poles @ axes.T) ** 2 - 1)) * root_kappa / dawsn(root_kappa)
        likelihoods = np.hstack([watson, background]) * shares + 1e-30
        memberships = likelihoods / likelihoods.sum(1, keepdims=True)
        shares = memberships.mean(0)
        for index, weights in enumerate(memberships.T[:count]):
            axes[index] = mean_pole(poles, weights)
            spread = np.average(1 - (poles @ axes[index]) ** 2, weights=weights)
            kappa[index] = np.clip(1 / max(spread, 1e-9) + 0.5, *_KAPPA_RANGE)
    # Each cluster costs four numbers: two for its axis, its kappa and its share.
    penalty = 2 * count * np.log(len(poles))
    fitness = np.log(likelihoods.sum(1)).sum() - penalty
    return _Mixture(axes, kappa, shares[:count] * len(poles), float(fitness))
