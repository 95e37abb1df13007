"""Where a window of one log fits another best, and whether unrelated logs would fit as well."""

from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.ndimage import maximum_filter1d
from scipy.special import ndtr

from dipline.geometry.arrays import Floats

_LEAST_OVERLAP = 0.6
# A pattern round the hole has many more samples than a curve, so it can be trusted through more noise.
_LEAST_CORRELATION = 0.25
_LEAST_CURVE_CORRELATION = 0.5
# A fit is ambiguous, as in evenly spaced beds, if one at another depth reaches this share of it.
_MOST_RIVALRY = 0.8
_PARTS = 4


@dataclass(frozen=True)
class WindowFit:
    """The part of the window that fits is centred `at_cells` below its middle, and belongs `lag_cells` deeper.

    There it is turned by `turn_deg`. A lag of 0 puts the middle of the window on that of the reference.
    `chance` is the probability that an unrelated log of the same texture fits as well at one of the places tried.
    `rival` is the best correlation at any other depth. `even` is whether the fit holds along most of the window.
    """

    at_cells: float
    lag_cells: float
    turn_deg: float
    correlation: float
    chance: float
    rival: float
    even: bool

    def is_clear(self, most_chance: float) -> bool:
        """Whether the fit is even, the only one, and less likely than this to be luck."""
        alone = self.rival < _MOST_RIVALRY * self.correlation
        return self.even and alone and self.chance <= most_chance


def fit_window(window: Floats, reference: Floats, stretches: Floats, sign: int = 1) -> WindowFit | None:
    """The best fit of a window along a longer reference, or None if there is none worth the name.

    Both are [cells, sectors] of `DepthSignal.detail`. The window is tried at each of the `stretches`, and at every
    turn. With a `sign` of -1, high values of one are to fit low values of the other.
    """
    cells, sectors = window.shape
    lags = len(reference) - cells + 1
    shape = sectors, fft.next_fast_len(len(reference), real=True)
    theirs = _spectra(reference, shape)
    best = None
    for stretch in stretches:
        ours = _spectra(sign * _stretched(window, stretch), shape)
        pairs = ((0, 0), (1, 2), (2, 1), (2, 2))
        spectra = np.stack([ours[first].conj() * theirs[second] for first, second in pairs])
        shared, our_energy, their_energy, overlap = fft.irfft2(spectra, shape)[..., :lags]
        enough = (overlap >= _LEAST_OVERLAP * _most_overlap(window, reference)) & (our_energy * their_energy > 1)
        correlation = np.where(enough, shared / np.sqrt(np.where(enough, our_energy * their_energy, 1)), 0)
        if enough.any() and (best is None or correlation.max() > best[0].max()):
            best = correlation, overlap, stretch, _free_share(ours[0], theirs[0], shape)
    if best is None:
        return None
    correlation, overlap, stretch, free_share = best
    turn, lag = np.unravel_index(correlation.argmax(), correlation.shape)
    if lag in (0, lags - 1):
        return None  # the peak may lie beyond the search
    peak = float(correlation[turn, lag])
    if peak < (_LEAST_CORRELATION if sectors > 1 else _LEAST_CURVE_CORRELATION):
        return None
    # Fisher's transformation, with as many samples as are free of their neighbours.
    score = np.arctanh(min(peak, 0.9999)) * np.sqrt(max(overlap[turn, lag] * free_share - 3, 0))
    by_lag = correlation.max(axis=0)
    other_peaks = (by_lag == maximum_filter1d(by_lag, 5)) & (np.abs(np.arange(lags) - lag) > 2)
    products = sign * np.roll(_stretched(window, stretch), turn, axis=1) * reference[lag : lag + cells]
    # At the end of a log only a part of the window has anything to fit.
    centre = np.flatnonzero(np.isfinite(products).any(axis=1)).mean() - (cells - 1) / 2
    return WindowFit(
        at_cells=centre / stretch,
        lag_cells=centre - centre / stretch + lag + _peak_offset(correlation[turn, lag - 1 : lag + 2]) - (lags - 1) / 2,
        turn_deg=(turn + _peak_offset(correlation[:, lag].take([turn - 1, turn, turn + 1], mode="wrap")))
        * 360
        / sectors,
        correlation=peak,
        chance=min(1.0, float(ndtr(-score)) * correlation.size * len(stretches)),
        rival=float(by_lag[other_peaks].max(initial=0)),
        even=_is_even(products),
    )


def _spectra(values: Floats, shape: tuple[int, int]) -> np.ndarray:
    """[3, sectors, frequencies]: of the values, of their squares, and of where they are measured."""
    measured = np.isfinite(values.T)
    filled = np.where(measured, values.T, 0)
    return np.asarray(fft.rfft2(np.stack([filled, filled**2, measured]).astype(np.float32), shape))


def _stretched(window: Floats, stretch: float) -> Floats:
    """The window stretched about its middle, and cut to the same length."""
    middle = (len(window) - 1) / 2
    position = np.clip(middle + (np.arange(len(window)) - middle) / stretch, 0, len(window) - 1)
    above = np.minimum(position.astype(int), len(window) - 2)
    return window[above] + (window[above + 1] - window[above]) * (position - above)[:, None]


def _most_overlap(window: Floats, reference: Floats) -> float:
    """How many cells two logs with these gaps round the hole share on average, if neither has one along it."""
    shares = [np.isfinite(values).mean(axis=1).max() for values in (window, reference)]
    return max(float(window.size * shares[0] * shares[1]), 1.0)


def _free_share(ours: np.ndarray, theirs: np.ndarray, shape: tuple[int, int]) -> float:
    """The share of samples that count as independent when logs with these spectra are correlated, after Bartlett."""
    our_power, their_power = np.abs(ours).astype(float) ** 2, np.abs(theirs).astype(float) ** 2
    free = 2 * our_power.sum() * their_power.sum() / max((our_power * their_power).sum(), 1e-30)
    return min(float(free) / (shape[0] * shape[1]), 1.0)


def _peak_offset(three: Floats) -> float:
    """Where the parabola through three values peaks, counted from the middle one."""
    before, peak, after = three.tolist()
    bend = before - 2 * peak + after
    return float((before - after) / (2 * bend)) if bend < 0 else 0.0


def _is_even(products: Floats) -> bool:
    """Whether the other parts of a window agree too, and not only the part that agrees best."""
    parts = sorted(float(np.nansum(part)) for part in np.array_split(products, _PARTS))
    return sum(parts[:-1]) > parts[-1]
