"""`dipline.score` and `dipline.score_campaign`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dipline import scoring
from dipline.api.image_names import ImageName
from dipline.api.projects import OpenedProject, placed_project
from dipline.arguments import check_depth_range, checked, refuse_value
from dipline.campaign.folder import Campaign, open_campaign
from dipline.campaign.scores import CampaignScore, CampaignScorer
from dipline.errors import DiplineError
from dipline.evaluation import external_picks
from dipline.formats.tables import PickTable
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.option_names import option
from dipline.picks import Picks
from dipline.picks.placing import without_high_side_azimuths
from dipline.progress import Progress, no_progress
from dipline.scoring import Score, Tolerance
from dipline.well import PlacedProject


@checked()
def score(
    picks: Picks | PickTable | OpenedProject,
    reference: Picks | PickTable | OpenedProject,
    tolerance: Tolerance | Sequence[Tolerance] | None = None,
    *,
    angles: Literal["apparent", "true"] | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    spans: Any = None,
    blind: bool = False,
    progress: Progress = no_progress,
) -> Score:
    """How well picks match a reference: counts, F1 and its chance level, and errors in metres and degrees.

    The result has one entry in `.rules` for each tolerance. The default is 3 cm; 5 cm; and 5 cm with 3° and 15°.
    `angles` says what a table's unstated angles are. Rejected and thinned rows never count, nor do rows outside
    `from_m` to `to_m` or outside `spans`, which are [top_m, bottom_m] rows.

    Either side may be a project. Then only its reviewed depths count, as in the command `dipline score`.
    With `blind`, picks are scored against a project's finished blind intervals instead.
    Picks from alpha and beta angles are turned to the image that the other side was picked on.

    >>> result = score(Picks.of([10.025, 10.065, 11.0]), Picks.of([10.0, 10.04]), Tolerance(depth_m=0.03))
    >>> result.rules[0].counts
    Counts(tp=2, fp=1, fn=0)
    """
    check_depth_range(from_m, to_m)
    spans_m = None if spans is None else _spans_m(spans)
    if blind and (isinstance(picks, OpenedProject) or not isinstance(reference, OpenedProject)):
        raise DiplineError(f"{option('blind', True)} scores a table of picks against a project.")
    if isinstance(picks, OpenedProject):
        placed = placed_project(picks)
        truth = placed_project(reference) if isinstance(reference, OpenedProject) else _table_on(placed, reference)
        counted, notes = external_picks.compare_project_to_reference(placed, truth, from_m, to_m)
    elif isinstance(reference, OpenedProject):
        placed = placed_project(reference)
        candidates = _table_on(placed, picks)
        counted, notes = external_picks.compare_picks_to_project(candidates, placed, blind, option("blind", True))
    else:
        picks, reference = (side.picks if isinstance(side, PickTable) else side for side in (picks, reference))
        picks, reference = _beside(picks, reference), _beside(reference, picks)
        return scoring.score(
            picks, reference, tolerance, angles=angles, from_m=from_m, to_m=to_m, spans=spans_m, progress=progress
        )
    result = scoring.score(
        counted.candidates.picks,
        counted.truth_and_thinned,
        tolerance,
        angles=angles,
        from_m=from_m,
        to_m=to_m,
        spans=counted.allowed_m if spans_m is None else intervals.intersect(counted.allowed_m, spans_m),
        progress=progress,
    )
    return replace(result, notes=(*notes, *result.notes))


@checked()
def score_campaign(
    campaign: Campaign | str | Path, tolerance: Tolerance | None = None, *, progress: Progress = no_progress
) -> CampaignScore:
    """Model against interpreter in each of a campaign's `.holes`, and `.pooled("blind")` or `.pooled("assisted")`.

    The hit rule is the campaign's signed tolerance unless one is given, or else 5 cm with 3° and 15°.

    >>> Path("no holes yet").mkdir()
    >>> score = score_campaign("no holes yet")
    >>> score.tolerance.label, score.standing, score.pooled("blind")
    ('5 cm, 3°, 15°', 'not signed', None)
    """
    campaign = campaign if isinstance(campaign, Campaign) else open_campaign(campaign)
    scorer = CampaignScorer(campaign)
    return scorer.score_in_force(progress) if tolerance is None else scorer.scores({tolerance: "as given"}, progress)[0]


def _table_on(placed: PlacedProject, table: Picks | PickTable) -> Picks:
    """A table's picks, with their angles as the project's picked image shows them."""
    picks = table if isinstance(table, Picks) else table.picks
    orientation = placed.project.picked_image.frame.orientation
    return external_picks.on_picked_image(without_high_side_azimuths(picks, orientation), placed)


def _beside(picks: Picks, other: Picks) -> Picks:
    """Picks from alpha and beta, on the image of others that know theirs, as those from `pick` do."""
    image = next((name for name in other.image if isinstance(name, ImageName)), None)
    return picks if image is None else without_high_side_azimuths(picks, image.geometry.orientation)


def _spans_m(spans: Any) -> Floats:
    wanted = "[top_m, bottom_m] rows, each with its top above its bottom"
    try:
        rows_m = np.asarray(spans, float)
    except (TypeError, ValueError):
        refuse_value("spans", spans, wanted)
    if rows_m.size and (rows_m.shape[-1:] != (2,) or not (rows_m[..., 0] <= rows_m[..., 1]).all()):
        refuse_value("spans", spans, wanted)
    return intervals.union(rows_m)
