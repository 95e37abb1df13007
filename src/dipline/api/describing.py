"""`dipline.read_intervals` and `dipline.describe`."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from dipline.arguments import checked
from dipline.formats.attribute_lists import read_attribute_lists
from dipline.formats.tables.columns import SKIPPED
from dipline.formats.tables.logged_intervals import read_interval_table
from dipline.picks import LoggedInterval, Picks
from dipline.session.document import editing_project
from dipline.session.logged_parts import add_to_log


@checked()
def read_intervals(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
) -> tuple[LoggedInterval, ...]:
    """The lithology, tops and comments in a table, by depth in metres. The keywords are those of `read_picks`.

    >>> _ = Path("lithology.csv").write_text("From (ft),To (ft),Lithology\\n100,125,Sandstone\\n")
    >>> read_intervals("lithology.csv")
    (LoggedInterval(kind='lithology', top_m=30.48, bottom_m=38.1, text='Sandstone', colour=''),)
    """
    table = read_interval_table(path, depth_unit=depth_unit, columns=columns, well=well)
    for note in table.notes:
        if note.startswith(SKIPPED):
            warnings.warn(f"{Path(path).name}: {note}", stacklevel=3)
    return table.intervals


@checked()
def describe(
    project: str | Path,
    *,
    lists: str | Path | None = None,
    picks: Picks | None = None,
    intervals: Sequence[LoggedInterval] = (),
    crushed_m: Sequence[Sequence[float]] | None = None,
    replace: bool = False,
) -> None:
    """Add to what is logged in a project, which must not be open in the window. Undo there takes it back.

    `lists` is "geotechnical", or a file of attribute lists. `picks` are some of the project's own, whose attributes
    are kept; a proposal among them that is described is accepted. `crushed_m` are (top, bottom) pairs.
    With `replace`, the intervals and crushed zones that are given take the place of all others of their kinds.

    >>> import dipline
    >>> from dipline.cli import main
    >>> main(["pick", str(dipline.resources.EXAMPLE_LOG), "--to", "1501m", "-o", "logged.dipline"])
    0
    >>> first = dipline.open_project("logged.dipline").proposals[:1]
    >>> describe("logged.dipline", lists="geotechnical", picks=first.with_attribute("roughness", "Sm"))
    >>> dipline.open_project("logged.dipline").picks[0].attributes
    (('roughness', 'Sm'),)
    """
    read_lists = () if lists is None else read_attribute_lists(lists)
    with editing_project(Path(project)) as document:
        add_to_log(document, read_lists, picks, intervals, crushed_m, replace)
