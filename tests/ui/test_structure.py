from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QWidget
from session.making import set_frame
from structure.fabrics import VERTICAL, fisher_poles, planes, straight_hole
from ui.driver import LEFT, PLAIN, click, clicking, enter, filling, retype

from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import direction, plane_angles
from dipline.picks import Origin, Picks, Status, WallFeature
from dipline.picks.classes import STANDARD_CLASSES
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.placing import as_reference
from dipline.plotting.figures.rose import draw_rose
from dipline.plotting.figures.series import class_series
from dipline.plotting.figures.stereonet import Stereonet, draw_stereonet
from dipline.ui.structure.canvas import encloses
from dipline.ui.structure.panel import VIEWS
from dipline.well import Edit
from dipline.well.frames import to_pixels

VIEWS_OF_A_VERTICAL_HOLE = [view for view in VIEWS if view != "Section"]


class Rig:
    """Twenty beds at 20°/090 over 1000 to 1003 m, then two sets of fifteen fractures over 1003 to 1006 m."""

    def __init__(self, app):
        self.app, self.session = app, app.session
        self.panel = app.well_view.structure
        self.dock, self.canvas = self.panel.parentWidget(), self.panel.canvas
        self.dock.raise_()
        self.orient(VERTICAL)
        rng = np.random.default_rng(0)
        poles = np.vstack([fisher_poles(70, 200, 150, 15, rng), fisher_poles(55, 320, 150, 15, rng)])
        beds = planes(np.tile([19, 21], 10), 90, np.linspace(1000.1, 1002.9, 20), class_name="bedding")
        picks = Picks.join([beds, planes(*plane_angles(poles), np.linspace(1003.1, 1005.9, 30))])
        self.picks = as_reference(picks, self.session.geometry).changed(id=self.session.document.new_ids(50))
        self.session.do(Edit("Add", added=to_pixels(self.picks.changed(origin=Origin.DRAWN), self.session.image)))
        self.settle()

    @property
    def text(self):
        figure = self.canvas.figure
        legend = [f"{one.name} {len(one.rows)}" for one in figure.legend]
        message = [figure.plot] if isinstance(figure.plot, str) else []
        return " | ".join([figure.title, *figure.cautions, *legend, *figure.notes, *message])

    def orient(self, orientation):
        set_frame(self.session, replace(self.session.geometry, orientation=orientation))
        self.settle()

    def change(self, **parts):
        self.session.do(self.session.interpretation.changing("Change", **parts))
        self.settle()

    def settle(self):
        self.app.settle()
        self.app.wait_until(lambda: self.panel.settled)
        self.canvas.repaint()

    def click(self, text, *answers):
        self.app.expect(*answers)
        click(self.panel, text)
        self.settle()

    def place(self, pick_id):
        return QPointF(*self.canvas.clickable.places[self.canvas.clickable.ids == pick_id][0]).toPoint()

    def drag(self, points):
        QTest.mousePress(self.canvas, LEFT, PLAIN, points[0])
        for point in points[1:]:
            QTest.mouseMove(self.canvas, point)
        QTest.mouseRelease(self.canvas, LEFT, PLAIN, points[-1])
        self.settle()

    def lasso(self, ids):
        places = self.canvas.clickable.places[np.isin(self.canvas.clickable.ids, ids)]
        (left, top), (right, bottom) = places.min(0).astype(int) - 4, places.max(0).astype(int) + 4
        self.drag([QPoint(left, top), QPoint(right, top), QPoint(right, bottom), QPoint(left, bottom)])

    def click_region(self, index):
        self.app.click_at(self.canvas.clickable.regions[index].shape.boundingRect().center().toPoint(), self.canvas)


@pytest.fixture
def rig(opened):
    return Rig(opened)


def test_the_net_selects_and_shows_the_selection(rig):
    assert "True poles" in rig.text and "bedding 20 | conductive fracture 30" in rig.text
    assert "Mean bedding 20°/090°" in rig.text
    rig.lasso(rig.picks.id[20:35])
    assert rig.session.selected.tolist() == rig.picks.id[20:35].tolist()
    rig.app.click_at(QPoint(2, 2), rig.canvas)
    plain = rig.canvas.grab().toImage()
    last = 35 + int(rig.picks.true_dip_deg[35:].argmax())
    rig.app.click_at(rig.place(rig.picks.id[last]), rig.canvas)
    assert rig.session.selected.tolist() == [rig.picks.id[last]]
    assert rig.app.view_model.viewport.centre_m == pytest.approx(rig.picks.depth_m[last])
    assert rig.canvas.grab().toImage() != plain
    assert all(
        child.focusPolicy() == Qt.FocusPolicy.NoFocus for child in rig.panel.findChildren(QWidget) if child.isVisible()
    )
    rig.app.keys("X")
    rig.settle()
    assert "conductive fracture 29" in rig.text


