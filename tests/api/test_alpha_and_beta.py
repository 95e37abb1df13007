"""Alpha and beta count from high side, whichever way they reach a score."""

from pathlib import Path

import numpy as np
import pytest
from processing.made_wells import Rock, Run

import dipline
from dipline.errors import DiplineError
from dipline.formats.tables import read_pick_table
from dipline.picks.placing import traces_of
from dipline.scoring import Tolerance
from dipline.session.review import Review

STRICT = Tolerance(0.01, 0.5, 1)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setenv("DIPLINE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Path("core.csv").write_text("Depth (m),Alpha,Beta\n101,50,20\n102,40,200\n")
    return "core.csv"


def project_with_the_planes(folder, **options):
    """The hole runs toward 070, so north turned back from high side is 70° anticlockwise of it."""
    session = Run(Rock(bottom_m=103), bottom_m=103).session(folder, oriented_to="north", **options)
    planes = dipline.Picks.of([101, 102], apparent_dip_deg=[40, 50], apparent_azimuth_deg=[90, 270], diameter_m=0.2)
    for trace in traces_of(planes):
        Review(session).add(trace)
    Review(session).mark_interval(100, 103, "reviewed")
    session.document.close()
    return dipline.open_project(session.document.path)


def test_they_are_turned_to_a_north_oriented_project_and_to_its_picks(table, tmp_path):
    project = project_with_the_planes(tmp_path, north_rule="turned-back")
    bare, whole = dipline.read_picks(table, beta_from="top"), read_pick_table(table, beta_from="top")
    for theirs in (bare, bare[np.array([1, 0])], whole, whole.picks):
        for ours in (project, project.picks):
            assert dipline.score(theirs, ours, STRICT).rules[0].counts.tp == 2
            assert dipline.score(ours, theirs, STRICT).rules[0].counts.tp == 2


def test_they_are_refused_where_the_hole_has_no_direction(table, tmp_path):
    project = project_with_the_planes(tmp_path, inclination_deg=None, hole_azimuth_deg=None)
    with pytest.raises(DiplineError, match="a survey that reaches them"):
        dipline.score(dipline.read_picks(table, beta_from="top"), project)


def test_a_score_against_a_table_of_unknown_orientation_says_so(table):
    Path("image.csv").write_text("Depth (m),Apparent dip,Apparent azimuth\n101,40,90\n")
    core, image = dipline.read_picks(table, beta_from="top"), dipline.read_picks("image.csv")
    for pair, is_noted in (((core, image), True), ((image, core), True), ((core, core), False)):
        assert any("high side" in note for note in dipline.score(*pair).notes) == is_noted
