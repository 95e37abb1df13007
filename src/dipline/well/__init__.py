"""The model of a well: its images, what is picked on them, and each change to that as a value that can be undone."""

from dipline.well.images import WellImage
from dipline.well.interpretation import Edit, Interpretation, Reference
from dipline.well.pixels import PixelFeature, PixelPicks
from dipline.well.placed import PlacedProject
from dipline.well.project import FeatureRun, FinishedBlind, Project, ReviewRecord, Run

__all__ = [
    "Edit",
    "FeatureRun",
    "FinishedBlind",
    "Interpretation",
    "PixelFeature",
    "PixelPicks",
    "PlacedProject",
    "Project",
    "Reference",
    "ReviewRecord",
    "Run",
    "WellImage",
]
