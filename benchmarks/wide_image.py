"""How quickly the window repaints after a jump in a synthetic colour image of 1,440 columns.

    xvfb-run -s "-screen 0 1366x768x24" python benchmarks/wide_image.py FOLDER [--rows 40000]

FOLDER keeps the generated image and its cache. Every jump lands on rows that are not in the tiles kept from before.
"""

import argparse
import os
from pathlib import Path

import numpy as np
from PIL import Image
from window import PaintCounter, heading, line, open_window, rest, timed_ms

from dipline.image_log import LogOptions
from dipline.ui.opening import OpenRequest

COLUMNS, STEP_M = 1440, 0.001
JUMPS = 20


def write_image(path, rows):
    random = np.random.default_rng(0)
    phase = np.arange(rows, dtype=np.float32)[:, None] / 40 + np.sin(
        np.linspace(0, 2 * np.pi, COLUMNS, dtype=np.float32)
    )
    shades = (120 + 50 * np.sin(phase)).astype(np.uint8) + random.integers(0, 40, (rows, COLUMNS), np.uint8)
    Image.fromarray(np.dstack([shades, shades - 25, shades - 60])).save(path, compress_level=0)


def jumps(view_model, counter, name):
    viewport = view_model.viewport
    for scale in (2, 5, 10, 20):
        viewport.set_scale(scale)
        last_top_m = viewport.geometry.bottom_m - viewport.length_m
        times_ms = []
        for top_m in np.linspace(0, last_top_m, JUMPS):
            # Another contrast empties the cache of tiles.
            view_model.change_every_style(contrast=(0.1, 0.9 + top_m * 1e-6))
            times_ms.append(timed_ms(lambda top_m=top_m: viewport.jump_to(top_m), counter))
        line(f"jump at 1:{scale}, {name}", times_ms)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=40_000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    os.environ["DIPLINE_HOME"] = str(arguments.folder / "home")
    path = arguments.folder / f"colour-{arguments.rows}.png"
    if not path.exists():
        write_image(path, arguments.rows)
    path.with_suffix(".dipline").unlink(missing_ok=True)
    options = LogOptions(depth_unit="m", top_m=0, step_m=STEP_M, diameter_m=0.096)
    window, _ = open_window(OpenRequest(path, options, confirm=False))
    view_model, counter = window.well_view.view_model, PaintCounter()
    window.well_view.tracks.picks.installEventFilter(counter)
    rest(1)
    print(f"Synthetic colour image of {arguments.rows:,} x {COLUMNS:,}\n")
    heading()
    jumps(view_model, counter, "as opened")
    window.run_action("dynamic")
    jumps(view_model, counter, "static beside dynamic")
    window.run_action("dynamic")
    window.run_action("wrap")
    jumps(view_model, counter, f"{view_model.viewport.columns} columns")
    window.close()


if __name__ == "__main__":
    main()
