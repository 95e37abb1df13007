"""`dipline.pick` and `dipline.pick_at`."""

import math
from pathlib import Path
from typing import Literal, overload

from dipline import picker
from dipline.api.image_names import ImageName
from dipline.arguments import check_depth_range, checked, refuse_value
from dipline.breakouts import THRESHOLD, find_wall_features
from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.option_names import option
from dipline.picker import KEEP_FROM, Device, Model
from dipline.picker.point_cache import model_on_cpu
from dipline.picker.through_point import planes_through
from dipline.picks import Picks, WallFeature
from dipline.progress import Progress, no_progress


@overload
def pick(
    log: ImageLog,
    model: Model | str | Path | None = None,
    *,
    breakouts: Literal[False] = False,
    device: Device = "auto",
    threshold: float | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    progress: Progress = no_progress,
) -> Picks: ...


@overload
def pick(
    log: ImageLog,
    model: None = None,
    *,
    breakouts: Literal[True],
    device: Device = "auto",
    threshold: float | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    progress: Progress = no_progress,
) -> tuple[WallFeature, ...]: ...


@checked()
def pick(
    log: ImageLog,
    model: Model | str | Path | None = None,
    *,
    breakouts: bool = False,
    device: Device = "auto",
    threshold: float | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    progress: Progress = no_progress,
) -> Picks | tuple[WallFeature, ...]:
    """The planes that a model proposes on a log, by depth, with depths in metres and angles in degrees.

    `model` is an ONNX file, or None for the shipped one. `threshold` is the least confidence, from 0.2 to 1, and is
    the model's own unless given. `from_m` and `to_m` limit the depths. `progress` is called with the share done.
    True dips are NaN unless the log knows its orientation and the hole's direction. A GPU that fails gives a
    RuntimeWarning, and the CPU does the work.

    With `breakouts`, rules propose breakouts and induced fractures instead, as a tuple of WallFeature.

    >>> from dipline.simulation import Well
    >>> picks = pick(Well(length_m=1, seed=1).to_log(), threshold=0.6)
    >>> picks[0].status.label, bool(picks.confidence.min() >= 0.6)
    ('proposed', True)
    """
    if threshold is not None and not KEEP_FROM <= threshold <= 1:
        refuse_value("threshold", threshold, f"from {KEEP_FROM} to 1")
    check_depth_range(from_m, to_m)
    top_m, bottom_m = log.geometry.top_m, log.geometry.bottom_m
    extent = f"outside the log, which runs from {top_m:.2f} to {bottom_m:.2f} m"
    if from_m is not None and from_m > bottom_m:
        raise DiplineError(f"{option('from_m', float(from_m))} lies {extent}.")
    if to_m is not None and to_m < top_m:
        raise DiplineError(f"{option('to_m', float(to_m))} lies {extent}.")
    if breakouts:
        if model is not None:
            raise DiplineError(f"Breakouts are found by rules, so leave out {option('model')}.")
        least = THRESHOLD if threshold is None else threshold
        return find_wall_features(log, threshold=least, from_m=from_m, to_m=to_m, progress=progress)
    picks = picker.pick(log, model, device=device, threshold=threshold, from_m=from_m, to_m=to_m, progress=progress)
    return _named(picks, log)


@checked()
def pick_at(
    log: ImageLog,
    depth_m: float,
    azimuth_deg: float,
    model: Model | str | Path | None = None,
    *,
    use_model: bool = True,
) -> Picks:
    """Up to five planes through a point on the wall, best first. There are none where the image shows nothing.

    `depth_m` is the depth of the point itself, and `azimuth_deg` its azimuth on the image. Each plane has its own depth
    on the hole's axis, its dips in degrees, and a class. Its `confidence` ranks it, and is not a probability.
    With `use_model=False` only the image is searched, and the class follows from how the feature looks.

    A fracture's lowest point is on the side that it dips to:

    >>> from math import radians, tan
    >>> from dipline.simulation import Well
    >>> well = Well(length_m=4, seed=1)
    >>> true = well.picks[well.picks.group == "fracture"][0]
    >>> lowest_m = true.depth_m + true.diameter_m / 2 * tan(radians(true.apparent_dip_deg))
    >>> best = pick_at(well.to_log(), lowest_m, true.apparent_azimuth_deg)[0]
    >>> best.group, abs(best.true_dip_deg - true.true_dip_deg) < 1
    ('fracture', True)
    """
    if math.isinf(azimuth_deg):
        refuse_value("azimuth_deg", azimuth_deg, "a number")
    if not isinstance(model, Model):
        model = model_on_cpu(None if model is None else Path(model).absolute())
    return _named(planes_through(log, model, float(depth_m), float(azimuth_deg), use_model), log)


def _named(picks: Picks, log: ImageLog) -> Picks:
    return picks.changed(image=[ImageName.of_log(log)] * len(picks))
