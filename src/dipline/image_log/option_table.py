"""One description of each field of LogOptions, for the command line, the gate file, `info` and the import dialog."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from dipline.errors import DiplineError
from dipline.option_names import flag, option

OptionKind = Literal["text", "length", "angle", "number", "choice", "switch", "survey", "columns"]


@dataclass(frozen=True)
class LogOption:
    """`keyword` is the field of LogOptions, `title` its name in a dialog or message, and `help` its line in `--help`.

    `choices` maps each allowed value to its words in a dialog. `plausible` is the allowed range, in metres or degrees.
    `example` is a value as it is typed. An option that is `for_parsing` must be known when the file is scanned.
    """

    keyword: str
    kind: OptionKind
    title: str
    help: str
    choices: Mapping[Any, str] = field(default_factory=dict)
    plausible: tuple[float, float] | None = None
    example: str = ""
    for_parsing: bool = False

    @property
    def flag(self) -> str:
        """As it is typed on the command line, such as `--azimuth-offset`."""
        return flag(self.keyword)

    @property
    def key(self) -> str:
        """As it is written in a gate file, such as `azimuth_offset`."""
        return self.flag.removeprefix("--").replace("-", "_")

    def allows(self, value: Any) -> bool:
        """Whether the value is one of the choices, or in the plausible range."""
        if self.kind == "choice":
            return value in tuple(self.choices)
        return self.plausible is None or self.plausible[0] <= value <= self.plausible[1]

    def check(self, value: Any, source: str) -> None:
        """Raise DiplineError for a value that cannot be right. `source` says where it came from."""
        if value is None or self.allows(value):
            return
        if self.plausible is None:
            raise DiplineError(f"{option(self.keyword)} is '{value}', but must be one of: {', '.join(self.choices)}.")
        least, most = self.plausible
        unit = "m" if self.kind == "length" else "degrees"
        if source == "given":
            source = f"given as {option(self.keyword)}"
        advice = "Check its unit." if self.kind == "length" else f"It is the {self.help}."
        raise DiplineError(
            f"The {self.title.lower()}, {value:g} {unit} ({source}), is not believable: "
            f"it must be from {least:g} to {most:g} {unit}. {advice}"
        )


_OPTIONS = (
    LogOption("image", "text", "Image", "which image, where the file has several"),
    LogOption("well", "text", "Well", "names the well, and takes its rows from a table of several", for_parsing=True),
    LogOption("depth_unit", "choice", "Depth unit", "unit of the file's depths", {"m": "metres", "ft": "feet"}),
    LogOption(
        "top_m", "length", "Depth of first row", "depth of the first row", plausible=(-20_000, 50_000), example="33m"
    ),
    LogOption(
        "step_m", "length", "Depth step", "depth from one row to the next", plausible=(1e-5, 10), example="2.1mm"
    ),
    LogOption(
        "diameter_m",
        "length",
        "Hole diameter",
        "hole diameter, in place of the file's bit size and caliper",
        plausible=(0.02, 1.5),
        example="8.5in",
    ),
    LogOption(
        "investigation_m",
        "length",
        "Depth of investigation",
        "the tool's depth of investigation, added twice to the diameter",
        plausible=(0, 0.5),
        example="0.4in",
    ),
    LogOption(
        "high_is",
        "choice",
        "High values are",
        "how high values are drawn: dark for conductivity or travel time",
        {"bright": "bright (resistivity, amplitude)", "dark": "dark (conductivity, travel time)"},
    ),
    LogOption(
        "oriented_to",
        "choice",
        "Azimuth 0 is",
        "what azimuth 0 points to",
        {"north": "north", "high-side": "high side"},
    ),
    LogOption("survey", "survey", "Hole direction", "deviation survey, for true dip"),
    LogOption("vertical", "switch", "Vertical", "the hole is vertical, for true dip"),
    LogOption(
        "inclination_deg",
        "angle",
        "Inclination",
        "angle of a straight hole from straight down, so 30 for a hole that dips 60",
        plausible=(0, 180),
        example="25",
    ),
    LogOption(
        "hole_azimuth_deg",
        "angle",
        "Hole azimuth",
        "direction in which a straight hole heads, clockwise from north",
        plausible=(0, 360),
        example="118",
    ),
    LogOption(
        "hole_north",
        "choice",
        "Hole azimuth is from",
        "the north that a straight hole's azimuth counts from (default: not magnetic)",
        {"true": "true north", "grid": "grid north", "magnetic": "magnetic north"},
    ),
    LogOption(
        "north",
        "choice",
        "North",
        "the north that the log counts from (default: as logged)",
        {"true": "true", "grid": "grid", "magnetic": "magnetic"},
    ),
    LogOption(
        "declination_deg",
        "angle",
        "Declination",
        "angle of the image's north, east of true north; not for a high-side image",
        plausible=(-180, 180),
    ),
    LogOption(
        "north_rule",
        "choice",
        "North in deviated hole",
        "what north means across a deviated hole",
        {"projected": "north, projected", "turned-back": "high side, turned back"},
    ),
    LogOption("azimuth_offset_deg", "angle", "Azimuth of left edge", "azimuth of the left edge", plausible=(-360, 360)),
    LogOption(
        "anticlockwise",
        "switch",
        "Columns run",
        "columns run anticlockwise, looking down the hole",
        {False: "clockwise", True: "anticlockwise"},
    ),
    LogOption("resolution_m", "length", "Vertical resolution", "the tool's vertical resolution", plausible=(1e-5, 10)),
    LogOption("null_value", "number", "Null value", "a value that stands for a gap", for_parsing=True),
    LogOption(
        "negative_depths",
        "choice",
        "Negative depths lie",
        "whether negative depths lie below or above the datum",
        {"below": "below the datum", "above": "above the datum"},
        for_parsing=True,
    ),
    LogOption(
        "painted_gaps",
        "choice",
        "Painted gaps",
        "the colour of a picture's pad gaps (default: recognise them)",
        {"white": "white", "black": "black", "none": "none: keep every pixel"},
        for_parsing=True,
    ),
    LogOption("columns", "columns", "Columns", "gives columns their roles", for_parsing=True),
)

# By keyword, in the order in which they are shown.
LOG_OPTIONS: Mapping[str, LogOption] = {each.keyword: each for each in _OPTIONS}
