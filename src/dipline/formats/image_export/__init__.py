"""Writing an image with its geometry as LAS, DLIS or PNG, a block at a time. Our readers open it with no question."""

from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import Inputs, OutputKind, check_outputs, read_head
from dipline.formats.image_export.description import EXPORTED_BY
from dipline.formats.image_export.dlis import write_dlis_image
from dipline.formats.image_export.las import write_las_image
from dipline.formats.image_export.png import write_png_image
from dipline.image_log import ImageLog
from dipline.progress import Progress, no_progress

_WRITERS = {".las": write_las_image, ".dlis": write_dlis_image, ".png": write_png_image}
IMAGE_SUFFIXES = tuple(_WRITERS)
_EXPORTED_IMAGE = OutputKind("an image", lambda path: EXPORTED_BY.encode() in read_head(path, 1 << 20))


def check_image_output(path: Path, inputs: Inputs, overwrite: bool) -> None:
    """Refuse a name that is of no image format, or a file that may not be replaced."""
    if path.suffix.lower() not in _WRITERS:
        raise DiplineError(f"An image is written as {', '.join(IMAGE_SUFFIXES)}, so {path.name} must end in one.")
    check_outputs({path: _EXPORTED_IMAGE}, inputs, overwrite=overwrite)


def write_image(log: ImageLog, path: Path, overwrite: bool = False, progress: Progress = no_progress) -> list[str]:
    """Write an image in the format of the path's ending. Returns notes on what that format cannot hold."""
    check_image_output(path, log.inputs, overwrite)
    notes = _WRITERS[path.suffix.lower()](log, path, progress)
    geometry = log.geometry
    if geometry.azimuth_offset_deg % 360 or geometry.anticlockwise:
        notes.append(
            f"The columns start at {geometry.azimuth_offset_deg % 360:g}° and run "
            f"{'anticlockwise' if geometry.anticlockwise else 'clockwise'}. Other programs must be told so."
        )
    return notes
