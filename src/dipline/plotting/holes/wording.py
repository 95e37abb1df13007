"""Words and units that the figures of several holes share."""

from collections.abc import Sequence

from dipline.picks.interpreted_well import InterpretedWell


def common_unit(wells: Sequence[InterpretedWell]) -> str:
    """Feet if every well's depths are in feet, and else metres."""
    return "ft" if {well.geometry.depth_unit for well in wells} == {"ft"} else "m"
