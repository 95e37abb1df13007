"""The report of a project or a campaign on disk, as the command and the Python function write it."""

import re
from pathlib import Path

from dipline.campaign.folder import open_campaign
from dipline.errors import DiplineError
from dipline.files import Inputs, OutputKind, check_outputs, check_writable, read_head, read_tail
from dipline.plotting.report.campaign_report import campaign_inputs, write_campaign_report
from dipline.plotting.report.last_view import open_last_view
from dipline.plotting.report.plan import ReportRequest
from dipline.plotting.report.writing import WrittenReport, start_without_display, write_report
from dipline.progress import Progress, no_progress, stage
from dipline.project import read_project
from dipline.project.log_paths import project_inputs

# Qt writes a PDF's creator in UTF-16, after a byte-order mark.
_OUR_CREATOR = b"/Creator (\xfe\xff" + "Dipline ".encode("utf-16-be")
# A viewer that saves comments or a signature adds another index, whose trailer points back to the first.
_TRAILER = re.compile(rb"trailer\s*<<(.*)>>\s*startxref\s+\d+\s+%%EOF\s*$", re.DOTALL)


def report_on(
    source: Path, output: Path, request: ReportRequest, overwrite: bool, progress: Progress = no_progress
) -> WrittenReport:
    """Write the report of a project file or a campaign's folder. It needs no display, and changes neither."""
    if source.is_dir():
        campaign = open_campaign(source)
        _check_output(output, campaign_inputs(campaign), overwrite)
        start_without_display()
        return write_campaign_report(output, campaign, request, progress)
    project = read_project(source)
    _check_output(output, project_inputs(source, project.record), overwrite)
    start_without_display()
    view = open_last_view(source, project, stage(progress, 0, 0.1), all_images=not request.is_summary)
    written = write_report(output, view.well, request, stage(progress, 0.1, 1))
    return written._replace(notes=(*view.notes, *written.notes))


def _check_output(output: Path, inputs: Inputs, overwrite: bool) -> None:
    check_writable(output, inputs)
    if output.suffix.lower() != ".pdf":
        raise DiplineError(f"The report is a PDF, so the name {output} must end in .pdf.")
    check_outputs({output: OutputKind("a report", _is_report)}, inputs, overwrite=overwrite)


def _is_report(path: Path) -> bool:
    """Whether this is a PDF that we wrote, and that nobody has added to."""
    head, trailer = read_head(path), _TRAILER.search(read_tail(path, 1024))
    return head.startswith(b"%PDF") and _OUR_CREATOR in head and trailer is not None and b"/Prev" not in trailer[1]
