"""Drilling damage: features on the wall that are not planes, and take no part in sinusoid scores."""

from dataclasses import dataclass
from typing import Literal

MarkKind = Literal["breakout", "induced fracture"]


@dataclass(frozen=True)
class Mark:
    """A patch of wall, centred on an azimuth of the image."""

    kind: MarkKind
    top_m: float
    bottom_m: float
    azimuth_deg: float
    width_deg: float = 0.0
    note: str = ""
