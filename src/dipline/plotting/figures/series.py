"""Planes grouped by class or by set, as the figures draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.planes import pole
from dipline.picks import Angles, Picks
from dipline.picks.classes import PickClass
from dipline.picks.groupings import FractureSet
from dipline.structure import NO_SET, terzaghi_weights

_GREY = "#8a8f98"


@dataclass(frozen=True, eq=False)
class PlaneSeries:
    """Planes drawn alike, all with known angles of one kind. `rows` are their rows in the picks they came from."""

    name: str
    colour: str
    symbol: int
    rows: Ints
    dip_deg: Floats
    azimuth_deg: Floats
    weights: Floats | None = None
    proposed: Bools | None = None
    has_mean: bool = True

    @cached_property
    def poles(self) -> Floats:
        return pole(self.dip_deg, self.azimuth_deg)


class _Group(NamedTuple):
    name: str
    colour: str
    symbol: int
    members: Bools
    has_mean: bool


def class_series(
    picks: Picks, classes: Sequence[PickClass], angles: Angles, weighted: bool = False
) -> list[PlaneSeries]:
    """A series for each class that has picks with such angles. Fractures come in sets, so only beds get a mean."""
    groups = [
        _Group(each.name, each.colour, symbol, picks.class_name == each.name, has_mean=each.group == "bedding")
        for symbol, each in enumerate(classes)
    ]
    in_a_class = np.any([group.members for group in groups], axis=0)
    groups.append(_Group("other", _GREY, len(classes), ~in_a_class, has_mean=False))
    return _series(picks, angles, weighted, groups)


def set_series(picks: Picks, sets: Sequence[FractureSet], members: Ints, weighted: bool = False) -> list[PlaneSeries]:
    """A series of true angles for each set that has members, and one for the fractures in none."""
    groups = [
        _Group(each.name, each.colour, set_symbol(number), members == number, has_mean=True)
        for number, each in enumerate(sets)
    ]
    in_no_set = (members == NO_SET) & (picks.group == "fracture")
    groups.append(_Group("in no set", _GREY, 0, in_no_set, has_mean=False))
    return _series(picks, "true", weighted, groups)


def set_symbol(number: int) -> int:
    """The symbol of the set at this place in the project's list. Symbol 0 is for fractures in no set."""
    return number + 1


def _series(picks: Picks, angles: Angles, weighted: bool, groups: list[_Group]) -> list[PlaneSeries]:
    dip_deg, azimuth_deg = picks.angles(angles)
    known = np.isfinite(dip_deg + azimuth_deg)
    weights = terzaghi_weights(picks) if weighted else None
    proposed = ~picks.interpreted
    series = []
    for group in groups:
        rows = np.flatnonzero(group.members & known)
        if len(rows):
            own_weights = None if weights is None else weights[rows]
            planes = rows, dip_deg[rows], azimuth_deg[rows], own_weights, proposed[rows]
            series.append(PlaneSeries(group.name, group.colour, group.symbol, *planes, group.has_mean))
    return series
