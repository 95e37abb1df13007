"""The pickers that the benchmarks compare, each as a function from a log to its picks."""

import math
import os
import runpy
from functools import partial

import hough_baseline
import numpy as np

from dipline.picker import load_model, pick
from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE
from dipline.picks.placing import from_traces

PROTOTYPE_HELP = "a folder with the prototype's pick.py and picker.onnx, to compare with"


def image_of(log):
    return np.log(log.values) if log.kind == "electrical" else log.values


def prototype(folder):
    """Its pick.py has `pick(image, rows_per_pixel, network)`, which takes the whole image at once."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    session = onnxruntime.InferenceSession(folder / "picker.onnx", providers=["CPUExecutionProvider"])
    pick_image = runpy.run_path(str(folder / "pick.py"))["pick"]

    def pick_log(log):
        geometry = log.geometry
        rows_per_pixel = math.pi * geometry.hole.imaged_diameter_m / 128 / geometry.step_m
        found = pick_image(
            image_of(log), rows_per_pixel, lambda tile: session.run(["curves", "probability"], {"image": tile})
        )
        names = [(BEDDING, DARK_FRACTURE, BRIGHT_FRACTURE)[int(kind)] for kind in found[:, 4]]
        return from_traces(geometry.from_pixel_traces(found[:, :3]), geometry, confidence=found[:, 3], class_name=names)

    return pick_log


def pickers(prototype_folder, model_path):
    found = {"Dipline": partial(pick, model=load_model(model_path, "cpu"))}
    if prototype_folder:
        found["prototype"] = prototype(prototype_folder)
    return found | {"Hough": lambda log: hough_baseline.pick(image_of(log), log.geometry)}
