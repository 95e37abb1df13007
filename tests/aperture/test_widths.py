from dataclasses import replace

import numpy as np
import pytest
from aperture.slabs import COLUMNS, log_of, planes, slab

import dipline
from dipline.aperture.predictions import with_apertures, with_open_fractures


@pytest.mark.parametrize("dip_deg", [0, 35, 70])
@pytest.mark.parametrize("width_mm", [11, 30])
@pytest.mark.parametrize(
    ("sign", "high_is", "name"),
    [(-1, "bright", "dark fracture"), (-1, "dark", "bright fracture"), (1, "dark", "fault")],
)
def test_the_width_is_that_across_the_plane(dip_deg, width_mm, sign, high_is, name):
    log = log_of(sign * slab(width_mm, dip_deg), high_is=high_is)
    (pick,) = dipline.measure_apertures(log, planes(100.603, dip_deg, name))
    assert pick.aperture_mm == pytest.approx(width_mm, rel=0.08)


def test_pad_gaps_and_a_partial_trace_do_not_narrow_it():
    values = -slab(20) * (np.arange(COLUMNS) < 110)
    values[:, np.arange(COLUMNS) % 45 < 12] = np.nan
    assert dipline.measure_apertures(log_of(values), planes())[0].aperture_mm == pytest.approx(20, rel=0.08)


@pytest.mark.parametrize("blur_px", [0.5, 1, 2])
def test_a_hairline_is_not_given_the_blur(blur_px):
    hairline = slab(0.5, blur_px=blur_px)
    (pick,) = dipline.measure_apertures(log_of(-hairline / hairline.max()), planes())
    assert np.isnan(pick.aperture_mm) and pick.aperture_source == "unresolved"


def test_bare_rock_is_unresolved_and_a_given_width_stays():
    picks = dipline.measure_apertures(log_of(0 * slab(1)), planes([100.3, 100.6, 5.0], aperture_mm=[3, np.nan, np.nan]))
    np.testing.assert_array_equal(picks.aperture_mm, [3, np.nan, np.nan])


def test_a_wide_fracture_is_one_pick_between_its_walls():
    wall_m = 0.012 / np.cos(np.radians(50))
    names = ["dark fracture", "bedding", "bedding"]
    picks = planes([100.6 - wall_m / 2, 100.6 + wall_m, 100.72], [50, 50, 10], names, confidence=[0.6, 0.8, 0.9])
    found = with_apertures(log_of(-slab(24)), picks, 100, 101)
    assert found.confidence.tolist() == [0.6, 0.25, 0.9]
    assert found.depth_m[0] == pytest.approx(100.6, abs=0.001)
    parts = [with_apertures(log_of(-slab(24)), picks, *ends_m) for ends_m in ((100, 100.595), (100.595, 101))]
    assert len(parts[0]) == 0 and parts[1].confidence.tolist() == found.confidence.tolist()


@pytest.mark.parametrize(
    ("swell_mm", "depths_m", "group"),
    [(12, [100.6], "fracture"), (0, [100.6], "bedding"), (12, [100.6, 100.7], "bedding")],
)
def test_a_lone_bed_that_pinches_and_swells_is_an_open_fracture(swell_mm, depths_m, group):
    width_mm = 20 + swell_mm * np.cos(2 * np.pi * np.arange(COLUMNS) / COLUMNS)
    picks = planes(depths_m, class_name="bedding", confidence=0.8)
    assert with_open_fractures(log_of(-slab(width_mm)), picks).group[0] == group


@pytest.mark.parametrize(("count", "confidence"), [(4, 0.9), (3, 0.6)])
def test_the_beds_that_bound_a_dark_layer_stay(count, confidence):
    wall_m = 0.012 / np.cos(np.radians(20))
    depths_m, names = [100.6 - wall_m, 100.6, 100.6 + wall_m, 100.7], ["bedding", "dark fracture", "bedding", "bedding"]
    picks = planes(depths_m, 20, names, confidence=[0.8, confidence, 0.8, 0.8])[:count]
    assert with_apertures(log_of(-slab(24, 20)), picks, 100, 101).confidence.tolist() == picks.confidence.tolist()


def test_the_widest_fracture_on_the_optical_image_is_one_pick(data):
    path = data / "televiewer/optical-north-33m.png"
    log = dipline.open_log(path, top_m=0.0, step_m=0.0021, diameter_m=0.096, oriented_to="north")
    near = dipline.pick(log, from_m=0.85, to_m=0.95)
    assert "bedding" not in near.group
    # Its walls lie within 0.87 to 0.93 m on the hole's axis.
    (pick,) = near[(near.depth_m > 0.87) & (near.depth_m < 0.93)]
    assert pick.group == "fracture" and pick.aperture_mm > 10


@pytest.mark.parametrize(
    ("unit", "convert"), [("S/m", np.copy), ("mmho/m", lambda s: 1000 * s), ("ohm.m", np.reciprocal)]
)
@pytest.mark.parametrize("dip_deg", [20, 60])
def test_a_sheet_of_mud_in_parallel_with_the_rock(unit, convert, dip_deg):
    rm, rxo = 0.1, 100
    share = slab(0.8, dip_deg, blur_px=2)
    log = log_of(convert(share / rm + (1 - share) / rxo), noise=0, unit=unit)
    (parallel,) = dipline.electrical_apertures(log, planes(dip_deg=dip_deg), rm, exponent=1)
    assert parallel.electrical_aperture_mm == pytest.approx(0.8, rel=0.04) and np.isnan(parallel.aperture_mm)
    (pick,) = dipline.electrical_apertures(log, planes(dip_deg=dip_deg), rm, coefficient=0.5)
    assert pick.electrical_aperture_mm == pytest.approx(0.5 * 0.8 * (rxo / rm) ** 0.137, rel=0.04)
    assert "c=0.5 b=0.863 Rm=0.1 ohm.m Rxo=100 ohm.m" in pick.electrical_basis
    assert np.isnan(dipline.electrical_apertures(log, planes(100.2), rm).electrical_aperture_mm).all()


def test_uncalibrated_images_are_refused():
    log = log_of(1 + slab(5), unit="S/m")
    bytes_only, centred = (100 * log.values).round(), log.values - 1
    for changes in ({"unit": ""}, {"unit": "dB"}, {"name": "FMI_DYN"}, {"values": bytes_only}, {"values": centred}):
        with pytest.raises(dipline.DiplineError, match="calibrated"):
            dipline.electrical_apertures(replace(log, **changes), planes(), 0.1)
