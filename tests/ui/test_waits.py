"""What keeps the window from making the user wait."""

import subprocess
import sys
import threading
import time

from PySide6.QtWidgets import QApplication

from dipline.ui import tasks as tasks_module
from dipline.ui.tasks import Tasks


def test_a_job_that_never_reports_stands_still_for_a_key_and_then_goes_on(app, monkeypatch):
    monkeypatch.setattr(tasks_module, "_GIVE_WAY_S", 0.5)
    tasks, results = Tasks(QApplication.instance()), []
    started, pressed = threading.Event(), threading.Event()

    def job(_progress):
        started.set()
        pressed.wait()
        return time.monotonic()

    tasks.start_in_pauses(job, results.append)
    started.wait()
    pressed_at = time.monotonic()
    tasks.give_way()
    pressed.set()
    app.wait_until(lambda: results)
    assert results[0] - pressed_at >= 0.5


def test_a_project_opens_without_loading_scipy():
    script = "import sys, dipline.project.images, dipline.session.session; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_plotting_library_is_loaded_before_a_dialog_needs_it_and_the_optimisers_are_not():
    script = """if True:
        import sys
        from dipline.ui.app import make_application
        from dipline.ui.window import MainWindow
        application = make_application()
        window = MainWindow(lazy=True)
        window.preload()
        while not window.tasks.idle:
            window.tasks.join()
            application.processEvents()
        sys.exit("pyqtgraph" not in sys.modules or "scipy.optimize" in sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 0
