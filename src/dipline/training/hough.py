"""Seeding queries at the peaks of a sinusoid Hough transform in which votes must agree in slope.

A *lane* is one sector's evidence for one slope, down the patch. A *cell* is one (a, b) of the grid. A cell's votes
are the sum of one lane from each sector, each shifted by the depth at which the cell's curve crosses that sector.
A *pair* is two opposite sectors. Cells that read one of them alike read the other alike, which halves the work.

Indices are kept as floats until they are used, because GPU providers lack most operators for 64-bit integers.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dipline.training.curves import (
    FEATURE_ROWS,
    MOST_AMPLITUDE_PX,
    SECTORS,
    SLOPE_BINS,
    row_basis,
    slope_basis,
    slope_bin,
)

BED_QUERIES, FRACTURE_QUERIES = 36, 20
STEPS = 33

_CANDIDATES = 128
_PAIRS = SECTORS // 2
_REACH = 47  # no cell's curve strays this many feature rows from its centre
_LANE = _REACH + FEATURE_ROWS
_PAIR = 2 * SLOPE_BINS * _LANE + _REACH  # a pair's lanes end to end, with zeros before, between and after them
_BLOCK = 64
_GROUP_SIZES = (FEATURE_ROWS, 8)  # so that no more than 2,048 values are sorted at once
_SAME_TRACE_ROWS = 2.5
_LEAST_SHARE = 0.1


class HoughQueries(nn.Module):
    """Seeds the decoder's queries. Beds and fractures vote apart: together, dense bedding buries every fracture."""

    def __init__(self) -> None:
        super().__init__()
        even = torch.linspace(-1, 1, STEPS)
        axis = MOST_AMPLITUDE_PX * even * (1 + even.abs()) / 2  # finer near flat, where beds crowd
        grid = functional.pad(torch.cartesian_prod(axis, axis), (1, 0))
        shift = (grid @ row_basis(SECTORS) / 2).round().long()
        sector = torch.arange(SECTORS)
        lane = sector // _PAIRS * SLOPE_BINS + slope_bin(grid @ slope_basis(SECTORS)).round().long()
        start = lane * _LANE + _REACH + shift
        self.pairs = nn.ModuleList(_PairVotes(start[:, pair::_PAIRS]) for pair in range(_PAIRS))
        for name, value in {
            "tilts": grid[:, 1:].clone(),
            "shift": shift.float(),
            "start": (sector % _PAIRS * _PAIR + start).float(),
            "not_stronger": torch.full((_CANDIDATES, _CANDIDATES), 1e3).triu(),
        }.items():
            self.register_buffer(name, value, persistent=False)

    def forward(self, evidence: Tensor) -> Tensor:
        """The seed curves, [batch, queries, 3], from probabilities laid out as in `Output.evidence`."""
        lanes = lay_out(evidence)
        peaks = _highest(_local_maxima(self.transform(lanes)))
        support = self.own_support(lanes, *_cell_and_row(peaks)).view(-1, 2, _CANDIDATES)
        peaks = peaks.view(-1, 2, _CANDIDATES)
        beds = peaks[:, 0].gather(1, support[:, 0].topk(BED_QUERIES).indices)
        fractures = peaks[:, 1].gather(1, support[:, 1].topk(FRACTURE_QUERIES).indices)
        cell, row = _cell_and_row(torch.cat([beds, fractures], 1))
        return torch.cat([2 * row[..., None] + 0.5, self.tilts[cell]], -1)

    def transform(self, lanes: Tensor) -> Tensor:
        """The votes of every cell at every depth: [batch × 2, a, b, feature rows]."""
        # One Split into all the pairs would need more buffers than WebGPU allows a shader.
        # With the sums written last, onnxruntime adds each pair as soon as it has it, while it is still in the cache.
        first, *rest = (pair(lanes[:, number]) for number, pair in enumerate(self.pairs))
        return sum(rest, first).view(-1, STEPS, STEPS, FEATURE_ROWS)

    def own_support(self, lanes: Tensor, cell: Tensor, row: Tensor) -> Tensor:
        """The evidence along each candidate that no stronger one runs through. The strongest must come first."""
        places = (self.start[cell] + row[..., None]).view(-1, _CANDIDATES * SECTORS)
        support = lanes.view(-1, _PAIRS * _PAIR).gather(1, places.long())
        path = (self.shift[cell] + row[..., None]).transpose(1, 2).reshape(-1, _CANDIDATES)
        rows_to_stronger = ((path[:, :, None] - path[:, None]).abs() + self.not_stronger).amin(2)
        share = (rows_to_stronger / _SAME_TRACE_ROWS).clamp(_LEAST_SHARE, 1)
        share = share.view(-1, SECTORS, _CANDIDATES).transpose(1, 2)
        return (support.view(-1, _CANDIDATES, SECTORS) * share).sum(-1)


