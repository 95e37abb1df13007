"""One description of each of a step's fields, for the dialog, the commands, Python and the project file."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field
from typing import Any, Literal

from dipline.errors import DiplineError
from dipline.option_names import flag, option

ParameterKind = Literal["length", "angle", "number", "integer", "choice", "switch", "image", "curve", "ties"]
"""A length is in metres and an angle in degrees. An image or a curve is given by its name.

Ties are pairs of depths in metres, annotated `tuple[tuple[float, float], ...]`.
"""


@dataclass(frozen=True)
class StepParameter:
    """`keyword` is the step's field, `title` its name in a dialog, and `help` its line in `--help`.

    `choices` maps each allowed value to its words in a dialog. `plausible` is the allowed range.
    `default` is `dataclasses.MISSING` where a value must be given.
    """

    keyword: str
    kind: ParameterKind
    title: str
    help: str
    default: Any
    choices: Mapping[str, str] = field(default_factory=dict)
    plausible: tuple[float, float] | None = None

    @property
    def key(self) -> str:
        """As it is typed in a command, such as `window` for `window_m`."""
        return flag(self.keyword).removeprefix("--")

    @property
    def required(self) -> bool:
        return self.default is MISSING

    def check(self, value: Any) -> None:
        """Raise DiplineError for a value outside the plausible range."""
        if value is None or self.plausible is None:
            return
        least, most = self.plausible
        if not least <= value <= most:
            unit = {"length": " m", "angle": " degrees"}.get(self.kind, "")
            raise DiplineError(
                f"{option(self.keyword)} is {value:g}{unit}, but must be from {least:g} to {most:g}{unit}."
            )


def parameter(
    kind: ParameterKind,
    title: str,
    help: str,
    *,
    default: Any = MISSING,
    choices: Mapping[str, str] | None = None,
    plausible: tuple[float, float] | None = None,
) -> Any:
    """A field of a step, as in `window_m: float = parameter("length", "Window", "…", default=5.0)`.

    Annotate a choice with `Literal`, and a value that may be left out with `| None`.
    """
    description = {"kind": kind, "title": title, "help": help, "choices": choices or {}, "plausible": plausible}
    return field(default=default, metadata=description)
