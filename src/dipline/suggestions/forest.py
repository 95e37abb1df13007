"""A small forest of randomised decision trees, all grown at once on arrays."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.progress import Progress, no_progress

_TREES = 96
_DEPTH = 7
_SPLITS_TRIED = 24
_SHARE_SEEN = 0.8
_LEAF = -1


@dataclass(frozen=True, eq=False)
class Forest:
    """The first axis of every array is the tree. Node n has the children 2n + 1 and 2n + 2.

    A node sends an example to its second child if the value in `column` is over `threshold`.
    `shares` is [trees, nodes, labels], and `seen` is [trees, examples]: which ones each tree was grown from.
    """

    column: Ints
    threshold: Floats
    shares: Floats
    seen: Bools

    def votes(self, evidence: Floats) -> Floats:
        """[rows, labels]: the share of the forest's vote that each label gets."""
        return self._tree_votes(evidence).mean(0)

    def unseen_votes(self, evidence: Floats) -> Floats:
        """As `votes` for the examples that it was grown from, each judged only by the trees that never saw it."""
        unseen = ~self.seen[..., None]
        return (self._tree_votes(evidence) * unseen).sum(0) / np.maximum(unseen.sum(0), 1)

    def _tree_votes(self, evidence: Floats) -> Floats:
        tree, row = np.arange(len(self.column))[:, None], np.arange(len(evidence))
        node = np.zeros((len(tree), len(row)), np.int64)
        for _ in range(_DEPTH):
            column = self.column[tree, node]
            is_over = evidence[row, column] > self.threshold[tree, node]
            node = np.where(column == _LEAF, node, 2 * node + 1 + is_over)
        return self.shares[tree, node]


def grow_forest(evidence: Floats, labels: Ints, progress: Progress = no_progress) -> Forest:
    """The forest for [examples, columns] of finite numbers, and labels that count from 0. It is the same every time."""
    random = np.random.default_rng(0)
    nodes, label_count = 2 ** (_DEPTH + 1) - 1, int(labels.max()) + 1
    column = np.full(_TREES * nodes, _LEAF)
    threshold = np.zeros(_TREES * nodes)
    shares = np.zeros((_TREES * nodes, label_count))
    seen = random.random((_TREES, len(labels))).argsort(1) < _SHARE_SEEN * len(labels)
    # Each entry is one example in one tree. `place` numbers its node through the whole forest.
    tree, example = np.nonzero(seen)
    place = tree * nodes
    for depth in range(_DEPTH + 1):
        progress(depth / (_DEPTH + 1))
        places, member_of = np.unique(place, return_inverse=True)
        counts = np.zeros((len(places), label_count))
        np.add.at(counts, (member_of, labels[example]), 1)
        shares[places] = counts / counts.sum(1, keepdims=True)
        mixed = np.count_nonzero(counts, axis=1) > 1
        if depth == _DEPTH or not mixed.any():
            break
        order = np.flatnonzero(mixed[member_of])
        order = order[np.argsort(place[order], kind="stable")]
        place, example, places = place[order], example[order], places[mixed]
        best_column, best_threshold, gain = _best_splits(evidence[example], labels[example], counts[mixed], random)
        column[places] = np.where(gain > 0, best_column, _LEAF)
        threshold[places] = best_threshold
        goes_on = column[place] != _LEAF
        place, example = place[goes_on], example[goes_on]
        place = place + place % nodes + 1 + (evidence[example, column[place]] > threshold[place])
    shape = _TREES, nodes
    return Forest(column.reshape(shape), threshold.reshape(shape), shares.reshape(*shape, -1), seen)


def _best_splits(
    evidence: Floats, labels: Ints, counts: Floats, random: np.random.Generator
) -> tuple[Ints, Floats, Floats]:
    """The column, threshold and Gini gain of the best of some random splits, for each node.

    `counts` is [nodes, labels], and the examples come node by node. Each threshold lies between two examples that
    differ in label, so that a rare label gets as many tries as a common one.
    """
    node_count, label_count = counts.shape
    tries = node_count, _SPLITS_TRIED
    node = np.repeat(np.arange(node_count), counts.sum(1).astype(int))
    by_label = np.lexsort((labels, node))
    firsts = (counts.cumsum() - counts.ravel()).reshape(counts.shape)
    each = np.arange(node_count)[:, None]
    column = random.integers(evidence.shape[1], size=tries)
    present = (counts > 0)[:, None]
    two_labels = np.argsort(-random.random((*tries, label_count)) * present, axis=2)[..., :2]
    drawn = firsts[each[..., None], two_labels] + random.random((*tries, 2)) * counts[each[..., None], two_labels]
    threshold = evidence[by_label[drawn.astype(int)], column[..., None]].mean(2)

    is_over = np.take_along_axis(evidence[by_label], column[node], 1) > threshold[node]
    over = np.zeros((node_count, label_count, _SPLITS_TRIED))
    over[counts > 0] = np.add.reduceat(is_over, firsts[counts > 0].astype(int), dtype=np.int32)
    gain = _purity(over) + _purity(counts[..., None] - over) - _purity(counts[..., None])
    best = each[:, 0], gain.argmax(1)
    return column[best], threshold[best], np.maximum(gain[best].round(9), 0)


def _purity(counts: Floats) -> Floats:
    """The number of examples less their Gini impurity, from [nodes, labels, splits]."""
    return (counts**2).sum(1) / np.maximum(counts.sum(1), 1)
