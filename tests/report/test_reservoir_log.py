"""What a reservoir log says of a deep well: its tops, its vertical depths, and depths with no image."""

import numpy as np
import pytest
from report.making import NEEDS_POPPLER, page_texts, report, text_of
from ui import wells

import dipline
from dipline.cli import main
from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.picks import LoggedInterval
from dipline.session import opening
from dipline.session.review import Review
from dipline.session.session import Session

pytestmark = [NEEDS_POPPLER, pytest.mark.usefixtures("qapp")]


@pytest.mark.parametrize(
    ("direction", "upper_row"),
    [
        ({"vertical": True}, "Upper 1001.00 1001.00 4.00 2 0.50 2.00 "),
        ({"inclination_deg": 0, "hole_azimuth_deg": 0}, "Upper 1001.00 4.00 2 0.50 2.00 "),
    ],
)
def test_a_top_has_its_formations_figures_and_a_tvd_only_if_the_path_is_known(start, direction, upper_row):
    session = start(**direction)
    for name, plane in (("bedding", (1003, 60, 90)), ("fault", (1002, 30, 0)), ("fault", (1004, 30, 0))):
        Review(session).add(wells.trace_of(*plane), session.pick_class(name))
    Review(session).mark_interval(1000, 1006, "reviewed")
    tops = (LoggedInterval("top", 1001, 1001, "Upper"), LoggedInterval("top", 1005, 1005, "Lower"))
    session.do(session.interpretation.changing("Add tops", intervals=tops))
    text = text_of(report(session, "--template", "reservoir", "--parts", "intervals"))
    assert upper_row in text and " 1.00 0 0.00 0.50 Figures by interval" in text


@pytest.mark.parametrize(("sectors_left", "reviewed_m"), [(0, 0.25), (2, 0.25), (8, 1.0)])
def test_depths_with_no_image_are_not_counted_as_intact_rock(tmp_path, sectors_left, reviewed_m):
    values = np.random.default_rng(0).uniform(1, 2, (80, 16))
    values[25:55, sectors_left:] = np.nan  # from 11.25 to 12.75 m
    np.save(tmp_path / "wall.npy", values)
    options = LogOptions(top_m=10.025, step_m=0.05, diameter_m=0.2, investigation_m=0.0)
    session = Session(opening.start_project(scan_log(tmp_path / "wall.npy"), options))
    Review(session).mark_interval(10, 14, "reviewed")
    session.document.close()
    table = dipline.interval_table(session.document.path, 1.0)
    assert table["reviewed_m"][:4] == pytest.approx([1, reviewed_m, reviewed_m, 1], abs=0.06)
    pdf = tmp_path / "out.pdf"
    assert main(["report", str(session.document.path), "-o", str(pdf), "--parts", "title,legend,log"]) == 0
    assert ("has no image" in text_of(pdf)) == ("On the image no image" in text_of(pdf)) == (reviewed_m < 1)


@pytest.mark.parametrize(("copies", "reviewed_m"), [(30, 0.25), (4, 1.0)])
def test_one_row_repeated_is_not_counted_as_intact_rock(tmp_path, copies, reviewed_m):
    values = np.random.default_rng(0).uniform(1, 2, (80, 16))
    values[25 : 25 + copies] = values[25]  # from 11.25 m
    np.save(tmp_path / "wall.npy", values)
    options = LogOptions(top_m=10.025, step_m=0.05, diameter_m=0.2, investigation_m=0.0)
    session = Session(opening.start_project(scan_log(tmp_path / "wall.npy"), options))
    Review(session).mark_interval(10, 14, "reviewed")
    session.document.close()
    table = dipline.interval_table(session.document.path, 1.0)
    assert table["reviewed_m"][:4] == pytest.approx([1, reviewed_m, reviewed_m, 1], abs=0.06)


def test_each_sheet_labels_its_top_depth_and_names_the_formation_it_begins_in(start, capsys):
    session = start(vertical=True)
    tops = (LoggedInterval("top", 1001, 1001, "Upper"),)
    session.do(session.interpretation.changing("Add a top", intervals=tops))
    options = ("--parts", "log", "--scale", "1:10", "--from", "1000.33m", "--to", "1004m")
    first, second = page_texts(report(session, "--template", "reservoir", *options))
    assert "1000.33 1000.33" in first and "continued" not in first  # MD and TVD
    assert "1002.70 to 1004.00 m" in second and "1002.7 1002.70" in second and "continued" in second
    assert "no second image and no breakouts or induced fractures, so 2 tracks are" in capsys.readouterr().err


def test_the_section_names_a_stray_bed_and_the_thickness_that_it_gives(start):
    session = start(inclination_deg=90, hole_azimuth_deg=0, oriented_to="high-side")
    for plane in ((1001, 70, 0), (1003, 0, 0), (1004, 70, 0), (1005, 70, 0)):
        Review(session).add(wells.trace_of(*plane), session.pick_class("bedding"))
    text = text_of(report(session, "--template", "reservoir", "--parts", "section"))
    # Square to the hole, and the nearest bed from 1002 to 1003.5 m.
    assert "The bed at 1003.00 m lies over 30° off its neighbours, and gives 1.5 m" in text
