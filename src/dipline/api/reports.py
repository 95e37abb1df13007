"""`dipline.write_report`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from dipline.api.projects import OpenedProject
from dipline.arguments import checked
from dipline.child import ChildError, call_in_child
from dipline.errors import DiplineError
from dipline.layout.report_options import PaperName
from dipline.plotting.report import ReportRequest, WrittenReport
from dipline.plotting.report.from_files import report_on


@checked()
def write_report(
    project: OpenedProject | str | Path,
    path: str | Path,
    *,
    template: str | Path | None = None,
    paper: PaperName | None = None,
    scale: int | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    parts: Sequence[str] | None = None,
    appendix: bool = False,
    intervals_m: float | None = None,
    figures: Sequence[str] | None = None,
    beta_from: Literal["top", "bottom"] | None = None,
    include_proposed: bool | None = None,
    overwrite: bool = False,
) -> WrittenReport:
    """Write the PDF of a project as its file now is, or of a campaign's folder. Returns its `pages` and `notes`.

    `template` is "geotechnical", "reservoir", a template file, or "project" for the layout on screen. Without one, the
    report is a summary with the scores. `scale` is the N of 1:N. A keyword that is None takes the template's choice.
    Without `overwrite`, only an earlier report of ours is replaced.

    >>> from dipline import resources
    >>> from dipline.cli import main
    >>> main(["pick", str(resources.EXAMPLE_LOG), "--to", "1501m", "-o", "reported.dipline"])
    0
    >>> write_report("reported.dipline", "log.pdf", template="geotechnical", to_m=1501, parts=["title", "log"]).pages
    1
    """
    chosen = {
        "paper": paper,
        "scale": None if scale is None else int(scale),
        "from_m": None if from_m is None else float(from_m),
        "to_m": None if to_m is None else float(to_m),
        "parts": _names(parts),
        "appendix": appendix,
        "intervals_m": None if intervals_m is None else float(intervals_m),
        "figures": _names(figures),
        "beta_from": beta_from,
        "include_proposed": None if include_proposed is None else bool(include_proposed),
    }
    source = project.path if isinstance(project, OpenedProject) else Path(project)
    request = ReportRequest.of(template, chosen)
    try:
        # Qt allows a process one application. The report's has no screen, and would rule out any window afterwards.
        return call_in_child(report_on, source, Path(path), request, overwrite)
    except ChildError as error:
        raise DiplineError(f"The report was not written: {error}.") from error


def _names(names: Sequence[str] | None) -> list[str] | None:
    """The names as a list. One name by itself is not taken for its letters."""
    if names is None:
        return None
    return [names] if isinstance(names, str) else list(names)
