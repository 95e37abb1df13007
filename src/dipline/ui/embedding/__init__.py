"""The review window on a NumPy image, opened from a script, a notebook or another program's Python."""

import hashlib
import re
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.arguments import checked
from dipline.errors import DiplineError
from dipline.files import replacing, user_folder
from dipline.formats.logs import OPTION_ANNOTATIONS, load_image, scan_log, without_survey_keywords
from dipline.formats.logs.limits import check_size
from dipline.formats.logs.raw import cells_of, shape_problem
from dipline.formats.tables import with_survey_read
from dipline.image_log import LogOptions
from dipline.option_names import option
from dipline.picks import Picks
from dipline.project import ProjectFile, project_paths
from dipline.session.document import Document
from dipline.session.opening import start_project
from dipline.session.session import Session
from dipline.ui.app import check_display


@checked(**OPTION_ANNOTATIONS)
def review(
    values: Any,
    *,
    top_m: float,
    step_m: float,
    diameter_m: float,
    investigation_m: float,
    name: str = "image",
    folder: str | Path | None = None,
    **fields: Any,
) -> Picks:
    """Open the window on an image, wait until it is closed, and return the accepted, edited and manual picks.

    `values` is [rows, columns], shallowest row first, with NaN for a gap, or [rows, columns, 3] of uint8 colours.
    Lengths are in metres, here and in the picks, and angles in degrees. `fields` are the other options of `open_log`.
    The image and its project are saved in `folder`, by default Dipline's in the user's documents, so a second call
    with the same image, name and folder goes on with the work.

    >>> values = np.random.default_rng(0).random((300, 64))
    >>> review(values, top_m=100, step_m=0.005, diameter_m=0.2, investigation_m=0, folder=".")  # closed at once
    0 picks
    """
    if threading.current_thread() is not threading.main_thread():
        raise DiplineError("A window can be opened only from the main thread.")
    check_display()
    if isinstance(fields.get("survey"), str | Path):
        fields, notes = with_survey_read(fields)
        for note in notes:
            print(note, file=sys.stderr)
    fields |= {"top_m": top_m, "step_m": step_m, "diameter_m": diameter_m, "investigation_m": investigation_m}
    given: Any = {key: value.item() if isinstance(value, np.generic) else value for key, value in fields.items()}
    options = LogOptions(**without_survey_keywords(given))
    file = scan_log(_saved(np.asanyarray(values), name, user_folder("projects") if folder is None else Path(folder)))
    load_image(file.image(None), options)  # a wrong geometry is the caller's to hear of
    from dipline.ui.embedding.window import application, show_until_closed
    from dipline.ui.opening import OpenRequest

    with application() as in_qt_host:
        project = next((found.path for found in project_paths.find_projects(file.path, file.fingerprint)), None)
        session = Session(start_project(file, options) if project is None else Document(ProjectFile(project)))
        print(f"Your work is saved as you go, in {session.document.path}", file=sys.stderr)
        request = OpenRequest(file.path, LogOptions() if project is None else options)
        show_until_closed(session, request, file, in_qt_host)
    return session.placed.on_own_images(session.placed.interpreted)


def _saved(values: NDArray[Any], name: str, folder: Path) -> Path:
    """The image as a log file that is named by its content, so that its project opens like any other."""
    if problem := shape_problem(values):
        raise DiplineError(f"{option('values')} is not an image: {problem}.")
    check_size(*values.shape[:2])
    if np.ma.is_masked(values):
        if values.ndim == 3:
            raise DiplineError("A colour image cannot be masked.")
        values = cells_of(values)
    values = np.ascontiguousarray(values, np.uint8 if values.ndim == 3 else np.float32)
    digest = hashlib.sha256(str(values.shape).encode())
    digest.update(values.data)
    stem = re.sub(r"[^\w-]+", "-", name)[:40]
    path = folder / f"{stem}-{digest.hexdigest()[:12]}.npy"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DiplineError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    if not path.exists():
        with replacing(path) as scratch:
            np.save(scratch, values)
    return path
