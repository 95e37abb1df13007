"""From an acoustic televiewer's travel times to distances from the probe."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry.arrays import Floats
from dipline.image_log.log import Values
from dipline.option_names import option
from dipline.processing.chain import digest
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.step import Step, StepInputs
from dipline.processing.wall_fit import fit_circles
from dipline.units import metres_per

RADIUS_UNIT = "mm"

_MICROSECONDS = {"us": 1.0, "0.1us": 0.1, "ns": 0.001, "ms": 1000.0}
_MICROSECOND_SPELLINGS = ("µs", "μs", "usec", "µsec", "microseconds")
_FLUID_SPEEDS_M_S = (700.0, 2500.0)
_SOLVING_ROWS = 400
_SOLVING_ROUNDS = 8


@dataclass(frozen=True, kw_only=True)
class TravelTimeStep(Step):
    """A step that needs the wall's distance from the probe. An image in a unit of length needs no parameter."""

    time_unit: Literal["us", "0.1us", "ns", "ms"] | None = parameter(
        "choice",
        "Time unit",
        "the unit of the travel times, if the file gives none",
        default=None,
        choices={"us": "µs", "0.1us": "0.1 µs", "ns": "ns", "ms": "ms"},
    )
    probe_radius_m: float | None = parameter(
        "length",
        "Probe radius",
        "the radius of the probe's window, or 0m if times count from its axis",
        default=None,
        plausible=(0, 0.3),
    )
    window_time_us: float | None = parameter(
        "number",
        "Window time, µs",
        "the two-way time to the probe's window in µs, or 0 if times count from it",
        default=None,
        plausible=(0, 1000),
    )
    fluid_speed_m_s: float | None = parameter(
        "number",
        "Fluid speed, m/s",
        "the speed of sound in the fluid, in m/s",
        default=None,
        plausible=_FLUID_SPEEDS_M_S,
    )
    known_diameter_m: float | None = parameter(
        "length",
        "Or known diameter",
        "a diameter at which to solve the fluid's speed",
        default=None,
        plausible=(0.02, 1.5),
    )
    known_top_m: float | None = parameter(
        "length", "Known from", "the top of where that diameter holds; by default the log's", default=None
    )
    known_bottom_m: float | None = parameter(
        "length", "Known to", "the bottom of where that diameter holds; by default the log's", default=None
    )

    def radii(self, times: LazyImage) -> LazyImage:
        """An image of travel times, or of radii in any unit, as radii in RADIUS_UNIT. Its notes are only new ones."""
        if times.coloured:
            raise DiplineError(f"{times.name} is in colour, so it holds no travel times.")
        notes: list[str]
        if unit_m := metres_per(times.unit):
            least, offset_m, per_unit_m, notes = 0.0, 0.0, unit_m, []
        else:
            least, offset_m, per_unit_m, notes = self._conversion(times)

        def read(top: int, bottom: int) -> RowBlock:
            values = times.read(top, bottom).values
            radii = (values - np.float32(least)) * np.float32(1000 * per_unit_m) + np.float32(1000 * offset_m)
            return RowBlock(np.where(values > least, radii, np.float32(np.nan)))

        key = digest(times.key, least, offset_m, per_unit_m)
        return replace(times, read=read, key=key, unit=RADIUS_UNIT, notes=tuple(notes))

    def _conversion(self, times: LazyImage) -> tuple[float, float, float, list[str]]:
        """The window's time in the image's unit, the probe's radius, metres of radius for each unit, and notes."""
        unit_us = _MICROSECONDS.get(self.time_unit or _spelled(times.unit))
        needed = {"time_unit": unit_us, "probe_radius_m": self.probe_radius_m, "window_time_us": self.window_time_us}
        needed["fluid_speed_m_s"] = self.fluid_speed_m_s or self.known_diameter_m
        if missing := [keyword for keyword, value in needed.items() if value is None]:
            raise self._question(times, missing)
        assert unit_us and self.probe_radius_m is not None and self.window_time_us is not None
        least = self.window_time_us / unit_us
        if self.fluid_speed_m_s and self.known_diameter_m:
            raise DiplineError(f"Give either {option('fluid_speed_m_s')} or {option('known_diameter_m')}, not both.")
        if self.fluid_speed_m_s:
            return least, self.probe_radius_m, self.fluid_speed_m_s * unit_us / 2e6, []
        sample = self._known_rows(times)
        one_way_s = np.where(sample > least, sample - least, np.nan).astype(float) * unit_us / 2e6
        speed_m_s = _solved_speed_m_s(one_way_s, self.probe_radius_m, self.known_diameter_m or 0.0)
        note = f"The fluid's speed, solved at the known diameter, is {speed_m_s:,.0f} m/s."
        return least, self.probe_radius_m, speed_m_s * unit_us / 2e6, [note]

    def _question(self, times: LazyImage, missing: list[str]) -> MissingInformationError:
        helps = [each.help for each in self.parameters() if each.keyword in missing]
        problem = f"To turn {times.name} into radii, Dipline needs {'; '.join(helps)}."
        advice = f"Give {', '.join(map(option, missing))}."
        if "fluid_speed_m_s" in missing:
            advice += f" The speed can be solved instead, from {option('known_diameter_m')}."
        return MissingInformationError(problem, missing, advice)

    def _known_rows(self, times: LazyImage) -> Values:
        """Rows from all over the depths at which the diameter is known."""
        geometry = times.geometry
        top_m = geometry.top_m if self.known_top_m is None else max(self.known_top_m, geometry.top_m)
        bottom_m = geometry.bottom_m if self.known_bottom_m is None else min(self.known_bottom_m, geometry.bottom_m)
        if top_m > bottom_m:
            raise DiplineError(
                f"{times.name} has no rows from {option('known_top_m')} down to {option('known_bottom_m')}."
            )
        rows = np.unique(np.rint(geometry.row_at(np.linspace(top_m, bottom_m, _SOLVING_ROWS))).astype(int))
        return np.concatenate([times.read(row, row + 1).values for row in rows.tolist()])


