"""Editing the well's header."""

from dipline.ui.dialogs.header import HeaderForm
from dipline.ui.well_view import WellView
from dipline.well.header_edits import changing_header


def edit_header(well_view: WellView) -> None:
    session = well_view.session
    header = session.document.project.interpretation.header
    form = HeaderForm(well_view, well_view.view_model.tasks, header, session.geometry.depth_unit)
    if edit := form.run("Save", lambda: changing_header(session.document.project.interpretation, form.header())):
        session.do(edit)
