import csv
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from picker.models import saved, tiny_model
from plugins.packages import forgetting, install, python
from PySide6.QtWidgets import QLabel
from session.making import stored_interpretation
from ui import wells
from ui.driver import choosing, click, enter

from dipline.cli import main
from dipline.image_log import LogOptions
from dipline.plugins.registry import plugin_folder, plugins
from dipline.ui.app import report_error
from dipline.ui.dialogs.import_dialog import ImportDialog
from dipline.ui.model_run import chosen_model
from dipline.ui.opening import OpenRequest
from dipline.ui.settings import settings
from dipline.ui.widgets import DropDown

ROOT = Path(__file__).resolve().parents[2]
PANEL = """
    from PySide6.QtGui import QPainter
    from PySide6.QtWidgets import QPushButton
    class Painting(QPushButton):
        def paintEvent(self, event):
            painter = QPainter(self)
            1 / 0
    def clicked(run):
        button = QPushButton("Do it")
        button.clicked.connect(lambda: run())
        return button
    def bed(depth_m):
        return Picks.of(depth_m, apparent_dip_deg=20, apparent_azimuth_deg=70, class_name="vug")
    PART = %s
"""


@pytest.fixture(autouse=True)
def _forget_plugins():
    with forgetting():
        yield


def notice(app):
    app.wait_until(lambda: "plugins" in app.well_view.notices)
    return app.well_view.notices["plugins"].accessibleName()


def press(app, name, text):
    app.well_view.docks[f"plugin {name}"].raise_()
    app.settle()
    click(app.well_view.docks[f"plugin {name}"], text)
    app.settle()


def test_the_example_is_built_installed_and_used(app, log, tmp_path):
    example = ROOT / "examples" / "dipline-geotech"
    built = python("-m", "hatchling", "build", "-t", "wheel", "-d", plugin_folder(), cwd=example)
    assert built.returncode == 0, built.stderr
    app.window.opener.open(OpenRequest(log, LogOptions(vertical=True), confirm=False))
    app.settle()
    for depth_m in (1001.2, 1001.28, 1001.36, 1001.44):
        app.view_model.review.add(wells.trace_of(depth_m, 30, 40), app.session.pick_class("fault"))
    app.view_model.review.mark_interval(1000.0, 1002.0, "reviewed")
    app.view_model.viewport.zoom_to(0.0025)
    press(app, "seats", "Go to the longest")
    # The first trace reaches 0.1 m × tan 30° above its depth, and less than a metre is left below the last.
    assert app.well_view.docks["plugin seats"].findChild(QLabel).text() == "Packer seats: 1. The longest is 1.14 m."
    viewport, track = app.view_model.viewport, app.well_view.tracks.columns[0].optional["seats"].track
    picture = track.grab().toImage()
    green = [picture.pixelColor(9, round(viewport.y_of(at_m))).name() == "#009e73" for at_m in (1001.13, 1001.15)]
    assert green == [True, False]
    app.menu("plugin seats")
    assert not track.isVisible()

    def choose_strike(form):
        form.findChild(DropDown).value = "strike"
        enter(form)

    app.menu("export", choose_strike, choosing(tmp_path / "window.csv"))
    project = app.session.document.path
    app.menu("close")
    assert main(["export", str(project), "-o", str(tmp_path / "command.csv"), "--layout", "strike"]) == 0
    for name in ("window.csv", "command.csv"):
        rows = list(csv.reader((tmp_path / name).read_text().splitlines()))
        assert (len(rows), rows[1]) == (5, ["1001.200", "310.0", "30.0", "40.0", "fracture", "manual"])


def test_the_manuals_reader_and_picker_work(app, tmp_path):
    source = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "plugins.md").read_text("utf-8"), re.S))
    install(source, readers={"npz": "READER"}, pickers={"darkest": "DarkestRow"})
    values = wells.wall()[1]
    values[300] = 0
    np.savez(tmp_path / "run.npz", image=values, depth_ft=1000 + 0.01 * np.arange(len(values)), bit_in=8.5)
    dialogs = []
    app.open(tmp_path / "run.npz", lambda dialog: (dialogs.append(type(dialog)), enter(dialog)))
    assert dialogs == [ImportDialog]

    def use_the_plugin(dialog):
        dialog.listing.setCurrentRow(1)
        app.wait_until(dialog.use.isEnabled)
        assert "Proposes one flat bed" in dialog.card.toPlainText()
        click(dialog, "Use this")

    app.menu("models", use_the_plugin)
    app.view_model.change_display(blind_offered=True)
    app.keys("Ctrl+R")
    assert app.session.rows.depth_m == pytest.approx([1003 * 0.3048])
    assert chosen_model() is None


def test_a_track_is_drawn_again_once_its_plugin_has_heard_of_a_change(app, log):
    source = """
        heard, drawn = [], []
        def make(space):
            space.on_change(lambda: heard.append(len(space.picks)))
            return space.drawn_track(lambda painter, view: drawn.append(heard[-1:]))
        PART = Track("Count", make)
    """
    install(source, tracks={"count": "PART"})
    app.open(log, enter)
    app.view_model.review.add(wells.trace_of(1003.0, 30, 40))
    app.well_view.tracks.repaint()
    app.wait_until(lambda: sys.modules["acme"].drawn[-1] == [1])


