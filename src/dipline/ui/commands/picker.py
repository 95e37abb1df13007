"""Running the model, and the questions that come before a run."""

import numpy as np
from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.session import blind
from dipline.session.session import Session
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask


def run_model(well_view: WellView) -> None:
    """Start the model, or stop it if it is running."""
    view_model, model_run = well_view.view_model, well_view.model_run
    if model_run.running:
        model_run.stop()
    elif view_model.image_in("picks") is None:
        raise DiplineError("The model needs the image. Wait for it to open, or locate the log.")
    elif _may_replace_proposals(well_view, view_model.session) and offer_blind(well_view, view_model):
        model_run.start()


def _may_replace_proposals(parent: QWidget, session: Session) -> bool:
    """Whether to go on. A run on another image replaces the proposals that are waiting, so the user is asked."""
    runs, waiting = session.proposals.runs, len(session.placed.undecided)
    if not runs or not waiting or runs[-1].image_id == session.image.id:
        return True
    earlier = session.placed.frames[runs[-1].image_id]
    question = f"Picking {session.image.label} replaces the {waiting:,} unjudged proposals from {earlier.label}."
    return ask(parent, question, "Replace them") is not None


def offer_blind(parent: QWidget, view_model: WellViewModel, cancel: str | None = "Cancel") -> bool:
    """Offer to reserve blind intervals, once, before any proposal is shown. Returns False if the user cancels."""
    session = view_model.session
    first_data_m = session.geometry.top_m
    if image := view_model.image_in("picks"):
        first_data_m = max(image.log.geometry.depth_at(image.renderer.first_data_row), first_data_m)
    spans_m = blind.suggest(session, first_data_m, np.random.default_rng())
    if view_model.display.blind_offered or len(session.placed.blind_m) or not len(spans_m):
        return True
    question = (
        "Reserve blind intervals first?\n\nA score on proposals that you have seen flatters the model. In "
        f"{view_model.depth_text(intervals.length_m(spans_m), 1)} of this log, drawn at random, they "
        "would stay hidden until you have picked by hand. Depths cannot become blind later."
    )
    answer = ask(parent, question, "Show all proposals", "Reserve blind intervals", cancel=cancel)
    if answer is None:
        return False
    if answer == "Reserve blind intervals":
        blind.reserve(session, spans_m)
    view_model.change_display(blind_offered=True)
    return True
