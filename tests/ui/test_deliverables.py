"""The tadpole and density tracks, the core, and what the File menu makes of them."""

from dataclasses import replace
from xml.etree import ElementTree

import lasio
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QImage
from session.making import set_frame
from ui import wells
from ui.driver import choosing, enter
from ui.test_layouts import choose_on_header

from dipline.errors import DiplineError
from dipline.geometry.orientation import Orientation
from dipline.picks import Picks
from dipline.picks.groupings import DipZone
from dipline.plotting.tracks import tadpoles
from dipline.structure.density import FractureDensity
from dipline.ui.commands import deliverables
from dipline.ui.widgets import DropDown
from dipline.well_header import WellHeader

FAULT = (0xD5, 0x5E, 0x00)


@pytest.fixture
def faulted(opened):
    """The log's planes as hand-made faults, with the first two in view."""
    for plane in wells.PLANES:
        opened.view_model.review.add(wells.trace_of(*plane), opened.session.pick_class("fault"))
    opened.session.select()
    opened.view_model.viewport.jump_to(1000.3)
    opened.settle()
    return opened


def pixels_of(widget):
    picture = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(picture.constBits(), int).reshape(picture.height(), -1, 4)[..., :3]


def coloured(pixels):
    """The faults' orange, light or dark, and no grey."""
    return pixels[..., 0] - pixels[..., 2] > 50


def orient(app, orientation):
    set_frame(app.session, replace(app.session.geometry, orientation=orientation))
    app.settle()


def head(track, depth_m, dip_deg):
    return QPointF(track.scale.x_of(dip_deg), track.scale.y_of(depth_m)).toPoint()


@pytest.mark.parametrize("most_smooth", [70, 0])
def test_tadpoles_point_down_dip_and_are_true_only_when_oriented(faulted, monkeypatch, most_smooth):
    monkeypatch.setattr(tadpoles, "_MOST_SMOOTH", most_smooth)
    track = faulted.well_view.tracks.tadpoles
    header, (depth_m, dip_deg, azimuth_deg) = faulted.well_view.tracks.headers[3], wells.PLANES[0]

    def tail_deg():
        at = head(track, depth_m, dip_deg)
        down, right = np.nonzero(coloured(pixels_of(track))[at.y() - 15 : at.y() + 16, at.x() - 15 : at.x() + 16])
        far = np.hypot(down - 15, right - 15) > 5.5
        assert (~far).sum() > 15
        return np.degrees(np.arctan2(right[far].mean() - 15, 15 - down[far].mean()))

    assert header.heading().title == "Apparent dip" and tail_deg() == pytest.approx(azimuth_deg, abs=12)
    orient(faulted, Orientation("north", "magnetic", 90.0, vertical=True))
    assert header.heading().title == "True dip" and track.north_note == "↑ True N"
    assert tail_deg() == pytest.approx(azimuth_deg + 90, abs=12)
    faulted.view_model.hide_picks(True)
    assert not coloured(pixels_of(track)).any()


def test_a_proposal_is_hollow_until_it_is_accepted_and_a_click_selects_it(picked):
    track, session = picked.well_view.tracks.tadpoles, picked.session
    picked.show(1000.7)
    at = head(track, session.rows.depth_m[0], session.rows.apparent_dip_deg[0])
    picked.click_at(at + QPoint(40, 0), track)
    assert not len(session.selected)
    assert pixels_of(track)[at.y(), at.x()] == pytest.approx(track.palette().base().color().getRgb()[:3], abs=40)
    picked.click_at(at + QPoint(2, 1), track)
    assert session.current_row == 0
    picked.view_model.review.reclassify(session.pick_class("fault"))
    assert pixels_of(track)[at.y(), at.x()] == pytest.approx(FAULT, abs=30)


