"""Picks in a project whose probe was off centre or spun fast, or whose hole is wider than the bit."""

from dataclasses import replace

import numpy as np
import pytest
from processing.made_wells import ROUND, Rock, Run, files_of, least_squares, opened, set_steps, traced

import dipline
from dipline.cli import main
from dipline.formats.logs import scan_log
from dipline.geometry.recentring import Recentring
from dipline.image_log import LogOptions
from dipline.picks import WallFeature
from dipline.picks.placing import TWISTED_FLAG, traces_of
from dipline.session.opening import start_project
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.steps import CaliperFromTravelTime, Centralise, MatchDepths, OrientByBearing
from dipline.well.image_edits import adding_image, correcting_image, rereading_image

DEPTH_M = 100 + 0.01 * np.arange(300)
OPTIONS = LogOptions(image="AMP", diameter_m=0.096, investigation_m=0.0, oriented_to="north", vertical=True)
THETA = ROUND[2::5]
SLOPE = np.tan(np.radians(60)) * np.exp(1j * np.radians(70))


def wall(probe_m, radius_m):
    """Where each ray from the probe meets a round hole, as x + iy from its centre."""
    along = (probe_m * np.exp(-1j * THETA)).real
    return probe_m + (np.sqrt(along**2 + radius_m**2 - abs(probe_m) ** 2) - along) * np.exp(1j * THETA)


def logged(folder, points, probe_m=0.0):
    """A project on an amplitude image beside its radii, with a pick along a plane of 60° toward 70° at 101.5 m."""
    plane_m = 101.5 + (points * SLOPE.conjugate()).real
    amplitude = 100 - 80 * np.exp(-(((DEPTH_M[:, None] - plane_m) / 0.015) ** 2))
    radii = np.tile(1000 * np.abs(points - probe_m), (len(DEPTH_M), 1))
    names = [
        "DEPT.m",
        *(f"{name}[{column}].{unit}" for name, unit in (("AMP", ""), ("R", "mm")) for column in range(72)),
    ]
    header = ["~Version", "VERS. 2.0 :", "WRAP. NO :", "~Well", "~Curve", *(f"{name} :" for name in names), "~ASCII"]
    table = np.column_stack([DEPTH_M, amplitude, radii])
    np.savetxt(folder / "well.las", table, "%.3f", header="\n".join(header), comments="")
    file = scan_log(folder / "well.las")
    session = Session(start_project(file, OPTIONS))
    Review(session).add(least_squares(THETA, plane_m))
    return session, file


def plane(picks):
    return picks.depth_m[0], picks.true_dip_deg[0], picks.true_azimuth_deg[0]


def test_picks_and_breakouts_follow_centralising(tmp_path):
    probe_m = 0.022 * np.exp(1j * np.radians(30))
    session, _ = logged(tmp_path, wall(probe_m, 0.048), probe_m)
    left, right = np.degrees(np.angle(0.048 * np.exp(1j * np.radians([60, 100])) - probe_m))
    Review(session).add_features([WallFeature("breakout", 100.2, 100.8, (left + right) / 2, right - left)])
    before = plane(session.rows)
    assert abs(before[0] - 101.5) > 0.01
    set_steps(session, Centralise(travel_time="R"), CaliperFromTravelTime(travel_time="R"))
    assert plane(session.rows) == pytest.approx((101.5, 60, 70), abs=0.05)
    assert session.rows.depth_m == pytest.approx([101.5], abs=0.001)
    (feature,) = session.wall_features
    assert (feature.azimuth_deg, feature.width_deg, feature.tilt_deg) == pytest.approx((80, 40, 0), abs=0.1)
    Review(session).add_features([WallFeature("breakout", 102.0, 102.5, 355.0, 30.0)])
    assert (session.wall_features[1].azimuth_deg, session.wall_features[1].width_deg) == pytest.approx((355, 30))
    session.document.close()
    assert plane(dipline.open_project(session.document.path).picks) == plane(session.rows)
    assert main(["process", str(session.document.path), "--clear"]) == 0
    assert plane(dipline.open_project(session.document.path).picks) == before


