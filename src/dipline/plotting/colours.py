"""The colours that carry meaning, on screen and on paper. Most come from the Okabe-Ito set."""

from PySide6.QtGui import QColor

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
MARK = QColor("#7fe7ff")
SHADOW = QColor(0, 0, 0, 170)
# A blue-grey that no colour map holds, so that a gap is never taken for rock.
GAP = QColor("#66717f")


def translucent(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)
