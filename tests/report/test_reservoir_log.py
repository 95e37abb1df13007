"""What a reservoir log says of a deep well: its tops, its vertical depths, and depths with no image."""

import numpy as np
import pytest
from report.making import NEEDS_POPPLER, report, text_of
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
    assert main(["report", str(session.document.path), "-o", str(pdf), "--parts", "title"]) == 0
    assert ("has no image" in text_of(pdf)) == (reviewed_m < 1)
