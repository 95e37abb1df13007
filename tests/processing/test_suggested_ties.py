"""Suggested ties are right where there is something to match, and absent where there is not."""

import numpy as np
import pytest
from processing.made_images import lazy
from processing.made_wells import Rock, Run
from scipy.ndimage import gaussian_filter1d

from dipline.image_log import Curve
from dipline.processing.suggested_ties import suggest_ties

DEPTH_M = np.arange(1000, 1150, 0.1)


def gamma(seed):
    """Blocky beds with a few spikes, on a trend."""
    rng = np.random.default_rng(seed)
    levels = rng.uniform(20, 120, 600) + 400 * (rng.random(600) < 0.02)
    beds = levels[np.searchsorted(np.cumsum(rng.exponential(8, 600)), np.arange(len(DEPTH_M)))]
    return gaussian_filter1d(beds + np.linspace(0, 80, len(DEPTH_M)), 1.5)


def curve(values, seed=0):
    return Curve("GR", "gAPI", DEPTH_M, values + np.random.default_rng(seed).normal(0, 2, len(values)))


def image(run):
    return lazy(run.values(), step_m=run.step_m)


@pytest.mark.parametrize(("seed", "sign"), [(0, 1), (1, 1), (2, -1)])
def test_ties_between_curves_find_a_shift_and_a_stretch(seed, sign):
    def true_m(logged_m):
        return logged_m + 2 + 0.5 * np.sin(logged_m / 25)

    logged = np.interp(true_m(DEPTH_M), DEPTH_M, gamma(seed))
    ties = suggest_ties(curve(0.5 * sign * logged + 400), curve(gamma(seed), 1))
    assert len(ties) >= 5
    assert max(abs(tie.to_m - true_m(tie.from_m)) for tie in ties) < 0.1
    assert all(tie.rival < tie.correlation and tie.chance < 1e-3 for tie in ties)


@pytest.mark.parametrize("spin_deg", [lambda depth_m: 0 * depth_m + 130, lambda depth_m: 70 * depth_m])
def test_ties_between_images_hold_however_they_are_turned(spin_deg):
    rock = Rock(4, 10, 30)
    run = Run(rock, 10, 30, ties=((10, 10.8), (30, 30.5)), spin_deg=spin_deg, gain=3)
    ties = suggest_ties(image(run), image(Run(rock, 10, 30, step_m=0.02, columns=36)))
    assert len(ties) >= 3
    assert max(abs(tie.to_m - run.true_m(tie.from_m)) for tie in ties) < 0.015


def test_an_image_is_tied_to_a_curve():
    rock, depth_m = Rock(5, 10, 50), np.arange(5, 55, 0.05)
    run = Run(rock, 10, 50, ties=((10, 8.7),), step_m=0.02, columns=24)
    ties = suggest_ties(image(run), Curve("GR", "", depth_m, 300 - rock.beds(depth_m)))
    assert len(ties) >= 2
    assert max(abs(tie.to_m - tie.from_m + 1.3) for tie in ties) < 0.03


def test_unrelated_evenly_bedded_and_blank_logs_get_no_tie():
    for seed in range(6):
        assert suggest_ties(curve(gamma(seed)), curve(gamma(seed + 100), 1)) == ()
    assert suggest_ties(*(image(Run(Rock(seed, 10, 22), 10, 22, step_m=0.02)) for seed in (0, 1)), search_m=2) == ()
    rhythmic = 80 + 30 * np.sin(DEPTH_M * 5)
    assert suggest_ties(curve(rhythmic), curve(rhythmic, 1)) == ()
    for blank in (np.full(len(DEPTH_M), 5.0), np.full(len(DEPTH_M), np.nan)):
        assert suggest_ties(Curve("A", "", DEPTH_M, blank), Curve("B", "", DEPTH_M, blank)) == ()
    assert suggest_ties(curve(gamma(0)), Curve("GR", "", DEPTH_M + 900, gamma(0))) == ()