class _PairVotes(nn.Module):
    """What two opposite sectors give to every cell.

    Runtimes gather single values slowly, so the lanes are shifted by copying blocks. Their length is odd and a
    block's is a power of two. So when they are repeated _BLOCK times and cut into blocks, one starts at every place.
    """

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        distinct, of_cell = start.unique(dim=0, return_inverse=True)
        places = distinct.T[..., None] + torch.arange(0, FEATURE_ROWS, _BLOCK)
        self.register_buffer("blocks", (places * pow(_BLOCK, -1, _PAIR) % _PAIR).flatten(1).int(), persistent=False)
        self.register_buffer("of_cell", of_cell.int(), persistent=False)
        self.count = len(distinct)

    def forward(self, lanes: Tensor) -> Tensor:
        blocks = lanes.repeat(1, _BLOCK).view(-1, _PAIR, _BLOCK)
        both = blocks.index_select(1, self.blocks[0]) + blocks.index_select(1, self.blocks[1])
        return both.view(-1, self.count, FEATURE_ROWS).index_select(1, self.of_cell)


def lay_out(evidence: Tensor) -> Tensor:
    """[batch × 2, pairs, a pair's lanes]: beds, then fractures, for each patch."""
    lanes = evidence.reshape(-1, SLOPE_BINS, 2, _PAIRS, FEATURE_ROWS).permute(0, 3, 2, 1, 4)
    lanes = functional.pad(lanes.reshape(-1, FEATURE_ROWS), (_REACH, 0))
    return functional.pad(lanes.view(-1, _PAIRS, _PAIR - _REACH), (0, _REACH))


def _local_maxima(votes: Tensor) -> Tensor:
    """[batch × 2, cells × feature rows]: the votes, set to 0 wherever a neighbour in a, b or depth has more."""
    nearby = functional.max_pool2d(votes, 3, 1, 1)
    for step in (-1, 1):
        neighbour = (torch.arange(STEPS, device=votes.device) + step).clamp(0, STEPS - 1)
        nearby = torch.maximum(nearby, nearby.index_select(1, neighbour))
    return (votes * (votes >= nearby)).view(-1, STEPS * STEPS * FEATURE_ROWS)


def _highest(values: Tensor) -> Tensor:
    """The places of each row's _CANDIDATES highest values, highest first.

    They all lie in the _CANDIDATES groups with the highest maxima, so the other groups are dropped first.
    WebGPU sorts a short row in one step, where a whole one would take 171.
    """
    length, kept_places = STEPS * STEPS * FEATURE_ROWS, []
    for size in _GROUP_SIZES:
        groups = values.view(-1, length // size, size).amax(2).topk(_CANDIDATES).indices.float()
        length = _CANDIDATES * size
        within = torch.arange(size, device=values.device, dtype=torch.float32)
        kept_places.append((groups[..., None] * size + within).view(-1, length))
        values = values.gather(1, kept_places[-1].long())
    places = values.topk(_CANDIDATES).indices
    for kept in reversed(kept_places):
        places = kept.gather(1, places.long())
    return places


def _cell_and_row(places: Tensor) -> tuple[Tensor, Tensor]:
    """Each place's cell, as an index, and its feature row."""
    cell = ((places + 0.5) / FEATURE_ROWS).floor()  # the half allows for a GPU's inexact division
    return cell.long(), places - cell * FEATURE_ROWS
