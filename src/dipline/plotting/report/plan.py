"""From what the user asks for to the pages of one hole's report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from dipline.layout import LogTemplate
from dipline.layout.files import read_template
from dipline.layout.report_options import PROJECT_TEMPLATE, ReportOptions
from dipline.plotting.report.fonts import check_fonts, font_notes
from dipline.plotting.report.hole_title import UNNAMED
from dipline.plotting.report.page import Page
from dipline.plotting.report.summary_report import summary_pages
from dipline.plotting.report.template_report import template_pages
from dipline.plotting.shown_layout import ShownLayout
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.kinds import check_template
from dipline.plotting.tracks.layout import LogLayout
from dipline.progress import Progress, no_progress


@dataclass(frozen=True)
class ReportRequest:
    """A template and the options that the user has `chosen` over it, as `ReportOptions.of` takes them.

    With no `template`, the report is the summary, unless it is `in_own_layout`: the one that the project has on screen.
    """

    template: LogTemplate | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)
    in_own_layout: bool = False

    @classmethod
    def of(cls, template: str | Path | None, chosen: Mapping[str, Any]) -> Self:
        """The request for a template's name or file. Raises DiplineError if that or an option is wrong.

        The summary has no parts to choose, so choosing some without a template asks for the project's own layout.
        """
        if template == PROJECT_TEMPLATE or (template is None and chosen.get("parts") is not None):
            request = cls(None, chosen, in_own_layout=True)
        else:
            request = cls(None if template is None else check_template(read_template(template)), chosen)
        ReportOptions.of(request.template, chosen)
        return request

    @property
    def is_summary(self) -> bool:
        return self.template is None and not self.in_own_layout

    def template_for(self, well: WellSnapshot) -> LogTemplate | None:
        return ShownLayout.of_well(well).template if self.in_own_layout else self.template


class ReportPlan(NamedTuple):
    """`scale` is None if there is no composite log. `notes` are for whoever makes the report, and are not in it."""

    title: str
    pages: list[Page]
    scale: int | None = None
    notes: tuple[str, ...] = ()


def plan_report(
    well: WellSnapshot,
    request: ReportRequest,
    progress: Progress = no_progress,
    title: str = "",
) -> ReportPlan:
    """Lay out a hole's report, without reading its image. Any thread may do this, and any may paint the pages.

    `title` stands in for the hole's name.
    """
    check_fonts()
    template = request.template_for(well)
    options = ReportOptions.of(template, request.chosen)
    well = well.as_delivered(options.include_proposed)
    if template is None:
        pages, paging = summary_pages(well, options, progress)
        return ReportPlan(well.name, pages, paging.scale, font_notes(well))
    layout = LogLayout.of(template, well)
    notes = font_notes(well) + (layout.notes if "log" in options.parts else ())
    if lacks := well.geometry.orientation.lacks:
        notes += (f"Its dips are apparent. True dips need {lacks}.",)
    if not (title := title or well.project.well_name):
        title = UNNAMED
        notes += ("The hole has no name for the title block. Give it one in the well's header.",)
    pages, paging = template_pages(well, title, layout, options, progress)
    return ReportPlan(title, pages, paging.scale if "log" in options.parts else None, notes)
