"""How the window words the options that a message names."""

from typing import Any

from dipline.image_log.option_table import LOG_OPTIONS
from dipline.option_names import respelled


def for_window(message: str) -> str:
    """The message with each option named as its dialog names it.

    >>> for_window("Give `north_rule='projected'`.")
    'Give “North in deviated hole: north, projected”.'
    """
    return respelled(message, _in_words)


def for_open_log(note: str) -> str:
    """As `for_window`, for a note on a log that is open. If it names an option, it also says where that is."""
    text = for_window(note)
    return text if text == note else f"{text} See File ▸ Geometry."


def _in_words(keyword: str, value: Any) -> str:
    described = LOG_OPTIONS.get(keyword)
    title = described.title if described else keyword.removesuffix("_m").removesuffix("_deg").replace("_", " ")
    if value is None or value is True:
        return f"“{title}”"
    if isinstance(value, dict):
        value = ", ".join(f"{role} = {name}" for role, name in value.items())
    elif keyword.endswith("_m"):
        value = f"{value} m"
    elif described and isinstance(value, str):
        value = described.choices.get(value, value)
    return f"“{title}: {value}”"