def test_following_the_view_and_resting_while_hidden(rig):
    rig.click("In view")
    viewport = rig.app.view_model.viewport
    viewport.jump_to(1003 - viewport.length_m)
    rig.settle()
    assert rig.canvas.clickable.ids.tolist() == rig.picks.id[:20][rig.picks.depth_m[:20] >= viewport.top_m].tolist()
    assert rig.app.view_model.display.structure["in_view"] is True
    rig.app.well_view.docks["Picks"].raise_()
    rig.app.settle()
    figure = rig.canvas.figure
    viewport.jump_to(1003)
    QTest.qWait(150)
    rig.app.settle()
    assert rig.canvas.figure is figure
    rig.dock.raise_()
    rig.settle()
    assert "bedding" not in rig.text and "conductive" in rig.text


def test_proposals_are_plotted_only_on_request_and_then_labelled(picked):
    rig = Rig(picked)
    waiting = (rig.session.rows.status == Status.PROPOSED).sum()
    assert waiting and len(rig.canvas.clickable.ids) == 50
    rig.click("Proposals")
    assert len(rig.canvas.clickable.ids) == 50 + waiting
    assert f"With {waiting} undecided proposals" in rig.text


@pytest.mark.parametrize(("north", "name"), [(None, "north as logged"), ("magnetic", "magnetic north")])
def test_every_view_of_true_angles_names_its_north(rig, north, name):
    rig.orient(Orientation("north", north, vertical=True))
    for view in VIEWS_OF_A_VERTICAL_HOLE:
        rig.click(view)
        assert name in rig.text


def test_a_high_angle_hole_gets_a_section_whose_beds_can_be_clicked(rig):
    assert not rig.panel.tabs["Section"].isVisible()
    rig.orient(straight_hole(80, 30, bottom_m=2000))
    rig.click("Section")
    assert "toward 030°, north as logged" in rig.text
    assert set(rig.canvas.clickable.ids) == set(rig.picks.id[rig.picks.group == "bedding"])


def test_true_and_apparent_angles_are_never_mixed(rig):
    rig.orient(straight_hole(0, 0, bottom_m=993, oriented_to="north"))
    assert "30 left out: no true dip" in rig.text
    assert rig.canvas.clickable.ids.tolist() == rig.picks.id[:20].tolist()
    rig.orient(Orientation())
    assert len(rig.canvas.clickable.ids) == 50
    for view in VIEWS_OF_A_VERTICAL_HOLE:
        rig.click(view)
        assert "apparent" in rig.text.lower() and "True" not in rig.text


def test_a_petal_selects_its_picks(rig):
    rig.click("Roses")
    rim = rig.canvas.clickable.places[rig.canvas.clickable.ids == rig.picks.id[0]]
    centre = rig.canvas.clickable.regions[-1].shape.elementAt(0)
    assert rim[2, 0] > centre.x and rim[2, 1] == pytest.approx(centre.y)
    rig.app.click_at(QPoint(int(rim[2, 0]) - 8, int(rim[2, 1]) + 3), rig.canvas)
    assert rig.session.selected.tolist() == rig.picks.id[:20].tolist()


def test_sets_are_suggested_named_removed_and_drawn_round(rig):
    rig.click("Sets")
    rig.click("Suggest")
    found = sorted((one.dip_deg, one.azimuth_deg) for one in rig.session.interpretation.sets)
    assert np.array(found) == pytest.approx(np.array([(55, 320), (70, 200)]), abs=4)
    rig.click_region(0)
    members = rig.session.selected
    assert len(members) == 15

    def name_twice(dialog):
        filling("set 2")(dialog)
        assert "name of its own" in dialog.problem.text()
        filling("<b>NW</b>", "95")(dialog)
        assert "from 0 to 90" in dialog.problem.text()
        retype(dialog.findChildren(QLineEdit)[1], f"{rig.session.interpretation.sets[0].dip_deg}".replace(".", ","))
        enter(dialog)

    rig.click("Edit", name_twice)
    rig.click("Suggest")
    assert [one.name for one in rig.session.interpretation.sets] == ["<b>NW</b>", "Set 2"]
    rig.click_region(0)
    rig.click("Remove")
    assert [one.name for one in rig.session.interpretation.sets] == ["Set 2"]
    rig.session.select()
    rig.click("Add", clicking("OK"))
    assert "Select some fractures" in rig.app.messages[-1]
    rig.lasso(members)
    rig.click("Add", filling("Drawn"))
    assert rig.canvas.clickable.regions[1].ids.tolist() == members.tolist()
    rig.app.keys("Ctrl+Z", "Ctrl+Z")
    assert [one.name for one in rig.session.interpretation.sets] == ["<b>NW</b>", "Set 2"]


