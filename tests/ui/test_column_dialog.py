import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from dipline.formats.tables import read_pick_table, read_survey, read_wall_features
from dipline.formats.tables.sources import read_tables
from dipline.ui.column_dialog import ColumnDialog
from dipline.ui.table_reading import read_asking
from dipline.ui.tasks import Tasks


class Driver:
    """Works the dialog, and waits for the table to be read again after each step."""

    def __init__(self, qtbot, path, purpose, given):
        self.qtbot, self.path = qtbot, path
        self.tasks = Tasks(QApplication.instance())
        self.dialog = ColumnDialog(None, self.tasks, path, read_tables(path), purpose, given)
        qtbot.addWidget(self.dialog)
        self.dialog.show()
        self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: self.tasks.idle)

    def choose(self, role, name):
        self.dialog.roles[role].setCurrentText(name)
        self.wait()

    def answer(self, topic, words):
        box = self.dialog.questions[topic]
        box.setCurrentIndex(box.findText(words, Qt.MatchFlag.MatchContains))
        self.wait()

    def row(self, at):
        rows = self.dialog.rows
        return [rows.item(at, column).text() for column in range(rows.columnCount())]

    @property
    def can_import(self):
        return self.dialog.import_button.isEnabled()


@pytest.fixture
def opened(qtbot, tmp_path):
    def open_dialog(text, purpose, **given):
        path = tmp_path / "table.csv"
        path.write_text(text)
        return Driver(qtbot, path, purpose, given)

    return open_dialog


def test_unknown_columns_are_mapped_and_nothing_is_guessed(opened):
    user = opened("Lage;Fallen;Richtung;Type\n100,5;30;120;Kluft\n", "picks")
    assert user.dialog.roles["class"].currentData() == "Type"
    for role, name in {"depth": "Lage", "dip": "Fallen", "azimuth": "Richtung"}.items():
        user.choose(role, name)
    assert user.dialog.questions["Depths are in"].currentIndex() == -1
    user.answer("Depths are in", "Feet")
    assert not user.can_import
    user.answer("Dips are", "True")
    assert user.can_import and user.row(0)[:4] == ["30.632", "30.0", "120.0", "Kluft"]
    picks = read_pick_table(user.path, **user.dialog.keywords()).picks
    assert (picks.depth_m[0], picks.true_dip_deg[0], picks.true_azimuth_deg[0]) == pytest.approx((30.6324, 30, 120))


def test_what_the_table_or_the_command_says_is_not_asked(opened):
    user = opened("depth,apparent_dip_deg,apparent_azimuth_deg\n1,2,3\n", "picks", depth_unit="m")
    assert user.can_import and not user.dialog.questions


def test_the_preview_follows_the_answers(opened):
    user = opened("BHID,Depth (m),Dip,Azimuth\nA1,0,60,10\nA1,100,60,10\nB2,0,70,20\nB2,100,70,20\n", "survey")
    assert "mixes wells" in user.dialog.problem.text() and "`" not in user.dialog.problem.text()
    user.answer("Hole", "A1")
    user.answer("'Dip' counts", "positive")
    assert user.row(1) == ["100.00", "30.00", "10.00", "86.60"]
    user.answer("'Dip' counts", "vertical")
    assert user.row(1) == ["100.00", "60.00", "10.00", "50.00"]
    user.answer("Hole", "B2")
    assert read_survey(user.path, **user.dialog.keywords())[0].inclination_deg.tolist() == [70, 70]


def test_beta_is_asked_about(opened):
    user = opened("Depth (m),Alpha,Beta\n10,55,130\n", "picks")
    user.answer("Beta counts from", "bottom")
    assert user.can_import and user.row(0)[:3] == ["10.000", "35.0", "310.0"]


def test_the_unit_is_asked_for_a_column_without_one(opened):
    user = opened("MD (m),Other,Inc,Azi\n1,2,3,4\n", "survey")
    assert user.can_import
    user.choose("depth", "Other")
    assert "Depths are in" in user.dialog.questions and not user.can_import


def test_a_column_leaves_its_role_when_it_is_chosen_for_another(opened):
    user = opened("MD (m),Inc,Azi\n1,2,3\n", "survey")
    user.choose("azimuth", "Inc")
    assert not user.can_import and user.dialog.roles["inclination"].currentData() == ""


def test_marks_are_mapped(opened):
    user = opened("Von (m),Bis (m),Azimuth,Type\n1,2,30,Breakout\n", "marks")
    user.choose("top", "Von (m)")
    user.choose("bottom", "Bis (m)")
    (mark,), _ = read_wall_features(user.path, **user.dialog.keywords())
    assert (mark.kind, mark.top_m, mark.bottom_m, mark.azimuth_deg) == ("breakout", 1, 2, 30)


def test_names_are_never_rich_text(opened):
    user = opened("<b>MD</b>,Inc,Azi\n1,2,3\n", "survey")
    user.choose("depth", "<b>MD</b>")
    showing = [label for label in user.dialog.findChildren(QLabel) if "<b>" in label.text()]
    assert [label.textFormat() for label in showing] == [Qt.TextFormat.PlainText]


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Escape])
def test_enter_imports_and_escape_cancels(qtbot, tmp_path, key):
    path = tmp_path / "survey.csv"
    path.write_text("DEPTH,DEVI,AZIM\n0,0,0\n100,5,40\n")
    parent = QWidget()
    qtbot.addWidget(parent)
    tasks, read, pressed = Tasks(parent), [], []

    def answer():
        dialog = QApplication.activeModalWidget()
        if dialog is not None and dialog.import_button.isEnabled():
            pressed.append(key)
            qtbot.keyClick(dialog, key)
        elif dialog is not None and dialog.questions:
            dialog.questions["Depths are in"].setCurrentText("Feet")

    timer = QTimer(parent, interval=5, timeout=answer)
    timer.start()
    read_asking(parent, tasks, path, "survey", read_survey, read.append)
    qtbot.waitUntil(lambda: bool(pressed) and tasks.idle)
    timer.stop()
    depths_m = [survey.depth_m.tolist() for survey, _ in read]
    assert depths_m == ([] if key == Qt.Key.Key_Escape else [pytest.approx([0, 30.48])])
