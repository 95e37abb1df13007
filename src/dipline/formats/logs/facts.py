"""Each value of a log's geometry, and where it came from: the user, the file, the tool or a default."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from dipline.formats.las import Item
from dipline.formats.logs import beside
from dipline.formats.logs.arrays import listing, words
from dipline.formats.logs.channels import ImageChannel
from dipline.geometry.hole import Caliper
from dipline.image_log import LogOptions
from dipline.units import metres_per

DIAMETERS_M = (0.02, 1.5)
INVESTIGATIONS_M = (0.0, 0.5)
RESOLUTIONS_M = (1e-5, 10.0)

_UNSAID = "the file does not say"
_DEPTH_UNITS = {1.0: "m", 0.3048: "ft"}
_ORIENTED_TO = {"north": "north", "n": "north", "high side": "high-side", "highside": "high-side", "hs": "high-side"}
_ORIENTED_TO |= {"top of hole": "high-side", "toh": "high-side"}
_NORTHS = {"true": "true", "grid": "grid", "magnetic": "magnetic"}
_NORTHS |= {f"{north} north": north for north in _NORTHS}
_ORIENTED_TO |= {name: "north" for name in _NORTHS if name.endswith("north")}
_ORIENTATION_NAMES = ("ORIENT", "ORIENTATION")
# A caliper that mostly reads outside these shares of the bit size is closed, or is not a diameter in its stated unit.
_BELIEVABLE_CALIPER = (0.7, 1.8)


@dataclass(frozen=True)
class Fact:
    """`value` is None when unknown. `required` tells that the log cannot open without one."""

    value: Any
    source: str
    required: bool = False


class Settled:
    """The facts, keyed by the fields of LogOptions, with the caliper and notes that come of settling them."""

    def __init__(self, found: ImageChannel, options: LogOptions) -> None:
        self._found, self._options = found, options
        self._facts: dict[str, Fact] = {}
        self.notes: list[str] = []
        self.caliper: Caliper | None = None
        self.placing = self._settle_depths()
        self._settle("diameter_m", self._diameter() if options.diameter_m is None else Fact(None, "", True))
        self._settle_tool()
        self._settle_orientation()
        self._settle_path()
        self.facts = {field.name: self._facts[field.name] for field in fields(LogOptions) if field.name in self._facts}

    def _settle(self, name: str, from_file: Fact) -> Any:
        given = getattr(self._options, name)
        self._facts[name] = from_file if given is None else Fact(given, "given", from_file.required)
        return self._facts[name].value

    def _settle_depths(self) -> beside.Placing:
        found, options = self._found, self._options
        unit_m = self._settle_depth_unit()
        depthless = "a picture has no depths" if found.tool.name == "a picture" else "the file has no depths"
        unknown = depthless if found.depth_unit is None else "needs the depth unit"
        for name, value, source in (
            ("top_m", found.top, "first depth in the file"),
            ("step_m", found.step, "depths in the file"),
        ):
            # Where only the unit is missing, it is the unit that is asked for.
            fact = Fact(None, unknown, found.depth_unit is None)
            self._settle(name, Fact(float(f"{value * unit_m:.12g}"), source, True) if unit_m else fact)
        # Without a unit, the caliper and the hole's direction are still found, so that they are not asked for too.
        unit_m = unit_m or 1.0
        step_m = options.step_m if options.step_m and 1e-9 < options.step_m < math.inf else found.step * unit_m
        top_m = found.top * unit_m if options.top_m is None else options.top_m
        return beside.Placing(unit_m, found.top, top_m, step_m / (found.step * unit_m))

    def _settle_depth_unit(self) -> float | None:
        """Metres per unit of the file's depths."""
        written, given = self._found.depth_unit, self._options.depth_unit
        if written is None:
            self._settle("depth_unit", Fact("m", "default"))
            return None
        unit_m = metres_per(written)
        if unit_m is None:
            placed = self._options.top_m is not None and self._options.step_m is not None
            source = f"the file gives '{written}'" if written else _UNSAID
            self._settle("depth_unit", Fact("m", "default") if placed else Fact(None, source, True))
            return metres_per(given) if given else None
        shown = _DEPTH_UNITS.get(unit_m)
        if shown is None:
            usual = "ft" if "in" in written.lower() else "m"
            self._settle("depth_unit", Fact(usual, f"for display; the file's depths are in {written}", True))
            return unit_m
        # The same option serves a survey or a pick table that names no unit, so it must not rescale the log.
        self._facts["depth_unit"] = Fact(shown, f"the file's depths are in {written}", True)
        if given not in (None, shown):
            self.notes.append(
                f"The log's depths stay in {shown}, as it states. If that is wrong, give its top and step."
            )
        return unit_m

    def _diameter(self) -> Fact:
        bit = self._length(beside.BIT_SIZE_NAMES, DIAMETERS_M)
        if curve := beside.find_bit_sizes(self._found, self.placing):
            sizes, name = curve
            least_m, most_m = float(np.nanmin(sizes.diameter_m)), float(np.nanmax(sizes.diameter_m))
            if DIAMETERS_M[0] <= least_m and most_m <= DIAMETERS_M[1]:
                if most_m > 1.01 * least_m:
                    self.caliper, bit = sizes, Fact(least_m, f"curve {name}, which changes with depth")
                elif bit.value is None or not math.isclose(bit.value, least_m, rel_tol=0.01):
                    bit = Fact(least_m, f"curve {name}")
        if measured := beside.find_caliper(self._found, self.placing):
            bit = self._with_caliper(bit, *measured)
        return Fact(bit.value, bit.source, True)

    def _with_caliper(self, bit: Fact, caliper: Caliper, names: str, maybe_radii: bool) -> Fact:
        median_m = float(np.nanmedian(caliper.diameter_m))
        if bit.value is None:
            if maybe_radii:
                return Fact(None, f"there is no bit size, and {names} could be radii or diameters")
            if DIAMETERS_M[0] <= median_m <= DIAMETERS_M[1]:
                self.caliper = caliper
                return Fact(median_m, f"median of caliper {names}")
        elif _BELIEVABLE_CALIPER[0] <= median_m / bit.value <= _BELIEVABLE_CALIPER[1]:
            self.caliper = caliper
            return Fact(bit.value, f"{bit.source}; each pick uses caliper {names}")
        self.notes.append(
            f"Caliper {names} was set aside: its median, {median_m * 1000:.4g} mm, does not fit the hole."
        )
        return bit

    def _settle_tool(self) -> None:
        tool = self._found.tool
        stated = self._length(("DOI",), INVESTIGATIONS_M)
        if stated.source == _UNSAID and tool.investigation_m is not None:
            stated = Fact(tool.investigation_m, tool.name)
        self._settle("investigation_m", Fact(stated.value, stated.source, True))
        self._settle("resolution_m", Fact(tool.resolution_m, tool.name if tool.resolution_m else _UNSAID))
        high_is = self._choice(("HIGHIS",), {"bright": "bright", "dark": "dark"})
        if high_is.value is None:
            high_is = Fact(tool.high_is or "bright", tool.why_high_is or f"default; {_UNSAID}")
        self._settle("high_is", high_is)
        if self._facts["high_is"].source.endswith(_UNSAID):
            self.notes.append(
                f"High values are taken as {high_is.value}, but the file does not say. If that is wrong, dark and "
                "bright fractures are swapped: correct it with --high-is, or under File ▸ Geometry."
            )

    def _settle_orientation(self) -> None:
        self._settle("oriented_to", self._choice(_ORIENTATION_NAMES, _ORIENTED_TO))
        stated = [self._choice(names, _NORTHS) for names in (("NORTH",), _ORIENTATION_NAMES)]
        north = self._settle("north", next((fact for fact in stated if fact.value), Fact("true", "default")))
        self._settle(
            "north_rule", self._choice(("NORTHRULE",), {"projected": "projected", "turned back": "turned-back"})
        )
        # A file that is oriented to true north may still record the declination that it was corrected by.
        self._settle("declination_deg", self._declination() if north == "magnetic" else Fact(None, "not needed"))
        left_edge_deg = self._found.left_edge_deg
        labelled = Fact(left_edge_deg, "column labels, taken as the centres of the columns")
        self._settle("azimuth_offset_deg", Fact(0.0, "default") if left_edge_deg is None else labelled)
        self._settle("anticlockwise", Fact(False, "default"))

    def _settle_path(self) -> None:
        own = Fact(None, "the file has no hole deviation and azimuth")
        declination_deg = self._facts["declination_deg"].value
        if self._settle("vertical", Fact(False, "default")):
            own = Fact(None, "the hole is vertical")
        elif self._options.survey is None and (found := beside.find_survey(self._found, self.placing)):
            survey, source = found
            if declination_deg is None and self._facts["north"].value == "magnetic":
                own = Fact(None, f"{source} need the magnetic declination")
            else:
                own = Fact(beside.turned(survey, declination_deg) if declination_deg else survey, source)
        self._settle("survey", own)

    def _declination(self) -> Fact:
        items = beside.parameter(self._found, ("MDEC", "DECL", "DECLINATION"))
        if len(items) == 1 and words(items[0].unit) in ("", "deg", "dega", "degrees") and abs(_number(items[0])) <= 180:
            return Fact(_number(items[0]), _quoted(items[0]))
        return Fact(None, _UNSAID)

    def _choice(self, names: Sequence[str], meanings: Mapping[str, str]) -> Fact:
        items = beside.parameter(self._found, names)
        meant = {meanings.get(words(item.value)) for item in items}
        return Fact(meant.pop(), _quoted(items[0])) if len(meant) == 1 and None not in meant else Fact(None, _UNSAID)

    def _length(self, names: Sequence[str], plausible_m: tuple[float, float]) -> Fact:
        items = [_with_unit(item) for item in beside.parameter(self._found, names)]
        if not items:
            return Fact(None, _UNSAID)
        lengths_m = [_number(item) * (metres_per(item.unit) or math.nan) for item in items]
        if len(items) > 1 and not all(math.isclose(length_m, lengths_m[0], rel_tol=0.005) for length_m in lengths_m):
            return Fact(None, f"the file gives several: {listing([f'{item.value} {item.unit}' for item in items])}")
        if not items[0].unit:
            return Fact(None, f"{_quoted(items[0])}, has no unit")
        if not plausible_m[0] <= lengths_m[0] <= plausible_m[1]:
            return Fact(None, f"{_quoted(items[0])}, is not believable")
        return Fact(round(lengths_m[0], 9), _quoted(items[0]))


def settle(found: ImageChannel, options: LogOptions) -> dict[str, Fact]:
    """Keyed by the fields of LogOptions, but for `image`."""
    return Settled(found, options).facts


def _with_unit(item: Item) -> Item:
    """Some files write the unit after the value."""
    value, _, unit = item.value.rpartition(" ")
    return item._replace(value=value, unit=unit) if not item.unit and metres_per(unit) else item


def _number(item: Item) -> float:
    try:
        return float(item.value.replace(",", "."))
    except ValueError:
        return math.nan


def _quoted(item: Item) -> str:
    return f"parameter {item.name}, {item.value[:40]} {item.unit.lower()}".rstrip()
