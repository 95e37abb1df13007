import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel

from dipline.formats.tables import read_marks, read_pick_table, read_survey, read_table
from dipline.ui.column_dialog import ColumnDialog, ask_table_options


@pytest.fixture
def opened(qtbot, tmp_path):
    def open_dialog(text, purpose):
        path = tmp_path / "table.csv"
        path.write_text(text)
        dialog = ColumnDialog(None, path, read_table(path), purpose)
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog, path

    return open_dialog


def choose(box, value):
    box.setCurrentIndex(box.findData(value))


def test_unknown_columns_are_mapped_and_nothing_is_guessed(opened):
    dialog, path = opened("Tiefe;Fallen;Richtung;Type\n100,5;30;120;Kluft\n", "picks")
    assert dialog.roles["class"].currentData() == "Type"
    for role, name in {"depth": "Tiefe", "dip": "Fallen", "azimuth": "Richtung"}.items():
        choose(dialog.roles[role], name)
    assert dialog.depth_unit.currentIndex() == dialog.angles.currentIndex() == -1
    choose(dialog.depth_unit, "ft")
    assert not dialog.import_button.isEnabled()
    choose(dialog.angles, "true")
    assert dialog.import_button.isEnabled()
    picks = read_pick_table(path, **dialog.options()).picks
    assert (picks.depth_m[0], picks.true_dip_deg[0], picks.true_azimuth_deg[0]) == pytest.approx((30.6324, 30, 120))


def test_what_the_table_says_is_not_asked(opened):
    dialog, _ = opened("depth_m,apparent_dip_deg,apparent_azimuth_deg\n1,2,3\n", "picks")
    assert not dialog.depth_unit.isVisible() and not dialog.angles.isVisible()
    assert dialog.import_button.isEnabled()
    assert set(dialog.options()) == {"columns"}


def test_the_unit_is_asked_again_for_a_column_without_one(opened):
    dialog, _ = opened("MD (m),Other,Inc,Azi\n1,2,3,4\n", "survey")
    assert not dialog.depth_unit.isVisible()
    choose(dialog.roles["depth"], "Other")
    assert dialog.depth_unit.isVisible() and not dialog.import_button.isEnabled()


def test_one_column_cannot_fill_two_roles(opened):
    dialog, _ = opened("MD (m),Inc,Azi\n1,2,3\n", "survey")
    choose(dialog.roles["azimuth"], "Inc")
    assert not dialog.import_button.isEnabled()
    assert "twice" in dialog.needed.text()


def test_marks_are_mapped(opened):
    dialog, path = opened("Von (m),Bis (m),Azimuth,Type\n1,2,30,Breakout\n", "marks")
    choose(dialog.roles["top"], "Von (m)")
    choose(dialog.roles["bottom"], "Bis (m)")
    (mark,), _ = read_marks(path, **dialog.options())
    assert (mark.kind, mark.top_m, mark.bottom_m, mark.azimuth_deg) == ("breakout", 1, 2, 30)


def test_names_are_never_rich_text(opened):
    dialog, _ = opened("<b>MD</b>,Inc,Azi\n1,2,3\n", "survey")
    choose(dialog.roles["depth"], "<b>MD</b>")
    choose(dialog.roles["azimuth"], "<b>MD</b>")
    showing = [label for label in dialog.findChildren(QLabel) if "<b>" in label.text()]
    assert [label.textFormat() for label in showing] == [Qt.TextFormat.PlainText]


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Escape])
def test_enter_imports_and_escape_cancels(qtbot, tmp_path, key):
    path = tmp_path / "survey.csv"
    path.write_text("DEPTH,DEVI,AZIM\n0,0,0\n100,5,40\n")

    def answer():
        dialog = QApplication.activeModalWidget()
        choose(dialog.depth_unit, "ft")
        qtbot.keyClick(dialog, key)

    QTimer.singleShot(0, answer)
    options = ask_table_options(None, path, read_table(path), "survey")
    if key == Qt.Key.Key_Escape:
        assert options is None
    else:
        assert read_survey(path, **options)[0].depth_m.tolist() == pytest.approx([0, 30.48])
