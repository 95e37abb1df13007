"""The sizes of paper, and the dots in which a page is measured."""

from dataclasses import dataclass

DOTS_PER_INCH = 144
MM = DOTS_PER_INCH / 25.4
SIDE_MARGIN_MM = 12
LONGEST_SHEET_MM = 5080
"""PDF's limit on a page's size, of 14,400 points."""


@dataclass(frozen=True)
class Paper:
    """A `continuous` sheet is cut off where its content ends, so `height_mm` is only the most that it can have."""

    title: str
    width_mm: float
    height_mm: float
    continuous: bool = False

    @property
    def body_width_mm(self) -> float:
        return self.width_mm - 2 * SIDE_MARGIN_MM


PAPERS = {
    "a4": Paper("A4", 210, 297),
    "a3": Paper("A3", 297, 420),
    "letter": Paper("Letter", 215.9, 279.4),
    "continuous": Paper("continuous paper", 210, LONGEST_SHEET_MM, continuous=True),
}
