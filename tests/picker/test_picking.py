from dataclasses import replace

import numpy as np
import pytest
from picker.planes import TOP_M, draw, geometry_of, grid, log_of

from dipline.errors import DiplineError
from dipline.geometry.arcs import covers
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.picker import pick
from dipline.picker.candidates import partial_arcs, pool_duplicates
from dipline.picker.excerpt import Excerpt, dead_rows
from dipline.picker.refit import refit
from dipline.picker.tiles import levels_for, resample
from dipline.picks import Status

GEOMETRY = geometry_of(1.3)
MIDDLE_M = TOP_M + 0.6


def assert_only(picks, depth_m, dip_deg, azimuth_deg):
    assert picks.depth_m == pytest.approx([depth_m], abs=0.0025)
    assert picks.apparent_dip_deg == pytest.approx([dip_deg], abs=0.5)
    assert picks.apparent_azimuth_deg == pytest.approx([azimuth_deg], abs=1.5)


def test_nine_in_ten_single_planes_are_found_within_a_row_one_degree_and_three(model):
    planes = grid()[:30]
    found = [pick(plane.log(), model) for plane in planes]
    assert sum(plane.hits(picks).any() for plane, picks in zip(planes, found, strict=True)) >= 27
    assert sum(map(len, found)) <= 31


@pytest.mark.parametrize("anticlockwise", [False, True])
def test_a_partial_trace_keeps_its_azimuths_on_a_turned_or_mirrored_image(model, anticlockwise):
    geometry = replace(GEOMETRY, azimuth_offset_deg=70.0, anticlockwise=anticlockwise)
    angle_deg = np.arange(1, 360, 2)
    azimuth_deg = (70 - angle_deg if anticlockwise else 70 + angle_deg) % 360
    values = draw(geometry, MIDDLE_M, 50, 130, "dark line") * ((azimuth_deg > 20) & (azimuth_deg < 250))
    picks = pick(log_of(values, geometry), model)
    assert_only(picks, MIDDLE_M, 50, 130)
    assert covers(picks.arcs[0], np.array([50, 130, 220, 280, 350])).tolist() == [True, True, True, False, False]
    assert picks.status.tolist() == [Status.PROPOSED]


def test_pad_gaps_are_not_arcs(model):
    values = draw(GEOMETRY, MIDDLE_M, 50, 130, "dark line")
    values[:, np.arange(180) % 45 >= 30] = np.nan
    picks = pick(log_of(values, GEOMETRY), model)
    assert_only(picks, MIDDLE_M, 50, 130)
    assert picks.arcs[0] == ()


@pytest.mark.parametrize(
    ("kind", "high_is", "name"),
    [
        ("electrical", "bright", "conductive fracture"),
        ("electrical", "dark", "resistive fracture"),
        ("acoustic", "bright", "dark fracture"),
        ("acoustic", "dark", "bright fracture"),
    ],
)
def test_the_class_follows_how_high_values_are_drawn(model, kind, high_is, name):
    beds = sum(draw(GEOMETRY, TOP_M + 0.15 * k, 20, 300, ("rising edge", "falling edge")[k % 2]) for k in range(1, 8))
    values = beds + 1.5 * draw(GEOMETRY, MIDDLE_M, 65, 130, "dark line")
    picks = pick(log_of(values, GEOMETRY, kind=kind, high_is=high_is), model)
    assert picks.class_name[picks.apparent_dip_deg > 40].tolist() == [name]


def test_resistivity_over_decades_is_picked_on_a_log_scale(model):
    level = 6 * draw(GEOMETRY, TOP_M + 0.9, 30, 40, "rising edge") + draw(GEOMETRY, TOP_M + 0.4, 30, 40, "rising edge")
    log = log_of(level, GEOMETRY)
    picks = pick(replace(log, values=np.exp(log.values)), model)
    assert picks.depth_m == pytest.approx([TOP_M + 0.4, TOP_M + 0.9], abs=0.0025)


@pytest.mark.parametrize("fault", ["gap", "zeros", "stuck", "one sector", "infinite"])
def test_dead_rows_and_their_edges_give_no_picks(model, fault):
    geometry = geometry_of(2)
    log = log_of(5 + draw(geometry, TOP_M + 0.4, 40, 200, "falling edge"), geometry)
    rows = log.values[400:600]
    rows[:] = {
        "gap": np.nan,
        "zeros": 0,
        "stuck": rows[0] + 2,
        "one sector": np.where(np.arange(180) < 12, rows + 2, np.nan),
        "infinite": np.inf,
    }[fault]
    assert_only(pick(log, model), TOP_M + 0.4, 40, 200)


def test_rock_is_not_taken_for_dead_rows():
    noisy = np.random.default_rng(0).normal(size=(40, 16))
    saturated = np.clip(3 * draw(GEOMETRY, MIDDLE_M, 40, 0, "rising edge"), -1, 1)
    for values in (np.repeat(noisy, 12, axis=0), saturated):
        assert not dead_rows(values, np.isfinite(values)).any()


