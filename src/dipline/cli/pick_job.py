"""One log's part of `dipline pick`."""

from dataclasses import dataclass
from pathlib import Path

from dipline.cli.options import progress_line, tell
from dipline.files import Inputs, check_writable, is_project
from dipline.formats.logs import LogFile, load_image, scan_log
from dipline.formats.tables import write_picks
from dipline.formats.tables.export import ExportSummary, check_pick_output
from dipline.geometry import intervals
from dipline.image_log import ImageLog, LogOptions
from dipline.picker import KEEP_FROM, Model, pick
from dipline.picker.stream import range_m
from dipline.picker.trained import trained_spans_m
from dipline.picks import Picks
from dipline.processing.step import Step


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

    def run(self, model: Model) -> None:
        told = len(model.notes)
        with progress_line(f"Reading {self.log.name}") as progress:
            file = scan_log(self.log, progress, self.options)
            log = load_image(file.image(self.options.image), self.options)
        if self.steps:
            from dipline.well.step_edits import open_with_steps

            with progress_line(f"Processing {log.name}") as progress:
                log = open_with_steps(file, self.options, self.steps, progress)
        tell(log.notes)
        least = KEEP_FROM if is_project(self.output) else self.threshold
        with progress_line(f"Picking {log.name}") as progress:
            picks = pick(log, model, threshold=least, from_m=self.from_m, to_m=self.to_m, progress=progress)
        if is_project(self.output):
            self._write_project(file, log, model, picks)
        else:
            write_picks(picks, self.output, log.geometry, well=log.well, overwrite=self.overwrite)
        summary = ExportSummary.of(picks[picks.confidence >= self.threshold], log.geometry)
        made = f"{summary.written} picks by {model.name} {model.version} on {model.device}"
        tell([*model.notes[told:], f"{self.log.name}: {made}, written to {self.output}", *summary.notes])

    def _write_project(self, file: LogFile, log: ImageLog, model: Model, predictions: Picks) -> None:
        from dipline.project import create_project
        from dipline.session.opening import new_project
        from dipline.well.runs import new_run, with_finished_run
        from dipline.well.step_edits import started_with_steps

        project = new_project(self.output, file, load_image(file.image(log.name), self.options), self.options)
        project = started_with_steps(project, file, self.steps)
        trained_m = trained_spans_m(model.trained_on, log.well, [file.fingerprint], log)
        run = new_run(project.record.next_id, project.picked_image, model, self.threshold, trained_m)
        spans_m = intervals.union([range_m(log.geometry, self.from_m, self.to_m)])
        create_project(self.output, with_finished_run(project, run, spans_m, predictions))
