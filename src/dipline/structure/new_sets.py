"""Making fracture sets, for one hole or for a campaign."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.planes import plane_angles, pole, pole_angle_deg
from dipline.picks.groupings import FractureSet
from dipline.structure.clusters import Cluster
from dipline.structure.statistics import mean_pole

SET_COLOURS = ("#56b4e9", "#d55e00", "#cc79a7", "#009e73", "#e69f00", "#0072b2", "#f0e442", "#a58bd6")
MOST_SETS = len(SET_COLOURS)
_NARROWEST_CONE_DEG = 5.0


def check_room_for_set(sets: Sequence[FractureSet]) -> None:
    if len(sets) >= MOST_SETS:
        raise DiplineError(f"There can be up to {MOST_SETS} sets. Remove one first.")


def check_set_name(sets: Sequence[FractureSet], name: str, renamed: FractureSet) -> None:
    """Refuse a name that is empty, or that a set other than `renamed` has in any letter case."""
    taken = {other.name.casefold() for other in sets if other != renamed}
    if not name or name.casefold() in taken:
        raise DiplineError("Each set needs a name of its own.")


def with_clusters(known: Sequence[FractureSet], clusters: Sequence[Cluster]) -> tuple[FractureSet, ...]:
    """The known sets, and a new one for each cluster that they do not cover, while there is room."""
    uncovered = [cluster for cluster in clusters if not any(_covers(each, cluster) for each in known)]
    sets = tuple(known)
    for cluster in uncovered[: max(MOST_SETS - len(known), 0)]:
        sets = (*sets, next_set(sets, cluster))
    return sets


def set_round(known: Sequence[FractureSet], poles: Floats) -> FractureSet:
    """A new set whose cone just holds `poles` [poles, 3]."""
    mean = mean_pole(poles)
    farthest_deg = pole_angle_deg(poles, mean).max()
    cone_deg = float(np.clip(np.ceil(farthest_deg + 0.1), _NARROWEST_CONE_DEG, 90.0))
    dip_deg, azimuth_deg = map(float, plane_angles(mean))
    return next_set(known, Cluster(dip_deg, azimuth_deg, cone_deg))


def _covers(known: FractureSet, cluster: Cluster) -> bool:
    angle_deg = pole_angle_deg(pole(known.dip_deg, known.azimuth_deg), pole(cluster.dip_deg, cluster.azimuth_deg))
    return bool(angle_deg <= known.cone_deg)


def next_set(sets: Sequence[FractureSet], cluster: Cluster) -> FractureSet:
    """The cluster as a set, with the first name and colour that `sets` do not use."""
    names = {each.name.casefold() for each in sets}
    colours = {each.colour for each in sets}
    name = next(f"Set {number}" for number in count(1) if f"set {number}" not in names)
    colour = next(colour for colour in SET_COLOURS if colour not in colours)
    return FractureSet(name, colour, round(cluster.dip_deg, 1), round(cluster.azimuth_deg, 1) % 360, cluster.cone_deg)
