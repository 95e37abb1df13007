"""A decoder layer: it reads features along each query's curve, refits the curve, then lets the queries compete."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from dipline.training.curves import CLASSES, FEATURE_ROWS, MOST_AMPLITUDE_PX, SECTORS, row_basis, slope_basis
from dipline.training.hough import BED_QUERIES, FRACTURE_QUERIES

FEATURES, STATE = 32, 96
QUERIES = BED_QUERIES + FRACTURE_QUERIES

_WIDTH = 48
_HEADS = 4
_TAPS = 5
_LINE = FEATURE_ROWS + 2  # a sector's features, between two rows of zeros
_DAMPING = 0.02


class Guess(NamedTuple):
    """For each query: its curve; logits of being a plane at all and then of each class; a logit for each sector."""

    curves: Tensor
    logits: Tensor
    visible: Tensor

    @property
    def probability(self) -> Tensor:
        """The probability of each class. Their sum is the confidence, so doubt about the class hides no plane."""
        return self.logits[..., :1].sigmoid() * self.logits[..., 1:].softmax(-1)


class FeatureTable(NamedTuple):
    """A row for every place of every patch, the change from it to the place below, and where each sector starts."""

    values: Tensor
    steps: Tensor
    starts: Tensor


def feature_table(features: Tensor) -> FeatureTable:
    """The backbone's features, [batch, features, sectors, feature rows], laid out for `DecoderLayer.sample`."""
    lines = features.permute(0, 2, 3, 1).reshape(-1, SECTORS, FEATURE_ROWS * FEATURES)
    values = functional.pad(lines, (FEATURES, FEATURES)).reshape(-1, FEATURES)
    below = functional.pad(lines, (0, 2 * FEATURES)).reshape(-1, FEATURES)
    starts = torch.arange(features.shape[0] * SECTORS, device=features.device).float() * _LINE
    return FeatureTable(values, below - values, starts.view(-1, 1, SECTORS, 1))


def arctangent(slope: Tensor) -> Tensor:
    """The arctangent to within 1e-5, by halving the angle twice and summing a series. The CUDA provider has no Atan."""
    half = slope / (1 + (1 + slope * slope).sqrt())
    quarter = half / (1 + (1 + half * half).sqrt())
    square = quarter * quarter
    return quarter * (4 - square * (4 / 3 - square * (4 / 5 - square * (4 / 7 - square * (4 / 9 - square * (4 / 11))))))


