"""The real images in the folder of public logs, for benchmarks that need no labels."""

import math

from PIL import Image

from dipline import open_log
from dipline.image_log import LogOptions

# Errors on these are studied, and the patch simulator is designed from them.
DEVELOPMENT = (
    "televiewer/optical-north-33m.png",
    "televiewer/acoustic-amplitude-106m.png",
    "rock/fmi-conglomerate.png",
    "rock/fmi-tile-1.png",
    "rock/fmi-tile-3.png",
    "rock/fractured-1.png",
    "rock/fractured-3.png",
    "rock/oil-based-white-gaps-1.png",
    "rock/oil-based-white-gaps-3.png",
)
# These are only scored. Keep it so.
HELD_OUT = (
    "televiewer/optical-highside-53m.png",
    "televiewer/acoustic-traveltime-0m.png",
    "rock/acoustic-carbonate.png",
    "rock/fmi-tile-2.png",
    "rock/fmi-tile-4.png",
    "rock/fmi-tile-5.png",
    "rock/fractured-2.png",
    "rock/oil-based-white-gaps-2.png",
    "rock/oil-based-white-gaps-4.png",
)

# Step and diameter in metres. Only the 104 mm is recorded: 96 mm is the bit size of the vendor's demonstration well.
_TELEVIEWERS = {
    "televiewer/optical-north-33m.png": (0.0021, 0.096),
    "televiewer/optical-highside-53m.png": (0.001, 0.096),
    "televiewer/acoustic-amplitude-106m.png": (0.0066667, 0.104),
    "televiewer/acoustic-traveltime-0m.png": (0.0029167, 0.096),
}
_ASSUMED_DIAMETER_M = 8.5 * 0.0254


def open_image(data, name):
    """The image as a log. One with no recorded geometry is given square pixels in an 8.5 in hole."""
    if name in _TELEVIEWERS:
        step_m, diameter_m = _TELEVIEWERS[name]
    else:
        diameter_m = _ASSUMED_DIAMETER_M
        with Image.open(data / name) as picture:
            step_m = math.pi * diameter_m / picture.width
    high_is = "dark" if "traveltime" in name else "bright"
    options = LogOptions(top_m=0.0, step_m=step_m, diameter_m=diameter_m, oriented_to="north", high_is=high_is)
    return open_log(data / name, options)