def test_a_zone_is_dragged_out_and_its_dip_removed_from_the_view_only(rig):
    rig.click("Zones")
    axis, before = rig.canvas.clickable.depth_axis, rig.session.interpretation.picks
    rig.drag([QPoint(int(axis.rect.right()) - 9, int(axis.y_of(depth_m))) for depth_m in (999.99, 1001, 1003)])
    rig.click("Add", enter)
    (zone,) = rig.session.interpretation.zones
    assert (zone.top_m, zone.bottom_m, zone.dip_deg, zone.azimuth_deg) == pytest.approx((1000, 1003, 20, 90), abs=0.06)
    rig.click("Remove dip")
    rig.click("Stereonet")
    assert rig.app.view_model.removes_dip
    assert "Structural dip removed. | 30 in no zone left out" in rig.text and "Mean bedding 0°" in rig.text
    assert rig.session.interpretation.picks is before
    rig.change(zones=(replace(zone, dip_deg=30),))
    assert "over 5° off" in rig.text and "Mean bedding 10°/270°" in rig.text


def test_the_walkout_runs_down_dip_from_the_deepest_bed(rig):
    rig.click("Walkout")
    hits = rig.canvas.clickable
    assert hits.ids.tolist() == rig.picks.id[:20][::-1].tolist()
    assert (np.diff(hits.places[:, 0]) > 0).all() and np.ptp(hits.places[:, 1]) < 1e-6


def test_stress_and_its_marks(rig):
    marks = WallFeature("breakout", 1001, 1002, 120, 30), WallFeature("induced fracture", 1004, 1005, 210)
    rig.app.view_model.review.add_features(marks)
    rig.click("Stress")
    assert "SHmax 030° ± 0°" in rig.text
    rig.app.click_at(rig.place(1), rig.canvas)
    assert rig.session.selected_feature == marks[1]
    rig.orient(straight_hole(30, 0, bottom_m=2000))
    assert "SHmax" not in rig.text and "2 left out: hole more than 10°" in rig.text


def test_every_view_exports_up_to_date_as_vectors(rig):
    rig.change(sets=(FractureSet("A & B", "#56b4e9", 70, 200, 20),), zones=(DipZone(1000, 1003, 20, 90),))
    rig.app.view_model.review.add_features([WallFeature("breakout", 1001, 1002, 120, 30)])
    words = ["True poles", "True strike", "A &amp; B", "Walkout", "20°/090°", "SHmax", "leans less"]
    for view, word in zip(VIEWS, words, strict=True):
        rig.panel.switch(view=view)
        buffer, svg = QBuffer(), QSvgGenerator()
        svg.setOutputDevice(buffer)
        with QPainter(svg) as painter:
            rig.panel.picture_widget().render(painter, QPoint())
        assert word in buffer.data().toStdString()


def test_a_choice_that_is_gone_falls_back(rig):
    rig.panel.switch(view="Gone", show="class:gone")
    rig.settle()
    assert len(rig.canvas.clickable.ids) == 50


def drawn(draw):
    image = QImage(400, 400, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        frame = draw(painter, QRectF(image.rect()))
    return lambda east, north: image.pixelColor(
        round(frame.x + east * frame.scale), round(frame.y - north * frame.scale)
    )


@pytest.mark.parametrize("count", [1, 5000])
def test_poles_and_the_blind_zone_lie_where_the_formulas_say(qapp, count):
    """A plane dipping 60° east has its pole at √2·sin 30° to the west. A level hole going east is blind N–S."""
    series = class_series(planes(np.full(count, 60), 90), STANDARD_CLASSES, "true")
    at = drawn(
        lambda painter, rect: draw_stereonet(painter, rect, Stereonet(series, "true", hole=direction([90], [90])))
    )
    assert at(-(0.5**0.5), 0).hue() == pytest.approx(QColor(series[0].colour).hue(), abs=4)
    assert at(0.5, 0.1) == QColor("white") != at(0.1, 0.5)


def test_petals_point_along_strike_or_dip(qapp):
    series = class_series(planes([60], 35), STANDARD_CLASSES, "true")
    for kind, filled in (("strike", {125, 305}), ("dip azimuth", {35})):
        at = drawn(lambda painter, rect, kind=kind: draw_rose(painter, rect, series, kind, "true"))
        colours = {azimuth: at(*0.9 * direction(90, azimuth)[1::-1]) for azimuth in range(5, 360, 10)}
        assert {azimuth for azimuth, colour in colours.items() if colour == QColor(series[0].colour)} == filled


def test_picks_of_an_unlisted_class_are_still_plotted():
    (series,) = class_series(planes([60, 50], 35, class_name="vug"), STANDARD_CLASSES, "true")
    assert (series.name, len(series.rows)) == ("other", 2)


def test_a_lasso_drawn_round_twice_keeps_its_catch():
    turn = np.linspace(0, 4 * np.pi, 80)
    points = np.random.default_rng(0).uniform(-2, 2, (500, 2))
    points = points[np.abs(np.hypot(*points.T) - 1) > 0.02]
    assert (encloses(np.column_stack([np.cos(turn), np.sin(turn)]), points) == (np.hypot(*points.T) < 1)).all()
