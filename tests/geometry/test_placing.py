from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from session.making import well_image

from dipline.geometry.arcs import covers
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import basis, to_traces
from dipline.geometry.survey import Survey
from dipline.picks import Picks
from dipline.picks.placing import BIT_SIZE_FLAG, as_reference, from_traces, traces_of
from dipline.well.frames import Frames, to_pixels

INCH_M = 0.0254
PLAIN = LogGeometry(100.0, 0.005, 4000, Hole(0.2))
SURVEY = Survey(np.array([100.0, 110]), np.full(2, 30.0), np.full(2, 90.0))
DEVIATED = replace(PLAIN, orientation=Orientation("high-side", survey=SURVEY))
COLUMN_ANGLES = np.arange(2.5, 360, 5)

geometries = st.builds(
    LogGeometry,
    top_m=st.floats(-50, 5000),
    step_m=st.floats(0.001, 0.03),
    rows=st.just(1000),
    hole=st.builds(Hole, st.floats(0.07, 0.4), st.floats(0, 0.02)),
    azimuth_offset_deg=st.integers(-360, 360),
    anticlockwise=st.booleans(),
)


def caliper_hole(diameter_at):
    depth_m = np.arange(100, 120, 0.01)
    return Hole(0.2, 0.01, Caliper(depth_m, diameter_at(depth_m)))


def rows_on_image(picks, geometry):
    """The row of each pick in each column, from its angles alone, and whether it is seen there."""
    azimuth = geometry.azimuth_offset_deg + (-COLUMN_ANGLES if geometry.anticlockwise else COLUMN_ANGLES)
    height = picks.diameter_m[0] / 2 * np.tan(np.radians(picks.apparent_dip_deg[0]))
    depth = picks.depth_m[0] + height * np.cos(np.radians(azimuth - picks.apparent_azimuth_deg[0]))
    return (depth - geometry.top_m) / geometry.step_m, covers(picks.arcs[0], azimuth).tolist()


def test_depth_of_investigation_is_added_twice():
    trace = to_traces([105.0], 45.0, 0.0, (8.5 + 2 * 0.39) * INCH_M)
    dips = [
        from_traces(trace, replace(PLAIN, hole=Hole(8.5 * INCH_M, doi * INCH_M))).apparent_dip_deg[0]
        for doi in (0.39, 0)
    ]
    assert dips == pytest.approx([45, 47.5], abs=0.02)


def test_caliper_is_the_median_over_the_trace():
    hole = caliper_hole(lambda depth: np.where(np.abs(depth - 105) < 0.1, 0.28, 0.21))
    diameter, fell_back = hole.imaged_at(np.array([105.0, 105.0]), np.array([0.05, 0.5]))
    assert diameter == pytest.approx([0.30, 0.23]) and not fell_back.any()


def test_caliper_median_agrees_with_every_reading_in_rough_hole():
    hole = caliper_hole(lambda depth: 0.22 + 0.01 * np.sin(depth * 7) + 0.005 * np.sin(depth * 19))
    depth, amplitude = np.linspace(102, 118, 40), np.linspace(0.1, 1, 40)
    within = np.abs(hole.caliper.depth_m - depth[:, None]) <= amplitude[:, None]
    expected = [np.median(hole.caliper.diameter_m[rows]) + 0.02 for rows in within]
    assert hole.imaged_at(depth, amplitude)[0] == pytest.approx(expected)


def test_gaps_in_the_caliper_are_left_out_of_the_median():
    hole = caliper_hole(lambda depth: np.where(depth < 105.3, np.nan, 0.25))
    assert hole.imaged_at(np.array([105.0]), np.array([0.5]))[0] == pytest.approx([0.27])


@pytest.mark.parametrize(("reading", "depth"), [(0.1, 105), (0.45, 105), (np.nan, 105), (0.21, 300)])
def test_an_implausible_caliper_falls_back_to_bit_size_with_a_flag(reading, depth):
    geometry = replace(PLAIN, hole=caliper_hole(lambda at: np.full(len(at), reading)))
    picks = from_traces(np.array([[depth, 0.11, 0]]), geometry)
    assert (picks.diameter_m[0], picks.apparent_dip_deg[0]) == pytest.approx((0.22, 45))
    assert picks.flag.tolist() == [BIT_SIZE_FLAG]


