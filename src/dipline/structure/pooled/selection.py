"""Some holes and classes of a pool, with the weights that correct them for sampling bias."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.orientation import AS_LOGGED, north_name
from dipline.structure.contours import Contours, contours_of
from dipline.structure.pooled.exposure import Exposure
from dipline.structure.pooled.hole import PooledHole
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.projection import Projection

_MOST_NAMES = 8


@dataclass(frozen=True, eq=False)
class PooledSelection:
    """`well_indices` and `class_names` choose from the pool. None stands for every hole, and for the usual classes.

    The arrays have a row for each chosen plane, and `rows` says which of the pool's that is.
    """

    pool: PooledPlanes
    well_indices: frozenset[int] | None = None
    class_names: frozenset[str] | None = None
    _contours: dict[tuple[Projection, bool], Contours | None] = field(default_factory=dict, init=False)

    @cached_property
    def holes(self) -> dict[int, PooledHole]:
        """The chosen holes that are not left out, by well index."""
        return {index: hole for index, hole in self._chosen_holes.items() if not hole.problem}

    @cached_property
    def shown_class_names(self) -> frozenset[str]:
        return self.pool.usual_classes if self.class_names is None else self.class_names

    @cached_property
    def rows(self) -> Ints:
        pool = self.pool
        hole_is_chosen = np.array([index in self.holes for index in range(len(pool.holes))], bool)
        class_is_chosen = np.array([each.name in self.shown_class_names for each in pool.classes], bool)
        return np.flatnonzero(hole_is_chosen.take(pool.well_index) & class_is_chosen.take(pool.class_number))

    @cached_property
    def poles(self) -> Floats:
        return self.pool.poles.take(self.rows, 0)

    @cached_property
    def counted(self) -> Bools:
        return self.pool.counted.take(self.rows)

    @cached_property
    def exposure(self) -> Exposure:
        return Exposure.total([hole.exposure for hole in self.holes.values()])

    @cached_property
    def weights_per_m(self) -> Floats:
        """One over the exposure of all the chosen holes to each plane. It is 0 for a plane that is not counted."""
        if not self.exposure.length_m:
            return np.zeros(len(self.rows))
        return self.exposure.weights_per_m(self.pool.places).take(self.rows) * self.counted

    def contours(self, projection: Projection, corrected: bool) -> Contours | None:
        """The density of the counted poles with their weights, or else of all the poles as they were met."""
        key = projection, corrected
        if key not in self._contours:
            if corrected and self.counted.all():
                self._contours[key] = contours_of(self.poles, projection, self.weights_per_m)
            elif corrected:
                poles, weights = self.poles.compress(self.counted, 0), self.weights_per_m[self.counted]
                self._contours[key] = contours_of(poles, projection, weights)
            else:
                self._contours[key] = contours_of(self.poles, projection)
        return self._contours[key]

    @cached_property
    def left_out(self) -> dict[str, list[str]]:
        """The names of the chosen holes that are left out, by reason."""
        names: dict[str, list[str]] = {}
        for hole in self._chosen_holes.values():
            if hole.problem:
                names.setdefault(hole.problem, []).append(hole.well.name)
        return names

    @property
    def hole_cautions(self) -> list[str]:
        """Sentences that name the holes which are left out, turned, or pooled without a stated north."""
        return [*left_out_sentences(self.left_out), *self._north_cautions()]

    @cached_property
    def cautions(self) -> list[str]:
        """A sentence for each way in which this is not simply all the chosen picks, in one stated north."""
        cautions = self.hole_cautions
        holes = self.holes.values()
        if names := [hole.well.name for hole in holes if hole.other_north]:
            count = sum(hole.other_north for hole in holes)
            cautions.append(f"{count:,} picks left out, on images with another north: {names_text(names)}.")
        if count := sum(hole.without_dip for hole in holes):
            cautions.append(f"{count:,} picks left out: no true dip.")
        if count := sum(hole.doubtful for hole in holes):
            cautions.append(f"{count:,} picks have a doubtful true dip: see their flags.")
        if count := int(self.pool.is_proposed.take(self.rows).sum()):
            cautions.append(f"With {count:,} undecided proposals.")
        if self.pool.unreviewed_too and len(self.rows):
            cautions.append("Unreviewed depths are taken as fully picked, so no spacing is given.")
        if count := int((~self.counted).sum()):
            cautions.append(f"{count:,} poles are drawn but not counted: unreviewed, poor or crushed.")
        return cautions

    @property
    def _chosen_holes(self) -> dict[int, PooledHole]:
        chosen = self.well_indices
        return {index: hole for index, hole in enumerate(self.pool.holes) if chosen is None or index in chosen}

    def _north_cautions(self) -> list[str]:
        north = self.pool.north
        cautions = []
        for own in north.holes_by_north:
            own_holes = [hole for hole in self.holes.values() if own in hole.turns_deg]
            listed = names_text([hole.well.name for hole in own_holes])
            if own == north.north == AS_LOGGED and len(own_holes) > 1:
                cautions.append(f"North is not stated, and is taken to be the same in {listed}.")
            elif own != north.north and own_holes:
                turns_deg = {hole.turns_deg[own] for hole in own_holes}
                by = f"{turns_deg.pop():+g}°" if len(turns_deg) == 1 else "their own angles"
                cautions.append(f"Turned by {by} from {north_name(own)}: {listed}.")
        return cautions


def left_out_sentences(names_by_reason: Mapping[str, Sequence[str]], start: str = "Left out") -> list[str]:
    """Such as "Left out, no true dips: BH1, BH2."."""
    return [f"{start}, {reason}: {names_text(names)}." for reason, names in names_by_reason.items()]


def names_text(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    if len(names) <= _MOST_NAMES + 1:
        return ", ".join(names)
    return f"{', '.join(names[:_MOST_NAMES])} and {len(names) - _MOST_NAMES:,} more"
