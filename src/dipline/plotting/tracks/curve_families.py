"""What a curve measures, as its mnemonic and unit tell it, and how such a curve is usually drawn."""

import re
from typing import NamedTuple


class CurveFamily(NamedTuple):
    """The patterns match a whole name in upper case, or a whole unit in lower case without its punctuation.

    A curve belongs if it has one of the `units` and one of the `names`, and is none of the `others`.
    Of several in one well, one of the `usual` names stands for the family.
    """

    units: str
    names: str
    usual: str
    colour: str
    others: str = ""


FAMILIES = {
    "gamma": CurveFamily(
        "|g?api|apigr|cps", r"(H?[SC]|EC|EH|N)?GR(?!AD|AV|OU).*|N?GAM.*|NAT.?GAM.*", "GR|GAMMA", "#008a5e"
    ),
    "resistivity": CurveFamily(
        "ohmm?", ".*", "RT|RD|RDEP|ILD|[HR]?LLD|A[FHOT]90|RLA5", "#c23b00", r"RM[FC]?S?|RWA?|.*MUD.*|[AFM]M?RES|AMF|SPR"
    ),
    "density": CurveFamily(
        "g(cc|cm?3)|k?gm3|km3", ".*", "RHO[BZ]|Z?DEN", "#b0306a", r"H?DR[HA].*|[DZ]COR.*|.*MUD.*|MW.*|ECD.*"
    ),
    "caliper": CurveFamily("mm|cm|in(ch(es)?)?", r".?CAL.*|C[1-4](_.*)?|HD.*", "CALI?|CALIPER", "#4d5663"),
    "neutron": CurveFamily(".*", r"T?NP[HOCR].*|NEUT?|CNC.*|APLC", "NPHI|TNPH", "#0072b2"),
    "sonic": CurveFamily("us(ec)?(ft?|m)", r"DT.*|AC", "DT|DTCO?|AC", "#6a3d9a"),
}


def family_of(name: str, unit: str) -> str:
    """The family's name, or "" if the curve is of none.

    >>> family_of("RPCEHM", "ohm.m"), family_of("RHOB", "G/C3"), family_of("DRHO", "G/C3")
    ('resistivity', 'density', '')
    """
    name, unit = name.upper(), re.sub(r"[^a-z0-9]", "", unit.lower().replace("ω", "ohm").replace("³", "3"))
    for family_name, family in FAMILIES.items():
        belongs = re.fullmatch(family.units, unit) and re.fullmatch(family.names, name)
        if belongs and not (family.others and re.fullmatch(family.others, name)):
            return family_name
    return ""