def test_a_pick_on_a_centralised_image_stays_as_drawn_however_the_probe_moves():
    random = np.random.default_rng(0)
    rows = np.arange(0.0, 4000, 10)
    centre = 0.4 * np.exp(1j * rows / 100) * (rows % 900 < 600) + random.normal(0, 0.02, len(rows))
    move = Recentring(rows, centre.real.copy(), centre.imag.copy())
    traces = np.column_stack([random.uniform(0, 4000, 500), random.normal(0, 60, (500, 2))])
    np.testing.assert_allclose(move.traces(move.traces_back(traces)), traces, atol=1e-6)


def test_a_caliper_on_the_travel_times_feeds_picks_on_the_amplitude(tmp_path):
    session, file = logged(tmp_path, wall(0.0, np.full(72, 0.056)))
    session.do(adding_image(session.document.project, file, replace(OPTIONS, image="R")))
    assert session.rows.true_dip_deg == pytest.approx([63.7], abs=0.1)
    # The ties take the radii, but not the amplitude, far from the pick.
    set_steps(session, CaliperFromTravelTime(), MatchDepths(ties=((100.0, 102.0),)), index=1)
    assert plane(session.rows) == pytest.approx((101.5, 60, 70), abs=0.05)
    set_steps(session, dipline.steps.RemoveStripes())
    assert opened(session).geometry.hole.caliper.diameter_m == pytest.approx(0.112, abs=1e-4)
    set_steps(session, index=1)
    assert session.rows.true_dip_deg == pytest.approx([63.7], abs=0.1)
    session.undo()
    session.document.close()
    assert dipline.open_project(session.document.path).picks.true_dip_deg == pytest.approx([60], abs=0.05)


def test_an_image_that_is_added_later_gets_the_caliper(tmp_path):
    session, file = logged(tmp_path, wall(0.0, np.full(72, 0.056)))
    set_steps(session, CaliperFromTravelTime(travel_time="R"))
    session.do(adding_image(session.document.project, file, replace(OPTIONS, image="R")))
    assert opened(session, 1).geometry.hole.caliper.diameter_m == pytest.approx(0.112, abs=1e-4)
    session.document.close()


def test_picks_from_before_orienting_a_spinning_image_are_right_or_have_no_dip(tmp_path):
    well = Rock(bottom_m=112)
    run = Run(well, bottom_m=112, spin_deg=lambda depth_m: 300 * (depth_m - 100))
    session = run.session(tmp_path, oriented_to=None)
    for index in range(11):
        Review(session).add(run.trace(index))
    set_steps(session, OrientByBearing(curve="RB", to="high-side"))
    twisted = session.rows.flag == TWISTED_FLAG
    assert 0 < twisted.sum() < 11
    np.testing.assert_array_equal(np.isnan(session.rows.true_dip_deg), twisted)
    np.testing.assert_allclose(session.rows.true_dip_deg[~twisted], well.dip_deg[~twisted], atol=0.6)

    project, file_of = lambda: session.document.project, files_of(session).file_of
    file = file_of(session.image)
    session.do(correcting_image(project(), session.image, file, replace(session.image.options, resolution_m=0.02)))
    session.do(rereading_image(project(), session.image, file))
    first = np.flatnonzero(twisted)[0]
    with pytest.raises(dipline.DiplineError, match="Delete it and pick again"):
        Review(session).reshape(session.rows[[first]], traces_of(session.rows[[first]]) + 0.001)
    session.select(session.rows.id[[first]])
    Review(session).delete()
    Review(session).add(traced(opened(session), well, first))
    twisted[first] = False
    session.document.close()
    picks = dipline.open_project(session.document.path).picks
    np.testing.assert_array_equal(picks.flag == TWISTED_FLAG, twisted)
    assert picks.true_dip_deg[first] == pytest.approx(well.dip_deg[first], abs=0.6)
