import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs.texts import cells, las, lines, noted, opened

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs.depths import even_grid, rising_order


@pytest.mark.parametrize(
    ("line", "metres"),
    [
        ("DEPT..1IN :", 0.00254),
        ("DEPT .1IN :", 0.00254),
        ("DEPT.0.1 in :", 0.00254),
        ("DEPT.F :", 0.3048),
        ("DEPT.Feet :", 0.3048),
        ("DEPT.  FT :", 0.3048),
        ("DEPT.M :", 1),
    ],
)
def test_depth_units(tmp_path, line, metres):
    geometry = opened(las(tmp_path, lines([8526, 8527, 8528]), depth=line)).geometry
    assert (geometry.top_m, geometry.step_m) == pytest.approx((8526 * metres, metres), rel=1e-12)


@pytest.mark.parametrize(("line", "well"), [("DEPT. :", []), ("DEPT.cubit :", []), ("DEPT.M :", ["STRT.F 10 :"])])
def test_an_unknown_or_contradicted_unit_is_asked_for(tmp_path, line, well):
    path = las(tmp_path, lines([10, 11, 12]), depth=line, well=well)
    with pytest.raises(MissingInformationError, match="`depth_unit=") as raised:
        opened(path)
    assert raised.value.options == ("depth_unit",)
    assert opened(path, depth_unit="ft").geometry.top_m == pytest.approx(3.048)
    assert opened(path, top_m=5, step_m=0.1).geometry.bottom_m == pytest.approx(5.2)


def test_a_unit_meant_for_another_table_does_not_rescale_the_log(tmp_path):
    log = opened(las(tmp_path, lines([10, 11, 12])), depth_unit="ft")
    assert (log.geometry.top_m, log.geometry.step_m) == (10, 1) and noted(log, "stay in m")


def test_direction_comes_from_the_depths_which_may_be_negative(tmp_path):
    log = opened(las(tmp_path, lines([0.5, 0, -0.5]), well=["STEP.m 0.5 :"]))
    np.testing.assert_array_equal(log.values, cells(3)[::-1])
    assert log.geometry.top_m == -0.5


@given(st.floats(0, 6000), st.sampled_from([0.002, 0.00254, 0.00508, 0.1]), st.integers(200, 3000), st.booleans())
def test_single_precision_jitter_costs_no_rows(top, step, rows, upward):
    true = top + step * np.arange(rows)
    depth = true.astype(np.float32).astype(float)[:: -1 if upward else 1]
    grid = even_grid(depth, rising_order(depth, ())[0])
    assert grid.position is None
    np.testing.assert_allclose(grid.top + grid.step * np.arange(grid.rows), true, atol=0.05 * step)


@pytest.mark.parametrize("decimals", [2, 3])
def test_depths_printed_with_too_few_decimals(tmp_path, decimals):
    log = opened(las(tmp_path, lines(np.round(1000 + 0.00254 * np.arange(400), decimals)[::-1])))
    np.testing.assert_array_equal(log.values, cells(400)[::-1])
    assert (log.geometry.top_m, log.geometry.bottom_m) == pytest.approx((1000, 1001.01346), abs=2e-4)


def test_repeats_are_dropped_and_strays_sorted(tmp_path):
    log = opened(las(tmp_path, lines([1, 2, 2, 4, 3, 5, 5])))
    np.testing.assert_array_equal(log.values, cells(7)[[0, 1, 4, 3, 5]])
    assert noted(log, "repeat a depth were dropped: 2") and noted(log, "sorted")


def test_every_row_twice(tmp_path):
    log = opened(las(tmp_path, lines(np.repeat(np.arange(30) / 10, 2))))
    np.testing.assert_array_equal(log.values, cells(60)[::2])


def test_a_gap_stays_empty(tmp_path):
    log = opened(las(tmp_path, lines([1.0, 1.1, 1.2, 1.3, 2.3, 2.4, 2.5])))
    np.testing.assert_array_equal(log.values[[0, 1, 2, 3, 13, 14, 15]], cells(7))
    assert np.isnan(log.values[4:13]).all() and log.geometry.step_m == pytest.approx(0.1)


@pytest.mark.parametrize(
    "steps", [np.random.default_rng(1).uniform(0.04, 0.16, 200), [0.1] * 150 + [0.5] * 50], ids=["random", "coarser"]
)
def test_an_irregular_index_is_resampled(tmp_path, steps):
    depth = 100 + np.cumsum(steps)
    depth[100:] += 5
    log = opened(las(tmp_path, lines(depth, depth[:, None] + np.arange(8))))
    at = log.geometry.top_m + log.geometry.step_m * np.arange(log.geometry.rows)
    in_gap = (at > depth[99] + 1e-6) & (at < depth[100] - 1e-6)
    np.testing.assert_array_equal(np.isnan(log.values[:, 3]), in_gap)
    np.testing.assert_allclose(log.values[~in_gap, 3], at[~in_gap] + 3, atol=1e-3)
    assert noted(log, "resampled")


def test_a_depth_that_equals_the_null_is_a_depth_only_in_sequence(tmp_path):
    assert opened(las(tmp_path, lines([-999.5, -999.25, -999.0])), negative_depths="above").geometry.rows == 3
    np.testing.assert_array_equal(opened(las(tmp_path, lines([5, 6, 7, -999.25]))).values, cells(3))


def test_a_mistyped_depth_is_named(tmp_path):
    with pytest.raises(DiplineError, match=r"jumps from 1000\.3 to 10004"):
        opened(las(tmp_path, lines([1000, 1000.1, 1000.2, 1000.3, 10004])))


@pytest.mark.parametrize(("line", "index"), [("TIME.s :", "time"), ("TVD.m :", "vertical depth")])
def test_other_indexes_are_refused(tmp_path, line, index):
    with pytest.raises(DiplineError, match=f"IMG: indexed by {index}"):
        opened(las(tmp_path, lines([1, 2, 3]), depth=line))
