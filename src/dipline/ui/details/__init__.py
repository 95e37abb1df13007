"""The live score in full: its figures, plots, confusion between classes and signed history."""

from dipline.ui.details.window import DetailsWindow, show_details

__all__ = ["DetailsWindow", "show_details"]
