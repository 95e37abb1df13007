"""How a message names an option: as a Python keyword, which the commands and the window respell."""

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any

# A processing step's keyword follows the step's name and a colon.
_KEYWORD = re.compile(r"`((?:[a-z-]+:)?[a-z_]+)=([^`]*)`")
_PLAIN_WORD = re.compile(r"[\w.,:/=+-]+")
_UNIT_SUFFIX = re.compile(r"_(m|deg)$")


def option(keyword: str, value: object = None) -> str:
    """Text that names a keyword argument in a message, with an example of its value if one is given.

    >>> option("depth_unit", "ft")
    "`depth_unit='ft'`"
    """
    return f"`{keyword}=`" if value is None else f"`{keyword}={value!r}`"


def flag(keyword: str) -> str:
    """The command-line option for a keyword.

    >>> flag("azimuth_offset_deg")
    '--azimuth-offset'
    """
    return "--" + _UNIT_SUFFIX.sub("", keyword).replace("_", "-")


def respelled(message: str, spell: Callable[[str, Any], str]) -> str:
    """The message with each `option` replaced by `spell(keyword, value)`. The value is None where it gave none."""

    def replacement(found: re.Match[str]) -> str:
        try:
            value = ast.literal_eval(found[2] or "None")
        except (ValueError, SyntaxError):  # text from the user's file that only looks like an option
            return found[0]
        return spell(found[1], value)

    return _KEYWORD.sub(replacement, message)


def for_command_line(message: str) -> str:
    """The message with each `option` spelled as it is typed in a terminal.

    >>> for_command_line(f"Give {option('top_m', 33)} and {option('columns', {'depth': 'AT'})}.")
    'Give --top 33m and --columns depth=AT.'
    """
    return respelled(message, _as_typed)


def _as_typed(keyword: str, value: Any) -> str:
    step, _, parameter = keyword.rpartition(":")
    if step:
        key, _, text = _as_typed(parameter, value).removeprefix("--").partition(" ")
        return f"{step}:{key}" if value is True else f"{step}:{key}={text or '…'}"
    if value is None or value is True:
        return flag(keyword)
    if isinstance(value, Mapping):
        value = ",".join(f"{role}={name}" for role, name in value.items())
    text = f"{value}m" if keyword.endswith("_m") else str(value)
    quoted = text if _PLAIN_WORD.fullmatch(text) else f'"{text}"'
    return f"{flag(keyword)} {quoted}"
