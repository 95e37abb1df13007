import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, Status
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.counting import counted_depths_m
from dipline.structure.density import FractureDensity
from dipline.well_header import WellHeader


def fractures(depth_m, dip_deg=60.0, **columns):
    return Picks.of(depth_m, **{"apparent_dip_deg": dip_deg, "class_name": "fault"} | columns)


def test_even_fractures_give_one_density_up_to_the_edges_and_none_beyond():
    density = FractureDensity.of(fractures(np.arange(0.05, 30, 0.1)), intervals.union([10, 14], [15, 20]))
    p10, corrected = density.at(np.array([9.9, 10, 10.3, 12, 14, 14.5, 15, 20, 20.1]), 4.0)
    expected = np.array([np.nan, 10, 10, 10, 10, np.nan, 10, 10, np.nan])
    assert p10 == pytest.approx(expected, nan_ok=True) and corrected == pytest.approx(2 * expected, nan_ok=True)


def test_only_the_interpreted_fractures_count():
    picks = Picks.join([fractures([5.0] * 6, status=list(Status)), fractures([5.0], class_name="bedding")])
    assert FractureDensity.of(picks, intervals.union([0, 10])).at(np.array([5.0, 8.0]), 1.0)[0] == pytest.approx([3, 0])


def test_a_fracture_along_the_hole_is_weighted_as_one_at_85_degrees():
    density = FractureDensity.of(fractures([5.0], 89.9), intervals.union([0, 10]))
    assert density.at(np.array([5.0]), 1.0)[1] == pytest.approx([11.474], abs=1e-3)


def test_windows_end_to_end_count_each_fracture_once():
    density = FractureDensity.of(fractures(1000 + 0.1 * np.arange(1, 50)), intervals.union([1000, 1005]))
    assert density.at(1000.05 + 0.1 * np.arange(50), 0.1)[0] == pytest.approx([0] + [10] * 49)


def test_there_is_no_density_in_a_sliver_or_with_nothing_reviewed():
    for spans_m in (intervals.union([4.98, 5.02]), intervals.union()):
        assert np.isnan(FractureDensity.of(fractures([5.0]), spans_m).at(np.array([5.0]), 1.0)).all()


def test_poor_image_crushed_zones_and_depths_beyond_the_log_are_not_counted():
    geometry = LogGeometry(10.05, 0.1, 100, Hole(0.2))
    spans = {"reviewed_m": intervals.union([0, 30]), "poor_m": intervals.union([12, 13])}
    well = InterpretedWell(WellHeader(), Picks.of(), geometry, crushed_m=intervals.union([15, 16]), **spans)
    assert counted_depths_m(well) == pytest.approx(np.array([[10, 12], [13, 15], [16, 20]]))


@given(st.integers(0, 10_000), st.sampled_from([0.25, 1.0, 5.0]))
def test_against_counting_each_window(seed, window_m):
    random = np.random.default_rng(seed)
    picks = fractures(random.uniform(0, 20, 80), random.uniform(0, 85, 80))
    spans_m, at_m = intervals.union(np.sort(random.uniform(0, 20, 8))), random.uniform(0, 20, 25)
    for depth_m, *found in zip(at_m, *FractureDensity.of(picks, spans_m).at(at_m, window_m), strict=True):
        parts = [(max(top, depth_m - window_m / 2), min(bottom, depth_m + window_m / 2)) for top, bottom in spans_m]
        length_m = sum(max(bottom - top, 0) for top, bottom in parts)
        inside = [any(top <= own_m <= bottom for top, bottom in parts) for own_m in picks.depth_m]
        if any(top <= depth_m <= bottom for top, bottom in spans_m) and length_m >= min(0.5, window_m / 2):
            weights = 1 / np.cos(np.radians(picks.apparent_dip_deg[inside]))
            assert found == pytest.approx([len(weights) / length_m, weights.sum() / length_m])
        else:
            assert np.isnan(found).all()
