"""Scoring breakouts and induced fractures by length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.sinusoid import turn_deg
from dipline.picks import WallFeature
from dipline.picks.wall_features import KINDS, WallFeatureKind
from dipline.text_table import aligned, number_cell

DEFAULT_AZIMUTH_DEG = 15.0
_CHANCE_SLIDES = 20
_SHORTEST_FOR_CHANCE_M = 3.0


@dataclass(frozen=True)
class LengthScore:
    """The lengths of one kind of feature among the candidates and in the reference, and the length that they share.

    A ratio with nothing to count is NaN. `chance_f1` is the mean F1 of the same candidates slid along the hole.
    """

    candidate_m: float
    reference_m: float
    matched_m: float
    chance_f1: float = math.nan

    @property
    def precision(self) -> float:
        return self.matched_m / self.candidate_m if self.candidate_m else math.nan

    @property
    def recall(self) -> float:
        return self.matched_m / self.reference_m if self.reference_m else math.nan

    @property
    def f1(self) -> float:
        both_m = self.candidate_m + self.reference_m
        return 2 * self.matched_m / both_m if both_m else math.nan


@dataclass(frozen=True)
class WallFeatureScore:
    """The score of each kind over `scored_m` of hole. `notes` say which depths those are."""

    breakouts: LengthScore
    induced_fractures: LengthScore
    azimuth_deg: float
    scored_m: float
    notes: tuple[str, ...] = ()

    @property
    def by_kind(self) -> dict[WallFeatureKind, LengthScore]:
        return {"breakout": self.breakouts, "induced fracture": self.induced_fractures}

    @property
    def rule(self) -> str:
        return (
            "By length: a feature is a hit at the depths where the reference has one of its kind "
            f"within {self.azimuth_deg:g}° in azimuth. Each side of the hole counts."
        )

    def as_dict(self) -> dict[str, Any]:
        """The score as JSON can hold it, with None for what is undefined."""
        names = ("candidate_m", "reference_m", "matched_m", "precision", "recall", "f1", "chance_f1")
        kinds = {
            kind: {name: None if math.isnan(getattr(score, name)) else getattr(score, name) for name in names}
            for kind, score in self.by_kind.items()
        }
        whole = {"rule": self.rule, "azimuth_deg": self.azimuth_deg, "scored_m": self.scored_m}
        return whole | {"kinds": kinds, "notes": list(self.notes)}

    def __str__(self) -> str:
        rows = [["Kind", "Candidates, m", "Reference, m", "Precision", "Recall", "F1", "Chance"]]
        for kind, score in self.by_kind.items():
            numbers = score.candidate_m, score.reference_m, score.precision, score.recall, score.f1, score.chance_f1
            rows.append([kind, *(number_cell("{:.2f}", number) for number in numbers)])
        return f"{self.rule}\nScored: {self.scored_m:.2f} m of hole.\n\n{aligned(rows)}"


def score_wall_features(
    candidates: Sequence[WallFeature],
    reference: Sequence[WallFeature],
    spans_m: Floats,
    azimuth_deg: float = DEFAULT_AZIMUTH_DEG,
    notes: Sequence[str] = (),
) -> WallFeatureScore:
    """How well candidates match a reference within some finite depths, [spans, (top_m, bottom_m)].

    >>> ours, theirs = WallFeature("breakout", 1, 3, 355), WallFeature("breakout", 2, 6, 5)
    >>> score = score_wall_features([ours], [theirs], np.array([[0.0, 10.0]])).breakouts
    >>> score.precision, score.recall
    (0.5, 0.25)
    """
    scored_m = intervals.length_m(spans_m)
    scores = []
    for kind in KINDS:
        ours, theirs = (_end_to_end(side, kind, spans_m) for side in (candidates, reference))
        chance_f1 = math.nan
        if scored_m >= _SHORTEST_FOR_CHANCE_M:
            slides_m = np.linspace(1, scored_m - 1, _CHANCE_SLIDES)
            slid = (_slid(ours, slide_m, scored_m) for slide_m in slides_m)
            chance_f1 = float(np.mean([LengthScore(*_lengths_m(each, theirs, azimuth_deg)).f1 for each in slid]))
        scores.append(LengthScore(*_lengths_m(ours, theirs, azimuth_deg), chance_f1))
    return WallFeatureScore(scores[0], scores[1], azimuth_deg, scored_m, tuple(notes))


def covered_shares(features: Sequence[WallFeature], others: Sequence[WallFeature]) -> Floats:
    """The share of each feature's length that others of its kind lie along, within the usual tolerance in azimuth."""
    ours, theirs = _table(features), _table(others)
    pairs, shared_m = _overlaps(ours, theirs, DEFAULT_AZIMUTH_DEG)
    alike = np.array([features[one].kind == others[other].kind for one, other in pairs.T.tolist()], bool)
    covered_m = np.bincount(pairs[0, alike], np.diff(shared_m[alike])[:, 0], len(ours))
    return np.minimum(covered_m / np.maximum(ours[:, 1] - ours[:, 0], intervals.SLIVER_M), 1)


