"""Picking a whole log block by block, nearest the user first, in bounded memory."""

import heapq
import math
import warnings
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from dipline.aperture.predictions import context_m, with_apertures, with_open_fractures
from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.image_log.log import shows_conductivity
from dipline.picker.candidates import Candidate
from dipline.picker.contract import KEEP_FROM
from dipline.picker.devices import Device
from dipline.picker.merging import merge, reach_rows
from dipline.picker.model import Model, load_model
from dipline.picker.tile_queue import TileKey, TileQueue
from dipline.picker.tiles import Level, levels_for
from dipline.picks import Picks, Status
from dipline.picks.classes import DARK_FRACTURE, names_on_image, renamed
from dipline.picks.placing import from_traces
from dipline.progress import Progress, no_progress

_TILES_PER_BLOCK = 3


@dataclass(frozen=True, eq=False)
class PickedBlock:
    """The final predictions from `top_m` down to `bottom_m`, which belongs to the next block if there is one."""

    top_m: float
    bottom_m: float
    picks: Picks
    share_done: float


def pick(
    log: ImageLog,
    model: Model | str | Path | None = None,
    *,
    device: Device = "auto",
    threshold: float | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    progress: Progress = no_progress,
) -> Picks:
    """The predictions at or above the threshold, which is the model's own unless given, by depth.

    `model` is a loaded model, an ONNX file to load on `device`, or None for the shipped one.
    A GPU that fails is reported in the `notes` of a loaded model, and otherwise by a RuntimeWarning.
    """
    if threshold is not None:
        check_threshold(threshold)
    if not isinstance(model, Model):
        loaded = load_model(None if model is None else Path(model), device)
        picks = pick(log, loaded, threshold=threshold, from_m=from_m, to_m=to_m, progress=progress)
        for note in loaded.notes:
            warnings.warn(note, RuntimeWarning, stacklevel=2)
        return picks
    least = model.threshold if threshold is None else threshold
    gpu_had_failed = model.devices.gpu_failed
    kept = []
    for block in stream_picks(log, model, from_m=from_m, to_m=to_m):
        if model.devices.gpu_failed and not gpu_had_failed:
            # The earlier blocks passed their checks, but came from a GPU that has since failed.
            return pick(log, model, threshold=threshold, from_m=from_m, to_m=to_m, progress=progress)
        kept.append(block.picks[block.picks.confidence >= least])
        progress(block.share_done)
    picks = Picks.join(kept)
    return picks.changed(id=np.arange(len(picks)))


def check_threshold(threshold: float) -> None:
    if not KEEP_FROM <= threshold <= 1:
        raise DiplineError(f"The threshold must be from {KEEP_FROM} to 1, not {threshold:g}.")


