"""`dipline.measure_apertures` and `dipline.electrical_apertures`."""

import numpy as np

from dipline.aperture import walls
from dipline.aperture.electrical import COEFFICIENT, EXPONENT, ElectricalConstants, with_electrical_apertures
from dipline.arguments import checked
from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.picks.placing import as_reference, without_high_side_azimuths


@checked()
def measure_apertures(log: ImageLog, picks: Picks) -> Picks:
    """The picks, with each fracture's true width in `aperture_mm`, or NaN and the `aperture_source` "unresolved".

    A width that was typed, read from a table or dragged stays as it is.

    >>> import dipline
    >>> log = dipline.open_log(dipline.resources.EXAMPLE_LOG)
    >>> no_fracture = Picks.of(1500.3, apparent_dip_deg=70, apparent_azimuth_deg=10, class_name="fault")
    >>> measure_apertures(log, no_fracture)[0].aperture_source
    'unresolved'
    """
    chosen = (picks.group == "fracture") & ~walls.has_given_width(picks)
    measured = walls.measure_apertures(log, _on_log(log, picks[chosen]))
    aperture_mm, sources = picks.aperture_mm.copy(), picks.aperture_source.copy()
    aperture_mm[chosen], sources[chosen] = measured.aperture_mm, measured.aperture_source
    return picks.changed(aperture_mm=aperture_mm, aperture_source=sources)


@checked()
def electrical_apertures(
    log: ImageLog,
    picks: Picks,
    rm_ohmm: float,
    *,
    rxo_ohmm: float | None = None,
    coefficient: float = COEFFICIENT,
    exponent: float = EXPONENT,
) -> Picks:
    """The picks, with `electrical_aperture_mm` and `electrical_basis` for each conductive fracture.

    `log` must hold calibrated conductivity or resistivity. `rm_ohmm` is the mud's resistivity at downhole temperature.
    Without `rxo_ohmm`, the rock beside each fracture gives the flushed zone's. `aperture_mm` does not change.

    >>> import dipline
    >>> log = dipline.open_log(dipline.resources.EXAMPLE_LOG)
    >>> from dataclasses import replace
    >>> electrical_apertures(replace(log, unit=""), Picks.of(), rm_ohmm=0.1)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    dipline.errors.DiplineError: Electrical aperture needs an image of calibrated conductivity ... states no unit.
    """
    constants = ElectricalConstants(rm_ohmm, rxo_ohmm, coefficient, exponent)
    found = with_electrical_apertures(log, _on_log(log, picks), constants)
    return picks.changed(electrical_aperture_mm=found.electrical_aperture_mm, electrical_basis=found.electrical_basis)


def _on_log(log: ImageLog, picks: Picks) -> Picks:
    placed = as_reference(without_high_side_azimuths(picks, log.geometry.orientation), log.geometry)
    if np.isnan(placed.depth_m + placed.apparent_dip_deg + placed.apparent_azimuth_deg).any():
        raise DiplineError("Each pick needs a depth and apparent angles, or true ones on an oriented log.")
    return placed
