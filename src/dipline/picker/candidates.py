"""From the network's detections on one tile to candidates: curves refitted to the log, and not yet merged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.sinusoid import amplitudes_m, basis, separation_m
from dipline.picker.contract import KEEP_FROM, Detections
from dipline.picker.refit import TraceFit, refit
from dipline.picker.tiles import SEAM_PX, Tile
from dipline.picker.tool_marks import is_tool_mark
from dipline.picks.classes import guess_group

_SAME_PX = 1.5
_LEAST_SUPPORT = 0.3


@dataclass(frozen=True, eq=False)
class Candidate:
    """One query's curve, with the model's confidence. The trace of its `fit` is a pixel trace of the log.

    `in_finer_reach` says that it is gentle enough for the next finer level to have drawn it.
    `fracture_class` is the likeliest of the model's classes of fracture, if it has any.
    """

    fit: TraceFit
    confidence: float
    class_name: str
    fracture_class: str | None
    column_arcs: arcs.Arcs
    rows_per_px: float
    is_tool_mark: bool
    in_finer_reach: bool


def candidates_of(tile: Tile, detections: Detections, classes: Sequence[str]) -> list[Candidate]:
    """One candidate for each feature that the network found in the tile's core."""
    level, excerpt = tile.level, tile.excerpt
    detections = tile.facing.undo(detections)
    confidence_of = dict(pool_duplicates(detections.curves, _confidence_in_core(tile, detections)))
    if not confidence_of:
        return []
    queries = list(confidence_of)
    curves = detections.curves[queries]
    seen = [partial_arcs(sectors) for sectors in _visible_in_tile(curves, detections.visible[queries], level.tile_px)]
    traces = curves * level.rows_per_px + np.array([tile.first_row, 0, 0])
    fits = refit(excerpt, traces, level.unit_rows, seen)
    return [
        Candidate(
            fit=fit,
            confidence=confidence_of[query],
            class_name=classes[detections.probability[query].argmax()],
            fracture_class=_fracture_class(classes, detections.probability[query]),
            column_arcs=column_arcs,
            rows_per_px=level.rows_per_px,
            is_tool_mark=is_tool_mark(excerpt.values, excerpt.from_log(fit.trace), level.unit_rows / excerpt.stride),
            in_finer_reach=bool(amplitude_px < level.finer_reach_px),
        )
        for query, fit, column_arcs, amplitude_px in zip(queries, fits, seen, amplitudes_m(curves), strict=True)
    ]


def _fracture_class(classes: Sequence[str], probability: Floats) -> str | None:
    likeliest_first = (classes[index] for index in np.argsort(-probability))
    return next((name for name in likeliest_first if guess_group(name) == "fracture"), None)


def _confidence_in_core(tile: Tile, detections: Detections) -> Floats:
    """Each query's confidence, or 0 if it is too low, belongs to another tile or level, or lies in a gap."""
    level, curves = tile.level, detections.curves
    confidence = np.minimum(detections.probability.sum(1), 1.0)
    off_centre_px = np.abs(curves[:, 0] + 0.5 - level.tile_px / 2)
    amplitude_px = amplitudes_m(curves)
    least_px, most_px = level.amplitudes_px
    wanted = confidence >= KEEP_FROM
    wanted &= off_centre_px <= level.core_rows / level.rows_per_px / 2 + SEAM_PX
    wanted &= (amplitude_px >= least_px) & (amplitude_px < most_px)
    wanted[wanted] = _support(curves[wanted], tile.measured) >= _LEAST_SUPPORT
    return np.where(wanted, confidence, 0)


def _visible_in_tile(curves: Floats, visible: Floats, rows: int) -> Floats:
    """`visible`, set to 1 where a curve leaves the tile: there the model cannot tell that its trace is missing."""
    row = curves @ basis((np.arange(visible.shape[1]) + 0.5) * 360 / visible.shape[1])
    return np.where((row < SEAM_PX) | (row > rows - 1 - SEAM_PX), 1.0, visible)


def pool_duplicates(curves: Floats, confidence: Floats) -> Iterator[tuple[int, float]]:
    """The strongest query on each feature, and the feature's confidence. Queries of confidence 0 are left out.

    Training lets only one query own a plane, so two that land on it together share its probability. Focal loss
    pulls scores towards a half, which a plain sum would count twice. Summing cubes allows for that:
    two at 0.5 make 0.63, and two at 0.3 make only 0.38.
    """
    queries = np.flatnonzero(confidence)
    left = confidence[queries]
    is_same = separation_m(curves[queries, None], curves[queries]) < _SAME_PX
    while left.any():
        strongest = left.argmax()
        yield int(queries[strongest]), min(1.0, float(is_same[strongest] @ left**3) ** (1 / 3))
        left[is_same[strongest]] = 0


def _support(curves: Floats, measured: Bools) -> Floats:
    """The share of each curve that has logged rows just above and just below it. The edge of a gap has none."""
    rows = np.rint(curves @ basis(np.arange(0, 360, 10))).astype(int)
    logged = np.pad(measured.any(1), 1)
    above, below = (logged[np.clip(rows + 1 + side, 0, len(logged) - 1)] for side in (-2, 2))
    return (above & below).mean(1)


def partial_arcs(visible: Floats) -> arcs.Arcs:
    """Where the trace exists, if the model is sure that it is missing from an eighth of the wall or more."""
    sectors = len(visible)
    seen = visible >= 0.5
    if seen.all() or not seen.any():
        return ()
    # Label each run of unseen sectors; the one across the seam takes a single label.
    run = seen.cumsum() % seen.sum()
    absent = np.bincount(run, visible < 0.25)
    seen |= absent[run] < sectors / 8
    return arcs.from_sectors(seen) if seen.mean() >= 0.25 else ()
