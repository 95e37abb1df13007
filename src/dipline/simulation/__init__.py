"""Synthetic wells with known picks: planes in space, cut by a cylinder. The picker is never trained on them."""

from dipline.simulation.tools import TOOLS, SimulatedTool
from dipline.simulation.well import ROCKS, Chunk, Well

__all__ = ["ROCKS", "TOOLS", "Chunk", "SimulatedTool", "Well"]
