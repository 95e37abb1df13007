"""The tracks of figures by interval and the section along the hole, read back from their pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from ui import wells

from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.layout import TrackSpec
from dipline.picks.groupings import FractureSet
from dipline.plotting.colours import PAPER
from dipline.plotting.figures.scope import FigureScope, Switches
from dipline.plotting.figures.section_figure import has_section, section_figure
from dipline.plotting.section_marks import DOWN_SECTION, UP_SECTION
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.kinds import painter_of
from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session import opening
from dipline.session.review import Review
from dipline.session.session import Session

STYLE = TrackStyle(PAPER)
VIEW = TrackTransform(201, 700, 1000.0, 0.01)


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return wells.write_log(tmp_path_factory.mktemp("log") / "well.las")


@pytest.fixture
def start(qapp, log):
    sessions = []

    def started(log=log, **options):
        sessions.append(Session(opening.start_project(scan_log(log), LogOptions(**options), beside_log=False)))
        return sessions[-1]

    yield started
    for session in sessions:
        session.document.close()


def add(session, class_name, *planes):
    pick_class = next(each for each in session.interpretation.classes if each.name == class_name)
    for plane in planes:
        Review(session).add(wells.trace_of(*plane), pick_class)


@pytest.fixture
def broken(start):
    """From 1001 to 1002 m, five faults leave 60 % in long pieces. A healed fracture lies among them."""
    session = start(vertical=True)
    add(session, "fault", *((1001 + 0.08 * number, 60, 90) for number in range(1, 6)))
    add(session, "resistive fracture", (1001.95, 0, 0))
    Review(session).mark_interval(1000, 1003.5, "reviewed")
    return session


def track(kind, **settings):
    return painter_of(TrackSpec(kind, 20, settings))


def pixels_of(paint, width, height):
    picture = QImage(width, height, QImage.Format.Format_RGBX8888)
    picture.fill("white")
    with QPainter(picture) as painter:
        result = paint(painter)
    return np.array(picture.constBits(), int).reshape(height, width, 4)[..., :3], result


def painted(painter, session, view=VIEW):
    well = WellSnapshot.of_session(session, {})
    return pixels_of(lambda on: painter.paint(on, well, view, STYLE), 201, 700)[0]


def bar_ends(row):
    """Where the coloured fill of a row of pixels starts and ends, in shares of its width."""
    filled = np.flatnonzero(np.ptp(row, axis=1) > 30)
    return pytest.approx((filled[0] / 200, filled[-1] / 200), abs=0.015) if len(filled) else None


@pytest.mark.parametrize(
    ("kind", "settings", "ends"),
    [
        ("rqd", {}, (0, 0.6)),
        ("rqd", {"classes": ["bright fracture"]}, (0, 0.95)),
        ("intensity", {}, (0, 0.5)),
        ("intensity", {"figure": "p10", "fixed_scale": 20}, (0, 0.3)),
        ("intensity", {"figure": "p32", "fixed_scale": 20}, (0, 0.55)),
        ("intensity", {"figure": "spacing"}, (0, np.log10(8) / 3)),
    ],
)
def test_a_bar_is_as_long_as_its_figure_and_covers_only_reviewed_depths(broken, kind, settings, ends):
    pixels = painted(track(kind, **settings), broken)
    assert bar_ends(pixels[110]) == ends and bar_ends(pixels[190]) == ends
    assert bar_ends(pixels[360]) is None and (pixels[360:] < 250).all()


def test_intervals_thinner_than_a_pixel_are_averaged(broken):
    pixels = painted(track("rqd"), broken, TrackTransform(201, 700, 1000.0, 3.0))
    assert bar_ends(pixels[0]) == (0, (1 + 0.6 + 1) / 3) and bar_ends(pixels[2]) is None


def test_a_track_follows_an_edit_and_the_view_never_changes_a_value(broken):
    rqd = track("rqd")
    assert bar_ends(painted(rqd, broken, TrackTransform(201, 700, 1001.9, 0.0001))[20]) == (0, 0.6)
    add(broken, "fault", (1001.45, 10, 0))
    assert bar_ends(painted(rqd, broken)[110]) == (0, 0.55)


def test_density_is_split_by_class_or_kept_to_a_set(broken):
    east = FractureSet("East", "#000000", 60, 90, 10)
    well = WellSnapshot.of_session(broken, {})
    layers = track("density", split_by="class").layers(well, VIEW)
    assert {layer.name: layer.p10[150] for layer in layers} == pytest.approx({"fault": 5, "resistive fracture": 1})
    assert track("density", set_name="East").lacks(well) == "The well has no set 'East'"
    broken.do(broken.interpretation.changing("Add a set", sets=(east,)))
    well = WellSnapshot.of_session(broken, {})
    assert track("density", set_name="East").curves(well, VIEW).corrected[150] == pytest.approx(10)
    assert [layer.name for layer in track("density", split_by="set").layers(well, VIEW)] == ["East", "in no set"]
    assert (
        len(np.unique(painted(track("density", split_by="set", fixed_scale=10), broken)[150, [50, 110]], axis=0)) == 2
    )


def test_a_scale_holds_the_values_and_a_missing_class_is_named(broken):
    well = WellSnapshot.of_session(broken, {})
    heading = track("intensity", figure="p32").scaled_to(well, [VIEW]).heading(well, VIEW, STYLE)
    assert (heading.title, heading.marks[1].label) == ("P32/m", "20")
    assert track("rqd", classes=["vein"]).lacks(well) == "The well has no class 'vein'"
    both = track("rqd", classes=["vein", "fault"])
    assert not both.lacks(well) and "vein" in both.note(well)
    assert "leans less" in track("section").lacks(well) and not has_section(well)


def test_a_log_in_feet_has_intervals_of_five_feet_and_rates_per_foot(start, log, tmp_path):
    (tmp_path / "feet.las").write_text(log.read_text().replace("DEPT.m", "DEPT.ft"))
    session = start(tmp_path / "feet.las", vertical=True)
    add(session, "fault", *((305.0 + 0.05 * number, 10, 0) for number in range(10)))
    Review(session).mark_interval(304.8, 306.9, "reviewed")
    view = TrackTransform(201, 700, 304.8, 0.003)
    assert track("rqd").figures(WellSnapshot.of_session(session, {}), view).edges_m[:2] / 0.3048 == pytest.approx(
        [995, 1000]
    )
    assert bar_ends(painted(track("intensity", fixed_scale=4), session, view)[20]) == (0, 0.5)


@pytest.fixture
def level(start):
    """A level hole toward the east. Its beds rise ahead by 1 in 10 down to 1003 m, and then fall by as much."""
    session = start(inclination_deg=90.0, hole_azimuth_deg=90.0, oriented_to="high-side")
    apparent_deg = 90 - np.degrees(np.arctan(0.1))
    add(session, "bedding", (1002, apparent_deg, 0), (1004, apparent_deg, 180))
    assert session.rows.true_azimuth_deg == pytest.approx([270, 90])
    Review(session).mark_interval(1000, 1007, "reviewed")
    return session


def test_the_tracks_show_where_a_level_hole_turns_up_section(level):
    pixels = painted(track("section"), level)
    assert [tuple(pixels[row, 2]) for row in (290, 310)] == [each.getRgb()[:3] for each in (DOWN_SECTION, UP_SECTION)]
    pixels, share = painted(track("intensity", figure="thickness", fixed_scale=0.2), level), 0.1 / np.sqrt(1.01) / 0.4
    assert bar_ends(pixels[210]) == (0.5, 0.5 + share) and bar_ends(pixels[310]) == (0.5 - share, 0.5)


@pytest.mark.parametrize(("true_scale", "exaggeration"), [(True, 1), (False, 2)])
def test_the_section_draws_dips_at_the_exaggeration_that_it_states(level, true_scale, exaggeration):
    figure = section_figure(
        FigureScope(WellSnapshot.of_session(level, {}), Switches(true_scale=true_scale), (0, 0), False)
    )
    assert "toward 090°" in figure.title and figure.notes[0] == "It cuts 0.3 m down section and 0.4 m up."
    written = []

    class Recording(QPainter):
        def drawText(self, *arguments):
            written.append(arguments[-1])

    picture = QImage(700, 600, QImage.Format.Format_RGBX8888)
    with Recording(picture) as painter:
        targets = figure.draw(painter, QRectF(0, 0, 700, 600), PAPER)
    assert ("true scale" if true_scale else f"exaggeration ×{exaggeration}") in " ".join(written)
    pixels = np.array(picture.constBits(), int).reshape(600, 700, 4)
    green = (pixels[..., 1] - pixels[..., 0] > 70) & (pixels[..., 1] > pixels[..., 2])
    for (x, y), slope in zip(targets.places, (-0.1, 0.1), strict=True):
        rows, columns = np.nonzero(green[round(y) - 30 : round(y) + 30, round(x) - 30 : round(x) + 30])
        assert np.polyfit(columns, rows, 1)[0] == pytest.approx(slope * exaggeration, abs=0.03)


def test_stacked_classes_have_patterns_of_their_own(broken):
    layers = track("density", split_by="class").layers(WellSnapshot.of_session(broken, {}), VIEW)
    assert len({layer.pattern for layer in layers}) == len(layers) == 2


def test_each_figure_has_a_colour_of_its_own_in_the_legend(broken):
    figures = ("frequency", "p10", "p10-corrected", "p21", "p32", "spacing", "thickness")
    painters = [track("rqd"), *(track("intensity", figure=figure) for figure in figures)]
    well = WellSnapshot.of_session(broken, {})
    assert len({painter.legend(well, VIEW).entries[0][1].name() for painter in painters}) == 8
