"""A match that follows edits."""

from array import array
from functools import lru_cache

import numpy as np

from dipline.geometry.arrays import Bools, Ints
from dipline.picks import Picks
from dipline.scoring.assignment import UNPAIRED
from dipline.scoring.links import links, weights
from dipline.scoring.matching import assign
from dipline.scoring.planes import Planes, check_judgeable
from dipline.scoring.tolerance import Counts, Tolerance

# Past this many changed picks, solving afresh is about as quick as mending.
_MOST_CHANGES = 500
_NOTHING = Planes.of(Picks.of(), "apparent")


class LiveMatch:
    """Always what `match` gives for the sides last passed to `update`, at the cost of only what changed.

    An update that is refused changes nothing.
    """

    counts: Counts

    def __init__(self, tolerance: Tolerance) -> None:
        self.tolerance = tolerance
        self._restart(_NOTHING, _NOTHING)
        self._publish(_NOTHING, _NOTHING)

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """The candidate ids and the reference ids of the hits."""
        mates, ids = self._solver.mates(), np.frombuffer(self._ids, np.int64)
        hits = np.flatnonzero((mates != UNPAIRED) & np.frombuffer(self._is_candidate, bool))
        return ids[hits], ids[mates[hits]]

    def update(self, candidates: Planes, references: Planes) -> None:
        """Take both sides in full. Ids must be stable and unique within a side."""
        sides = candidates, references
        changes = [_changes(*versions, self.tolerance.same_group) for versions in zip(self._sides, sides, strict=True)]
        if sum(len(gone) + len(come) for gone, come in changes) > _MOST_CHANGES:
            self._restart(*sides)
        else:
            self._mend(sides, changes)
        self._publish(*sides)

    def _restart(self, candidates: Planes, references: Planes) -> None:
        self._solver = assign(candidates, references, *links(candidates, references, self.tolerance))
        ids = np.concatenate([candidates.id, references.id], dtype=np.int64)
        self._ids = array("q", ids.tobytes())
        self._is_candidate = bytearray([True]) * len(candidates) + bytearray(len(references))
        self._nodes = (
            dict(zip(candidates.id.tolist(), range(len(candidates)), strict=True)),
            dict(zip(references.id.tolist(), range(len(candidates), len(ids)), strict=True)),
        )

    def _mend(self, sides: tuple[Planes, Planes], changes: list[tuple[Ints, Planes]]) -> None:
        check_judgeable(changes[0][1], changes[1][1], self.tolerance)
        new_links = [self._links_of(come, side, sides[1 - side]) for side, (_, come) in enumerate(changes)]
        for nodes, (gone, _) in zip(self._nodes, changes, strict=True):
            for pick_id in gone.tolist():
                self._solver.unlink(nodes[pick_id])
        for side, found in enumerate(new_links):
            for pick_id, other_id, weight in found:
                self._solver.link(self._node(side, pick_id), self._node(1 - side, other_id), weight)
        for side, (_, come) in enumerate(changes):
            for pick_id in come.id.tolist():
                self._node(side, pick_id)

    def _links_of(self, come: Planes, side: int, others: Planes) -> list[tuple[int, int, int]]:
        """Own id, other id and weight of each link of the picks that have come."""
        if not len(come):
            return []
        reach_m = 2 * self.tolerance.depth_m + 1e-6
        near = others[
            np.flatnonzero(
                (others.depth_m >= come.depth_m.min() - reach_m) & (others.depth_m <= come.depth_m.max() + reach_m)
            )
        ]
        candidates, references = (near, come) if side else (come, near)
        first, second = links(candidates, references, self.tolerance)
        ids = candidates.id[first].tolist(), references.id[second].tolist()
        return list(zip(ids[side], ids[1 - side], weights(candidates, references, first, second), strict=True))

    def _node(self, side: int, pick_id: int) -> int:
        if pick_id not in self._nodes[side]:
            self._nodes[side][pick_id] = self._solver.new_node()
            self._ids.append(pick_id)
            self._is_candidate.append(side == 0)
        return self._nodes[side][pick_id]

    def _publish(self, candidates: Planes, references: Planes) -> None:
        self._sides = candidates, references
        hits = int(np.count_nonzero(self._solver.mates() != UNPAIRED)) // 2
        self.counts = Counts.of(hits, len(candidates), len(references))


@lru_cache(maxsize=2)  # the matches for other rules ask the same of the same sides
def _changes(old: Planes, new: Planes, with_group: bool) -> tuple[Ints, Planes]:
    """The ids that have gone and the picks that have come. A changed pick is among both."""
    shared = min(len(old), len(new))
    head = _leading(_same(old[:shared], new[:shared], with_group))
    old, new, shared = old[head:], new[head:], shared - head
    tail = _leading(_same(old[len(old) - shared :], new[len(new) - shared :], with_group)[::-1])
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if not len(old) or not len(new):
        return old.id, new
    order = np.argsort(old.id, kind="stable")
    old_rows = order[np.searchsorted(old.id[order], new.id).clip(max=len(old) - 1)]
    kept = _same(old[old_rows], new, with_group)
    return np.delete(old.id, old_rows[kept]), new[~kept]


def _same(old: Planes, new: Planes, with_group: bool) -> Bools:
    same = (old.id == new.id) & (old.depth_m == new.depth_m)
    for before, after in ((old.dip_deg, new.dip_deg), (old.azimuth_deg, new.azimuth_deg)):
        same &= (before == after) | (np.isnan(before) & np.isnan(after))
    return same & (old.group == new.group) if with_group else same


def _leading(flags: Bools) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
