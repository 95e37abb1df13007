"""Suggesting depth ties, by correlating a log with a reference."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.image_log import Curve, ImageLog
from dipline.option_names import option
from dipline.processing.correlation import WindowFit, fit_window
from dipline.processing.depth_signals import DepthSignal
from dipline.processing.lazy_image import LazyImage
from dipline.progress import Progress, no_progress, stage

SEARCH_M = 5.0
MOST_SEARCH_M = 100.0
NO_TIES = "No tie is suggested: within the search, no part of the log fits the reference clearly and in one place only."
Log = ImageLog | LazyImage | Curve

_SECTORS = 24
_WINDOW_CELLS = 200
_FINEST_CELL_M = 0.01
# A longer log gets longer windows, which keeps the ties few enough to check.
_MOST_WINDOWS = 200
# Longer windows of coarser cells are tried in turn, while a tie is still good to a fraction of this.
_COARSEST_CELL_M = 0.25
_STRETCHES = np.array([0.96, 0.98, 0.99, 1.0, 1.01, 1.02, 1.04])
# Shared among all the windows that are tried, so that unrelated logs of any length seldom get even one tie.
_MOST_CHANCE = 0.01
# Neighbouring ties that would stretch the log by more cannot both be right.
_MOST_STRETCH = 0.1
_ENOUGH_COVER = 0.7


@dataclass(frozen=True)
class SuggestedTie:
    """The depth `from_m` of a log belongs at `to_m`.

    `correlation` is that of the window round it, and `rival` the best at any other depth within the search.
    `chance` estimates how often an unrelated log would fit that window as well.
    """

    from_m: float
    to_m: float
    correlation: float
    rival: float
    chance: float

    def __iter__(self) -> Iterator[float]:
        """The two depths, so that it serves as a tie."""
        return iter((self.from_m, self.to_m))

    @property
    def sureness(self) -> str:
        """ "sure" if the fit is far beyond both luck and its rival, and else "likely"."""
        return "sure" if self.chance < 1e-8 and self.rival < 0.6 * self.correlation else "likely"


def suggest_ties(
    log: Log, reference: Log, search_m: float = SEARCH_M, progress: Progress = no_progress
) -> tuple[SuggestedTie, ...]:
    """Ties from a log to a reference that it misses by up to `search_m`, by depth. Unrelated logs get none.

    Two images may be turned against each other, and either log may be high where the other is low.
    """
    if not 0 < search_m <= MOST_SEARCH_M:
        raise DiplineError(f"{option('search_m')} must be more than 0, and at most {MOST_SEARCH_M:g} m.")
    sectors = 1 if isinstance(log, Curve) or isinstance(reference, Curve) else _SECTORS
    ours = _signal_of(log, sectors, stage(progress, 0, 0.25))
    theirs = _signal_of(reference, sectors, stage(progress, 0.25, 0.5))
    # The mean round the hole still serves where one image spins against the other.
    pairs = [(ours, theirs)] + ([(ours.round_the_hole(), theirs.round_the_hole())] if sectors > 1 else [])
    length_m = min(np.ptp(ours.edges_m), np.ptp(theirs.edges_m))
    finest_m = max(_FINEST_CELL_M, ours.spacing_m, theirs.spacing_m, length_m / _MOST_WINDOWS / _WINDOW_CELLS)
    scales = 1 + max(0, int(math.log2(_COARSEST_CELL_M / finest_m)))
    trials = list(product(range(scales), pairs, (1, -1)))
    best: list[SuggestedTie] = []
    for done, (scale, pair, sign) in enumerate(trials):
        watched = stage(progress, 1 - 0.5 ** (done + 1), 1 - 0.5 ** (done + 2))
        ties, windows = _ties_at_scale(*pair, finest_m * 2**scale, sign, search_m, _MOST_CHANCE / len(trials), watched)
        best = max(best, ties, key=len)
        if ties and len(ties) >= _ENOUGH_COVER * windows:
            break
    return tuple(best)


def _signal_of(log: Log, sectors: int, progress: Progress) -> DepthSignal:
    if isinstance(log, Curve):
        return DepthSignal.of_curve(log)
    return DepthSignal.of_image(LazyImage.of(log) if isinstance(log, ImageLog) else log, sectors, None, progress)


def _ties_at_scale(
    ours: DepthSignal,
    theirs: DepthSignal,
    cell_m: float,
    sign: int,
    search_m: float,
    most_chance: float,
    progress: Progress,
) -> tuple[list[SuggestedTie], int]:
    """The ties that windows of cells of this size give, and how many windows were tried."""
    top_m = max(ours.edges_m[0], theirs.edges_m[0] - search_m)
    cells = int((min(ours.edges_m[-1], theirs.edges_m[-1] + search_m) - top_m) / cell_m)
    if cells < _WINDOW_CELLS // 4:
        return [], 0
    window_cells, reach = min(_WINDOW_CELLS, cells), math.ceil(search_m / cell_m) + 1
    our_detail = ours.detail(top_m, cell_m, cells)
    their_detail = theirs.detail(top_m - reach * cell_m, cell_m, cells + 2 * reach)
    starts = np.linspace(0, cells - window_cells, math.ceil(cells / window_cells)).astype(int).tolist()
    ties = []
    for start in starts:
        progress(start / cells)
        window = our_detail[start : start + window_cells]
        fit = fit_window(window, their_detail[start : start + window_cells + 2 * reach], _STRETCHES, sign)
        if fit is not None and fit.is_clear(most_chance / len(starts)):
            ties.append(_tie(top_m + (start + window_cells / 2) * cell_m, fit, cell_m))
    ties = _longest_consistent(ties)
    # One fit among many windows that found none is more likely a freak of the rock than a match.
    is_lone = len(ties) == 1 and len(starts) > 2 and ties[0].sureness != "sure"
    return [] if is_lone else ties, len(starts)


def _tie(middle_m: float, fit: WindowFit, cell_m: float) -> SuggestedTie:
    from_m = round(float(middle_m + fit.at_cells * cell_m), 3)
    return SuggestedTie(
        from_m, round(from_m + float(fit.lag_cells) * cell_m, 3), fit.correlation, fit.rival, fit.chance
    )


def _longest_consistent(ties: list[SuggestedTie]) -> list[SuggestedTie]:
    """The most ties, in order, of which no two neighbours stretch the log unreasonably."""
    from_m: Floats = np.array([tie.from_m for tie in ties])
    shift_m = np.array([tie.to_m for tie in ties]) - from_m
    lengths, earlier = np.ones(len(ties), int), np.full(len(ties), -1)
    for at in range(1, len(ties)):
        agrees = np.abs(shift_m[at] - shift_m[:at]) <= _MOST_STRETCH * (from_m[at] - from_m[:at])
        if agrees.any():
            earlier[at] = (lengths[:at] * agrees).argmax()
            lengths[at] = lengths[earlier[at]] + 1
    kept, at = [], int(lengths.argmax()) if ties else -1
    while at >= 0:
        kept.append(ties[at])
        at = earlier[at]
    return kept[::-1]
