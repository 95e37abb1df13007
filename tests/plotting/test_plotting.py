"""The plotting layer by itself: snapshots, layouts, paths and depth ticks."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from ui import wells

from dipline.formats.logs import scan_log
from dipline.geometry import intervals
from dipline.image_log import LogOptions
from dipline.picks import Status
from dipline.picks.placing import from_traces
from dipline.plotting.colours import PAPER, REVIEWED
from dipline.plotting.depth_scale import depth_ticks
from dipline.plotting.paths import curve_path
from dipline.plotting.report import open_last_view
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.curve import CurvePainter
from dipline.plotting.tracks.density import DensityPainter
from dipline.plotting.tracks.depth import DepthPainter
from dipline.plotting.tracks.headings import draw_heading
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.layout import LayoutTrack, LogLayout
from dipline.plotting.tracks.painter import Heading, ScaleMark, TrackStyle
from dipline.plotting.tracks.tadpoles import TadpolePainter
from dipline.plotting.tracks.transform import TrackTransform
from dipline.project import read_project
from dipline.session import opening
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import Run

TRACES = np.array([wells.trace_of(*plane) for plane in wells.PLANES])


@pytest.fixture
def session(tmp_path):
    """A well whose columns run anticlockwise from 30°, with its planes proposed and a reference."""
    options = LogOptions(vertical=True, azimuth_offset_deg=30.0, anticlockwise=True)
    session = Session(opening.start_project(scan_log(wells.write_log(tmp_path / "well.las")), options))
    session.begin_run(Run(session.document.new_id(), 0, session.image.high_is, "Net", "0" * 64, 0.5), session.image)
    proposals = from_traces(TRACES, session.geometry, class_name="fault", confidence=0.9, status=Status.PROPOSED.value)
    session.extend_run(intervals.union([1000, 1007]), proposals)
    session.add_reference("theirs.csv", from_traces(TRACES, session.geometry))
    yield session
    session.document.close()


def from_file(session):
    assert session.document.autosave.wait()
    return open_last_view(session.document.path, read_project(session.document.path)).well


def painted(layout, well, transform, on_paper=False):
    picture = QImage(round(transform.width_px), round(transform.height_px), QImage.Format.Format_RGBX8888)
    picture.fill("white")
    with QPainter(picture) as painter:
        layout.paint(painter, well, transform, TrackStyle(PAPER, on_paper), heading_px=30)
    return np.array(picture.constBits(), int).reshape(picture.height(), -1, 4)[..., :3]


def test_plotting_loads_no_widgets():
    script = (
        "import importlib, pkgutil, sys, dipline.plotting as plotting\n"
        "for module in pkgutil.walk_packages(plotting.__path__, 'dipline.plotting.'):\n"
        "    importlib.import_module(module.name)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "PySide6.QtGui" in loaded and "PySide6.QtWidgets" not in loaded


def test_a_snapshot_stays_as_it_was_while_the_session_is_edited(session):
    well = WellSnapshot.of_session(session, {})
    Review(session).mark_interval(1000, 1007, "reviewed", "accept")
    assert len(well.placed.undecided) == len(TRACES) and not len(session.placed.undecided)
    assert not len(well.interpreted) and not len(well.counted_m) and not len(well.placed.picks)


@pytest.mark.parametrize(("include_proposed", "rows"), [(False, [1, 2]), (True, [1, 2, 3, 4, 5])])
def test_a_file_and_its_session_deliver_the_same_well(session, include_proposed, rows):
    Review(session).judge("reject", session.rows[:1])
    Review(session).mark_interval(1000, TRACES[2, 0] + 0.01, "reviewed", "accept")
    for well in (WellSnapshot.of_session(session, {}), from_file(session)):
        delivered = well.as_delivered(include_proposed)
        assert delivered.traces == pytest.approx(TRACES[rows], abs=1e-6)
        assert len(delivered.density.depth_m) == 2 and delivered.reference_in_use.name == "theirs.csv"


@pytest.mark.parametrize("on_paper", [False, True])
@pytest.mark.parametrize("seam_deg", [0, 135])
def test_an_image_lies_at_its_depths_and_azimuths_anywhere_in_a_layout(qapp, session, on_paper, seam_deg):
    image = LayoutTrack(ImagePainter(), 36)
    layout = LogLayout((LayoutTrack(CurvePainter(), 9, gap_mm=1), image, LayoutTrack(TadpolePainter(), 10)))
    pixels = painted(layout, from_file(session), TrackTransform(560, 400, 1000.0, 0.005, seam_deg), on_paper)
    depth_m, dip_deg, stored_azimuth_deg = wells.PLANES[1]
    for at_deg in (20, 100, 200, 300):
        wall_m = depth_m + 0.1 * np.tan(np.radians(dip_deg)) * np.cos(np.radians(at_deg - (30 - stored_azimuth_deg)))
        row, column = round((wall_m - 1000) / 0.005), 100 + (at_deg - seam_deg) % 360
        brightness = pixels[row - 16 : row + 17, column - 1 : column + 2].sum((1, 2))
        assert np.convolve(brightness, np.ones(3), "valid").argmin() == pytest.approx(15, abs=2)
    assert (pixels[:, 93:98] == 255).all()  # the gap, into which the image must not spill


def test_a_layout_follows_an_edit_that_changes_only_an_interval(qapp, session):
    Review(session).judge("accept", session.rows)
    layout = LogLayout((LayoutTrack(DepthPainter(), 10), LayoutTrack(DensityPainter(1.0, full_scale=4), 10)))
    transform = TrackTransform(200, 400, 1000.0, 0.005)
    before = painted(layout, WellSnapshot.of_session(session, {}), transform)
    Review(session).mark_interval(1000, 1007, "reviewed")
    after = painted(layout, WellSnapshot.of_session(session, {}), transform)
    assert tuple(after[200, 3]) == REVIEWED.getRgb()[:3] != tuple(before[200, 3])
    # Two fractures lie within half a metre of 1001 m, so the bar fills half of the track.
    assert (after[200, 145] != before[200, 145]).any() and (after[200, 155] == 255).all()


def test_a_curve_breaks_where_it_is_not_known():
    path = curve_path(np.array([1.0, 2, np.nan, 4, 5, 6]), np.arange(6.0))
    lines = [[point.toTuple() for point in part] for part in path.toSubpathPolygons()]
    assert lines == [[(1, 0), (2, 1)], [(4, 3), (5, 4), (6, 5)]]


@pytest.mark.parametrize(("unit", "unit_m"), [("m", 1), ("ft", 0.3048)])
def test_each_label_names_its_own_depth(unit, unit_m):
    random = np.random.default_rng(0)
    for top_m, spacing_m in zip(random.uniform(-50, 5000, 200), 10 ** random.uniform(-3, 2.5, 200), strict=True):
        ticks = depth_ticks(top_m, top_m + 12 * spacing_m, spacing_m, unit)
        depth_m, labels = zip(*(tick for tick in ticks if tick.label), strict=True)
        assert np.array(labels, float) * unit_m == pytest.approx(depth_m, abs=1e-8)
        assert (np.diff(depth_m) > 0.999 * spacing_m).all() and (np.diff(depth_m) < 2.501 * spacing_m).all()


@pytest.mark.parametrize(("width_px", "title", "north"), [(200, "FMI · Logged N", "N"), (900, "FMI", "Logged N")])
def test_a_long_name_for_north_moves_to_the_title_before_it_crowds_east(qapp, width_px, title, north):
    written = []

    class Recorder(QPainter):
        def drawText(self, box, flags, text):
            written.append(text)

    marks = [ScaleMark(0, "Logged N", "N"), ScaleMark(width_px / 4, "E")]
    page = QImage(width_px, 40, QImage.Format.Format_RGB32)
    with Recorder(page) as painter:
        draw_heading(painter, QRectF(page.rect()), Heading("FMI", marks), TrackStyle(PAPER, on_paper=True))
    assert written == [title, north, "E"]
