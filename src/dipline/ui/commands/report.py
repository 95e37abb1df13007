"""Writing the PDF report from the window."""

from PySide6.QtWidgets import QCheckBox

from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.plotting.depth_scale import SCALES
from dipline.plotting.report import Paging, default_scale, write_report
from dipline.ui.commands.files import inputs_of
from dipline.ui.dialogs.form import Form, typed_length_m
from dipline.ui.well_view import WellView
from dipline.ui.widgets import DropDown, choose_output, file_filter


def export_report(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    geometry, project = session.geometry, session.document.path
    form = Form(well_view, "Write the report", "A summary of the whole well, then the composite log over these depths.")
    scale = DropDown(((f"1:{scale}", scale) for scale in SCALES), focus=True)
    scale.value = default_scale(geometry)
    form.rows.addRow("Depth scale", scale)
    ends = [form.text_field(title) for title in ("From", "To")]
    for field, end_m in zip(ends, (geometry.top_m, geometry.bottom_m), strict=True):
        field.setPlaceholderText(f"{view_model.depth_text(end_m, 2)}, as far as the log goes")
    proposed = QCheckBox("Also draw the proposals that have no verdict")
    form.rows.addRow("", proposed)

    def paging() -> Paging:
        top_m, bottom_m = (typed_length_m(end, geometry.depth_unit) for end in ends)
        return Paging.of(geometry, scale.value, top_m, bottom_m)

    if (chosen := form.run("Write…", lambda: (paging(), proposed.isChecked()))) is None:
        return
    pages, proposals = chosen
    if not view_model.images and not well_view.loader.lost:
        raise DiplineError("The image is still opening. Try again when it is on screen.")
    suggestion = project.with_name(f"{project.stem}-report.pdf")
    if path := choose_output(well_view, "Write the report", suggestion, file_filter("PDF", [".pdf"])):
        check_writable(path, inputs_of(well_view))
        # A snapshot never changes, so editing may go on while the report is written.
        well, display = view_model.snapshot(), view_model.display
        view_model.tasks.start(
            f"Writing {path.name}",
            lambda progress: write_report(path, well, display, pages, proposals, progress),
            lambda count: view_model.say(f"Wrote the report, {count:,} pages, to {path}."),
        )
