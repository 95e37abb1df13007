"""The track of an ordinary log, such as gamma ray, on screen."""

from functools import partial

from PySide6.QtCore import Qt

from dipline.image_log import Curve
from dipline.plotting.tracks.curve import CurvePainter, TrackCurve
from dipline.ui.tracks.headers import HeaderChoice, PaintedHeader
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel


def curves_of(view_model: WellViewModel) -> dict[str, Curve]:
    """The curves that the user can choose from, by name."""
    return {curve.name: curve for image in view_model.images.values() for curve in image.log.curves}


def shown_curve(view_model: WellViewModel) -> Curve | None:
    return curves_of(view_model).get(view_model.display.curve or "")


class CurveTrack(PaintedTrack[CurvePainter]):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setFixedWidth(76)

    def make_painter(self) -> CurvePainter:
        return CurvePainter((TrackCurve(self.view_model.display.curve or ""),))


class CurveHeader(PaintedHeader):
    def __init__(self, track: CurveTrack) -> None:
        super().__init__(track)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def choices(self) -> list[HeaderChoice | None]:
        view_model, shown = self.view_model, shown_curve(self.view_model)
        return [
            HeaderChoice(f"{name}  {curve.unit}", curve is shown, partial(view_model.change_display, curve=name))
            for name, curve in curves_of(view_model).items()
        ]
