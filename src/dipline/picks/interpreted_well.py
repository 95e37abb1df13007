"""A well's finished work, as exports, figures by interval and plots of several holes take it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dipline.geometry.arrays import Floats
from dipline.geometry.intervals import union
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks.attributes import AttributeList
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.logged_intervals import LoggedInterval
from dipline.picks.table import Picks
from dipline.picks.wall_features import WallFeature
from dipline.well_header import WellHeader


@dataclass(frozen=True, eq=False)
class InterpretedWell:
    """It is all in depths and dips, and needs no image.

    `picks` are by depth, each with the apparent azimuth of its own image, whose frame is in `geometry_by_image`.
    `geometry` is the frame of the image that the well stands for, on which `wall_features` have their azimuths.
    The arrays of depths are [spans, (top_m, bottom_m)]. `reviewed_m` is finished, and holds no poor image.
    `unknown_polarity` names the images on which dark and bright may be swapped.
    At `unmeasured_m` no image shows the wall.
    """

    header: WellHeader
    picks: Picks
    geometry: LogGeometry
    geometry_by_image: Mapping[str, LogGeometry] = field(default_factory=dict)
    wall_features: tuple[WallFeature, ...] = ()
    classes: tuple[PickClass, ...] = STANDARD_CLASSES
    attribute_lists: tuple[AttributeList, ...] = ()
    sets: tuple[FractureSet, ...] = ()
    zones: tuple[DipZone, ...] = ()
    intervals: tuple[LoggedInterval, ...] = ()
    reviewed_m: Floats = field(default_factory=union)
    poor_m: Floats = field(default_factory=union)
    crushed_m: Floats = field(default_factory=union)
    unknown_polarity: tuple[str, ...] = ()
    unmeasured_m: Floats = field(default_factory=union)

    @property
    def name(self) -> str:
        return self.header.well


def common_unit(wells: Sequence[InterpretedWell]) -> str:
    """Feet if every well's depths are in feet, and else metres."""
    return "ft" if {well.geometry.depth_unit for well in wells} == {"ft"} else "m"
