"""Under a rule of depth alone, setting aside the links that no best set of pairs can hold.

Uncrossing two pairs keeps both within the window and never adds to their depth distance. So the picks of any best set,
paired again in depth order, are a best set too, and the best ordered sets are the shortest paths through an alignment
of the two sides. Crossed pairs tie with ordered ones only where those overlap in depth, so a link can be in a best set
only if both its picks are on a shortest path, in one run of overlapping pairs. The solver breaks the other ties.
"""

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints


def contenders(candidate_m: Floats, reference_m: Floats, candidate_rows: Ints, reference_rows: Ints) -> Bools:
    """[links]: whether each may be in a set of the greatest size and the least summed depth distance."""
    # The alignment has a row for each candidate and a column for each reference.
    rows = _ranks(candidate_m, candidate_rows)
    columns = _ranks(reference_m, reference_rows)
    # In whole nanometres, as the weights of links are.
    candidate_nm = np.rint(candidate_m * 1e9)[candidate_rows]
    reference_nm = np.rint(reference_m * 1e9)[reference_rows]
    distances_nm = np.abs(candidate_nm - reference_nm)
    order = np.argsort(rows, kind="stable")
    best = order[_on_shortest_paths(rows[order], columns[order], distances_nm[order])]
    tops = np.sort(np.minimum(candidate_nm, reference_nm)[best])
    bottoms = np.sort(np.maximum(candidate_nm, reference_nm)[best])
    run_tops = tops[1:][tops[1:] > bottoms[:-1]]
    runs = np.searchsorted(run_tops, candidate_nm[best], "right")
    # Picks on no shortest path keep run numbers that match nothing.
    run_of_row = np.full(rows.max() + 1, -1)
    run_of_column = np.full(columns.max() + 1, -2)
    run_of_row[rows[best]] = runs
    run_of_column[columns[best]] = runs
    return run_of_row[rows] == run_of_column[columns]


def _ranks(depth_m: Floats, linked: Ints) -> Ints:
    """For each link, its pick's place in depth order among the picks that have links."""
    order = np.argsort(depth_m, kind="stable")
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.cumsum(np.bincount(linked, minlength=len(order))[order] > 0) - 1
    return ranks[linked]


def _on_shortest_paths(rows: Ints, columns: Ints, distances: Floats) -> Bools:
    """[links]: whether each is a pair of some best alignment. Links must be sorted by row, then column.

    In the graph, node k + 1 stands for the picks down to those of link k, and node 0 for no picks.
    """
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
    shape = (last + 1, last + 1)
    starts = np.append(np.int32(0), np.arange(0, 3 * last + 1, 3, dtype=np.int32))
    from_end = dijkstra(csr_array((costs.ravel(), heads.ravel(), starts), shape), indices=last)
    # Sums are exact up to 2**53. Past that, allowing for their rounding can only keep more links.
    slack = 0 if passed[-1] < 2**51 else 4 * (rows[-1] + columns[-1] + 2) * np.spacing(passed[-1])
    # A shortest path uses only tight edges: those that cost exactly the difference between their ends.
    tight = np.flatnonzero(from_end[1:, None] + costs <= from_end.take(heads) + slack)
    forward = csr_array((np.ones(len(tight)), (heads.ravel()[tight], tight // 3 + 1)), shape)
    reached = np.zeros(last + 1, bool)
    reached[breadth_first_order(forward, 0, return_predecessors=False)] = True
    return reached[heads[:, 0]] & (from_end[1:] + costs[:, 0] <= from_end[heads[:, 0]] + slack)


def _earlier_nodes(rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
    """Three arrays [links] of the nodes that lead to each link's node.

    They have both of the link's picks removed, its candidate removed, and its reference removed.
    """
    # Here rows and columns count from 1, so that 0 can stand for none.
    rows, columns = rows + 1, columns + 1
    ends = np.cumsum(np.bincount(rows))
    last_columns = np.append(0, columns[ends[1:] - 1])
    last_rows = np.cumsum(np.bincount(columns[ends[:-1]], minlength=columns[-1] + 1))

    def node(row: Ints, column: Ints) -> Ints:
        row = np.minimum(row, last_rows[column])
        return ends[row] - np.maximum(last_columns[row] - column, 0)

    paired = node(rows - 1, columns - 1)
    above = node(rows - 1, columns)
    beside = node(rows, columns - 1)
    # A sparse matrix may add up two edges with the same ends, so the dearer one is made a loop.
    own = np.arange(1, len(rows) + 1)
    return paired, np.where(above == paired, own, above), np.where(beside == paired, own, beside)
