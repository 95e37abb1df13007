"""`dipline.read_wall_features`, `dipline.write_wall_features` and `dipline.score_wall_features`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from dipline.api.projects import OpenedProject, placed_project
from dipline.arguments import check_depth_range, checked
from dipline.evaluation.wall_features import score_features
from dipline.files import check_writable
from dipline.formats import tables
from dipline.image_log import ImageLog
from dipline.picks import WallFeature
from dipline.scoring.wall_features import DEFAULT_AZIMUTH_DEG, WallFeatureScore


@checked()
def read_wall_features(
    path: str | Path,
    *,
    depth_unit: Literal["m", "ft"] | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
) -> tuple[WallFeature, ...]:
    """The breakouts and induced fractures in Dipline's table, Geolog's sticks or WellCAD's breakouts.

    Rows of any other class are left out. The keywords are as for `read_picks`.

    >>> _ = Path("theirs.csv").write_text("kind,top_m,bottom_m,azimuth_deg\\nbreakout,10,11.5,105\\n")
    >>> read_wall_features("theirs.csv")[0].azimuth_deg
    105.0
    """
    features, _ = tables.read_wall_features(path, depth_unit=depth_unit, columns=columns, well=well)
    return features


@checked()
def write_wall_features(
    features: Sequence[WallFeature], path: str | Path, log: ImageLog | None = None, *, overwrite: bool = False
) -> None:
    """Write breakouts and induced fractures by depth. `log` tells what their azimuths count from.

    Without `overwrite`, only an earlier table of ours is replaced, and proposals replace only proposals.

    >>> write_wall_features([WallFeature("breakout", 10.0, 11.5, 105.0, 40.0)], "breakouts.csv")
    >>> read_wall_features("breakouts.csv")[0].length_m
    1.5
    """
    check_writable(Path(path), log.inputs if log else ())
    geometry, header = (log.geometry, log.header) if log else (None, None)
    tables.write_wall_features(features, path, geometry, header, overwrite=overwrite)


@checked()
def score_wall_features(
    features: Sequence[WallFeature] | OpenedProject,
    reference: Sequence[WallFeature] | OpenedProject,
    *,
    azimuth_deg: float = DEFAULT_AZIMUTH_DEG,
    from_m: float | None = None,
    to_m: float | None = None,
) -> WallFeatureScore:
    """Precision, recall and F1 by length, for `.breakouts` and `.induced_fractures`, as `dipline score --breakouts`.

    A feature is a hit at the depths where the reference has one of its kind within `azimuth_deg`.
    A project stands for its interpretation. A reference table covers its first to its last feature, unless `from_m`
    and `to_m` say otherwise.

    >>> ours, theirs = WallFeature("breakout", 1, 3, 355), WallFeature("breakout", 2, 6, 5)
    >>> score_wall_features([ours], [theirs], from_m=0).breakouts.precision
    0.5
    """
    check_depth_range(from_m, to_m)
    ours, theirs = (placed_project(side) if isinstance(side, OpenedProject) else side for side in (features, reference))
    return score_features(ours, theirs, azimuth_deg, from_m, to_m)
