"""The synthetic logs, tables and projects that the features work on."""

import os
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import import_logs
import numpy as np

IMPORTED_LOGS = 3
_IMPORTED_M = 5
_STEP_M = 0.00254
_GATE = (
    '[tolerance]\ndepth = "5cm"\ndip = 5\n[require]\nf1 = 0.01\n[[well]]\nlog = "well.las"\nreference = "truth.csv"\n'
)


@dataclass(frozen=True)
class Size:
    name: str
    length_m: int
    picks: int
    holes: int
    picks_in_hole: int

    @property
    def rows(self):
        return round(self.length_m / _STEP_M)

    @property
    def summary(self):
        well = f"{self.length_m:,} m, {self.rows:,} rows of 360, {self.picks:,} picks"
        return f"{self.name.capitalize()}: {well}; a campaign of {self.holes} holes of {self.picks_in_hole:,} picks."


SMALL = Size("small", 20, 200, holes=3, picks_in_hole=200)
LARGE = Size("large", 80, 5_000, holes=10, picks_in_hole=2_000)
FULL = Size("large", 1694, 20_000, holes=100, picks_in_hole=2_000)


@dataclass(frozen=True)
class Inputs:
    """The files in `folder` are made once. Each release gets links to them in its own working folder."""

    folder: Path
    size: Size

    def _generated(self):
        """Make the files that are missing, and return them by the names that the features use."""
        well, truth = _simulated(self.folder / f"well-{self.size.length_m}m.las", self.size.length_m)
        logs = {
            f"logs/hole-{seed}.las": _simulated(self.folder / f"hole-{seed}.las", _IMPORTED_M, seed)[0]
            for seed in range(1, IMPORTED_LOGS + 1)
        }
        new = {
            f"new{suffix}": import_logs.generated(self.folder, self.size.rows, suffix) for suffix in (".las", ".dlis")
        }
        return {"well.las": well, "truth.csv": truth, **new, **logs}

    def lay_out(self, work_folder):
        """Make a release's working folder. A new link makes the cache stale, so all are made before any is used."""
        (work_folder / "logs").mkdir(parents=True)
        for name, path in self._generated().items():
            os.link(path, work_folder / name)
        (work_folder / "gate.toml").write_text(_GATE)

    def prepare(self):
        """Make the project of well.las in the working folder, and a campaign, as the running release has them."""
        if not Path("well.dipline").exists():
            prepare_project(Path("well.las").absolute(), self.size.picks)
        if find_spec("dipline.campaign") and not Path("campaign").exists():
            from campaign import build_campaign

            build_campaign(Path("campaign"), self.size.holes, self.size.picks_in_hole, self.size.picks_in_hole // 10)


def _simulated(log, length_m, seed=0):
    """The paths of a log and of its true picks, which are made if they are missing."""
    truth = log.with_name(f"{log.stem}.picks.csv")
    if not truth.exists():
        simulate = ["simulate", "-o", str(log), f"--length={length_m}m", f"--seed={seed}", "--compact", "--overwrite"]
        subprocess.run([sys.executable, "-m", "dipline", *simulate], check=True, capture_output=True)
    return log, truth


def prepare_project(log_path, picks):
    """A project whose upper half is reviewed, nine proposals in ten accepted, and whose lower half is waiting.

    Returns the depth where the halves meet.
    """
    from dipline.formats.logs import scan_log
    from dipline.geometry.sinusoid import to_traces
    from dipline.image_log import LogOptions
    from dipline.picks import Status
    from dipline.picks.placing import from_traces
    from dipline.session.opening import start_project
    from dipline.session.review import Review
    from dipline.session.session import Session

    log_path.with_suffix(".dipline").unlink(missing_ok=True)
    session = Session(start_project(scan_log(log_path), LogOptions()))
    geometry, random = session.geometry, np.random.default_rng(0)
    depths_m = np.sort(random.uniform(geometry.top_m, geometry.bottom_m, picks))
    fracture = random.random(picks) < 0.2
    dips_deg = np.where(fracture, random.uniform(45, 82, picks), random.normal(25, 4, picks).clip(0))
    azimuths_deg = np.where(fracture, random.uniform(0, 360, picks), random.normal(170, 12, picks))
    predictions = from_traces(
        to_traces(depths_m, dips_deg, azimuths_deg, geometry.hole.imaged_diameter_m),
        geometry,
        class_name=np.where(fracture, "conductive fracture", "bedding").tolist(),
        confidence=random.uniform(0.5, 1, picks),
        status=Status.PROPOSED.value,
    )
    _begin_run(session)
    session.extend_run(geometry.logged_m, predictions)
    review, middle_m = Review(session), float(depths_m[picks // 2])
    review.judge("reject", session.rows[: picks // 2 : 10])
    review.mark_interval(geometry.top_m, middle_m, "reviewed", "accept")
    session.document.close()
    return middle_m


def _begin_run(session):
    from dipline.picker import load_model

    run_id = int(session.document.new_ids(1)[0])
    if hasattr(session, "image"):
        from dipline.well.runs import new_run

        session.begin_run(new_run(run_id, session.image, load_model(), 0.5), session.image)
    else:
        from dipline.session.stored import new_run

        session.begin_run(new_run(run_id, session.geometry, load_model(), 0.5, "IMG"))
