"""Each value of a log's geometry, and where it came from: the user, the file, the tool or a default."""

import math
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import header_values, hole_curves
from dipline.formats.logs.channels import ImageChannel
from dipline.formats.logs.exported import AS_EXPORTED, exported_options
from dipline.formats.logs.header_values import DEFAULT, GIVEN, UNSTATED, SourcedValue
from dipline.formats.logs.hole_curves import CurveDepthScale, MeasuredCaliper
from dipline.formats.logs.resolving_orientation import resolve_orientation
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.option_names import option
from dipline.units import metres_per, parse_length_m

_DEPTH_UNITS = {1.0: "m", 0.3048: "ft"}
# A caliper that mostly reads outside these shares of the bit size is closed, or is not a diameter in its stated unit.
_CALIPER_RATIO_OF_A_LOG = (0.7, 1.8)


def resolve_options(image: ImageChannel, options: LogOptions) -> dict[str, SourcedValue]:
    """For each field of LogOptions, the value that holds for this image and where it came from."""
    return ResolvedOptions(image, options).values


class ResolvedOptions:
    """What the user and the file together say about an image. Nothing is refused until `check` or `geometry`.

    `values` is keyed by the fields of LogOptions. `notes` tells the user what was assumed or set aside.
    """

    def __init__(self, image: ImageChannel, options: LogOptions) -> None:
        self._image, self._options = image, options
        self._caliper: Caliper | None = None
        self._bit_sizes: Caliper | None = None
        self.notes: list[str] = []
        self.values = {name: SourcedValue(None, DEFAULT).unless_given(getattr(options, name)) for name in LOG_OPTIONS}
        self.values["image"] = SourcedValue(image.name, GIVEN if options.image else "the only image in the file")
        self._resolve("well", SourcedValue(image.well, "the file") if image.well else SourcedValue(None, UNSTATED))
        self.depth_scale = self._resolve_depths()
        exported = exported_options(image, options, self.depth_scale)
        self._options = options = replace(options, **exported)
        self._resolve_diameter()
        self._resolve_tool()
        self._resolve_columns()
        self.orientation, orientation_values, orientation_notes = resolve_orientation(image, options, self.depth_scale)
        self.values |= orientation_values
        self.values |= {name: replace(self.values[name], source=AS_EXPORTED) for name in exported}
        self.notes += orientation_notes
        if self._needs_north_rule:
            self.notes.append(
                "Where the hole leans more than 10°, true dips need to know what north means across it. "
                f"Give {how_to_give('north_rule')}."
            )

    @property
    def missing(self) -> list[str]:
        """The fields of LogOptions without which the log cannot open."""
        return [name for name, each in self.values.items() if each.required and each.value is None]

    @property
    def bottom_m(self) -> float | None:
        """The depth of the last row, if the depths are known."""
        top_m, step_m = self.values["top_m"].value, self.values["step_m"].value
        return None if top_m is None or step_m is None else round(top_m + (self._image.rows - 1) * step_m, 9)

    @property
    def true_dips_need(self) -> str | None:
        """What must still be said before the whole image has true dips, or None."""
        return "what north means across this deviated hole" if self._needs_north_rule else self.orientation.lacks

    @property
    def _needs_north_rule(self) -> bool:
        """Whether only the north rule keeps some of the image from having true dips."""
        if self.orientation.lacks is not None or self.bottom_m is None or not math.isfinite(self.bottom_m):
            return False
        depth_m = np.linspace(self.values["top_m"].value, self.bottom_m, 1001)
        return bool(self.orientation.needs_north_rule(depth_m).any())

    def check(self) -> None:
        """Raise DiplineError for a value that cannot be right, or for options that contradict each other."""
        for name, each in self.values.items():
            LOG_OPTIONS[name].check(getattr(self._options, name), GIVEN)
            LOG_OPTIONS[name].check(each.value, each.source)
        _check_hole_direction(self._options)
        if self.orientation.vertical and self.orientation.oriented_to == "high-side":
            raise DiplineError(
                "High side means nothing in a vertical hole. Give a survey instead, or orient the image to north."
            )

    def geometry(self) -> LogGeometry:
        """Raises MissingInformationError, for all that is missing at once, or DiplineError as `check` does."""
        self.check()
        if missing := self.missing:
            by_reason: dict[str, list[str]] = {}
            for name in missing:
                by_reason.setdefault(self.values[name].source, []).append(f"the {LOG_OPTIONS[name].title.lower()}")
            needs = "; ".join(f"{' and '.join(titles)}, since {reason}" for reason, titles in by_reason.items())
            advice = f"Give {', '.join(how_to_give(name) for name in missing)}."
            raise MissingInformationError(f"To open {self._image.name}, Dipline needs {needs}.", missing, advice)
        value = {name: each.value for name, each in self.values.items()}
        return LogGeometry(
            top_m=value["top_m"],
            step_m=value["step_m"],
            rows=self._image.rows,
            hole=Hole(value["diameter_m"], value["investigation_m"], self._caliper, self._bit_sizes),
            orientation=self.orientation,
            azimuth_offset_deg=value["azimuth_offset_deg"],
            anticlockwise=value["anticlockwise"],
            resolution_m=value["resolution_m"],
            depth_unit=value["depth_unit"],
        )

    def _resolve(self, name: str, from_file: SourcedValue) -> None:
        self.values[name] = from_file.unless_given(getattr(self._options, name))

    def _resolve_depths(self) -> CurveDepthScale:
        image, options = self._image, self._options
        unit_m = self._resolve_depth_unit()
        if unit_m is not None:
            self._resolve("top_m", SourcedValue(_tidied(image.top * unit_m), "first depth in the file", required=True))
            self._resolve("step_m", SourcedValue(_tidied(image.step * unit_m), "depths in the file", required=True))
        else:
            # Where only the unit is missing, it is the unit that is asked for.
            unknown = SourcedValue(None, "needs the depth unit")
            if image.depth_unit is None:
                why = "a picture has no depths" if image.tool.name == "a picture" else "the file has no depths"
                unknown = SourcedValue(None, why, required=True)
            self._resolve("top_m", unknown)
            self._resolve("step_m", unknown)
        # Without a unit, the caliper and the hole's direction are still found, so that they are not asked for too.
        unit_m = unit_m or 1.0
        step_m = options.step_m if options.step_m and 1e-9 < options.step_m < math.inf else image.step * unit_m
        top_m = image.top * unit_m if options.top_m is None else options.top_m
        return CurveDepthScale(unit_m, image.top, top_m, step_m / (image.step * unit_m))

    def _resolve_depth_unit(self) -> float | None:
        """Metres per unit of the file's depths, if that is known."""
        written, given = self._image.depth_unit, self._options.depth_unit
        if written is None:
            self._resolve("depth_unit", SourcedValue("m", DEFAULT))
            return None
        unit_m = metres_per(written)
        if unit_m is None:
            placed = self._options.top_m is not None and self._options.step_m is not None
            unknown = SourcedValue(None, f"the file gives '{written}'" if written else UNSTATED, required=True)
            self._resolve("depth_unit", SourcedValue("m", DEFAULT) if placed else unknown)
            return metres_per(given) if given else None
        shown = _DEPTH_UNITS.get(unit_m)
        if shown is None:
            usual = "ft" if "in" in written.lower() else "m"
            source = f"for display; the file's depths are in {written}"
            self._resolve("depth_unit", SourcedValue(usual, source, required=True))
            return unit_m
        # The same option serves a survey or a pick table that names no unit, so it must not rescale the log.
        self.values["depth_unit"] = SourcedValue(shown, f"the file's depths are in {written}", required=True)
        if given not in (None, shown):
            self.notes.append(
                f"The log's depths stay in {shown}, as it states. If that is wrong, give its top and step."
            )
        return unit_m

    def _resolve_diameter(self) -> None:
        diameter = SourcedValue(self._options.diameter_m, GIVEN)
        if diameter.value is None:
            diameter = self._bit_size()
            if measured := hole_curves.find_caliper(self._image, self.depth_scale):
                diameter = self._with_caliper(diameter, measured)
        self.values["diameter_m"] = replace(diameter, required=True)

    def _bit_size(self) -> SourcedValue:
        """The smallest along the image. A curve wins over a parameter, which may describe another section."""
        diameters = LOG_OPTIONS["diameter_m"]
        stated = header_values.stated_length(self._image, hole_curves.BIT_SIZE_NAMES, diameters)
        curve = hole_curves.find_bit_sizes(self._image, self.depth_scale)
        if curve is None:
            return stated
        sizes, name = curve
        least_m, most_m = float(sizes.diameter_m.min()), float(sizes.diameter_m.max())
        if not (diameters.allows(least_m) and diameters.allows(most_m)):
            return stated
        if most_m > 1.01 * least_m:
            self._bit_sizes = sizes
            return SourcedValue(least_m, f"curve {name}, which changes with depth")
        if stated.value is not None and math.isclose(stated.value, least_m, rel_tol=0.01):
            return stated
        return SourcedValue(least_m, f"curve {name}")

    def _with_caliper(self, bit_size: SourcedValue, measured: MeasuredCaliper) -> SourcedValue:
        caliper, names = measured.caliper, measured.names
        median_m = float(np.nanmedian(caliper.diameter_m))
        if bit_size.value is not None:
            bit_size_m = Hole(bit_size.value, bit_sizes=self._bit_sizes).bit_size_at(caliper.depth_m)
            least, most = _CALIPER_RATIO_OF_A_LOG
            if least <= np.nanmedian(caliper.diameter_m / bit_size_m) <= most:
                self._caliper = caliper
                return SourcedValue(bit_size.value, f"{bit_size.source}; each pick uses caliper {names}")
        elif measured.may_be_radii:
            return SourcedValue(None, f"there is no bit size, and {names} could be radii or diameters")
        elif LOG_OPTIONS["diameter_m"].allows(median_m):
            self._caliper = caliper
            return SourcedValue(median_m, f"median of caliper {names}")
        self.notes.append(
            f"Caliper {names} was set aside: its median, {median_m * 1000:.4g} mm, does not fit the hole."
        )
        return bit_size

    def _resolve_tool(self) -> None:
        image, tool = self._image, self._image.tool
        investigation = header_values.stated_length(image, ["DOI"], LOG_OPTIONS["investigation_m"])
        if investigation.source == UNSTATED and tool.investigation_m is not None:
            investigation = SourcedValue(tool.investigation_m, tool.name)
        self._resolve("investigation_m", replace(investigation, required=True))
        self._resolve("resolution_m", SourcedValue(tool.resolution_m, tool.name if tool.resolution_m else UNSTATED))
        high_is = header_values.stated_choice(image, ["HIGHIS"], LOG_OPTIONS["high_is"])
        self.high_is_known = any((self._options.high_is, high_is.value, tool.high_is))
        if high_is.value is None:
            high_is = SourcedValue(tool.high_is or "bright", tool.why_high_is or f"{DEFAULT}; {UNSTATED}")
        self._resolve("high_is", high_is)
        if self.values["high_is"].source.endswith(UNSTATED):
            self.notes.append(
                f"High values are taken as {high_is.value}, but the file does not say. If that is wrong, dark and "
                f"bright fractures are swapped: correct it with {option('high_is')}."
            )

    def _resolve_columns(self) -> None:
        offset = SourcedValue(0.0, DEFAULT)
        if self._image.left_edge_deg is not None:
            offset = SourcedValue(self._image.left_edge_deg, "column labels, taken as the centres of the columns")
        self._resolve("azimuth_offset_deg", offset)
        self._resolve("anticlockwise", SourcedValue(False, DEFAULT))


