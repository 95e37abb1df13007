"""Forty nudges of 20,000 selected picks, beside the last release: python benchmarks/nudge_many.py

Each release makes a project of the same synthetic log, which has a caliper and deviation curves, and accepts the same
random predictions. A nudge is timed until the session has it, and until it is on disk.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

NUDGES = {"depth": {"depth_m": 0.001}, "dip": {"dip_deg": 0.1}}


def accepted_picks(log_path, count):
    """A session in which `count` random predictions are accepted and selected. It works in either release."""
    from dipline.formats.logs import scan_log
    from dipline.image_log import LogOptions
    from dipline.picker import load_model
    from dipline.picks.placing import from_traces
    from dipline.session.opening import start_project
    from dipline.session.review import Review
    from dipline.session.session import Session

    session = Session(start_project(scan_log(log_path), LogOptions()))
    geometry, random = session.geometry, np.random.default_rng(0)
    depth_m = np.sort(random.uniform(geometry.top_m + 1, geometry.bottom_m - 1, count))
    traces = np.column_stack([depth_m, random.normal(0, 0.05, (count, 2))])
    run_id = int(session.document.new_ids(1)[0])
    if hasattr(session, "image"):
        from dipline.well.runs import new_run

        session.begin_run(new_run(run_id, session.image, load_model(), 0.5), session.image)
    else:
        from dipline.session.stored import new_run

        session.begin_run(new_run(run_id, geometry, load_model(), 0.5, "IMG"))
    session.extend_run(geometry.logged_m, from_traces(traces, geometry, class_name="bedding", confidence=0.9))
    review = Review(session)
    review.judge("accept", session.rows)
    session.select(session.rows.id)
    return session, review


def measure(log_path, kind, count, nudges):
    session, review = accepted_picks(log_path, count)
    autosave, path = session.document.autosave, session.document.path
    autosave.wait()
    before_mb, made_s, saved_s = path.stat().st_size / 1e6, [], []
    for _ in range(nudges):
        start = time.perf_counter()
        review.nudge(**NUDGES[kind])
        made_s.append(time.perf_counter() - start)
        autosave.wait()
        saved_s.append(time.perf_counter() - start)
    session.document.close()
    after_mb = path.stat().st_size / 1e6
    path.unlink()
    return [1000 * np.median(made_s), 1000 * np.median(saved_s), before_mb, after_mb]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--picks", type=int, default=20_000)
    parser.add_argument("--nudges", type=int, default=40)
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        log_path, kind = arguments.child
        print(json.dumps(measure(Path(log_path), kind, arguments.picks, arguments.nudges)))
        return
    import last_release

    sizes = ["--picks", str(arguments.picks), "--nudges", str(arguments.nudges)]
    print(f"{'':24}{'made, ms':>10}{'saved, ms':>11}{'file before, MB':>17}{'after, MB':>11}")
    with tempfile.TemporaryDirectory() as folder:
        log_path = str(Path(folder) / "well.las")
        simulate = ["simulate", "-o", log_path, "--length", "200m", "--tool", "lwd", "--compact"]
        subprocess.run([sys.executable, "-m", "dipline", *simulate], check=True, capture_output=True)
        for kind in NUDGES:
            for name, python in (("now", [sys.executable]), (last_release.VERSION, last_release.python())):
                command = [*python, __file__, "--child", log_path, kind, *sizes]
                made, saved, before, after = json.loads(
                    subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
                )
                print(f"{f'{kind}, {name}':24}{made:10.0f}{saved:11.0f}{before:17.1f}{after:11.1f}", flush=True)


if __name__ == "__main__":
    main()
