"""Speed and memory of picking a long log: python benchmarks/pick_speed.py [--baseline pick.py] [--length 200]

The log is a simulated 8.5 in, 360-column well, mapped from disk. Each picker runs in a process of its own.
The baseline is a script with `pick(image, rows_per_pixel, network)` that takes the whole image at once.
Peak memory is what the process had resident, which includes the pages of the log that it touched.
"""

import argparse
import math
import multiprocessing
import os
import resource
import runpy
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from dipline import resources
from dipline.image_log import ImageLog
from dipline.picker import load_model, stream_picks
from dipline.simulation import Well


def write_well(path, length_m):
    well = Well(length_m, seed=100)
    values = np.lib.format.open_memmap(path, "w+", np.float32, (well.geometry.rows, well.tool.columns))
    row = 0
    for chunk in well.chunks():
        values[row : row + len(chunk.values)] = chunk.values
        row += len(chunk.values)
    values.flush()
    return well.geometry


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run_dipline(path, geometry):
    model = load_model(device="cpu")
    log = ImageLog("synthetic", np.load(path, mmap_mode="r"), geometry)
    start, first_s, picks = time.perf_counter(), None, 0
    for block in stream_picks(log, model, focus_m=lambda: (geometry.top_m + geometry.bottom_m) / 2):
        first_s = first_s or time.perf_counter() - start
        picks += int((block.picks.confidence >= model.threshold).sum())
    return time.perf_counter() - start, first_s, picks, peak_mb()


def run_baseline(path, geometry, script):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    session = onnxruntime.InferenceSession(resources.MODEL, providers=["CPUExecutionProvider"])
    pick = runpy.run_path(str(script))["pick"]
    rows_per_pixel = math.pi * geometry.hole.imaged_diameter_m / 128 / geometry.step_m
    start = time.perf_counter()
    image = np.log(np.load(path, mmap_mode="r"))
    picks = pick(image, rows_per_pixel, lambda tile: session.run(["curves", "probability"], {"image": tile}))
    seconds = time.perf_counter() - start
    return seconds, seconds, len(picks), peak_mb()


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=float, default=200, help="metres of log")
    parser.add_argument("--baseline", type=Path, metavar="SCRIPT")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.npy"
        geometry = apart(write_well, path, arguments.length)
        results = {"dipline": apart(run_dipline, path, geometry)}
        if arguments.baseline:
            results["baseline"] = apart(run_baseline, path, geometry, arguments.baseline)
        print(
            f"{arguments.length:g} m, {geometry.rows} rows, {path.stat().st_size / 1e6:.0f} MB, {os.cpu_count()} cores"
        )
    print(f"{'':10}{'seconds':>9}{'m/s':>7}{'first picks, s':>16}{'picks':>7}{'peak MB':>9}")
    for name, (seconds, first_s, picks, megabytes) in results.items():
        print(f"{name:10}{seconds:9.1f}{arguments.length / seconds:7.1f}{first_s:16.2f}{picks:7}{megabytes:9.0f}")


if __name__ == "__main__":
    main()
