"""Every kind of step, and a step as the plain data that a project stores.

To add one, subclass `Step`, describe each field with `parameter`, and list it here. The dialog, the commands,
`dipline.steps` and the project file follow from that.
"""

from collections.abc import Mapping
from typing import Any

from dipline.arguments import refuse_keyword
from dipline.errors import DiplineError, MissingInformationError
from dipline.option_names import option
from dipline.processing.centralising import CaliperFromTravelTime, Centralise
from dipline.processing.crop import Crop
from dipline.processing.depth_matching import MatchDepths
from dipline.processing.orienting import OrientByBearing, TurnTo
from dipline.processing.repair import Repair
from dipline.processing.shading import EvenLighting, RemoveShading
from dipline.processing.splicing import Splice
from dipline.processing.step import Step, naming_step
from dipline.processing.stripes import RemoveStripes
from dipline.processing.travel_time import RadiusFromTravelTime

# In the order in which they are offered.
_STEP_CLASSES: list[type[Step]] = [
    Crop,
    Repair,
    RemoveStripes,
    RemoveShading,
    EvenLighting,
    RadiusFromTravelTime,
    Centralise,
    CaliperFromTravelTime,
    OrientByBearing,
    MatchDepths,
    TurnTo,
    Splice,
]
STEPS: Mapping[str, type[Step]] = {each.name: each for each in _STEP_CLASSES}


def step_class(name: str) -> type[Step]:
    """The kind of step that has this name."""
    if name not in STEPS:
        raise DiplineError(f"There is no step named '{name}'. The steps are {', '.join(STEPS)}.")
    return STEPS[name]


def make_step(name: str, values: Mapping[str, Any]) -> Step:
    """The step of this name, with these values by keyword."""
    chosen = step_class(name)
    with naming_step(chosen):
        _check_keywords(chosen, values)
        return chosen(**values)


def _check_keywords(chosen: type[Step], values: Mapping[str, Any]) -> None:
    keywords = [each.keyword for each in chosen.parameters()]
    for keyword in values:
        if keyword not in keywords:
            refuse_keyword(chosen.name, keyword, keywords)
    missing = [each for each in chosen.parameters() if each.required and each.keyword not in values]
    if missing:
        problem = f"{chosen.title} needs {' and '.join(each.help for each in missing)}."
        advice = f"Give {' and '.join(option(each.keyword) for each in missing)}."
        raise MissingInformationError(problem, [each.keyword for each in missing], advice)
