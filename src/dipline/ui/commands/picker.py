"""Running the model, and the questions that come before a run."""

from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError
from dipline.session.session import Session
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask


def run_model(well_view: WellView) -> None:
    """Start the model, or stop it if it is running."""
    view_model, model_run = well_view.view_model, well_view.model_run
    if model_run.running:
        model_run.stop()
    elif view_model.image_in("picks") is None:
        raise DiplineError("The model needs the image. Wait for it to open, or locate the log.")
    elif _may_replace_proposals(well_view, view_model.session):
        well_view.blind_offer.before_run(model_run.start)


def _may_replace_proposals(parent: QWidget, session: Session) -> bool:
    """Whether to go on. A run on another image replaces the proposals that are waiting, so the user is asked."""
    runs, waiting = session.proposals.runs, len(session.placed.undecided)
    if not runs or not waiting or runs[-1].image_id == session.image.id:
        return True
    earlier = session.placed.frames[runs[-1].image_id]
    question = f"Picking {session.image.label} replaces the {waiting:,} unjudged proposals from {earlier.label}."
    return ask(parent, question, "Replace them") is not None
