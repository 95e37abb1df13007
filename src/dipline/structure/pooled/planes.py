"""The planes of several holes in one table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.planes import pole
from dipline.picks.classes import PickClass
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress, no_progress
from dipline.structure.pooled.exposure import GridPlaces
from dipline.structure.pooled.hole import PooledHole
from dipline.structure.pooled.norths import NorthChoice, PooledNorth
from dipline.structure.sets import NO_SET, nearest_sets

_UNLISTED_COLOUR = "#8a8f98"


@dataclass(frozen=True, eq=False)
class PooledPlanes:
    """Each array has a row for each plane, hole after hole. `holes` has one entry for each well that was given.

    A plane is `counted` if it lies in reviewed depths or, with `unreviewed_too`, anywhere in good image.
    `class_number` is a place in `classes`.
    """

    holes: tuple[PooledHole, ...]
    north: PooledNorth
    unreviewed_too: bool
    classes: tuple[PickClass, ...]
    well_index: Ints
    pick_id: Ints
    class_number: Ints
    dip_deg: Floats
    azimuth_deg: Floats
    poles: Floats
    places: GridPlaces
    is_fracture: Bools
    is_proposed: Bools
    counted: Bools
    _members: dict[tuple[FractureSet, ...], Ints] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        wells: Sequence[InterpretedWell],
        choice: NorthChoice | None = None,
        unreviewed_too: bool = False,
        progress: Progress = no_progress,
    ) -> Self:
        """The planes of the wells that can be brought to one north. If none is reviewed, unreviewed depths count."""
        north = PooledNorth.of(wells, choice or NorthChoice())
        holes = []
        for done, well in enumerate(wells):
            progress(done / len(wells))
            holes.append(PooledHole.of(well, north, unreviewed_too))
        if not unreviewed_too and not any(hole.exposure.length_m for hole in holes):
            return cls.of(wells, choice, True, progress)
        classes = classes_with_picks([well for well, hole in zip(wells, holes, strict=True) if len(hole.picks)])
        numbers = {each.name: number for number, each in enumerate(classes)}

        def joined(parts: Sequence[np.ndarray], kind: type) -> np.ndarray:
            return np.concatenate([np.empty(0, kind), *parts])

        tables = [hole.picks for hole in holes]
        azimuth_deg = joined([picks.true_azimuth_deg for picks in tables], float)
        dip_deg = joined([picks.true_dip_deg for picks in tables], float)
        poles = pole(dip_deg, azimuth_deg)
        return cls(
            tuple(holes),
            north,
            unreviewed_too,
            classes,
            well_index=np.repeat(np.arange(len(holes)), np.array([len(picks) for picks in tables], int)),
            pick_id=joined([picks.id for picks in tables], int),
            class_number=np.fromiter((numbers[name] for picks in tables for name in picks.class_name.tolist()), int),
            dip_deg=dip_deg,
            azimuth_deg=azimuth_deg,
            poles=poles,
            places=GridPlaces.of(poles),
            is_fracture=joined([hole.is_fracture for hole in holes], bool),
            is_proposed=joined([~picks.interpreted for picks in tables], bool),
            counted=joined([hole.counted for hole in holes], bool),
        )

    def __len__(self) -> int:
        return len(self.pick_id)

    @cached_property
    def usual_classes(self) -> frozenset[str]:
        """The classes that are plotted until the user chooses: those of natural fractures, or else all."""
        fractures = np.flatnonzero(np.bincount(self.class_number, self.is_fracture))
        numbers = fractures.tolist() or range(len(self.classes))
        return frozenset(self.classes[number].name for number in numbers)

    def members(self, sets: tuple[FractureSet, ...]) -> Ints:
        """[planes]: the index of each fracture's set, or NO_SET. The answer for the last sets is kept."""
        members = self._members.get(sets)
        if members is None:
            members = np.where(self.is_fracture, nearest_sets(self.poles, sets), NO_SET)
            self._members.clear()
            self._members[sets] = members
        return members


def all_classes(wells: Sequence[InterpretedWell]) -> tuple[PickClass, ...]:
    """The wells' classes, with picks or not. Each so keeps the place, and the symbol, that it has in the first well."""
    classes: dict[str, PickClass] = {}
    for well in wells:
        for each in well.classes:
            classes.setdefault(each.name, each)
    classes |= {each.name: each for each in classes_with_picks(wells)}
    return tuple(classes.values())


def classes_with_picks(wells: Sequence[InterpretedWell]) -> tuple[PickClass, ...]:
    """Each class that some well has picks of, as the first such well defines it."""
    classes: dict[str, PickClass] = {}
    for well in wells:
        names = set(well.picks.class_name.tolist())
        unlisted = [PickClass(name, "", _UNLISTED_COLOUR) for name in sorted(names)]
        for each in (*well.classes, *unlisted):
            if each.name in names:
                classes.setdefault(each.name, each)
    return tuple(classes.values())
