"""From a project in format 1 to today's model, with every depth and dip as it was."""

import json
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from dipline.files import modified_at
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Origin, Picks, Status, WallFeature
from dipline.picks.placing import traces_of
from dipline.picks.table import NO_PREDICTION
from dipline.progress import Progress, stage
from dipline.project.format_1 import Columns, MarkRecord, OldProject, OldStepRecord, SnapshotRecord
from dipline.project.image_records import frame_from
from dipline.project.migration_images import OldImages
from dipline.project.pick_columns import PLANES
from dipline.project.record_text import UNREADABLE, Spans, fields_of
from dipline.project.records import PARTS
from dipline.well import Edit, FinishedBlind, Interpretation, PixelFeature, PixelPicks, Project, ReviewRecord, Run
from dipline.well.frames import Frames, along_traces, feature_to_pixels, to_pixels, with_depths
from dipline.well.images import WellImage
from dipline.well.pixels import RowSpans
from dipline.well.references import covered_range_m
from dipline.well_header import WellHeader

_UNCHANGED_PARTS = ("classes", "references", "sets", "zones")
_UNCHANGED_RECORDS = ("next_id", "paths", "view", "agreement", "scores_seen", "identity")
_ADOPTION = "Adopt the reference"
_DAMAGED_STEP = b""
_LOGS_SHARE = 0.8


def migrated(old: OldProject, path: Path, with_history: bool, progress: Progress) -> Project:
    """The project that a format 1 file holds. Raises one of `UNREADABLE` if it makes no sense."""
    return _Migration(old, path, stage(progress, 0, _LOGS_SHARE)).project(with_history, stage(progress, _LOGS_SHARE, 1))


