"""Seeding queries at the peaks of a sinusoid Hough transform in which votes must agree in slope.

A *lane* is one sector's evidence for one slope, down the patch. A *cell* is one (a, b) of the grid. A cell's votes
are the sum of one lane from each sector that votes, each shifted by the depth at which the cell's curve crosses it.
A *pair* is two opposite sectors. Cells that read one of them alike read the other alike, which halves the work.

Indices are kept as floats until they are used, because GPU providers lack most operators for 64-bit integers.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dipline.training.curves import MOST_AMPLITUDE_PX, ROWS, SECTORS, SLOPE_BINS, row_basis, slope_basis, slope_bin

STEPS = 29

# These three are for a patch. A taller tile gets more, in proportion.
_BED_QUERIES, _FRACTURE_QUERIES = 36, 20
_CANDIDATES = 80
# The evidence of neighbouring sectors is much alike, so only every second one votes.
_SECTOR_STEP = 2
_VOTERS = SECTORS // _SECTOR_STEP
_PAIRS = _VOTERS // 2
_REACH = 47  # no cell's curve strays this many feature rows from its centre
_BLOCK = 64
_GROUP_SIZES = (128, 8)  # so that few values are sorted at once
_SAME_TRACE_ROWS = 2.5
_LEAST_SHARE = 0.1


class HoughQueries(nn.Module):
    """Seeds the decoder's queries. Beds and fractures vote apart: together, dense bedding buries every fracture."""

    def __init__(self, rows: int = ROWS) -> None:
        super().__init__()
        self.feature_rows = rows // 2
        self.beds, self.fractures, self.candidates = (
            count * rows // ROWS for count in (_BED_QUERIES, _FRACTURE_QUERIES, _CANDIDATES)
        )
        lane_length = _REACH + self.feature_rows
        # A pair's lanes lie end to end, with zeros before, between and after them.
        self.pair_length = 2 * SLOPE_BINS * lane_length + _REACH
        even = torch.linspace(-1, 1, STEPS)
        axis = MOST_AMPLITUDE_PX * even * (1 + even.abs()) / 2  # finer near flat, where beds crowd
        grid = functional.pad(torch.cartesian_prod(axis, axis), (1, 0))
        shift = (grid @ row_basis(SECTORS)[:, ::_SECTOR_STEP] / 2).round().long()
        slope = grid @ slope_basis(SECTORS)[:, ::_SECTOR_STEP]
        sector = torch.arange(_VOTERS)
        lane = sector // _PAIRS * SLOPE_BINS + slope_bin(slope).round().long()
        start = lane * lane_length + _REACH + shift
        self.pairs = nn.ModuleList(
            _PairVotes(start[:, pair::_PAIRS], self.feature_rows, self.pair_length) for pair in range(_PAIRS)
        )
        for name, value in {
            "tilts": grid[:, 1:].clone(),
            "shift": shift.float(),
            "start": (sector % _PAIRS * self.pair_length + start).float(),
            "not_stronger": torch.full((self.candidates, self.candidates), 1e3).triu(),
        }.items():
            self.register_buffer(name, value, persistent=False)

    def forward(self, evidence: Tensor) -> Tensor:
        """The seed curves, [batch, queries, 3], from probabilities laid out as in `Output.evidence`."""
        lanes = self.lay_out(evidence)
        peaks = self._highest(_local_maxima(self.transform(lanes)))
        support = self.own_support(lanes, *self._cell_and_row(peaks)).view(-1, 2, self.candidates)
        peaks = peaks.view(-1, 2, self.candidates)
        beds = peaks[:, 0].gather(1, support[:, 0].topk(self.beds).indices)
        fractures = peaks[:, 1].gather(1, support[:, 1].topk(self.fractures).indices)
        cell, row = self._cell_and_row(torch.cat([beds, fractures], 1))
        return torch.cat([2 * row[..., None] + 0.5, self.tilts[cell]], -1)

    def lay_out(self, evidence: Tensor) -> Tensor:
        """[batch × 2, pairs, a pair's lanes]: beds, then fractures, for each patch."""
        voting = evidence[:, :, ::_SECTOR_STEP]
        lanes = voting.reshape(-1, SLOPE_BINS, 2, _PAIRS, self.feature_rows).permute(0, 3, 2, 1, 4)
        lanes = functional.pad(lanes.reshape(-1, self.feature_rows), (_REACH, 0))
        return functional.pad(lanes.view(-1, _PAIRS, self.pair_length - _REACH), (0, _REACH))

    def transform(self, lanes: Tensor) -> Tensor:
        """The votes of every cell at every depth: [batch × 2, a, b, feature rows]."""
        # One Split into all the pairs would need more buffers than WebGPU allows a shader.
        # With the sums written last, onnxruntime adds each pair as soon as it has it, while it is still in the cache.
        first, *rest = (pair(lanes[:, number]) for number, pair in enumerate(self.pairs))
        return sum(rest, first).view(-1, STEPS, STEPS, self.feature_rows)

    def own_support(self, lanes: Tensor, cell: Tensor, row: Tensor) -> Tensor:
        """The evidence along each candidate that no stronger one runs through. The strongest must come first."""
        places = (self.start[cell] + row[..., None]).view(-1, self.candidates * _VOTERS)
        support = lanes.view(-1, _PAIRS * self.pair_length).gather(1, places.long())
        path = (self.shift[cell] + row[..., None]).transpose(1, 2).reshape(-1, self.candidates)
        rows_to_stronger = ((path[:, :, None] - path[:, None]).abs() + self.not_stronger).amin(2)
        share = (rows_to_stronger / _SAME_TRACE_ROWS).clamp(_LEAST_SHARE, 1)
        share = share.view(-1, _VOTERS, self.candidates).transpose(1, 2)
        return (support.view(-1, self.candidates, _VOTERS) * share).sum(-1)

    def _highest(self, votes: Tensor) -> Tensor:
        """The places of each transform's highest votes, one for each candidate, highest first.

        They all lie in as many groups with the highest maxima, so the other groups are dropped first.
        WebGPU sorts a short row in one step, where a whole one would take hundreds.
        """
        length, kept_places = STEPS * STEPS * self.feature_rows, []
        values = votes.view(-1, length)
        for size in _GROUP_SIZES:
            groups = values.view(-1, length // size, size).amax(2).topk(self.candidates).indices.float()
            length = self.candidates * size
            within = torch.arange(size, device=values.device, dtype=torch.float32)
            kept_places.append((groups[..., None] * size + within).view(-1, length))
            values = values.gather(1, kept_places[-1].long())
        places = values.topk(self.candidates).indices
        for kept in reversed(kept_places):
            places = kept.gather(1, places.long())
        return places

    def _cell_and_row(self, places: Tensor) -> tuple[Tensor, Tensor]:
        """Each place's cell, as an index, and its feature row."""
        cell = ((places + 0.5) / self.feature_rows).floor()  # the half allows for a GPU's inexact division
        return cell.long(), places - cell * self.feature_rows


class _PairVotes(nn.Module):
    """What two opposite sectors give to every cell.

    Runtimes gather single values slowly, so the lanes are shifted by copying blocks. Their length is odd and a
    block's is a power of two. So when they are repeated _BLOCK times and cut into blocks, one starts at every place.
    """

    def __init__(self, start: Tensor, feature_rows: int, pair_length: int) -> None:
        super().__init__()
        self.feature_rows, self.pair_length = feature_rows, pair_length
        distinct, of_cell = start.unique(dim=0, return_inverse=True)
        places = distinct.T[..., None] + torch.arange(0, feature_rows, _BLOCK)
        blocks = places * pow(_BLOCK, -1, pair_length) % pair_length
        self.register_buffer("blocks", blocks.flatten(1).int(), persistent=False)
        self.register_buffer("of_cell", of_cell.int(), persistent=False)
        self.count = len(distinct)

    def forward(self, lanes: Tensor) -> Tensor:
        blocks = lanes.repeat(1, _BLOCK).view(-1, self.pair_length, _BLOCK)
        both = blocks.index_select(1, self.blocks[0]) + blocks.index_select(1, self.blocks[1])
        return both.view(-1, self.count, self.feature_rows).index_select(1, self.of_cell)


def _local_maxima(votes: Tensor) -> Tensor:
    """The votes, set to 0 wherever a neighbour in a, b or depth has more."""
    nearby = functional.max_pool2d(votes, 3, 1, 1)
    for step in (-1, 1):
        neighbour = (torch.arange(STEPS, device=votes.device) + step).clamp(0, STEPS - 1)
        nearby = torch.maximum(nearby, nearby.index_select(1, neighbour))
    return votes * (votes >= nearby)
