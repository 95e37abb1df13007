"""`dipline info`: the images in a log, and what is missing to open each."""

import argparse
import json
from pathlib import Path
from typing import Any

from dipline.cli.log_options import add_log_options, log_options
from dipline.cli.options import progress_line
from dipline.formats.logs import Fact, ImageChannel, scan_log
from dipline.formats.logs.facts import Settled
from dipline.formats.logs.loading import asking, check_facts, missing, orientation_of
from dipline.units import format_length

_LABELS = {
    "depth_unit": "depth unit",
    "top_m": "top",
    "step_m": "step",
    "diameter_m": "diameter",
    "investigation_m": "investigation",
    "high_is": "high values",
    "oriented_to": "oriented to",
    "survey": "survey",
}
_ONLY_WHEN_SAID = {
    "resolution_m": "resolution",
    "north": "north",
    "north_rule": "north rule",
    "declination_deg": "declination",
    "azimuth_offset_deg": "left edge",
    "anticlockwise": "anticlockwise",
    "vertical": "vertical",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a DLIS, LAS, CSV, WellCAD text array or picture")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_log_options(parser)


def run(arguments: argparse.Namespace) -> int:
    options = log_options(arguments)
    with progress_line(f"Reading {arguments.log.name}") as progress:
        log_file = scan_log(arguments.log, progress, options)
    images = log_file.images if options.image is None else (log_file.image(options.image),)
    described = [(image, Settled(image, options)) for image in images]
    for _, settled in described:
        check_facts(settled.facts)
    if arguments.json:
        print(json.dumps({"well": log_file.well or None, "images": [_record(*pair) for pair in described]}, indent=2))
    else:
        title = f"{arguments.log.name}, well {log_file.well}" if log_file.well else arguments.log.name
        lines = [title, *log_file.notes, *(line for pair in described for line in ("", *_lines(*pair)))]
        print("\n".join("".join(filter(str.isprintable, line)) for line in lines))
    return 0


def _bottom_m(image: ImageChannel, facts: dict[str, Fact]) -> float | None:
    top_m, step_m = facts["top_m"].value, facts["step_m"].value
    return None if top_m is None or step_m is None else round(top_m + (image.rows - 1) * step_m, 9)


def _record(image: ImageChannel, settled: Settled) -> dict[str, Any]:
    facts = settled.facts
    minimum, maximum = image.value_range or (None, None)
    return {
        "name": image.name,
        "rows": image.rows,
        "columns": image.columns,
        "top_m": facts["top_m"].value,
        "bottom_m": _bottom_m(image, facts),
        **{name: facts[name].value for name in ("step_m", "diameter_m", "oriented_to")},
        "minimum": minimum,
        "maximum": maximum,
        "gap_fraction": image.gap_fraction,
        "unit": image.unit or None,
        "kind": image.kind,
        **{name: facts[name].value for name in ("investigation_m", "high_is")},
        "missing": missing(facts),
        "notes": [*image.notes, *settled.notes],
    }


def _lines(image: ImageChannel, settled: Settled) -> list[str]:
    facts = settled.facts
    unit = facts["depth_unit"].value or "m"
    values = "{:.7g} to {:.7g} ".format(*image.value_range) + image.unit if image.value_range else "none"
    rows = [
        ("size", f"{image.rows:,} rows × {image.columns} columns{', colour' if image.colour_levels else ''}"),
        ("values", f"{values.strip()}, {100 * image.gap_fraction:.3g} % gaps"),
    ]
    said = {
        name: label for name, label in _ONLY_WHEN_SAID.items() if facts[name].value and facts[name].source != "default"
    }
    for name, label in (_LABELS | said).items():
        rows.append((label, f"{_text(name, facts[name].value, unit)} ({facts[name].source})"))
        if name == "top_m" and (bottom_m := _bottom_m(image, facts)) is not None:
            rows.append(("bottom", format_length(bottom_m, unit)))
    rows += [("note", note) for note in (*image.notes, *settled.notes)]
    rows += [("missing", asking(name)) for name in missing(facts)]
    if lacks := orientation_of(facts).lacks:
        rows.append(("true dip needs", lacks))
    return [f"{image.name}  {image.description}".rstrip(), *(f"  {label:<15}{text}" for label, text in rows)]


def _text(name: str, value: Any, depth_unit: str) -> str:
    if value is None:
        return "unknown"
    if name == "top_m":
        return format_length(value, depth_unit)
    if name.endswith("_m"):
        return f"{value * 1000:.6g} mm = {value / 0.0254:.4g} in"
    if name == "survey":
        return f"{len(value.depth_m):,} stations"
    return f"{value:g}°" if name.endswith("_deg") else "yes" if value is True else str(value)