def test_removing_structural_dip_moves_only_the_tadpoles_in_a_zone(faulted):
    orient(faulted, Orientation("north", vertical=True))
    track, session = faulted.well_view.tracks.tadpoles, faulted.session
    session.do(session.interpretation.changing("Zone", zones=(DipZone(1000, 1001, 25, 40),)))
    header = faulted.well_view.tracks.headers[3]
    choose_on_header(faulted, 3, "Remove each zone's structural dip")
    assert header.heading().title == "Untilted" and track.shown().tadpoles.dip_deg[:2] == pytest.approx([10, 50])
    choose_on_header(faulted, 3, "Remove each zone's structural dip")
    assert header.heading().title == "True dip" and track.north_note == "↑ Logged N"
    assert track.shown().tadpoles.dip_deg[:2] == pytest.approx([35, 50])


def test_the_density_track_follows_review_edits_and_its_window(faulted):
    faulted.menu("density")
    view_model, track = faulted.view_model, faulted.well_view.tracks.headers[4].track

    def curves():
        return track.track_painter.curves(view_model.snapshot(), track.transform)

    def p10_at(depth_m):
        return curves().p10[round(view_model.viewport.y_of(depth_m))]

    assert np.isnan(curves()).all() and not coloured(pixels_of(track)).any()
    view_model.review.mark_interval(1000, 1001.5, "reviewed")
    assert (p10_at(1000.7), p10_at(1001)) == pytest.approx((1, 2), abs=0.01) and np.isnan(p10_at(1001.6))
    faulted.wait_until(lambda: track.heading().marks[-1].label == "4")
    assert coloured(pixels_of(track)).any()
    choose_on_header(faulted, 4, "Count over 0.25 m")
    assert p10_at(1000.7) == pytest.approx(4)
    view_model.review.judge("reject", faulted.session.rows[:1])
    assert p10_at(1000.7) == 0


def test_density_is_exported_with_nulls_where_it_is_blank(faulted, tmp_path):
    with pytest.raises(DiplineError, match="reviewed"):
        deliverables.export_density(faulted.well_view)
    faulted.view_model.review.mark_interval(1000, 1004, "reviewed")
    faulted.view_model.review.mark_interval(1002.55, 1003.45, "poor image")
    faulted.menu("export_density", choosing(tmp_path / "density.las"))
    las = lasio.read(tmp_path / "density.las")
    at = dict(zip(las.index.round(1), zip(las["P10"], las["P10C"], strict=True), strict=True))
    assert (las.version.VERS.value, las.well.STEP.value, las.well.WELL.value) == (2, 0.1, "Test well")
    assert at[1001.4] == pytest.approx((1, 1 / np.cos(np.radians(50))), abs=1e-4) and at[1003.8] == (0, 0)
    assert np.isnan([at[1003.0], at[1004.4]]).all() and las.params.WIND.value == 1


def test_density_of_a_log_in_feet_is_per_foot_with_tvd(opened, tmp_path):
    geometry = replace(opened.session.geometry, depth_unit="ft", orientation=Orientation(vertical=True))
    picks = Picks.of(np.arange(1000.05, 1007, 0.1), apparent_dip_deg=0.0, class_name="fault")
    density = FractureDensity.of(picks, np.array([[1000.0, 1007]]))
    deliverables.write_density(tmp_path / "density.las", density, 2.0, geometry, WellHeader("A: 1\n~C"))
    las = lasio.read(tmp_path / "density.las")
    assert las.curves.P10.unit == "1/ft" and las["P10"][20] == pytest.approx(3.048) and las.well.WELL.value == "A 1 ~C"
    assert las.depth_m[[0, -1]] == pytest.approx([1000, 1007], abs=0.16) and (las["TVD"] == las.index).all()