def test_the_caliper_is_judged_against_the_bit_size_at_its_depth():
    bit_sizes = Caliper(np.array([100.0, 104, 109.99, 110.01]), np.array([12.25, np.nan, 12.25, 8.5]) * INCH_M)
    depth_m = np.array([102.0, 105, 112, 115])
    caliper = Caliper(depth_m, np.array([12.9, 8.6, 12.9, 8.6]) * INCH_M)
    diameter_m, fell_back = Hole(8.5 * INCH_M, 0.0, caliper, bit_sizes).imaged_at(depth_m, np.full(4, 0.1))
    assert diameter_m / INCH_M == pytest.approx([12.9, 12.25, 8.5, 8.6])
    assert fell_back.tolist() == [False, True, True, False]


@given(geometries)
def test_pixel_traces_keep_their_place_on_the_image(geometry):
    pixel_trace = np.array([[400.0, 12, -7]])
    picks = from_traces(geometry.from_pixel_traces(pixel_trace), geometry)
    assert rows_on_image(picks, geometry)[0] == pytest.approx(pixel_trace[0] @ basis(COLUMN_ANGLES))
    assert geometry.to_pixel_traces(traces_of(picks)) == pytest.approx(pixel_trace)
    assert geometry.column_angle_at(geometry.azimuth_at(COLUMN_ANGLES)) == pytest.approx(COLUMN_ANGLES)
    assert geometry.row_at(geometry.bottom_m) == pytest.approx(999)


def reframed(picks, old, new):
    return Frames([well_image(new)]).place(to_pixels(picks, well_image(old)))


@given(geometries, geometries)
def test_picks_stay_where_they_were_on_the_image_when_its_frame_is_corrected(old, new):
    picks = from_traces(np.array([[old.depth_at(300), 0.04, 0.02]]), old, arcs=((300.0, 40.0), (100.0, 150.0)))
    (rows, seen), (new_rows, new_seen) = rows_on_image(picks, old), rows_on_image(reframed(picks, old, new), new)
    assert new_rows == pytest.approx(rows) and new_seen == seen


def test_a_reference_keeps_its_dips_and_gains_the_other_kind():
    # The hole leans 30° to the east, so a level bed is deepest along the hole on its high side.
    picks = Picks.of(
        [101, 102, 103],
        apparent_dip_deg=[0, np.nan, 11],
        apparent_azimuth_deg=[0, np.nan, 12],
        true_dip_deg=[np.nan, 0, 13],
        true_azimuth_deg=[np.nan, 0, 14],
    )
    placed = as_reference(picks, DEVIATED)
    assert placed.apparent_dip_deg == pytest.approx([0, 30, 11])
    assert placed.apparent_azimuth_deg[1:] == pytest.approx([0, 12], abs=1e-9)
    assert placed.true_dip_deg == pytest.approx([30, 0, 13])
    assert placed.true_azimuth_deg[[0, 2]] == pytest.approx([270, 14])
    assert placed.diameter_m == pytest.approx(0.2)


def test_a_reference_beyond_the_survey_is_flagged_and_unstated_angles_stay_unstated():
    picks = Picks.of([125, 105], true_dip_deg=[20, np.nan], true_azimuth_deg=[0, np.nan], unstated_dip_deg=[np.nan, 5])
    placed = as_reference(picks, DEVIATED)
    assert placed.flag.tolist() == ["beyond the survey", ""]
    assert not placed.has("apparent") and placed.unstated_dip_deg[1] == 5


@pytest.mark.parametrize("geometry", [PLAIN, DEVIATED, replace(DEVIATED, hole=caliper_hole(np.ones_like))])
def test_no_picks(geometry):
    none = from_traces(np.empty((0, 3)), geometry)
    assert len(reframed(none, geometry, PLAIN)) == len(as_reference(none, geometry)) == 0


def test_the_floor_is_the_coarser_of_step_and_resolution():
    assert [replace(PLAIN, resolution_m=value).floor_m for value in (None, 0.001, 0.03)] == [0.005, 0.005, 0.03]


def test_a_trace_between_two_caliper_readings_takes_the_line_between_them():
    hole = Hole(0.2, 0.0, Caliper(np.array([0.0, 1.0]), np.array([0.2, 0.24])))
    assert hole.imaged_at(np.array([0.25]), np.array([0.01]))[0] == pytest.approx([0.21])
