"""Drilling damage: features on the wall that are not planes, and take no part in sinusoid scores."""

import math
from dataclasses import dataclass, field
from typing import Literal, get_args

from dipline.picks.status import Status

WallFeatureKind = Literal["breakout", "induced fracture"]
KINDS: tuple[WallFeatureKind, ...] = get_args(WallFeatureKind)
NOT_STORED = -1
INTERPRETED = frozenset({Status.ACCEPTED, Status.EDITED, Status.MANUAL})


@dataclass(frozen=True)
class WallFeature:
    """A patch of wall, centred on an azimuth of the image. It has an `id` once a project holds it.

    `width_deg` is a breakout's opening, or the azimuths that an induced fracture spans from tip to tip.
    `tilt_deg` is the angle between its length and the hole's axis, positive where its top has the greater azimuth.
    `confidence` is the detector's, from 0 to 1, or None for a feature that was drawn.
    """

    kind: WallFeatureKind
    top_m: float
    bottom_m: float
    azimuth_deg: float
    width_deg: float = 0.0
    note: str = ""
    id: int = field(default=NOT_STORED, compare=False)
    tilt_deg: float = 0.0
    confidence: float | None = None
    status: Status = Status.MANUAL

    @property
    def length_m(self) -> float:
        return self.bottom_m - self.top_m

    @property
    def middle_m(self) -> float:
        return (self.top_m + self.bottom_m) / 2

    @property
    def interpreted(self) -> bool:
        """Whether it is accepted, edited or manual."""
        return self.status in INTERPRETED

    def twist_deg(self, diameter_m: float) -> float:
        """The azimuth of its top less that of its bottom, in a hole of this diameter."""
        return math.degrees(self.length_m * math.tan(math.radians(self.tilt_deg)) / (diameter_m / 2))


def tilt_of_twist_deg(twist_deg: float, length_m: float, diameter_m: float) -> float:
    """The tilt of a feature whose top lies `twist_deg` further round the hole than its bottom."""
    return math.degrees(math.atan2(math.radians(twist_deg) * diameter_m / 2, length_m)) if length_m > 0 else 0.0
