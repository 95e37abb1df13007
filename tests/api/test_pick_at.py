"""`pick_at` on planes drawn by formula."""

from dataclasses import replace

import numpy as np
import pytest

import dipline
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import to_traces
from dipline.image_log import ImageLog
from dipline.picker import load_model
from dipline.picker.snapping import class_by_look
from dipline.picker.through_point import planes_through

DIAMETER_M, STEP_M = 0.2, 0.0025
GEOMETRY = LogGeometry(100.0, STEP_M, 1200, Hole(DIAMETER_M), Orientation("north", vertical=True))


def depth_on(plane, azimuth_deg):
    depth_m, dip_deg, towards_deg = plane
    return depth_m + DIAMETER_M / 2 * np.tan(np.radians(dip_deg)) * np.cos(np.radians(azimuth_deg - towards_deg))


def wall(*planes, offset_deg=0.0, anticlockwise=False):
    """Noise with a dark line along each plane."""
    azimuth_deg = offset_deg + (-1 if anticlockwise else 1) * (np.arange(240) + 0.5) * 1.5
    depth_m = 100 + STEP_M * np.arange(1200)[:, None]
    values = np.random.default_rng(0).normal(10, 0.3, (1200, 240))
    for plane in planes:
        width_m = 0.003 / np.cos(np.radians(plane[1]))
        values -= 3 * np.exp(-0.5 * ((depth_m - depth_on(plane, azimuth_deg)) / width_m) ** 2)
    geometry = replace(GEOMETRY, azimuth_offset_deg=offset_deg, anticlockwise=anticlockwise)
    return ImageLog("AMP", values.astype(np.float32), geometry, kind="acoustic")


def is_plane(pick, plane):
    turn_deg = (pick.true_azimuth_deg - plane[2] + 180) % 360 - 180
    return abs(pick.depth_m - plane[0]) < 0.01 and abs(pick.true_dip_deg - plane[1]) < 1 and abs(turn_deg) < 3


@pytest.mark.parametrize("use_model", [True, False])
@pytest.mark.parametrize("seed", range(6))
def test_the_plane_under_the_point_comes_first_in_any_frame(seed, use_model):
    random = np.random.default_rng(seed)
    plane = (random.uniform(101.3, 101.7), random.uniform(15, 80), random.uniform(0, 360))
    log = wall(plane, offset_deg=random.uniform(0, 360), anticlockwise=bool(seed % 2))
    azimuth_deg = random.uniform(-360, 720)
    picks = dipline.pick_at(log, depth_on(plane, azimuth_deg), azimuth_deg, use_model=use_model)
    assert is_plane(picks[0], plane)
    assert picks[0].class_name == "dark fracture"
    assert (np.diff(picks.confidence) <= 0).all()


def test_the_point_chooses_between_crossing_planes_and_their_crossing_offers_both():
    planes = (101.5, 55, 0), (101.5, 55, 180)
    log = wall(*planes)
    for plane in planes:
        assert is_plane(dipline.pick_at(log, depth_on(plane, 20), 20)[0], plane)
    first_two = dipline.pick_at(log, 101.5, 90)[:2]
    assert all(any(is_plane(pick, plane) for pick in first_two) for plane in planes)


@pytest.mark.parametrize("use_model", [True, False])
def test_a_second_point_settles_a_crossing(use_model):
    planes = (101.5, 55, 0), (101.5, 55, 180)
    log, model = wall(*planes), load_model(device="cpu")
    for plane in planes:
        assert is_plane(planes_through(log, model, 101.5, 90, use_model, [(depth_on(plane, 200), 200)])[0], plane)


@pytest.mark.parametrize("dip_deg", [15, 55, 80])
def test_the_look_of_a_trace_gives_its_class(dip_deg):
    plane = (101.5, dip_deg, 70)
    log, trace = wall(plane), to_traces(*plane, DIAMETER_M)
    is_below = 100 + STEP_M * np.arange(1200)[:, None] > depth_on(plane, (np.arange(240) + 0.5) * 1.5)
    assert class_by_look(log, trace) == "conductive fracture"
    assert class_by_look(replace(log, high_is="dark"), trace) == "resistive fracture"
    assert class_by_look(replace(log, values=wall().values + np.float32(2) * is_below), trace) == "bedding"
    assert class_by_look(wall(), trace) is None


def test_without_the_model_the_network_is_not_run(monkeypatch):
    model = load_model(device="cpu")
    monkeypatch.setattr(model, "run", lambda image: pytest.fail("the network was run"))
    assert len(dipline.pick_at(wall((101.5, 40, 0)), 101.5, 90, model, use_model=False))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fill", [np.nan, 5.0])
@pytest.mark.parametrize("rows", [2, 1200])
def test_a_blank_image_has_no_planes(fill, rows):
    log = ImageLog("AMP", np.full((rows, 16), fill, np.float32), replace(GEOMETRY, rows=rows))
    for depth_m in (log.geometry.top_m, log.geometry.bottom_m):
        assert len(dipline.pick_at(log, depth_m, 359.99)) == 0
