"""Speed and memory of picking a long log: python benchmarks/pick_speed.py [--length 200] [--device gpu] [--cores 0 1]

The log is a simulated 8.5 in, 360-column well, mapped from disk. Each run has a process of its own. The first is on
the CPU, and the picks of the others are compared with its picks. `--cores` repeats each run on those cores (Linux).

Speed leaves out the loading of the model, which for a GPU includes compiling and testing. The time to the first picks
includes it. Memory is the peak of what the process held beyond mapped files, sampled where Linux tells it; elsewhere
it includes the pages of the log that were touched. It leaves out the GPU's own process.

`--wide-picture` instead runs `dipline pick` on a synthetic colour PNG of 1,440 columns and 100,000 rows, first with an
empty cache and then from the cache. It needs 2 GB of temporary disk.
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
from typing import NamedTuple

import numpy as np
from PIL import Image

from dipline import cli
from dipline.image_log import ImageLog
from dipline.picker import load_model, stream_picks
from dipline.picks import Picks
from dipline.picks.placing import traces_of
from dipline.simulation import Well

WIDE_ROWS, WIDE_COLUMNS = 100_000, 1440


class Timing(NamedTuple):
    device: str
    notes: tuple[str, ...]
    loading_s: float
    first_picks_s: float
    picking_s: float
    peak_mb: float
    picks: Picks


def write_well(path, length_m):
    well = Well(length_m, seed=100)
    values = np.lib.format.open_memmap(path, "w+", np.float32, (well.geometry.rows, well.tool.columns))
    row = 0
    for chunk in well.chunks():
        values[row : row + len(chunk.values)] = chunk.values
        row += len(chunk.values)
    values.flush()
    return well.geometry


def write_wide_picture(path):
    """Noisy dipping beds, cut by a dark fracture every 500 rows."""
    random = np.random.default_rng(0)
    angle_rad = np.linspace(0, 2 * np.pi, WIDE_COLUMNS, endpoint=False)
    picture = Image.new("RGB", (WIDE_COLUMNS, WIDE_ROWS))
    row = np.arange(500)[:, None]
    rock = 130 + 40 * np.tanh(8 * np.sin((row + 15 * np.sin(angle_rad)) * 2 * np.pi / 250))
    rock[np.abs(row - 250 - 70 * np.cos(angle_rad)) < 4] = 60
    for top in range(0, WIDE_ROWS, len(rock)):
        shades = rock.astype(np.uint8) + random.integers(0, 40, rock.shape, np.uint8)
        picture.paste(Image.fromarray(np.dstack([shades, shades - 25, shades - 60])), (0, top))
    picture.save(path, compress_level=0)


def held_mb():
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    _, resident, shared, *_ = map(int, Path("/proc/self/statm").read_text().split())
    return (resident - shared) * resource.getpagesize() / 1e6


def watch_memory():
    """A list that a thread goes on filling with samples of `held_mb`."""
    samples_mb = [held_mb()]

    def watch():
        while True:
            time.sleep(0.02)
            samples_mb.append(held_mb())

    threading.Thread(target=watch, daemon=True).start()
    return samples_mb


def measure_command(path):
    """The seconds and the peak megabytes that `dipline pick` takes on a picture."""
    samples_mb = watch_memory()
    start = time.perf_counter()
    options = ["--top", "0m", "--step", "1mm", "--diameter", "96mm", "--device", "cpu"]
    if cli.main(["pick", str(path), *options, "-o", str(path.with_suffix(".csv"))]):
        raise RuntimeError("dipline pick failed")
    return time.perf_counter() - start, max(samples_mb)


def report_wide_picture():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DIPLINE_HOME"] = str(Path(folder) / "home")
        path = Path(folder) / "wide.png"
        in_new_process(write_wide_picture, path)
        print(f"Synthetic colour PNG of {WIDE_COLUMNS:,} x {WIDE_ROWS:,}", flush=True)
        for name in ("first time", "from the cache"):
            elapsed_s, peak_mb = in_new_process(measure_command, path)
            print(f"{name:16}{elapsed_s:6.1f} s{peak_mb:7.0f} MB at the peak", flush=True)


def measure(path, geometry, device):
    samples_mb = watch_memory()
    log = ImageLog("synthetic", np.load(path, mmap_mode="r"), geometry, "electrical")
    start = time.perf_counter()
    model = load_model(device=device)
    loading_s = time.perf_counter() - start
    blocks, elapsed_s = [], []
    for block in stream_picks(log, model, focus_m=lambda: (geometry.top_m + geometry.bottom_m) / 2):
        elapsed_s.append(time.perf_counter() - start)
        blocks.append(block.picks[block.picks.confidence >= model.threshold])
    picks = Picks.join(blocks).by_depth()
    return Timing(model.device, model.notes, loading_s, elapsed_s[0], elapsed_s[-1] - loading_s, max(samples_mb), picks)


def in_new_process(function, *arguments, cores=None):
    if cores:
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cores)  # as `taskset` does: new processes inherit it
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(function, *arguments).result()
    finally:
        if cores:
            os.sched_setaffinity(0, allowed)


def compare(picks, expected):
    if picks.class_name.tolist() != expected.class_name.tolist():
        return "OTHER PICKS than the first run's"
    apart_mm = 1000 * np.abs(traces_of(picks) - traces_of(expected)).max()
    return f"within {apart_mm:.1g} mm, and {np.abs(picks.confidence - expected.confidence).max():.1g} in confidence"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--length", type=float, default=200, help="metres of log")
    parser.add_argument("--device", nargs="+", choices=["gpu", "auto"], default=[], help="to time beside the CPU")
    parser.add_argument("--cores", nargs="+", type=int, help="the numbers of some cores")
    parser.add_argument("--wide-picture", action="store_true", help="measure the memory to pick a long colour PNG")
    arguments = parser.parse_args()
    if arguments.wide_picture:
        report_wide_picture()
        return
    core_sets = [arguments.cores, None] if arguments.cores else [None]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.npy"
        geometry = in_new_process(write_well, path, arguments.length)
        print(f"{arguments.length:g} m, {geometry.rows} rows, {path.stat().st_size / 1e6:.0f} MB")
        print("asked  used      cores     m/s  ratio  loading, s  first picks, s  peak MB   picks")
        first = None
        for device in ["cpu", *arguments.device]:
            for cores in core_sets:
                run = in_new_process(measure, path, geometry, device, cores=cores)
                first = first or run
                print(
                    f"{device:7}{run.device:9}{len(cores) if cores else os.cpu_count():6}"
                    f"{arguments.length / run.picking_s:8.1f}{first.picking_s / run.picking_s:7.2f}"
                    f"{run.loading_s:12.2f}{run.first_picks_s:16.2f}{run.peak_mb:9.0f}{len(run.picks):8}",
                    "" if run is first else compare(run.picks, first.picks),
                    *run.notes,
                    flush=True,
                )


if __name__ == "__main__":
    main()
