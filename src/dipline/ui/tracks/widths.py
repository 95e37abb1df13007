"""How tracks share the width of the screen."""

from collections.abc import Sequence

import numpy as np


def shared_widths_px(total_px: int, widths_mm: Sequence[float], least_px: Sequence[int]) -> list[int]:
    """Whole widths that add up to `total_px`. They are in proportion, but that none is below its least.

    Where even those do not fit, all are narrowed alike.

    >>> shared_widths_px(400, [10, 30, 60], [80, 20, 20])
    [80, 107, 213]
    """
    wanted, least = np.array(widths_mm, float), np.array(least_px, float)
    if least.sum() >= total_px:
        exact = least * max(total_px, len(least)) / least.sum()
    else:
        at_least = np.zeros(len(wanted), bool)
        while True:
            exact = np.where(at_least, least, wanted * (total_px - least[at_least].sum()) / wanted[~at_least].sum())
            if not (too_narrow := exact < least).any():
                break
            at_least |= too_narrow
    return np.diff(np.cumsum([0, *exact]).round().astype(int)).tolist()
