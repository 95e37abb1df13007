"""Travel times from a hole of known shape, made by marching along each ray to the wall."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import dipline
from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.steps import CaliperFromTravelTime, Centralise, RadiusFromTravelTime

ROWS, COLUMNS, STEP_M = 200, 120, 0.01
PROBE = {"time_unit": "0.1us", "probe_radius_m": 0.019, "window_time_us": 70.0}
SPEED_M_S = 1460.0
AZIMUTH = (np.arange(COLUMNS) + 0.5) * 2 * np.pi / COLUMNS
DEPTH_M = np.arange(ROWS) * STEP_M
RADIUS_M = np.where(DEPTH_M < 1, 0.048, 0.056)[:, None]
PROBE_AT = 0.012 * np.exp(1j * (np.radians(40) + 0.3 * DEPTH_M))[:, None]


def wall_m(azimuth, radius_m=RADIUS_M):
    """A round hole with breakouts 8 mm deep and 40° wide, toward 100° and 280°."""
    return radius_m + 0.008 * (np.abs(np.cos(azimuth - np.radians(100))) > np.cos(np.radians(20)))


@cache
def rays():
    """[rows, columns]: the distance from the probe to the wall, and the azimuth of that point about the centre."""
    distance_m = np.zeros((ROWS, COLUMNS))
    for stride_m, strides in ((0.001, 100), (0.00002, 50)):
        for _ in range(strides):
            ahead = PROBE_AT + (distance_m + stride_m) * np.exp(1j * AZIMUTH)
            distance_m += stride_m * (np.abs(ahead) < wall_m(np.angle(ahead)))
    return distance_m, np.angle(PROBE_AT + distance_m * np.exp(1j * AZIMUTH))


def log_of(name, values, **geometry):
    return ImageLog(name, values.astype(np.float32), LogGeometry(0.0, STEP_M, ROWS, Hole(0.096), **geometry))


def times():
    random = np.random.default_rng(0)
    tenths = 10 * (70 + 2e6 * (rays()[0] - 0.019) / SPEED_M_S) + random.normal(0, 1, (ROWS, COLUMNS))
    lost = random.random(tenths.shape)
    return log_of("TT", np.where(lost < 0.02, 0, np.where(lost < 0.05, 2500, tenths)))


def test_radii_follow_from_the_speed_or_from_a_known_diameter():
    given = dipline.process(times(), [RadiusFromTravelTime(fluid_speed_m_s=SPEED_M_S, **PROBE)])
    assert given.unit == "mm"
    assert np.nanmedian(np.abs(given.values - 1000 * rays()[0])) < 0.1
    np.testing.assert_array_equal(np.isnan(given.values), times().values == 0)
    solved = dipline.process(times(), [RadiusFromTravelTime(known_diameter_m=0.096, known_bottom_m=0.9, **PROBE)])
    assert np.nanmedian(np.abs(solved.values - given.values)) < 0.05
    assert "is 1,46" in solved.notes[-1]


def test_what_is_not_known_is_asked_for_and_a_wrong_unit_is_refused():
    with pytest.raises(MissingInformationError, match="`radius:known_diameter_m=`") as question:
        dipline.process(times(), ["radius"])
    assert question.value.options == ("time_unit", "probe_radius_m", "window_time_us", "fluid_speed_m_s")
    wrong = PROBE | {"time_unit": "us"}
    with pytest.raises(DiplineError, match="not believable"):
        dipline.process(times(), [RadiusFromTravelTime(known_diameter_m=0.096, **wrong)])
    with pytest.raises(DiplineError, match="in a hole of 96 mm"):
        dipline.process(times(), [CaliperFromTravelTime(fluid_speed_m_s=SPEED_M_S, **wrong)])


def test_centralised_radii_are_those_of_the_hole():
    log = dipline.process(times(), [Centralise(fluid_speed_m_s=SPEED_M_S, **PROBE)])
    assert np.nanpercentile(np.abs(log.values - 1000 * wall_m(AZIMUTH)), 80) < 0.3
    offset, azimuth = log.curves
    np.testing.assert_allclose(offset.values, 12, atol=0.2)
    np.testing.assert_allclose(azimuth.values, 40 + np.degrees(0.3 * azimuth.depth_m), atol=1.5)


@pytest.mark.parametrize("mirrored", [False, True])
def test_centralised_amplitude_lies_at_its_true_azimuths(mirrored):
    seen = np.sin(3 * rays()[1])
    amplitude = log_of("AMP", seen)
    if mirrored:
        amplitude = log_of("AMP", np.roll(seen, -30, axis=1)[:, ::-1], anticlockwise=True, azimuth_offset_deg=90)
    step = Centralise(travel_time="tt", fluid_speed_m_s=SPEED_M_S, **PROBE)
    log = dipline.process(amplitude, [step], [times()])
    truth = np.sin(3 * np.radians(log.geometry.azimuth_at(np.degrees(AZIMUTH))))
    assert np.abs(amplitude.values - truth).mean() > 0.25
    assert np.abs(log.values - truth).mean() < 0.02
    centred_radii = dipline.process(times(), [replace(step, travel_time=None)])
    again = dipline.process(amplitude, ["centralise:travel-time=TT"], [centred_radii])
    assert np.abs(again.values - truth).mean() < 0.02
    with pytest.raises(DiplineError, match="centralised already"):
        dipline.process(log, [step], [times()])


def test_the_caliper_puts_a_dip_right_where_the_hole_is_wide():
    # A fracture that dips 50° where the hole is 112 mm across looks like one of 54° in the 96 mm of the bit.
    trace_m = 1.5 + 0.056 * np.tan(np.radians(50)) * np.cos(AZIMUTH)
    wall = 100 - 80 * np.exp(-(((DEPTH_M[:, None] - trace_m) / 0.01) ** 2))
    amplitude = log_of("AMP", wall + np.random.default_rng(0).normal(0, 2, wall.shape))
    step = CaliperFromTravelTime(travel_time="TT", fluid_speed_m_s=SPEED_M_S, **PROBE)
    measured = dipline.process(amplitude, [step], [times()])
    dips = [dipline.pick_at(log, trace_m[0], 1.5).apparent_dip_deg[0] for log in (amplitude, measured)]
    assert dips == pytest.approx([54.3, 50], abs=1)
    at_half_a_metre = {curve.name: np.interp(0.5, curve.depth_m, curve.values) for curve in measured.curves}
    assert at_half_a_metre == pytest.approx({"CALIPER": 96, "CALIPER_MIN": 96, "CALIPER_MAX": 112}, abs=0.7)


def test_a_cross_section_shows_the_breakouts_and_the_probe():
    radii = replace(log_of("R", rays()[0] / 0.0254), unit="in")
    section = dipline.cross_section(radii, 0.5)
    assert np.percentile(np.abs(section.radius_m - wall_m(np.radians(section.azimuth_deg), 0.048)), 90) < 2e-4
    sizes_m = section.diameter_m, section.most_diameter_m, section.probe_offset_m
    assert sizes_m == pytest.approx((0.096, 0.112, 0.012), abs=2e-4)
    assert section.probe_azimuth_deg == pytest.approx(48.6, abs=0.5)
    with pytest.raises(DiplineError, match="not an image of radii"):
        dipline.cross_section(times(), 0.5)
