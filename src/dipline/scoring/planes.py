"""One side of a comparison, and which kind of angles two sides can be compared on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.option_names import option
from dipline.picks import Angles, Picks
from dipline.scoring.tolerance import Tolerance

Stated = Literal["apparent", "true"]
_KINDS: tuple[Stated, Stated] = ("apparent", "true")
# True and apparent planes closer than this differ only by the rounding of a table.
_SAME_PLANE_DEG = 0.1
_BY_DEPTH = f"or score by depth alone, with a tolerance of just {option('depth_m', 0.05)}"


@dataclass(frozen=True, eq=False)
class Planes:
    """The columns of a pick table that matching needs, each [picks]. Treat the arrays as read-only.

    `excuses` marks thinned beds among the references: a pick that pairs with one is neither a hit nor false.
    """

    id: Ints
    depth_m: Floats
    dip_deg: Floats
    azimuth_deg: Floats
    group: Objects
    excuses: Bools

    @classmethod
    def of(cls, picks: Picks, angles: Angles, rows: Bools | None = None) -> "Planes":
        """The picks, or those of `rows`, with one kind of angles.

        With "unstated", each pick has its angles as they stand: unstated, else apparent, else true.
        Unstated angles are never taken as true or apparent here: apply `Picks.stated_as` first.
        """
        dip_deg, azimuth_deg = picks.angles(angles)
        if angles == "unstated":
            for kind in _KINDS:
                dip_deg, azimuth_deg = np.where(np.isnan(dip_deg), picks.angles(kind), (dip_deg, azimuth_deg))
        planes = cls(picks.id, picks.depth_m, dip_deg, azimuth_deg, picks.group, np.zeros(len(picks), bool))
        return planes if rows is None else planes[rows]

    @classmethod
    def join(cls, parts: Sequence["Planes"]) -> "Planes":
        """The rows of one or more parts, in that order."""
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])})

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: Bools | Ints | slice | list[int]) -> "Planes":
        return Planes(**{name: values[rows] for name, values in vars(self).items()})

    def within(self, spans: Floats) -> "Planes":
        return self[intervals.contains(spans, self.depth_m)]

    def in_group(self, group: str) -> "Planes":
        return self[self.group == group]

    def poles(self) -> Floats:
        """[picks, 3]. A level plane has a pole even if its azimuth is unknown."""
        return pole(self.dip_deg, np.where(self.dip_deg == 0, 0.0, self.azimuth_deg))

    def unjudgeable(self, tolerance: Tolerance) -> Bools:
        """[picks]: whether each lacks a value which the rule tests. A level plane has no azimuth to lack."""
        lacking = ~np.isfinite(self.depth_m)
        if tolerance.uses_angles:
            lacking |= ~np.isfinite(self.dip_deg)
        if tolerance.azimuth_deg is not None:
            lacking |= ~np.isfinite(self.azimuth_deg) & (self.dip_deg != 0)
        return lacking


def check_judgeable(candidates: Planes, references: Planes, tolerance: Tolerance) -> None:
    """Refuse a pick that the rule cannot test: as a hit, as a miss or left out, it would bend the score."""
    for name, side in (("picks", candidates), ("reference picks", references)):
        depth_m = side.depth_m[side.unjudgeable(tolerance)]
        if not np.isfinite(depth_m).all():
            raise DiplineError(f"Some of the {name} have no depth, so they cannot be scored.")
        if len(depth_m):
            raise DiplineError(
                f"The rule {tolerance.label} cannot judge {len(depth_m)} of the {name}, the first at "
                f"{depth_m.min():.3f} m: the dip or azimuth being compared is unknown. "
                f"Fill it in, choose a depth range without it, {_BY_DEPTH}."
            )


def choose_angles(
    picks: Picks, reference: Picks, tolerances: Iterable[Tolerance], stated: Stated | None = None
) -> Angles:
    """The kind of angles to compare, like with like. Raises where a rule tests angles that cannot be compared.

    `stated` says what unstated angles are, and is the kind preferred where both would do; otherwise apparent is.
    """
    tables = [table for table in (picks, reference) if len(table)]
    if stated is not None:
        tables = [table.stated_as(stated) for table in tables]
    needed = any(tolerance.uses_angles for tolerance in tolerances)
    if any(table.has("unstated") for table in tables):
        if needed and any(_kinds_differ(table) for table in tables):
            raise MissingInformationError(
                "One table does not say whether its dips are true or apparent, and in the other the two differ.",
                ["angles"],
                f"Say which with {option('angles', 'true')} or {option('angles', 'apparent')}, {_BY_DEPTH}.",
            )
        return "unstated"
    kinds: tuple[Stated, Stated] = ("true", "apparent") if stated == "true" else ("apparent", "true")
    shared = [kind for kind in kinds if all(table.has(kind) for table in tables)]
    if shared:
        return min(shared, key=lambda kind: sum(_unknown_dips(table, kind) for table in tables))
    if needed and len(tables) == 2:
        raise DiplineError(
            f"The picks have {_what_dips(tables[0])} and the reference has {_what_dips(tables[1])}, so their angles "
            f"cannot be compared. Give both the same kind (a survey turns one into the other), {_BY_DEPTH}."
        )
    return kinds[0]


def _unknown_dips(picks: Picks, kind: Stated) -> int:
    dip_deg, _ = picks.angles(kind)
    return int(np.isnan(dip_deg).sum())


def _kinds_differ(picks: Picks) -> bool:
    """Whether any pick's true plane differs from its apparent one."""
    between_deg = pole_angle_deg(pole(*picks.angles("apparent")), pole(*picks.angles("true")))
    return bool((between_deg > _SAME_PLANE_DEG).any())


def _what_dips(picks: Picks) -> str:
    """Such as "apparent and true dips", or "no dips"."""
    kinds = " and ".join(kind for kind in _KINDS if picks.has(kind))
    return f"{kinds} dips" if kinds else "no dips"