def test_a_panels_edit_is_saved_and_undone(app, log):
    install(
        PANEL % "Panel('Picks', lambda space: clicked(lambda: space.edit('Vug', bed(1001.0), space.selected)))",
        panels={"vugs": "PART"},
    )
    app.open(log, enter)
    app.view_model.review.add(wells.trace_of(1003.0, 30, 40))
    press(app, "vugs", "Do it")
    on_disk = stored_interpretation(app.session.document.path)
    assert [*on_disk.depth_m, *on_disk.apparent_dip_deg, *on_disk.apparent_azimuth_deg] == pytest.approx([1001, 20, 70])
    app.keys("Ctrl+Z")
    assert stored_interpretation(app.session.document.path).depth_m.tolist() == [1003.0]


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        ("panels", "1 / 0"),
        ("panels", "Panel('P', lambda space: None)"),
        ("panels", "Panel('P', lambda space: Painting())"),
        ("panels", "Panel('P', lambda space: space.on_change(lambda: 1 / 0) or QPushButton())"),
        ("tracks", "Track('T', lambda space: space.drawn_track(lambda painter, view: 1 / 0))"),
    ],
)
def test_a_failing_track_or_panel_is_named_and_work_goes_on(app, log, kind, part):
    install(PANEL % part, **{kind: {"bad": "PART"}})
    app.open(log, enter)
    if dock := app.well_view.docks.get("plugin bad"):
        dock.raise_()
    assert f"{kind[:-1]} 'bad' of acme 1.0 was set aside" in notice(app)
    assert dock is None or not dock.isVisible()
    optional = app.well_view.tracks.columns[0].optional
    assert not any(headed.track.isVisible() for name, headed in optional.items() if name == "bad")
    app.view_model.review.add(wells.trace_of(1003.0, 30, 40))
    listed = []
    app.menu("plugins", lambda dialog: (listed.append(dialog.listing.toPlainText()), click(dialog, "Close")))
    assert "'bad' of acme 1.0: SET ASIDE" in listed[0]
    assert len(stored_interpretation(app.session.document.path)) == 1


@pytest.mark.qt_no_exception_capture
def test_nonsense_from_a_panels_button_reaches_no_project(app, log, monkeypatch):
    install(PANEL % "Panel('P', lambda space: clicked(lambda: space.edit('Vug', bed(np.nan))))", panels={"bad": "PART"})
    monkeypatch.setattr(sys, "excepthook", report_error)
    app.open(log, enter)
    press(app, "bad", "Do it")
    assert "depth is unknown" in notice(app)
    assert not app.session.document.can_undo
    assert [plugin.name for plugin in plugins() if plugin.problem] == ["bad"]


def test_models_are_added_shown_and_removed(app, tmp_path):
    model = saved(tiny_model(), tmp_path)
    model.with_name(f"{model.stem}-card.md").write_text("<b>Taught</b> on well 7")
    (broken := tmp_path / "broken.onnx").write_text("no model")

    def add_both(dialog):
        app.wait_until(dialog.use.isEnabled)
        assert "Model card: Dipline picker" in dialog.card.toPlainText()
        assert not dialog.remove.isEnabled()
        app.expect(choosing(broken))
        click(dialog, "Add")
        app.wait_until(lambda: "is not a model" in dialog.card.toPlainText())
        assert not dialog.use.isEnabled()
        click(dialog, "Remove")
        app.expect(choosing(model))
        click(dialog, "Add")
        app.wait_until(dialog.use.isEnabled)
        assert "dipline.input_size: 64x32" in dialog.card.toPlainText()
        assert "<b>Taught</b> on well 7" in dialog.card.toPlainText()
        click(dialog, "Use this")

    def remove_the_taught_one(dialog):
        titles = [dialog.listing.item(row).text() for row in range(dialog.listing.count())]
        assert titles == ["The shipped model", model.name, "broken.onnx, in use"]
        click(dialog, "Remove")
        click(dialog, "Close")

    app.menu("models", add_both)
    assert chosen_model() == model
    settings().setValue("model", str(broken))  # as teaching does
    app.menu("models", remove_the_taught_one)
    assert chosen_model() is None
    assert broken.exists()


def test_the_start_page_comes_before_the_heavy_libraries_and_no_thread_outlives_it():
    script = """if True:
        import sys, threading
        from dipline.cli import main
        from dipline.ui.window import MainWindow
        preload, equip = MainWindow.preload, MainWindow.equip
        heavy = lambda: sorted({"scipy", "pyqtgraph", "onnxruntime", "dipline.ui.well_view"} & set(sys.modules))
        MainWindow.preload = lambda self: (print(heavy()), preload(self))
        MainWindow.equip = lambda self: (equip(self), print("open" in self.qt_actions), self.close())
        main([])
        print("threads left:", threading.active_count() - 1)
    """
    done = python("-c", script)
    assert (done.stdout, done.returncode) == ("[]\nTrue\nthreads left: 0\n", 0), done.stderr
