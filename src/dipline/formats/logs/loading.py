"""From a found image and what the user says about it, to an image log."""

from collections.abc import Mapping
from typing import get_args

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs.beside import Placing, parameter
from dipline.formats.logs.channels import ImageChannel
from dipline.formats.logs.facts import DIAMETERS_M, INVESTIGATIONS_M, RESOLUTIONS_M, Fact, Settled
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import DepthUnit, LogGeometry
from dipline.geometry.orientation import NorthRule, Orientation, OrientedTo
from dipline.geometry.survey import North
from dipline.image_log import Curve, HighIs, ImageLog, LogOptions
from dipline.progress import Progress, no_progress

_ASKING = {
    "depth_unit": ("the depth unit", "--depth-unit m or ft"),
    "top_m": ("the depth of the first row", "--top, as in 33m"),
    "step_m": ("the depth step", "--step, as in 2.1mm"),
    "diameter_m": ("the hole's diameter", "--diameter, as in 8.5in"),
    "investigation_m": ("the tool's depth of investigation", "--investigation, as in 0.4in"),
}
_PLAUSIBLE = {
    "top_m": ("top", -20_000.0, 50_000.0, "m"),
    "step_m": ("depth step", 1e-5, 10.0, "m"),
    "diameter_m": ("diameter", *DIAMETERS_M, "m"),
    "investigation_m": ("depth of investigation", *INVESTIGATIONS_M, "m"),
    "resolution_m": ("resolution", *RESOLUTIONS_M, "m"),
    "declination_deg": ("declination", -180.0, 180.0, "degrees"),
    "azimuth_offset_deg": ("azimuth offset", -360.0, 360.0, "degrees"),
}
_CHOICES = {
    "depth_unit": DepthUnit,
    "high_is": HighIs,
    "oriented_to": OrientedTo,
    "north": North,
    "north_rule": NorthRule,
}


def load_image(found: ImageChannel, options: LogOptions, progress: Progress = no_progress) -> ImageLog:
    """Raises MissingInformationError, for all that is missing at once, or DiplineError for what cannot be right."""
    settled = Settled(found, options)
    check_facts(settled.facts)
    if absent := missing(settled.facts):
        needs = "; ".join(f"{asking(name)}, since {settled.facts[name].source}" for name in absent)
        raise MissingInformationError(f"To open {found.name}, give {needs}.", absent)
    value = {name: fact.value for name, fact in settled.facts.items()}
    geometry = LogGeometry(
        top_m=value["top_m"],
        step_m=value["step_m"],
        rows=found.rows,
        hole=Hole(value["diameter_m"], value["investigation_m"], settled.caliper),
        orientation=orientation_of(settled.facts),
        azimuth_offset_deg=value["azimuth_offset_deg"],
        anticlockwise=value["anticlockwise"],
        resolution_m=value["resolution_m"],
        depth_unit=value["depth_unit"],
    )
    progress(1.0)
    return ImageLog(
        name=found.name,
        values=found.levels[1],
        geometry=geometry,
        kind=found.kind,
        high_is=value["high_is"],
        unit=found.unit,
        well=found.well,
        synthetic=any(item.value.upper() == "YES" for item in parameter(found, ["SYNTHETIC"])),
        colours=found.colour_levels.get(1),
        pyramid={factor: level for factor, level in found.levels.items() if factor > 1},
        colour_pyramid={factor: level for factor, level in found.colour_levels.items() if factor > 1},
        curves=_curves(found, settled.placing),
        notes=(*found.notes, *settled.notes),
    )


def missing(facts: Mapping[str, Fact]) -> list[str]:
    """The fields of LogOptions without which the log cannot open."""
    return [name for name, fact in facts.items() if fact.required and fact.value is None]


def asking(name: str) -> str:
    """A missing field in words, with its command-line option."""
    return "{} ({})".format(*_ASKING[name])


def orientation_of(facts: Mapping[str, Fact]) -> Orientation:
    names = ("oriented_to", "north", "declination_deg", "north_rule", "survey", "vertical")
    return Orientation(**{name: facts[name].value for name in names})


def check_facts(facts: Mapping[str, Fact]) -> None:
    """Refuse values that cannot be right."""
    for name, choices in _CHOICES.items():
        if facts[name].value not in (None, *get_args(choices)):
            raise DiplineError(f"{name} is '{facts[name].value}', but must be one of: {', '.join(get_args(choices))}.")
    for name, (what, least, most, unit) in _PLAUSIBLE.items():
        fact = facts[name]
        if fact.value is not None and not least <= fact.value <= most:
            raise DiplineError(
                f"The {what}, {fact.value:g} {unit} ({fact.source}), is not believable: "
                f"it must be from {least:g} to {most:g} {unit}. Check its unit."
            )
    if facts["vertical"].value and facts["oriented_to"].value == "high-side":
        raise DiplineError(
            "High side means nothing in a vertical hole. Give a survey instead, or orient the image to north."
        )
    if facts["vertical"].value and facts["survey"].value is not None:
        raise DiplineError("Give either a survey or that the hole is vertical, not both.")


def _curves(found: ImageChannel, placing: Placing) -> tuple[Curve, ...]:
    curves = []
    depths_m: dict[int, Floats] = {}
    for curve in found.curves:
        if scale := placing.scale(curve):
            if id(curve.depth) not in depths_m:
                depths_m[id(curve.depth)] = curve.depth * scale[0] + scale[1]
            curves.append(Curve(curve.item.name, curve.item.unit, depths_m[id(curve.depth)], curve.values))
    return tuple(curves)
