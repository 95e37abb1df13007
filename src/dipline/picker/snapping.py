"""Moving a rough pick onto the edge or line beneath it."""

import math

import numpy as np

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker.refit import settle
from dipline.picker.window import Tone, read_window


def snap(log: ImageLog, trace: Floats, arcs: Arcs = ()) -> Floats | None:
    """The trace, in metres, of the feature near a rough one, or None if there is none. Only `arcs` are looked at."""
    geometry = log.geometry
    rough = geometry.to_pixel_traces(np.asarray(trace, float))
    unit_rows = max(1.0, 0.006 / geometry.step_m)
    span = math.hypot(*rough[1:]) + 20 * unit_rows
    window = read_window(log, Tone.of(log), rough[0] - span, rough[0] + span)
    if not len(window.values):
        return None
    fit = settle(window.values, window.from_log(rough), unit_rows, geometry.to_column_arcs(arcs), 2.0)
    return None if fit is None else geometry.from_pixel_traces(window.to_log(fit.trace))
