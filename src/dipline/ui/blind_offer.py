"""The bar over the log that offers blind intervals, before proposals or a reference come into view."""

from collections.abc import Callable
from functools import partial

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.session import blind
from dipline.ui.view_model import WellViewModel

_PROPOSALS, _REFERENCE = "proposals", "reference picks"


class BlindOffer:
    """`notice` shows or takes down a bar, as `WellView.notice` does. The log can be looked at while the offer waits."""

    def __init__(self, view_model: WellViewModel, notice: Callable[..., None]) -> None:
        self._view_model, self._session, self._notice = view_model, view_model.session, notice
        self._waiting: dict[str, Callable[[], object]] = {}

    def before_run(self, start: Callable[[], object]) -> None:
        """Start the model once the offer is answered. Asking a second time declines it."""
        if _PROPOSALS in self._waiting:
            self.go_on()
        else:
            self._offer(_PROPOSALS, start)

    def before_withheld_proposals(self) -> None:
        """Show the proposals of a project that has never been on screen, once the offer is answered."""
        if self._session.placed.is_withheld:
            self._offer(_PROPOSALS, partial(blind.withhold, self._session, False))

    def before_reference(self, covered_m: Floats, add: Callable[[], object]) -> None:
        """Add a reference once the offer is answered, or at once if its depths cannot become blind anyway."""
        if blind.would_end_chance(self._session, covered_m):
            self._offer(_REFERENCE, add)
        else:
            add()

    def go_on(self) -> None:
        """Decline the offer, and do what is waiting."""
        self._answer(reserve=False)

    def _is_due(self) -> bool:
        is_settled = self._view_model.display.blind_offered or len(self._session.placed.blind_m) > 0
        return not is_settled and len(self._drawn_spans_m()) > 0

    def _drawn_spans_m(self) -> Floats:
        first_data_m = self._session.geometry.top_m
        if image := self._view_model.image_in("picks"):
            first_data_m = max(image.log.geometry.depth_at(image.renderer.first_data_row), first_data_m)
        return blind.suggest(self._session, first_data_m, np.random.default_rng())

    def _offer(self, what: str, then: Callable[[], object]) -> None:
        if not self._waiting and not self._is_due():
            then()
            return
        self._waiting[what] = then
        shown = " and ".join(self._waiting)
        length = self._view_model.depth_text(intervals.length_m(self._drawn_spans_m()), 1)
        text = (
            f"Reserve blind intervals first? In {length} of this log, drawn at random, the {shown} would stay hidden "
            "until you have picked by hand, which gives a fair score. Depths cannot become blind later."
        )
        buttons: dict[str, Callable[[], object]] = {
            "Reserve blind intervals": partial(self._answer, reserve=True),
            f"Show all {shown}" if len(self._waiting) == 1 else "Show all": self.go_on,
        }
        if not self._session.placed.is_withheld:
            buttons["Cancel"] = self._close
        self._notice("blind", text, **buttons)

    def _answer(self, reserve: bool) -> None:
        spans_m = self._drawn_spans_m()
        waiting = self._close()
        if reserve:
            blind.reserve(self._session, spans_m)
        if _PROPOSALS in waiting:
            self._view_model.change_display(blind_offered=True)
        for then in waiting.values():
            try:
                then()
            except DiplineError as error:
                self._view_model.tasks.failed.emit(str(error))
        if reserve:
            self._view_model.say("Blind intervals are reserved. F goes to each, and finishes it once you have picked.")

    def _close(self) -> dict[str, Callable[[], object]]:
        """Take the bar down, and return what was waiting for it."""
        waiting, self._waiting = self._waiting, {}
        self._notice("blind", "")
        return waiting
