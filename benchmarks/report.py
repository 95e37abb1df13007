"""Time, size and memory of the PDF report as the well grows, on synthetic logs with their true picks accepted.

    python benchmarks/report.py FOLDER [--lengths 100 1700] [--scale 20] [--structures 5000 20000]

Each length is written as the summary, and with the geotechnical template on A4 and on continuous paper. Each count of
structures is written as a table alone, with a note on one row in ten.

FOLDER keeps the generated logs and their cache. Memory is the peak of the process's own (anonymous) memory, on Linux;
pages of the image cache that the system lends and can take back are left out. The baseline is the same process before
it opens the project, and the image's size in memory, which a report that loaded it whole would need on top.
"""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np

from dipline.cli import main as command
from dipline.formats.logs import load_image, scan_log
from dipline.image_log import LogOptions
from dipline.picker import load_model
from dipline.picks import Picks, Status
from dipline.picks.placing import as_reference
from dipline.session.opening import start_project
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.simulation import Well
from dipline.well.runs import new_run

TABLE_WELL_M = 100


def own_mb():
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith("RssAnon"))


def random_planes(geometry, count):
    rng = np.random.default_rng(0)
    depth_m = np.sort(rng.uniform(geometry.top_m, geometry.bottom_m, count))
    angles = {"apparent_dip_deg": rng.uniform(5, 80, count), "apparent_azimuth_deg": rng.uniform(0, 360, count)}
    return Picks.of(depth_m, class_name="conductive fracture", **angles)


def prepare(folder, length_m, count=None):
    """The project, its number of picks, and its image's size in MB. A `count` makes the picks random."""
    log_path = folder / f"report-{length_m}m.las"
    if not log_path.exists():
        command(["simulate", "-o", str(log_path), "--length", f"{length_m}m", "--compact"])
    file, project = scan_log(log_path), log_path.with_suffix(".dipline")
    log = load_image(file.image(None), LogOptions())
    geometry = log.geometry
    planes = Well(length_m, 0).picks if count is None else random_planes(geometry, count)
    truth = as_reference(planes, geometry).changed(confidence=0.9, status=Status.PROPOSED.value)
    project.unlink(missing_ok=True)
    session = Session(start_project(file, LogOptions()))
    session.begin_run(new_run(session.document.new_id(), session.image, load_model(), 0.5), session.image)
    session.extend_run(geometry.logged_m, truth)
    Review(session).mark_interval(geometry.top_m, geometry.bottom_m, "reviewed", "accept")
    if count is not None:
        Review(session).annotate(session.rows[::10], note="Stepped, with iron staining on both walls and a clay infill")
    session.document.close()
    return project, len(truth), log.values.nbytes / 1e6


def measure_here(words):
    from dipline.plotting.report import start_without_display

    start_without_display()
    seen = {"before_mb": own_mb(), "peak_mb": 0.0}

    def watch():
        while True:
            seen["peak_mb"] = max(seen["peak_mb"], own_mb())
            time.sleep(0.01)

    threading.Thread(target=watch, daemon=True).start()
    start, start_cpu = time.perf_counter(), time.process_time()
    status = command(words)
    print(json.dumps(seen | {"seconds": time.perf_counter() - start, "cpu_s": time.process_time() - start_cpu}))
    return status


def print_row(length_m, project, picks, image_mb, name, options):
    """Write one report in a process of its own, and print its figures."""
    pdf = project.with_suffix(".pdf")
    words = [sys.executable, __file__, "report", str(project), "-o", str(pdf), *options]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    seen, pages = json.loads(done.stdout), done.stderr.splitlines()[-1].split()[0]
    print(
        f"| {length_m:,} m | {picks:,} | {image_mb:.0f} MB | {name} | {pages} | {seen['seconds']:.1f} s | "
        f"{seen['cpu_s']:.1f} s | {pdf.stat().st_size / 1e6:.0f} MB | {seen['before_mb']:.0f} MB | "
        f"{seen['peak_mb']:.0f} MB |",
        flush=True,
    )
    pdf.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lengths", type=int, nargs="*", default=[100, 1700], metavar="METRES")
    parser.add_argument("--scale", default="20", help="one scale for all lengths, so that pages grow with them")
    parser.add_argument("--structures", type=int, nargs="*", default=[5000, 20000], metavar="COUNT")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.environ["DIPLINE_HOME"] = str(arguments.folder / "home")
    titles = ["Well", "Picks", "Image", "Report", "Pages", "Time", "CPU", "PDF", "Memory before", "Peak memory"]
    print(f"| {' | '.join(titles)} |\n" + "| --- " * len(titles) + "|")
    at_scale = ["--template", "geotechnical", "--scale", arguments.scale]
    for length_m in arguments.lengths:
        well = prepare(arguments.folder, length_m)
        print_row(length_m, *well, "summary", [])
        print_row(length_m, *well, f"A4, 1:{arguments.scale}", at_scale)
        print_row(length_m, *well, f"continuous, 1:{arguments.scale}", [*at_scale, "--paper", "continuous"])
    for count in arguments.structures:
        well = prepare(arguments.folder, TABLE_WELL_M, count)
        print_row(TABLE_WELL_M, *well, "table alone", ["--template", "geotechnical", "--parts", "structures"])


if __name__ == "__main__":
    sys.exit(measure_here(sys.argv[1:]) if sys.argv[1:2] == ["report"] and "-o" in sys.argv else main())