def _table(features: Sequence[WallFeature]) -> Floats:
    """[features, (top_m, bottom_m, azimuth_deg)]."""
    return np.array([(each.top_m, each.bottom_m, each.azimuth_deg) for each in features], float).reshape(-1, 3)


def _end_to_end(features: Sequence[WallFeature], kind: WallFeatureKind, spans_m: Floats) -> Floats:
    """The table of the features of one kind, along the scored depths joined end to end."""
    rows = _table([feature for feature in features if feature.kind == kind])
    if not len(rows) or not len(spans_m):
        return np.empty((0, 3))
    along_m = np.append(0, np.diff(spans_m).cumsum()).repeat(2)[1:-1]
    rows[:, :2] = np.interp(rows[:, :2], spans_m.ravel(), along_m)
    return rows[rows[:, 1] > rows[:, 0]]


def _slid(rows: Floats, slide_m: float, scored_m: float) -> Floats:
    """The features moved down the hole, with what passes the bottom coming back at the top."""
    twice = np.concatenate([rows + np.array([by_m, by_m, 0]) for by_m in (slide_m, slide_m - scored_m)])
    twice[:, :2] = twice[:, :2].clip(0, scored_m)
    return twice[twice[:, 1] > twice[:, 0]]


def _overlaps(ours: Floats, theirs: Floats, azimuth_deg: float) -> tuple[Ints, Floats]:
    """The rows of each pair that overlaps within a tolerance, [2, pairs], and the depths it shares, [pairs, 2]."""
    pairs = np.concatenate([_starting_within(ours, theirs, "left"), _starting_within(theirs, ours, "right")[::-1]], 1)
    pairs = pairs[:, np.abs(turn_deg(ours[pairs[0], 2], theirs[pairs[1], 2])) <= azimuth_deg + 1e-9]
    top_m = np.maximum(ours[pairs[0], 0], theirs[pairs[1], 0])
    bottom_m = np.minimum(ours[pairs[0], 1], theirs[pairs[1], 1])
    return pairs, np.column_stack([top_m, bottom_m])


def _lengths_m(ours: Floats, theirs: Floats, azimuth_deg: float) -> tuple[float, float, float]:
    """The length of our features, that of theirs, and the length that they share."""
    pairs, shared_m = _overlaps(ours, theirs, azimuth_deg)
    # Each feature's parts are moved clear of all others', so that one union merges only its own.
    clear_m = float(shared_m.max(initial=0)) + 1
    right_m, found_m = (intervals.length_m(intervals.union(shared_m + clear_m * rows[:, None])) for rows in pairs)
    ours_m, theirs_m = intervals.length_m(ours), intervals.length_m(theirs)
    # One feature vouches for no more than its own length, so a doubled candidate is half false.
    return ours_m, theirs_m, min(right_m, found_m)


def _starting_within(first: Floats, second: Floats, side: Literal["left", "right"]) -> Ints:
    """[2, pairs]: rows of `first`, and rows of `second` whose tops lie within them. "right" leaves out equal tops."""
    order = second[:, 0].argsort()
    starts = np.searchsorted(second[order, 0], first[:, 0], side)
    counts = np.maximum(np.searchsorted(second[order, 0], first[:, 1]) - starts, 0)
    places = np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)
    return np.array([np.repeat(np.arange(len(first)), counts), order[places]])
