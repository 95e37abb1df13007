"""The cleaning steps, against faults that are put into known rock."""

import numpy as np
import pytest
from processing.made_images import lazy, rock, whole

from dipline.image_log.log import LUMA
from dipline.processing.repair import Repair
from dipline.processing.shading import EvenLighting, RemoveShading
from dipline.processing.stripes import RemoveStripes

ANGLE = (np.arange(90) + 0.5) * 2 * np.pi / 90


def after(step, values, **fields):
    return whole(step.apply(lazy(values, **fields), None))


def relative_error(values, truth):
    """The root mean square of what differs, other than one gain for the whole image."""
    return np.nanstd(np.log(values / truth))


def smooth_rock():
    """Rock in which neighbours are alike, as they are where an image resolves it."""
    row = np.arange(600)[:, None] + 15 * np.cos(ANGLE)
    return 120 + 30 * np.sin(row / 9) + 15 * np.sin(row / 23) + np.random.default_rng(0).normal(0, 1, row.shape)


def test_bad_rows_and_dead_columns_are_repaired_and_nothing_else_changes():
    truth = smooth_rock().astype(np.float32)
    broken = truth.copy()
    broken[:, 0], broken[:, 40:42], broken[330:420, 70] = np.nan, 77, 0
    broken[100], broken[199:202] = 0, np.nan
    broken[300] = np.random.default_rng(1).uniform(0, 255, 90)
    broken[500] = np.roll(broken[500], 30)
    repaired = after(Repair(), broken)
    assert np.abs(repaired - truth)[1:].max() < 7
    untouched = broken == truth
    untouched[[100, 300, 500]] = False
    np.testing.assert_array_equal(repaired[untouched], truth[untouched])


def test_repair_leaves_thin_level_beds_pad_gaps_long_gaps_and_saturated_rock():
    values = smooth_rock().astype(np.float32)
    values[50] *= 0.4
    values[80:82] *= 1.8
    values[300:380] = 255
    values[:, 10:16], values[150:160] = np.nan, np.nan
    np.testing.assert_array_equal(after(Repair(), values), values)


def test_colours_are_repaired_with_their_brightness():
    colours = (smooth_rock()[..., None] * [1, 0.8, 0.5]).astype(np.uint8)
    broken = colours.copy()
    broken[100] = 0
    image = Repair().apply(lazy(broken @ LUMA, colours=broken), None)
    assert np.abs(image.read(90, 110).colours.astype(int) - colours[90:110]).max() < 7


@pytest.mark.parametrize("unit", ["", "dB"])
def test_stripes_go_and_gaps_stay(unit):
    truth = rock()
    gains = np.random.default_rng(2).uniform(0.7, 1.3, 90)
    striped = truth + 40 * (gains - 1) if unit else truth * gains
    striped[:, 20:30] = np.nan
    level = after(RemoveStripes(), striped, unit=unit)
    np.testing.assert_array_equal(np.isnan(level), np.isnan(striped))
    assert relative_error(level, truth) < 0.2 * relative_error(striped, truth)


@pytest.mark.parametrize("step", [RemoveStripes(), EvenLighting()])
def test_a_short_breakout_gets_no_halo(step):
    values = np.random.default_rng(0).normal(100, 2, (600, 90))
    values[200:420, 10:21] = values[200:420, 55:66] = 10
    assert np.abs(after(step, values) / values - 1).max() < 0.03


def test_shading_that_drifts_goes_and_unequal_breakouts_stay():
    truth = rock(rows=2400)
    truth[:, 10:20] *= 0.3
    truth[:, 57:63] *= 0.5
    depth = np.linspace(0, 1, len(truth))[:, None]
    shaded = truth * np.exp((0.3 + 0.2 * depth) * np.cos(ANGLE - 1 - depth))
    assert relative_error(shaded, truth) > 0.25
    assert relative_error(after(RemoveShading(), shaded), truth) < 0.03


def test_lighting_is_evened_and_hue_is_kept():
    truth = rock(rows=2400)
    depth = np.linspace(0, 1, len(truth))[:, None]
    light = (0.6 + 0.5 * depth) * (1 + 0.25 * np.cos(2 * ANGLE))
    colours = np.rint((truth * light)[..., None] * [1, 0.8, 0.5]).astype(np.uint8)
    image = EvenLighting(window_m=3).apply(lazy(colours @ LUMA, colours=colours), None)
    assert relative_error(whole(image), truth) < 0.3 * relative_error(colours @ LUMA, truth)
    evened = image.read(0, image.rows).colours.astype(float)
    assert np.abs(evened[..., 2] / evened[..., 0] - 0.5).max() < 0.03


@pytest.mark.parametrize("step", [Repair(), RemoveStripes(), RemoveShading(), EvenLighting()])
@pytest.mark.parametrize("fill", [np.nan, 0.0, -3.0])
def test_an_image_with_nothing_in_it_stays_as_it_is(step, fill):
    values = np.full((9, 8), fill)
    np.testing.assert_allclose(after(step, values), values, atol=1e-6)
