"""Time from a warm launch to the painted start page, and to its menus, beside a bare Qt window.

    python benchmarks/start.py [--runs 9]

It uses the display if there is one, and Qt's offscreen platform if not.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

# Each program prints a line at each of its stages, and then ends.
_BARE = """
import os
from PySide6.QtWidgets import QApplication, QWidget
class Window(QWidget):
    def paintEvent(self, event):
        print(flush=True)
        os._exit(0)
application = QApplication([])
window = Window()
window.show()
application.exec()
"""
_DIPLINE = """
import os
from dipline.cli import main
from dipline.ui.window import MainWindow
preload, equip = MainWindow.preload, MainWindow.equip
MainWindow.preload = lambda self: (print(flush=True), preload(self))
MainWindow.equip = lambda self: (equip(self), print(flush=True), os._exit(0))
main([])
"""


def stage_times_s(program: str, environment: dict[str, str]) -> list[float]:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as child:
        times_s = [time.perf_counter() - start for _ in child.stdout]
    if child.returncode:
        raise SystemExit("The window did not start.")
    return times_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"DIPLINE_HOME": home}
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
            environment["QT_QPA_PLATFORM"] = "offscreen"
        # The first round warms the disk cache.
        rounds = [stage_times_s(_BARE, environment) + stage_times_s(_DIPLINE, environment) for _ in range(runs + 1)][1:]
    print(f"Seconds from launch, {runs} warm runs, platform {environment.get('QT_QPA_PLATFORM', 'native')}")
    print(f"{'':32}{'median':>8}{'least':>8}{'most':>8}")
    titles = ("bare Qt window painted", "start page painted", "menus ready, the rest loaded")
    for title, times_s in zip(titles, zip(*rounds, strict=True), strict=True):
        print(f"{title:32}{statistics.median(times_s):8.2f}{min(times_s):8.2f}{max(times_s):8.2f}")


if __name__ == "__main__":
    main()
