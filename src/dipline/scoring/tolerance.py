"""The hit rule, and the counts that follow from it."""

import math
from dataclasses import dataclass

from dipline.arguments import checked_fields
from dipline.errors import DiplineError

# Without this allowance 1000.03 − 1000.00 would miss at 3 cm. It serves for metres and degrees alike.
ROUNDING = 1e-9
FLAT_DIP_DEG = 5.0
WIDEST_WINDOW_M = 1000.0


@checked_fields
@dataclass(frozen=True)
class Tolerance:
    """How far apart two picks of one feature may be. None leaves an angle free; a distance at the limit is a hit.

    The depth is in metres, and the angles in degrees. With `same_group`, a bed never matches a fracture.

    >>> Tolerance(depth_m=0.05, dip_deg=3, azimuth_deg=15).label
    '5 cm, 3°, 15°'
    """

    depth_m: float
    dip_deg: float | None = None
    azimuth_deg: float | None = None
    same_group: bool = False

    def __post_init__(self) -> None:
        for name, value, largest, unit in (
            ("depth", self.depth_m, WIDEST_WINDOW_M, " m"),
            ("dip", self.dip_deg, 90, "°"),
            ("azimuth", self.azimuth_deg, 180, "°"),
        ):
            if value is not None and not 0 < value <= largest:
                raise DiplineError(
                    f"The {name} tolerance must be above 0 and at most {largest:g}{unit}, not {value:g}."
                )

    @property
    def uses_angles(self) -> bool:
        return self.dip_deg is not None or self.azimuth_deg is not None

    @property
    def depth_only(self) -> "Tolerance":
        """The same depth window, with angles and groups left free."""
        return Tolerance(self.depth_m)

    @property
    def label(self) -> str:
        """Such as "5 cm, 3°, 15°": depth, dip, azimuth."""
        parts = [f"{self.depth_m * 100:g} cm"]
        if self.uses_angles:
            parts.append("any dip" if self.dip_deg is None else f"{self.dip_deg:g}°")
        if self.azimuth_deg is not None:
            parts.append(f"{self.azimuth_deg:g}°")
        if self.same_group:
            parts.append("same group")
        return ", ".join(parts)

    def check_above(self, floor_m: float) -> None:
        """Refuse a depth window that a log cannot resolve."""
        if self.is_below(floor_m):
            raise DiplineError(
                f"A window of {self.depth_only.label} is below this log's sensor floor of {floor_m * 100:.4g} cm."
            )

    def is_below(self, floor_m: float) -> bool:
        """Whether the depth window is finer than a log with this sensor floor can show."""
        return self.depth_m < floor_m and not math.isclose(self.depth_m, floor_m, rel_tol=1e-6)


DEFAULT_RULES = (Tolerance(0.03), Tolerance(0.05), Tolerance(0.05, 3.0, 15.0))


@dataclass(frozen=True)
class Counts:
    """Hits (`tp`), candidates with no partner (`fp`) and reference picks with none (`fn`).

    A ratio with nothing to count is None.
    """

    tp: int
    fp: int
    fn: int

    @classmethod
    def of(cls, hits: int, candidates: int, references: int) -> "Counts":
        return cls(hits, candidates - hits, references - hits)

    @property
    def precision(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return _ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return _ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
