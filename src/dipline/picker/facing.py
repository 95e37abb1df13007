"""Turning each tile by its own content, so that picks do not depend on where an image's seam lies.

The network answers a little differently for the same rock turned or mirrored. No one way round is more right.
"""

from typing import NamedTuple

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import basis
from dipline.picker.contract import Detections

_PAST_BRIGHTEST_DEG = 45  # any angle would do: this made the fewest errors on the simulated development wells


class Facing(NamedTuple):
    """The tile's angle θ lies at the log's column angle `start_deg` + `sense`·θ. `sense` is -1 for a mirrored tile."""

    start_deg: float = 0.0
    sense: int = 1

    @classmethod
    def of(cls, column_brightness: Floats) -> "Facing":
        """The facing that is fixed by the brightest side of the wall, and turns towards its brighter diagonal."""
        angle_deg = (np.arange(len(column_brightness)) + 0.5) * 360 / len(column_brightness)
        _, along_cos, along_sin = basis(angle_deg) @ column_brightness
        brightest_deg = float(np.degrees(np.arctan2(along_sin, along_cos)))
        on_diagonal = np.sin(2 * np.radians(angle_deg - brightest_deg)) @ column_brightness
        sense = -1 if on_diagonal < 0 else 1
        return cls(brightest_deg + sense * _PAST_BRIGHTEST_DEG, sense)

    def undo(self, detections: Detections) -> Detections:
        """Detections on a tile that faces this way, against the log's own column angles."""
        _, cos, sin = basis(self.start_deg)[:, 0]
        to_log = np.array([[1, 0, 0], [0, cos, sin], [0, -self.sense * sin, self.sense * cos]])
        sectors = detections.visible.shape[1]
        in_tile_deg = self.sense * ((np.arange(sectors) + 0.5) * 360 / sectors - self.start_deg)
        nearest_sector = np.floor(in_tile_deg * sectors / 360).astype(int) % sectors
        return Detections(detections.curves @ to_log, detections.probability, detections.visible[:, nearest_sector])
