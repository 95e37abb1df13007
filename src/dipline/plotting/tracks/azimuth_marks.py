"""The scale above a track that goes once round the hole."""

from dipline.geometry.log_geometry import LogGeometry
from dipline.plotting.tracks.painter import ScaleMark
from dipline.plotting.tracks.transform import TrackTransform, quarter_names

# High side, right, low side and left, as they are lettered above a narrow track.
_LETTERS = {"Top": "T", "Right": "R", "Bottom": "B", "Left": "L"}


def quarter_marks(geometry: LogGeometry, transform: TrackTransform, letters: bool = False) -> list[ScaleMark]:
    """A mark at azimuths 0, 90, 180 and 270. With `letters`, the sides of a hole go by their initials."""
    names = [_LETTERS.get(name, name) if letters else name for name in quarter_names(geometry)]
    marks = [ScaleMark(transform.x_of(90 * quarter), name) for quarter, name in enumerate(names)]
    marks[0] = marks[0]._replace(short_label=names[0].split()[-1])
    return marks
