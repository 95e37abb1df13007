"""The stereonet, the plan and the columns of several holes, worked by mouse."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView
from structure.networks import Family, angle_between_deg, drill, network
from ui.driver import LEFT, PATIENCE_S, PLAIN, click, clicking, enter, filling

from dipline.geometry.orientation import Orientation
from dipline.picks import Picks
from dipline.picks.logged_intervals import LoggedInterval
from dipline.plotting.holes.plan_names import NamePlacer
from dipline.plotting.holes.series import pooled_series
from dipline.structure.pooled.norths import NorthChoice
from dipline.ui.holes import HolesPlan, HolesSideBySide, HolesStereonet
from dipline.ui.tasks import Tasks

FLAT, STEEP = Family(15, 120, 100, 1.0), Family(62, 290, 100, 1.0)
ROCK = network([FLAT, STEEP], 300, np.random.default_rng(0))
WELLS = [drill(ROCK, "=A1", 0, 0, 60), drill(ROCK, "B", 45, 110, 80, (100, 50, 20))]


class Shown:
    """One of the widgets on screen, with what it has sent."""

    def __init__(self, kind, wells, sets=()):
        self.tasks = Tasks(None)
        self.view = kind(self.tasks)
        self.canvas, self.sent = self.view.canvas, []
        self.view.pick_chosen.connect(lambda *pick: self.sent.append(pick))
        self.view.hole_chosen.connect(self.sent.append)
        self.view.set_wells(wells, sets)
        self.view.resize(1300, 660)
        self.view.show()
        self.settle()

    def settle(self):
        for _ in range(PATIENCE_S * 200):
            QTest.qWait(5)
            if self.view.settled and self.tasks.idle:
                return
        raise AssertionError("The view never settled.")

    def answering(self, act, answer):
        """Do something that opens a dialog, at once or after a task, and answer that."""
        answered, timer = [], QTimer(interval=5)

        def look():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                try:
                    answered.append(answer(dialog))
                finally:
                    if dialog.isVisible():
                        dialog.reject()

        timer.timeout.connect(look)
        timer.start()
        act()
        self.settle()
        timer.stop()
        (result,) = answered
        return result

    def click_at(self, x, y):
        QTest.mouseClick(self.canvas, LEFT, pos=QPoint(round(x), round(y)))

    def drag(self, points):
        first, *rest = (QPoint(round(x), round(y)) for x, y in points)
        QTest.mousePress(self.canvas, LEFT, pos=first)
        for point in rest:
            QTest.mouseMove(self.canvas, point)
        QTest.mouseRelease(self.canvas, LEFT, pos=rest[-1])

    def wheel(self, x, y, notches, keys=PLAIN):
        at, turn = QPointF(x, y), QPoint(0, 120 * notches)
        event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(self.canvas, event)
        self.settle()


@pytest.fixture
def show(qapp):
    shown = []
    yield lambda *arguments: shown.append(Shown(*arguments)) or shown[-1]
    for each in shown:
        each.view.close()
        each.tasks.stop()


def test_a_click_on_a_pole_sends_its_pick_also_after_filtering(show):
    lone = Picks.of(5.0, id=2**40, true_dip_deg=80, true_azimuth_deg=180, apparent_dip_deg=60, class_name="fault")
    net = show(HolesStereonet, [WELLS[0], replace(WELLS[1], picks=Picks.join([lone, WELLS[1].picks]))])
    net.view.holes.tick_only([1])
    net.settle()
    assert f"{len(WELLS[1].picks) + 1} poles from 1 hole" in net.canvas.figure.title
    places = net.canvas.clickable.places
    northmost = places[places[:, 1].argmin()]
    net.click_at(*northmost)
    assert net.sent == [(1, 2**40)]
    assert net.canvas.describe(QPointF(*northmost)) == "B, 5.00 m: fault, 80°/180° from true north"
    net.view.classes.tick_only([1])
    net.settle()
    assert len(net.canvas.clickable.ids) == 1
    net.view.set_wells(WELLS[:1])
    net.click_at(*northmost)  # on the old picture
    assert len(net.sent) == 1


def test_sets_are_drawn_suggested_edited_removed_and_saved(show, tmp_path):
    net, changes = show(HolesStereonet, WELLS), []
    net.view.sets_changed.connect(changes.append)
    steep = net.canvas.clickable.places[np.concatenate([well.picks.true_dip_deg > 40 for well in WELLS])]
    (left, top), (right, bottom) = steep.min(0) - 2, steep.max(0) + 2
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    net.answering(lambda: net.drag(corners), filling("=Joints"))
    assert angle_between_deg(changes[-1][0], STEEP) < 3
    click(net.view, "Suggest")
    net.settle()
    joints, flat = changes[-1]
    assert (joints.name, flat.name) == ("=Joints", "Set 1")
    assert angle_between_deg(flat, FLAT) < 3

    def by_hole(dialog):
        model = dialog.findChild(QTableView).model()
        return [model.index(row, 1).data() for row in range(model.rowCount())]

    assert net.answering(lambda: click(net.view, "By hole"), by_hole) == ["All holes", "=A1", "B"] * 2
    net.view.save_table(tmp_path / "sets.csv")
    net.settle()
    rows = list(csv.DictReader((tmp_path / "sets.csv").read_text().splitlines()))
    assert [(row["set"], row["well"]) for row in rows[1:3]] == [("Set 1", ""), ("'=Joints", "'=A1")]
    assert int(rows[0]["fractures"]) == len(steep)
    assert float(rows[0]["spacing_low_m"]) < STEEP.spacing_m < float(rows[0]["spacing_high_m"])

    second_row = net.canvas.clickable.regions[1].shape.boundingRect().center()
    net.click_at(second_row.x(), second_row.y())
    net.answering(lambda: click(net.view, "Edit"), filling("Sheeting", "10"))
    assert changes[-1] == (joints, replace(flat, name="Sheeting", dip_deg=10))
    net.answering(lambda: click(net.view, "Remove"), clicking("Remove"))
    assert changes[-1] == (joints,)
    net.answering(lambda: click(net.view, "Add"), enter)
    assert len(changes[-1]) == 2
    click(net.view, "Undo")
    click(net.view, "Undo")
    assert changes[-1] == net.view.sets == (joints, replace(flat, name="Sheeting", dip_deg=10))


def test_the_user_brings_in_another_north(show):
    net, choices = show(HolesStereonet, [WELLS[0], drill(ROCK, "M", 45, 110, 80, north="magnetic")]), []
    net.view.north_changed.connect(choices.append)
    assert net.canvas.figure.cautions == ["Left out, azimuths from magnetic north: M."]
    net.answering(lambda: click(net.view, "Norths"), filling("", "-3,5"))
    assert choices == [NorthChoice("true", {"magnetic": -3.5})]
    assert net.canvas.figure.cautions == ["Turned by -3.5° from magnetic north: M."]


def test_the_plan_has_north_up_at_one_scale_and_zooms_about_the_mouse(show):
    plan = show(HolesPlan, WELLS)
    first, second = plan.canvas.clickable.places[:2]
    right, down = second - first
    assert right == pytest.approx(-2 * down)
    assert right > 0
    plan.wheel(*second, 2)
    assert plan.canvas.clickable.places[1] == pytest.approx(second)
    assert plan.canvas.clickable.places[0] == pytest.approx(second + (first - second) * 1.25**2)
    plan.drag([(300, 300), (340, 310)])
    plan.settle()
    plan.click_at(second[0] + 40, second[1] + 10)
    assert plan.sent == [1]


def test_names_of_crowded_collars_cover_none_and_cannot_be_mistaken():
    collars = np.array([(200.0, 220), (211, 212), (190, 203), (200, 211), (400, 100)])
    placer = NamePlacer(collars, QRectF(0, 0, 600, 400), line=13)
    places = [placer.place(index, 32, clear=0, below_first=False) for index in range(len(collars))]
    for index, (box, leader) in enumerate(places):
        assert not any(box.contains(*collar) for collar in collars)
        assert sum(box.intersects(other.box) for other in places) == 1
        if leader is None:
            assert np.linalg.norm(collars - box.center().toTuple(), axis=1).argmin() == index
        else:
            assert leader.p1() == QPointF(*collars[index])
    assert places[3].leader is not None  # it lies among the others
    assert places[4].leader is None


def test_a_class_has_the_symbol_that_it_has_in_its_hole(show):
    faulted = replace(WELLS[0], picks=WELLS[0].picks.changed(class_name="fault"))
    in_hole = [each.name for each in faulted.classes].index("fault")
    assert in_hole > 0
    [in_columns] = show(HolesSideBySide, [faulted]).canvas.figure.legend
    [on_net] = pooled_series(show(HolesStereonet, [faulted]).view.selection, "class", ())
    assert in_columns.symbol == on_net.symbol == in_hole


def test_a_double_click_fits_one_hole_among_longer_ones(show):
    columns = show(HolesSideBySide, WELLS)
    corner = columns.canvas.clickable.body.bottomLeft().toPoint()
    QTest.mouseDClick(columns.canvas, LEFT, pos=corner + QPoint(5, -5))
    assert (columns.view.view.top_m, columns.view.view.bottom_m) == pytest.approx((0, 60), abs=0.02)


def test_holes_side_by_side_scroll_zoom_and_send_their_picks(show):
    columns = show(HolesSideBySide, [drill(ROCK, f"H{n}", 60, 110, 80, (0, 0, n)) for n in range(30)])
    view = columns.view
    view.across.setValue(view.across.maximum())
    view.axis.value = "elevation"
    view.axis.activated.emit(1)
    columns.settle()
    assert (view.view.top_m, view.view.bottom_m) == pytest.approx((-29, 40), abs=0.01)
    body = columns.canvas.clickable.body
    columns.wheel(500, body.top(), 3, Qt.KeyboardModifier.ControlModifier)
    assert view.view.bottom_m == pytest.approx(-29 + 69 / 1.3**3, abs=0.01)
    columns.wheel(500, 300, -1)
    assert view.view.top_m > -28
    targets = columns.canvas.clickable
    (well_index, pick_id), (x, y) = targets.ids[-1], targets.places[-1]
    picks = drill(ROCK, "", 60, 110, 80, (0, 0, 29)).picks
    level_m = view.view.top_m + (y - body.top()) / body.height() * (view.view.bottom_m - view.view.top_m)
    assert level_m == pytest.approx(picks.depth_m[picks.id == pick_id][0] / 2 - 29)
    columns.click_at(x, y)
    columns.click_at(x, body.top() - 20)
    assert columns.sent == [(29, pick_id), 29]
    assert well_index == 29


@pytest.mark.parametrize("kind", [HolesStereonet, HolesPlan, HolesSideBySide])
def test_each_view_takes_any_holes_survives_cancelling_and_saves_a_picture(show, kind, tmp_path):
    shown = show(kind, [])
    assert isinstance(shown.canvas.figure.plot, str)
    well = WELLS[1]
    apparent = well.picks.changed(true_dip_deg=np.nan, apparent_azimuth_deg=10.0)
    unoriented = replace(well, picks=apparent, geometry=replace(well.geometry, orientation=Orientation()))
    described = (LoggedInterval("lithology", 0, 30, "granite"), LoggedInterval("top", 30, 30, "<b>Base"))
    crowded = drill(network([Family(20, 0, 20, 0.01)], 60, np.random.default_rng(0)), "Crowded", 0, 0, 60)
    wells = [unoriented, replace(well, picks=Picks.of()), replace(well, intervals=described), crowded]
    shown.view.set_wells(wells, (FLAT.as_set(),))
    shown.tasks.cancel_all()
    shown.settle()
    assert len(shown.canvas.clickable.ids)
    for name in ("view.png", "view.svg"):
        shown.view.save_picture(tmp_path / name)
    shown.settle()
    assert QImage(str(tmp_path / "view.png")).size() == shown.canvas.size() * 2
    assert shown.canvas.figure.title in (tmp_path / "view.svg").read_text(encoding="utf-8")
