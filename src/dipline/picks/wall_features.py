"""Drilling damage: features on the wall that are not planes, and take no part in sinusoid scores."""

from dataclasses import dataclass, field
from typing import Literal

WallFeatureKind = Literal["breakout", "induced fracture"]
NOT_STORED = -1


@dataclass(frozen=True)
class WallFeature:
    """A patch of wall, centred on an azimuth of the image. It has an `id` once a project holds it."""

    kind: WallFeatureKind
    top_m: float
    bottom_m: float
    azimuth_deg: float
    width_deg: float = 0.0
    note: str = ""
    id: int = field(default=NOT_STORED, compare=False)
