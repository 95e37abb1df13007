"""What is said of a range of depths: its lithology, the top of a formation, or a comment."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal, get_args

from dipline.errors import DiplineError

IntervalKind = Literal["lithology", "top", "comment"]

COLOUR = "#[0-9a-fA-F]{6}"
LONGEST_TEXT = 2000
MOST_INTERVALS = 20_000


@dataclass(frozen=True)
class LoggedInterval:
    """In the well's measured depths. One at a single depth, as a top is, has `bottom_m` equal to `top_m`.

    One that was logged on an image has its `image_id`, and follows when that image's depths are corrected.
    """

    kind: IntervalKind
    top_m: float
    bottom_m: float
    text: str
    colour: str = ""
    image_id: int | None = field(default=None, repr=False)


def check_interval(interval: LoggedInterval) -> None:
    """Raise DiplineError unless the interval's depths suit its kind, and it has something to say."""
    if interval.kind not in get_args(IntervalKind):
        raise DiplineError(f"An interval is of the kind lithology, top or comment, not '{interval.kind}'.")
    if not math.isfinite(interval.top_m + interval.bottom_m) or interval.bottom_m < interval.top_m:
        raise DiplineError("An interval's bottom cannot lie above its top.")
    if interval.kind == "lithology" and interval.bottom_m == interval.top_m:
        raise DiplineError("Lithology needs a top, and a bottom below it.")
    if interval.kind == "top" and interval.bottom_m != interval.top_m:
        raise DiplineError("A top lies at a single depth.")
    if not interval.text.strip() or len(interval.text) > LONGEST_TEXT:
        raise DiplineError(f"An interval needs some text, of up to {LONGEST_TEXT:,} characters.")
    if interval.colour and not re.fullmatch(COLOUR, interval.colour):
        raise DiplineError(f"'{interval.colour}' is not a colour such as #c8a064.")
