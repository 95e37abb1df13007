"""Proposing, saving and removing fracture sets and dip zones. Each change is one step of undo."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.planes import pole
from dipline.picks.groupings import DipZone, FractureSet
from dipline.session.session import Session
from dipline.structure.clusters import Cluster
from dipline.structure.new_sets import check_room_for_set, set_round, with_clusters
from dipline.structure.zones import fitted_zone, with_zone


def add_clusters_as_sets(session: Session, clusters: Sequence[Cluster]) -> int:
    """Add a set for each cluster that no set covers yet, while there is room. Returns how many were added."""
    known = session.interpretation.sets
    sets = with_clusters(known, clusters)
    if sets != known:
        session.do(session.interpretation.changing("Suggest fracture sets", sets=sets))
    return len(sets) - len(known)


def set_round_selection(session: Session) -> FractureSet:
    """A new, unsaved set whose cone just holds the selected fractures."""
    check_room_for_set(session.interpretation.sets)
    picks = session.selection
    fractures = picks[(picks.group == "fracture") & np.isfinite(picks.true_dip_deg)]
    if not len(fractures):
        raise DiplineError("Select some fractures first: draw round their poles, or choose them in the table.")
    return set_round(session.interpretation.sets, pole(*fractures.angles("true")))


def save_set(session: Session, old: FractureSet, new: FractureSet) -> None:
    """Put `new` in place of `old`, or add it if `old` was never saved."""
    interpretation = session.interpretation
    if old not in interpretation.sets:
        session.do(interpretation.changing("Add a set", sets=(*interpretation.sets, new)))
    elif new != old:
        sets = tuple(new if each == old else each for each in interpretation.sets)
        session.do(interpretation.changing("Change a set", sets=sets))


def suggested_zone_span_m(session: Session, working_span_m: tuple[float, float]) -> tuple[float, float]:
    """The depths of several selected picks if no range is selected, else `working_span_m`, out to whole millimetres."""
    top_m, bottom_m = working_span_m
    depths_m = session.selection.depth_m
    if session.selected_span_m is None and len(depths_m) > 1:
        top_m, bottom_m = depths_m.min(), depths_m.max()
    return float(np.floor(top_m * 1000) / 1000), float(np.ceil(bottom_m * 1000) / 1000)


def check_zone_span(session: Session, top_m: float, bottom_m: float) -> None:
    if bottom_m <= top_m:
        raise DiplineError("The bottom must lie below the top.")
    if bottom_m < session.geometry.top_m or top_m > session.geometry.bottom_m:
        raise DiplineError("These depths lie outside the log.")


def zone_of_mean_dip(session: Session, top_m: float, bottom_m: float) -> DipZone:
    """A zone with the mean dip of its beds, to a tenth of a degree."""
    zone = fitted_zone(session.placed.picks, top_m, bottom_m, session.classes)
    return replace(zone, dip_deg=round(zone.dip_deg, 1), azimuth_deg=round(zone.azimuth_deg, 1) % 360)


def save_zone(session: Session, old: DipZone | None, new: DipZone) -> None:
    """Add a zone, in place of `old` if there is one. The other zones give way to it."""
    if new != old:
        others = [zone for zone in session.interpretation.zones if zone != old]
        label = "Add a zone" if old is None else "Change a zone"
        session.do(session.interpretation.changing(label, zones=with_zone(others, new)))


def remove_grouping(session: Session, grouping: FractureSet | DipZone) -> None:
    interpretation = session.interpretation
    if isinstance(grouping, FractureSet):
        sets = tuple(each for each in interpretation.sets if each != grouping)
        session.do(interpretation.changing("Remove a set", sets=sets))
    else:
        zones = tuple(each for each in interpretation.zones if each != grouping)
        session.do(interpretation.changing("Remove a zone", zones=zones))
