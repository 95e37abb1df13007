"""Runs in the last release for pick_peers.py: it reads images from standard input, and writes their picks."""

import pickle
import sys

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.picker import load_model, pick
from dipline.picks.placing import traces_of


def main():
    model = load_model(device="cpu")
    while sys.stdin.buffer.peek(1):
        step_m, diameter_m, fields = pickle.load(sys.stdin.buffer)
        geometry = LogGeometry(0.0, step_m, len(fields["values"]), Hole(diameter_m))
        picks = pick(ImageLog("image", geometry=geometry, **fields), model)
        pixel_traces = geometry.to_pixel_traces(traces_of(picks))
        pickle.dump((pixel_traces, picks.confidence, picks.class_name), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
