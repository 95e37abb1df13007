"""Electrical aperture, after Luthi and Souhaité (1990): W = c · A · Rm^b · Rxo^(1 − b).

A is the conductivity above the rock's, integrated across the plane. In S/m × mm, and with resistivities in ohm·m,
it leaves c with no unit and W in mm. With b = c = 1 this is a sheet of mud that conducts in parallel with the rock.
The published c is for one tool's button currents, and does not carry over to conductivities.
"""

import re
from dataclasses import dataclass

import numpy as np

from dipline.aperture.profiles import flanks, pixel_traces_of, profiles_across
from dipline.arguments import refuse_value
from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.medians import median
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.progress import Progress, no_progress

EXPONENT = 0.863
COEFFICIENT = 1.0

_SIEMENS_PER_METRE = {"s/m": 1.0, "mho/m": 1.0, "ms/m": 1e-3, "mmho/m": 1e-3}
_RESISTIVITY_UNIT = re.compile(r"(ohm|ω)s?[-.·_*]?m")
_NORMALISED_NAME = re.compile(r"dyn|stat|norm|equali", re.IGNORECASE)
_SAMPLE_ROWS = 500
_LEAST_PLACES = 5
_LEAST_STANDARD_ERRORS = 3


@dataclass(frozen=True)
class ElectricalConstants:
    """Rm is the mud's resistivity at downhole temperature. With no Rxo, the rock beside each fracture gives it."""

    rm_ohmm: float
    rxo_ohmm: float | None = None
    coefficient: float = COEFFICIENT
    exponent: float = EXPONENT

    def __post_init__(self) -> None:
        if not 0.001 <= self.rm_ohmm <= 100:
            refuse_value("rm_ohmm", self.rm_ohmm, "that of a conductive mud, from 0.001 to 100 ohm·m")
        if self.rxo_ohmm is not None and not self.rm_ohmm < self.rxo_ohmm <= 1e6:
            refuse_value("rxo_ohmm", self.rxo_ohmm, "above the mud's resistivity, and at most 1,000,000 ohm·m")
        if not 0 < self.coefficient <= 1e6:
            refuse_value("coefficient", self.coefficient, "above 0, and at most 1,000,000")
        if not 0.5 <= self.exponent <= 1:
            refuse_value("exponent", self.exponent, "from 0.5 to 1")


@dataclass(frozen=True)
class ExcessConductance:
    """What a fracture adds to the rock's conductivity, in S/m, summed over rows; and that rock's resistivity."""

    sum_s_per_m: float
    rock_ohmm: float

    def aperture_mm(self, constants: ElectricalConstants, row_across_mm: float) -> float:
        """The mean electrical aperture, where one row down the hole goes `row_across_mm` across the plane."""
        rxo_ohmm = constants.rxo_ohmm or self.rock_ohmm
        resistivity_ohmm: float = constants.rm_ohmm**constants.exponent * rxo_ohmm ** (1 - constants.exponent)
        return constants.coefficient * self.sum_s_per_m * row_across_mm * resistivity_ohmm

    def basis(self, constants: ElectricalConstants, row_across_mm: float) -> str:
        """Every input of `aperture_mm`, as a line of text."""
        rxo = f"{constants.rxo_ohmm:g} ohm.m" if constants.rxo_ohmm else f"{self.rock_ohmm:.5g} ohm.m (from the image)"
        coefficient = f"{constants.coefficient:g}"
        if constants.coefficient == COEFFICIENT:
            coefficient += " (not calibrated to the tool)"
        return (
            f"Luthi-Souhaite: c={coefficient} b={constants.exponent:g} Rm={constants.rm_ohmm:g} ohm.m Rxo={rxo} "
            f"A={self.sum_s_per_m * row_across_mm:.5g} mm.S/m"
        )


def check_calibrated(log: ImageLog) -> None:
    """Refuse an image unless its values are conductivities or resistivities in a stated unit."""
    needs = "Electrical aperture needs an image of calibrated conductivity or resistivity"
    if _unit(log) not in _SIEMENS_PER_METRE and not _RESISTIVITY_UNIT.fullmatch(_unit(log)):
        unit = f"is in '{log.unit}'" if log.unit else "states no unit"
        raise DiplineError(f"{needs}, in S/m, mS/m, mmho/m or ohm.m. {log.name} {unit}.")
    if _NORMALISED_NAME.search(log.name):
        raise DiplineError(f"{needs}. By its name, {log.name} is normalised.")
    sample = np.asarray(log.values[:: max(1, len(log.values) // _SAMPLE_ROWS)])
    sample = sample[np.isfinite(sample)]
    if not len(sample) or np.mean(sample <= 0) > 0.05:
        raise DiplineError(f"{needs}. Many values of {log.name} are missing, zero or negative.")
    if sample.max() <= 256 and (sample == sample.round()).all():
        raise DiplineError(f"{needs}. {log.name} holds only whole numbers up to 256, as a normalised image does.")


def excess_conductances(
    log: ImageLog, picks: Picks, progress: Progress = no_progress
) -> list[ExcessConductance | None]:
    """That of each pick on the log, or None where the trace is not clearly more conductive than the rock."""
    check_calibrated(log)
    found = []
    for row, trace in enumerate(pixel_traces_of(log, picks)):
        progress(row / len(picks))
        values = profiles_across(log, trace, picks.arcs[row]).values
        values = values[(values > 0).all(axis=1)]
        scale = _SIEMENS_PER_METRE.get(_unit(log))
        found.append(_excess(values * scale if scale else 1 / values) if len(values) >= _LEAST_PLACES else None)
    return found


def with_electrical_apertures(log: ImageLog, picks: Picks, constants: ElectricalConstants) -> Picks:
    """The picks with an electrical aperture and its basis for each conductive fracture."""
    aperture_mm, bases = np.full(len(picks), np.nan), [""] * len(picks)
    rows = np.flatnonzero(picks.group == "fracture")
    row_across_mm = 1000 * log.geometry.step_m * np.cos(np.radians(picks.apparent_dip_deg))
    for row, excess in zip(rows, excess_conductances(log, picks[rows]), strict=True):
        if excess is not None and excess.rock_ohmm > constants.rm_ohmm:
            aperture_mm[row] = excess.aperture_mm(constants, row_across_mm[row])
            bases[row] = excess.basis(constants, row_across_mm[row])
    return picks.changed(electrical_aperture_mm=aperture_mm, electrical_basis=bases)


def _unit(log: ImageLog) -> str:
    return log.unit.casefold().replace(" ", "")


def _excess(conductivity: Floats) -> ExcessConductance | None:
    """From [profiles, samples] in S/m. The middle half of each is summed, and its flanks are the rock."""
    quarter = conductivity.shape[1] // 4
    rock = median(flanks(conductivity)).mean(axis=1)
    sums = (conductivity[:, quarter:-quarter] - rock[:, None]).sum(axis=1)
    if sums.mean() <= _LEAST_STANDARD_ERRORS * sums.std() / np.sqrt(len(sums)) + 1e-3 * rock.mean():
        return None
    return ExcessConductance(float(sums.mean()), float(1 / median(rock)))
