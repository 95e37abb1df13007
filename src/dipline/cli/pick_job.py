"""One log's part of `dipline pick`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from dipline import breakouts
from dipline.cli.options import progress_line, tell
from dipline.files import Inputs, check_writable, is_project
from dipline.formats.logs import LogFile, load_image, scan_log
from dipline.formats.tables import write_picks, write_wall_features
from dipline.formats.tables.export_files import check_pick_output
from dipline.formats.tables.export_summary import ExportSummary
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import BetaFrom
from dipline.image_log import ImageLog, LogOptions
from dipline.picker import KEEP_FROM, Model, pick
from dipline.picker.stream import range_m
from dipline.picker.trained import trained_spans_m
from dipline.picks import Picks, WallFeature
from dipline.processing.step import Step
from dipline.structure.structure_table import USUAL_BETA_FROM

if TYPE_CHECKING:
    from dipline.well import Project


def check_job_output(output: Path, inputs: Inputs, overwrite: bool) -> None:
    """Refuse a new project or a table of predictions that may not be written here."""
    if is_project(output):
        check_writable(output, inputs)
    else:
        check_pick_output(output, "dipline", "predictions", inputs, overwrite=overwrite)


@dataclass(frozen=True)
class PickJob:
    """A log to pick, and the table or new project that its predictions go to."""

    log: Path
    output: Path
    options: LogOptions
    threshold: float
    from_m: float | None
    to_m: float | None
    overwrite: bool
    steps: tuple[Step, ...] = ()
    beta_from: BetaFrom = USUAL_BETA_FROM

    def _open(self) -> tuple[LogFile, ImageLog]:
        """The log's file, and its image after the steps."""
        with progress_line(f"Reading {self.log.name}") as progress:
            file = scan_log(self.log, progress, self.options)
            log = load_image(file.image(self.options.image), self.options)
        if self.steps:
            from dipline.well.step_edits import open_with_steps

            with progress_line(f"Processing {log.name}") as progress:
                log = open_with_steps(file, self.options, self.steps, progress)
        tell(log.notes)
        return file, log

    def run_for_breakouts(self) -> None:
        """Propose breakouts and induced fractures in place of planes."""
        file, log = self._open()
        top_m, bottom_m = range_m(log.geometry, self.from_m, self.to_m)
        least = breakouts.KEEP_FROM if is_project(self.output) else self.threshold
        with progress_line(f"Picking {log.name}") as progress:
            features = breakouts.find_wall_features(
                log, threshold=least, from_m=top_m, to_m=bottom_m, progress=progress
            )
        if is_project(self.output):
            self._write_feature_project(file, log, features, intervals.union([top_m, bottom_m]))
        else:
            write_wall_features(features, self.output, log.geometry, log.header, overwrite=self.overwrite)
        counts = Counter(each.kind for each in features if (each.confidence or 0.0) >= self.threshold)
        made = f"{counts['breakout']} breakouts and {counts['induced fracture']} induced fractures"
        tell([f"{self.log.name}: {made}, counting each side of the hole, written to {self.output}"])

    def run(self, model: Model) -> None:
        told = len(model.notes)
        file, log = self._open()
        least = KEEP_FROM if is_project(self.output) else self.threshold
        with progress_line(f"Picking {log.name}") as progress:
            picks = pick(log, model, threshold=least, from_m=self.from_m, to_m=self.to_m, progress=progress)
        if is_project(self.output):
            self._write_project(file, log, model, picks)
        else:
            write_picks(
                picks, self.output, log.geometry, well=log.header, overwrite=self.overwrite, beta_from=self.beta_from
            )
        summary = ExportSummary.of(picks[picks.confidence >= self.threshold], log.geometry)
        made = f"{summary.written} picks by {model.name} {model.version} on {model.device}"
        tell([*model.notes[told:], f"{self.log.name}: {made}, written to {self.output}", *summary.notes])

    def _new_project(self, file: LogFile, log: ImageLog) -> "Project":
        from dipline.campaign.saving import started_with_shared
        from dipline.campaign.shared_file import read_shared
        from dipline.project.starting import new_project
        from dipline.well.step_edits import started_with_steps

        project = new_project(self.output, file, load_image(file.image(log.name), self.options), self.options)
        return started_with_shared(started_with_steps(project, file, self.steps), read_shared(self.output.parent))

    def _write_feature_project(
        self, file: LogFile, log: ImageLog, features: Sequence[WallFeature], spans_m: Floats
    ) -> None:
        from dipline.project import create_project
        from dipline.well.runs import new_feature_run

        project = self._new_project(file, log)
        run = new_feature_run(project.record.next_id, project.picked_image, self.threshold, spans_m, features)
        record = replace(project.record, next_id=run.id + 1 + len(features))
        create_project(self.output, replace(project, feature_runs=(run,), record=record))

    def _write_project(self, file: LogFile, log: ImageLog, model: Model, predictions: Picks) -> None:
        from dipline.project import create_project
        from dipline.well.runs import new_run, with_finished_run

        project = self._new_project(file, log)
        trained_m = trained_spans_m(model.trained_on, log.well, [file.fingerprint], log)
        run = new_run(project.record.next_id, project.picked_image, model, self.threshold, trained_m)
        spans_m = intervals.union([range_m(log.geometry, self.from_m, self.to_m)])
        create_project(self.output, with_finished_run(project, run, spans_m, predictions))
