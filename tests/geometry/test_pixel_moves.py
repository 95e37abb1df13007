"""Moves of pixels, against least squares through many moved points."""

import numpy as np
import pytest

from dipline.geometry.pixel_moves import ColumnCrop, CurveTurn, RowMove

THETA = np.radians(np.arange(0.125, 360, 0.25))


def random_traces(rng, count=200, tallest_rows=150):
    amplitude, azimuth = rng.uniform(0, tallest_rows, count), rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([rng.uniform(-200, 2200, count), amplitude * np.cos(azimuth), amplitude * np.sin(azimuth)])


def rows_along(trace, theta=THETA):
    return trace[0] + trace[1] * np.cos(theta) + trace[2] * np.sin(theta)


def least_squares(theta, rows):
    return np.linalg.lstsq(np.column_stack([np.ones_like(theta), np.cos(theta), np.sin(theta)]), rows)[0]


def random_row_move(rng):
    from_rows = np.cumsum(rng.uniform(30, 400, 9))
    return RowMove(from_rows, 17.3 + np.cumsum(np.diff(from_rows, prepend=0) * 2 ** rng.uniform(-1, 1, 9)))


@pytest.mark.parametrize("seed", range(4))
def test_a_stretched_trace_is_the_best_fit_through_its_moved_points(seed):
    rng = np.random.default_rng(seed)
    move, traces = random_row_move(rng), random_traces(rng)
    knots = np.array([move.from_rows, move.to_rows])
    knots = np.column_stack([knots[:, 0] - 1e4, knots, knots[:, -1] + 1e4])
    expected = [least_squares(THETA, np.interp(rows_along(trace), *knots)) for trace in traces]
    np.testing.assert_allclose(move.traces(traces), expected, atol=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_a_trace_under_a_changing_turn_is_the_best_fit_through_its_moved_points(seed):
    rng = np.random.default_rng(seed)
    at_rows = np.arange(-400, 2400, 60.0)
    move, traces = CurveTurn(at_rows, np.cumsum(rng.uniform(-4, 4, len(at_rows))) + 700), random_traces(rng)
    for trace, moved in zip(traces, move.traces(traces), strict=True):
        rows = rows_along(trace)
        expected = least_squares(THETA + np.radians(np.interp(rows, move.at_rows, move.by_deg)), rows)
        np.testing.assert_allclose(moved, expected, atol=0.004 * np.hypot(*trace[1:]))


def test_a_crop_gives_back_the_plane_that_a_trace_was_fitted_to_between_margins():
    traces = random_traces(np.random.default_rng(0), 20)
    kept = THETA[(np.radians(20) < THETA) & (np.radians(330) > THETA)]
    fitted = [least_squares(kept, rows_along(trace, (kept - np.radians(20)) * 360 / 310)) for trace in traces]
    np.testing.assert_allclose(ColumnCrop(20, 310).traces(np.array(fitted)), traces, atol=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_the_way_back_is_exact_however_wild_the_move(seed):
    rng = np.random.default_rng(seed)
    traces = np.vstack([random_traces(rng), random_traces(rng, tallest_rows=5000), [[500, 0, 0]]])
    spin = CurveTurn(np.arange(2000.0), np.cumsum(rng.normal(2, 5, 2000)))
    for move in (random_row_move(rng), spin, ColumnCrop(50, 200)):
        np.testing.assert_allclose(move.traces(move.traces_back(traces)), traces, atol=1e-7)
        np.testing.assert_allclose(move.traces_back(move.traces(traces)), traces, atol=1e-7)