def stream_picks(
    log: ImageLog,
    model: Model,
    *,
    from_m: float | None = None,
    to_m: float | None = None,
    focus_m: Callable[[], float] | None = None,
) -> Generator[PickedBlock, None, None]:
    """Every prediction from KEEP_FROM up, in blocks: always the one nearest `focus_m()` next, or else from the top.

    Neither the order nor the range changes any prediction. Ids count from 0 in each block. Drop the iterator to stop.
    """
    geometry = log.geometry
    levels = levels_for(geometry, model.description)
    edges_m = _block_edges_m(geometry, levels[0], *range_m(geometry, from_m, to_m))
    reach = reach_rows(levels[0].rows_per_px, levels[-1].rows_per_px) + context_m(log) / geometry.step_m

    def rows_for(block: int) -> tuple[float, float]:
        """The rows between which a candidate can be one of the block's predictions, or bear on one."""
        return geometry.row_at(edges_m[block]) - reach, geometry.row_at(edges_m[block + 1]) + reach

    @cache
    def tiles_for(block: int) -> list[TileKey]:
        return [(level, index) for level in levels for index in level.tiles_reaching(*rows_for(block), geometry.rows)]

    class_names = names_on_image(shows_conductivity(log.kind, log.high_is_known))
    waiting = list(range(len(edges_m) - 1))
    last_block = waiting[-1]
    done_m, end_m = 0.0, np.nextafter(geometry.bottom_m, np.inf)
    with closing(TileQueue(log, model)) as queue:
        while waiting:
            blocks = _nearest_first(waiting, edges_m, focus_m() if focus_m else geometry.top_m)
            block = next(blocks)
            candidates = queue.candidates(tiles_for(block), upcoming=chain.from_iterable(map(tiles_for, blocks)))
            first_row, last_row = rows_for(block)
            candidates = [each for each in candidates if first_row <= each.fit.trace[0] <= last_row]
            waiting.remove(block)
            top_m, bottom_m = float(edges_m[block]), float(edges_m[block + 1])
            limit_m = np.nextafter(bottom_m, np.inf) if block == last_block else bottom_m
            around_m = max(top_m - context_m(log), geometry.top_m), min(limit_m + context_m(log), end_m)
            picks = _place(candidates, geometry, levels[0].rows_per_px, model.description.weighing, *around_m)
            # A taught model has no weighing, and keeps the interpreter's own classes.
            if model.description.weighing and DARK_FRACTURE in model.description.classes:
                picks = with_open_fractures(log, picks)
            picks = with_apertures(log, picks, top_m, limit_m)
            picks = picks.changed(class_name=renamed(picks.class_name, class_names))
            done_m += bottom_m - top_m
            share_done = done_m / float(edges_m[-1] - edges_m[0]) if waiting else 1.0
            yield PickedBlock(top_m, bottom_m, picks, share_done)


def range_m(geometry: LogGeometry, from_m: float | None, to_m: float | None) -> tuple[float, float]:
    """The part of the log within a depth range."""
    if from_m is not None and to_m is not None and not from_m < to_m:
        raise DiplineError(f"The top of the depth range, {from_m:g} m, must lie above its bottom, {to_m:g} m.")
    top_m = geometry.top_m if from_m is None else max(from_m, geometry.top_m)
    bottom_m = geometry.bottom_m if to_m is None else min(to_m, geometry.bottom_m)
    if not top_m <= bottom_m:
        raise DiplineError(
            f"The depth range lies outside the log, which runs from {geometry.top_m:.2f} to {geometry.bottom_m:.2f} m."
        )
    return top_m, bottom_m


def _block_edges_m(geometry: LogGeometry, finest: Level, top_m: float, bottom_m: float) -> Floats:
    block_m = _TILES_PER_BLOCK * finest.core_rows * geometry.step_m
    inner_m = top_m + block_m * np.arange(1, math.ceil((bottom_m - top_m) / block_m))
    return np.concatenate([[top_m], inner_m[inner_m < bottom_m], [bottom_m]])


def _nearest_first(blocks: list[int], edges_m: Floats, depth_m: float) -> Iterator[int]:
    """Some blocks, which must be in order of depth, by their distance from a depth."""
    split = bisect_left(blocks, depth_m, key=lambda block: edges_m[block + 1])

    def distance_m(block: int) -> float:
        return max(edges_m[block] - depth_m, depth_m - edges_m[block + 1])

    return heapq.merge(blocks[split:], reversed(blocks[:split]), key=distance_m)


def _place(
    candidates: list[Candidate], geometry: LogGeometry, px_rows: float, weighing: float, top_m: float, limit_m: float
) -> Picks:
    """The predictions between two depths, given all the candidates within `reach_rows` of them."""
    radius_rows = geometry.hole.imaged_diameter_m / 2 / geometry.step_m
    kept, traces, confidence = merge(candidates, px_rows, radius_rows, weighing)
    traces = geometry.from_pixel_traces(traces)
    inside = np.flatnonzero((traces[:, 0] >= top_m) & (traces[:, 0] < limit_m))
    inside = inside[np.argsort(traces[inside, 0], kind="stable")]
    return from_traces(
        traces[inside],
        geometry,
        status=Status.PROPOSED.value,
        class_name=[kept[index].class_name for index in inside],
        confidence=confidence[inside],
        arcs=[geometry.from_column_arcs(kept[index].column_arcs) for index in inside],
    )
