"""Commands that match an image's depths, and splice runs."""

from dipline.errors import DiplineError
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted


def match_depths(well_view: WellView) -> None:
    from dipline.ui.matching.ties_dialog import TiesDialog

    view_model, session = well_view.view_model, well_view.session
    accepted(TiesDialog(well_view, session, view_model.tasks, session.image, view_model.viewport.centre_m))


def splice_runs(well_view: WellView) -> None:
    from dipline.ui.matching.splice_dialog import SpliceDialog

    session = well_view.session
    if len(session.interpretation.images) < 2:
        raise DiplineError("Add the other run first, under File ▸ Add an image from another file.")
    accepted(SpliceDialog(well_view, session, well_view.view_model.tasks, session.image))
