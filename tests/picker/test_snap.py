from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from picker.planes import SHAPES, TOP_M, draw, geometry_of, log_of

from dipline.geometry.planes import pole, pole_angle_deg
from dipline.geometry.sinusoid import to_angles, to_traces
from dipline.picker import snap
from dipline.simulation import Well

GEOMETRY = geometry_of(2.6)
DEPTH_M = TOP_M + 1.3
shares = st.floats(-1, 1)


def is_on(trace, depth_m, dip_deg, azimuth_deg, diameter_m=0.2159, within=(0.005, 1.5)):
    if trace is None:
        return False
    off_deg = pole_angle_deg(pole(*to_angles(trace, diameter_m)), pole(dip_deg, azimuth_deg))
    return abs(trace[0] - depth_m) <= within[0] and off_deg <= within[1]


@settings(max_examples=40)
@given(st.sampled_from(SHAPES), st.floats(0, 78), st.floats(0, 360), shares, shares, shares, st.booleans())
def test_a_rough_pick_lands_on_the_plane_across_pad_gaps(shape, dip_deg, azimuth_deg, down, steeper, turn, mirrored):
    geometry = replace(GEOMETRY, azimuth_offset_deg=33.0, anticlockwise=mirrored)
    values = draw(geometry, DEPTH_M, dip_deg, azimuth_deg, shape)
    values[:, np.arange(180) % 45 >= 30] = np.nan
    rough = to_traces(DEPTH_M + 0.02 * down, dip_deg + 5 * steeper, azimuth_deg + 5 * turn, 0.2159)
    assert is_on(snap(log_of(values, geometry), rough), DEPTH_M, dip_deg, azimuth_deg, within=(0.002, 0.5))


def test_nine_in_ten_rough_picks_on_a_simulated_well_come_back():
    well = Well(8, seed=11)
    log, picks, rng = well.to_log(), well.picks, np.random.default_rng(0)
    back = []
    for *plane, diameter_m, arcs in zip(
        picks.depth_m, *picks.angles("apparent"), picks.diameter_m, picks.arcs, strict=True
    ):
        rough = to_traces(*(plane + rng.uniform(-1, 1, 3) * [0.02, 5, 5]), diameter_m)
        back.append(is_on(snap(log, rough, arcs), *plane, diameter_m))
    assert len(back) > 50
    assert np.mean(back) >= 0.9


def test_only_the_arcs_are_looked_at():
    geometry = replace(GEOMETRY, azimuth_offset_deg=180.0)
    east = np.arange(180) >= 90
    values = np.where(
        east, draw(geometry, DEPTH_M, 40, 90, "dark line"), 3 * draw(geometry, DEPTH_M + 0.015, 40, 90, "dark line")
    )
    rough = to_traces(DEPTH_M + 0.012, 42, 90, 0.2159)
    assert is_on(snap(log_of(values, geometry), rough, ((0.0, 180.0),)), DEPTH_M, 40, 90, within=(0.002, 1))


@pytest.mark.parametrize(("value", "noise"), [(0, 1), (0, 0), (np.nan, 0)])
@pytest.mark.parametrize("dip_deg", [0, 30, 75, 89.9])
def test_there_is_nothing_to_snap_to_in_noise_or_a_gap(value, noise, dip_deg):
    log = log_of(np.full((GEOMETRY.rows, 180), value), GEOMETRY, noise)
    for depth_m in (TOP_M - 500, TOP_M, DEPTH_M):
        assert snap(log, to_traces(depth_m, dip_deg, 10, 0.2159)) is None


def test_a_feature_far_from_the_pick_is_left_alone():
    log = log_of(draw(GEOMETRY, DEPTH_M, 30, 90, "dark line"), GEOMETRY)
    assert snap(log, to_traces(DEPTH_M + 0.1, 30, 90, 0.2159)) is None


def test_a_pick_that_is_on_a_line_stays_there_beside_a_line_twice_as_strong():
    values = draw(GEOMETRY, DEPTH_M, 30, 90, "dark line") + 2 * draw(GEOMETRY, DEPTH_M + 0.024, 30, 90, "dark line")
    assert is_on(snap(log_of(values, GEOMETRY), to_traces(DEPTH_M, 30, 90, 0.2159)), DEPTH_M, 30, 90)
