"""The pickers that the benchmarks compare, each as a function from a log to its picks."""

import pickle
import subprocess
from functools import partial
from pathlib import Path

import hough_baseline
import last_release
import numpy as np

from dipline.picker import load_model, pick
from dipline.picks.placing import from_traces


def this_version(model_path=None):
    return partial(pick, model=load_model(model_path, "cpu"))


def released_version():
    """The last release's picker and model, in a process that ends with this one."""
    command = last_release.python(Path(__file__).with_name("pick_in_last_release.py"))
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def pick_log(log):
        geometry = log.geometry
        fields = {name: getattr(log, name) for name in ("values", "colours", "kind", "high_is", "unit")}
        pickle.dump((geometry.step_m, geometry.hole.imaged_diameter_m, fields), child.stdin)
        child.stdin.flush()
        pixel_traces, confidence, class_name = pickle.load(child.stdout)
        return from_traces(
            geometry.from_pixel_traces(pixel_traces), geometry, confidence=confidence, class_name=class_name
        )

    return pick_log


def hough(log):
    values = np.log(log.values) if log.kind == "electrical" else log.values
    return hough_baseline.pick(values, log.geometry)


def pickers(model_path=None):
    """This version and the last release, by name."""
    return {"Dipline": this_version(model_path), last_release.VERSION: released_version()}
