"""The PDF report: a summary of the well, then the composite log at a true depth scale."""

from dipline.plotting.report.last_view import LastView, open_last_view
from dipline.plotting.report.paging import Paging, default_scale
from dipline.plotting.report.writing import start_without_display, write_report

__all__ = ["LastView", "Paging", "default_scale", "open_last_view", "start_without_display", "write_report"]
