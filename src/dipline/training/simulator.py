"""Simulated patches with exact labels: rock, as a damaged hole and an imperfect tool would show it."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from dipline.training import rock
from dipline.training.batch import Batch
from dipline.training.beds import layering
from dipline.training.curves import CLASSES, COLUMNS, MOST_AMPLITUDE_PX, ROWS, SECTORS
from dipline.training.dice import Dice
from dipline.training.traces import Look, look_of

LEAST_VISIBLE_SHARE = 0.3

_STEEPEST_LABEL_PX = 1.15 * MOST_AMPLITUDE_PX
_DOUBTFUL = 0.7  # a plane with this share of the contrast that it needs counts neither way


def simulate(patches: int, seed: int, device: str = "cpu") -> Batch:
    """The same arguments give the same batch: on a GPU, to within rounding."""
    dice = Dice(patches, seed, device)
    look = look_of(dice)
    layers = layering(dice, look)
    beds, fractures = layers.beds, rock.fractures(dice, look, layers.beds)
    texture = look.choose(dice.spread(0.05, 0.25), dice.spread(0.04, 0.55)) * look.dirt
    image = _in_hole(dice, look, _stood_off(dice, rock.textured(dice, look, layers, fractures.image, texture)))
    image, moving = _stalled(dice, dice.blurred(image, look.down_px, look.around_px))
    image, measured = _through_pads(dice, look, image + _tool_noise(dice, look))
    toned = _toned(dice, image)
    image = standardise(look.choose(dice.either(0.3, toned, image), toned), measured)

    curves, contrast, arcs = (torch.cat(both, 1) for both in zip(beds[1:], fractures[1:], strict=True))
    logged = on_logged_rows(curves, measured * moving, dice.basis)
    visible = (functional.avg_pool1d(arcs, COLUMNS // SECTORS) > 0.5) & logged
    for_bed = torch.maximum(torch.hypot(0.9 * texture, layers.floor)[..., 0], layers.rival)
    for_fracture = torch.hypot(0.9 * texture, layers.streaks)[..., 0].expand_as(fractures.contrast)
    boldness = contrast.abs() / torch.cat([for_bed, for_fracture], 1)
    in_reach = curves[..., 1:].norm(dim=-1) < _STEEPEST_LABEL_PX
    labelled = (boldness >= 1) & in_reach & (visible.float().mean(-1) > LEAST_VISIBLE_SHARE)
    kind = torch.cat([torch.zeros_like(beds.contrast), 1 + (fractures.contrast > 0).float()], 1).long()
    return Batch(
        image,
        curves,
        functional.one_hot(kind, len(CLASSES)).bool(),
        labelled,
        excused=~labelled & (boldness > _DOUBTFUL) & visible.any(-1),
        visible=visible,
        judged_rows=torch.ones(patches, ROWS, dtype=torch.bool, device=device),
        judged_amplitudes_px=torch.tensor([0, math.inf], device=device).expand(patches, 2),
    )


def on_logged_rows(curves: Tensor, measured: Tensor, basis: Tensor) -> Tensor:
    """[patches, N, SECTORS]: where each curve lies within the patch, on a row of which something was measured."""
    width = COLUMNS // SECTORS
    path = curves @ basis[:, width // 2 :: width]
    logged = measured.amax(2).gather(1, path.long().clamp(0, ROWS - 1).flatten(1)).view_as(path) > 0
    return logged & (path > -1) & (path < ROWS)


def standardise(value: Tensor, measured: Tensor) -> Tensor:
    """What the picker does to a tile, for a batch on any device."""
    count = measured.sum((1, 2), keepdim=True).clamp(min=1)
    centred = (value - (value * measured).sum((1, 2), keepdim=True) / count) * measured
    spread = centred.abs().sum((1, 2), keepdim=True) / count
    return torch.stack([(centred / (spread + 1e-4)).asinh(), measured], 1)


def _stood_off(dice: Dice, image: Tensor) -> Tensor:
    """The side of the hole farther from the tool is seen fainter and less sharply."""
    far = (1 + (dice.theta - dice.uniform(0, 7)).cos()) / 2 * dice.chance(0.45)
    faint = dice.blurred(image, dice.spread(1, 5), dice.spread(1, 5)) * dice.uniform(0.3, 1)
    return torch.lerp(image, faint, far ** dice.spread(0.5, 2) * dice.uniform(0.5, 1))


def _in_hole(dice: Dice, look: Look, image: Tensor) -> Tensor:
    """With the marks that drilling and logging leave."""
    heading = dice.theta - dice.uniform(0, 7) - dice.row * dice.normal() * 0.002
    wavy = heading + dice.smooth(dice.spread(2, 12), 8.0) * dice.uniform(0.01, 0.12)
    patchy = ((dice.smooth(dice.spread(4, 30), 25.0) + dice.uniform(-0.5, 1.5)) * 4).sigmoid()
    breakout = ((dice.spread(0.02, 0.5) - wavy.sin().abs()) * 30).sigmoid() * patchy * dice.chance(0.3)
    echelon = (dice.row + dice.uniform(-90, 90) * heading.sin() * heading.cos()) * dice.uniform(0.15, 0.5)
    echelon = ((echelon + dice.smooth(9.0, 9.0)).cos() * 8 - 6).sigmoid() * (6 - 14 * heading.sin().abs()).sigmoid()
    scratches = dice.smooth(dice.spread(10, 200), dice.spread(0.5, 4)) * dice.chance(0.4) * dice.spread(0.03, 0.45)
    eccentric = (heading * (1 + dice.chance(0.4)) + dice.uniform(0, 7)).cos()
    eccentric = eccentric * dice.chance(0.55) * dice.spread(0.1, 1.5)
    spiral = (dice.theta * (2 * dice.chance(0.5) - 1) + dice.row * dice.spread(0.03, 0.9)).cos()
    spiral = spiral * dice.chance(0.12) * dice.spread(0.08, 0.5)
    induced = breakout + echelon * patchy * dice.chance(0.1)
    groove = ((wavy.cos() - 1) / dice.spread(0.002, 0.1)).exp() * patchy * dice.chance(0.25)
    streaks = ((dice.smooth(dice.spread(0.5, 2), dice.spread(15, 80)) - dice.uniform(1.8, 3)) * 4).sigmoid()
    streaks = streaks * dice.chance(0.15) * dice.uniform(-0.7, 0.4)
    hum = (dice.row * dice.spread(0.9, 2.6) + dice.smooth(25.0, dice.spread(4, 60)) * dice.uniform(0, 3)).cos()
    hum = hum * dice.smooth(20.0, 20.0).sigmoid() * dice.chance(0.12) * dice.spread(0.15, 1.2)
    hidden = breakout * dice.uniform(-0.5, 1.5).clamp(0, 0.9) * look.dirt
    marks = (scratches + eccentric + spiral + streaks + hum) * look.choose(dice.uniform(0, 0.4), 1.0)
    marks = marks - (induced + groove) * dice.either(0.2, dice.spread(2, 12), dice.uniform(0.5, 2.4))
    return image * (1 - hidden) + marks * look.dirt


def _stalled(dice: Dice, image: Tensor) -> tuple[Tensor, Tensor]:
    """The image, and 0 on the rows where a stuck tool showed one line again and again."""
    first = dice.uniform(0, ROWS).floor()
    stuck = (dice.row > first) * (dice.row < first + dice.spread(6, 150)) * dice.chance(0.06)
    return dice.along(image, torch.lerp(dice.row, first, stuck).expand_as(image)), 1 - stuck


def _tool_noise(dice: Dice, look: Look) -> Tensor:
    speckle = dice.smooth(look.down_px * dice.uniform(0.3, 1), look.around_px * dice.uniform(0.4, 1))
    stripes = dice.normal(ROWS, 1) * dice.chance(0.3) * dice.spread(0.01, 0.12)
    return speckle * dice.spread(0.02, 0.3) * look.dirt.sqrt() + stripes * look.dirt


def _through_pads(dice: Dice, look: Look, image: Tensor) -> tuple[Tensor, Tensor]:
    """The image, and 1 where it was measured. Pads turn with the tool, each with its own depth slip and gain."""
    has_pads = dice.chance(0.42)
    count = 4 + 2 * dice.uniform(0, 2.99).floor()
    turn = dice.uniform(0, 1) + dice.row * dice.normal() * dice.spread(1e-5, 1.5e-3)
    place = ((dice.theta / (2 * math.pi) + turn) % 1) * count
    pad = place.long().clamp(max=7).flatten(1)
    slip, gain = (dice.normal(8).gather(1, pad).view_as(image) * has_pads for _ in range(2))
    slip = slip * dice.spread(0.05, 1.0) * look.choose(0.3, 1.0)
    image = dice.along(image, (dice.row + slip).clamp(0, ROWS - 1))
    image = image + gain * dice.spread(0.01, 0.3) * look.dirt
    measured = 1 - has_pads * (place % 1 > look.choose(dice.uniform(0.65, 0.92), dice.uniform(0.42, 0.9)))
    dead_columns = dice.chance(0.15) * dice.chance(0.03, 1, COLUMNS)
    lost_rows = dice.chance(0.1) * ((dice.row - dice.uniform(-20, ROWS + 20)).abs() < dice.spread(1, 90))
    return image, measured * (1 - dead_columns) * (1 - lost_rows)


def _toned(dice: Dice, image: Tensor) -> Tensor:
    """Some images come squashed at both ends of their scale, and some with a long bright tail."""
    image = (image - image.mean((1, 2), keepdim=True)) / image.std((1, 2), keepdim=True)
    image = dice.either(0.6, (image * dice.uniform(0.3, 1.2) + 0.5 * dice.normal()).tanh(), image)
    return dice.either(0.15, (image * dice.uniform(0.2, 0.8)).exp().clamp(max=30), image)
