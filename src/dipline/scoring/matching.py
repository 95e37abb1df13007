"""The tolerance matcher: gate first, then assign."""

import numpy as np

from dipline.geometry.arrays import Bools, Ints
from dipline.progress import Progress, no_progress
from dipline.scoring.assignment import UNPAIRED, Assignment
from dipline.scoring.links import links, weights
from dipline.scoring.planes import Planes
from dipline.scoring.pruning import contenders
from dipline.scoring.tolerance import Counts, Tolerance


def match(
    candidates: Planes, references: Planes, tolerance: Tolerance, progress: Progress = no_progress
) -> tuple[Ints, Ints]:
    """Candidate and reference rows of the hits, in order of candidate row.

    They are the largest one-to-one set within the tolerance; of those, the one with the least summed depth distance;
    of those, the one with the closest angles. The order of rows has no effect.
    """
    progress(0)
    first, second = links(candidates, references, tolerance)
    rivalled = _rivalled(first, second)
    if tolerance == tolerance.depth_only and rivalled.any():
        kept = ~rivalled
        kept[rivalled] = contenders(candidates.depth_m, references.depth_m, first[rivalled], second[rivalled])
        first, second = first[kept], second[kept]
        rivalled = _rivalled(first, second)
    partners = np.full(len(candidates), UNPAIRED)
    partners[first[~rivalled]] = second[~rivalled]
    if rivalled.any():
        (rows, first), (others, second) = (np.unique(ends[rivalled], return_inverse=True) for ends in (first, second))
        mates = assign(candidates[rows], references[others], first, second, progress).mates()[: len(rows)]
        partners[rows[mates != UNPAIRED]] = others[mates[mates != UNPAIRED] - len(rows)]
    rows = np.flatnonzero(partners != UNPAIRED)
    return rows, partners[rows]


def assign(
    candidates: Planes, references: Planes, first: Ints, second: Ints, progress: Progress = no_progress
) -> Assignment:
    """The solver for these links, with the candidates' rows as its first nodes and the references' rows after them."""
    worth = weights(candidates, references, first, second)
    return Assignment(len(candidates) + len(references), first, second + len(candidates), worth, progress)


def count(candidates: Planes, references: Planes, tolerance: Tolerance) -> Counts:
    """The counts that `match` would give, sooner, since it need not choose among the largest sets."""
    candidates, references = (side[np.argsort(side.depth_m, kind="stable")] for side in (candidates, references))
    first, second = links(candidates, references, tolerance)
    rivalled = _rivalled(first, second)
    hits = int((~rivalled).sum())
    if rivalled.any():
        most = _most_by_sweep if tolerance == tolerance.depth_only else _most_by_flow
        hits += most(first[rivalled], second[rivalled])
    return Counts.of(hits, len(candidates), len(references))


def _rivalled(first: Ints, second: Ints) -> Bools:
    """The links that share a pick with another. The rest are hits whatever else happens."""
    return (np.bincount(first)[first] > 1) | (np.bincount(second)[second] > 1)


def _most_by_sweep(first: Ints, second: Ints) -> int:
    """With depth alone and both sides in depth order, each candidate may take the shallowest reference still free."""
    starts = np.flatnonzero(np.diff(first, prepend=-1))
    hits, taken = 0, -1
    for top, bottom in zip(second[starts].tolist(), np.maximum.reduceat(second, starts).tolist(), strict=True):
        if taken < bottom:
            hits, taken = hits + 1, max(taken + 1, top)
    return hits


def _most_by_flow(first: Ints, second: Ints) -> int:
    """SciPy's `maximum_bipartite_matching` would be simpler, but takes exponential time on chains of links."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    second = second + first.max() + 1
    source, sink = second.max() + 1, second.max() + 2
    entries, exits = np.flatnonzero(np.bincount(first)), np.flatnonzero(np.bincount(second))
    tails = np.concatenate([first, exits, np.full(len(entries), source)])
    heads = np.concatenate([second, np.full(len(exits), sink), entries])
    graph = csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(sink + 1, sink + 1))
    return int(maximum_flow(graph, source, sink).flow_value)
