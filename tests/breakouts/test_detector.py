from dataclasses import replace

import numpy as np
import pytest

import dipline
from dipline.breakouts import find_wall_features
from dipline.breakouts.hiding import hide_breakouts
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import turn_deg
from dipline.image_log import ImageLog
from dipline.scoring.wall_features import score_wall_features
from dipline.simulation import Well

STEP_M, DIAMETER_M = 0.005, 0.1
AZIMUTH_DEG = (np.arange(144) + 0.5) * 2.5


def wall(length_m=4.0):
    """The depths as a column, and an image of plain rock."""
    depth_m = STEP_M * np.arange(round(length_m / STEP_M))[:, None]
    return depth_m, np.random.default_rng(0).normal(10, 0.4, (len(depth_m), 144))


def strip(depth_m, top_m, bottom_m, azimuth_deg, width_deg):
    return (depth_m >= top_m) & (depth_m < bottom_m) & (np.abs(turn_deg(AZIMUTH_DEG, azimuth_deg)) < width_deg / 2)


def pair(depth_m, top_m, bottom_m, azimuth_deg, width_deg):
    return sum(strip(depth_m, top_m, bottom_m, azimuth_deg + side, width_deg) for side in (0, 180))


def as_log(values, **frame):
    return ImageLog("AMP", values.astype(np.float32), LogGeometry(0.0, STEP_M, len(values), Hole(DIAMETER_M), **frame))


@pytest.mark.parametrize("anticlockwise", [False, True])
def test_a_tilted_pair_across_the_seam(anticlockwise):
    depth_m, values = wall()
    # The top lies 30° further round than the bottom, which is 26 mm of wall in 1 m.
    values -= 6 * pair(depth_m, 1, 2, 5 + 30 * (1.5 - depth_m), 40)
    found = find_wall_features(as_log(values, anticlockwise=anticlockwise, azimuth_offset_deg=20))
    sense = -1 if anticlockwise else 1
    assert sorted(each.azimuth_deg for each in found) == pytest.approx([20 + sense * 5, 200 + sense * 5], abs=2)
    for each in found:
        assert (each.kind, each.status.label) == ("breakout", "proposed")
        assert (each.top_m, each.bottom_m) == pytest.approx((1, 2), abs=0.02)
        assert each.width_deg == pytest.approx(40, abs=5)
        assert each.tilt_deg == pytest.approx(sense * np.degrees(np.arctan(0.0262)), abs=0.2)


def test_travel_time_under_an_off_centre_probe():
    depth_m, values = wall()
    values += 6 * pair(depth_m, 1, 2, 60, 40) + 20 * np.cos(np.radians(AZIMUTH_DEG))
    found = find_wall_features(replace(as_log(values), high_is="dark"))
    assert sorted(each.azimuth_deg for each in found) == pytest.approx([60, 240], abs=3)


def test_a_pair_of_lines_is_an_induced_fracture():
    depth_m, values = wall()
    found = find_wall_features(as_log(values - 6 * pair(depth_m, 1, 3, 71, 4)))
    assert [each.kind for each in found] == ["induced fracture"] * 2
    assert sorted(each.azimuth_deg for each in found) == pytest.approx([71, 251], abs=3)


def steep_plane(depth_m, dip_deg, thickness_m):
    trace_m = 2 + DIAMETER_M / 2 * np.tan(np.radians(dip_deg)) * np.cos(np.radians(AZIMUTH_DEG))
    return np.abs(depth_m - trace_m) * np.cos(np.radians(dip_deg)) < thickness_m / 2


