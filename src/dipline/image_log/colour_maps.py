"""Colour maps for image logs: [256, 3] from dark to bright. The first is the default."""

import numpy as np
from numpy.typing import NDArray


def _ramp(anchors: str) -> NDArray[np.uint8]:
    """[256, RGB]: a ramp through evenly spaced colours, which are given in hexadecimal."""
    colours = np.array([list(bytes.fromhex(anchor)) for anchor in anchors.split()])
    places = np.linspace(0, len(colours) - 1, 256)
    channels = [np.interp(places, range(len(colours)), channel) for channel in colours.T]
    return np.stack(channels, axis=1).round().astype(np.uint8)


COLOUR_MAPS: dict[str, NDArray[np.uint8]] = {
    "heated": _ramp("000000 3a1403 702a04 a44806 d26e0a f09a18 fcc63a ffe88a ffffff"),
    "grey": _ramp("000000 ffffff"),
    "copper": _ramp("0a0604 4a2c1a 8c5834 c48c58 e6c294 fcf2dc"),
    # These two read the same with red-green colour blindness.
    "blue-yellow": _ramp("00224e 35456c 666970 948e77 c8b866 fee838"),
    "purple-green-yellow": _ramp("440154 414487 2a788e 22a884 7ad151 fde725"),
}
DEFAULT_COLOUR_MAP = next(iter(COLOUR_MAPS))
