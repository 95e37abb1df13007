"""The wells that an export of a project or of a whole campaign takes."""

from dataclasses import dataclass, field
from pathlib import Path

from dipline.campaign.folder import open_campaign
from dipline.campaign.import_record import file_at, read_import_record
from dipline.campaign.shared_file import SHARED_FILE
from dipline.errors import DiplineError
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress, no_progress
from dipline.project import read_project
from dipline.project.log_paths import project_inputs
from dipline.well import PlacedProject


@dataclass
class ExportedWells:
    """`inputs` are the files that no output may replace. `problems` says why each missing hole could not be read."""

    wells: list[InterpretedWell] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    problems: dict[Path, str] = field(default_factory=dict)

    @property
    def left_out(self) -> list[str]:
        """A sentence for each hole that could not be read."""
        return [f"Left out {path.name}: {problem}" for path, problem in self.problems.items()]

    def check_complete(self) -> None:
        """Raise a DiplineError that names the holes that could not be read, if there are any."""
        if self.problems:
            reasons = " ".join(f"{path.name}: {problem}" for path, problem in self.problems.items())
            count = len(self.wells) + len(self.problems)
            raise DiplineError(f"Of {count:,} holes, {len(self.problems):,} could not be read. {reasons}")


def campaign_files(folder: Path) -> list[Path]:
    """campaign.toml, and the collar tables and surveys that were imported. No output may replace these."""
    try:
        tables = [file_at(folder, route) for route in read_import_record(folder).tables]
    except DiplineError:  # the holes can be exported without their record
        tables = []
    return [folder / SHARED_FILE, *filter(None, tables)]


def campaign_wells(folder: Path, include_proposed: bool = False, progress: Progress = no_progress) -> ExportedWells:
    """Every hole of a campaign that can be read. There is at least one."""
    paths = open_campaign(folder).project_paths
    if not paths:
        raise DiplineError(f"There is no project in the folder {folder}.")
    read = ExportedWells(inputs=campaign_files(folder))
    for done, path in enumerate(paths):
        progress(done / len(paths))
        try:
            project = read_project(path)
            read.wells.append(PlacedProject(project).interpreted_well(path.stem, include_proposed))
            read.inputs += project_inputs(path, project.record)
        except DiplineError as error:
            read.problems[path] = str(error)
    if not read.wells:
        read.check_complete()
    return read
