"""How picks remember the image that they were made on, through any slicing, sorting or joining."""

from pathlib import Path

from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.picks.interpreted_well import InterpretedWell


class ImageName(str):
    """An entry in the `image` column of Picks that also holds what `write_picks` needs to know of the image.

    `well` is all that is known of its well. `inputs` are the picks' files, which no export may replace.
    """

    geometry: LogGeometry
    well: InterpretedWell
    inputs: tuple[Path, ...]

    @classmethod
    def of(cls, name: str, geometry: LogGeometry, well: InterpretedWell, inputs: tuple[Path, ...]) -> "ImageName":
        image = cls(name)
        image.geometry, image.well, image.inputs = geometry, well, inputs
        return image

    @classmethod
    def of_log(cls, log: ImageLog) -> "ImageName":
        return cls.of(log.name, log.geometry, InterpretedWell(log.header, Picks.of(), log.geometry), log.inputs)
