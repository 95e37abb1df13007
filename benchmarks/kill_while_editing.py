"""Whether a kill at any moment loses a confirmed edit: python benchmarks/kill_while_editing.py [--kills 200]

A child process edits one project. After each step it prints a digest of what it holds in memory, and it says which
step autosave has confirmed. It is killed at a random moment. The project must then open, hold the confirmed step or a
later one exactly, and undo to the states that the child had printed. The baseline is the same child calling each
step saved as soon as it is queued, which shows that a loss would be caught.
"""

import argparse
import hashlib
import itertools
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.picks import WallFeature
from dipline.picks.placing import from_traces
from dipline.project import ProjectFile, create_project
from dipline.session.document import Document
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import Interpretation, Project, Run, WellImage

GEOMETRY = LogGeometry(1000.0, 0.005, 20_001, Hole(0.2))
IMAGE = WellImage(0, "image", "0" * 32, LogOptions(), GEOMETRY)
KILLS_PER_PROJECT = 10
UNDOS = 5


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def work_digest(interpretation):
    picks = interpretation.picks
    columns = picks.id, picks.pixel_traces, picks.status, picks.origin, *interpretation.reviewed.values()
    return digest([column.tobytes() for column in columns], interpretation.features)


def state(document):
    """The position in the history, a digest of the interpretation, and one of what undo does not touch."""
    project, record = document.project, document.record
    predictions = [len(run.predictions) for run in project.runs]
    fixed = predictions, record.next_id, [rows.tolist() for rows in record.seen.values()], len(project.history)
    return str(project.position), work_digest(project.interpretation), digest(fixed)


def random_step(session, review, rng):
    depth_m, rows, choice = rng.uniform(1000, 1095), session.rows, rng.integers(10)
    some = rows[rng.permutation(len(rows))[: rng.choice([1, 1, 300])]]
    if choice == 0 or not len(rows):
        traces = np.column_stack([depth_m + rng.uniform(0, 5, 100), rng.normal(0, 0.05, (100, 2))])
        predictions = from_traces(traces, GEOMETRY, class_name="bedding", confidence=0.9)
        session.extend_run(intervals.union([depth_m, depth_m + 5]), predictions)
    elif choice <= 3:
        review.judge("accept" if choice < 3 else "reject", some)
    elif choice == 4:
        review.add(np.array([depth_m, 0.02, 0.01]))
    elif choice == 5:
        session.select(some.id)
        review.nudge(depth_m=0.01, dip_deg=1.0)
    elif choice == 6:
        review.add_features((WallFeature("breakout", depth_m, depth_m + 1, 90.0, 30.0),))
    elif choice == 7:
        review.mark_interval(depth_m, depth_m + 2, "reviewed")
    else:
        session.undo() if choice == 8 else session.redo()


def edit_for_ever(path, seed, waits):
    session = Session(Document(ProjectFile(path)))
    review, rng, autosave = Review(session), np.random.default_rng(seed), session.document.autosave
    session.begin_run(Run(session.document.new_id(), IMAGE.id, IMAGE.high_is, "net", "0" * 64, 0.5), IMAGE)
    autosave.wait()
    for step in itertools.count():
        # Held back until it is printed, or a step could be on disk that the parent has not heard of.
        with autosave.together():
            if step:
                random_step(session, review, rng)
            print("made", *state(session.document), flush=True)
        if not waits or autosave.saved or (rng.random() < 0.5 and autosave.wait()):
            print("saved", step, flush=True)


def lines_until_killed(path, seed, waits):
    command = [sys.executable, __file__, "--child", str(path), "--seed", str(seed), *["--hasty"] * (not waits)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        lines = [child.stdout.readline(), child.stdout.readline()]
        threading.Timer(random.Random(seed).uniform(0.01, 0.3), child.kill).start()
        lines += child.stdout.readlines()
    if child.returncode == 1 and sys.platform != "win32":
        raise RuntimeError("the child failed before it was killed")
    return [line.split() for line in lines if line.endswith("\n")]


def fault_after_kill(path, lines, works):
    """`works` holds the digest at each position of the history, and is brought up to date."""
    made = [tuple(words[1:]) for words in lines if words[0] == "made"]
    confirmed = max(int(words[1]) for words in lines if words[0] == "saved")
    try:
        session = Session(Document(ProjectFile(path)))
    except DiplineError:
        return "unreadable"
    try:
        if (found := state(session.document)) not in made[confirmed:]:
            return "lost or half-saved"
        works.update({position: work for position, work, _ in made[: made.index(found, confirmed) + 1]})
        count = min(UNDOS, session.document.project.position)
        for move in [session.undo] * count + [session.redo] * count:
            move()
            if work_digest(session.interpretation) != works[str(session.document.project.position)]:
                return "undo wrong"
    except DiplineError:
        return "undo wrong"
    finally:
        session.document.close()
    return None


def kill_repeatedly(folder, kills, waits=True):
    """Counts by name. Each project is killed several times over, so its history runs across the kills."""
    counts, fault = Counter(), None
    for kill in range(kills):
        if fault or kill % KILLS_PER_PROJECT == 0:
            path, works = folder / f"{waits}-{kill}.dipline", {}
            create_project(path, Project(Interpretation((IMAGE,))))
        lines = lines_until_killed(path, kill, waits)
        counts["kills"] += 1
        counts["inside a write"] += path.with_name(f"{path.name}-journal").exists()
        counts["confirmed steps"] += max(int(words[1]) for words in lines if words[0] == "saved")
        if fault := fault_after_kill(path, lines, works):
            counts[fault] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--baseline-kills", type=int, default=20)
    parser.add_argument("--child", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--seed", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--hasty", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        edit_for_ever(arguments.child, arguments.seed, not arguments.hasty)
    names, start = (
        ("kills", "confirmed steps", "inside a write", "lost or half-saved", "unreadable", "undo wrong"),
        time.time(),
    )
    print(f"{'':12}", *(f"{name:>{len(name) + 1}}" for name in names))
    with tempfile.TemporaryDirectory() as folder:
        for title, kills, waits in (
            ("Dipline", arguments.kills, True),
            ("not waiting", arguments.baseline_kills, False),
        ):
            counts = dict.fromkeys(names, 0) | kill_repeatedly(Path(folder), kills, waits)
            print(f"{title:12}", *(f"{counts[name]:>{len(name) + 1}}" for name in names), flush=True)
    print(f"{time.time() - start:.0f} s")


if __name__ == "__main__":
    main()
