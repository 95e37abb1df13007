"""The PDF report: a summary of the well, then the composite log at a true depth scale."""

from dipline.plotting.report.paging import Paging, default_scale
from dipline.plotting.report.subject import Subject
from dipline.plotting.report.writing import start_without_display, write_report

__all__ = ["Paging", "Subject", "default_scale", "start_without_display", "write_report"]