@dataclass(frozen=True, kw_only=True)
class RadiusFromTravelTime(TravelTimeStep):
    """Turn an image of two-way travel times into the wall's distance from the probe's axis, in mm."""

    name = "radius"
    title = "Radius from travel time"

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        radii = self.radii(image)
        return replace(image, read=radii.read, unit=radii.unit).noting(*radii.notes)


def _spelled(unit: str) -> str:
    unit = "".join(unit.lower().split())
    return "us" if unit in _MICROSECOND_SPELLINGS else unit


def _solved_speed_m_s(one_way_s: Floats, probe_radius_m: float, diameter_m: float) -> float:
    """The speed at which the median circle through these rows of times beyond the window has this diameter."""
    if diameter_m <= 2 * probe_radius_m:
        raise DiplineError(f"The probe does not fit in {option('known_diameter_m', diameter_m)}.")
    if np.isnan(one_way_s).mean() > 0.5:
        raise DiplineError(f"Most times there are gaps, or are shorter than {option('window_time_us')}.")
    speed_m_s = (diameter_m / 2 - probe_radius_m) / float(np.nanmedian(one_way_s))
    for _ in range(_SOLVING_ROUNDS):
        radius_m = float(np.nanmedian(fit_circles(probe_radius_m + speed_m_s * one_way_s).radius))
        correction = (diameter_m / 2 - probe_radius_m) / (radius_m - probe_radius_m)
        speed_m_s *= correction
        if abs(correction - 1) < 1e-5:
            break
    if not _FLUID_SPEEDS_M_S[0] <= speed_m_s <= _FLUID_SPEEDS_M_S[1]:
        raise DiplineError(
            f"That diameter needs a fluid speed of {speed_m_s:,.0f} m/s, which is not believable. "
            f"Check {option('time_unit')} and {option('window_time_us')}."
        )
    return speed_m_s
