"""The logging tools that can be imitated."""

from dataclasses import dataclass
from typing import Literal

INCH_M = 0.0254


@dataclass(frozen=True)
class SimulatedTool:
    """A tool's sampling and resolution.

    `blur_m` is the standard deviation by which it blurs an edge. `pads_deg` holds the arcs that its pads cover.
    """

    kind: Literal["electrical", "acoustic"]
    columns: int
    step_m: float
    bit_size_m: float
    investigation_m: float
    blur_m: float
    pads_deg: tuple[tuple[float, float], ...] = ((0, 360),)

    @property
    def unit(self) -> str:
        return "ohm.m" if self.kind == "electrical" else "mV"

    @property
    def quantity(self) -> str:
        return "resistivity" if self.kind == "electrical" else "acoustic amplitude"


_PADS_WITH_FLAPS = tuple((arm + start, arm + start + 36) for arm in range(0, 360, 90) for start in (0, 39))
_EIGHT_PADS = tuple((arm, arm + 37) for arm in range(0, 360, 45))

TOOLS = {
    "fmi": SimulatedTool("electrical", 360, 0.00254, 8.5 * INCH_M, 0.39 * INCH_M, 0.0017, _PADS_WITH_FLAPS),
    "cmi": SimulatedTool("electrical", 360, 0.002, 6 * INCH_M, 0.5 * INCH_M, 0.0017, _EIGHT_PADS),
    "televiewer": SimulatedTool("acoustic", 144, 0.004, 0.096, 0.0, 0.002),
    "lwd": SimulatedTool("electrical", 56, 0.00762, 8.5 * INCH_M, 0.5 * INCH_M, 0.006),
}
