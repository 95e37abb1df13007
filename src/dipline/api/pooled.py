"""Fracture sets across the holes of a campaign."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dipline.arguments import checked, refuse_value
from dipline.campaign.folder import Campaign, open_campaign
from dipline.picks.groupings import FractureSet
from dipline.progress import Progress, no_progress
from dipline.structure.new_sets import with_clusters
from dipline.structure.pooled.norths import NorthChoice
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.pooled.selection import PooledSelection
from dipline.structure.pooled.sets import PooledSet, sets_across_holes, sets_by_hole, suggest_pooled_clusters


@dataclass(frozen=True)
class CampaignSets:
    """`sets` are those of all the holes together, and `by_hole` has each again in each hole.

    Azimuths count from `north`. `cautions` name the holes and count the picks that were left out or turned.
    """

    sets: list[PooledSet]
    by_hole: list[PooledSet]
    north: str
    cautions: list[str]


@checked()
def pooled_sets(
    campaign: Campaign | str | Path,
    sets: Sequence[FractureSet] | None = None,
    *,
    wells: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
    north: str | None = None,
    turns_deg: Mapping[str, float] | None = None,
    progress: Progress = no_progress,
) -> CampaignSets:
    """The orientation and true spacing of each fracture set, with their errors, corrected for sampling bias.

    The sets are the campaign's unless they are given, or else are suggested. `wells` and `classes` choose by name.
    `turns_deg` says how far east of `north` other norths lie. A hole that is left out, turned, or pooled
    without a stated north raises a warning.

    >>> from dipline import resources
    >>> from dipline.cli import main
    >>> Path("site").mkdir()
    >>> main(["pick", str(resources.EXAMPLE_LOG), "--to", "1501m", "-o", "site/first.dipline"])
    0
    >>> joints = FractureSet("Joints", "#56b4e9", dip_deg=80, azimuth_deg=40, cone_deg=25)
    >>> [(each.fracture_set.name, each.count) for each in pooled_sets("site", [joints]).sets]
    [('Joints', 0)]
    """
    campaign = campaign if isinstance(campaign, Campaign) else open_campaign(campaign)
    shared, every_well = campaign.shared, campaign.wells(progress=progress)
    choice = shared.north if north is None else NorthChoice(north)
    if turns_deg is not None:
        choice = NorthChoice(choice.north, turns_deg)
    pool = PooledPlanes.of(every_well, choice)
    norths = ["true", "grid", "magnetic", "as logged", *pool.north.holes_by_north]
    _check_names("north", None if north is None else [north], norths)
    _check_names("turns_deg", None if turns_deg is None else list(turns_deg), norths)
    _check_names("wells", wells, [well.name for well in every_well])
    _check_names("classes", classes, [each.name for each in pool.classes])
    indices = frozenset(index for index, well in enumerate(every_well) if wells is None or well.name in wells)
    selection = PooledSelection(pool, indices, None if classes is None else frozenset(classes))
    if sets is None:
        sets = shared.sets or with_clusters((), suggest_pooled_clusters(selection))
    for sentence in selection.hole_cautions:
        warnings.warn(sentence, stacklevel=3)
    pooled, by_hole = sets_across_holes(selection, sets), sets_by_hole(selection, sets)
    return CampaignSets(pooled, by_hole, pool.north.north, selection.cautions)


def _check_names(keyword: str, names: Sequence[str] | None, known: Sequence[str]) -> None:
    if isinstance(names, str):
        refuse_value(keyword, names, "a list")
    for name in names or ():
        if name not in known:
            refuse_value(keyword, name, f"among {', '.join(map(repr, dict.fromkeys(known)))}")
