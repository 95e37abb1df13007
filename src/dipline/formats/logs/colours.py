"""Colours packed into one number a cell, as they are spooled, and their 8-bit form for display."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def to_8_bits(pixels: NDArray[Any], black: float, white: float) -> NDArray[np.uint8]:
    """RGB [rows, columns, 3], with the values from `black` to `white` spread over 0 to 255."""
    with np.errstate(all="ignore"):
        shares = (pixels[..., :3].astype(float) - black) / (white - black)
        return np.clip(np.nan_to_num(shares * 256), 0, 255).astype(np.uint8)


def packed_deep_colours(pixels: NDArray[np.uint16]) -> NDArray[np.float64]:
    """[rows, columns]: 2³²·R + 2¹⁶·G + B, which float64 holds exactly."""
    return pixels[..., :3] @ np.array([2.0**32, 2.0**16, 1.0])


def unpacked_colours(packed: NDArray[Any], bits: int) -> NDArray[Any]:
    """[rows, columns, RGB] from packed colours of 8 or 16 bits a channel."""
    channel_bytes = bits // 8
    channels = packed.astype(f"<u{4 * channel_bytes}").view(f"<u{channel_bytes}").reshape(*packed.shape, 4)
    return np.ascontiguousarray(channels[..., 2::-1])
