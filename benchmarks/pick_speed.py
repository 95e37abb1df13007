"""Speed and memory of picking a long log: python benchmarks/pick_speed.py [--length 200]

The log is a simulated 8.5 in, 360-column well, mapped from disk. Each picker runs in a process of its own.
The time to the first picks includes loading the model. Memory is the peak of what the process held beyond mapped
files, sampled where Linux tells it; elsewhere it includes the pages of the log that were touched.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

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


def held_mb():
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    _, resident, shared, *_ = map(int, Path("/proc/self/statm").read_text().split())
    return (resident - shared) * resource.getpagesize() / 1e6


def dipline_counts(log):
    model = load_model(device="cpu")
    for block in stream_picks(log, model, focus_m=lambda: (log.geometry.top_m + log.geometry.bottom_m) / 2):
        yield int((block.picks.confidence >= model.threshold).sum())


def measure(counts, path, geometry, *more):
    """Seconds in all, of the processor, and to the first picks; the number of picks; megabytes."""
    held = [held_mb()]

    def watch():
        while True:
            time.sleep(0.02)
            held[0] = max(held[0], held_mb())

    threading.Thread(target=watch, daemon=True).start()
    log = ImageLog("synthetic", np.load(path, mmap_mode="r"), geometry, "electrical")
    start, cpu_start, first_s, picks = time.perf_counter(), time.process_time(), None, 0
    for count in counts(log, *more):
        first_s = first_s or time.perf_counter() - start
        picks += count
    return time.perf_counter() - start, time.process_time() - cpu_start, first_s, picks, held[0]


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=float, default=200, help="metres of log")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.npy"
        geometry = apart(write_well, path, arguments.length)
        results = {"Dipline": apart(measure, dipline_counts, path, geometry)}
        print(
            f"{arguments.length:g} m, {geometry.rows} rows, {path.stat().st_size / 1e6:.0f} MB, {os.cpu_count()} cores"
        )
    print(f"{'':10}{'seconds':>9}{'CPU s':>8}{'m/s':>7}{'first picks, s':>16}{'picks':>7}{'peak MB':>9}")
    for name, (seconds, cpu_s, first_s, picks, megabytes) in results.items():
        speed = arguments.length / seconds
        print(f"{name:10}{seconds:9.1f}{cpu_s:8.1f}{speed:7.1f}{first_s:16.2f}{picks:7}{megabytes:9.0f}")


if __name__ == "__main__":
    main()
