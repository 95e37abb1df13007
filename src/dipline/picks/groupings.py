"""How the interpreter groups picks to read the structure. Neither changes any pick."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FractureSet:
    """The fractures whose true planes lie within `cone_deg` of this one, and nearer to it than to another set's."""

    name: str
    colour: str
    dip_deg: float
    azimuth_deg: float
    cone_deg: float


@dataclass(frozen=True)
class DipZone:
    """Depths whose bedding shares one structural dip, given as a true plane."""

    top_m: float
    bottom_m: float
    dip_deg: float
    azimuth_deg: float
