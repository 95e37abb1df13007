"""Checking what a Python caller gives a public function, against that function's annotations."""

import inspect
import numbers
import os
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, wraps
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

from dipline.errors import ArgumentError, DiplineError
from dipline.option_names import option

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

_WORDS: dict[Any, str] = {
    float: "a number",
    int: "a whole number",
    bool: "True or False",
    str: "text",
    Path: "a path",
    Mapping: "a dict",
    Sequence: "a list",
    Callable: "a function",
}
_WORDS_BY_CLASS_NAME = {
    "ImageLog": "a log from open_log",
    "OpenedProject": "a project from open_project",
    "Picks": "Picks from pick or read_picks",
}


def checked(**more_keywords: Any) -> Callable[[Callable[_Parameters, _Result]], Callable[_Parameters, _Result]]:
    """A decorator that refuses unknown keywords, and values that do not suit their annotations.

    `more_keywords` are the annotations of the keywords that the function takes through `**`.
    """

    def decorate(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        title = function.__qualname__.removesuffix(".__init__")

        @cache
        def annotations() -> dict[str, Any]:
            hints, parameters = get_type_hints(function), inspect.signature(function).parameters.values()
            named = [each.name for each in parameters if each.kind is not each.VAR_KEYWORD]
            more = {name: hint for name, hint in more_keywords.items() if name != "return"}
            return {**more, **{name: hints.get(name, Any) for name in named}}

        @wraps(function)
        def call(*values: _Parameters.args, **keywords: _Parameters.kwargs) -> _Result:
            for keyword in keywords:
                if keyword not in annotations():
                    refuse_keyword(title, keyword, annotations())
            positions = function.__code__.co_varnames[: function.__code__.co_argcount]
            for keyword, value in (*zip(positions, values, strict=False), *keywords.items()):
                check_value(keyword, value, annotations()[keyword])
            return function(*values, **keywords)

        return call

    return decorate


def checked_fields(dataclass: type[_Result]) -> type[_Result]:
    """A decorator for a dataclass, whose constructor is then `checked`."""
    dataclass.__init__ = checked()(dataclass.__init__)  # type: ignore[method-assign]
    return dataclass


def check_value(keyword: str, value: object, annotation: Any) -> None:
    """Refuse a value that is not of the annotated kind. NaN is not a number here."""
    if not _suits(value, annotation):
        refuse_value(keyword, value, _in_words(annotation))


def check_depth_range(from_m: float | None, to_m: float | None) -> None:
    if from_m is not None and to_m is not None and not from_m < to_m:
        raise DiplineError(f"{option('from_m', float(from_m))} must lie above {option('to_m', float(to_m))}.")


def refuse_keyword(function_name: str, keyword: str, known: Collection[str]) -> NoReturn:
    """Raise an error that suggests the keywords that were probably meant, or else lists them all."""
    likely = [name for name in known if name in (f"{keyword}_m", f"{keyword}_deg")] or get_close_matches(keyword, known)
    if likely:
        advice = f"Did you mean {' or '.join(map(option, likely))}?"
    else:
        advice = f"It takes {', '.join(name for name in known if name != 'self')}."
    raise ArgumentError(f"{function_name} has no keyword {option(keyword)}. {advice}")


def refuse_value(keyword: str, value: object, wanted: str) -> NoReturn:
    """Raise an error that says what the keyword must be."""
    is_plain = isinstance(value, str | numbers.Number | list | tuple | dict | None)
    given = reprlib.repr(value) if is_plain else type(value).__name__
    if wanted == _WORDS[float]:
        wanted += {"m": " of metres", "deg": " of degrees"}.get(keyword.rpartition("_")[2], "")
    raise ArgumentError(f"{option(keyword)} must be {wanted}, not {given}.")


def _suits(value: Any, annotation: Any) -> bool:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return any(_suits(value, part) for part in parts)
    if kind is Literal:
        return isinstance(value, str) and value in parts
    if getattr(value, "shape", None) == ():  # a NumPy scalar
        value = value.item()
    if kind is float:
        return isinstance(value, numbers.Real) and not isinstance(value, bool) and value == value
    if kind is bool:
        return isinstance(value, int)
    if kind is Path:
        return isinstance(value, os.PathLike)
    if kind is Mapping:
        key_kind, item_kind = parts
        return isinstance(value, Mapping) and all(
            _suits(key, key_kind) and _suits(item, item_kind) for key, item in value.items()
        )
    if kind is Sequence:
        return isinstance(value, Sequence) and all(_suits(item, parts[0]) for item in value)
    return kind is Any or isinstance(value, kind)


def _in_words(annotation: Any) -> str:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        # Beside a path, text is only another way to write one.
        unspoken = (NoneType, str) if Path in parts else (NoneType,)
        return " or ".join(_in_words(part) for part in parts if part not in unspoken)
    if kind is Literal:
        return " or ".join(map(repr, parts))
    if parts == (str, str):
        return "a dict from text to text"
    return _WORDS.get(kind) or _WORDS_BY_CLASS_NAME.get(kind.__name__, f"a {kind.__name__}")