@pytest.mark.parametrize("value", [np.nan, 0.0, 7.3])
@pytest.mark.parametrize("rows", [1, 3, 600])
def test_a_blank_or_tiny_log_gives_no_picks(model, value, rows):
    assert not len(pick(log_of(np.full((rows, 16), value), replace(GEOMETRY, rows=rows), noise=0), model))


def test_a_coarse_log_of_a_horizontal_well_is_picked_at_coarse_scales(model):
    geometry = geometry_of(60, step_m=0.1)
    log = log_of(draw(geometry, TOP_M + 31, 88, 150, "rising edge", columns=16), geometry, noise=0.05)
    picks = pick(log, model)
    assert picks.depth_m == pytest.approx([TOP_M + 31], abs=0.1)
    assert picks.apparent_dip_deg == pytest.approx([88], abs=0.2)


@pytest.mark.parametrize("threshold", [0.1, 1.5, np.nan])
def test_a_threshold_outside_what_is_kept_is_refused(model, threshold):
    with pytest.raises(DiplineError, match="threshold"):
        pick(log_of(np.zeros((GEOMETRY.rows, 16)), GEOMETRY), model, threshold=threshold)


@pytest.mark.parametrize(("columns", "rows_per_px", "stride"), [(360, 2.09, 1), (16, 0.6, 1), (56, 35.0, 2)])
def test_resampling_keeps_depths_and_azimuths(columns, rows_per_px, stride):
    def wall(row, angle):
        return row / 100 + np.cos(angle - 1)

    rows = 50 + (stride - 1) / 2 + stride * np.arange(1500)[:, None]
    values = wall(rows, (np.arange(columns) + 0.5) * 2 * np.pi / columns).astype(np.float32)
    value, measured = resample(Excerpt(values, 50, stride), 100.3, rows_per_px, (64, 128))
    expected = wall(100.3 + rows_per_px * np.arange(64)[:, None], (np.arange(128) + 0.5) * 2 * np.pi / 128)
    assert measured.all()
    assert value == pytest.approx(expected, abs=0.02 if columns == 16 else 0.003)


def test_the_refit_leaves_a_curve_alone_where_there_is_only_noise():
    excerpt = Excerpt(log_of(np.zeros((400, 180)), GEOMETRY).values, 0, 1)
    for row in range(60, 340, 7):
        assert refit(excerpt, np.array([[row, 20.0, -9.0]]), 2.0, [()])[0].trace.tolist() == [row, 20, -9]


def test_the_refit_does_not_pull_a_faint_line_onto_its_strong_neighbour():
    faint, strong = (draw(GEOMETRY, TOP_M + row * 0.00254, 30, 0, "dark line") for row in (200, 210))
    excerpt = Excerpt(log_of(0.5 * faint + strong, GEOMETRY, noise=0.03).values, 0, 1)
    amplitude = 0.10795 * np.tan(np.radians(30)) / 0.00254
    (fit,) = refit(excerpt, np.array([[201, amplitude + 1, 1]]), 2.0, [()])
    assert fit.trace == pytest.approx([200, amplitude, 0], abs=0.3)


def test_queries_on_one_plane_share_their_confidence():
    curves = np.array([[100, 5, 5], [100.2, 5, 5], [110, 5, 5], [110, 5, 5]])
    assert list(pool_duplicates(curves, np.array([0.48, 0.49, 0.3, 0]))) == [
        (1, pytest.approx((0.48**3 + 0.49**3) ** (1 / 3))),
        (2, pytest.approx(0.3)),
    ]


@pytest.mark.parametrize(
    ("unseen", "belief", "arcs"),
    [([30, 31, 0, 1], 0.1, ((22.5, 337.5),)), ([30, 31, 0, 1], 0.4, ()), ([3, 4, 20, 21], 0.1, ())],
)
def test_only_a_long_and_sure_absence_makes_a_trace_partial(unseen, belief, arcs):
    visible = np.full(32, 0.9)
    visible[unseen] = belief
    assert partial_arcs(visible) == arcs


@pytest.mark.parametrize(
    ("diameter_m", "step_m", "doublings"),
    [(0.2159, 0.00254, 0), (0.2413, 0.00762, 0), (0.2159, 0.1, 4), (0.096, 0.0029, 0), (0.096, 0.004, 1)],
)
def test_the_finest_scale_is_square_unless_it_would_magnify_the_rows(model, diameter_m, step_m, doublings):
    finest = levels_for(LogGeometry(0.0, step_m, 1000, Hole(diameter_m)), model.description)[0]
    assert finest.rows_per_px * step_m == pytest.approx(np.pi * diameter_m / 128 * 2**doublings)
