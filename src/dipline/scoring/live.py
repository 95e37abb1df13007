"""A match that follows edits."""

from array import array
from functools import lru_cache
from typing import NamedTuple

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
_CANDIDATES, _REFERENCES = 0, 1


class _Changes(NamedTuple):
    """How one side differs from its last version. An edited pick is both removed and added."""

    removed_ids: Ints
    added: Planes


class LiveMatch:
    """The result of `match` for the sides last passed to `update`. An update costs only as much as what changed.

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
        old_candidates, old_references = self._last
        changes = [
            _changes(old_candidates, candidates, self.tolerance.same_group),
            _changes(old_references, references, self.tolerance.same_group),
        ]
        if sum(len(change.removed_ids) + len(change.added) for change in changes) > _MOST_CHANGES:
            self._restart(candidates, references)
        else:
            self._mend(candidates, references, changes)
        self._publish(candidates, references)

    def _restart(self, candidates: Planes, references: Planes) -> None:
        """Solves the match afresh."""
        self._solver = assign(candidates, references, *links(candidates, references, self.tolerance))
        ids = np.concatenate([candidates.id, references.id], dtype=np.int64)
        self._ids = array("q", ids.tobytes())
        self._is_candidate = bytearray([True]) * len(candidates) + bytearray(len(references))
        self._nodes = (
            dict(zip(candidates.id.tolist(), range(len(candidates)), strict=True)),
            dict(zip(references.id.tolist(), range(len(candidates), len(ids)), strict=True)),
        )

    def _mend(self, candidates: Planes, references: Planes, changes: list[_Changes]) -> None:
        """Tells the solver of the changes to each side."""
        # All that can be refused comes first, so that a refusal changes nothing.
        check_judgeable(changes[_CANDIDATES].added, changes[_REFERENCES].added, self.tolerance)
        new_links = self._new_links(candidates, references, changes)
        for nodes, change in zip(self._nodes, changes, strict=True):
            for pick_id in change.removed_ids.tolist():
                self._solver.unlink(nodes[pick_id])
        added_candidates = set(changes[_CANDIDATES].added.id.tolist())
        for candidate_id, reference_id, weight in new_links:
            candidate, reference = self._node(_CANDIDATES, candidate_id), self._node(_REFERENCES, reference_id)
            # The solver wants the end that was added first.
            ends = (candidate, reference) if candidate_id in added_candidates else (reference, candidate)
            self._solver.link(*ends, weight)
        for side, change in enumerate(changes):
            for pick_id in change.added.id.tolist():
                self._node(side, pick_id)

    def _new_links(self, candidates: Planes, references: Planes, changes: list[_Changes]) -> list[tuple[int, int, int]]:
        """The candidate id, the reference id and the weight of each link of the picks that were added."""
        added_m = np.concatenate([change.added.depth_m for change in changes])
        if not len(added_m):
            return []
        known = _known_weights(candidates, references)
        reach_m = 2 * self.tolerance.depth_m + 1e-6
        top_m, bottom_m = added_m.min() - reach_m, added_m.max() + reach_m
        candidates, references = (
            side[np.flatnonzero((side.depth_m >= top_m) & (side.depth_m <= bottom_m))]
            for side in (candidates, references)
        )
        candidate_rows, reference_rows = links(candidates, references, self.tolerance)
        added_candidates, added_references = (set(change.added.id.tolist()) for change in changes)
        pairs = list(zip(candidates.id[candidate_rows].tolist(), references.id[reference_rows].tolist(), strict=True))
        new = [link for link, (own, other) in enumerate(pairs) if own in added_candidates or other in added_references]
        if unknown := [link for link in new if pairs[link] not in known]:
            worth = weights(candidates, references, candidate_rows[unknown], reference_rows[unknown])
            known.update(zip((pairs[link] for link in unknown), worth, strict=True))
        return [(*pairs[link], known[pairs[link]]) for link in new]

    def _node(self, side: int, pick_id: int) -> int:
        """The solver's node for a pick, which is added if it has none."""
        if pick_id not in self._nodes[side]:
            self._nodes[side][pick_id] = self._solver.new_node()
            self._ids.append(pick_id)
            self._is_candidate.append(side == _CANDIDATES)
        return self._nodes[side][pick_id]

    def _publish(self, candidates: Planes, references: Planes) -> None:
        self._last = candidates, references
        hits = int(np.count_nonzero(self._solver.mates() != UNPAIRED)) // 2
        self.counts = Counts.of(hits, len(candidates), len(references))


@lru_cache(maxsize=1)
def _known_weights(candidates: Planes, references: Planes) -> dict[tuple[int, int], int]:
    """The weights worked out so far between two sides, by pair of ids. They are the same under every rule."""
    return {}


@lru_cache(maxsize=2)  # the matches for other rules ask the same of the same sides
def _changes(old: Planes, new: Planes, with_group: bool) -> _Changes:
    # Most edits leave the rows before and after them alone, and those need no look-up by id.
    shared = min(len(old), len(new))
    same_head = _leading_true(_same(old[:shared], new[:shared], with_group))
    old, new = old[same_head:], new[same_head:]
    shared -= same_head
    same_tail = _leading_true(_same(old[len(old) - shared :], new[len(new) - shared :], with_group)[::-1])
    old, new = old[: len(old) - same_tail], new[: len(new) - same_tail]
    if not len(old) or not len(new):
        return _Changes(old.id, new)
    order = np.argsort(old.id, kind="stable")
    old_rows = order[np.searchsorted(old.id[order], new.id).clip(max=len(old) - 1)]
    unchanged = _same(old[old_rows], new, with_group)
    return _Changes(np.delete(old.id, old_rows[unchanged]), new[~unchanged])


def _same(old: Planes, new: Planes, with_group: bool) -> Bools:
    """Whether each row is the same pick in both, in all that the match depends on."""
    same = (old.id == new.id) & (old.depth_m == new.depth_m) & (old.excuses == new.excuses)
    for before, after in ((old.dip_deg, new.dip_deg), (old.azimuth_deg, new.azimuth_deg)):
        same &= (before == after) | (np.isnan(before) & np.isnan(after))
    return same & (old.group == new.group) if with_group else same


def _leading_true(flags: Bools) -> int:
    """How many flags are true before the first false one."""
    return len(flags) if flags.all() else int(flags.argmin())
