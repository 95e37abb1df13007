"""The tolerance matcher: it finds the pairs that a rule allows, then chooses the best one-to-one set of them."""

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
    Where the references hold thinned beds, the pairs with those are returned too.
    """
    progress(0)
    candidate_rows, reference_rows = links(candidates, references, tolerance)
    contested = _contested(candidate_rows, reference_rows)
    if tolerance == tolerance.depth_only and contested.any() and not references.excuses.any():
        kept = ~contested
        kept[contested] = contenders(
            candidates.depth_m, references.depth_m, candidate_rows[contested], reference_rows[contested]
        )
        candidate_rows, reference_rows = candidate_rows[kept], reference_rows[kept]
        contested = _contested(candidate_rows, reference_rows)
    partners = np.full(len(candidates), UNPAIRED)
    partners[candidate_rows[~contested]] = reference_rows[~contested]
    if contested.any():
        # The solver sees only the picks of contested links, numbered afresh.
        rows, renumbered_rows = np.unique(candidate_rows[contested], return_inverse=True)
        others, renumbered_others = np.unique(reference_rows[contested], return_inverse=True)
        solver = assign(candidates[rows], references[others], renumbered_rows, renumbered_others, progress)
        mates = solver.mates()[: len(rows)]
        paired = mates != UNPAIRED
        partners[rows[paired]] = others[mates[paired] - len(rows)]
    rows = np.flatnonzero(partners != UNPAIRED)
    return rows, partners[rows]


def assign(
    candidates: Planes, references: Planes, candidate_rows: Ints, reference_rows: Ints, progress: Progress = no_progress
) -> Assignment:
    """The solver for these links, with the candidates' rows as its first nodes and the references' rows after them."""
    worth = weights(candidates, references, candidate_rows, reference_rows)
    return Assignment(
        len(candidates) + len(references), candidate_rows, reference_rows + len(candidates), worth, progress
    )


def count(candidates: Planes, references: Planes, tolerance: Tolerance) -> Counts:
    """The counts that `match` would give, sooner, since it need not choose among the largest sets."""
    candidates = candidates[np.argsort(candidates.depth_m, kind="stable")]
    references = references[np.argsort(references.depth_m, kind="stable")]
    candidate_rows, reference_rows = links(candidates, references, tolerance)
    contested = _contested(candidate_rows, reference_rows)
    hits = int((~contested).sum())
    if contested.any():
        most = _most_by_sweep if tolerance == tolerance.depth_only else _most_by_flow
        hits += most(candidate_rows[contested], reference_rows[contested])
    return Counts.of(hits, len(candidates), len(references))


def _contested(candidate_rows: Ints, reference_rows: Ints) -> Bools:
    """[links]: whether each shares a pick with another link. The rest are hits whatever else happens."""
    return (np.bincount(candidate_rows)[candidate_rows] > 1) | (np.bincount(reference_rows)[reference_rows] > 1)


def _most_by_sweep(candidate_rows: Ints, reference_rows: Ints) -> int:
    """The largest number of one-to-one pairs, under a rule of depth alone and with both sides in depth order.

    Each candidate may then take the shallowest reference that is still free.
    """
    starts = np.flatnonzero(np.diff(candidate_rows, prepend=-1))
    tops = reference_rows[starts].tolist()
    bottoms = np.maximum.reduceat(reference_rows, starts).tolist()
    hits = 0
    last_taken = -1
    for top, bottom in zip(tops, bottoms, strict=True):
        if last_taken < bottom:
            hits += 1
            last_taken = top if top > last_taken else last_taken + 1  # a call of max() would be slow here
    return hits


def _most_by_flow(candidate_rows: Ints, reference_rows: Ints) -> int:
    """The largest number of one-to-one pairs under any rule, as a maximum flow.

    SciPy's `maximum_bipartite_matching` would be simpler, but takes exponential time on chains of links.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    reference_nodes = reference_rows + candidate_rows.max() + 1
    source = reference_nodes.max() + 1
    sink = source + 1
    entries = np.flatnonzero(np.bincount(candidate_rows))
    exits = np.flatnonzero(np.bincount(reference_nodes))
    tails = np.concatenate([candidate_rows, exits, np.full(len(entries), source)])
    heads = np.concatenate([reference_nodes, np.full(len(exits), sink), entries])
    graph = csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(sink + 1, sink + 1))
    return int(maximum_flow(graph, source, sink).flow_value)
