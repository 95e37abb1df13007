"""`dipline.write_picks`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

import numpy as np

from dipline.api.image_names import ImageName
from dipline.api.projects import OpenedProject, image_name
from dipline.arguments import checked, refuse_value
from dipline.errors import MissingInformationError
from dipline.formats.tables.export import loose_picks, source_of, usual_layout, write_holes
from dipline.formats.tables.export_summary import ExportSummary
from dipline.formats.tables.layouts.layout_input import ExportOptions, Geometries, LayoutInput, PickSource, by_image
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import BetaFrom
from dipline.image_log import ImageLog
from dipline.option_names import option
from dipline.picks import Picks
from dipline.plugins.registry import plugins
from dipline.structure.structure_table import USUAL_BETA_FROM
from dipline.well_header import WellHeader


@checked()
def write_picks(
    picks: Picks,
    path: str | Path,
    geometry: ImageLog | OpenedProject | Geometries = None,
    *,
    layout: str | None = None,
    depth_unit: Literal["m", "ft"] = "m",
    well: str | None = None,
    only_true_dips: bool = False,
    beta_from: BetaFrom = USUAL_BETA_FROM,
    intervals_m: float = ExportOptions.interval_m,
    overwrite: bool = False,
    source: PickSource | None = None,
) -> ExportSummary:
    """Write picks by depth, as a workbook if the name ends in .xlsx. Returns their number and notes for the reader.

    Picks from `pick`, `pick_at` and `open_project` know their well and geometry. For others, `geometry` is the log or
    project that tells the hole's direction, the vertical depths and the north of the azimuths. It changes no dip.
    The joined picks of several wells go to one table, with each hole's name, unless `well` names them all.
    `layout` is "dipline", "techlog", "wellcad", "geolog", "las", "ags4", "dips", "leapfrog" or a plugin's.
    Unless given, it is "ags4" for a name that ends in .ags, and otherwise "dipline". Other programs' layouts need true
    dips, and `only_true_dips` leaves out the picks that have none. `beta_from` is the "bottom" or "top" of the hole.
    `intervals_m` is the length of the intervals of AGS's fracture spacings.

    Without `overwrite`, only an earlier table of ours with the same layout and `source` is replaced. Unless given, the
    source is "predictions" if every pick is a proposal, and "interpretation" if not.

    >>> picks = Picks.of([10.0, 12.5], true_dip_deg=[20, 65], true_azimuth_deg=[90, 180], class_name="fault")
    >>> write_picks(picks, "faults.csv", layout="wellcad")
    2 picks written. Azimuths are as logged: which north they count from is not known.
    """
    layouts = dict.fromkeys(exporter.name for exporter in plugins("exporters"))
    layout = usual_layout(Path(path)) if layout is None else layout
    if layout not in layouts:
        refuse_value("layout", layout, " or ".join(map(repr, layouts)))
    named = picks.changed(image=_image_names(picks, geometry))
    inputs = [file for image in (*_known_images(named), *_known_images(picks)) for file in image.inputs]
    options = ExportOptions(layout, depth_unit, only_true_dips, beta_from, intervals_m, source or source_of(picks))
    if geometry is not None and not isinstance(geometry, ImageLog | OpenedProject):
        holes = [_hole(named, geometry, well, options)]
    else:
        parts = _by_well(named) if well is None else [named]
        holes = [_hole(part, None, well, options, _image_of(geometry)) for part in parts]
    return write_holes(holes, Path(path), inputs, overwrite=overwrite)


def _known_images(picks: Picks) -> list[ImageName]:
    return list({id(name): name for name in picks.image if isinstance(name, ImageName)}.values())


def _image_of(geometry: ImageLog | OpenedProject | None) -> ImageName | None:
    """The image that a log or a project stands for."""
    if isinstance(geometry, OpenedProject):
        return image_name(geometry, "")
    return None if geometry is None else ImageName.of_log(geometry)


def _by_well(picks: Picks) -> list[Picks]:
    """The picks of each well. Those that name no well go with the others, if there is only one to go with."""
    names = np.array([image.well.name if isinstance(image, ImageName) else "" for image in picks.image], object)
    wells = [name for name in dict.fromkeys(names) if name]
    if len(wells) < 2:
        return [picks]
    if "" in names:
        problem = f"The picks come from several wells ({', '.join(sorted(wells))}), and some name none."
        raise MissingInformationError(
            problem, ["well"], f"Write each by itself, or name them all with {option('well')}."
        )
    return [picks[names == name] for name in wells]


def _hole(
    picks: Picks, geometry: Geometries, name: str | None, options: ExportOptions, given: ImageName | None = None
) -> LayoutInput:
    """One hole's picks with what their images know of it. Of several wells that `name` joins, nothing else is used."""
    images = _known_images(picks) or ([] if given is None else [given])
    if geometry is None:
        picks, geometry = _with_distinct_names(picks, images)
    names = {image.well.name for image in images} - {""}
    if not images or len(names) > 1:
        return loose_picks(picks, geometry, WellHeader(name or ""), options)
    # A project knows more of its well than a log does.
    known = max((image.well for image in images), key=lambda well: (bool(well.geometry_by_image), bool(well.name)))
    header = replace(known.header, well="".join(names) if name is None else name)
    hole = loose_picks(picks, geometry or known.geometry, header, options)
    frames = {**known.geometry_by_image, **by_image(geometry)} if isinstance(geometry, Mapping) else {}
    return replace(hole, well=replace(known, header=header, geometry=hole.well.geometry, geometry_by_image=frames))


def _image_names(picks: Picks, geometry: ImageLog | OpenedProject | Geometries) -> list[str]:
    """The `image` column, where a log or a project that is given overrules what the picks remember."""
    if isinstance(geometry, ImageLog):
        return [ImageName.of_log(geometry)] * len(picks)
    if isinstance(geometry, OpenedProject):
        return [image_name(geometry, label) for label in picks.image]
    return picks.image.tolist()


def _with_distinct_names(picks: Picks, images: list[ImageName]) -> tuple[Picks, dict[str, LogGeometry] | None]:
    """The picks and their geometry by image. Two images of one name, but not of one geometry, are numbered."""
    taken = {name for name in picks.image if not isinstance(name, ImageName)}
    geometries: dict[str, LogGeometry] = {}
    labels = {}
    for image in images:
        for number in count(1):
            label = str(image) if number == 1 else f"{image} ({number})"
            if label not in taken and geometries.setdefault(label, image.geometry) == image.geometry:
                labels[id(image)] = label
                break
    return picks.changed(image=[labels.get(id(name), name) for name in picks.image]), geometries or None
