"""What picks say about the rock: mean planes, fracture sets, structural dip and stress direction."""

from dipline.structure.sets import NO_SET, SetStatistics, set_members, set_statistics
from dipline.structure.statistics import FisherStatistics, fisher, mean_plane, terzaghi_weights
from dipline.structure.stress import MeanDirection, StressSummary, stress_summary
from dipline.structure.zones import NO_ZONE, without_structural_dip, zone_members

__all__ = [
    "NO_SET",
    "NO_ZONE",
    "FisherStatistics",
    "MeanDirection",
    "SetStatistics",
    "StressSummary",
    "fisher",
    "mean_plane",
    "set_members",
    "set_statistics",
    "stress_summary",
    "terzaghi_weights",
    "without_structural_dip",
    "zone_members",
]
