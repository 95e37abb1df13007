"""What is worked out round a point and kept, so that the next point near it costs little."""

import math
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from dipline.files import modified_at
from dipline.geometry.arrays import Floats, Objects
from dipline.geometry.sinusoid import amplitudes_m
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.picker.candidates import partial_arcs, pool_duplicates
from dipline.picker.excerpt import Brightness, Excerpt, read_excerpt
from dipline.picker.model import Model, load_model
from dipline.picker.point_search import COLUMNS, LARGEST_AMPLITUDE_PX, contrast_maps
from dipline.picker.tiles import SEAM_PX, Level, cut_tile, resample

LEAST_CONFIDENCE = 0.02

_WINDOW_STEP_PX = 64
_WINDOW_PX = 2 * (2 * round(LARGEST_AMPLITUDE_PX) + _WINDOW_STEP_PX // 2 + 24)
_EXCERPT_ROWS_PER_PX = 4
_KEPT_FOR_A_LOG = 56
_LOADING = threading.Lock()
_KEPT: WeakKeyDictionary[ImageLog, dict[Hashable, Any]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Queries:
    """The network's curves as pixel traces of the log, each with its confidence, class and visible arcs."""

    traces: Floats
    confidence: Floats
    class_names: Objects
    column_arcs: Objects

    @classmethod
    def join(cls, parts: "list[Queries]") -> "Queries":
        parts = [cls(np.empty((0, 3)), np.empty(0), np.empty(0, object), np.empty(0, object)), *parts]
        return cls(*(np.concatenate(column) for column in zip(*(vars(part).values() for part in parts), strict=True)))


@dataclass(frozen=True, eq=False)
class ContrastWindow:
    """The `contrast_maps` of some depths at one level. Their first row is centred on `first_row` of the log."""

    excerpt: Excerpt
    first_row: float
    maps: Values


def model_on_cpu(path: Path | None) -> Model:
    """The model in a file, or the shipped one. A few tiles do not repay a GPU.

    It is kept until its file is modified, since loading takes longer than a search.
    """
    with _LOADING:
        return _loaded(path, modified_at(path) if path and path.is_file() else None)


@lru_cache(maxsize=2)
def _loaded(path: Path | None, modified: object) -> Model:
    return load_model(path, "cpu")


def queries_near(log: ImageLog, model: Model, level: Level, row: float) -> Queries:
    """The queries of one level's tiles that could pass through a row, from LEAST_CONFIDENCE up."""
    reach_rows = LARGEST_AMPLITUDE_PX * level.rows_per_px
    indices = level.tiles_reaching(row - reach_rows, row + reach_rows, log.geometry.rows)
    return Queries.join([_kept(log, _tile_queries, model, level, index) for index in indices])


def window_round(log: ImageLog, level: Level, row: float) -> ContrastWindow:
    """A window that holds every curve of one level through a row."""
    return _kept(log, _window, level.rows_per_px, round(row / level.rows_per_px / _WINDOW_STEP_PX))


def _kept(log: ImageLog, make: Callable[..., Any], *arguments: Hashable) -> Any:
    """`make(log, *arguments)`, remembered until the log goes or later results crowd it out."""
    kept, key = _KEPT.setdefault(log, {}), (make, *arguments)
    result = kept.pop(key, None) or make(log, *arguments)
    kept[key] = result
    for oldest in list(kept)[:-_KEPT_FOR_A_LOG]:
        kept.pop(oldest, None)
    return result


def _tile_queries(log: ImageLog, model: Model, level: Level, index: int) -> Queries:
    tile = cut_tile(log, Brightness.of(log), level, index, model.description.columns)
    if tile is None:
        return Queries.join([])
    curves, probability, visible = tile.facing.undo(model.run(tile.image))
    confidence = np.minimum(probability.sum(1), 1.0)
    least_px, most_px = level.amplitudes_px
    wanted = confidence >= LEAST_CONFIDENCE
    off_centre_px = np.abs(curves[:, 0] + 0.5 - level.tile_px / 2)
    wanted &= off_centre_px <= level.core_rows / level.rows_per_px / 2 + SEAM_PX
    wanted &= (amplitudes_m(curves) >= least_px) & (amplitudes_m(curves) < most_px)
    pooled = dict(pool_duplicates(curves, confidence * wanted))
    queries = list(pooled)
    # Of a curve that leaves the tile, the network cannot tell where the trace is missing.
    is_inside = off_centre_px + amplitudes_m(curves) < level.tile_px / 2 - SEAM_PX
    column_arcs = [partial_arcs(visible[query]) if is_inside[query] else () for query in queries]
    return Queries(
        curves[queries] * level.rows_per_px + np.array([tile.first_row, 0, 0]),
        np.array(list(pooled.values())),
        np.array(model.classes, object)[probability[queries].argmax(1)],
        np.fromiter(column_arcs, object, len(queries)),
    )


def _window(log: ImageLog, rows_per_px: float, index: int) -> ContrastWindow:
    first_row = (index * _WINDOW_STEP_PX - _WINDOW_PX / 2) * rows_per_px
    last_row = first_row + _WINDOW_PX * rows_per_px
    stride = max(1, min(math.floor(rows_per_px / _EXCERPT_ROWS_PER_PX), log.geometry.rows))
    excerpt = read_excerpt(log, Brightness.of(log), first_row - rows_per_px, last_row, stride)
    maps = contrast_maps(*resample(excerpt, first_row, rows_per_px, (_WINDOW_PX, COLUMNS)))
    return ContrastWindow(excerpt, first_row, maps)
