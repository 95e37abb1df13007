"""Proposing breakouts and induced fractures, giving them verdicts, and choosing a table to score them against."""

from functools import partial
from typing import Literal

from dipline.breakouts import KEEP_FROM, THRESHOLD, find_wall_features
from dipline.errors import DiplineError
from dipline.formats.tables import read_wall_features
from dipline.picks import Status, WallFeature
from dipline.progress import Progress
from dipline.session import feature_review
from dipline.session.review import Verdict
from dipline.ui.commands.files import TABLE_FILES
from dipline.ui.table_reading import read_asking
from dipline.ui.view_model import WellViewModel
from dipline.ui.wall_feature_panel import drawn_features, show_feature
from dipline.ui.well_view import WellView
from dipline.ui.widgets import choose_file

_TASK = "Finding breakouts"


def propose(well_view: WellView) -> None:
    """Run the detector on the image being worked on, and go to its first proposal."""
    view_model, session = well_view.view_model, well_view.session
    shown, image = view_model.image_in("picks"), session.image
    if shown is None:
        raise DiplineError("Finding breakouts needs the image. Wait for it to open, or locate the log.")
    if any(task.title == _TASK for task in view_model.tasks.shown):
        return

    def find(progress: Progress) -> tuple[WallFeature, ...]:
        return find_wall_features(shown.log, threshold=KEEP_FROM, progress=progress)

    def offer(proposals: tuple[WallFeature, ...]) -> None:
        if all(each.id != image.id for each in session.interpretation.images):
            return  # undo has taken the image away
        feature_review.add_feature_run(session, image, THRESHOLD, image.frame.logged_m, proposals)
        well_view.docks["Breakouts"].show()
        well_view.docks["Breakouts"].raise_()
        if _to_next_proposal(view_model, view_model.viewport.top_m):
            count = sum(feature.status == Status.PROPOSED for feature in session.feature_rows)
            view_model.say(
                f"{count:,} wall features to review: A accepts a pair, X rejects it, Delete rejects one side."
            )
        else:
            view_model.say("No new breakouts or induced fractures. B and I mark them by hand.")

    view_model.tasks.start(_TASK, find, offer)


def judge_feature(view_model: WellViewModel, verdict: Verdict) -> bool:
    """Judge the selected wall feature with the rest of its pair, and go on. Returns whether the key was meant for one.

    With nothing selected, and no plane left to review, it selects the first proposal.
    """
    session, viewport = view_model.session, view_model.viewport
    if (feature := session.selected_feature) is None:
        planes_first = len(session.selected) or (session.rows.status == Status.PROPOSED).any()
        return not planes_first and _to_next_proposal(view_model, viewport.top_m)
    if not viewport.gliding and not (feature.bottom_m > viewport.top_m and feature.top_m < viewport.bottom_m):
        show_feature(view_model, feature)  # no key changes what the user cannot see
        return True
    feature_review.judge_features(session, verdict, feature_review.zone_of(session, feature))
    if not _to_next_proposal(view_model, feature.top_m):
        session.select()
        view_model.say("Every proposed breakout and induced fracture has a verdict.")
    return True


def step_feature(view_model: WellViewModel, by: Literal[1, -1]) -> None:
    """Select the wall feature that follows or precedes the selected one."""
    session = view_model.session
    if feature_review.step_feature(session, by, drawn_features(view_model)):
        show_feature(view_model, session.selected_feature)
    else:
        view_model.say(f"That is the {'last' if by > 0 else 'first'} wall feature.")


def accept_all(view_model: WellViewModel) -> None:
    waiting = [feature for feature in view_model.session.feature_rows if feature.status == Status.PROPOSED]
    feature_review.judge_features(view_model.session, "accept", waiting)
    view_model.say(f"{len(waiting):,} wall features accepted.")


def choose_reference(well_view: WellView) -> None:
    """Read a table to score the proposals against. It does not enter the interpretation."""
    if (path := choose_file(well_view, "Score breakouts against a table", TABLE_FILES)) is None:
        return

    def use(table: tuple[tuple[WallFeature, ...], tuple[str, ...]]) -> None:
        features, notes = table
        if not features:
            raise DiplineError(" ".join([f"{path.name} has no breakouts or induced fractures.", *notes]))
        feature_review.use_feature_reference(well_view.session, path.name, features)
        well_view.notice("notes", " ".join(notes))

    well_view.imported.append(path)
    read = partial(read_wall_features, onto=well_view.session.geometry.orientation)
    read_asking(well_view, well_view.view_model.tasks, path, "marks", read, use)


def _to_next_proposal(view_model: WellViewModel, from_m: float) -> bool:
    session = view_model.session
    found = feature_review.select_next_proposal(session, from_m, view_model.review.order == "least certain")
    if found:
        show_feature(view_model, session.selected_feature)
    return found