class _Migration:
    def __init__(self, old: OldProject, path: Path, progress: Progress) -> None:
        self._old = old
        kept = {name: _part(name, old.fields[name]) for name in _UNCHANGED_RECORDS}
        self._record = ReviewRecord(**kept, last_edited=modified_at(path).isoformat(timespec="seconds"))
        self._images = OldImages(path, self._record, progress)
        self._position = _part("position", old.fields["position"])
        self._states = _states_of(old, self._position)
        used_ids = [*old.snapshots, *(picks.id.max(initial=0) for _, picks in old.snapshots.values())]
        self._new_ids = count(int(max([self._record.next_id, old.picks.id.max(initial=0), *used_ids])) + 1)
        self._feature_ids: dict[tuple[object, ...], int] = {}
        self._bulk_ids, self._adopted_ids = _ids_in_bulk_and_adopted(old.history)
        self._runs = tuple(self._run(key, *each) for key, each in old.snapshots.items() if each[0].kind == "run")
        self._predictions = PixelPicks.join([run.predictions for run in self._runs])

    def project(self, with_history: bool, progress: Progress) -> Project:
        old, state = self._old, self._states[self._position]
        parts = self._parts(state, ["images", "reviewed_m", "poor_m", *_UNCHANGED_PARTS])
        interpretation = Interpretation(
            **parts,
            header=WellHeader(msgspec.convert(old.fields["well"], str)),
            picks=self._picks(old.picks, parts["images"]),
            features=self._features(old.marks, state),
            adopted=self._adopted(self._position),
        )
        blind = tuple(self._blind(key, *each) for key, each in old.snapshots.items() if each[0].kind == "blind")
        tables = {key: picks for key, (snapshot, picks) in old.snapshots.items() if snapshot.kind == "reference"}
        history = []
        for number in range(len(old.history) if with_history else 0):
            progress(number / len(old.history))
            history.append(self._edit(number))
        reserved, seen = self._marked_rows("blind_rows"), self._marked_rows("seen_rows")
        record = replace(self._record, blind=reserved, seen=seen, next_id=next(self._new_ids))
        return Project(interpretation, record, self._runs, blind, tables, history, self._position if history else 0)

    def _marked_rows(self, name: str) -> RowSpans:
        """Intervals that format 1 held as rows of the first image."""
        first = self._images.at(self._states[self._position])[0]
        rows = intervals.union(self._old.fields[name])
        return {first.id: rows} if len(rows) else {}

    def _under(self, snapshot: SnapshotRecord) -> WellImage:
        """The first image, in the frame that it had when a snapshot was made."""
        if snapshot.geometry is None:
            raise ValueError("a snapshot has no geometry")
        first = self._images.at(self._states[self._position])[0]
        return replace(first, frame=frame_from(snapshot.geometry))

    def _run(self, run_id: int, snapshot: SnapshotRecord, predictions: Picks) -> Run:
        """A run on the image that it names, if that is in the project and its frame is known. Else on the first."""
        images = self._images.at(self._states[self._position])
        image = next((image for image in images if image.name == snapshot.image and image.framed), images[0])
        then = self._under(snapshot)

        def rows(spans_m: Spans) -> Floats:
            on_first = then.frame.row_at(intervals.union(spans_m))
            return on_first if image is images[0] else image.frame.row_at(images[0].frame.depth_at(on_first))

        in_pixels = _as_drawn(predictions, then).changed(origin=Origin.PREDICTED)
        if image is not images[0]:
            in_pixels = to_pixels(Frames(images).place(in_pixels, image), image).changed(
                class_name=in_pixels.class_name
            )
        about = snapshot.model_name, snapshot.model_sha256, snapshot.threshold, snapshot.started
        return Run(run_id, image.id, image.high_is, *about, rows(snapshot.trained_m), rows(snapshot.spans_m), in_pixels)

    def _blind(self, key: int, snapshot: SnapshotRecord, picks: Picks) -> FinishedBlind:
        then = self._under(snapshot)
        thinned = _table(snapshot.thinned)
        thinned = thinned.changed(id=[next(self._new_ids) for _ in range(len(thinned))])
        in_pixels = _as_drawn(Picks.join([picks, thinned]), then).changed(origin=Origin.DRAWN)
        spans, poor = (with_depths({}, then, intervals.union(each)) for each in (snapshot.spans_m, snapshot.poor_m))
        return FinishedBlind(key, spans, poor, in_pixels)

    def _picks(self, picks: Picks, images: tuple[WellImage, ...]) -> PixelPicks:
        """Each pick on the image of its prediction. Format 1 does not say where one was drawn, so that is the first."""
        picks = picks.changed(origin=self._origins(picks))
        predicted = np.isin(picks.id, self._predictions.id)
        image_ids = np.zeros(len(picks), np.int64)
        image_ids[predicted] = self._predictions.with_ids(picks.id[predicted]).image_id
        image_ids[~np.isin(image_ids, [image.id for image in images if image.framed])] = 0
        frames, parts = Frames(images), []
        for image in images:
            own = picks.where(image_ids == image.id)
            parts.append(to_pixels(frames.carry(own, images[0], image), image))
        return PixelPicks.join(parts).sorted_by("id")

    def _origins(self, picks: Picks) -> Ints:
        by_hand, accepted = picks.prediction_id == NO_PREDICTION, picks.status == Status.ACCEPTED
        cases = {
            Origin.ADOPTED: by_hand & np.isin(picks.id, self._adopted_ids),
            Origin.DRAWN: by_hand,
            Origin.CORRECTED: picks.status == Status.EDITED,
            Origin.ACCEPTED_IN_BULK: accepted & np.isin(picks.id, self._bulk_ids),
            Origin.ACCEPTED_SINGLY: accepted,
        }
        return np.select(list(cases.values()), list(cases), Origin.PREDICTED)

    def _features(self, marks: list[MarkRecord], state: dict[str, Any]) -> tuple[PixelFeature, ...]:
        """Format 1 knew a mark by its values, so each gets an id by those, for as long as the geometry stays."""
        features = []
        for mark in marks:
            key = *msgspec.structs.astuple(mark), state["corrections"]
            if key not in self._feature_ids:
                self._feature_ids[key] = next(self._new_ids)
            feature = WallFeature(**fields_of(mark, id=self._feature_ids[key]))
            features.append(feature_to_pixels(feature, self._images.at(state)[0]))
        return tuple(features)

    def _parts(self, state: dict[str, Any], names: list[str]) -> dict[str, Any]:
        """The parts of the interpretation that some format 1 fields have become."""
        parts = {name: _part(name, state[name]) for name in _UNCHANGED_PARTS if name in names}
        if "images" in names or "geometry" in names:
            parts["images"] = self._images.at(state)
        for name in ("reviewed", "poor"):
            if f"{name}_m" in names:
                parts[name] = with_depths({}, self._images.at(state)[0], intervals.union(state[f"{name}_m"]))
        return parts

    def _adopted(self, steps_done: int) -> RowSpans:
        """The intervals that the first steps of the history adopted from a reference."""
        adopted: RowSpans = {}
        for number, step in enumerate(self._old.history[:steps_done]):
            if step is not None and step.label == _ADOPTION:
                before_m, after_m = (intervals.union(side["reviewed_m"]) for side in (step.before, step.after))
                added = _table(step.added)
                picked_m = intervals.union(covered_range_m(added.where(added.prediction_id == NO_PREDICTION)))
                adopted_m = intervals.union(
                    intervals.subtract(after_m, before_m), intervals.intersect(after_m, picked_m)
                )
                state = self._states.get(number, self._states[self._position])
                adopted = with_depths(adopted, self._images.at(state)[0], adopted_m)
        return adopted

    def _edit(self, number: int) -> Edit | bytes:
        step = self._old.history[number]
        if step is None or number not in self._states or number + 1 not in self._states:
            return _DAMAGED_STEP
        try:
            return self._converted(step, number)
        except UNREADABLE:
            return _DAMAGED_STEP

    def _converted(self, step: OldStepRecord, number: int) -> Edit:
        earlier, later = self._states[number], self._states[number + 1]
        removed = self._picks(_table(step.removed), self._images.at(earlier))
        added = self._picks(_table(step.added), self._images.at(later))
        if "geometry" in step.after:
            # Picks on the first image stay on its pixels, and so need no change.
            removed, added = removed.where(removed.image_id != 0), added.where(added.image_id != 0)
        before, after = self._parts(earlier, list(step.before)), self._parts(later, list(step.after))
        if step.label == _ADOPTION:
            before["adopted"], after["adopted"] = self._adopted(number), self._adopted(number + 1)
        features = self._features(step.marks_removed, earlier), self._features(step.marks_added, later)
        return Edit(step.label, removed, added, *features, before, after)


