"""The options that steer a parse, and the questions that they answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, get_args

from dipline.errors import DiplineError, MissingInformationError
from dipline.image_log.options import LogOptions, NegativeDepths, PaintedGaps
from dipline.option_names import option

PREVIEW_ROWS = 6
PREVIEW_COLUMNS = 7


@dataclass(frozen=True)
class ParseOptions:
    """The part of LogOptions that can change what is parsed from a file. With `first_bytes`, only its start is."""

    well: str | None = None
    depth_column: str | None = None
    null_value: float | None = None
    negative_depths: NegativeDepths | None = None
    painted_gaps: PaintedGaps | None = None
    has_top_and_step: bool = False
    first_bytes: int | None = None

    @classmethod
    def of(cls, options: LogOptions) -> Self:
        if options.negative_depths not in (None, *get_args(NegativeDepths)):
            raise DiplineError(
                f"{option('negative_depths')} is '{options.negative_depths}', but must be one of: below, above."
            )
        if options.null_value is not None and not math.isfinite(options.null_value):
            raise DiplineError(f"{option('null_value')} is {options.null_value}, but must be a finite number.")
        return cls(
            well=options.well,
            depth_column=(options.columns or {}).get("depth"),
            null_value=None if options.null_value is None else float(options.null_value),
            negative_depths=options.negative_depths,
            painted_gaps=options.painted_gaps,
            has_top_and_step=options.top_m is not None and options.step_m is not None,
        )


class ScanAnswer(NamedTuple):
    """A value for a field of LogOptions, with the image's first rows as they would then be read."""

    title: str
    value: Any
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


class ImageQuestion(MissingInformationError):
    """Which of a file's images is meant. `names` are those that it has."""

    def __init__(self, problem: str, names: Sequence[str], advice: str) -> None:
        super().__init__(problem, ["image"], advice)
        self.names = tuple(names)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.names, self.advice)


class ScanQuestion(MissingInformationError):
    """A file can be parsed in several ways. Each of `answers` is a value for the one field in `options`."""

    def __init__(self, problem: str, options: Sequence[str], advice: str, answers: Sequence[ScanAnswer]) -> None:
        super().__init__(problem, options, advice)
        self.answers = tuple(answers)


def naming_file(error: DiplineError, file_name: str) -> DiplineError:
    """The same refusal or question, with the file's name before it."""
    if str(error).startswith(f"{file_name} "):
        return error
    if isinstance(error, ScanQuestion):
        return ScanQuestion(f"{file_name}: {error.problem}", error.options, error.advice, error.answers)
    if isinstance(error, MissingInformationError):
        return MissingInformationError(f"{file_name}: {error.problem}", error.options, error.advice)
    return DiplineError(f"{file_name}: {error}")


def preview_cells(values: Sequence[float]) -> list[str]:
    """The first of a row's numbers as text. A gap is empty."""
    return ["" if math.isnan(value) else f"{value:.7g}" for value in values[:PREVIEW_COLUMNS]]