def how_to_give(name: str) -> str:
    """The option that gives a field of LogOptions, with its choices or an example, for a message."""
    described = LOG_OPTIONS[name]
    if described.kind == "choice":
        return " or ".join(option(name, choice) for choice in described.choices)
    if not described.example:
        return option(name)
    if described.kind == "length":
        return f"{option(name)} (as in {option(name, _tidied(parse_length_m(described.example)))})"
    return f"{option(name)} (such as {described.example})"


def _check_hole_direction(options: LogOptions) -> None:
    straight = options.inclination_deg is not None or options.hole_azimuth_deg is not None
    ways = {
        "a survey": options.survey is not None,
        "that the hole is vertical": options.vertical,
        "a straight hole's direction": straight,
    }
    given = [way for way, is_given in ways.items() if is_given]
    if len(given) > 1:
        raise DiplineError(f"Give either {given[0]} or {given[1]}, not both.")
    for name in ("inclination_deg", "hole_azimuth_deg"):
        if straight and getattr(options, name) is None:
            problem = "A straight hole needs both its inclination and its azimuth."
            raise MissingInformationError(problem, [name], f"Give {how_to_give(name)}.")


def _tidied(length_m: float) -> float:
    """Without the last digits that a change of unit leaves."""
    return float(f"{length_m:.12g}")
