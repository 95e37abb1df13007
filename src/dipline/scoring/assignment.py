"""A maximum-weight bipartite matching, which is kept up to date as nodes come and go.

This is the Hungarian method on sparse links. Every node has a price of zero or more, and the prices at a link's ends
sum to at least its weight. The set is the heaviest when each chosen link's sum equals its weight and each unpaired
node's price is zero. A change breaks that for a node or two, and the search that mends it stays near them.
SciPy's solvers cannot be restarted from their prices, and take quadratic time on a well that is one chain of links.
"""

from array import array
from collections.abc import Iterable
from heapq import heappop, heappush

import numpy as np

from dipline.geometry.arrays import Ints, Objects
from dipline.progress import Progress, no_progress

UNPAIRED = -1


class _Links(dict[int, dict[int, int]]):
    """`links[node][neighbour]` is a link's weight. Most nodes are never searched, so each is unpacked on first use."""

    def __init__(self, count: int, first: Ints, second: Ints, weights: Objects) -> None:
        ends = np.concatenate([first, second])
        order = np.argsort(ends, kind="stable")
        self._starts = np.append(0, np.cumsum(np.bincount(ends, minlength=count)))
        self._others = np.concatenate([second, first])[order]
        self._weights = np.concatenate([weights, weights])[order]

    def __missing__(self, node: int) -> dict[int, int]:
        start, stop = self._starts[node : node + 2].tolist()
        neighbours = self._others[start:stop].tolist()
        self[node] = dict(zip(neighbours, self._weights[start:stop].tolist(), strict=True))
        return self[node]


def _first_of_each(nodes: Ints) -> Ints:
    """The index at which each distinct node first appears."""
    return np.unique(nodes, return_index=True)[1]


class Assignment:
    """The heaviest one-to-one set of links. Nodes of both sides share one numbering, from 0 up to `count`.

    Link i joins node `first[i]` to node `second[i]`, and has the whole number `weights[i]`. `first` must be sorted.
    """

    def __init__(
        self, count: int, first: Ints, second: Ints, weights: Objects, progress: Progress = no_progress
    ) -> None:
        self._links = _Links(count, first, second, weights)
        # Start with each node of the first side bidding for its best link, and one bid for each neighbour winning.
        bidders, starts = np.unique(first, return_index=True)
        prices = np.zeros(count, object)
        prices[bidders] = np.maximum.reduceat(weights, starts)
        bids = np.flatnonzero(weights == prices[first])
        bids = bids[_first_of_each(first[bids])]
        won = bids[_first_of_each(second[bids])]
        mates = np.full(count, UNPAIRED, np.int64)
        mates[first[won]] = second[won]
        mates[second[won]] = first[won]
        self._prices: list[int] = prices.tolist()
        self._mates = array("q", mates.tobytes())
        self._to_augment: list[int] = []
        # In depth order, each search along a chain could retrace all those before it.
        losers = np.random.default_rng(0).permutation(bidders[mates[bidders] == UNPAIRED]).tolist()
        for start in range(0, len(losers), 256):
            progress(start / len(losers))
            self._augment_all(losers[start : start + 256])

    def mates(self) -> Ints:
        """Each node's partner, or UNPAIRED."""
        self._augment_all(self._to_augment)
        self._to_augment.clear()
        return np.array(self._mates, np.int64)

    def new_node(self) -> int:
        """Adds a node with no links, and returns its number."""
        node = len(self._mates)
        self._mates.append(UNPAIRED)
        self._prices.append(0)
        self._links[node] = {}
        return node

    def unlink(self, node: int) -> None:
        """Removes every link of a node."""
        for other in self._links[node]:
            del self._links[other][node]
        self._links[node] = {}
        self._prices[node] = 0
        if (mate := self._mates[node]) != UNPAIRED:
            self._mates[node] = self._mates[mate] = UNPAIRED
            self._to_augment.append(mate)

    def link(self, node: int, other: int, weight: int) -> None:
        """Add a link. `node` must be new or just unlinked, since its price may have to rise."""
        self._links[node][other] = self._links[other][node] = weight
        self._prices[node] = max(self._prices[node], weight - self._prices[other])
        self._to_augment.append(node)

    def _augment_all(self, nodes: Iterable[int]) -> None:
        for node in nodes:
            if self._mates[node] == UNPAIRED and self._prices[node] > 0:
                self._augment(node)

    def _augment(self, root: int) -> None:
        """Pairs `root`, or leaves it or another node unpaired, whichever is cheapest, and updates the prices.

        This is Dijkstra's search along alternating paths.
        """
        links, prices, mates = self._links, self._prices, self._mates
        # The cheapest way so far: its cost, the far end of its path, and the node that it leaves unpaired.
        least, end, left_out = prices[root], UNPAIRED, root
        distances: dict[int, int] = {}
        reached_from: dict[int, int] = {}
        passed: list[int] = []
        heap: list[tuple[int, int]] = []
        node, distance = root, 0
        while True:
            offer = distance + prices[node]
            if offer < least:
                least, end, left_out = offer, mates[node], node
            for other, weight in links[node].items():
                through = offer + prices[other] - weight
                if through < least and through < distances.get(other, least):
                    distances[other], reached_from[other] = through, node
                    if mates[other] == UNPAIRED:
                        least, end, left_out = through, other, UNPAIRED
                    else:
                        heappush(heap, (through, other))
            while heap and heap[0][0] > distances[heap[0][1]]:
                heappop(heap)
            if not heap or heap[0][0] >= least:
                break
            distance, other = heappop(heap)
            passed.append(other)
            node = mates[other]

        prices[root] -= least
        for other in passed:
            change = least - distances[other]
            prices[other] += change
            prices[mates[other]] -= change
        if left_out != UNPAIRED:
            mates[left_out] = UNPAIRED
        # Swap the pairs along the path, back to the root.
        while end != UNPAIRED:
            node = reached_from[end]
            former_mate = mates[node]
            mates[end] = node
            mates[node] = end
            end = former_mate
