"""Signing and amending the tolerance, with the rock in view and no score."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from dipline.geometry.sinusoid import amplitudes_m
from dipline.picks import Picks
from dipline.picks.placing import from_traces, traces_of
from dipline.plotting import colours
from dipline.plotting.tracks import highlights
from dipline.plotting.tracks.strokes import stroke
from dipline.scoring import Agreement, Tolerance, sign
from dipline.ui.dialogs.form import Form
from dipline.ui.panels.dials import Dials
from dipline.ui.settings import settings
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.tracks.overlay import kept_out_of_blind
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport
from dipline.ui.widgets import button, label, row

_ROCK_HEIGHT_PX = 300
_BLANK_WALL = QColor("#565c66")
_ASKING = "Name the tightest window within which you would call another pick of one feature correct."
_ILLUSTRATION = (
    "An illustration, not a feature of this well: a plane of 30° in a hole of this size. To judge on the rock, "
    "pick a feature or run the model first."
)
_KEY = "Dotted: the depth window. Yellow: the dip window."


class _Rock(ImageTrack):
    """A pick on its rock or, for an illustration, a trace on a blank wall."""

    def __init__(self, view_model: WellViewModel, viewport: Viewport) -> None:
        super().__init__(view_model, viewport)
        self.pick, self.tolerance = Picks.of(), view_model.score.tolerance
        self.is_illustration = not view_model.session.standing.any()
        self.setFixedHeight(_ROCK_HEIGHT_PX)
        viewport.set_height(_ROCK_HEIGHT_PX)

    def draw(self, painter: QPainter) -> None:
        if self.is_illustration:
            painter.fillRect(self.rect(), _BLANK_WALL)
        else:
            super().draw(painter)
        is_models = not (self.is_illustration or self.pick.unaided.all())
        with kept_out_of_blind(painter, self.view_model.session, self.transform, is_models):
            highlights.draw_tolerance(painter, self.transform, self.pick, self.tolerance)
            stroke(painter, self.transform.path(traces_of(self.pick), self.pick.arcs.tolist()), self.colour)

    @property
    def colour(self) -> QColor:
        """That of the pick's class. An illustration has none."""
        if self.is_illustration:
            return colours.SELECTED
        return QColor(self.view_model.session.pick_class(self.pick.class_name[0]).colour)


class SigningDialog(Form):
    def __init__(self, parent: QWidget, view_model: WellViewModel) -> None:
        self._view_model = view_model
        self._session = view_model.session
        self._agreement = self._session.agreement
        super().__init__(parent, "Amend the tolerance" if self._agreement else "Sign the tolerance", _ASKING)
        self.setMinimumWidth(600)
        self._examples, self._shown = _examples(view_model), -1
        self.rock = _Rock(view_model, Viewport(view_model.session.geometry, self))
        self.dials = Dials()
        self.dials.turned.connect(self._turn)
        self.dials.refused.connect(self.show_problem)
        self.caption = label(wrap=True)
        another = button("Another pick", self._next_example)
        self.rows.addRow(self.rock)
        self.rows.addRow(self.caption)
        self.rows.addRow(row(label(_KEY, quiet=True), another, grow=0))
        another.setVisible(len(self._examples) > 1)
        self.rows.addRow(self.dials)
        self.name = self.text_field("Your name", str(settings().value("signer", "")))
        self.note = self.text_field("Reason" if self._agreement else "Note")
        seen = "after" if self._session.document.record.scores_seen else "before"
        lasting = f"The agreement will record that it was signed {seen} scores were seen. Undo cannot remove it."
        self.rows.addRow(label(lasting, wrap=True, quiet=True))
        self._turn(view_model.score.tolerance)
        self._next_example()
        self.name.setFocus()

    def agreement(self) -> Agreement:
        session, name, note = self._session, self.name.text(), self.note.text()
        tolerance = replace(self.rock.tolerance, depth_m=self.dials.typed_depth_m())
        sign_or_amend = self._agreement.amend if self._agreement else sign
        scores_seen = session.document.record.scores_seen
        agreement = sign_or_amend(name, tolerance, session.geometry.floor_m, note, scores_seen=scores_seen)
        settings().setValue("signer", name)
        return agreement

    def _turn(self, tolerance: Tolerance) -> None:
        floor_m = self._session.geometry.floor_m
        self.rock.tolerance = tolerance
        self.dials.show_tolerance(tolerance, floor_m)
        self.show_problem("Below the sensor floor: this cannot be signed." if tolerance.is_below(floor_m) else "")
        self.rock.update()

    def _next_example(self) -> None:
        self._shown = (self._shown + 1) % len(self._examples)
        self.rock.pick = pick = self._examples[self._shown : self._shown + 1]
        viewport, geometry = self.rock.viewport, self._session.geometry
        height_m = max(
            2.6 * float(amplitudes_m(traces_of(pick))[0]) + 4 * self.rock.tolerance.depth_m, 40 * geometry.floor_m, 0.4
        )
        viewport.zoom_to(height_m / _ROCK_HEIGHT_PX)
        viewport.jump_to(pick.depth_m[0] - viewport.length_m / 2)
        whose = "Your pick" if pick.interpreted[0] else "The model's proposal"
        what = f"{whose} at {self._view_model.depth_text(pick.depth_m[0])}, {pick.class_name[0]}."
        self.caption.setText(_ILLUSTRATION if self.rock.is_illustration else what)
        self.rock.update()


def _examples(view_model: WellViewModel) -> Picks:
    """Picks from the selected one outward or, before there are any, a plane of 30° as an illustration."""
    session = view_model.session
    picks = session.rows[session.standing]
    if not len(picks):
        amplitude_m = session.geometry.hole.imaged_diameter_m / 2 * math.tan(math.radians(30))
        return from_traces(np.array([[view_model.viewport.centre_m, -amplitude_m, 0]]), session.geometry)
    near_m = view_model.viewport.centre_m if session.current_row is None else session.rows.depth_m[session.current_row]
    return picks[np.argsort(np.abs(picks.depth_m - near_m), kind="stable")]
