"""The image and curve channels of a file, mapped from its cache entry."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import listing
from dipline.formats.logs.cache import Manifest
from dipline.formats.logs.questions import ImageQuestion
from dipline.formats.logs.store import map_levels, stored_array
from dipline.formats.logs.tools import Tool, recognise
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageKind
from dipline.image_log.log import Colours, Values
from dipline.option_names import option

_THUMBNAIL_ROWS = 256
_THUMBNAIL_TRIES = 24


@dataclass(frozen=True, eq=False)
class CurveChannel:
    """An ordinary curve as its file has it. `depth` rises, and is in `depth_unit`."""

    item: Item
    depth: Floats
    depth_unit: str
    values: Floats
    shares_image_depths: bool


@dataclass(frozen=True, eq=False)
class ImageChannel:
    """An image as its file has it. `top` and `step` are in `depth_unit`, which is None for a picture.

    `levels` holds the values under 1, shallowest row first, and their pyramid; `colour_levels` likewise.
    A `doubtful` image is an array that seems to be something else, such as NMR bins.
    `place` is the index of its frame, and its own among that frame's images. Unlike `name`, it does not depend on what
    comes later in the file.
    """

    name: str
    description: str
    unit: str
    well: str
    tool: Tool
    doubtful: bool
    notes: tuple[str, ...]
    levels: dict[int, Values]
    colour_levels: dict[int, Colours]
    value_range: tuple[float, float] | None
    gap_fraction: float
    top: float
    step: float
    depth_unit: str | None
    left_edge_deg: float | None
    parameters: tuple[Item, ...]
    curves: tuple[CurveChannel, ...]
    place: tuple[int, int]

    @property
    def rows(self) -> int:
        return self.levels[1].shape[0]

    @property
    def columns(self) -> int:
        return self.levels[1].shape[1]

    @property
    def kind(self) -> ImageKind:
        return self.tool.kind

    def thumbnail(self) -> NDArray[Any]:
        """A few hundred rows from where the image varies: its colours if it has any, else its values."""
        starts = np.unique(np.linspace(0, max(self.rows - _THUMBNAIL_ROWS, 0), _THUMBNAIL_TRIES).astype(int))
        # A log often starts with nulls, or with one row repeated.
        stretches = (self.levels[1][start : start + _THUMBNAIL_ROWS : 8] for start in starts)
        changes = np.array([np.count_nonzero(np.abs(np.diff(stretch, axis=0)) > 0) for stretch in stretches])
        start = starts[np.argmax(changes >= 0.95 * changes.max())]
        return np.array((self.colour_levels or self.levels)[1][start : start + _THUMBNAIL_ROWS])


@dataclass(frozen=True, eq=False)
class LogFile:
    """A scanned file. `images` is never empty, and `notes` names the arrays that were left out.

    With `first_bytes`, only so much of it has been read, and its images are as if it ended there.
    """

    path: Path
    fingerprint: str
    well: str
    images: tuple[ImageChannel, ...]
    notes: tuple[str, ...]
    first_bytes: int | None = None

    def image(self, name: str | None) -> ImageChannel:
        """The image of this name in any letter case or, given None, the only one."""
        if name is None and len(self.images) == 1 and not self.images[0].doubtful:
            return self.images[0]
        # A picture is named after its file, which may have been renamed since a project recorded that name.
        if [image.name for image in self.images] == [self.path.stem] and name is not None:
            return self.images[0]
        # A project may have recorded the columns AMP.1, AMP.2… under the name "AMP.".
        for wanted in () if name is None else (name, name.rstrip(".")):
            for image in self.images:
                if image.name.casefold() == wanted.casefold():
                    return image
        if name is not None:
            problem = f"has no image named '{name}'"
        elif len(self.images) > 1:
            problem = "holds several images"
        else:
            problem = "holds an array that does not seem to be an image of the wall"
        choices = listing([f"{image.name} ({image.rows:,} × {image.columns})" for image in self.images], 40)
        advice = f"Choose with {option('image')}: {choices}."
        raise ImageQuestion(f"{self.path.name} {problem}.", [image.name for image in self.images], advice)


def mapped_log(
    path: Path, fingerprint: str, folder: Path, manifest: Manifest, first_bytes: int | None = None
) -> LogFile:
    """The log in a cache entry. All its files are mapped now, so that it outlives the entry's removal.

    The start of a file is not kept in the cache, so it is read into memory instead.
    """
    in_memory = first_bytes is not None
    tables = [(table, _mapped_curves(folder, table, in_memory)) for table in manifest["tables"]]
    images = tuple(_image(folder, manifest, image, tables, in_memory) for image in manifest["images"])
    return LogFile(path, fingerprint, manifest["well"], images, tuple(manifest["notes"]), first_bytes)


def _mapped_curves(folder: Path, table: Manifest, in_memory: bool) -> list[Floats]:
    """The depths, then each curve. It is a list, so that all the curves share one depth array."""
    shape = (len(table["curves"]) + 1, table["rows"])
    return list(stored_array(folder / table["file"], float, shape, in_memory))


def _image(
    folder: Path, manifest: Manifest, image: Manifest, tables: list[tuple[Manifest, list[Floats]]], in_memory: bool
) -> ImageChannel:
    curves = [
        CurveChannel(Item(*item), rows[0], table["depth_unit"], values, table["frame"] == image["frame"])
        for table, rows in tables
        if table["group"] == image["group"]
        for item, values in zip(table["curves"], rows[1:], strict=True)
        if item is not None
    ]
    parameters = tuple(Item(*item) for item in manifest["parameters"].get(str(image["group"]), ()))
    shape, colour_file = image["shape"], image.get("colour_file")
    channel = Item(image["name"], image["unit"], description=image["description"])
    picture = image["depth_unit"] is None and not image.get("measured")
    of_its_frame = [other["name"] for other in manifest["images"] if other["frame"] == image["frame"]]
    return ImageChannel(
        name=image["name"],
        description=image["description"],
        unit=image["unit"],
        well=next((item.value for item in parameters if item.name == "WELL" and item.value), manifest["well"]),
        tool=recognise(channel, parameters, coloured=bool(colour_file), picture=picture),
        doubtful=image["doubtful"],
        notes=tuple(image["notes"]),
        levels=map_levels(folder / image["file"], np.float32, shape, image["upward"], in_memory),
        colour_levels=map_levels(folder / colour_file, np.uint8, (*shape, 3), False, in_memory) if colour_file else {},
        value_range=image["range"] and tuple(image["range"]),
        gap_fraction=image["gap_fraction"],
        top=image["top"],
        step=image["step"],
        depth_unit=image["depth_unit"],
        left_edge_deg=image["left_edge_deg"],
        parameters=parameters,
        curves=tuple(sorted(curves, key=lambda curve: not curve.shares_image_depths)),
        place=(image["frame"], of_its_frame.index(image["name"])),
    )
