"""What is said of a range of depths: its lithology, the top of a formation, or a comment."""

from dataclasses import dataclass
from typing import Literal

IntervalKind = Literal["lithology", "top", "comment"]


@dataclass(frozen=True)
class LoggedInterval:
    """In the well's measured depths. One at a single depth, as a top is, has `bottom_m` equal to `top_m`."""

    kind: IntervalKind
    top_m: float
    bottom_m: float
    text: str
    colour: str = ""
