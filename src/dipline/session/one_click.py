"""Picking with one click: the planes on offer at a point, and what taking one does."""

from dataclasses import dataclass, field, replace

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.geometry.sinusoid import amplitudes_m
from dipline.image_log import ImageLog
from dipline.picker import Model
from dipline.picker.through_point import planes_through
from dipline.picks import Picks
from dipline.picks.classes import PickClass
from dipline.picks.placing import traces_of
from dipline.session.class_choice import likely_class
from dipline.session.drawing import NewPick, WallPoint, copy_of_nearest_plane, traces_on, usable_at
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import WellImage
from dipline.well.classes import NEW_CLASS_COLOUR, classes_by_name
from dipline.well.same_feature import click_reach_m, close_pairs

_PICKED_FAVOUR = 0.2  # the pointer is more likely on a miss than on a pick that lies beside it
# Most misses are beds too faint to follow, which lie parallel to those round them. Such a plane ranks above the
# search's chance alignments, and below a feature that it sees clearly.
_PARALLEL_SCORE = 0.2
_SHARE_WITHOUT_MODEL = 0.25  # the image alone gives lower scores
_PARALLEL_WITHIN_M = 0.5
_PARALLEL_DEG = 6.0
_WEAK_SCORE = 0.1  # texture alone often gives this much


@dataclass(frozen=True, eq=False)
class PlaneRequest:
    """A point to search through, on an image. `earlier` are the points already clicked on the same feature."""

    image: WellImage
    log: ImageLog
    point: WallPoint
    earlier: tuple[WallPoint, ...]
    closed_m: Floats
    """The depths at which the model may not help."""


@dataclass(frozen=True, eq=False)
class FoundPlanes:
    request: PlaneRequest
    planes: Picks
    model_aided: bool


@dataclass(frozen=True, eq=False)
class PlaneOffer(NewPick):
    """A plane that a click can take. If a pick or proposal lies on it already, `picked_id` is that one's."""

    picked_id: int | None = None
    is_weak: bool = False
    """Whether the image shows little along it."""
    is_copy: bool = False
    """Whether its dip is that of the nearest bed, and not measured on the image."""


def closed_to_model_m(session: Session) -> Floats:
    """Blind intervals, and the depths that no run has reached, since those may yet become blind."""
    open_m = intervals.subtract(intervals.widened(session.proposals.covered_m), session.placed.hidden_m)
    return intervals.subtract(session.geometry.logged_m, open_m)


def find_planes(request: PlaneRequest, model: Model) -> FoundPlanes:
    """The planes through the points. It is slow, and touches no session, so it may run on any thread."""
    log, (azimuth_deg, depth_m) = request.log, request.point
    others = [(point.depth_m, point.azimuth_deg) for point in request.earlier]
    if not intervals.contains(request.closed_m, np.array(depth_m)):
        planes = planes_through(log, model, depth_m, azimuth_deg, True, others)
        tells_too_much = _reach_into(traces_of(planes), request.closed_m)
        if not tells_too_much[:1].any():
            return FoundPlanes(request, planes.where(~tells_too_much), model_aided=True)
    return FoundPlanes(request, planes_through(log, model, depth_m, azimuth_deg, False, others), model_aided=False)


def offers_of(review: Review, found: FoundPlanes, replaced_id: int | None = None) -> list[PlaneOffer]:
    """The planes, best first, with their classes. `replaced_id` is the pick that one of them would replace."""
    session, planes = review.session, found.planes
    offers, scores = [], planes.confidence.tolist()
    weak_score = _WEAK_SCORE if found.model_aided else _WEAK_SCORE * _SHARE_WITHOUT_MODEL
    for index, trace in enumerate(traces_of(planes)):
        pick_class, is_weak = _class_of(review, found, index), scores[index] < weak_score
        offers.append(PlaneOffer(trace, pick_class, planes.arcs[index], found.model_aided, is_weak=is_weak))
    if (parallel := _parallel_bed(session, found.request)) is not None:
        offers.append(replace(parallel, pick_class=review.pen or parallel.pick_class))
        scores.append(_PARALLEL_SCORE if found.model_aided else _PARALLEL_SCORE * _SHARE_WITHOUT_MODEL)
    offers = _with_picked(session, found.request, offers, replaced_id)
    favour = [1.0 if offer.picked_id is None else _PICKED_FAVOUR for offer in offers]

    ranked: list[PlaneOffer] = []
    for index in np.argsort(-np.multiply(scores, favour), kind="stable").tolist():
        offer = offers[index]
        if offer.picked_id is None or all(offer.picked_id != better.picked_id for better in ranked):
            ranked.append(offer)
    return ranked


