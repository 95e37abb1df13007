"""The tool that previews the plane under the pointer, and takes it with a click."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting import colours
from dipline.plotting.tracks.strokes import stroke
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.drawing import WallPoint, trace_through, usable_at
from dipline.session.one_click import (
    ClickedPick,
    FoundPlanes,
    PlaneOffer,
    PlaneRequest,
    closed_to_model_m,
    offer_of_picked,
    offers_of,
)
from dipline.ui.plane_search import PlaneSearch
from dipline.ui.tracks.overlay import kept_out_of_blind
from dipline.ui.tracks.tools import MouseTool
from dipline.ui.view_model import WellViewModel

# Within this of a point or a trace, the pointer is on it. A hand is no steadier.
_ON_PX = 4.0
_ON_TRACE_PX = 2.5


@dataclass(eq=False)
class _Preview:
    """What a click at `point` would do: take `offers[index]`, as a new pick or in place of `refines`."""

    point: WallPoint
    image_id: int
    offers: list[PlaneOffer]
    refines: ClickedPick | None
    made_from: object
    index: int = 0


class OneClickTool(MouseTool):
    hint = "Click a feature to pick it. Z gives another plane; Shift+click adds a point to the last pick. Esc stops."

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._search = PlaneSearch(view_model)
        self._preview: _Preview | None = None
        self._clicked: ClickedPick | None = None
        self._adding = False
        if (image := view_model.image_in("picks")) is not None:
            self._search.prepare_view(image.log)

    @property
    def offer(self) -> PlaneOffer | None:
        """The plane that is previewed."""
        preview = self._valid_preview()
        return preview.offers[preview.index] if preview is not None and preview.offers else None

    @property
    def unfinished(self) -> bool:
        """While a click is being searched, a class key is meant for its pick, and not for the one before."""
        return self._search.has_click

    def note_pointer(self, transform: TrackTransform, point: QPointF) -> None:
        super().note_pointer(transform, point)
        if self.pressed is not None or self.pointer is None:
            return
        self._adding = bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)
        if (image := self.view_model.images.get(transform.image_id)) is not None:
            self._search.prepare_view(image.log)
        if self._valid_preview() is None and not self._is_at_last_click(transform, self.pointer):
            self._look(transform, self.pointer, take=False)

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        self._adding = adding
        return True

    def release(self, transform: TrackTransform) -> None:
        if self.dragging:
            self.view_model.say("A drag makes no pick. Esc puts this tool down, to move a pick or select a range.")
        elif self.pressed is not None and not self._is_at_last_click(transform, self.pressed):
            if (preview := self._valid_preview()) is not None:
                self._take(preview, self.pressed)
            else:
                self._look(transform, self.pressed, take=True)

    def finish(self, transform: TrackTransform) -> None:
        """The next click starts a new pick, wherever it is."""
        self._clicked = self._preview = None

    def next_plane(self) -> None:
        """Preview the next plane under the pointer, or else lay the last pick along its next one."""
        preview, clicked = self._valid_preview(), self._open_pick()
        if preview is not None and len(preview.offers) > 1:
            preview.index = (preview.index + 1) % len(preview.offers)
        elif preview is None and clicked is not None and len(clicked.alternatives) > 1:
            index = (clicked.alternatives.index(clicked.offer) + 1) % len(clicked.alternatives)
            clicked.move_to(clicked.alternatives[index])
            self.view_model.say(f"Plane {index + 1} of {len(clicked.alternatives)}{_doubt(clicked.offer)}.")
        else:
            self.view_model.say("No other plane stands out here. Shift+click another point on the feature.")
        self.view_model.tool_moved.emit()

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (clicked := self._open_pick()) is not None and clicked.image.id == transform.image_id:
            self._draw_points(painter, transform, clicked.points)
        preview, offer = self._valid_preview(), self.offer
        if preview is None or offer is None or preview.image_id != transform.image_id:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # White dashes run in the class's colour, so that a preview is taken for neither a pick nor a proposal.
        path = transform.path(offer.trace[None], [offer.seen])
        with kept_out_of_blind(painter, self.session, transform, offer.model_aided):
            stroke(painter, path, QColor(offer.pick_class.colour))
            stroke(painter, path, colours.SELECTED, (3, 3))
        name = self._image(transform).class_name(offer.pick_class.name) + _doubt(offer)
        self._draw_caption(
            painter, transform, offer.trace, name, self._angles_text(transform, offer.trace), _advice(preview)
        )

    def _open_pick(self) -> ClickedPick | None:
        return self._clicked if self._clicked is not None and self._clicked.is_open else None

    def _state(self) -> object:
        """All that a preview was worked out from, besides the place."""
        session = self.session
        return session.interpretation, session.proposals, self.view_model.review.pen, self._open_pick()

    def _valid_preview(self) -> _Preview | None:
        """The preview, while the pointer is where it was made or has only moved along its plane."""
        preview, transform, pointer = self._preview, self._transform, self.pointer
        if preview is None or transform is None or pointer is None or preview.image_id != transform.image_id:
            return None
        if preview.made_from != self._state() or self._is_at_last_click(transform, pointer):
            return None
        if preview.refines is None and self._continued_pick(transform, pointer) is not None:
            return None
        if _apart_px(transform, preview.point, pointer) <= _ON_PX / 2:
            return preview
        is_chosen = preview.index > 0 and preview.refines is None
        return preview if is_chosen and _passes(transform, preview.offers[preview.index].trace, pointer) else None

    def _is_at_last_click(self, transform: TrackTransform, point: WallPoint) -> bool:
        clicked = self._open_pick()
        return clicked is not None and _apart_px(transform, clicked.points[-1], point) <= _ON_PX

    def _continued_pick(self, transform: TrackTransform, point: WallPoint) -> ClickedPick | None:
        """The last pick, if a click at this point is plainly meant for it: Shift is down, or it is on its trace."""
        clicked = self._open_pick()
        if clicked is None or clicked.image.id != transform.image_id:
            return None
        return clicked if self._adding or _passes(transform, clicked.offer.trace, point) else None

    def _look(self, transform: TrackTransform, point: WallPoint, take: bool) -> None:
        """Work out what a click at a point would do, and then preview it or do it."""
        image, shown = self._image(transform), self.view_model.images.get(transform.image_id)
        if shown is None or not image.frame.top_m <= point.depth_m <= image.frame.bottom_m:
            return
        refines = self._continued_pick(transform, point)
        if refines is not None and len(refines.points) > 1:
            self._show(_Preview(point, image.id, _by_hand(refines, point), refines, self._state()), take)
            return
        earlier = tuple(refines.points) if refines is not None else ()
        request = PlaneRequest(image, shown.log, point, earlier, closed_to_model_m(self.session))
        search = self._search.click if take else self._search.hover
        search(request, partial(self._found, transform, take))

    def _found(self, transform: TrackTransform, take: bool, found: FoundPlanes) -> None:
        request, clicked = found.request, self._open_pick()
        if request.earlier and (clicked is None or tuple(clicked.points) != request.earlier):
            return
        offers = offers_of(self.view_model.review, found, clicked.id if clicked and request.earlier else None)
        refines = clicked if request.earlier else None
        if refines is None and clicked is not None and clicked.image.id == request.image.id:
            # Where the best plane here also runs through the earlier clicks, they were all on its feature.
            through_all = [each for each in offers if all(_passes(transform, each.trace, at) for at in clicked.points)]
            if through_all and through_all[0] is offers[0] and offers[0].picked_id is None and not offers[0].is_copy:
                refines, offers = clicked, through_all
        if refines is not None:
            unpicked = [offer for offer in offers if offer.picked_id is None]
            offers = _by_hand(refines, request.point) if len(refines.points) > 1 else unpicked
        else:
            offers = self._with_drawn_trace_first(transform, request.point, offers)
        self._show(_Preview(request.point, request.image.id, offers, refines, self._state()), take)

    def _with_drawn_trace_first(
        self, transform: TrackTransform, point: WallPoint, offers: list[PlaneOffer]
    ) -> list[PlaneOffer]:
        """A click right on a standing trace selects it, so that a false one can be rejected with this tool in hand."""
        session = self.session
        pick_id = self._pick_at(transform, transform.point_of(*point), _ON_TRACE_PX)
        rows = np.flatnonzero(usable_at(session, point.depth_m) & (session.rows.id == pick_id))
        if not len(rows):
            return offers
        row = int(rows[0])
        drawn = replace(offer_of_picked(session, row, session.traces[row]), seen=session.rows.arcs[row])
        return [drawn, *(offer for offer in offers if offer.picked_id != pick_id)]

    def _show(self, preview: _Preview, take: bool) -> None:
        if take:
            self._take(preview, preview.point)
        elif self._valid_preview() is None:
            self._preview = preview
        self.view_model.tool_moved.emit()

    def _take(self, preview: _Preview, point: WallPoint) -> None:
        say, clicked = self.view_model.say, preview.refines
        offer = preview.offers[preview.index] if preview.offers else None
        alternatives = [each for each in preview.offers if each.picked_id is None]
        self._preview = None
        if clicked is not None:
            clicked.points.append(point)
            clicked.alternatives = alternatives
            if offer is None:
                say("No plane stands out through these points. Shift+click one more, well round the hole.")
                return
            clicked.move_to(offer)
            say("The pick now follows your points." if len(clicked.points) > 2 else "Narrowed by the second point.")
        elif offer is None:
            say("No plane stands out here. P picks by three points.")
        elif offer.picked_id is not None:
            self.session.select([offer.picked_id])
        else:
            image = self.session.placed.frames[preview.image_id]
            self._clicked = ClickedPick(self.view_model.review, image, [point], offer, alternatives)
            self._clicked.add()
            say(f"Picked{_doubt(offer)}. If it is wrong: Z gives another plane, and Shift+click adds a point.")


def _by_hand(clicked: ClickedPick, point: WallPoint) -> list[PlaneOffer]:
    """The plane that the points alone define, if they do."""
    trace = trace_through([*clicked.points, point], clicked.image.frame.hole.imaged_diameter_m)
    return [] if trace is None else [PlaneOffer(trace, clicked.offer.pick_class)]


def _doubt(offer: PlaneOffer) -> str:
    """A clause that warns of a plane which the image does not bear out, or ""."""
    if offer.is_copy:
        return ", copied from the nearest"
    return ", on weak evidence" if offer.is_weak else ""


def _advice(preview: _Preview) -> str:
    if preview.refines is not None:
        return "a click moves the last pick here"
    others = f"Z: {preview.index + 1} of {len(preview.offers)}" if len(preview.offers) > 1 else ""
    if preview.offers[preview.index].picked_id is None:
        return others
    return ", ".join(filter(None, ["picked: a click selects it", others]))


def _apart_px(transform: TrackTransform, first: WallPoint, second: WallPoint) -> float:
    apart = transform.point_of(*first) - transform.point_of(*second)
    return float(np.hypot(apart.x(), apart.y()))


def _passes(transform: TrackTransform, trace: Floats, point: WallPoint) -> bool:
    return bool(transform.distances_px(trace[None], transform.point_of(*point))[0] <= _ON_PX)
