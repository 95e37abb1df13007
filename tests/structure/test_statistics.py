"""Literals marked apsg are from apsg 1.4.0: ortensor().eigenfols(), fisher_statistics() and StereoGrid."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from structure.fabrics import even_poles, fisher_poles, planes, straight_hole

from dipline.geometry.planes import direction, plane_angles, pole, pole_angle_deg
from dipline.structure import fisher, mean_plane, terzaghi_weights
from dipline.structure.contours import contours_of, pole_density
from dipline.structure.projection import circle, project, unproject
from dipline.structure.roses import rose_counts

MODERATE = (
    np.array([42, 47, 38, 51, 44, 40, 55, 36, 46, 49, 43, 58.0]),
    np.array([118, 131, 125, 109, 140, 122, 127, 133, 114, 136, 101, 124.0]),
)
STEEP_BOTH_WAYS = np.array([84, 88, 79, 86, 89, 82, 87, 85.0]), np.array([62, 248, 55, 236, 70, 66, 241, 58.0])
PROJECTIONS = ("equal-area", "equal-angle")


@pytest.mark.parametrize(
    ("angles", "apsg"),
    [
        (MODERATE, (45.216906, 123.336873, 60.159375, 5.641519)),
        (STEEP_BOTH_WAYS, (87.241894, 62.020448, 106.501985, 5.391839)),
    ],
)
def test_mean_kappa_and_cone_agree_with_apsg(angles, apsg):
    found = fisher(*angles)
    assert (found.dip_deg, found.azimuth_deg, found.kappa, found.cone_deg) == pytest.approx(apsg, abs=1e-5)


def test_steep_planes_either_way_average_to_vertical():
    dip_deg, azimuth_deg = mean_plane(np.array([89, 89.0]), np.array([90, 270.0]))
    assert (dip_deg, azimuth_deg % 180) == pytest.approx((90, 90))


def test_too_few_planes_give_no_figures():
    assert np.isnan(mean_plane(np.array([np.nan]), np.array([np.nan]))).all()
    one = fisher(np.array([30, np.nan]), np.array([200, np.nan]))
    assert (one.count, one.dip_deg, one.azimuth_deg) == pytest.approx((1, 30, 200))
    assert np.isnan([one.kappa, one.cone_deg]).all()
    same = fisher(np.full(3, 30.0), np.full(3, 200.0))
    assert (same.kappa, same.cone_deg) == (np.inf, 0)


def test_the_cone_holds_the_true_mean_19_times_in_20():
    found = [fisher(*plane_angles(poles)) for poles in fisher_poles(88, 10, 40, (1000, 8), np.random.default_rng(0))]
    held = [pole_angle_deg(pole(one.dip_deg, one.azimuth_deg), pole(88, 10)) <= one.cone_deg for one in found]
    assert np.mean(held) == pytest.approx(0.95, abs=0.02)


def test_terzaghi_weight_is_from_the_angle_to_the_hole_and_capped():
    picks = planes([90, 90, 0, 30], [40, 100, 0, 220], orientation=straight_hole(90, 40))
    assert terzaghi_weights(picks) == pytest.approx([1, 2, 11.473713, 2])


@given(st.floats(0, 90), st.floats(0, 360))
def test_a_pole_plots_opposite_its_dip_at_the_textbook_radius(dip_deg, azimuth_deg):
    half, away = np.radians(dip_deg) / 2, -np.array([np.sin(np.radians(azimuth_deg)), np.cos(np.radians(azimuth_deg))])
    for projection, radius in zip(PROJECTIONS, (np.sqrt(2) * np.sin(half), np.tan(half)), strict=True):
        for sign in (1, -1):
            assert project(sign * pole(dip_deg, azimuth_deg), projection) == pytest.approx(radius * away, abs=1e-9)
        assert unproject(radius * away, projection) == pytest.approx(pole(dip_deg, azimuth_deg), abs=1e-9)


@given(st.integers(0, 90), st.integers(0, 359), st.sampled_from([5, 20, 60, 90]), st.sampled_from(PROJECTIONS))
def test_circles_keep_their_angle_and_are_whole(dip_deg, azimuth_deg, angle_deg, projection):
    axis = pole(dip_deg, azimuth_deg)
    arcs = [unproject(arc, projection) for arc in circle(axis, angle_deg, projection)]
    assert pole_angle_deg(np.vstack(arcs), axis) == pytest.approx(angle_deg, abs=1e-5)
    assert np.vstack(arcs)[:, 2].min() > -1e-9
    length = sum(np.linalg.norm(np.diff(arc, axis=0), axis=1).sum() for arc in arcs)
    whole = np.pi * (2 * np.sin(np.radians(angle_deg)) if angle_deg < 90 or dip_deg == 0 else 1)
    assert length == pytest.approx(whole, rel=1e-3)


def test_a_great_circle_bows_towards_the_dip():
    (arc,) = circle(pole(30, 90), 90, "equal-angle")
    assert arc[len(arc) // 2] == pytest.approx([np.tan(np.radians(30)), 0])


def test_density_agrees_with_apsg():
    """At sigma 3, with apsg's values rescaled from standard deviations to multiples of an even spread."""
    at = pole(np.array([45, 70, 10]), np.array([125, 100, 300]))
    assert pole_density(pole(*MODERATE), at) == pytest.approx([4.388667, 2.329212, 0.664804], rel=1e-4)


def test_pooled_density_agrees_with_the_plain_sum_and_averages_one():
    rng = np.random.default_rng(1)
    poles, weights = np.vstack([fisher_poles(88, 30, 60, 3000, rng), even_poles(3000, rng)]), rng.uniform(1, 3, 6000)
    at = np.vstack([pole(88, 30), even_poles(300, rng)])
    plain = 300 * np.exp(300 * (np.abs(at @ poles.T) - 1)) @ weights / weights.sum()
    assert pole_density(poles, at, weights) == pytest.approx(plain, rel=0.03, abs=0.01)
    assert pole_density(poles, unproject(_disc(), "equal-area"), weights).mean() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_contours_of_one_direction_are_circles_at_the_kernels_radii(projection):
    found, sharpness = contours_of(np.tile(direction(35, 60), (90, 1)), projection), 2 * (1 + 90 / 9)
    assert found.peak == pytest.approx(sharpness, rel=0.01)
    assert found.levels.tolist() == [2, 4, 8, 16]
    radii_deg = np.degrees(np.arccos(1 + np.log(found.levels / sharpness) / sharpness))
    off_deg = np.abs(pole_angle_deg(unproject(found.lines, projection), direction(35, 60)).reshape(-1, 1) - radii_deg)
    assert off_deg.min(1).max() < 0.3
    assert set(off_deg.argmin(1)) == set(range(4))


def test_few_poles_get_no_contours():
    assert contours_of(pole(*STEEP_BOTH_WAYS), "equal-area") is None


def test_rose_counts():
    azimuth_deg = np.array([0, 9.9, 30 - 1e-12, -85, 360])
    assert {int(s): c for s, c in enumerate(rose_counts(azimuth_deg, False)) if c} == {0: 3, 3: 1, 27: 1}
    axial = rose_counts(np.array([5, 185.0]), True, np.array([1, 2.5]))
    assert {int(s): c for s, c in enumerate(axial) if c} == {0: 3.5, 18: 3.5}


def _disc():
    points = np.stack(np.meshgrid(*[np.linspace(-1, 1, 100)] * 2), -1).reshape(-1, 2)
    return points[np.linalg.norm(points, axis=1) < 1]