def offer_of_picked(session: Session, row: int, trace: Floats) -> PlaneOffer:
    """The offer to select one of the session's rows, which lies along `trace` on the image under the pointer."""
    pick = session.rows[row : row + 1]
    pick_class = session.pick_class(pick.class_name[0])
    return PlaneOffer(trace, pick_class, model_aided=not pick.unaided[0], picked_id=int(pick.id[0]))


@dataclass(eq=False)
class ClickedPick:
    """The pick that the latest clicks made. Further clicks and the alternatives can still replace it."""

    review: Review
    image: WellImage
    points: list[WallPoint]
    offer: PlaneOffer
    alternatives: list[PlaneOffer]
    """What was on offer at the last click, with `offer` among it."""
    id: int = field(init=False)
    _left_as: Picks = field(init=False)
    _given_class: PickClass | None = field(init=False)

    def add(self) -> None:
        self._given_class = self.review.pen
        self.review.add_pick(self.offer, self.image)
        self._left_as = self.review.session.selection
        self.id = int(self._left_as.id[0])

    @property
    def is_open(self) -> bool:
        """Whether it is still the one selected, and lies where the last click left it, on the same rows."""
        session = self.review.session
        if session.selected.tolist() != [self.id] or session.placed.frames[self.image.id] is not self.image:
            return False
        now = session.selection
        return bool(now.standing[0]) and np.array_equal(traces_of(now), traces_of(self._left_as))

    def move_to(self, offer: PlaneOffer) -> None:
        """Lay the pick on another plane. A class that the interpreter has given it since stays."""
        session = self.review.session
        pick_class = session.pick_class(session.selection.class_name[0])
        if session.selection.class_name[0] != self._left_as.class_name[0]:
            self._given_class = pick_class
        self.review.redraw(replace(offer, pick_class=self._given_class or offer.pick_class), self.image)
        self.offer, self._left_as = offer, session.selection


def _parallel_bed(session: Session, request: PlaneRequest) -> PlaneOffer | None:
    """The nearest bed's plane through a first point, where the rock is evenly bedded."""
    depth_m = request.point.depth_m
    near = session.rows_between(depth_m - _PARALLEL_WITHIN_M, depth_m + _PARALLEL_WITHIN_M)
    beds = near & usable_at(session, depth_m)
    beds[beds] = session.rows.group[beds] == "bedding"
    if request.earlier or not _nearest_two_are_parallel(session.rows.where(beds), depth_m):
        return None
    copy = copy_of_nearest_plane(session, request.image, request.point, beds)
    if copy is None or (copy.model_aided and _reach_into(copy.trace[None], request.closed_m)[0]):
        return None
    return PlaneOffer(copy.trace, copy.pick_class, model_aided=copy.model_aided, is_copy=True)


def _nearest_two_are_parallel(beds: Picks, depth_m: float) -> bool:
    nearest = beds[np.argsort(np.abs(beds.depth_m - depth_m))[:2]]
    poles = pole(nearest.apparent_dip_deg, nearest.apparent_azimuth_deg)
    return len(nearest) == 2 and bool(pole_angle_deg(*poles) <= _PARALLEL_DEG)


def _with_picked(
    session: Session, request: PlaneRequest, offers: list[PlaneOffer], replaced_id: int | None
) -> list[PlaneOffer]:
    """The offers, with each that would double a pick or a proposal replaced by that one."""
    image = request.image
    rows = np.flatnonzero(usable_at(session, request.point.depth_m) & (session.rows.id != replaced_id))
    picked_traces = traces_on(session, image, rows)
    traces = np.reshape([offer.trace for offer in offers], (-1, 3))
    reach_m = click_reach_m(traces, image.frame.step_m)
    own, other = close_pairs(traces, picked_traces, reach_m)
    offers = list(offers)
    # Backwards, so that the nearest pick is the one that stays.
    for index, row in zip(own[::-1].tolist(), other[::-1].tolist(), strict=True):
        offers[index] = offer_of_picked(session, int(rows[row]), picked_traces[row])
    return offers


def _class_of(review: Review, found: FoundPlanes, index: int) -> PickClass:
    plane = found.planes[index : index + 1]
    name, group = plane.class_name[0], plane.group[0]
    # A model's own class joins the project with its first pick.
    known = classes_by_name(review.session.interpretation.classes)
    named = known.get(name) or PickClass(name, group, NEW_CLASS_COLOUR)
    predicted = named if found.model_aided else None
    return likely_class(review, found.request.image, traces_of(plane)[0], named.name, predicted)


def _reach_into(traces: Floats, spans_m: Floats) -> Bools:
    amplitude_m = amplitudes_m(traces)[:, None]
    overlaps = (traces[:, :1] + amplitude_m > spans_m[:, 0]) & (traces[:, :1] - amplitude_m < spans_m[:, 1])
    return np.asarray(overlaps.any(1))
