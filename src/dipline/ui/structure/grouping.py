"""The forms and commands for fracture sets and dip zones."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from dipline.picks import Picks
from dipline.picks.groupings import DipZone, FractureSet
from dipline.session import groupings
from dipline.session.session import Session
from dipline.structure.clusters import Cluster, suggest_clusters
from dipline.structure.new_sets import check_room_for_set, check_set_name
from dipline.ui.dialogs.form import Form, typed_angle_deg
from dipline.ui.view_model import WellViewModel
from dipline.units import parse_length_m


def suggest_sets(view_model: WellViewModel, fractures: Picks) -> None:
    """Look for clusters in the background, and add those that no set covers yet."""

    def add(clusters: list[Cluster]) -> None:
        if added := groupings.add_clusters_as_sets(view_model.session, clusters):
            noun = "set" if added == 1 else "sets"
            view_model.say(f"Added {added} {noun}. Double-click one to name it.")
        else:
            subject = "No further cluster" if clusters else "No cluster"
            view_model.say(f"{subject} stands out among {len(fractures):,} fractures.")

    check_room_for_set(view_model.session.interpretation.sets)
    view_model.tasks.start("Looking for fracture sets", lambda progress: suggest_clusters(fractures, progress), add)


def edit_set(parent: QWidget, session: Session, old: FractureSet) -> None:
    """Show a set in a form and save it. `old` may be one that is not saved yet."""
    if (new := set_from_form(parent, session.interpretation.sets, old)) is not None:
        groupings.save_set(session, old, new)


def set_from_form(parent: QWidget, sets: Sequence[FractureSet], old: FractureSet) -> FractureSet | None:
    """The set as the user changes it in a form, or None if they cancel. Its name differs from the other `sets`."""
    form = Form(parent, "Fracture set", "A fracture joins the nearest set whose cone holds its pole. Angles are true.")
    name = form.text_field("Name", old.name)
    dip = form.text_field("Dip, °", f"{old.dip_deg:g}")
    azimuth = form.text_field("Dip azimuth, °", f"{old.azimuth_deg:g}")
    cone = form.text_field("Cone half-angle, °", f"{old.cone_deg:g}")

    def read() -> FractureSet:
        new_name = " ".join(name.text().split())
        check_set_name(sets, new_name, old)
        dip_deg = typed_angle_deg(dip, "dip", 0, 90)
        azimuth_deg = typed_angle_deg(azimuth, "dip azimuth", 0, 360) % 360
        return FractureSet(new_name, old.colour, dip_deg, azimuth_deg, typed_angle_deg(cone, "cone", 1, 90))

    return form.run("Save", read)


def edit_zone(parent: QWidget, session: Session, span_m: tuple[float, float], old: DipZone | None = None) -> None:
    """Show a zone over `span_m` in a form and save it, in place of `old` if there is one."""
    unit = session.geometry.depth_unit
    advice = "Leave both angles empty to take the mean of the zone's beds. Other zones give way to this one."
    form = Form(parent, "Zone of structural dip", advice)
    top = form.length_field("Top", span_m[0], unit)
    bottom = form.length_field("Bottom", span_m[1], unit)
    dip = form.text_field("True dip, °", f"{old.dip_deg:g}" if old else "")
    azimuth = form.text_field("Dip azimuth, °", f"{old.azimuth_deg:g}" if old else "")
    for field in (dip, azimuth):
        field.setPlaceholderText("mean of the beds")

    def read() -> DipZone:
        top_m, bottom_m = parse_length_m(top.text(), unit), parse_length_m(bottom.text(), unit)
        groupings.check_zone_span(session, top_m, bottom_m)
        if not dip.text().strip() and not azimuth.text().strip():
            return groupings.zone_of_mean_dip(session, top_m, bottom_m)
        dip_deg = typed_angle_deg(dip, "dip", 0, 90)
        azimuth_deg = typed_angle_deg(azimuth, "dip azimuth", 0, 360) % 360
        return DipZone(top_m, bottom_m, dip_deg, azimuth_deg)

    if (new := form.run("Save", read)) is not None:
        groupings.save_zone(session, old, new)
