"""Patches cut from reviewed depths, prepared by the picker's own code."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from dipline.errors import DiplineError
from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.sinusoid import amplitudes_m
from dipline.image_log.log import Values
from dipline.picker.contract import Description
from dipline.picker.excerpt import Brightness, read_excerpt
from dipline.picker.tiles import Level, excerpt_stride, levels_for, resample, standardise
from dipline.picks import Picks
from dipline.training.batch import Batch
from dipline.training.curves import CLASSES, COLUMNS, ROWS, SECTORS, row_basis
from dipline.training.holdout import Split
from dipline.training.simulator import LEAST_VISIBLE_SHARE, on_logged_rows

_FEWEST_JUDGED_ROWS = 8
_MOST_ATTEMPTS = 200
_SECTOR_DEG = (np.arange(SECTORS) + 0.5) * 360 / SECTORS
_KINDS_OF_GROUP = {"bedding": (True, False, False), "fracture": (False, True, True), "": (True, True, True)}


class WellDataset:
    """One project's training depths. Depths that are held out look to the network as if they were never logged."""

    def __init__(self, split: Split, model: Description) -> None:
        self.split, self.log = split, split.well.log
        self.levels = levels_for(self.log.geometry, model)
        picks = Picks.join([split.well.picks, split.well.thinned])
        self._traces = split.well.pixel_traces(picks)
        self._trains = picks.interpreted & intervals.contains(split.train_m, picks.depth_m)
        self._kinds = np.array([_kinds(*each) for each in zip(picks.class_name, picks.group, strict=True)], bool)
        self._visible = np.array(
            [arcs.covers(self.log.geometry.to_column_arcs(own), _SECTOR_DEG) for own in picks.arcs]
        )

    def patch(self, level: Level, centre_m: float) -> Batch | None:
        """The labelled patch centred on a depth, or None where too little of it was both logged and reviewed."""
        scale, geometry = level.rows_per_px, self.log.geometry
        first_row = geometry.row_at(centre_m) - (ROWS - 1) / 2 * scale
        if (image := self.image(first_row, scale)) is None:
            return None
        depth_m = geometry.top_m + (first_row + scale * np.arange(ROWS)) * geometry.step_m
        judged_rows = intervals.contains(self.split.train_m, depth_m)
        if (judged_rows & image[0, 1].any(1)).sum() < _FEWEST_JUDGED_ROWS:
            return None
        return self._labelled(torch.tensor(image), first_row, level, judged_rows)

    def image(self, first_row: float, rows_per_px: float) -> Values | None:
        """The network's input, with its first row of pixels centred on `first_row` of the log."""
        geometry, top_row = self.log.geometry, first_row - rows_per_px / 2
        stride = excerpt_stride(rows_per_px)
        window = read_excerpt(self.log, Brightness.of(self.log), top_row - 1, top_row + ROWS * rows_per_px + 1, stride)
        rows = window.first_row + (stride - 1) / 2 + stride * np.arange(len(window.values))
        unseen_m = intervals.union(self.split.unseen_m + np.array([-1, 1]) * (stride - 1) / 2 * geometry.step_m)
        window.values[intervals.contains(unseen_m, geometry.top_m + rows * geometry.step_m)] = np.nan
        value, measured = resample(window, first_row, rows_per_px, (ROWS, COLUMNS))
        return standardise(value, measured) if measured.any() else None

    def _labelled(self, image: Tensor, first_row: float, level: Level, judged_rows: Bools) -> Batch:
        """The image with its labels. A plane that the picker leaves to another scale is excused at this one."""
        curves = (self._traces - np.array([first_row, 0, 0])) / level.rows_per_px
        amplitude_px = amplitudes_m(curves)
        least_px, most_px = level.amplitudes_px
        near = np.abs(curves[:, 0] - ROWS / 2) < ROWS / 2 + amplitude_px
        wanted = self._trains & (amplitude_px >= least_px) & (amplitude_px < most_px)

        def of_near_planes(values: Floats | Bools) -> Tensor:
            return torch.tensor(values[near])[None]

        near_curves = of_near_planes(curves).float()
        visible = of_near_planes(self._visible) & on_logged_rows(near_curves, image[:, 1], row_basis(COLUMNS))
        labelled = of_near_planes(wanted) & (visible.float().mean(-1) > LEAST_VISIBLE_SHARE)
        return Batch(
            image,
            near_curves,
            of_near_planes(self._kinds),
            labelled,
            excused=~labelled,
            visible=visible,
            judged_rows=torch.tensor(judged_rows)[None],
            judged_amplitudes_px=torch.tensor([level.amplitudes_px], dtype=torch.float32),
        )


class ReviewedDataset:
    """Draws patches evenly by length, and at each scale as often as the picker runs it."""

    def __init__(self, splits: Sequence[Split], model: Description) -> None:
        datasets = [WellDataset(split, model) for split in splits if len(split.train_m) and len(split.well.picks)]
        self._choices = [
            (dataset, level, span_m)
            for dataset in datasets
            for level in dataset.levels
            for span_m in dataset.split.train_m
        ]
        lengths_px = np.array(
            [np.ptp(span_m) / each.log.geometry.step_m / level.rows_per_px for each, level, span_m in self._choices]
        )
        self._shares = lengths_px / lengths_px.sum()

    def draw(self, patches: int, seed: int) -> Batch:
        """Patches from random depths, each turned and perhaps mirrored."""
        random = np.random.default_rng(seed)
        drawn = []
        for _ in range(patches):
            patch = self._draw_one(random)
            drawn.append(turned(patch, sectors=int(random.integers(SECTORS)), mirrored=random.random() < 0.5))
        return collate(drawn)

    def _draw_one(self, random: np.random.Generator) -> Batch:
        for _ in range(_MOST_ATTEMPTS):
            dataset, level, span_m = self._choices[random.choice(len(self._choices), p=self._shares)]
            if (patch := dataset.patch(level, random.uniform(*span_m))) is not None:
                return patch
        raise DiplineError("The reviewed depths show almost no image. Mark their gaps as poor image.")


def turned(batch: Batch, sectors: int, mirrored: bool) -> Batch:
    """The same rock turned about the hole. Never upside down: an interpreter may well pick tops and leave bases."""
    angle = 2 * np.pi * sectors / SECTORS
    cos, sin = np.cos(angle), np.sin(angle)
    sense = -1 if mirrored else 1
    curves = batch.curves @ torch.tensor([[1, 0, 0], [0, cos, sense * sin], [0, -sin, sense * cos]]).float()
    image = batch.image.roll(sectors * COLUMNS // SECTORS, -1)
    visible = batch.visible.roll(sectors, -1)
    if mirrored:
        image, visible = image.flip(-1), visible.flip(-1)
    return replace(batch, image=image, curves=curves, visible=visible)


def collate(patches: Sequence[Batch]) -> Batch:
    """The patches as one batch, each padded to the same number of curves."""
    parts = {}
    for name in vars(patches[0]):
        values = [getattr(patch, name)[0] for patch in patches]
        # A dummy patch with one curve keeps that axis from being empty where no patch has any.
        dummy = values[0].new_zeros(1, *values[0].shape[1:])
        parts[name] = pad_sequence([*values, dummy], batch_first=True)[:-1]
    return Batch(**parts)


def _kinds(class_name: str, group: str) -> tuple[bool, ...]:
    """Which of the model's classes a pick may be. A class of the user's own may be any that is in its group."""
    return tuple(name == class_name for name in CLASSES) if class_name in CLASSES else _KINDS_OF_GROUP[group]
