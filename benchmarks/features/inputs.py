"""The synthetic logs, tables and projects that the features work on."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import import_logs
import numpy as np

_STEP_M = 0.00254
_GATE = (
    '[tolerance]\ndepth = "5cm"\ndip = 5\n[require]\nf1 = 0.01\n[[well]]\nlog = "well.las"\nreference = "truth.csv"\n'
)


@dataclass(frozen=True)
class Size:
    name: str
    length_m: int
    picks: int

    @property
    def rows(self):
        return round(self.length_m / _STEP_M)

    @property
    def summary(self):
        return f"{self.name.capitalize()}: {self.length_m:,} m, {self.rows:,} rows of 360, {self.picks:,} picks."


SMALL, LARGE, FULL = Size("small", 20, 200), Size("large", 80, 5_000), Size("large", 1694, 20_000)


@dataclass(frozen=True)
class Inputs:
    """The files in `folder` are made once. Each release gets links to them in its own working folder."""

    folder: Path
    size: Size

    def _generated(self):
        """Make the files that are missing, and return them by the names that the features use."""
        well = self.folder / f"well-{self.size.length_m}m.las"
        truth = well.with_name(f"{well.stem}.picks.csv")
        if not truth.exists():
            simulate = ["simulate", "-o", str(well), "--length", f"{self.size.length_m}m", "--compact", "--overwrite"]
            subprocess.run([sys.executable, "-m", "dipline", *simulate], check=True, capture_output=True)
        new = {
            f"new{suffix}": import_logs.generated(self.folder, self.size.rows, suffix) for suffix in (".las", ".dlis")
        }
        return {"well.las": well, "truth.csv": truth, **new}

    def lay_out(self, work_folder):
        """Make a release's working folder. A new link makes the cache stale, so all are made before any is used."""
        work_folder.mkdir()
        for name, path in self._generated().items():
            os.link(path, work_folder / name)
        (work_folder / "gate.toml").write_text(_GATE)

    def prepare(self):
        """Make the project of well.las in the working folder, in the format of the release that is running."""
        if not Path("well.dipline").exists():
            prepare_project(Path("well.las").absolute(), self.size.picks)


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