LOOKALIKES = {
    "keyseat": lambda depth_m: 6 * strip(depth_m, 1, 3, 180, 40),
    "two patches a third of a turn apart": lambda depth_m: 6 * sum(strip(depth_m, 1, 3, at, 30) for at in (0, 120)),
    "scratch": lambda depth_m: 6 * strip(depth_m, 1, 3, 181, 4),
    "scratches of four arms": lambda depth_m: 6 * (pair(depth_m, 1, 3, 11, 4) + pair(depth_m, 1, 3, 101, 4)),
    "pad gaps": lambda depth_m: np.where(pair(depth_m, 0, 4, 10, 30), np.nan, 0),
    "pad gaps painted black": lambda depth_m: 9 * (pair(depth_m, 0, 4, 10, 25) + pair(depth_m, 0, 4, 100, 25)),
    "shading": lambda depth_m: 3 * np.cos(np.radians(AZIMUTH_DEG)) + 3 * np.cos(np.radians(2 * AZIMUTH_DEG)),
    "steep dark bed": lambda depth_m: 6 * steep_plane(depth_m, 80, 0.03),
    "steep fracture": lambda depth_m: 6 * steep_plane(depth_m, 85, 0.004),
    "nothing measured": lambda depth_m: np.nan,
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_lookalikes_get_no_proposal(name):
    depth_m, values = wall()
    assert find_wall_features(as_log(values - LOOKALIKES[name](depth_m))) == ()


@pytest.mark.parametrize("rows", [1, 2, 5, 300])
def test_blank_and_tiny_images(rows):
    assert find_wall_features(as_log(np.ones((rows, 144)))) == ()
    assert find_wall_features(as_log(wall()[1][:rows])) == ()


def test_too_few_sectors_are_refused():
    with pytest.raises(dipline.DiplineError, match="at least 16 sectors"):
        find_wall_features(as_log(np.ones((100, 8))))


def test_blocks_and_ranges_change_nothing():
    depth_m, values = wall(24)
    log = as_log(values - 6 * pair(depth_m, 9, 22, 100, 40))
    whole = find_wall_features(log)
    assert [end for each in whole for end in (each.top_m, each.bottom_m)] == pytest.approx([9, 22] * 2, abs=0.02)
    assert find_wall_features(log, from_m=14, to_m=15) == whole
    hidden = log.values.copy()
    hide_breakouts(log, hidden, 0)
    assert np.isnan(hidden[pair(depth_m, 9, 22, 100, 40) > 0]).all()
    assert np.isfinite(hidden[pair(depth_m, 8.9, 22.1, 100, 70) == 0]).all()
    part = log.values[2040:2060].copy()
    hide_breakouts(replace(log), part, 2040)
    np.testing.assert_array_equal(part, hidden[2040:2060])


def test_beds_cross_breakouts_but_do_not_follow_their_ends():
    depth_m, values = wall(2)
    values += 2 * (depth_m > 1 + 0.02 * np.cos(np.radians(AZIMUTH_DEG)))
    values[pair(depth_m, 0.6, 1.4, 100, 70) > 0] = 1
    assert dipline.pick(as_log(values), device="cpu").depth_m == pytest.approx([1], abs=0.01)


@pytest.mark.parametrize("tool", ["televiewer", "fmi"])
def test_a_synthetic_well(tool):
    well = Well(12, 2001, tool, damage="varied")
    score = score_wall_features(find_wall_features(well.to_log()), well.marks, well.geometry.logged_m).breakouts
    assert score.f1 > 0.85


def test_the_major_breakouts_of_a_real_log(data):
    options = {"top_m": 106.50125, "step_m": 0.0066667, "diameter_m": 0.104}
    found = dipline.pick(dipline.open_log(data / "televiewer/acoustic-amplitude-106m.png", **options), breakouts=True)
    table = (data / "televiewer/acoustic-amplitude-106m-breakouts.csv").read_text().splitlines()
    majors = [[float(cell) for cell in row.split(",")[:2]] for row in table if "Major" in row]
    hits = [
        any(each.top_m < depth_m < each.bottom_m and abs(turn_deg(each.azimuth_deg, at_deg)) <= 10 for each in found)
        for depth_m, at_deg in majors
    ]
    assert len(hits) == 10 and sum(hits) >= 9
