"""Picks, wall features and intervals as a project holds them: each on one image, in that image's pixels.

None of these has a depth or a dip. `Frames` works those out, so correcting an image's frame rewrites none of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.picks import Origin, Status
from dipline.picks.columns import ColumnTable
from dipline.picks.status import is_interpreted
from dipline.picks.wall_features import WallFeatureKind

RowSpans = Mapping[int, Floats]
"""Intervals of the well: for each image's id, the [first row, last row] of those that were marked on that image."""


@dataclass(frozen=True, eq=False)
class PixelPicks(ColumnTable):
    """Each pick is the curve `row` + `a`·cos θ + `b`·sin θ on one image, in rows against column angle θ.

    `column_arcs` are the column angles at which it is seen. A pick that came from a prediction has that one's id.
    `attributes` is JSON text, or "", which is kept with the pick through every edit.
    """

    BLANKS: ClassVar = {
        "id": 0,
        "image_id": 0,
        "row": 0.0,
        "a": 0.0,
        "b": 0.0,
        "column_arcs": (),
        "class_name": "",
        "group": "",
        "confidence": np.nan,
        "status": Status.MANUAL.value,
        "origin": Origin.DRAWN.value,
        "aperture_mm": np.nan,
        "quality": np.nan,
        "note": "",
        "attributes": "",
    }

    id: Ints
    image_id: Ints
    row: Floats
    a: Floats
    b: Floats
    column_arcs: Objects
    class_name: Objects
    group: Objects
    confidence: Floats
    status: Ints
    origin: Ints
    aperture_mm: Floats
    quality: Floats
    note: Objects
    attributes: Objects

    @classmethod
    def empty(cls) -> "PixelPicks":
        return cls.join([])

    @property
    def pixel_traces(self) -> Floats:
        """[picks, 3]: row, a and b."""
        return np.column_stack([self.row, self.a, self.b])

    @property
    def from_model(self) -> Bools:
        """The rows that began as predictions."""
        return self.origin <= Origin.CORRECTED.value

    @property
    def interpreted(self) -> Bools:
        """The rows that are accepted, edited or manual."""
        return is_interpreted(self.status)

    def along(self, image_id: int, pixel_traces: Floats) -> "PixelPicks":
        """The same picks, lying along other curves on an image."""
        row, a, b = pixel_traces.T.copy()
        return self.changed(image_id=image_id, row=row, a=a, b=b)

    def with_ids(self, ids: Ints) -> "PixelPicks":
        """The rows with these ids, in that order. The table must be sorted by id, and hold them all."""
        return self.take(self.id.searchsorted(ids))


@dataclass(frozen=True)
class PixelFeature:
    """A breakout or an induced fracture: a box on one image, centred on a column angle.

    `twist_deg` is the column angle of its top less that of its bottom. One that came from a prediction has its id.
    """

    id: int
    image_id: int
    kind: WallFeatureKind
    top_row: float
    bottom_row: float
    column_deg: float
    width_deg: float = 0.0
    note: str = ""
    status: Status = Status.MANUAL
    twist_deg: float = 0.0
    confidence: float | None = None
