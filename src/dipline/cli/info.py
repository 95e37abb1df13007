"""`dipline info`: the images in a log, and what is missing to open each."""

import argparse
import json
from pathlib import Path
from typing import Any

from dipline.cli.log_options import add_log_options, log_options
from dipline.cli.options import progress_line
from dipline.cli.step_options import add_step_option, parsed_steps
from dipline.formats.logs import ImageChannel, LogFile, scan_log
from dipline.formats.logs.header_values import DEFAULT
from dipline.formats.logs.resolving import ResolvedOptions, how_to_give
from dipline.geometry.orientation import AS_LOGGED, north_name
from dipline.geometry.survey import Survey
from dipline.image_log import ImageLog, LogOptions
from dipline.image_log.option_table import LOG_OPTIONS, LogOption
from dipline.option_names import for_command_line
from dipline.units import format_length

# Shown even where unknown. Any other option is shown once it has a value other than its default.
_ALWAYS_SHOWN = (
    "depth_unit",
    "top_m",
    "step_m",
    "diameter_m",
    "investigation_m",
    "high_is",
    "oriented_to",
    "survey",
    "north",
    "declination_deg",
)
_SHOWN_IN_HEADINGS = ("image", "well")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a DLIS, LAS, CSV, WellCAD text array or picture")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_step_option(parser, "a step to describe the image after")
    add_log_options(parser)


def run(arguments: argparse.Namespace) -> int:
    options = log_options(arguments)
    with progress_line(f"Reading {arguments.log.name}") as progress:
        log_file = scan_log(arguments.log, progress, options)
    images = log_file.images if options.image is None else (log_file.image(options.image),)
    described = [(image, ResolvedOptions(image, options)) for image in images]
    for _, resolved in described:
        resolved.check()
    well = options.well or log_file.well
    processed = _processed(log_file, options, arguments.process)
    if arguments.json:
        records = [_record(image, resolved) for image, resolved in described]
        after = {} if processed is None else {"processed": _processed_record(processed)}
        print(json.dumps({"well": well or None, "images": records, **after}, indent=2))
        return 0
    lines = [f"{arguments.log.name}, well {well}" if well else arguments.log.name, *log_file.notes]
    for image, resolved in described:
        lines += ["", *_lines(image, resolved)]
    if processed is not None:
        lines += ["", "After processing:", *repr(processed).splitlines()]
    for line in lines:
        print("".join(filter(str.isprintable, for_command_line(line))))
    return 0


def _processed(file: LogFile, options: LogOptions, step_texts: list[str]) -> ImageLog | None:
    if not (steps := parsed_steps(step_texts)):
        return None
    from dipline.well.step_edits import open_with_steps

    with progress_line(f"Processing {file.path.name}") as progress:
        return open_with_steps(file, options, steps, progress)


def _processed_record(log: ImageLog) -> dict[str, Any]:
    geometry = log.geometry
    return {
        "name": log.name,
        "rows": geometry.rows,
        "columns": log.columns,
        "top_m": geometry.top_m,
        "bottom_m": geometry.bottom_m,
        "step_m": geometry.step_m,
        "oriented_to": geometry.orientation.oriented_to,
        "unit": log.unit or None,
        "notes": [for_command_line(note) for note in log.notes],
    }


def _record(image: ImageChannel, resolved: ResolvedOptions) -> dict[str, Any]:
    value = {name: each.value for name, each in resolved.values.items()}
    minimum, maximum = image.value_range or (None, None)
    orientation = resolved.orientation
    return {
        "name": image.name,
        "rows": image.rows,
        "columns": image.columns,
        "top_m": value["top_m"],
        "bottom_m": resolved.bottom_m,
        "step_m": value["step_m"],
        "diameter_m": value["diameter_m"],
        "oriented_to": value["oriented_to"],
        "north": value["north"] or AS_LOGGED,
        "declination_deg": value["declination_deg"],
        "true_azimuth_north": None if orientation.lacks else orientation.true_azimuth_north,
        "minimum": minimum,
        "maximum": maximum,
        "gap_fraction": image.gap_fraction,
        "unit": image.unit or None,
        "kind": image.kind,
        "investigation_m": value["investigation_m"],
        "high_is": value["high_is"],
        "high_is_known": resolved.high_is_known,
        "missing": resolved.missing,
        "notes": [for_command_line(note) for note in (*image.notes, *resolved.notes)],
    }


def _lines(image: ImageChannel, resolved: ResolvedOptions) -> list[str]:
    unit = resolved.values["depth_unit"].value or "m"
    values = "{:.7g} to {:.7g} ".format(*image.value_range) + image.unit if image.value_range else "none"
    rows = [
        ("size", f"{image.rows:,} rows × {image.columns} columns{', colour' if image.colour_levels else ''}"),
        ("values", f"{values.strip()}, {100 * image.gap_fraction:.3g} % gaps"),
    ]
    for name, each in resolved.values.items():
        is_set = each.value is not None and each.source != DEFAULT
        if name in _ALWAYS_SHOWN or (is_set and name not in _SHOWN_IN_HEADINGS):
            label = LOG_OPTIONS[name].key.replace("_", " ")
            rows.append((label, f"{_value_text(LOG_OPTIONS[name], each.value, unit)} ({each.source})"))
        if name == "top_m" and resolved.bottom_m is not None:
            rows.append(("bottom", format_length(resolved.bottom_m, unit)))
    if resolved.orientation.lacks is None:
        rows.append(("true azimuths", f"from {north_name(resolved.orientation.true_azimuth_north)}"))
    rows += [("note", note) for note in (*image.notes, *resolved.notes)]
    rows += [("missing", f"{LOG_OPTIONS[name].title.lower()}: give {how_to_give(name)}") for name in resolved.missing]
    if need := resolved.true_dips_need:
        rows.append(("true dip needs", need))
    return [f"{image.name}  {image.description}".rstrip(), *(f"  {label:<14} {text}" for label, text in rows)]


def _value_text(described: LogOption, value: Any, depth_unit: str) -> str:
    if value is None:
        return AS_LOGGED if described.keyword == "north" else "unknown"
    if described.keyword == "top_m":
        return format_length(value, depth_unit)
    match described.kind:
        case "length":
            return f"{value * 1000:.6g} mm = {value / 0.0254:.4g} in"
        case "angle":
            return f"{value:g}°"
        case "switch":
            return "yes" if value else "no"
        case "survey":
            return _survey_text(value)
        case "columns":
            return ",".join(f"{role}={name}" for role, name in value.items())
    return str(value)


def _survey_text(survey: Survey) -> str:
    text = f"{len(survey.depth_m):,} stations"
    if survey.is_straight:
        text = f"straight, {survey.inclination_deg[0]:g}° from vertical toward {survey.azimuth_deg[0]:g}°"
    return f"{text}, to {north_name(survey.north)}" if survey.north else text
