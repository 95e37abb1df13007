"""The keys of a gate file, and what each may hold. A misspelt key is refused: it must not quietly drop a requirement.

Each type's `description` finishes the sentence "… must be", in the message for a value that does not fit.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from dipline.errors import DiplineError
from dipline.formats.tables.questions import BetaFrom, DownIs, StatedAngles, StrikeRule
from dipline.image_log.option_table import LOG_OPTIONS, LogOption

_LARGEST = sys.float_info.max
_ERROR_PATH = re.compile(r" - at `\$([\w.\[\]]*)`$")

Text = Annotated[
    str,
    Meta(
        pattern=r"\A(?!\s*\Z)[^\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+\Z",
        description="quoted text, not empty and with no control character (write a path with /, or in single quotes)",
    ),
]
Length = Annotated[str, Meta(description='a length with its unit, in quotes, such as "5cm"')]
Switch = Annotated[bool, Meta(description="true or false")]
Share = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1")]
Angle = Annotated[float, Meta(ge=0, le=180, description='a number from 0 to 180, or "off"')]
_ColumnRoles = Annotated[dict[str, str], Meta(description='a name for each role, as in { depth = "AT" }')]


class Keys(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A table of the file. A key that is left out is None."""


class ToleranceKeys(Keys):
    depth: Length | None = None
    dip: Angle | Literal["off"] | None = None
    azimuth: Angle | Literal["off"] | None = None
    agreement: Text | None = None


class FigureKeys(Keys):
    """The least value of each figure that passes."""

    f1: Share | None = None
    recall: Share | None = None
    precision: Share | None = None
    lift: Share | None = None


class RequireKeys(FigureKeys):
    bedding: FigureKeys = msgspec.field(default_factory=FigureKeys)
    fracture: FigureKeys = msgspec.field(default_factory=FigureKeys)


class GateRequireKeys(RequireKeys):
    margin: Share = 0.0


class WellKeys(Keys):
    """The keys of any well. One with a log also has the `LOG_KEYS`."""

    name: Text | None = None
    project: Text | None = None
    campaign: Text | None = None
    blind: Switch | None = None
    from_: Length | None = msgspec.field(default=None, name="from")
    to: Length | None = None
    require: RequireKeys = msgspec.field(default_factory=RequireKeys)


def _one_of(choices: Iterable[str]) -> Any:
    choices = tuple(choices)
    return Annotated[Literal[choices], Meta(description=" or ".join(choices))]


def _number(least: float, most: float) -> Any:
    return Annotated[float, Meta(ge=least, le=most, description=f"a number from {least:g} to {most:g}")]


def _type_of(described: LogOption) -> Any:
    match described.kind:
        case "length":
            return Length
        case "angle" | "number" if described.plausible:
            return _number(*described.plausible)
        case "angle" | "number":
            return Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST, description="a number")]
        case "switch":
            return Switch
        case "choice":
            return _one_of(described.choices)
        case "columns":
            return _ColumnRoles
    return Text


TABLE_CHOICES = {"angles": StatedAngles, "beta_from": BetaFrom, "strike_rule": StrikeRule, "down_is": DownIs}
LOG_KEYS: Mapping[str, Any] = {
    "log": Text,
    "reference": Text,
    "max_dogleg": Annotated[float, Meta(ge=0, description="a number from 0 up")],
    **{key: _one_of(get_args(choices)) for key, choices in TABLE_CHOICES.items()},
    **{described.key: _type_of(described) for described in LOG_OPTIONS.values()},
}
_AllWellKeys: Any = msgspec.defstruct(
    "AllWellKeys", [(key, kind | None, None) for key, kind in LOG_KEYS.items()], bases=(WellKeys,)
)
_Wells = Annotated[list[_AllWellKeys], Meta(description="a list of wells, each under [[well]], with two brackets")]


class GateKeys(Keys):
    tolerance: ToleranceKeys = msgspec.field(default_factory=ToleranceKeys)
    agreement: Text | None = None
    require: GateRequireKeys = msgspec.field(default_factory=GateRequireKeys)
    well: _Wells = msgspec.field(default_factory=list)


def decode(document: dict[str, Any]) -> GateKeys:
    """The keys of a parsed gate file. Raises DiplineError, with the table and the key, if one does not fit."""
    if isinstance(wells := document.get("well"), list):
        document = document | {"well": [_with_underscores(well, number) for number, well in enumerate(wells, 1)]}
    try:
        return msgspec.convert(document, GateKeys)
    except msgspec.ValidationError as error:
        raise DiplineError(_in_plain_words(error, document)) from error


def _with_underscores(well: object, number: int) -> object:
    """A well's keys may be written with hyphens, as options are."""
    if not isinstance(well, dict):
        return well
    renamed = {}
    for written, value in well.items():
        key = written.replace("-", "_")
        if key in renamed:
            raise DiplineError(f"[[well]] {number}: {key} is given twice.")
        renamed[key] = value
    return renamed


def _in_plain_words(error: msgspec.ValidationError, document: dict[str, Any]) -> str:
    """Follow the path in msgspec's error to the value that it refused, and say what belongs there."""
    path = _ERROR_PATH.search(str(error))
    places: list[str] = []
    value: Any = document
    wanted: Any = GateKeys
    for step in re.findall(r"\w+", path[1]) if path else []:
        if step.isdigit():
            places[-1] = f"[[well]] {int(step) + 1}"
            value, wanted = value[int(step)], _AllWellKeys
        else:
            value, wanted = value[step], _types_by_key(wanted)[step]
            places.append(f"[{step}]" if _is_table(wanted) and not places else step)
    if not _is_table(wanted):
        key = places.pop()
        problem = f"{key} must be {next(_descriptions(wanted))}, not {value!r}."
    elif isinstance(value, dict):
        problem = _unknown_key(value, list(_types_by_key(wanted)))
    else:
        problem = "This must be a table of keys and values."
    return ": ".join([*places, problem])


def _unknown_key(table: dict[str, Any], known: list[str]) -> str:
    key = next(key for key in table if key not in known)
    close = get_close_matches(key.lower(), known, 1)
    advice = f"Did you mean {close[0]!r}?" if close else f"The keys here are {', '.join(known)}."
    return f"Unknown key {key!r}. {advice}"


def _is_table(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Keys)


def _types_by_key(table: type[Keys]) -> dict[str, Any]:
    return {field.encode_name: field.type for field in msgspec.structs.fields(table)}


def _descriptions(annotation: Any) -> Iterator[str]:
    if isinstance(annotation, Meta) and annotation.description:
        yield annotation.description
    for part in get_args(annotation):
        yield from _descriptions(part)
