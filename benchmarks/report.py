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
from pathlib import Path

from dipline.cli import main as command
from dipline.formats.logs import load_image, scan_log
from dipline.image_log import LogOptions
from dipline.picker import load_model
from dipline.picks import Status
from dipline.picks.placing import as_reference
from dipline.session.opening import start_project
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.simulation import Well
from dipline.well.runs import new_run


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
    project.unlink(missing_ok=True)
    session = Session(start_project(file, LogOptions()))
    session.begin_run(new_run(session.document.new_id(), session.image, load_model(), 0.5), session.image)
    session.extend_run(geometry.logged_m, truth)
    Review(session).mark_interval(geometry.top_m, geometry.bottom_m, "reviewed", "accept")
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
