"""Opening image logs: `scan_log` lists a file's images, `resolve_options` their geometry, `load_image` opens one."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from dipline.formats.logs.cache import fingerprint
from dipline.formats.logs.channels import ImageChannel, LogFile
from dipline.formats.logs.header_values import SourcedValue
from dipline.formats.logs.loading import load_image
from dipline.formats.logs.questions import ScanQuestion
from dipline.formats.logs.resolving import resolve_options
from dipline.formats.logs.scanning import log_suffixes, scan_log
from dipline.image_log import ImageLog, LogOptions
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


def open_log(
    path: str | Path, options: LogOptions | None = None, *, progress: Progress = no_progress, **fields: Any
) -> ImageLog:
    """Open an image log. `fields` are those of LogOptions, as in `diameter_m=0.2159`; `survey` may also be a path.

    With a path, `down_is` and `max_dogleg_deg` are as for `read_survey`.
    """
    options = options or LogOptions()
    survey_notes: tuple[str, ...] = ()
    if isinstance(fields.get("survey"), str | Path):
        from dipline.formats.tables import with_survey_read

        fields, survey_notes = with_survey_read(vars(options) | fields, Path(path))
    options = replace(options, **fields)
    log = load_image(scan_log(Path(path), progress, options).image(options.image), options)
    return replace(log, notes=log.notes + survey_notes)
