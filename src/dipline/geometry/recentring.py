"""The move from what an off-centre probe saw to what it would have seen from the middle of the hole."""

from dataclasses import dataclass, field

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.pixel_moves import PixelMove, require_curve
from dipline.geometry.sinusoid import basis, wrap_deg

_ANGLES_DEG = np.arange(5.0, 360, 10)
_BASIS = basis(_ANGLES_DEG)
_FIT = np.linalg.pinv(_BASIS)
_SETTLED_ROWS = 1e-9
_MOST_ROUNDS = 200


@dataclass(frozen=True, eq=False)
class Recentring(PixelMove):
    """At some rising rows, the hole's centre lies `x` radii from the probe toward column angle 0, and `y` toward 90°.

    A plane is a sinusoid only after the move, so a pick goes to the plane that it was the best fit to.
    """

    at_rows: Floats
    x: Floats
    y: Floats
    kind: str = field(default="recentring", init=False)

    def __post_init__(self) -> None:
        require_curve(self.at_rows, self.x)
        require_curve(self.at_rows, self.y)
        if (np.hypot(self.x, self.y) >= 1).any():
            raise ValueError("the probe must lie inside the hole")

    def traces(self, traces: Floats) -> Floats:
        after = np.linalg.solve(self._fits_before(traces).swapaxes(1, 2), traces[..., None])
        return np.asarray(after[..., 0], float)

    def traces_back(self, traces: Floats) -> Floats:
        # The fit depends a little on which rows the trace crosses, so it is repeated until those stay.
        before, unsettled = traces.astype(float), np.arange(len(traces))
        for _ in range(_MOST_ROUNDS):
            fitted = (traces[unsettled, None] @ self._fits_before(before[unsettled]))[:, 0]
            change = fitted - before[unsettled]
            before[unsettled] = fitted
            unsettled = unsettled[np.abs(change).max(axis=1) > _SETTLED_ROWS]
            if not len(unsettled):
                break
        return before

    def angles_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        x, y = (each.mean(axis=1) for each in self._centres_along(traces))
        return wrap_deg(_from_centre_deg(angle_deg, x, y))

    def angles_back_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        x, y = (each.mean(axis=1) for each in self._centres_along(traces))
        angle = np.radians(angle_deg)
        return wrap_deg(np.degrees(np.arctan2(y + np.sin(angle), x + np.cos(angle))))

    def sectors_deg(self, middle_deg: Floats, width_deg: Floats, traces: Floats) -> tuple[Floats, Floats]:
        return _between(*(self.angles_deg(middle_deg + side * width_deg, traces) for side in (-0.5, 0.5)))

    def sectors_back_deg(self, middle_deg: Floats, width_deg: Floats, traces: Floats) -> tuple[Floats, Floats]:
        return _between(*(self.angles_back_deg(middle_deg + side * width_deg, traces) for side in (-0.5, 0.5)))

    def _centres_along(self, traces: Floats) -> tuple[Floats, Floats]:
        """[picks, angles] x and y at the rows that traces from before the move cross."""
        rows = traces @ _BASIS
        return np.interp(rows, self.at_rows, self.x), np.interp(rows, self.at_rows, self.y)

    def _fits_before(self, traces: Floats) -> Floats:
        """[picks, 3, 3]: the matrices that take a plane's trace to the best fit to it as the probe saw it."""
        angle = np.radians(_from_centre_deg(_ANGLES_DEG, *self._centres_along(traces)))
        return np.stack([np.ones_like(angle), np.cos(angle), np.sin(angle)], axis=1) @ _FIT


def _from_centre_deg(from_probe_deg: Floats, x: Floats, y: Floats) -> Floats:
    angle = np.radians(from_probe_deg)
    return from_probe_deg + np.degrees(np.arcsin(x * np.sin(angle) - y * np.cos(angle)))


def _between(left_deg: Floats, right_deg: Floats) -> tuple[Floats, Floats]:
    """The middle and the width of the sectors with these edges."""
    width_deg = (right_deg - left_deg) % 360
    return wrap_deg(left_deg + width_deg / 2), width_deg
