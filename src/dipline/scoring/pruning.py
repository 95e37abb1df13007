"""Under a rule of depth alone, setting aside the links that no best set of pairs can hold.

Uncrossing two pairs keeps both within the window and never adds to their depth distance. So the picks of any best set,
paired again in depth order, are a best set too, and the best ordered sets are the shortest paths through an alignment
of the two sides. Crossed pairs tie with ordered ones only where those overlap in depth, so a link can be in a best set
only if both its picks are on a shortest path, in one run of overlapping pairs. The solver breaks the other ties.
"""

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints


def contenders(candidate_m: Floats, reference_m: Floats, first: Ints, second: Ints) -> Bools:
    """Which links may be in a set of the greatest size and the least summed depth distance. None of those is missed."""
    rows, columns = _ranks(candidate_m, first), _ranks(reference_m, second)
    # In whole nanometres, as the weights of links are.
    ends = np.rint(candidate_m * 1e9)[first], np.rint(reference_m * 1e9)[second]
    order = np.argsort(rows, kind="stable")
    ordered = order[_on_shortest_paths(rows[order], columns[order], np.abs(ends[0] - ends[1])[order])]
    tops, bottoms = np.sort(np.minimum(*ends)[ordered]), np.sort(np.maximum(*ends)[ordered])
    run_tops = tops[1:][tops[1:] > bottoms[:-1]]
    runs = np.full((2, max(rows.max(), columns.max()) + 1), [[-1], [-2]])
    runs[0, rows[ordered]] = runs[1, columns[ordered]] = np.searchsorted(run_tops, ends[0][ordered], "right")
    return runs[0, rows] == runs[1, columns]


def _ranks(depth_m: Floats, linked: Ints) -> Ints:
    """For each link, its pick's place in depth order among the picks that have links."""
    order = np.argsort(depth_m, kind="stable")
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.cumsum(np.bincount(linked, minlength=len(order))[order] > 0) - 1
    return ranks[linked]


def _on_shortest_paths(rows: Ints, columns: Ints, distances: Floats) -> Bools:
    """Links come by row, then column. Node k + 1 stands for the picks down to those of link k, and node 0 for none."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, dijkstra

    # Leaving a pair out costs more than all distances together.
    penalty = np.ceil(distances.max() * (rows[-1] + 1) / 2) + 1
    passed = np.append(0, rows + columns + 2) * penalty
    # Three edges lead back from each node: by pairing its picks, and by leaving out either one.
    heads = np.column_stack(_earlier_nodes(rows, columns)).astype(np.int32)
    costs = passed[1:, None] - passed.take(heads)
    costs[:, 0] = np.maximum(costs[:, 0] - 2 * penalty, 0) + distances
    last = len(rows)
    shape, starts = (last + 1, last + 1), np.append(np.int32(0), np.arange(0, 3 * last + 1, 3, dtype=np.int32))
    far = dijkstra(csr_array((costs.ravel(), heads.ravel(), starts), shape), indices=last)
    # Sums are exact up to 2**53. Past that, allowing for their rounding can only keep more links.
    slack = 0 if passed[-1] < 2**51 else 4 * (rows[-1] + columns[-1] + 2) * np.spacing(passed[-1])
    tight = np.flatnonzero(far[1:, None] + costs <= far.take(heads) + slack)
    forward = csr_array((np.ones(len(tight)), (heads.ravel()[tight], tight // 3 + 1)), shape)
    reached = np.zeros(last + 1, bool)
    reached[breadth_first_order(forward, 0, return_predecessors=False)] = True
    return reached[heads[:, 0]] & (far[1:] + costs[:, 0] <= far[heads[:, 0]] + slack)


def _earlier_nodes(rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
    """For each link, the nodes that stand for its picks and all above, less both, less its row and less its column."""
    # Here rows and columns count from 1, so that 0 can stand for none.
    rows, columns = rows + 1, columns + 1
    ends = np.cumsum(np.bincount(rows))
    last_columns = np.append(0, columns[ends[1:] - 1])
    last_rows = np.cumsum(np.bincount(columns[ends[:-1]], minlength=columns[-1] + 1))

    def node(row: Ints, column: Ints) -> Ints:
        row = np.minimum(row, last_rows[column])
        return ends[row] - np.maximum(last_columns[row] - column, 0)

    paired, above, beside = node(rows - 1, columns - 1), node(rows - 1, columns), node(rows, columns - 1)
    # A sparse matrix may add up two edges with the same ends, so the dearer one is made a loop.
    own = np.arange(1, len(rows) + 1)
    return paired, np.where(above == paired, own, above), np.where(beside == paired, own, beside)
