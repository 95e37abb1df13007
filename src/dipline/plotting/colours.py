"""The colours that carry meaning, on screen and on paper. Most come from the Okabe-Ito set."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtGui import QColor, QPalette

from dipline.evaluation.live import Outcome

OUTCOME_COLOURS = {Outcome.HIT: QColor("#009e73"), Outcome.FALSE: QColor("#d55e00"), Outcome.MISS: QColor("#2f8fd8")}
OUTCOME_SIGNS = {Outcome.UNSCORED: "", Outcome.HIT: "●", Outcome.FALSE: "✕", Outcome.MISS: "△"}
REVIEWED = QColor("#009e73")
TO_DO = QColor("#e69f00")
POOR = QColor("#8a8f98")
BLIND = QColor("#cc79a7")
SELECTED = QColor("#ffffff")
REFERENCE = QColor("#a37bff")
REJECTED = QColor("#ff6b57")
SPOTLIGHT = QColor("#fff35c")
WALL_FEATURE = QColor("#7fe7ff")
SHADOW = QColor(0, 0, 0, 170)
# A blue-grey that no colour map holds, so that a gap is never taken for rock.
GAP = QColor("#66717f")


@dataclass(frozen=True)
class ColourScheme:
    """The neutral colours of a drawing, which follow the window's theme. The defaults are for paper."""

    background: str = "#ffffff"
    text: str = "#1c1f24"
    quiet: str = "#626974"
    grid: str = "#d5d8de"
    warning: str = "#a33c00"

    @classmethod
    def of(cls, palette: QPalette) -> Self:
        role = QPalette.ColorRole
        roles = (role.Base, role.Text, role.PlaceholderText, role.Mid, role.BrightText)
        return cls(*(palette.color(QPalette.ColorGroup.Active, each).name() for each in roles))

    @property
    def is_light(self) -> bool:
        return QColor(self.background).lightness() > 128

    def line(self, colour: str) -> QColor:
        """A class's or set's colour, made strong enough for a thin line on this background."""
        return QColor(colour).darker(135) if self.is_light else QColor(colour).lighter(110)


PAPER = ColourScheme()


def translucent(colour: QColor | str, alpha: int) -> QColor:
    """The colour with an opacity from 0 to 255."""
    faded = QColor(colour)
    faded.setAlpha(alpha)
    return faded
