"""`dipline.open_project`."""

from dataclasses import replace
from pathlib import Path

from dipline.api.image_names import ImageName
from dipline.arguments import checked
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import fingerprint, scan_log
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.option_names import option
from dipline.picks import LoggedInterval, Picks, WallFeature
from dipline.picks.attributes import AttributeList
from dipline.project import read_project
from dipline.project.images import find_log, open_image, project_files
from dipline.project.log_paths import project_inputs
from dipline.well import PlacedProject, Project, WellImage
from dipline.well.feature_proposals import FeatureProposals
from dipline.well_header import WellHeader


class ProjectImage:
    """One of a project's images. `name` is as in the `image` column of its picks. `steps` process it.

    `geometry` is None only for an image of a format 1 project that has no picks, and whose file is missing.
    """

    def __init__(self, project_path: Path, project: Project, image: WellImage) -> None:
        self.name = image.label
        self.geometry: LogGeometry | None = image.frame if image.framed else None
        self.steps = image.steps
        self._project_path, self._project, self._image = project_path, project, image

    @checked()
    def open(self, path: str | Path | None = None) -> ImageLog:
        """The processed image as a log, with the project's geometry. `path` is its file, if that has moved."""
        image = self._image
        if path is None:
            file = find_log(self._project_path, self._project.record, image)
            if file is None:
                problem = f"The file of {self.name} is not where {self._project_path.name} expects it, or has changed."
                raise MissingInformationError(problem, ["path"], f"Give it as {option('path')}.")
        else:
            file = scan_log(Path(path), options=image.options)
            if fingerprint(file.path) != image.fingerprint:
                raise DiplineError(f"{option('path', str(path))} is not the file that {self.name} came from.")
        log = open_image(image, file, project_files(self._project_path, self._project))
        inputs = (file.path.absolute(), *project_inputs(self._project_path, self._project.record))
        header = self._project.interpretation.header
        return replace(log, name=self.name, well=header.well, stated_header=header, inputs=inputs)

    def __repr__(self) -> str:
        if self.geometry is None:
            return f"Image {self.name}"
        return f"Image {self.name}, {self.geometry.top_m:.2f} to {self.geometry.bottom_m:.2f} m"


class OpenedProject:
    """A project as it was when it was read. Changing this changes nothing in the file."""

    picks: Picks
    """The interpretation: the accepted, edited and manual picks, by depth."""
    proposals: Picks
    """The proposals that have no verdict, outside poor image and unfinished blind intervals."""
    wall_features: tuple[WallFeature, ...]
    """The accepted, edited and manual breakouts and induced fractures, by depth."""
    wall_feature_proposals: tuple[WallFeature, ...]
    """The proposed ones that have no verdict, outside poor image and unfinished blind intervals."""
    images: tuple[ProjectImage, ...]
    header: WellHeader
    """The well's name, client, site, collar and the rest. `set_header` changes them."""
    reviewed_m: Floats
    """The reviewed intervals, as [top_m, bottom_m] rows."""
    crushed_m: Floats
    """The crushed zones, in the same form."""
    intervals: tuple[LoggedInterval, ...]
    """The lithology, tops and comments, by depth."""
    attribute_lists: tuple[AttributeList, ...]

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        project = read_project(path)
        self._placed = placed = PlacedProject(project)
        self.header = project.interpretation.header
        self.images = tuple(ProjectImage(self.path, project, image) for image in project.interpretation.images)
        self.reviewed_m = placed.reviewed_m.copy()
        self.crushed_m = placed.crushed_m.copy()
        self.intervals = project.interpretation.intervals
        self.attribute_lists = project.interpretation.attribute_lists
        inputs = tuple(project_inputs(self.path, project.record))
        well = placed.interpreted_well(unnamed=path.stem)
        self._names = {
            image.label: ImageName.of(image.label, image.frame, well, inputs) for image in project.interpretation.images
        }
        self.picks = self._for_caller(placed.interpreted)
        self.proposals = self._for_caller(placed.undecided)
        self.wall_features = placed.wall_features(project.picked_image)
        self.wall_feature_proposals = FeatureProposals.of(placed, project.picked_image).waiting

    def _for_caller(self, picks: Picks) -> Picks:
        """A copy, with each pick's apparent angles on its own image."""
        copy = self._placed.on_own_images(picks)[list(range(len(picks)))]
        return copy.changed(image=[self._names[label] for label in copy.image])

    def __repr__(self) -> str:
        well = f", well {self.header.well}" if self.header.well else ""
        counts = f"picks: {len(self.picks):,}, proposals: {len(self.proposals):,}"
        reviewed = f"reviewed: {intervals.length_m(self.reviewed_m):.2f} m"
        return "\n".join([f"Project {self.path.name}{well}", *map(repr, self.images), f"{counts}, {reviewed}"])


def placed_project(project: OpenedProject) -> PlacedProject:
    """All of the project, for scoring. It is no attribute, since it holds the proposals of blind intervals too."""
    return project._placed


def image_name(project: OpenedProject, label: str) -> ImageName:
    """The project's image of this name, or else the one that the project stands for."""
    return project._names.get(label) or project._names[project._placed.project.picked_image.label]


@checked()
def open_project(path: str | Path) -> OpenedProject:
    """A project's `picks`, `proposals`, `images` and `header`, with depths in metres and angles in degrees.

    The file is only read, whatever its format, and may be open in the window meanwhile.

    >>> from dipline import resources
    >>> from dipline.cli import main
    >>> main(["pick", str(resources.EXAMPLE_LOG), "--to", "1501m", "-o", "example.dipline"])
    0
    >>> project = open_project("example.dipline")
    >>> len(project.picks), len(project.proposals) > 0
    (0, True)
    >>> project.images[0].open().name
    'IMG'
    """
    return OpenedProject(Path(path))
