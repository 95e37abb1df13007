"""A question that comes up while a log is read is asked with a preview, and the log is then read again."""

import numpy as np
from PySide6.QtCore import Qt
from ui.driver import clicking, enter, retype

VALUES = np.random.default_rng(0).integers(100, 900, (2, 40, 8))


def write_two_wells(path):
    lines = ["Hole ID,Z (m)," + ",".join(f"AMP[{column}]" for column in range(8))]
    for well, values in zip(("QX-04", "QX-05"), VALUES, strict=True):
        lines += [f"{well},{-50 - row / 100:.2f}," + ",".join(map(str, cells)) for row, cells in enumerate(values)]
    path.write_text("\n".join(lines))
    return path


def answering(title, first_cells):
    def answer(dialog):
        index = dialog.answer.findText(title, Qt.MatchFlag.MatchStartsWith)
        dialog.answer.setCurrentIndex(index)
        dialog.answer.activated.emit(index)
        assert [dialog.preview.item(0, column).text() for column in range(2)] == first_cells
        enter(dialog)

    return answer


def give_diameter(dialog):
    retype(dialog.editors["diameter_m"], "96 mm")
    enter(dialog)


def test_the_depth_column_the_well_and_the_sign_are_asked_in_turn(app, tmp_path):
    app.open(
        write_two_wells(tmp_path / "wells.csv"),
        answering("The depth is Z", ["-50.00", str(VALUES[0, 0, 0])]),
        answering("QX-05", ["QX-05", "-50.00"]),
        answering("Below", ["50", str(VALUES[1, 0, 0])]),
        give_diameter,
    )
    assert (app.session.geometry.top_m, app.session.geometry.rows) == (50, 40)


def test_cancelling_opens_nothing(app, tmp_path):
    app.open(write_two_wells(tmp_path / "wells.csv"), clicking("Cancel"))
    assert app.well_view is None
