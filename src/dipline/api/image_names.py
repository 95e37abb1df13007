"""How picks remember the image that they were made on, through any slicing, sorting or joining."""

from pathlib import Path

from dipline.geometry.log_geometry import LogGeometry


class ImageName(str):
    """An entry in the `image` column of Picks that also holds what `write_picks` needs to know of the image.

    `inputs` are the files that the picks came from, which no export may replace.
    """

    geometry: LogGeometry
    well: str
    inputs: tuple[Path, ...]

    @classmethod
    def of(cls, name: str, geometry: LogGeometry, well: str, inputs: tuple[Path, ...] = ()) -> "ImageName":
        image = cls(name)
        image.geometry, image.well, image.inputs = geometry, well, inputs
        return image
