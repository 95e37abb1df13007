"""The image with its depths, orientation and hole diameter."""

from dipline.image_log.log import Curve, HighIs, ImageKind, ImageLog
from dipline.image_log.options import LogOptions

__all__ = ["Curve", "HighIs", "ImageKind", "ImageLog", "LogOptions"]
