"""Changing the log's layout in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar
from ui import wells
from ui.driver import choosing, click, enter, retype
from ui.test_view import colours_of

from dipline.layout import LogTemplate, TrackSpec
from dipline.layout.files import read_template
from dipline.plotting.tracks.kinds import TRACK_KINDS
from dipline.project import ProjectFile, read_project
from dipline.session.document import Document
from dipline.ui.layout.settings_dialog import TrackSettingsDialog
from dipline.ui.tracks import painted_strips
from dipline.ui.tracks.widths import shared_widths_px

REVIEW = ["depth", "image", "image", "tadpoles"]


def choose_on_header(app, place, *texts, answers=()):
    """Click the header at a place from the left, and choose from its menu and then from any submenu."""
    app.expect(*answers)
    QTest.mouseClick(app.well_view.tracks.headers[place], Qt.MouseButton.LeftButton)
    menu = popup = QApplication.activePopupWidget()
    for text in texts:
        (action,) = [each for each in menu.actions() if each.text() == text]
        menu = action.menu()
    popup.hide()
    action.trigger()
    app.settle()


def kinds(app):
    """Those of the tracks on screen, from left to right."""
    headers = sorted(app.well_view.tracks.headers, key=lambda header: header.x())
    assert all(header.isVisible() and header.track.isVisible() for header in headers)
    return [app.view_model.layout.template.tracks[header.track.number].kind for header in headers]


def widths_px(app):
    return [header.track.width() for header in app.well_view.tracks.headers]


def drag_to(app, widget, start, other, end):
    app.drag(start, widget.mapFromGlobal(other.mapToGlobal(end)), widget)


def test_tracks_are_resized_moved_added_and_removed_by_dragging_and_it_all_undoes_after_reopening(opened):
    tracks, middle = opened.well_view.tracks, QPoint(30, 10)
    opened.view_model.review.add(wells.trace_of(*wells.PLANES[0]))
    opened.settle()
    score, rows, before_px = opened.view_model.score.live, opened.session.rows, widths_px(opened)
    opened.session.document.set_record(last_edited="2020-01-01T00:00:00+00:00")

    edge = QPoint(tracks.headers[2].width() - 2, 10)
    opened.drag(edge, edge - QPoint(100, 0), tracks.headers[2])
    assert np.subtract(widths_px(opened), before_px) == pytest.approx([0, 0, -100, 100], abs=1)
    drag_to(opened, tracks.headers[3], middle, tracks.headers[1], QPoint(9, 200))
    assert kinds(opened) == ["depth", "tadpoles", "image", "image"]
    opened.menu("palette")
    drag_to(opened, opened.well_view.track_palette.buttons["rose"], middle, tracks.headers[3], QPoint(5, 200))
    opened.click_at(middle, opened.well_view.track_palette.buttons["rqd"])
    assert kinds(opened) == ["depth", "tadpoles", "image", "rose", "image", "rqd"]
    for place in (4, 2):  # the first has the picks, and stays
        drag_to(opened, tracks.headers[place], middle, opened.well_view.pick_panel, QPoint(50, 50))
    assert kinds(opened) == ["depth", "tadpoles", "rose", "image", "rqd"]

    assert opened.view_model.score.live is score and opened.session.rows is rows and len(opened.session.selected)
    path, last_px = opened.view_model.project_path, widths_px(opened)
    opened.keys("Ctrl+W")
    assert read_project(path).record.last_edited.startswith("2020")
    opened.open(path)
    assert widths_px(opened) == pytest.approx(last_px, abs=2)
    opened.keys(*["Ctrl+Z"] * 5)
    assert kinds(opened) == REVIEW and opened.session.interpretation.layout is None and len(opened.session.rows) == 1
    opened.keys("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert kinds(opened) == ["depth", "tadpoles", "image", "image"]


def test_escape_drops_a_drag_and_a_way_of_looking_is_saved_but_costs_no_redo(opened):
    header, before_px = opened.well_view.tracks.headers[2], widths_px(opened)
    QTest.mousePress(header, Qt.MouseButton.LeftButton, pos=QPoint(2, 10))
    QTest.mouseMove(header, QPoint(80, 10))
    assert widths_px(opened) != before_px
    opened.keys("Esc")
    QTest.mouseRelease(header, Qt.MouseButton.LeftButton, pos=QPoint(80, 10))
    assert widths_px(opened) == before_px and not opened.session.document.can_undo

    opened.view_model.review.add(wells.trace_of(*wells.PLANES[0]))
    opened.keys("Ctrl+Z", "D", "Ctrl+Shift+Z")
    assert len(opened.session.rows) == 1
    assert read_project(opened.view_model.project_path).interpretation.layout.tracks[2].settings == {"with_picks": True}


def test_tracks_are_arranged_by_key_and_curves_are_chosen_in_a_dialog(opened):
    def arrange(dialog):
        next(each for each in dialog.add_menu.actions() if each.text() == "Curves").trigger()
        for text in ("Move &right", "&Wider"):
            click(dialog, text)
        QTest.keyClick(dialog.listing, Qt.Key.Key_End)
        click(dialog, "Re&move")
        click(dialog, "Close")

    opened.keys("Ctrl+Shift+L", answers=[arrange])
    assert kinds(opened) == ["depth", "image", "curves", "image"]

    def add_a_curve(dialog):
        click(dialog, "Add")
        editors = dialog.editors["curves"].rows[1][1]
        editors["name"].value, editors["scale"].value = "image mean", "log"
        retype(editors["left"], "two")
        click(dialog, "OK")
        assert "Left: 'two' is not a number" in dialog.problem.text()
        retype(editors["left"], "0.2")
        click(dialog, "OK")

    choose_on_header(opened, 2, "Settings…", answers=[add_a_curve])
    curves = [{"name": "gamma"}, {"name": "image mean", "left": 0.2, "scale": "log"}]
    assert opened.session.interpretation.layout.tracks[2] == TrackSpec("curves", 25, {"curves": curves})


def test_every_kind_of_track_is_hosted_and_its_dialog_left_alone_changes_nothing(opened):
    opened.view_model.review.add(wells.trace_of(*wells.PLANES[0]))
    every = tuple(TrackSpec(kind, described.width_mm) for kind, described in TRACK_KINDS.items())
    for tracks in (every, read_template("geotechnical").tracks, read_template("reservoir").tracks):
        opened.view_model.edit_layout("Choose a layout", LogTemplate("test", tracks))
        opened.well_view.tracks.grab()
        layout = opened.view_model.layout
        for number in range(len(tracks)):
            dialog = TrackSettingsDialog(opened.well_view, opened.view_model, number)
            assert dialog.template() == layout.with_settings([number])
            dialog.deleteLater()


def test_a_template_goes_to_a_well_that_lacks_an_image_and_a_curve_and_says_so(app, log, tmp_path):
    app.open(wells.write_log(tmp_path / "two.las", second_image=True), enter)
    app.menu("add_image", enter)
    app.menu("curve")
    choose_on_header(app, 1, "Show only", "GR")
    choose_on_header(app, 2, "Add a track on its right", "Image")
    choose_on_header(app, 3, "Draw the picks")
    titles = [header.heading().title for header in app.well_view.tracks.headers[2:5]]
    assert titles == ["AMP · static", "IMG · static", "IMG · dynamic"]

    app.keys("P")
    app.view_model.viewport.zoom_to(0.0025)
    app.show(wells.PLANES[0][0])
    other = app.well_view.tracks.headers[4].track
    for azimuth_deg in (30, 150, 270):
        depth_m = wells.trace_of(*wells.PLANES[0]) @ (
            1,
            np.cos(np.radians(azimuth_deg)),
            np.sin(np.radians(azimuth_deg)),
        )
        app.click_at(other.transform.point_of(azimuth_deg, depth_m).toPoint(), other)
    app.keys("Return")
    assert other is not app.track and app.session.rows.apparent_dip_deg == pytest.approx([wells.PLANES[0][1]], abs=2)

    path = tmp_path / "site.toml"
    app.menu("save_template", choosing(path))
    path.write_text(path.read_text().replace('"GR"', '"SP"'))
    app.open(log, enter)
    app.menu("open_template", choosing(path))
    said = app.well_view.notices["layout"].accessibleName()
    assert "no SP curve" in said and "no second image" in said and kinds(app) == REVIEW
    path.write_text(path.read_text().replace("tadpoles", "frogs"))
    app.menu("open_template", choosing(path), enter)
    assert "(frogs)" in app.messages[-1] and app.view_model.layout.template.tracks[-1].kind == "tadpoles"


def test_what_was_painted_while_scrolling_is_what_a_fresh_start_paints(opened):
    for plane in wells.PLANES:
        opened.view_model.review.add(wells.trace_of(*plane))
    opened.session.select()
    specs = tuple(TrackSpec(kind, 30) for kind in ("depth", "curves", "image", "image", "labels", "rose"))
    opened.view_model.edit_layout("Choose a layout", LogTemplate("test", specs))
    tracks, viewport = opened.well_view.tracks, opened.view_model.viewport
    viewport.zoom_to(0.00237)  # at a round scale, ticks lie on the very edges of pixels and may fall either way
    for by_px in [47.3] * 8 + [-61.0] * 3:
        viewport.jump_to(viewport.depth_at(by_px))
        tracks.grab()
    tracks.settle()
    scrolled = [colours_of(header.track) for header in tracks.headers]
    for by in (45, 0):  # another seam makes every track start afresh
        opened.view_model.change_display(seam_deg=by)
        fresh = [colours_of(header.track) for header in tracks.headers]
    for kept, new in zip(scrolled, fresh, strict=True):
        assert (np.abs(kept - new).max(2) > 40).mean() < 0.001


def test_a_track_beside_the_image_follows_an_edit_by_itself(opened, monkeypatch):
    specs = tuple(TrackSpec(kind, 30) for kind in ("depth", "image", "labels"))
    opened.view_model.edit_layout("Choose a layout", LogTemplate("test", specs))
    opened.well_view.tracks.settle()
    opened.settle()
    labels, painted_counts = opened.well_view.tracks.headers[-1].track, []
    monkeypatch.setattr(labels, "draw", lambda _: painted_counts.append(len(opened.session.rows)))
    opened.view_model.review.add(wells.trace_of(*wells.PLANES[0]))
    opened.wait_until(lambda: 1 in painted_counts)


def test_a_track_that_is_stretched_in_a_busy_zoom_keeps_its_depths_and_is_painted_again_at_rest(opened, monkeypatch):
    monkeypatch.setattr(painted_strips, "_ZOOM_PAINTING_S", 0)  # no frame has time
    for plane in wells.PLANES:
        opened.view_model.review.add(wells.trace_of(*plane))
    opened.session.select()
    specs = tuple(TrackSpec(kind, 30) for kind in ("depth", "image", "rose"))
    opened.view_model.edit_layout("Choose a layout", LogTemplate("test", specs))
    tracks, viewport = opened.well_view.tracks, opened.view_model.viewport
    viewport.zoom_to(0.002)
    viewport.jump_to(wells.TOP_M)

    def pictures():
        return [colours_of(header.track) for header in tracks.headers]

    *_, rose_before = pictures()
    viewport.zoom_by_wheel(0.5, about_y_px=0)
    depth, image, rose = pictures()
    assert (rose[::2] == rose_before[: len(rose[::2])]).all()
    tracks.settle()
    settled = pictures()
    assert (settled[0] == depth).all() and (settled[1] == image).all() and (settled[2] != rose).any()


def test_a_view_stored_with_switches_becomes_a_layout_and_a_damaged_layout_gives_way(opened):
    path = opened.view_model.project_path
    opened.keys("Ctrl+W")
    document = Document(ProjectFile(path))
    look = {"dynamic": False, "colour_map": "grey", "contrast": [0.2, 0.7], "window_m": 1.0, "fill_gaps": False}
    display = {"images": {"clean": 0, "picks": 0}, "looks": {"clean": look, "picks": look}, "curve": "GR"}
    display |= {"clean_track": False, "tadpoles": False, "density": True, "density_window_m": 2.0}
    document.set_record(view=document.record.view | {"display": display})
    document.close()
    for _ in range(2):
        opened.keys("Ctrl+W")
        opened.open(path)
        style, layout = opened.view_model.image_style, opened.view_model.layout
        assert kinds(opened) == ["depth", "curves", "image", "density"] and not opened.session.document.can_undo
        assert (style.dynamic, style.colour_map, style.contrast, layout.density_window_m) == (
            False,
            "grey",
            (0.2, 0.7),
            2,
        )

    opened.session.keep_layout(replace(layout.template, tracks=(TrackSpec("sonar", 20),)))
    opened.keys("Ctrl+W")
    opened.open(path)
    assert kinds(opened) == REVIEW and "(sonar)" in opened.well_view.notices["layout"].accessibleName()


def test_widths_fill_the_room_in_proportion_and_none_falls_below_its_least():
    random = np.random.default_rng(0)
    for _ in range(200):
        count = random.integers(1, 15)
        widths_mm, least_px = random.uniform(3, 100, count), random.integers(20, 80, count)
        total_px = int(random.integers(300, 2000))
        shared_px = np.array(shared_widths_px(total_px, widths_mm, least_px))
        assert shared_px.sum() == total_px
        if least_px.sum() < total_px:
            free = shared_px > least_px + 1
            assert (shared_px >= least_px - 1).all()
            assert shared_px[free] == pytest.approx(
                widths_mm[free] * shared_px[free].sum() / widths_mm[free].sum(), abs=2
            )


def test_the_panels_come_back_with_their_tabs_as_they_were(opened):
    def shown_tabs():
        opened.settle()
        bars = opened.well_view.findChildren(QTabBar)
        return [(bar.font().pointSizeF(), bar.focusPolicy()) for bar in bars if bar.isVisible()]

    before = shown_tabs()
    for _ in range(4):
        opened.keys("F11")
        opened.settle()
    assert before and shown_tabs() == before
