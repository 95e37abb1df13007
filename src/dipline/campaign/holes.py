"""One line of a campaign's list of holes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from dipline.campaign.differences import Difference, differences
from dipline.campaign.shared import SharedSettings
from dipline.geometry import intervals
from dipline.geometry.orientation import AS_LOGGED
from dipline.well import PlacedProject, Project
from dipline.well.feature_proposals import FeatureProposals

AttentionKind = Literal[
    "damaged project",
    "failed import",
    "unfinished import",
    "duplicate name",
    "missing log",
    "no true dips",
    "no survey",
    "no collar",
    "unknown north",
    "flagged dips",
    "differs",
]

# A log's last centimetres are seldom marked as reviewed, and are not worth a visit.
_NEGLIGIBLE_M = 0.05
_DEPTHS_TRIED = 101


@dataclass(frozen=True)
class Attention:
    """Something that is wrong with a hole. `kind` serves as a short label, and `text` is a sentence."""

    kind: AttentionKind
    text: str


@dataclass(frozen=True)
class HoleSummary:
    """`problem` says why there is no project to open at `path`, and is "" if there is one.

    `unreviewed_m` is what is neither reviewed, poor nor crushed. `picks` counts the interpretation.
    `model_share` is how much of the log a model has run on, from 0 to 1. `differences` are from what is shared.
    `top_m` and `bottom_m` span all its images, and `diameter_m` is the hole's.
    A file that an import could not use, or has yet to, is listed as a hole too. Its `path` is that file's.
    """

    path: Path
    name: str
    problem: str = ""
    logged_m: float = 0.0
    reviewed_m: float = 0.0
    unreviewed_m: float = 0.0
    picks: int = 0
    waiting_planes: int = 0
    waiting_features: int = 0
    model_share: float = 0.0
    attention: tuple[Attention, ...] = ()
    differences: tuple[Difference, ...] = ()
    synthetic: bool = False
    top_m: float = 0.0
    bottom_m: float = 0.0
    diameter_m: float = 0.0

    @classmethod
    def of_problem(cls, path: Path, name: str, kind: AttentionKind, problem: str) -> "HoleSummary":
        return cls(path, name, problem, attention=(Attention(kind, problem),))

    def needing(self, *attention: Attention) -> "HoleSummary":
        """The summary with more that needs attention, which comes first."""
        return replace(self, attention=(*attention, *self.attention))

    @property
    def waiting(self) -> int:
        """The proposed planes and wall features that have no verdict."""
        return self.waiting_planes + self.waiting_features

    @property
    def has_work(self) -> bool:
        """Whether proposals are waiting, or depths are still to be reviewed."""
        return self.waiting > 0 or self.unreviewed_m > _NEGLIGIBLE_M


def summarise_hole(path: Path, project: Project, shared: SharedSettings) -> HoleSummary:
    """What the project itself says of its hole. The campaign adds what depends on other files."""
    placed = PlacedProject(project)
    logged_m = intervals.union(*(image.frame.logged_m for image in project.interpretation.images if image.framed))
    settled_m = intervals.union(placed.reviewed_m, placed.poor_m, placed.crushed_m)
    length_m = intervals.length_m(logged_m)
    run_m = intervals.length_m(intervals.intersect(placed.proposals.covered_m, logged_m))
    differing = tuple(differences(shared, project))
    return HoleSummary(
        path,
        project.well_name or path.stem,
        logged_m=length_m,
        reviewed_m=intervals.length_m(intervals.intersect(placed.reviewed_m, logged_m)),
        unreviewed_m=intervals.length_m(intervals.subtract(logged_m, settled_m)),
        picks=int(placed.picks.interpreted.sum()),
        waiting_planes=len(placed.undecided),
        waiting_features=len(FeatureProposals.of(placed, project.picked_image).waiting),
        model_share=round(run_m / length_m, 6) if length_m else 0.0,
        attention=(*_lacking(project), *_flagged(placed), *_differing(differing)),
        differences=differing,
        synthetic=any(image.synthetic for image in project.interpretation.images),
        top_m=float(logged_m.min()) if length_m else 0.0,
        bottom_m=float(logged_m.max()) if length_m else 0.0,
        diameter_m=project.picked_image.frame.hole.diameter_m,
    )


def _lacking(project: Project) -> list[Attention]:
    """What the hole lacks for true dips, and for a place on a plan."""
    header, frame = project.interpretation.header, project.picked_image.frame
    orientation = frame.orientation
    lacking = []
    if orientation.survey is None and not orientation.vertical:
        lacking.append(Attention("no survey", "It has no survey and is not said to be vertical, so no true dips."))
    elif orientation.lacks is not None:
        lacking.append(Attention("no true dips", f"True dips need {orientation.lacks}."))
    elif orientation.needs_north_rule(np.linspace(frame.top_m, frame.bottom_m, _DEPTHS_TRIED)).any():
        lacking.append(Attention("no true dips", "True dips need what north means across this deviated hole."))
    elif orientation.true_azimuth_north == AS_LOGGED:
        lacking.append(Attention("unknown north", "Nothing says whether its north is true, grid or magnetic."))
    if header.easting_m is None or header.northing_m is None:
        lacking.append(Attention("no collar", "Its collar has no easting and northing."))
    elif header.elevation_m is None:
        lacking.append(Attention("no collar", "Its collar has no elevation."))
    return lacking


def _flagged(placed: PlacedProject) -> list[Attention]:
    flags = placed.picks.flag[placed.picks.interpreted]
    counts = Counter(flags[flags != ""].tolist())
    if not counts:
        return []
    reasons = ", ".join(f"{flag} ({count:,})" for flag, count in counts.most_common())
    return [Attention("flagged dips", f"Some picks are flagged: {reasons}.")]


def _differing(differing: Sequence[Difference]) -> list[Attention]:
    """A layout is left out, since it changes with every track that is widened, and changes no result."""
    texts = [each.text for each in differing if each.part != "layout"]
    if not texts:
        return []
    more = [f"It differs from the campaign in {len(texts) - 1} more ways."] if len(texts) > 2 else texts[1:]
    return [Attention("differs", " ".join([texts[0], *more]))]