class DecoderLayer(nn.Module):
    def __init__(self, spacing_px: float) -> None:
        super().__init__()
        self.spacing_px = spacing_px
        rows, sector = row_basis(SECTORS), torch.arange(SECTORS)[:, None]
        # A cofactor of a 3 × 3 matrix is the difference of two products of its entries, counted along the rows.
        turns = [(torch.arange(3) + turn) % 3 for turn in (1, 2)]
        entries = [
            (3 * turns[row][:, None] + turns[column]).flatten() for row, column in ((0, 0), (1, 1), (0, 1), (1, 0))
        ]
        for name, value in {
            "taps": ((torch.arange(_TAPS) - _TAPS // 2) * spacing_px - 0.5) / 2 + 1,
            "rows": rows,
            "slopes": slope_basis(SECTORS),
            "products": (rows[:, None] * rows).flatten(0, 1).T.contiguous(),
            "damping": _DAMPING * torch.eye(3).flatten(),
            "entries": torch.stack(entries),
            "neighbours": torch.stack([(sector + step * torch.arange(-1, 2)).flatten() % SECTORS for step in (1, 3)]),
        }.items():
            self.register_buffer(name, value, persistent=False)
        self.read = nn.Linear(_TAPS * FEATURES + 2, _WIDTH)
        self.recall = nn.Linear(STATE, _WIDTH)
        self.mix = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(2))
        self.per_sector = nn.Linear(_WIDTH, 3)
        self.pool = nn.Linear(2 * _WIDTH + 2, STATE)
        self.relation = nn.Sequential(nn.Linear(4, 16), nn.ReLU(), nn.Linear(16, _HEADS + 4))
        self.qkv = nn.Linear(STATE, 3 * STATE)
        self.merge = nn.Linear(STATE + 4 * _HEADS, STATE)
        self.feed = nn.Sequential(nn.Linear(STATE, 2 * STATE), nn.ReLU(), nn.Linear(2 * STATE, STATE))
        self.norms = nn.ModuleList(nn.LayerNorm(STATE) for _ in range(3))
        self.classify = nn.Linear(STATE, 1 + len(CLASSES))
        nn.init.constant_(self.classify.bias, -3.0)

    def forward(self, table: FeatureTable, curves: Tensor, state: Tensor) -> tuple[Guess, Tensor]:
        x = self.along(table, curves, state)
        offset, weight, visible = self.per_sector(x).view(-1, QUERIES, SECTORS, 3).permute(3, 0, 1, 2).unbind()
        curves = curves + self.fit(offset * self.spacing_px, weight.sigmoid())
        refitted = curves.detach()
        amplitude = _length(refitted[..., 1:2], refitted[..., 2:])
        x = x.view(-1, QUERIES, SECTORS, _WIDTH)
        summary = torch.cat([x.mean(2), x.amax(2), amplitude / MOST_AMPLITUDE_PX, amplitude.log1p() / 4], -1)
        state = self.norms[0](state + self.pool(summary))
        state = self.norms[1](state + self.compete(state, refitted))
        state = self.norms[2](state + self.feed(state))
        return Guess(curves, self.classify(state), visible), state

    def along(self, table: FeatureTable, curves: Tensor, state: Tensor) -> Tensor:
        """[batch × queries × sectors, width]: what each query sees of each sector and its neighbours."""
        angle = arctangent(curves @ self.slopes).view(-1, 1)
        sampled = torch.cat([self.sample(table, curves), angle, angle.abs()], 1)
        x = (self.read(sampled).view(-1, QUERIES, SECTORS, _WIDTH) + self.recall(state)[:, :, None]).relu()
        x = x.view(-1, _WIDTH)
        for neighbours, mix in zip(self.neighbours, self.mix, strict=True):
            x = x + mix(x.view(-1, SECTORS, _WIDTH).index_select(1, neighbours).view(-1, 3 * _WIDTH)).relu()
        return x

    def sample(self, table: FeatureTable, curves: Tensor) -> Tensor:
        """[batch × queries × sectors, taps × features], interpolated in depth."""
        at = ((curves @ self.rows / 2)[..., None] + self.taps).clamp(0, _LINE - 1 - 1e-3)
        low = at.floor()
        index = (low + table.starts).view(-1).long()  # floats count exactly up to batches of 4,000
        sampled = table.values.index_select(0, index) + table.steps.index_select(0, index) * (at - low).view(-1, 1)
        return sampled.view(-1, _TAPS * FEATURES)

    def fit(self, offset_px: Tensor, weight: Tensor) -> Tensor:
        """The weighted least-squares sinusoid through an offset in each sector, by Cramer's rule."""
        normal = weight @ self.products + self.damping
        first, second, third, fourth = (normal.index_select(2, entries) for entries in self.entries)
        cofactor = first * second - third * fourth
        determinant = (normal * cofactor)[..., :3].sum(-1, keepdim=True)
        target = (weight * offset_px) @ self.rows.T
        return (cofactor.view(-1, QUERIES, 3, 3) * target[:, :, None]).sum(-1) / determinant

    def compete(self, state: Tensor, curves: Tensor) -> Tensor:
        """Self-attention that knows how each pair of curves lie to each other."""
        depth, a, b = (each[..., None] - each[:, None] for each in curves.unbind(-1))
        tilt, apart = _length(a, b), depth.abs()
        pair = torch.stack([tilt.log1p(), apart.log1p(), ((tilt + apart) / -4).exp(), ((apart - tilt) / 4).tanh()])
        related = self.relation(pair.view(4, -1).T).T.reshape(_HEADS + 4, -1, QUERIES, QUERIES)
        bias, geometry = related[:_HEADS].transpose(0, 1), related[_HEADS:].permute(1, 2, 3, 0)
        size = STATE // _HEADS
        query, key, value = self.qkv(state).view(-1, QUERIES, 3, _HEADS, size).permute(2, 0, 3, 1, 4).unbind()
        attention = (query @ key.transpose(2, 3) / size**0.5 + bias).softmax(-1)
        attended = torch.cat([(attention @ value).transpose(1, 2), attention.transpose(1, 2) @ geometry], -1)
        return self.merge(attended.view(-1, QUERIES, STATE + 4 * _HEADS))


def _length(a: Tensor, b: Tensor) -> Tensor:
    return (a * a + b * b + 1e-4).sqrt()
