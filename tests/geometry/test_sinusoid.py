import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dipline.geometry import arcs, intervals
from dipline.geometry.planes import plane_angles, pole, pole_angle_deg
from dipline.geometry.sinusoid import basis, fit_trace, separation_m, to_angles, to_traces, turn_deg, wrap_deg

dips = st.floats(0.5, 89)
azimuths = st.floats(0, 360, exclude_max=True)
diameters = st.floats(0.05, 0.6)
ROUND_THE_HOLE = np.arange(0.5, 360)


@given(dips, azimuths, diameters)
def test_a_trace_is_where_the_plane_cuts_the_wall(dip, azimuth, diameter):
    theta = np.radians(ROUND_THE_HOLE)
    below_centre = to_traces(0.0, dip, azimuth, diameter) @ basis(ROUND_THE_HOLE)
    wall = np.column_stack([diameter / 2 * np.cos(theta), diameter / 2 * np.sin(theta), below_centre])
    normal = np.linalg.svd(wall, full_matrices=False)[2][-1]
    assert np.degrees(np.arccos(abs(normal[2]))) == pytest.approx(dip, abs=1e-6)
    assert abs(turn_deg(ROUND_THE_HOLE[below_centre.argmax()], azimuth)) <= 0.5 + 1e-6
    assert pole_angle_deg(normal, pole(dip, azimuth)) < 1e-6


def test_height_agrees_with_a_geolog_export():
    assert np.ptp(to_traces(807.4, 67.2349, 17.07, 0.226898) @ basis(ROUND_THE_HOLE)) == pytest.approx(0.5408, abs=1e-3)


@given(dips, azimuths, diameters)
def test_angles_come_back_from_traces_and_from_poles(dip, azimuth, diameter):
    normal = pole(dip, azimuth)
    for back in (
        to_angles(to_traces(9.0, dip, azimuth, diameter), diameter),
        *map(plane_angles, (normal, -3 * normal)),
    ):
        assert back[0] == pytest.approx(dip) and abs(turn_deg(back[1], azimuth)) < 1e-6


def test_a_plane_along_the_hole_has_a_finite_trace():
    assert np.abs(to_traces(0.0, 90.0, 10.0, 0.2)).max() < 100


@given(dips, azimuths, azimuths)
def test_three_points_fix_a_trace_at_any_depth(dip, azimuth, start):
    at = start + np.array([0, 25, 60])
    depths = 6000 + 0.1 * np.tan(np.radians(dip)) * np.cos(np.radians(at - azimuth))
    assert fit_trace(at, depths) == pytest.approx(to_traces(6000.0, dip, azimuth, 0.2), abs=1e-7)


@pytest.mark.parametrize("at", [[0, 90], [10, 10, 200], [10, 370, 200], [10, 10.1, 10.2]])
def test_too_few_directions_fix_no_trace(at):
    assert fit_trace(at, np.arange(len(at))) is None


def test_separation_is_the_rms_round_the_hole():
    first, second = np.random.default_rng(1).normal(size=(2, 20, 3))
    assert separation_m(first, second) == pytest.approx(
        np.sqrt((((first - second) @ basis(ROUND_THE_HOLE)) ** 2).mean(1))
    )


def test_azimuths_are_circular():
    assert wrap_deg([-1e-20, 360, -90, 725]).tolist() == [0, 0, 270, 5]
    assert turn_deg([1, 359, 100], [359, 1, 40]).tolist() == [2, -2, 60]
    assert pole_angle_deg(pole(89, 90), pole(89, 270)) == pytest.approx(2)


def test_an_arc_runs_clockwise_and_may_pass_through_zero():
    at = np.array([0.0, 50, 99, 200, 309, 350])
    assert arcs.covers(((99, 309),), at).tolist() == [False, False, True, True, True, False]
    assert arcs.covers(((309, 99),), at).tolist() == [True, True, True, False, True, True]
    assert arcs.covers((), at).all() and arcs.covers(((0, 360),), at).all()


@given(st.lists(st.booleans(), min_size=1, max_size=24).filter(any), st.integers(-720, 720), st.booleans())
def test_arcs_cover_their_sectors_however_they_are_turned(sectors, by, mirrored):
    centres = (np.arange(len(sectors)) + 0.5) * 360 / len(sectors)
    made = arcs.from_sectors(np.array(sectors))
    assert arcs.covers(made, centres).tolist() == sectors
    assert arcs.covers(arcs.turned(made, by, mirrored), by - centres if mirrored else by + centres).tolist() == sectors


spans = st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), max_size=6)


@given(spans, spans)
def test_intervals_agree_with_sets(first, second):
    a, b = ({metre for top, bottom in rows for metre in range(top, bottom)} for rows in (first, second))
    x, y = intervals.union(first), intervals.union(second)
    results = [(intervals.union(x, y), a | b), (intervals.subtract(x, y), a - b), (intervals.intersect(x, y), a & b)]
    for result, expected in results:
        assert set(np.flatnonzero(intervals.contains(result, np.arange(21) + 0.5))) == expected
        assert intervals.length_m(result) == len(expected)
        assert (np.diff(result.ravel()) > 0).all() and intervals.contains(result, result.ravel()).all()
