"""A table of a TOML file, read strictly: a misspelt key must not quietly drop a requirement."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from dipline.errors import DiplineError, MissingInformationError
from dipline.units import parse_length_m


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the place in front of any refusal."""
    try:
        yield
    except MissingInformationError as error:
        raise DiplineError(
            f"{place}: {error} In a gate file an option is a key of its well, without the dashes."
        ) from error
    except DiplineError as error:
        raise DiplineError(f"{place}: {error}") from error


class Section:
    """Each getter gives None for a key that is absent. Keys may be written with hyphens, as options are."""

    def __init__(self, values: object, known: Collection[str], folder: Path) -> None:
        if not isinstance(values, dict):
            raise DiplineError("This must be a table of keys and values.")
        self.values: dict[str, Any] = {}
        self._folder = folder
        for written, value in values.items():
            if (key := written.replace("-", "_")) not in known:
                close = get_close_matches(key.lower(), known, 1)
                advice = f"Did you mean {close[0]!r}?" if close else f"The keys here are {', '.join(known)}."
                raise DiplineError(f"Unknown key {written!r}. {advice}")
            if key in self.values:
                raise DiplineError(f"{key} is given twice.")
            self.values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def section(self, key: str, known: Collection[str]) -> "Section":
        """An absent table is an empty one."""
        return Section(self.values.get(key, {}), known, self._folder)

    def text(self, key: str, choices: Collection[str] = ()) -> str | None:
        value = self._typed(key, (str,), "text in quotes")
        if value is not None and (not value.strip() or not value.replace("\xa0", " ").isprintable()):
            raise DiplineError(
                f"{key} is empty or holds a control character. Write a path with /, or in single quotes."
            )
        if value is not None and choices and value not in choices:
            raise DiplineError(f"{key} must be {' or '.join(choices)}, not {value!r}.")
        return value

    def flag(self, key: str) -> bool | None:
        return self._typed(key, (bool,), "true or false")

    def number(self, key: str, least: float, most: float) -> float | None:
        value = self._typed(key, (int, float), "a number")
        if value is not None and not least <= value <= most:
            raise DiplineError(f"{key} must be from {least:g} to {most:g}, not {value}.")
        return None if value is None else float(value)

    def length_m(self, key: str) -> float | None:
        value = self._typed(key, (str,), 'a length with its unit, in quotes, such as "5cm"')
        with naming(key):
            return None if value is None else parse_length_m(value)

    def path(self, key: str) -> Path | None:
        if (value := self.text(key)) is None:
            return None
        if not (path := self._folder / value).is_file():
            raise DiplineError(f"There is no {key} file {path}. Paths are relative to the gate file.")
        return path

    def _typed(self, key: str, kinds: tuple[type, ...], wanted: str) -> Any:
        if key in self.values and type(self.values[key]) not in kinds:
            raise DiplineError(f"{key} must be {wanted}, not {self.values[key]!r}.")
        return self.values.get(key)
