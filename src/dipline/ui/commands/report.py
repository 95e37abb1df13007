"""Writing the PDF report from the window."""

from functools import partial

from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.layout.report_options import PROJECT_TEMPLATE
from dipline.plotting.report import plan_report, write_report
from dipline.ui.commands.files import inputs_of
from dipline.ui.report.dialog import ReportDialog, choose_pdf, outcome_text
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted


def export_report(well_view: WellView) -> None:
    view_model, project = well_view.view_model, well_view.session.document.path
    if not view_model.images and not well_view.loader.lost:
        raise DiplineError("The image is still opening. Try again when it is on screen.")
    # A snapshot never changes, so editing may go on while the report is written.
    well, layout = view_model.snapshot(), view_model.layout.template

    remembered = view_model.display.report or {
        "template": "geotechnical" if layout.name == "review" else PROJECT_TEMPLATE
    }
    dialog = ReportDialog(well_view, view_model.tasks, [(well.name, partial(plan_report, well))], remembered, layout)
    if not accepted(dialog):
        return
    request = dialog.request
    view_model.change_display(report=dialog.choices)
    if path := choose_pdf(well_view, project.with_name(f"{project.stem}-report.pdf")):
        check_writable(path, inputs_of(well_view))
        view_model.tasks.start(
            f"Writing {path.name}",
            lambda progress: write_report(path, well, request, progress),
            lambda written: view_model.say(outcome_text(written, path)),
        )