def _states_of(old: OldProject, position: int) -> dict[int, dict[str, Any]]:
    """The project's fields after each number of steps that undo or redo can reach.

    Each also has `corrections`, which counts the corrections of the geometry from the present one.
    """
    if not 0 <= position <= len(old.history):
        raise ValueError("the history is shorter than the work")
    states = {position: old.fields | {"corrections": 0}}
    for direction in (-1, 1):
        done = position
        while 0 <= (number := min(done, done + direction)) < len(old.history):
            step, state = old.history[number], states[done]
            if step is None or step.before.keys() != step.after.keys():
                break
            corrections = state["corrections"] + (direction if "geometry" in step.after else 0)
            done += direction
            states[done] = state | (step.after if direction > 0 else step.before) | {"corrections": corrections}
    return states


def _ids_in_bulk_and_adopted(history: list[OldStepRecord | None]) -> tuple[list[int], list[int]]:
    """The picks that were last accepted together with others, and those that came from a reference."""
    in_bulk: dict[int, bool] = {}
    adopted: list[int] = []
    for step in filter(None, history):
        ids = step.added.get("id", [])
        if step.label == _ADOPTION:
            adopted += ids
        elif step.label.startswith(("Accept", "Reclassify", "Mark as reviewed")):
            in_bulk |= dict.fromkeys(ids, len(ids) > 1 or step.label == "Mark as reviewed")
    return [pick_id for pick_id, together in in_bulk.items() if together], adopted


def _as_drawn(picks: Picks, image: WellImage) -> PixelPicks:
    """A snapshot's picks as the curves that they were. Its frame has no caliper, so their own diameters give those."""
    return along_traces(picks, traces_of(picks), image)


def _table(columns: Columns) -> Picks:
    return PLANES.table(columns) if columns else Picks.of()


def _part(name: str, plain: Any) -> Any:
    return PARTS[name].value(json.dumps(plain))
