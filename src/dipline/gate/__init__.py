"""The acceptance gate: does a model pick these wells well enough, under a fixed tolerance?"""

from dipline.gate.file import Gate, gate_of_campaign, read_gate
from dipline.gate.judging import GateResult, judge
from dipline.gate.reports import as_dict, as_junit, as_text
from dipline.gate.wells import GateWell, open_wells

__all__ = [
    "Gate",
    "GateResult",
    "GateWell",
    "as_dict",
    "as_junit",
    "as_text",
    "gate_of_campaign",
    "judge",
    "open_wells",
    "read_gate",
]