def test_the_core_is_seen_from_outside_and_turns_with_the_mouse(faulted):
    view, view_model = faulted.well_view.core, faulted.view_model
    faulted.well_view.docks["Core"].raise_()
    view.true_shape.setChecked(True)
    faulted.show(1001.4)
    view_model.hide_picks(True)

    def dark_line_px(side):
        """How far below the core's middle the dark plane lies, at 0.8 of the radius to one side."""
        core = view.core
        middle_px, column = round(core.top.y() + (1001.4 - core.top_m) * core.px_per_m), core.top.x()
        column = round(column + side * 0.8 * core.radius_px)
        brightness = pixels_of(view)[middle_px - 100 : middle_px + 101, column - 1 : column + 2].sum((1, 2))
        return np.convolve(brightness, np.ones(7), "valid").argmin() - 97

    # The plane dips toward 130°. Seen from 220°, that direction is on the viewer's right.
    view.facing_deg = 220.0
    fall_px = 2 * 0.8 * view.core.radius_px * np.tan(np.radians(50)) * np.cos(np.radians(16))
    assert dark_line_px(1) - dark_line_px(-1) == pytest.approx(fall_px, abs=6)
    # Dragging to the right carries the near wall right, and brings round what was on the left.
    faulted.drag(QPoint(10, 100), QPoint(10 + round(np.pi * view.core.radius_px), 100), view)
    assert view.facing_deg == pytest.approx(40, abs=1) and not len(faulted.session.selected)
    assert dark_line_px(1) - dark_line_px(-1) == pytest.approx(-fall_px, abs=6)
    core = view.core
    on_line = QPointF(core.top.x() + 0.8 * core.radius_px, core.top.y() + (1001.4 - core.top_m) * core.px_per_m)
    on_line = on_line.toPoint() + QPoint(0, int(dark_line_px(1)))
    view_model.hide_picks(False)
    faulted.click_at(on_line, view)
    assert faulted.session.current_row == 1 and pixels_of(view).shape[1] == view.width()


def test_a_hidden_core_does_no_work(faulted, monkeypatch):
    view, painted = faulted.well_view.core, []
    monkeypatch.setattr(view, "_rows_on", lambda core: painted.append(core) or np.arange(0))
    faulted.show(1003)
    assert not painted
    faulted.well_view.docks["Core"].raise_()
    faulted.wait_until(lambda: painted)


def test_a_view_is_saved_as_png_and_as_svg(faulted, tmp_path):
    def as_svg(form):
        form.findChildren(DropDown)[1].value = ".svg"
        enter(form)

    tracks = faulted.well_view.tracks
    faulted.menu("export_picture", enter, choosing(tmp_path / "view.png"))
    picture, at = Image.open(tmp_path / "view.png"), tracks.tadpoles.mapTo(tracks, head(tracks.tadpoles, 1000.6, 35))
    assert picture.size == (2 * tracks.width(), 2 * tracks.height())
    assert picture.getpixel((2 * at.x(), 2 * at.y()))[:3] == FAULT
    faulted.menu("export_picture", as_svg, choosing(tmp_path / "view.svg"))
    drawing = ElementTree.parse(tmp_path / "view.svg").getroot()
    assert "Apparent dip" in "".join(drawing.itertext()) and drawing.findall(".//{*}image")
    # The traces, which run past the screen, are cut off where their track lies.
    corner = tracks.picks.mapTo(tracks, QPoint())
    clips = [path.get("d") for path in drawing.findall(".//{*}clipPath/{*}path")]
    left, top = corner.x(), corner.y()
    assert any(
        clip.startswith(f"M{left},{top} L{left + int(tracks.picks.transform.width_px)},{top} ") for clip in clips
    )
    with pytest.raises(DiplineError, match=r"\.png or \.svg"):
        deliverables.save_picture(faulted.view_model, tracks, tmp_path / "view.jpg")


def test_marking_the_whole_log_reviewed_keeps_poor_image(opened):
    opened.view_model.review.mark_interval(1002.0, 1003.0, "poor image")
    opened.keys("Ctrl+Shift+A", "R")
    assert opened.session.placed.poor_m.ravel() == pytest.approx([1002, 1003])
    assert opened.session.placed.reviewed_m.ravel() == pytest.approx([1000, 1002, 1003, 1007], abs=0.01)
