"""Measuring the widths of the selected fractures, or of all."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from dipline.aperture.electrical import COEFFICIENT, EXPONENT, ElectricalConstants, check_calibrated
from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.progress import Progress
from dipline.session.apertures import Measurement, check_unaltered, electrical_widths, fractures_on, visible_widths
from dipline.ui.dialogs.form import Form
from dipline.ui.well_view import WellView

_EXPLANATION = (
    "W = c · A · Rm^b · Rxo^(1 − b), after Luthi and Souhaité, where A is the excess conductivity across the plane. "
    "Until c is calibrated to your tool, W only ranks fractures. It is kept apart from the visible width."
)


def measure(well_view: WellView) -> None:
    log, picks = _log_and_fractures(well_view)
    image, stored = well_view.session.image, well_view.session.placed.in_pixels(picks.id)
    _start(well_view, lambda progress: visible_widths(log, image, picks, stored, progress))


def electrical(well_view: WellView) -> None:
    log, picks = _log_and_fractures(well_view)
    image, stored = well_view.session.image, well_view.session.placed.in_pixels(picks.id)
    check_calibrated(log)
    check_unaltered(image)
    form = Form(well_view, "Electrical aperture", _EXPLANATION)
    mud = form.text_field("Rm at downhole temperature (ohm·m)")
    flushed = form.text_field("Rxo (ohm·m)")
    flushed.setPlaceholderText("from the rock beside each fracture")
    coefficient, exponent = form.text_field("c", f"{COEFFICIENT:g}"), form.text_field("b", f"{EXPONENT:g}")

    def typed() -> ElectricalConstants:
        rxo_ohmm = _number(flushed, "Rxo") if flushed.text().strip() else None
        return ElectricalConstants(_number(mud, "Rm"), rxo_ohmm, _number(coefficient, "c"), _number(exponent, "b"))

    if (constants := form.run("Work out", typed)) is not None:
        _start(well_view, lambda progress: electrical_widths(log, image, picks, stored, constants, progress))


def _log_and_fractures(well_view: WellView) -> tuple[ImageLog, Picks]:
    session, shown = well_view.session, well_view.view_model.image_in("picks")
    if shown is None:
        raise DiplineError("The image must be open for its fractures to be measured.")
    return shown.log, fractures_on(session.placed, session.image, session.selection if len(session.selected) else None)


def _start(well_view: WellView, work: Callable[[Progress], Measurement]) -> None:
    view_model, session = well_view.view_model, well_view.session
    began_with = session.interpretation

    def record(measurement: Measurement) -> None:
        if session.interpretation is not began_with:
            view_model.say("The picks changed while they were measured, so no width was kept. Measure again.")
            return
        session.do(measurement.edit)
        view_model.say(measurement.summary)

    view_model.tasks.start("Measuring apertures", work, record)


def _number(field: QLineEdit, name: str) -> float:
    try:
        return float(field.text().replace(",", "."))
    except ValueError:
        raise DiplineError(f"{name} must be a number.") from None
