"""Time, size and memory of the PDF report as the well grows, on synthetic logs with their true picks accepted.

    python benchmarks/report.py FOLDER [--lengths 100 1700] [--scale 20]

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
from dataclasses import replace
from pathlib import Path

import numpy as np

from dipline.cli import main as command
from dipline.formats.logs import load_image, scan_log
from dipline.image_log import LogOptions
from dipline.picker import load_model
from dipline.picks import Status
from dipline.picks.placing import as_reference
from dipline.project import create_project
from dipline.session.stored import grown, new_contents, new_run
from dipline.simulation import Well


def own_mb():
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith("RssAnon"))


def prepare(folder, length_m):
    """The project, its number of picks, and its image's size in MB."""
    log_path = folder / f"report-{length_m}m.las"
    if not log_path.exists():
        command(["simulate", "-o", str(log_path), "--length", f"{length_m}m", "--compact"])
    file, project = scan_log(log_path), log_path.with_suffix(".dipline")
    log = load_image(file.image(None), LogOptions())
    geometry = log.geometry
    truth = as_reference(Well(length_m, 0).picks, geometry).changed(confidence=0.9, status=Status.PROPOSED.value)
    spans_m = np.array([[geometry.top_m, geometry.bottom_m]])
    run = grown(new_run(0, geometry, load_model(), 0.5, log.name), spans_m, truth, 1 + np.arange(len(truth)))
    contents = new_contents(project, log_path, file.fingerprint, log, LogOptions())
    work = replace(contents.work, picks=run.picks.changed(status=Status.ACCEPTED.value), reviewed_m=spans_m)
    records = replace(contents.records, next_id=len(truth) + 1)
    project.unlink(missing_ok=True)
    create_project(project, replace(contents, work=work, records=records, runs=(run,)))
    return project, len(truth), log.values.nbytes / 1e6


def measure_here(words):
    from dipline.ui.report import start_without_display

    start_without_display()
    seen = {"before_mb": own_mb(), "peak_mb": 0.0}

    def watch():
        while True:
            seen["peak_mb"] = max(seen["peak_mb"], own_mb())
            time.sleep(0.01)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    status = command(words)
    print(json.dumps(seen | {"seconds": time.perf_counter() - start}))
    return status


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lengths", type=int, nargs="+", default=[100, 1700], metavar="METRES")
    parser.add_argument("--scale", default="20", help="one scale for all lengths, so that pages grow with them")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.environ["DIPLINE_HOME"] = str(arguments.folder / "home")
    print("| Well | Picks | Image | Scale | Pages | Time | PDF | Memory before | Peak memory |\n" + "| --- " * 9 + "|")
    for length_m in arguments.lengths:
        project, picks, image_mb = prepare(arguments.folder, length_m)
        pdf = project.with_suffix(".pdf")
        for options in ([], ["--scale", arguments.scale]):
            words = [sys.executable, __file__, "report", str(project), "-o", str(pdf), *options]
            done = subprocess.run(words, capture_output=True, text=True, check=True)
            seen, said = json.loads(done.stdout), done.stderr.splitlines()[-1].split()
            print(
                f"| {length_m:,} m | {picks:,} | {image_mb:.0f} MB | {said[-1]}{'' if options else ' (default)'} | "
                f"{said[0]} | {seen['seconds']:.1f} s | {pdf.stat().st_size / 1e6:.0f} MB | "
                f"{seen['before_mb']:.0f} MB | {seen['peak_mb']:.0f} MB |",
                flush=True,
            )
            pdf.unlink()


if __name__ == "__main__":
    sys.exit(measure_here(sys.argv[1:]) if sys.argv[1:2] == ["report"] and "-o" in sys.argv else main())
