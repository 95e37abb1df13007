"""Measuring the widths of a project's fractures: a slow look at the image, and then one edit.

A measurement is no verdict, so it leaves a pick's status alone and is not made on proposals.
"""

from dataclasses import dataclass, replace

import numpy as np

from dipline.aperture.electrical import ElectricalConstants, excess_conductances
from dipline.aperture.walls import DRAGGED, has_given_width, measure_apertures
from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.progress import Progress, no_progress
from dipline.well import Edit, PixelPicks, PlacedProject, WellImage, verdicts
from dipline.well.apertures import with_electrical, with_walls

# The steps that leave an image's values as the tool measured them.
_KEEP_CALIBRATION = ("crop", "match-depths", "orient", "turn", "repair", "caliper")


@dataclass(frozen=True, eq=False)
class Measurement:
    """The edit that records some widths, and a sentence or two on them."""

    edit: Edit
    summary: str


def fractures_on(placed: PlacedProject, image: WellImage, among: Picks | None = None) -> Picks:
    """The interpretation's fractures that were picked on an image, or those of them that are `among` some rows."""
    picks = placed.interpreted
    picks = picks[(picks.group == "fracture") & (picks.image == image.label)]
    if among is not None:
        picks = picks[picks.has_id(among.id)]
    if not len(picks):
        which = "on" if among is None else "selected on"
        raise DiplineError(f"No accepted, edited or hand-made fracture is {which} {image.label}.")
    return placed.on_own_images(picks)


def visible_widths(
    log: ImageLog, image: WellImage, picks: Picks, stored: PixelPicks, progress: Progress = no_progress
) -> Measurement:
    """Measure `picks`, which the project holds as `stored`. A width that was typed or dragged stays."""
    is_own = has_given_width(picks)
    measured, before = measure_apertures(log, picks[~is_own], progress), stored.where(~is_own)
    resolved = np.isfinite(measured.aperture_mm)
    summary = f"Apertures measured: {resolved.sum():,}. Unresolved: {(~resolved).sum():,}."
    if is_own.any():
        summary += f" Kept as typed or dragged: {is_own.sum():,}. Clear such a width to have it measured."
    return Measurement(_changes("Measure apertures", before, with_walls(before, measured, image.frame)), summary)


def electrical_widths(
    log: ImageLog,
    image: WellImage,
    picks: Picks,
    stored: PixelPicks,
    constants: ElectricalConstants,
    progress: Progress = no_progress,
) -> Measurement:
    """Work out the electrical apertures of `picks`, which the project holds as `stored`."""
    check_unaltered(image)
    excesses = excess_conductances(log, picks, progress)
    count = sum(excess is not None and excess.rock_ohmm > constants.rm_ohmm for excess in excesses)
    summary = f"Electrical apertures: {count:,}. Not clearly conductive, in rock more resistive than the mud: "
    edit = _changes("Work out electrical apertures", stored, with_electrical(stored, excesses, constants, image.frame))
    return Measurement(edit, f"{summary}{len(picks) - count:,}.")


def check_unaltered(image: WellImage) -> None:
    """Refuse an image whose processing has changed its values."""
    for step in image.steps:
        if step.name not in _KEEP_CALIBRATION:
            raise DiplineError(f"Electrical aperture needs calibrated values, and the step '{step.title}' alters them.")


def dragged_width(placed: PlacedProject, pick: Picks, aperture_mm: float, predictions: PixelPicks) -> Edit:
    """The edit that gives one pick or proposal the width between walls that the user has placed."""
    stored = placed.in_pixels(pick.id)
    dragged = placed.frames.place(stored).changed(aperture_mm=aperture_mm, aperture_source=DRAGGED)
    walled = with_walls(stored, dragged, placed.frames[int(stored.image_id[0])].frame)
    return replace(verdicts.annotate(walled, predictions), label="Drag a wall")


def _changes(label: str, before: PixelPicks, after: PixelPicks) -> Edit:
    changed = before.attributes != after.attributes
    return Edit(label, removed=before.where(changed).sorted_by("id"), added=after.where(changed).sorted_by("id"))
