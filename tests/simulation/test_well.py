"""The image is measured along each true pick, by the textbook formula and none of the simulator's code."""

import tracemalloc
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from dipline.errors import DiplineError
from dipline.simulation import Well

WELLS = [("fmi", False), ("fmi", True), ("cmi", False), ("televiewer", False), ("lwd", False), ("lwd", True)]
every_well = pytest.mark.parametrize(("tool", "horizontal"), WELLS)


@cache
def made(tool, horizontal):
    well = Well(20, 7, tool, horizontal)
    log = well.to_log()
    return well, np.log10(log.values) if log.kind == "electrical" else log.values / 1000


def azimuths_deg(image):
    return 360 * (np.arange(image.shape[1]) + 0.5) / image.shape[1]


def trace_rows(well, image, i):
    picks = well.picks
    amplitude_m = picks.diameter_m[i] / 2 * np.tan(np.radians(picks.apparent_dip_deg[i]))
    depth_m = picks.depth_m[i] + amplitude_m * np.cos(np.radians(azimuths_deg(image) - picks.apparent_azimuth_deg[i]))
    return (depth_m - well.geometry.top_m) / well.geometry.step_m


def sampler(image):
    """Values at fractional rows, one for each column; NaN off the log."""

    def at(rows):
        above = np.clip(np.floor(rows).astype(int), 0, len(image) - 2)
        share, columns = rows - above, np.arange(image.shape[1])
        values = (1 - share) * image[above, columns] + share * image[above + 1, columns]
        return np.where((rows >= 0) & (rows <= len(image) - 1), values, np.nan)

    return at


def in_arcs(arcs, azimuth_deg):
    return np.any([(azimuth_deg - start) % 360 < (end - start) % 360 for start, end in arcs or [(0, 359.999)]], 0)


def line_strength(well, image, rows, sign):
    """Per column, how far the trace stands out from the wall on both sides of it."""
    at = sampler(image)
    column_m = np.pi * well.geometry.hole.imaged_diameter_m / image.shape[1]
    aside = 6 * well.tool.blur_m * np.hypot(1 / well.geometry.step_m, np.gradient(rows) / column_m)
    return sign * (at(rows) - (at(rows - aside) + at(rows + aside)) / 2)


def bed_strength(well, image, rows):
    """The step across a trace or the depth of a seam along it, whichever is greater, averaged round the hole."""
    at = sampler(image)
    aside = 2.5 * well.tool.blur_m / well.geometry.step_m * (1 if well.geometry.orientation.vertical else 2)
    above, on, below = at(rows - aside), at(rows), at(rows + aside)
    return np.maximum(np.abs(np.nanmean(above - below, -1)), 2 * np.nanmean((above + below) / 2 - on, -1))


@every_well
def test_every_fracture_shows_on_its_arcs_with_its_sign(tool, horizontal):
    well, image = made(tool, horizontal)
    off_arcs = []
    for i in np.flatnonzero(well.picks.group == "fracture"):
        sign = {"conductive fracture": -1, "resistive fracture": 1}[well.picks.class_name[i]]
        strength = line_strength(well, image, trace_rows(well, image, i), sign)
        seen = in_arcs(well.picks.arcs[i], azimuths_deg(image))
        assert np.nanmean(strength[seen]) > 0.2
        if not seen.all():
            off_arcs.append(np.nanmedian(strength[~seen]))
    assert len(off_arcs) >= 3 and abs(np.median(off_arcs)) < 0.05


@every_well
def test_every_bed_shows(tool, horizontal):
    well, image = made(tool, horizontal)
    beds = np.flatnonzero(well.picks.class_name == "bedding")
    assert len(beds) > 30
    assert min(bed_strength(well, image, trace_rows(well, image, i)) for i in beds) > 0.12


@every_well
def test_no_unpicked_bed_shows(tool, horizontal):
    """Between neighbouring picks, nothing parallel to them is as strong as the faintest true bed may be."""
    well, image = made(tool, horizontal)
    traces = [trace_rows(well, image, i) for i in np.flatnonzero(well.picks.class_name == "bedding")]
    clear = 7 * well.tool.blur_m / well.geometry.step_m * (2 if horizontal else 1)
    strongest = []
    for upper, lower in pairwise(traces):
        assert (lower > upper).all()
        thickness = (lower - upper).mean()
        shares = np.arange(clear, thickness - clear)[:, None] / thickness
        strongest.extend(bed_strength(well, image, upper + shares * (lower - upper)))
    assert len(strongest) > 100 and np.mean(np.array(strongest) > 0.2) < 0.005


