"""Synthetic wells with known picks: planes in space, cut by a cylinder. The picker is never trained on them."""

from dipline.simulation.tools import TOOLS, Tool
from dipline.simulation.well import Chunk, Well

__all__ = ["TOOLS", "Chunk", "Tool", "Well"]
