"""A track's settings: the fields of its painter, which a template fills and from which its dialog is made."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from dipline.errors import DiplineError

Names = Literal["image", "curve", "class", "set", "attribute", "colour"]
"""What a text setting names. A dialog offers those of the well. A colour is written as "#rrggbb"."""

MOST_ITEMS = 64
LONGEST_TEXT = 200
_T = TypeVar("_T")


def setting(
    title: str,
    default: Any = MISSING,
    *,
    names: Names | None = None,
    limits: tuple[float, float] | None = None,
    choices: Mapping[str, str] | None = None,
    empty: str = "",
    help: str = "",
    in_dialog: bool = True,
) -> Any:
    """A field of a painter, as in `window_m: float = setting("Count over", 1.0, limits=(0.05, 100))`.

    Its type is str, bool, int, float, a Literal, a tuple of those or a tuple of small dataclasses with such fields.
    `X | None` is allowed where None is the default. A float whose name ends in `_m` is typed in the well's depth unit.
    `names` is for a str or a tuple of them. `choices` gives a dialog's words for each allowed text.
    `empty` says what "", () or None means, such as "all" or "automatic". Every field of a painter needs a default.
    """
    described = {"names": names, "limits": limits, "empty": empty, "help": help, "in_dialog": in_dialog}
    return field(default=default, metadata={"title": title, "choices": choices or {}, **described})


@dataclass(frozen=True)
class TrackSetting:
    """What `setting` was told of a field, with the field's name and type."""

    name: str
    annotation: Any
    default: Any
    title: str
    names: Names | None = None
    limits: tuple[float, float] | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    empty: str = ""
    help: str = ""
    in_dialog: bool = True

    @property
    def item_class(self) -> type | None:
        """The dataclass of which the setting is a tuple, if it is one."""
        first = get_args(self.annotation)[0] if get_origin(self.annotation) is tuple else None
        return first if isinstance(first, type) and is_dataclass(first) else None

    @property
    def plain_default(self) -> Any:
        """The default as a template would hold it."""
        return _plain(self.default)

    def from_plain(self, plain: Any) -> Any:
        """The value that a template's `plain` stands for. Raises DiplineError if it is not allowed."""
        if isinstance(plain, list | tuple) and len(plain) > MOST_ITEMS:
            raise DiplineError(f"{self.name} has {len(plain)} entries, and the limit is {MOST_ITEMS}.")
        item_class = self.item_class
        try:
            value: Any = msgspec.convert(plain, self.annotation if item_class is None else list[dict[str, Any]])
        except msgspec.ValidationError as error:
            allowed = get_args(self.annotation) if get_origin(self.annotation) is Literal else ()
            reason = f"Choose from {', '.join(map(str, allowed))}" if allowed else str(error)
            raise DiplineError(f"{self.name} cannot be {plain!r:.60}. {reason}.") from None
        if item_class is not None:
            return tuple(from_settings(item_class, item) for item in value)
        for part in value if isinstance(value, tuple) else (value,):
            self._check(part)
        return value

    def _check(self, value: Any) -> None:
        if isinstance(value, str):
            if len(value) > LONGEST_TEXT:
                raise DiplineError(f"{self.name} is longer than the limit of {LONGEST_TEXT} characters.")
            if self.choices and value not in self.choices:
                raise DiplineError(f"{self.name} cannot be {value!r}. Choose from {', '.join(self.choices)}.")
        elif isinstance(value, int | float):
            if isinstance(value, float) and not math.isfinite(value):
                raise DiplineError(f"{self.name} must be a finite number.")
            if self.limits is not None and not self.limits[0] <= value <= self.limits[1]:
                raise DiplineError(f"{self.name} must be from {self.limits[0]:g} to {self.limits[1]:g}, not {value}.")


@cache
def settings_of(described_class: type) -> tuple[TrackSetting, ...]:
    """The settings of a dataclass: all the fields that its constructor takes, with or without `setting`."""
    annotations = get_type_hints(described_class)
    described = []
    for each in fields(described_class):
        if each.init:
            metadata = {"title": each.name.replace("_", " ").capitalize(), **each.metadata}
            described.append(TrackSetting(each.name, annotations[each.name], each.default, **metadata))
    return tuple(described)


def from_settings(described_class: type[_T], settings: Mapping[str, Any]) -> _T:
    """The dataclass with these settings. Raises DiplineError for one that is unknown, missing or not allowed."""
    any_class: type = described_class
    known = {each.name: each for each in settings_of(any_class)}
    if unknown := [name for name in settings if name not in known]:
        offer = f"The settings are {', '.join(known)}." if known else "It has no settings."
        raise DiplineError(f"There is no setting {unknown[0]!r:.60}. {offer}")
    if missing := [name for name, each in known.items() if each.default is MISSING and name not in settings]:
        raise DiplineError(f"The setting {missing[0]} must be given.")
    return described_class(**{name: known[name].from_plain(plain) for name, plain in settings.items()})


def to_settings(described: Any) -> dict[str, Any]:
    """Those settings of a dataclass that differ from their defaults, as JSON and TOML hold them."""
    described_class: type = type(described)
    values = ((each, getattr(described, each.name)) for each in settings_of(described_class))
    return {each.name: _plain(value) for each, value in values if value != each.default}


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return to_settings(value)
    return [_plain(item) for item in value] if isinstance(value, tuple) else value