@every_well
def test_fractures_measured_from_the_image_have_the_picked_angles(tool, horizontal):
    """This fails if the wall is cut at the bit's diameter, or if the columns are turned by half of one."""
    well, image = made(tool, horizontal)
    picks, theta, errors = well.picks, np.radians(azimuths_deg(image)), []
    offsets = np.arange(-8, 8.1, 0.25)[:, None]
    for i in np.flatnonzero((picks.class_name == "conductive fracture") & [not arcs for arcs in picks.arcs]):
        rows = trace_rows(well, image, i)
        band = sampler(image)(rows + offsets)
        usable = ~np.isnan(band).any(0)
        found = (rows + offsets[band.argmin(0), 0]) * well.geometry.step_m + well.geometry.top_m
        design = np.column_stack([np.ones_like(theta), np.cos(theta), np.sin(theta)])
        depth_m, a, b = np.linalg.lstsq(design[usable], found[usable])[0]
        dip_deg = np.degrees(np.arctan(np.hypot(a, b) / (picks.diameter_m[i] / 2)))
        turn_deg = (np.degrees(np.arctan2(b, a)) - picks.apparent_azimuth_deg[i] + 180) % 360 - 180
        errors.append(
            ((depth_m - picks.depth_m[i]) / well.geometry.step_m, dip_deg - picks.apparent_dip_deg[i], turn_deg)
        )
    assert len(errors) >= 8
    assert (np.abs(np.median(errors, 0)) < (0.25, 0.3, 0.45 * 360 / image.shape[1])).all()


def test_true_angles_follow_from_apparent_ones_in_a_horizontal_hole():
    well, _ = made("lwd", True)
    curves, picks = next(well.chunks()).curves, well.picks
    tilt, heading = np.radians([curves["DEVI"][0], curves["HAZI"][0]])
    t = np.array([np.sin(tilt) * np.cos(heading), np.sin(tilt) * np.sin(heading), np.cos(tilt)])
    h = np.array([np.cos(tilt) * np.cos(heading), np.cos(tilt) * np.sin(heading), -np.sin(tilt)])
    dip, azimuth = np.radians(picks.angles("apparent"))[..., None]
    n = np.cos(dip) * t - np.sin(dip) * (np.cos(azimuth) * h + np.sin(azimuth) * np.cross(t, h))
    n *= np.sign(n[:, 2:])
    assert np.degrees(np.arccos(n[:, 2])) == pytest.approx(picks.true_dip_deg, abs=1e-6)
    assert np.degrees(np.arctan2(-n[:, 1], -n[:, 0])) % 360 == pytest.approx(picks.true_azimuth_deg, abs=1e-6)


def test_breakouts_are_dark_where_their_marks_are():
    well = Well(60, 1, "televiewer")
    values = well.to_log().values
    assert len(well.marks) >= 4
    for mark in well.marks:
        rows = values[round(well.geometry.row_at(mark.top_m)) : round(well.geometry.row_at(mark.bottom_m))]
        away_deg = np.abs((azimuths_deg(values) - mark.azimuth_deg + 180) % 360 - 180)
        assert np.median(rows[:, away_deg < mark.width_deg / 3]) < 0.85 * np.median(rows[:, abs(away_deg - 90) < 30])


def test_pad_gaps_turn_with_depth():
    gaps = np.isnan(made("fmi", False)[1])
    assert (gaps.mean(1) == 0.2).all()
    assert gaps.any(0).mean() > 0.5 and (gaps[1:] != gaps[:-1]).mean() < 0.005


@every_well
def test_chunk_size_changes_nothing(tool, horizontal):
    whole, pieces = (list(Well(4, 639, tool, horizontal).chunks(rows)) for rows in (5000, 97))
    np.testing.assert_array_equal(whole[0].values, np.concatenate([chunk.values for chunk in pieces]))
    for name in Well.CURVES:
        np.testing.assert_array_equal(whole[0].curves[name], np.concatenate([chunk.curves[name] for chunk in pieces]))


def test_a_longer_well_starts_the_same_and_another_seed_does_not():
    short, long, other = (next(Well(length_m, seed).chunks(500)).values for length_m, seed in ((5, 1), (30, 1), (5, 2)))
    np.testing.assert_array_equal(short, long)
    assert np.nanmean(short == other) < 0.01


def test_memory_does_not_grow_with_the_image():
    peaks = []
    for length_m in (20, 140):
        tracemalloc.start()
        assert sum(len(chunk.values) for chunk in Well(length_m, 0, "lwd").chunks()) == round(length_m / 0.00762)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 0.4 * 120 / 0.00762 * 56 * 4


@pytest.mark.parametrize("seed", range(4))
def test_the_shortest_well_can_be_made(seed):
    assert Well(0.1, seed, "lwd", horizontal=seed % 2 == 1).to_log().values.shape == (13, 56)


@pytest.mark.parametrize("arguments", [(0, 0), (-5, 0), (1e9, 0), (float("nan"), 0), (5, -1), (5, 0, "sonar")])
def test_impossible_wells_are_refused(arguments):
    with pytest.raises(DiplineError):
        Well(*arguments)
