"""`dipline score --breakouts`: match breakouts and induced fractures by length."""

import argparse
import json
from pathlib import Path

from dipline.cli.options import tell
from dipline.cli.table_options import keywords_for_wall_features
from dipline.errors import DiplineError
from dipline.evaluation.wall_features import Side, score_features
from dipline.files import is_project
from dipline.formats.tables import read_wall_features
from dipline.option_names import option
from dipline.project import read_project
from dipline.scoring.wall_features import DEFAULT_AZIMUTH_DEG
from dipline.well import PlacedProject

_FOR_PLANES = ("blind", "depth", "dip", "agreement", "angles")


def score_breakouts(arguments: argparse.Namespace) -> int:
    for name in _FOR_PLANES:
        if getattr(arguments, name):
            raise DiplineError(f"Breakouts are scored by length and azimuth, so leave out {option(name)}.")
    candidates, reference = (_read(path, arguments) for path in (arguments.picks, arguments.reference))
    azimuth_deg = DEFAULT_AZIMUTH_DEG if arguments.azimuth is None else arguments.azimuth
    result = score_features(candidates, reference, azimuth_deg, arguments.from_m, arguments.to_m)
    tell(result.notes)
    print(json.dumps(result.as_dict(), indent=2, allow_nan=False) if arguments.json else result)
    return 0


def _read(path: Path, arguments: argparse.Namespace) -> Side:
    if is_project(path):
        return PlacedProject(read_project(path))
    features, notes = read_wall_features(path, **keywords_for_wall_features(path, arguments))
    tell(notes)
    return features
