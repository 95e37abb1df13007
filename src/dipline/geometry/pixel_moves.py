"""Where a processing step takes an image's pixels, and the pixel traces that lie on them.

A moved sinusoid is in general no sinusoid, so a trace goes to the one that fits its moved points best.
Each way back is the exact inverse of the way there, so a pick drawn on a processed image stays as it was drawn.
A project stores the moves by their `kind` and the names of their fields.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import amplitudes_m, basis, wrap_deg

# Points at even angles from a trace's trough to its crest. The other flank has the same rows.
_PHASES = (np.arange(32) + 0.5) * np.pi / 32
_HEIGHTS = np.cos(_PHASES)
_SETTLED_ROWS = 1e-9
_MOST_ROUNDS = 500


class PixelMove:
    """The move that leaves everything in place. `traces` are [picks, 3] pixel traces, and angles are column angles."""

    def rows(self, rows: Floats) -> Floats:
        return rows

    def rows_back(self, rows: Floats) -> Floats:
        return rows

    def traces(self, traces: Floats) -> Floats:
        return traces

    def traces_back(self, traces: Floats) -> Floats:
        return traces

    def angles_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        """Where an angle on each trace goes. The traces are those before the move."""
        return angle_deg

    def angles_back_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        """Where an angle on each trace came from. Here too, the traces are those before the move."""
        return angle_deg

    def sectors_deg(self, middle_deg: Floats, width_deg: Floats, traces: Floats) -> tuple[Floats, Floats]:
        """Where the middle of a sector of the wall goes, and its new width."""
        return self.angles_deg(middle_deg, traces), width_deg * self.widening

    def sectors_back_deg(self, middle_deg: Floats, width_deg: Floats, traces: Floats) -> tuple[Floats, Floats]:
        """The inverse of `sectors_deg`."""
        return self.angles_back_deg(middle_deg, traces), width_deg / self.widening

    @property
    def widening(self) -> float:
        """The factor by which a width round the hole grows."""
        return 1.0


@dataclass(frozen=True, eq=False)
class RowMove(PixelMove):
    """Rising `from_rows` go to rising `to_rows`. Rows between them are stretched evenly, and rows beyond only shift."""

    from_rows: Floats
    to_rows: Floats
    kind: str = field(default="rows", init=False)

    def __post_init__(self) -> None:
        require_curve(self.from_rows, self.to_rows)
        require_curve(self.to_rows, self.from_rows)

    @classmethod
    def shift(cls, rows: float) -> "RowMove":
        """The move that adds the same to every row."""
        return cls(np.zeros(1), np.full(1, float(rows)))

    def rows(self, rows: Floats) -> Floats:
        return rows + np.interp(rows, self.from_rows, self.to_rows - self.from_rows)

    def rows_back(self, rows: Floats) -> Floats:
        return rows + np.interp(rows, self.to_rows, self.from_rows - self.to_rows)

    def traces(self, traces: Floats) -> Floats:
        if len(self.from_rows) == 1:
            return np.column_stack([self.rows(traces[:, 0]), traces[:, 1:]])
        return _with_extents(traces, self._fitted(_extents(traces)))

    def traces_back(self, traces: Floats) -> Floats:
        wanted = _extents(traces)
        extents = _fit(self.rows_back(_points(wanted)))
        # That is exact unless a trace straddles a tie. The fit grows with both values, so these steps close in on it.
        stretches = np.append(np.diff(self.to_rows) / np.diff(self.from_rows), 1.0)
        gain = 2 / (stretches.min() + stretches.max())
        unsettled = np.arange(len(traces))
        for _ in range(_MOST_ROUNDS):
            missing = wanted[unsettled] - self._fitted(extents[unsettled])
            extents[unsettled] += gain * missing
            unsettled = unsettled[np.abs(missing).max(axis=1) > _SETTLED_ROWS]
            if not len(unsettled):
                break
        return _with_extents(traces, extents)

    def _fitted(self, extents: Floats) -> Floats:
        return _fit(self.rows(_points(extents)))


class Turn(PixelMove):
    """Each row is turned round the hole by its own angle."""

    def turn_deg(self, rows: Floats) -> Floats:
        """What is added to the column angles of each row."""
        raise NotImplementedError

    def trace_turn_deg(self, traces: Floats) -> Floats:
        """The turn of each trace as a whole. It must not depend on which way the trace dips."""
        return self.turn_deg(traces[:, 0])

    def traces(self, traces: Floats) -> Floats:
        return _turned(traces, self.trace_turn_deg(traces))

    def traces_back(self, traces: Floats) -> Floats:
        return _turned(traces, -self.trace_turn_deg(traces))

    def angles_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        return wrap_deg(angle_deg + self.trace_turn_deg(traces))

    def angles_back_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        return wrap_deg(angle_deg - self.trace_turn_deg(traces))


@dataclass(frozen=True, eq=False)
class CurveTurn(Turn):
    """A turn that is given at some rising rows, without jumps of 360°. Beyond them the end values hold."""

    at_rows: Floats
    by_deg: Floats
    kind: str = field(default="curve turn", init=False)

    def __post_init__(self) -> None:
        require_curve(self.at_rows, self.by_deg)

    def turn_deg(self, rows: Floats) -> Floats:
        return np.interp(rows, self.at_rows, self.by_deg)

    def trace_turn_deg(self, traces: Floats) -> Floats:
        # The best fit, to first order in the twist: turning a flank moves the curve, and turning a crest hardly does.
        weights = 1 - _HEIGHTS**2
        return self.turn_deg(_points(_extents(traces))) @ (weights / weights.sum())

    def twist_deg(self, traces: Floats) -> Floats:
        """[picks, points]: how much further the rows along each trace turn than the trace as a whole."""
        return self.turn_deg(_points(_extents(traces))) - self.trace_turn_deg(traces)[:, None]


@dataclass(frozen=True, eq=False)
class ZeroTurn(Turn):
    """From one meaning of azimuth 0 to another. A trace turns as its middle does, which keeps its true dip exactly.

    `sense` is -1 where the columns run anticlockwise, and else 1.
    """

    before: Orientation
    after: Orientation
    top_m: float
    step_m: float
    sense: int
    kind: str = field(default="zero turn", init=False)

    def __post_init__(self) -> None:
        if not np.isfinite(self.top_m + self.step_m) or abs(self.sense) != 1:
            raise ValueError("a turn needs the depths of its rows, and their sense")

    def turn_deg(self, rows: Floats) -> Floats:
        depth_m = self.top_m + rows * self.step_m
        return self.sense * (self.before.zero_from_high_side_deg(depth_m) - self.after.zero_from_high_side_deg(depth_m))


@dataclass(frozen=True, eq=False)
class ColumnCrop(PixelMove):
    """The `kept_deg` of column angle from `left_deg` on are spread over the whole turn.

    A plane is a sinusoid only after the crop, so a pick goes to the plane that it was the best fit to.
    """

    left_deg: float
    kept_deg: float
    kind: str = field(default="column crop", init=False)

    def __post_init__(self) -> None:
        if not (0 <= self.left_deg < 360 and 0 < self.kept_deg <= 360):
            raise ValueError("a crop must keep a part of the image")

    def traces(self, traces: Floats) -> Floats:
        return traces @ np.linalg.inv(self._fit_before)

    def traces_back(self, traces: Floats) -> Floats:
        return traces @ self._fit_before

    def angles_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        return wrap_deg(np.clip((angle_deg - self.left_deg) * self.widening, 0, 360))

    def angles_back_deg(self, angle_deg: Floats, traces: Floats) -> Floats:
        return self.left_deg + angle_deg / self.widening

    @property
    def widening(self) -> float:
        return 360 / self.kept_deg

    @cached_property
    def _fit_before(self) -> Floats:
        """The matrix that takes a trace to the one that fitted the same pixels best, with the margins on."""
        after_deg = np.arange(360) + 0.5
        return basis(after_deg) @ np.linalg.pinv(basis(self.left_deg + after_deg / self.widening))


def require_curve(rows: Floats, values: Floats) -> None:
    """Raise ValueError unless there is one finite value at each of some rising rows."""
    if not (len(rows) == len(values) > 0 and np.isfinite(rows + values).all() and (np.diff(rows) > 0).all()):
        raise ValueError("a move needs a finite value at each of some rising rows")


def _extents(traces: Floats) -> Floats:
    """[picks, 2]: each trace's middle row and its amplitude."""
    return np.column_stack([traces[:, 0], amplitudes_m(traces)])


def _points(extents: Floats) -> Floats:
    """[picks, points]: the rows along one flank of each trace."""
    return extents[:, :1] + extents[:, 1:] * _HEIGHTS


def _fit(points: Floats) -> Floats:
    """The extents of the least-squares traces through `_points` that have moved up or down."""
    middle = points.mean(axis=1)
    return np.column_stack([middle, 2 * (points - middle[:, None]) @ _HEIGHTS / len(_HEIGHTS)])


def _with_extents(traces: Floats, extents: Floats) -> Floats:
    """Traces that dip the same way, with other middle rows and amplitudes."""
    amplitudes = amplitudes_m(traces)
    scale = np.divide(extents[:, 1], amplitudes, out=np.zeros(len(traces)), where=amplitudes > 0)
    return np.column_stack([extents[:, 0], traces[:, 1:] * scale[:, None]])


def _turned(traces: Floats, by_deg: Floats) -> Floats:
    row, a, b = traces.T
    cos, sin = np.cos(np.radians(by_deg)), np.sin(np.radians(by_deg))
    return np.column_stack([row, a * cos - b * sin, a * sin + b * cos])
