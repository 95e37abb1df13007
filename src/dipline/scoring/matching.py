"""The tolerance matcher: gate first, then assign."""

import numpy as np

from dipline.geometry.arrays import Ints
from dipline.progress import Progress, no_progress
from dipline.scoring.assignment import UNPAIRED, Assignment
from dipline.scoring.links import links, weights
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import Counts, Tolerance


def match(
    candidates: Planes, references: Planes, tolerance: Tolerance, progress: Progress = no_progress
) -> tuple[Ints, Ints]:
    """Candidate and reference rows of the hits, in order of candidate row.

    They are the largest one-to-one set within the tolerance; of those, the one with the least summed depth distance;
    of those, the one with the closest angles. The order of rows has no effect.
    """
    first, second = links(candidates, references, tolerance)
    rivalled = (np.bincount(first)[first] > 1) | (np.bincount(second)[second] > 1)
    partners = np.full(len(candidates), UNPAIRED)
    partners[first[~rivalled]] = second[~rivalled]
    if rivalled.any():
        mates = assign(candidates, references, first[rivalled], second[rivalled], progress).mates()[: len(candidates)]
        partners = np.where(mates == UNPAIRED, partners, mates - len(candidates))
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
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    # In depth order the solver's first, greedy pass is already nearly right.
    candidates, references = (side[np.argsort(side.depth_m, kind="stable")] for side in (candidates, references))
    first, second = links(candidates, references, tolerance)
    graph = csr_array((np.ones(len(first), bool), (first, second)), shape=(len(candidates), len(references)))
    hits = int((maximum_bipartite_matching(graph, "column") >= 0).sum())
    return Counts.of(hits, len(candidates), len(references))
