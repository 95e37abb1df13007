"""What the tracks of counted fractures share: the choice of fractures, and bars over a grey that means "not known"."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.layout.settings import setting
from dipline.plotting.colours import PAPER, translucent
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.painter import TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.counting import missing_choice, names_of_class

BAR_COLOUR = QColor("#7d8fb3")
NOT_KNOWN = ("not known", QColor(PAPER.grid))
"""The legend's entry for what `shade_unknown` paints."""
SCALE_LIMITS = (0.01, 10_000)


@dataclass(frozen=True, kw_only=True)
class CountedFracturesPainter(TrackPainter):
    """A track that counts the natural fractures, or else the picks of some `classes`, and perhaps only one set."""

    classes: tuple[str, ...] = setting("Classes", (), names="class", empty="all natural fractures")
    set_name: str = setting("Set", "", names="set", empty="all")

    @property
    def choice_text(self) -> str:
        """The set and the classes that were chosen, or "" if none was."""
        return ", ".join(filter(None, [self.set_name, *self.classes]))

    def lacks(self, well: WellSnapshot) -> str:
        has_a_class = not self.classes or any(names_of_class(name, well.classes) for name in self.classes)
        return self._missing(well, () if has_a_class else self.classes)

    def note(self, well: WellSnapshot) -> str:
        return self._missing(well, self.classes)

    def _missing(self, well: WellSnapshot, classes: tuple[str, ...]) -> str:
        missing = missing_choice([well.as_shown], classes, self.set_name)
        return f"The well has no {missing[0]}" if missing else ""


def fixed_scale_setting() -> Any:
    return setting("Full scale", None, limits=SCALE_LIMITS, empty="automatic", help="The value at the right edge")


def round_maximum(values: Floats, least: float = 1.0) -> float:
    """The least round number that holds all the known values, from `least` up."""
    peak = np.fmax.reduce(values, axis=None, initial=least)
    power = 10 ** math.floor(math.log10(peak))
    return next(size * power for size in (1, 2, 4, 6, 8, 10) if size * power >= peak - 1e-6)


def shade_unknown(painter: QPainter, known_m: Floats, transform: TrackTransform, style: TrackStyle) -> None:
    """Paint grey outside these spans of depth, which tells "not known" from "none"."""
    grey = translucent(style.colours.grid, 150)
    for top_m, bottom_m in intervals.subtract(np.array([[transform.top_m, transform.bottom_m]]), known_m).tolist():
        painter.fillRect(transform.band(top_m, bottom_m), grey)


def row_depths_m(transform: TrackTransform) -> Floats:
    """The depth of the middle of each row of pixels."""
    rows = max(round(transform.height_px), 2)
    return transform.top_m + (np.arange(rows, dtype=np.float64) + 0.5) * (transform.bottom_m - transform.top_m) / rows


def draw_row_bars(
    painter: QPainter, box: QRectF, shares: Floats, colour: QColor, from_shares: Floats | None = None
) -> None:
    """Fill each row to its share of the box's width. An image does this much faster than a filled path."""
    columns = max(round(box.width()), 1)
    middles = np.arange(0.5, columns, dtype=np.float32) / np.float32(columns)
    filled = middles < shares.astype(np.float32)[:, None]
    if from_shares is not None:
        filled &= middles >= from_shares.astype(np.float32)[:, None]
    bars = QImage(filled.view(np.uint8).data, columns, len(shares), columns, QImage.Format.Format_Indexed8)
    bars.setColorTable([0, colour.rgba()])
    painter.drawImage(box, bars)
