import sys

import numpy as np
import pytest
from plugins.packages import python
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication
from session.making import stored_interpretation
from ui import wells
from ui.driver import Driver, clicking

import dipline
from dipline.files import user_folder
from dipline.ui.embedding.window import ReviewWindow

GEOMETRY = {"top_m": wells.TOP_M, "step_m": wells.STEP_M, "diameter_m": wells.DIAMETER_M, "investigation_m": 0.0}


def reviewed(work, values, **given):
    """`work` gets the keys of the window while the call waits."""
    failures = []

    def drive():
        (window,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, ReviewWindow)]
        driver = Driver(window)
        try:
            driver.settle()
            work(driver)
        except BaseException as failure:
            failures.append(failure)
        driver.stop()
        window.close()

    QTimer.singleShot(0, drive)
    picks = dipline.review(values, **GEOMETRY | given)
    if failures:
        raise failures[0]
    return picks


def test_a_host_gets_the_picks_and_keeps_its_looks(qapp, request):
    usual, style = qapp.palette(), qapp.style().name()
    request.addfinalizer(lambda: (qapp.setStyle(style), qapp.setPalette(usual)))
    qapp.setPalette(QPalette(QColor("#d0e0c0")))
    qapp.setStyle("Windows")

    def looks():
        return qapp.style().name(), qapp.palette(), sys.excepthook, qapp.applicationName(), sys.getswitchinterval()

    def accept_two(app):
        app.keys("Ctrl+R", answers=[clicking("Show all")])
        app.session.select(app.session.rows.id[:1])
        app.keys("A", "A", "X", "Ctrl+O", "Ctrl+W")
        assert looks() == before
        assert app.window.status.saved.palette().brightText().color().lightness() < 150

    before = looks()
    picks = reviewed(accept_two, wells.wall()[1])
    assert looks() == before
    planes = np.column_stack([picks.depth_m, *picks.angles("apparent")])
    assert (np.abs(planes - wells.PLANES[:2]) < [0.01, 2, 5]).all()


def test_a_second_call_goes_on_with_the_work(qapp, tmp_path):
    values = np.ma.masked_less(wells.wall()[1], 50)

    def add(app):
        assert np.array_equal(np.isnan(app.view_model.images[0].log.values), values.mask)
        app.view_model.review.add(wells.trace_of(1001.0, 45, 90))

    assert len(reviewed(add, values, folder=tmp_path)) == 1
    # The same trace in a hole twice as wide.
    again = reviewed(lambda _: None, values, folder=tmp_path, diameter_m=0.4)
    assert again.apparent_dip_deg == pytest.approx([np.degrees(np.arctan(0.5))])
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".dipline", ".npy"]
    assert len(reviewed(lambda _: None, values + 1, folder=tmp_path)) == 0


@pytest.mark.parametrize(
    ("values", "given", "said"),
    [(np.ones(50), {}, "not an image"), (np.ones((50, 16)), {"diameter_m": 216}, "not believable")],
)
def test_bad_input_is_raised_to_the_caller(values, given, said):
    with pytest.raises(dipline.DiplineError, match=said):
        dipline.review(values, **GEOMETRY | given)


def test_a_script_loses_no_edit_to_an_interrupt_or_a_crash():
    script = f"""if True:
        import os, signal, sys, numpy as np, dipline
        from PySide6.QtCore import QTimer
        from dipline.ui.embedding.window import ReviewWindow
        def work(window):
            depth_m = 1000.1 + len(window.well_view.session.rows) / 10
            window.well_view.view_model.review.add(np.array([depth_m, 0.01, 0]))
            if len(window.well_view.session.rows) == 2:
                window.well_view.session.document.autosave.wait()
                os._exit(0)
            signal.raise_signal(signal.SIGINT)
        ReviewWindow.showEvent = lambda window, _: QTimer.singleShot(0, lambda: work(window))
        for _ in range(2):
            print(len(dipline.review(np.eye(90), **{GEOMETRY})), sys.excepthook is sys.__excepthook__, flush=True)
    """
    done = python("-c", script)
    assert done.stdout == "1 True\n", done.stderr
    (project,) = user_folder("projects").glob("*.dipline")
    assert str(project) in done.stderr
    assert stored_interpretation(project).depth_m == pytest.approx([1000.1, 1000.2])
