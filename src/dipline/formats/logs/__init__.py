"""Opening image logs: `scan_log` lists a file's images, `resolve_options` their geometry, `load_image` opens one."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_type_hints

from dipline.arguments import checked
from dipline.errors import DiplineError
from dipline.formats.logs.cache import fingerprint
from dipline.formats.logs.channels import ImageChannel, LogFile
from dipline.formats.logs.header_values import SourcedValue
from dipline.formats.logs.loading import load_image
from dipline.formats.logs.questions import ScanQuestion
from dipline.formats.logs.resolving import resolve_options
from dipline.formats.logs.scanning import log_suffixes, scan_log
from dipline.geometry.survey import Survey
from dipline.image_log import ImageLog, LogOptions
from dipline.option_names import option
from dipline.progress import Progress, no_progress

__all__ = [
    "ImageChannel",
    "LogFile",
    "ScanQuestion",
    "SourcedValue",
    "fingerprint",
    "load_image",
    "log_suffixes",
    "open_log",
    "resolve_options",
    "scan_log",
]


OPTION_ANNOTATIONS = get_type_hints(LogOptions) | {
    "survey": str | Path | Survey | None,
    "down_is": Literal["negative", "positive"] | None,
    "max_dogleg_deg": float | None,
}
"""The kind of value that each of a log's keywords takes."""


@checked(**OPTION_ANNOTATIONS)
def open_log(
    path: str | Path, options: LogOptions | None = None, *, progress: Progress = no_progress, **fields: Any
) -> ImageLog:
    """An image log: its `values`, [rows, columns] from the top down with NaN for a gap, its `geometry` and `notes`.

    The keywords supply or overrule what the file says, with lengths in metres and angles in degrees. They are the
    fields of LogOptions, such as `image`, `top_m`, `step_m`, `diameter_m`, `investigation_m`, `oriented_to` and
    `vertical`. `survey` may be a path, with `down_is` and `max_dogleg_deg` as for `read_survey`.
    A MissingInformationError names the keywords that are needed.

    >>> from dipline import resources
    >>> log = open_log(resources.EXAMPLE_LOG, diameter_m=0.2)
    >>> log.geometry.top_m, log.geometry.hole.diameter_m
    (1500.0, 0.2)
    """
    options = options or LogOptions()
    survey_notes: tuple[str, ...] = ()
    inputs = [Path(path).absolute()]
    if isinstance(fields.get("survey"), str | Path):
        from dipline.formats.tables import with_survey_read

        inputs.append(Path(fields["survey"]).absolute())
        fields, survey_notes = with_survey_read(vars(options) | fields, Path(path))
    options = replace(options, **without_survey_keywords(fields))
    log = load_image(scan_log(Path(path), progress, options).image(options.image), options)
    return replace(log, notes=log.notes + survey_notes, inputs=tuple(inputs))


def without_survey_keywords(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of LogOptions. A keyword that is left over from reading a survey's file is refused."""
    for keyword in ("down_is", "max_dogleg_deg"):
        if fields.get(keyword) is not None:
            raise DiplineError(
                f"{option(keyword)} says how to read a survey, so it needs a file as {option('survey')}."
            )
    return {keyword: value for keyword, value in fields.items() if keyword in LogOptions.__dataclass_fields__}
