"""The planes through a point on the wall, from the network's queries and from a search of the image."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.sinusoid import amplitudes_m, basis, separation_m
from dipline.image_log import ImageLog
from dipline.image_log.log import shows_conductivity
from dipline.option_names import option
from dipline.picker import point_search
from dipline.picker.candidates import partial_arcs
from dipline.picker.excerpt import Excerpt
from dipline.picker.model import Model
from dipline.picker.point_cache import LEAST_CONFIDENCE, Queries, queries_near, window_round
from dipline.picker.point_search import COLUMNS, LARGEST_AMPLITUDE_PX, PointSearch
from dipline.picker.refit import refit
from dipline.picker.tiles import Level, levels_for
from dipline.picks import Picks, Status
from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE, guess_group, names_on_image, renamed
from dipline.picks.placing import from_traces

MOST_PLANES = 5

_CLASS_OF_LINE = {point_search.DARK_LINE: DARK_FRACTURE, point_search.BRIGHT_LINE: BRIGHT_FRACTURE}
_MISS_PX = 3.0  # a point this far from a curve halves its score
_FARTHEST_MISS_PX = 8.0
_SAME_PX = 2.0
_SEED_CONFIDENCE = 0.3  # of a curve that only the search has found, if it shows all round the hole
_BED_FAVOUR = 0.6  # some bed passes near most points, whichever feature was meant
_SQUEEZED_FAVOUR = 0.7  # squeezing lines up chance marks
_NEEDLESSLY_SQUEEZED_FAVOUR = 0.3  # for a curve that a finer level could have drawn
_LEAST_SCORE = 0.001


@dataclass(frozen=True, eq=False)
class _Choice:
    """One plane on offer. `trace` is a pixel trace of the log. It is `seen` on some arcs, or in some of COLUMNS."""

    trace: Floats
    score: float
    class_name: str
    seen: Arcs | Bools
    level: Level
    excerpt: Excerpt

    @cached_property
    def column_arcs(self) -> Arcs:
        return self.seen if isinstance(self.seen, tuple) else partial_arcs(self.seen.astype(float))


def planes_through(
    log: ImageLog,
    model: Model,
    depth_m: float,
    azimuth_deg: float,
    use_model: bool = True,
    also_through: Sequence[tuple[float, float]] = (),
) -> Picks:
    """At most MOST_PLANES proposals that pass through or close by a point, best first.

    Their `confidence` only ranks them. Without `use_model` the network is not run, as a blind interval requires.
    `also_through` holds the depth and azimuth of other points on the same feature.
    """
    geometry = log.geometry
    row = geometry.row_at(depth_m)
    if not -0.5 <= row <= geometry.rows - 0.5:
        raise DiplineError(
            f"{option('depth_m', depth_m)} lies outside the log, "
            f"which runs from {geometry.top_m:.2f} to {geometry.bottom_m:.2f} m."
        )
    angle_deg = float(geometry.column_angle_at(azimuth_deg))
    others = [(geometry.row_at(at_m), float(geometry.column_angle_at(at_deg))) for at_m, at_deg in also_through]
    choices = []
    for level in levels_for(geometry, model.description):
        queries = queries_near(log, model, level, row) if use_model else Queries.join([])
        choices += _choices_at_level(log, level, queries, row, angle_deg, others)
    best = _distinct(sorted(choices, key=lambda choice: -choice.score))
    class_names = np.array([choice.class_name for choice in best], object)
    return from_traces(
        geometry.from_pixel_traces(_refitted(best)),
        geometry,
        status=Status.PROPOSED.value,
        class_name=renamed(class_names, names_on_image(shows_conductivity(log.kind, log.high_is_known))),
        confidence=[choice.score for choice in best],
        arcs=[geometry.from_column_arcs(choice.column_arcs) for choice in best],
    )


def prepare(log: ImageLog, model: Model, depth_m: float, use_model: bool) -> None:
    """Do the slow part of `planes_through` for the points near a depth, so that a later call is quick."""
    row = log.geometry.row_at(depth_m)
    for level in levels_for(log.geometry, model.description):
        window_round(log, level, row)
        if use_model:
            queries_near(log, model, level, row)


def miss_px(traces: Floats, row: float, angle_deg: float, level: Level) -> Floats:
    """How far pixel traces pass from a point, across themselves, in the level's pixels or the log's rows if larger."""
    slope = traces[:, 1:] @ basis(angle_deg + 90)[1:, 0] / level.unit_rows * 2 * math.pi / COLUMNS
    return np.abs(traces @ basis(angle_deg)[:, 0] - row) / level.unit_rows / np.hypot(1, slope)


def _choices_at_level(
    log: ImageLog, level: Level, queries: Queries, row: float, angle_deg: float, others: list[tuple[float, float]]
) -> list[_Choice]:
    """The queries that pass near the point, then the curves that a search from it finds, each with a score."""
    window = window_round(log, level, row)
    column = int(angle_deg / 360 * COLUMNS)
    search = PointSearch(window.maps, (row - window.first_row) / level.rows_per_px, column)
    # The search counts in pixels from the window's top, and in degrees from the point's column.
    _, cos, sin = basis((column + 0.5) * 360 / COLUMNS)[:, 0]
    turn, origin = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]), np.array([window.first_row, 0, 0])

    def in_log(curves: Floats) -> Floats:
        return curves @ turn * level.rows_per_px + origin

    def pass_others(curves: Floats) -> Bools:
        return _worst_miss_px(in_log(curves), others, level) < _MISS_PX

    points = [(row, angle_deg), *others]
    near = np.flatnonzero(_worst_miss_px(queries.traces, points, level) < _FARTHEST_MISS_PX)
    least_px, most_px = level.amplitudes_px[0], min(level.amplitudes_px[1], LARGEST_AMPLITUDE_PX)
    seeds = search.seeds(max(least_px, level.finer_reach_px), most_px, pass_others)
    followed = search.follow(np.concatenate([(queries.traces[near] - origin) @ turn.T / level.rows_per_px, seeds]))
    followed_traces = in_log(followed.curves)
    offered = np.concatenate([queries.traces[near], followed_traces[len(near) :]])
    nearness, followed_nearness = (
        1 / (1 + (_worst_miss_px(traces, points, level) / _MISS_PX) ** 3) for traces in (offered, followed_traces)
    )

    seen_in_log = np.roll(followed.seen, column, 1)
    choices = []
    for index, followed_trace in enumerate(followed_traces):
        # The network's belief in the feature that the curve has led to, whichever query drew it.
        apart_px = separation_m(queries.traces, followed_trace) / level.rows_per_px
        beliefs = queries.confidence * np.exp(-0.5 * (apart_px / _same_px(followed_trace, level)) ** 2)
        belief = beliefs.max(initial=LEAST_CONFIDENCE)
        if index < len(near):
            query = near[index]
            trace, confidence = queries.traces[query], queries.confidence[query]
            class_name, seen = queries.class_names[query], queries.column_arcs[query]
        else:
            trace, confidence = followed_trace, _SEED_CONFIDENCE * min(followed.support[index], 1) ** 2
            class_name = _CLASS_OF_LINE.get(int(followed.looks[index]), BEDDING)
            if belief > LEAST_CONFIDENCE:
                class_name = queries.class_names[beliefs.argmax()]
            seen = seen_in_log[index]
        score = nearness[index] * math.sqrt(confidence * belief * followed_nearness[index])
        if guess_group(class_name) == "bedding":
            score *= _BED_FAVOUR
        if level.finer_reach_px:
            in_finer_reach = amplitudes_m(trace) / level.rows_per_px < level.finer_reach_px
            score *= _NEEDLESSLY_SQUEEZED_FAVOUR if in_finer_reach else _SQUEEZED_FAVOUR
        choices.append(_Choice(trace, float(score), class_name, seen, level, window.excerpt))
    return choices


def _worst_miss_px(traces: Floats, points: list[tuple[float, float]], level: Level) -> Floats:
    """How far each trace passes from the farthest of some points, each a row and a column angle."""
    worst_px = np.zeros(len(traces))
    for row, angle_deg in points:
        worst_px = np.maximum(worst_px, miss_px(traces, row, angle_deg, level))
    return worst_px


def _same_px(trace: Floats, level: Level) -> float:
    """Curves nearer than this are one feature. A steep one is drawn out down the hole."""
    return _SAME_PX + 0.04 * float(amplitudes_m(trace)) / level.rows_per_px


def _distinct(ranked: list[_Choice]) -> list[_Choice]:
    """The best choices, with one for each feature."""
    kept: list[_Choice] = []
    for choice in ranked:
        if len(kept) == MOST_PLANES or choice.score < _LEAST_SCORE:
            break
        same_rows = _same_px(choice.trace, choice.level) * choice.level.rows_per_px
        if all(separation_m(choice.trace, better.trace) > same_rows for better in kept):
            kept.append(choice)
    return kept


def _refitted(choices: list[_Choice]) -> Floats:
    """Their pixel traces, fitted to the image. Those of one level share an excerpt, and are fitted together."""
    traces = np.reshape([choice.trace for choice in choices], (-1, 3))
    for level in {choice.level for choice in choices}:
        rows = [row for row, choice in enumerate(choices) if choice.level == level]
        seen = [choices[row].column_arcs for row in rows]
        traces[rows] = [fit.trace for fit in refit(choices[rows[0]].excerpt, traces[rows], level.unit_rows, seen)]
    return traces
