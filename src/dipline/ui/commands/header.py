"""Editing the well's header."""

from dipline.ui.dialogs.header import HeaderForm
from dipline.ui.well_view import WellView
from dipline.well.header_edits import changing_header
from dipline.well_header import WellHeader


def edit_header(well_view: WellView) -> None:
    session = well_view.session
    header = session.document.project.interpretation.header
    form = HeaderForm(well_view, well_view.view_model.tasks, header, session.geometry.depth_unit, _in_logs(well_view))
    if edit := form.run("Save", lambda: changing_header(session.document.project.interpretation, form.header())):
        session.do(edit)


def _in_logs(well_view: WellView) -> WellHeader:
    """What the open logs say of the well. Where they differ, the first one counts."""
    header = WellHeader()
    for _, image in sorted(well_view.view_model.images.items(), reverse=True):
        header = header.updated(image.log.header)
    return header
