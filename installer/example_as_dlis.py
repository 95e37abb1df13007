"""Write the synthetic example well to FOLDER as example.dlis and example.picks.csv. Needs the dev dependencies."""

import shutil
import sys
from pathlib import Path

import numpy as np

import dipline
from dipline import resources

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from logs.writers import Sample, write_dlis

folder = Path(sys.argv[1])
log = dipline.open_log(resources.EXAMPLE_LOG)
geometry, hole = log.geometry, log.geometry.hole
sample = Sample(np.asarray(log.values), geometry.top_m, geometry.step_m, hole.diameter_m, hole.investigation_m)
write_dlis(folder / "example.dlis", sample)
shutil.copyfile(resources.EXAMPLE_PICKS, folder / "example.picks.csv")
