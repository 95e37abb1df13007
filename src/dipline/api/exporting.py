"""`dipline.write_picks`."""

from itertools import count
from pathlib import Path
from typing import Literal

from dipline.api.image_names import ImageName
from dipline.api.projects import OpenedProject, image_name
from dipline.arguments import checked, refuse_value
from dipline.errors import MissingInformationError
from dipline.files import check_writable
from dipline.formats import tables
from dipline.formats.tables.export import ExportSummary
from dipline.formats.tables.export_layouts import Geometries, PickSource
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.option_names import option
from dipline.picks import Picks
from dipline.plugins.registry import plugins


@checked()
def write_picks(
    picks: Picks,
    path: str | Path,
    geometry: ImageLog | OpenedProject | Geometries = None,
    *,
    layout: str = "dipline",
    depth_unit: Literal["m", "ft"] = "m",
    well: str | None = None,
    only_true_dips: bool = False,
    overwrite: bool = False,
    source: PickSource | None = None,
) -> ExportSummary:
    """Write picks by depth, as a workbook if the name ends in .xlsx. Returns their number and notes for the reader.

    Picks from `pick`, `pick_at` and `open_project` know their well and geometry. For others, `geometry` is the log or
    project that tells the hole's direction, the vertical depths and the north of the azimuths. It changes no dip.
    `layout` is "dipline", "techlog", "wellcad", "geolog", "las" or a plugin's. Other programs' layouts need true dips,
    and `only_true_dips` leaves out the picks that have none.

    Without `overwrite`, only an earlier table of ours with the same layout and `source` is replaced. Unless given, the
    source is "predictions" if every pick is a proposal, and "interpretation" if not.

    >>> picks = Picks.of([10.0, 12.5], true_dip_deg=[20, 65], true_azimuth_deg=[90, 180], class_name="fault")
    >>> write_picks(picks, "faults.csv", layout="wellcad")
    2 picks written. Azimuths are as logged: which north they count from is not known.
    """
    layouts = dict.fromkeys(exporter.name for exporter in plugins("exporters"))
    if layout not in layouts:
        refuse_value("layout", layout, " or ".join(map(repr, layouts)))
    named = picks.changed(image=_image_names(picks, geometry))
    images = list({id(name): name for name in named.image if isinstance(name, ImageName)}.values())
    sources = [name for name in {id(name): name for name in picks.image}.values() if isinstance(name, ImageName)]
    check_writable(Path(path), [file for image in (*images, *sources) for file in image.inputs])
    if well is None:
        well = _well_of(images)
    if geometry is None or isinstance(geometry, ImageLog | OpenedProject):
        picks, geometry = _with_distinct_names(named, images)
    return tables.write_picks(
        picks,
        path,
        geometry,
        layout=layout,
        depth_unit=depth_unit,
        well=well,
        only_true_dips=only_true_dips,
        overwrite=overwrite,
        source=source,
    )


def _image_names(picks: Picks, geometry: ImageLog | OpenedProject | Geometries) -> list[str]:
    """The `image` column, where a log or a project that is given overrules what the picks remember."""
    if isinstance(geometry, ImageLog):
        return [ImageName.of(geometry.name, geometry.geometry, geometry.well, geometry.inputs)] * len(picks)
    if isinstance(geometry, OpenedProject):
        return [image_name(geometry, label) for label in picks.image]
    return picks.image.tolist()


def _well_of(images: list[ImageName]) -> str:
    wells = sorted({image.well for image in images} - {""})
    if len(wells) > 1:
        problem = f"The picks come from several wells ({', '.join(wells)}), and a table holds one."
        raise MissingInformationError(
            problem, ["well"], f"Write each by itself, or name them all with {option('well')}."
        )
    return wells[0] if wells else ""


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
