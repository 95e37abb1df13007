"""Making, changing and removing fracture sets and dip zones. Each change is one step of undo."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from dipline.errors import DiplineError
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.picks import Picks
from dipline.picks.groupings import DipZone, FractureSet
from dipline.structure import mean_plane
from dipline.structure.clusters import Cluster, suggest_clusters
from dipline.structure.zones import fitted_zone, with_zone
from dipline.ui.dialogs.form import Form
from dipline.ui.view_model import WellViewModel
from dipline.units import parse_length_m

SET_COLOURS = ("#56b4e9", "#d55e00", "#cc79a7", "#009e73", "#e69f00", "#0072b2", "#f0e442", "#a58bd6")
_NARROWEST_CONE_DEG = 5.0


def suggest_sets(view_model: WellViewModel, fractures: Picks) -> None:
    """Add the clusters that no set covers yet. Sets that the user has named stay as they are."""

    def add(clusters: list[Cluster]) -> None:
        work = view_model.session.interpretation
        fresh = [cluster for cluster in clusters if not any(_covers(known, cluster) for known in work.sets)]
        sets = work.sets
        for cluster in fresh[: len(SET_COLOURS) - len(sets)]:
            sets = (*sets, _next_set(sets, cluster))
        if added := len(sets) - len(work.sets):
            view_model.session.do(work.changing("Suggest fracture sets", sets=sets))
            view_model.say(f"Added {added} set{'s' * (added > 1)}. Double-click one to name it.")
        else:
            view_model.say(f"No {'further ' * bool(clusters)}cluster stands out among {len(fractures):,} fractures.")

    _check_room(view_model)
    view_model.tasks.start("Looking for fracture sets", lambda progress: suggest_clusters(fractures, progress), add)


def add_set(parent: QWidget, view_model: WellViewModel) -> None:
    """The form starts from the cone that just holds the selected fractures."""
    _check_room(view_model)
    picks = view_model.session.selection
    dip_deg, azimuth_deg = picks[(picks.group == "fracture") & np.isfinite(picks.true_dip_deg)].angles("true")
    if not len(dip_deg):
        raise DiplineError("Select some fractures first: draw round their poles, or choose them in the table.")
    mean = mean_plane(dip_deg, azimuth_deg)
    reach_deg = float(np.ceil(pole_angle_deg(pole(dip_deg, azimuth_deg), pole(*mean)).max() + 0.1))
    cluster = Cluster(*mean, min(max(reach_deg, _NARROWEST_CONE_DEG), 90.0))
    edit_set(parent, view_model, _next_set(view_model.session.interpretation.sets, cluster))


def edit_set(parent: QWidget, view_model: WellViewModel, old: FractureSet) -> None:
    form = Form(parent, "Fracture set", "A fracture joins the nearest set whose cone holds its pole. Angles are true.")
    name = form.text_field("Name", old.name)
    dip, azimuth = (
        form.text_field("Dip, °", f"{old.dip_deg:g}"),
        form.text_field("Dip azimuth, °", f"{old.azimuth_deg:g}"),
    )
    cone = form.text_field("Cone half-angle, °", f"{old.cone_deg:g}")

    def read() -> FractureSet:
        text = " ".join(name.text().split())
        if text.casefold() in {
            "",
            *(other.name.casefold() for other in view_model.session.interpretation.sets if other != old),
        }:
            raise DiplineError("Each set needs a name of its own.")
        plane = _angle_deg(dip, "dip", 0, 90), _angle_deg(azimuth, "dip azimuth", 0, 360) % 360
        return FractureSet(text, old.colour, *plane, _angle_deg(cone, "cone", 1, 90))

    if (new := form.run("Save", read)) is not None:
        work = view_model.session.interpretation
        sets = tuple(new if one == old else one for one in work.sets) if old in work.sets else (*work.sets, new)
        if sets != work.sets:
            view_model.session.do(work.changing("Change a set" if old in work.sets else "Add a set", sets=sets))


def add_zone(parent: QWidget, view_model: WellViewModel) -> None:
    """The form starts from the selected range, else the depths of the selected picks, else the view."""
    depth_m = view_model.session.selection.depth_m
    top_m, bottom_m = view_model.working_span_m
    if view_model.session.selected_span_m is None and len(depth_m) > 1:
        top_m, bottom_m = depth_m.min(), depth_m.max()
    _zone_form(parent, view_model, float(np.floor(top_m * 1000) / 1000), float(np.ceil(bottom_m * 1000) / 1000), None)


def edit_zone(parent: QWidget, view_model: WellViewModel, old: DipZone) -> None:
    _zone_form(parent, view_model, old.top_m, old.bottom_m, old)


def remove(view_model: WellViewModel, grouping: FractureSet | DipZone) -> None:
    work, kind = view_model.session.interpretation, "set" if isinstance(grouping, FractureSet) else "zone"
    kept = tuple(one for one in getattr(work, f"{kind}s") if one != grouping)
    view_model.session.do(work.changing(f"Remove a {kind}", **{f"{kind}s": kept}))


def _zone_form(parent: QWidget, view_model: WellViewModel, top_m: float, bottom_m: float, old: DipZone | None) -> None:
    unit = view_model.session.geometry.depth_unit
    advice = "Leave both angles empty to take the mean of the zone's beds. Other zones give way to this one."
    form = Form(parent, "Zone of structural dip", advice)
    top, bottom = form.length_field("Top", top_m, unit), form.length_field("Bottom", bottom_m, unit)
    dip = form.text_field("True dip, °", f"{old.dip_deg:g}" if old else "")
    azimuth = form.text_field("Dip azimuth, °", f"{old.azimuth_deg:g}" if old else "")
    for field in (dip, azimuth):
        field.setPlaceholderText("mean of the beds")

    def read() -> DipZone:
        span_m = parse_length_m(top.text(), unit), parse_length_m(bottom.text(), unit)
        if span_m[1] <= span_m[0]:
            raise DiplineError("The bottom must lie below the top.")
        if span_m[1] < view_model.session.geometry.top_m or span_m[0] > view_model.session.geometry.bottom_m:
            raise DiplineError("These depths lie outside the log.")
        if dip.text().strip() or azimuth.text().strip():
            return DipZone(*span_m, _angle_deg(dip, "dip", 0, 90), _angle_deg(azimuth, "dip azimuth", 0, 360) % 360)
        zone = fitted_zone(view_model.session.placed.picks, *span_m)
        return replace(zone, dip_deg=round(zone.dip_deg, 1), azimuth_deg=round(zone.azimuth_deg, 1) % 360)

    if (new := form.run("Save", read)) is not None and new != old:
        work = view_model.session.interpretation
        zones = with_zone([zone for zone in work.zones if zone != old], new)
        view_model.session.do(work.changing("Change a zone" if old else "Add a zone", zones=zones))


def _angle_deg(field: QLineEdit, name: str, least: int, most: int) -> float:
    try:
        angle_deg = float(field.text().strip().removesuffix("°").replace(",", "."))
    except ValueError:
        angle_deg = np.nan
    if not least <= angle_deg <= most:
        raise DiplineError(f"The {name} must be a number from {least} to {most}.")
    return angle_deg


def _check_room(view_model: WellViewModel) -> None:
    if len(view_model.session.interpretation.sets) >= len(SET_COLOURS):
        raise DiplineError(f"A project holds up to {len(SET_COLOURS)} sets. Remove one first.")


def _covers(known: FractureSet, cluster: Cluster) -> bool:
    apart_deg = pole_angle_deg(pole(known.dip_deg, known.azimuth_deg), pole(cluster.dip_deg, cluster.azimuth_deg))
    return bool(apart_deg <= known.cone_deg)


def _next_set(sets: Sequence[FractureSet], cluster: Cluster) -> FractureSet:
    names, colours = {one.name.casefold() for one in sets}, {one.colour for one in sets}
    name = next(f"Set {number}" for number in count(1) if f"set {number}" not in names)
    colour = next(colour for colour in SET_COLOURS if colour not in colours)
    return FractureSet(name, colour, round(cluster.dip_deg, 1), round(cluster.azimuth_deg, 1) % 360, cluster.cone_deg)
