"""What teaching gains: python benchmarks/fine_tune.py [--data FOLDER] [--steps N]

A simulated interpreter with habits of their own reviews two wells, and the model is tested on the second. Given the
folder of public logs, it also learns the expert's picks on 48/19a-C2, and is tested on held-out blocks of that well:
five times over, so that every block is tested once. The models are thrown away.
"""

import argparse
import os
import tempfile
import time
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

import numpy as np

from dipline import read_picks
from dipline.cli import main as dipline
from dipline.formats.logs import scan_log
from dipline.geometry.sinusoid import basis
from dipline.image_log import LogOptions
from dipline.picks.classes import BEDDING, DARK_FRACTURE
from dipline.picks.placing import traces_of
from dipline.scoring import Counts
from dipline.session.opening import start_project
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.simulation import Well
from dipline.training.config import STEPS, TrainingConfig
from dipline.training.holdout import FOLDS
from dipline.training.job import train


def by_habit(well):
    """This interpreter picks dark fractures, and only those beds that are brighter than the rock above them."""
    log, picks = well.to_log(), well.picks
    columns = np.arange(log.columns)
    rows = np.rint(log.geometry.to_pixel_traces(traces_of(picks)) @ basis((columns + 0.5) * 360 / log.columns))
    reach = round(0.012 / log.geometry.step_m)
    above, below = (
        log.values[(rows + side).clip(0, len(log.values) - 1).astype(int), columns] for side in (-reach, reach)
    )
    brightens = np.nansum(np.sign(below - above), axis=1) > 0
    return picks[(picks.class_name == DARK_FRACTURE) | ((picks.class_name == BEDDING) & brightens)]


def adopted(log_path, options, picks, top_m, bottom_m):
    """A project in the user's folder for projects, whose interpretation is these picks."""
    with closing(start_project(scan_log(log_path), options, beside_log=False)) as document:
        session = Session(document)
        session.add_reference("picks", picks)
        Review(session).adopt_reference(top_m, bottom_m)
        return document.path


def simulated_projects(folder, length_m):
    projects = []
    for seed in (200, 201):
        well, path = Well(length_m, seed), folder / f"well-{seed}.las"
        dipline(["simulate", "-o", str(path), "--length", f"{length_m}m", "--seed", str(seed)])
        projects.append(adopted(path, LogOptions(), by_habit(well), well.geometry.top_m, well.geometry.bottom_m))
    return projects


def real_project(data):
    options = LogOptions(diameter_m=8.5 * 0.0254, investigation_m=0.5 * 0.0254, oriented_to="high-side")
    expert = read_picks(data / "lwd" / "48_19a-C2_picks.csv")
    return adopted(data / "lwd" / "48_19a-C2_image.csv", options, expert, 13380 * 0.3048, 13428 * 0.3048)


def teach(title, folder, projects, config, model, fold=0):
    start = time.process_time()
    outcome = train(folder / "taught.onnx", projects, config, start=model, device="cpu", fold=fold)
    print(f"\n{title}: {config.steps} steps, seed {config.seed}, {time.process_time() - start:.0f} s of processor time")
    print("\n".join(outcome.summary()), f"Share of the change kept: {outcome.share_kept:g}", sep="\n", flush=True)
    return outcome.comparison


def pooled(comparisons):
    """A fold of under 3 m has no chance level, so that of the whole well comes from the folds that have one."""
    print("\nAll folds together")
    for entries in zip(
        *((comparison.old, comparison.retuned, comparison.new) for comparison in comparisons), strict=True
    ):
        readings = [entry.reading for entry in entries]
        total = Counts(*np.sum([astuple(each.counts) for each in readings], axis=0))
        chance = np.mean([each.chance_f1 for each in readings if each.chance_f1 is not None])
        print(f"- {entries[0].title}: F1 {total.f1:.2f}, chance {chance:.2f}; ", end="")
        print(f"{total.tp} hits, {total.fp} false, {total.fn} missed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of public logs")
    parser.add_argument("--length", type=float, default=30, help="metres of each simulated well; 0 for none")
    parser.add_argument("--model", type=Path, help="the model to start from (default: the shipped one)")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    config = TrainingConfig(steps=arguments.steps, seed=arguments.seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["DIPLINE_HOME"] = name
        if arguments.length:
            projects = simulated_projects(folder, arguments.length)
            teach("A simulated interpreter (synthetic)", folder, projects, config, arguments.model)
        if arguments.data:
            projects = [real_project(arguments.data)]
            pooled([teach(f"48/19a-C2, fold {n}", folder, projects, config, arguments.model, n) for n in range(FOLDS)])


if __name__ == "__main__":
    main()
