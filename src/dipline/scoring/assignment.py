"""The heaviest one-to-one set of links between two sides, kept so as nodes come and go.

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
    """Node to neighbour to weight. Most nodes are never searched, so each is unpacked on first use."""

    def __init__(self, count: int, first: Ints, second: Ints, weights: Objects) -> None:
        ends = np.concatenate([first, second])
        order = np.argsort(ends, kind="stable")
        self._starts = np.append(0, np.cumsum(np.bincount(ends, minlength=count)))
        self._others = np.concatenate([second, first])[order]
        self._weights = np.concatenate([weights, weights])[order]

    def __missing__(self, node: int) -> dict[int, int]:
        rows = slice(*self._starts[node : node + 2].tolist())
        found = self[node] = dict(zip(self._others[rows].tolist(), self._weights[rows].tolist(), strict=True))
        return found


class Assignment:
    """Nodes of both sides share one numbering, from 0 to `count`. Links come in order of `first`."""

    def __init__(
        self, count: int, first: Ints, second: Ints, weights: Objects, progress: Progress = no_progress
    ) -> None:
        self._links = _Links(count, first, second, weights)
        # Start with each node of the first side bidding for its best link, and one bid for each neighbour winning.
        bidders, starts = np.unique(first, return_index=True)
        prices = np.zeros(count, object)
        prices[bidders] = np.maximum.reduceat(weights, starts)
        bids = np.flatnonzero(weights == prices[first])
        bids = bids[np.unique(first[bids], return_index=True)[1]]
        won = bids[np.unique(second[bids], return_index=True)[1]]
        mates = np.full(count, UNPAIRED, np.int64)
        mates[first[won]], mates[second[won]] = second[won], first[won]
        self._prices: list[int] = prices.tolist()
        self._mates = array("q", mates.tobytes())
        self._unsettled: list[int] = []
        # In depth order, each search along a chain could retrace all those before it.
        losers = np.random.default_rng(0).permutation(bidders[mates[bidders] == UNPAIRED]).tolist()
        for start in range(0, len(losers), 256):
            progress(start / len(losers))
            self._settle_all(losers[start : start + 256])

    def mates(self) -> Ints:
        """Each node's partner, or UNPAIRED."""
        self._settle_all(self._unsettled)
        self._unsettled.clear()
        return np.array(self._mates, np.int64)

    def new_node(self) -> int:
        node = len(self._mates)
        self._mates.append(UNPAIRED)
        self._prices.append(0)
        self._links[node] = {}
        return node

    def unlink(self, node: int) -> None:
        for other in self._links[node]:
            del self._links[other][node]
        self._links[node] = {}
        self._prices[node] = 0
        if (mate := self._mates[node]) != UNPAIRED:
            self._mates[node] = self._mates[mate] = UNPAIRED
            self._unsettled.append(mate)

    def link(self, node: int, other: int, weight: int) -> None:
        """Add a link. `node` must be new or just unlinked, since its price may have to rise."""
        self._links[node][other] = self._links[other][node] = weight
        self._prices[node] = max(self._prices[node], weight - self._prices[other])
        self._unsettled.append(node)

    def _settle_all(self, nodes: Iterable[int]) -> None:
        for node in nodes:
            if self._mates[node] == UNPAIRED and self._prices[node] > 0:
                self._settle(node)

    def _settle(self, root: int) -> None:
        """Dijkstra's search along alternating paths, for the cheapest way to pair `root` or to leave a node out."""
        links, prices, mates = self._links, self._prices, self._mates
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
        while end != UNPAIRED:
            node = reached_from[end]
            mates[end], mates[node], end = node, end, mates[node]
