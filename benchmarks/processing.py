"""Time and memory of the cleaning steps and of export, on a synthetic log: python benchmarks/processing.py [--metres M]

The image has 360 columns and a row every 2.54 mm. Memory is the most that NumPy and Python held at once, which leaves
out the files that are mapped from disk. 1,700 m needs 5 GB of free disk.
"""

import argparse
import os
import shutil
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import dipline
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog

STEP_M, COLUMNS, BLOCK_ROWS = 0.00254, 360, 4096
TRAVEL_TIME = "time-unit=us,probe-radius=19mm,window-time-us=70,known-diameter=96mm"
STEPS = ("repair", "remove-stripes", "remove-shading", "even-lighting", "radius", "centralise", "caliper")


def travel_times(path, rows):
    """A log of noisy times from an off-centre probe, mapped from a file."""
    noise = np.random.default_rng(0).normal(0, 0.2, (BLOCK_ROWS, COLUMNS))
    block = (110 + 5 * np.cos(np.linspace(0, 2 * np.pi, COLUMNS)) + noise).astype(np.float32)
    with path.open("wb") as file:
        for top in range(0, rows, BLOCK_ROWS):
            file.write(block[: rows - top].data)
    values = np.asarray(np.memmap(path, np.float32, "r", shape=(rows, COLUMNS)))
    return ImageLog("TT", values, LogGeometry(0.0, STEP_M, rows, Hole(0.096)))


def report(name, work, traced):
    if traced:
        tracemalloc.start()
    start_s = time.process_time()
    work()
    memory = f"{tracemalloc.get_traced_memory()[1] / 1e6:6.0f} MB" if traced else ""
    print(f"{name:16}{time.process_time() - start_s:7.1f} s of CPU{memory}", flush=True)
    tracemalloc.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--metres", type=float, default=1700)
    parser.add_argument("--only", nargs="+", default=[*STEPS, "dlis", "png", "las"], help="steps and formats")
    parser.add_argument("--time-only", action="store_true", help="do not trace memory, which slows LAS greatly")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        log, home = travel_times(Path(name) / "times", round(arguments.metres / STEP_M)), Path(name) / "home"
        os.environ["DIPLINE_HOME"] = str(home)
        process = dipline.process
        for each in arguments.only:
            home.mkdir()
            if each in STEPS:
                work = partial(process, log, [f"{each}:{TRAVEL_TIME}" if each in STEPS[4:] else each])
            else:
                work = partial(dipline.write_image, log, home / f"image.{each}")
            report(each, work, not arguments.time_only)
            shutil.rmtree(home)


if __name__ == "__main__":
    main()
