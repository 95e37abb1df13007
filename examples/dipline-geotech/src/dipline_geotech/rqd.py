"""Rock quality designation, from where fractures cross the hole's axis."""

import numpy as np

from dipline.geometry.arrays import Floats

SOUND_FROM_M = 0.1


def rqd_by_metre(fractures_m: Floats, reviewed_m: Floats) -> Floats:
    """[runs, 3]: top, bottom and RQD in percent. Runs end at whole metres, which break no piece."""
    runs = [np.empty((0, 3))]
    for top_m, bottom_m in reviewed_m:
        inside_m = fractures_m[(fractures_m > top_m) & (fractures_m < bottom_m)]
        breaks_m = np.concatenate([[top_m], np.sort(inside_m), [bottom_m]])
        pieces_m = np.diff(breaks_m)
        sound_above_m = np.cumsum([0, *np.where(pieces_m >= SOUND_FROM_M - 1e-9, pieces_m, 0)])
        edges_m = np.unique([top_m, *np.arange(np.ceil(top_m), bottom_m), bottom_m])
        percent = 100 * np.diff(np.interp(edges_m, breaks_m, sound_above_m)) / np.diff(edges_m)
        runs.append(np.column_stack([edges_m[:-1], edges_m[1:], percent]))
    return np.concatenate(runs)
