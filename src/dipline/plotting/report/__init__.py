"""The PDF report. It is first laid out as pages, which the PDF and the window's preview then paint."""

from dipline.plotting.report.last_view import LastView, open_last_view
from dipline.plotting.report.plan import ReportPlan, ReportRequest, plan_report
from dipline.plotting.report.writing import WrittenReport, start_without_display, write_report

__all__ = [
    "LastView",
    "ReportPlan",
    "ReportRequest",
    "WrittenReport",
    "open_last_view",
    "plan_report",
    "start_without_display",
    "write_report",
]
