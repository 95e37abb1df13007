"""Random work on a real project of three images, against the simple model.

DIPLINE_TEST_EXAMPLES sets how many projects to try.
"""

import math
import os
import random
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from session.making import begin_run, open_session, well_image
from session.simple_model import GROUPS, INTERPRETED, Curve, SimpleModel, Span

import dipline
from dipline.errors import DiplineError
from dipline.evaluation.comparison import available, what_counts
from dipline.evaluation.live import STARTING_TOLERANCE, Scorer
from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, Status, WallFeature
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.groupings import DipZone
from dipline.project import create_project
from dipline.scoring import DEFAULT_RULES
from dipline.session import blind
from dipline.session.review import Review
from dipline.well import Interpretation, Project
from dipline.well.classes import set_classes

ROWS = 1201
# Lengths of log, in rows, for runs and blind intervals. Features lie at their edges, to cross them between runs.
BLOCKS = [(top + 0.25, top + 200.25) for top in range(0, 1000, 200)]
FEATURE_ROWS = [40, 110, 117, 200, 260, 330, 400, 470, 477, 484, 600, 690, 800, 870, 950]
FIRST_FRAME = {"top": 100.0, "step": 0.005, "diameter": 0.2, "investigation": 0.0, "offset": 0.0, "sense": 1}
# The second image starts so like the first that a feature on one is that feature on the other.
FRAMES = [
    FIRST_FRAME,
    FIRST_FRAME | {"top": 100.0031, "investigation": 0.004, "offset": 2.0},
    FIRST_FRAME | {"top": 99.87, "step": 0.0053, "investigation": 0.02, "offset": 200.0, "sense": -1},
]
BLIND_IMAGE = 1
seeds = st.integers(0, 2**32).map(random.Random)


def log_geometry(plain):
    turn = {"azimuth_offset_deg": plain["offset"], "anticlockwise": plain["sense"] < 0}
    hole = Hole(plain["diameter"], investigation_m=plain["investigation"])
    return LogGeometry(plain["top"], plain["step"], ROWS, hole, **turn)


def well_images(frames):
    return tuple(well_image(log_geometry(plain), image, f"IMG{image}") for image, plain in enumerate(frames))


def table(planes, **columns):
    depth_m, dip_deg, azimuth_deg = np.reshape(planes, (-1, 3)).T
    return Picks.of(depth_m, apparent_dip_deg=dip_deg, apparent_azimuth_deg=azimuth_deg, **columns)


def feature_curve(image, feature, rng, rows_off=0.0):
    height, angle = 4 + 2 * feature, 2.4 * feature
    row = FEATURE_ROWS[feature] + rng.uniform(-rows_off, rows_off)
    return Curve(image, row, height * math.cos(angle), height * math.sin(angle))


def same_planes(found, expected):
    off = np.reshape(found, (-1, 3)) - np.reshape(expected, (-1, 3))
    off[:, 2] = (off[:, 2] + 180) % 360 - 180
    return np.abs(off).max(initial=0) < 1e-6


class RandomWork(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.model = SimpleModel(FRAMES)
        create_project(self.folder / "well.dipline", Project(Interpretation(well_images(FRAMES))))
        self.use(open_session(self.folder / "well.dipline"))
        self.blocks_to_come, self.sides_scored = [], {}

    def teardown(self):
        self.session.document.close()
        shutil.rmtree(self.folder)

    def use(self, session):
        self.session, self.review, self.scorers = session, Review(session), {}
        session.work_on(self.model.image)

    def choose(self, rng, most=3):
        rows = self.model.rows()
        ids = rng.sample(sorted(rows), min(len(rows), rng.randint(1, most)))
        self.session.select(ids)
        return {key: rows[key] for key in ids}

    def step_on(self, rows):
        """A verb with nothing to work on leaves no step in the history."""
        if rows:
            self.model.begin_step()
        return rows

    def some_span(self, rng):
        top = rng.uniform(-5, 900) + self.model.tick() / 1000  # a seed may come twice
        span = Span(self.model.image, top, top + rng.uniform(20, 400))
        return span, self.model.depths(span)

    def trace(self, curve):
        return self.model.trace(curve, self.model.image)

    @initialize(rng=seeds)
    def begin(self, rng):
        for step in (self.reserve, self.reserve, self.add, self.add, self.rerun, self.accept, self.import_reference):
            self.work_on(rng)
            if rng.random() < 0.7:
                step(rng)

    @rule(rng=seeds)
    def work_on(self, rng):
        self.model.image = rng.randrange(len(FRAMES))
        self.session.work_on(self.model.image)

    @rule(rng=seeds)
    def rerun(self, rng):
        """Whole or in part, with the last run's predictions or shifted ones."""
        model, threshold = self.model, rng.choice([0.4, 0.6])
        if not model.runs or model.runs[-1]["image"] != model.image or rng.random() < 0.6:
            self.said = [
                {"feature": feature, "curve": feature_curve(model.image, feature, rng, 1.0)}
                | {"confidence": rng.uniform(0.2, 1)}
                | {"class": rng.choice(["bedding", "bedding", "conductive fracture", "vein"])}
                for feature in range(len(FEATURE_ROWS))
                if rng.random() < 0.85
            ]
        begin_run(self.session, threshold)
        run = {"image": model.image, "frames": model.work["frames"], "threshold": threshold}
        model.runs.append(run | {"spans": [], "predictions": []})
        model.shown_from, self.blocks_to_come = threshold, rng.sample(BLOCKS, len(BLOCKS))
        for _ in range(rng.randint(1, len(BLOCKS))):
            self.deliver_block()

    @precondition(lambda self: self.blocks_to_come)
    @rule()
    def deliver_block(self):
        model, run = self.model, self.model.runs[-1]
        span, frames = Span(run["image"], *self.blocks_to_come.pop()), run["frames"]
        said = [each for each in self.said if span.top <= each["curve"].row <= span.bottom]
        columns = {"confidence": [each["confidence"] for each in said], "class_name": [each["class"] for each in said]}
        planes = [model.plane(each["curve"], frames) for each in said]
        picks = table(planes, status=Status.PROPOSED, diameter_m=2 * model.radius(span.image, frames), **columns)
        self.session.extend_run(intervals.union(model.depths(span, frames)), picks)
        ids = self.session.document.project.runs[-1].predictions.id[len(run["predictions"]) :].tolist()
        run["spans"].append(span)
        for each, key in zip(said, ids, strict=True):
            run["predictions"].append(each | {"id": key, "strong": each["confidence"] >= run["threshold"]})

    @rule(rng=seeds)
    def accept(self, rng):
        rows = self.choose(rng, 6)
        self.review.judge("accept", self.session.selection)
        self.model.put(self.step_on({key: row for key, row in rows.items() if row["status"] not in INTERPRETED}))

    @rule(rng=seeds)
    def reject(self, rng):
        rows = self.choose(rng)
        self.review.judge("reject", self.session.selection)
        self.model.put(self.step_on({key: row for key, row in rows.items() if row["status"] != "rejected"}), "rejected")

    @rule(rng=seeds)
    def delete(self, rng):
        rows = {key: row for key, row in self.choose(rng).items() if not row["origin"] or row["status"] != "rejected"}
        self.review.delete()
        for key, row in self.step_on(rows).items():
            if row["origin"]:
                self.model.put({key: row}, "rejected")
            else:
                del self.model.work["picks"][key]

    @rule(rng=seeds)
    def reclassify(self, rng):
        rows, name = self.choose(rng), rng.choice(sorted(self.model.work["classes"]))
        self.review.reclassify(self.session.pick_class(name))
        rows = {key: row for key, row in rows.items() if row["class"] != name or row["status"] == "proposed"}
        self.model.describe(self.step_on(rows), **{"class": name})

    @rule(rng=seeds, note=st.text(max_size=5))
    def annotate(self, rng, note):
        rows = self.choose(rng)
        self.review.annotate(self.session.selection, note=note)
        self.model.describe(self.step_on(rows), note=note)

    @rule(rng=seeds)
    def nudge(self, rng):
        model, rows = self.model, self.choose(rng)
        by = rng.uniform(-0.07, 0.07), rng.uniform(0, 5), rng.uniform(-20, 20)
        self.review.nudge(*by)
        for key, row in self.step_on(rows).items():
            depth_m, dip_deg, azimuth_deg = np.add(model.plane(row["curve"]), by).tolist()
            model.put({key: row | {"curve": model.curve(depth_m, min(dip_deg, 89.9), azimuth_deg)}})

    @rule(rng=seeds)
    def drag(self, rng):
        """Onto any feature, or back to where the model had it."""
        for key, row in self.step_on(self.choose(rng, 1)).items():
            back = row["origin"] and rng.random() < 0.4
            elsewhere = feature_curve(self.model.image, rng.randrange(len(FEATURE_ROWS)), rng, 8)
            curve = self.model.curve(*self.model.plane(row["origin"]["curve"])) if back else elsewhere
            self.review.reshape(self.session.selection, np.array([self.trace(curve)]))
            self.model.put({key: row | {"curve": curve}})

    @rule(rng=seeds)
    def add(self, rng):
        for feature in rng.sample(range(len(FEATURE_ROWS)), 3):
            curve = feature_curve(self.model.image, feature, rng, 7)
            name = rng.choice(["bedding", "bedding", "fault"])
            self.review.add(np.array(self.trace(curve)), self.session.pick_class(name))
            self.model.begin_step()
            pick = {"curve": curve, "class": name, "note": "", "origin": None}
            self.model.put({int(self.session.selected[0]): pick})

    @rule(rng=seeds)
    def thin(self, rng):
        """Which bed stays has a test of its own. Here it need only be one in each length."""
        model, (span, span_m), length_m = self.model, self.some_span(rng), rng.uniform(0.3, 2)
        beds = {
            key: row
            for key, row in model.rows().items()
            if model.inside([span], model.depth_of(row)) and model.group(row) == "bedding"
            if row["status"] not in ("rejected", "thinned")
        }
        count = self.review.thin(*span_m, length_m)
        thinned = self.session.rows.id[self.session.rows.status == Status.THINNED]
        lengths = {key: model.depth_of(row) // length_m for key, row in beds.items()}
        assert sorted(length for key, length in lengths.items() if key not in thinned) == sorted(set(lengths.values()))
        assert count == len(beds) - len(set(lengths.values()))
        model.put(self.step_on({key: row for key, row in beds.items() if key in thinned}), "thinned")

    @rule(rng=seeds)
    def mark_interval(self, rng):
        model, (span, span_m) = self.model, self.some_span(rng)
        state, verdict = rng.choice(["reviewed", "reviewed", "poor image", "to do"]), rng.choice(["accept", "reject"])
        if state == "reviewed" and model.overlaps(model.hidden(), span):
            with pytest.raises(DiplineError, match="blind"):
                self.review.mark_interval(*span_m, state, verdict)
            return
        self.review.mark_interval(*span_m, state, verdict)
        model.begin_step()
        if state == "reviewed":
            strong = {key: row for key, row in model.waiting().items() if row["origin"]["strong"]}
            rest = {key: row for key, row in strong.items() if model.inside([span], model.depth_of(row))}
            model.put(rest, "rejected" if verdict == "reject" else None)
        model.paint(span, state)

    @rule(rng=seeds)
    def change_marks(self, rng):
        model, marks = self.model, self.session.wall_features
        model.begin_step()
        if not marks or rng.random() < 0.4:
            (span, span_m), angle = self.some_span(rng), rng.uniform(0, 360)
            breakout = WallFeature("breakout", *span_m, model.azimuth(model.image, angle), 20)
            assert self.review.add_features([breakout, breakout]) == 1
            assert self.review.add_features(self.session.wall_features) == 0
            model.work["marks"].append((span, angle))
            return
        index, by_m = rng.randrange(len(marks)), rng.uniform(-1, 1)
        self.session.select(feature=marks[index])
        model.work["marks"].sort(key=lambda mark: model.depths(mark[0]))
        span, angle = model.work["marks"].pop(index)
        if rng.random() < 0.5:
            self.review.delete()
        else:
            self.review.nudge(depth_m=by_m)
            moved = model.span(model.image, *np.add(model.depths(span), by_m))
            model.work["marks"].append((moved, model.angle(model.image, model.azimuth(span.image, angle))))

    @rule(rng=seeds)
    def add_zone(self, rng):
        (_, span_m), work = self.some_span(rng), self.session.interpretation
        self.session.do(work.changing("Add a zone", zones=(*work.zones, DipZone(*span_m, 10.0, 20.0))))
        self.model.begin_step()
        self.model.work["zones"].append(self.model.span(0, *span_m))

    @rule(rng=seeds)
    def change_classes(self, rng):
        """There is at most one class of the user's own at a time, besides the model's."""
        model, name, group = self.model, rng.choice(["vug", "Vein", "vein"]), rng.choice(["", "bedding", "fracture"])
        own = [known for known in model.work["classes"] if known not in GROUPS]
        if rng.random() < 0.3 and any(pick["class"] in own for pick in model.work["picks"].values()):
            with pytest.raises(DiplineError, match="still has picks"):
                set_classes(self.session.interpretation, STANDARD_CLASSES, {})
            return
        classes = (*STANDARD_CLASSES, PickClass(name, group, "#123456"))
        self.session.do(set_classes(self.session.interpretation, classes, dict.fromkeys(own, name)))
        model.begin_step()
        model.work["classes"] = GROUPS | {name: group}
        for pick in model.work["picks"].values():
            pick["class"] = name if pick["class"] in own else pick["class"]

    @rule(rng=seeds)
    def correct_frame(self, rng):
        """The diameter is the hole's, so it changes on every image. All else changes on one."""
        image, diameter_m = rng.randrange(len(FRAMES)), rng.uniform(0.1, 0.3)
        frames = [plain | {"diameter": diameter_m} for plain in self.model.work["frames"]]
        frames[image] |= {"top": rng.uniform(99.7, 100.3), "step": rng.uniform(0.0045, 0.006)}
        frames[image] |= {"offset": rng.uniform(0, 360), "sense": rng.choice([1, -1])}
        frames[image] |= {"investigation": rng.uniform(0, 0.02)}
        images, interpretation = well_images(frames), self.session.interpretation
        old, new = interpretation.images[0].frame, images[0].frame
        moved = [
            replace(zone, top_m=new.same_rows_m(zone.top_m, old), bottom_m=new.same_rows_m(zone.bottom_m, old))
            for zone in interpretation.zones
        ]
        self.session.do(interpretation.changing("Correct the geometry", images=images, zones=tuple(moved)))
        self.model.begin_step()
        self.model.work["frames"] = frames

    @rule(rng=seeds)
    def import_reference(self, rng):
        model, name, first = self.model, rng.choice(["a.csv", "b.csv"]), rng.randrange(10)
        planes = [model.plane(feature_curve(model.image, feature, rng, 9)) for feature in range(first, first + 5)]
        self.session.add_reference(name, table(planes))
        model.begin_step()
        model.work["references"][name] = {"image": model.image, "table": planes, "shift": 0, "turn": 0, "range": None}
        assert self.session.reference_in_use.name == name

    @precondition(lambda self: self.model.work["references"])
    @rule(rng=seeds)
    def change_reference(self, rng):
        use = rng.choice(self.session.interpretation.references)
        self.session.use_reference(use.table_id)
        assert self.session.reference_in_use == use
        self.note_seen()
        kept = tuple(other for other in self.session.interpretation.references if other != use)
        self.model.begin_step()
        plain = self.model.work["references"].pop(use.name)
        if rng.random() < 0.8:
            shift, turn, span_m = rng.uniform(-0.06, 0.06), rng.choice([0, 14.0]), tuple(self.some_span(rng)[1])
            plain |= {"shift": shift, "turn": turn, "range": rng.choice([None, span_m])}
            self.model.work["references"][use.name] = plain
            kept += (replace(use, shift_m=shift, turn_deg=turn, range_m=plain["range"]),)
        self.session.do(self.session.interpretation.changing("Change the reference", references=kept))

    @rule(rng=seeds)
    def reserve(self, rng):
        """Always on one image, so that no correction makes two blind intervals overlap."""
        model, span = self.model, Span(BLIND_IMAGE, *rng.choice([(90.5, 190.5), (390.5, 520.5), (790.5, 880.5)]))
        model.image, spans_m = BLIND_IMAGE, intervals.union(model.depths(span))
        self.session.work_on(BLIND_IMAGE)
        if model.overlaps([*model.seen, *model.covered(), *model.reserved], span):
            with pytest.raises(DiplineError, match="cannot become blind"):
                blind.reserve(self.session, spans_m)
        else:
            blind.reserve(self.session, spans_m)
            model.reserved.append(span)

    @precondition(lambda self: self.model.hidden())
    @rule(rng=seeds)
    def finish_blind(self, rng):
        span = rng.choice(self.model.hidden())
        blind.finish(self.session, blind.unfinished_at(self.session, *self.model.depths(span)))
        self.model.finish(span)

    @rule(rng=seeds)
    def slide(self, rng):
        self.model.shown_from = rng.uniform(0.1, 0.9)
        self.session.show_from(self.model.shown_from)

    @rule(rng=seeds)
    def undo_and_redo(self, rng):
        for verb in ["undo"] * rng.randint(0, 5) + ["redo"] * rng.randint(0, 4):
            getattr(self.session, verb)()
            getattr(self.model, verb)()
            self.note_seen()

    @rule(rng=seeds)
    def reopen(self, rng):
        document, model = self.session.document, self.model
        if rng.random() < 0.2:
            document.save_as(self.folder / f"{model.tick()}.dipline")
        assert document.autosave.wait()
        document.close()
        self.use(open_session(document.path))
        self.session.note_seen()
        self.blocks_to_come, model.shown_from = [], model.runs[-1]["threshold"] if model.runs else 0.5

    @rule(rng=seeds)
    def step_through_queue(self, rng):
        self.review.order, before = rng.choice(["depth", "least certain"]), self.session.interpretation
        waiting = {key: row for key, row in self.model.rows().items() if row["status"] == "proposed"}
        by_depth = self.review.order == "depth"
        order = sorted(
            waiting,
            key=lambda key: self.model.depth_of(waiting[key]) if by_depth else waiting[key]["origin"]["confidence"],
        )
        self.session.select()
        for expected in order + order[:1]:
            assert self.review.to_next_proposal(0.0)
            assert self.session.selected.tolist() == [expected]
        assert self.session.interpretation is before

    def note_seen(self):
        model, name = self.model, self.session.reference and self.session.reference_in_use.name
        if name and (planes := model.reference(name)[0]):
            model.note_seen(model.work["references"][name]["image"], min(planes)[0] - 0.05, max(planes)[0] + 0.05)

    @invariant()
    def rows_agree(self):
        self.note_seen()
        model, rows, expected = self.model, self.session.rows, self.model.rows()
        assert sorted(rows.id.tolist()) == sorted(expected)
        assert (np.diff(rows.depth_m) >= 0).all()
        ours = [expected[key] for key in rows.id.tolist()]
        statuses = [Status(status).label for status in rows.status]
        assert list(zip(statuses, rows.class_name, rows.group, rows.note, strict=True)) == [
            (row["status"], row["class"], model.group(row), row["note"]) for row in ours
        ]
        assert rows.image.tolist() == [f"IMG{row['curve'].image}" for row in ours]
        planes = np.column_stack([rows.depth_m, *rows.angles("apparent")])
        assert same_planes(planes, [model.plane(row["curve"]) for row in ours])
        assert np.allclose(self.session.traces, np.reshape([self.trace(row["curve"]) for row in ours], (-1, 3)))
        assert set(self.session.selected) <= set(expected)

    @invariant()
    def the_rest_agrees(self):
        model, work, document = self.model, self.session.interpretation, self.session.document
        assert (document.can_undo, document.can_redo) == (bool(model.done), bool(model.undone))
        assert {known.name: known.group for known in work.classes} == model.work["classes"]
        assert sorted(use.name for use in work.references) == sorted(model.work["references"])
        marks = sorted((*model.depths(span), model.azimuth(span.image, angle)) for span, angle in model.work["marks"])
        assert same_planes(
            [(mark.top_m, mark.bottom_m, mark.azimuth_deg) for mark in self.session.wall_features], marks
        )
        zones = [(*model.depths(span), 20.0) for span in model.work["zones"]]
        assert same_planes([(zone.top_m, zone.bottom_m, zone.azimuth_deg) for zone in work.zones], zones)
        depths_m = np.arange(99.6005, 107, 0.035)
        for spans_m, state in (
            (self.session.placed.reviewed_m, "reviewed"),
            (self.session.placed.poor_m, "poor image"),
        ):
            marked = intervals.contains(spans_m, depths_m)
            assert marked.tolist() == [model.state_at(depth_m) == state for depth_m in depths_m]

    @invariant()
    def no_feature_is_asked_about_twice(self):
        """From which feature each prediction truly is, with no notion of nearness."""
        predictions = [each for run in self.model.runs for each in run["predictions"]]
        features = {each["id"]: (each["curve"].image, each["feature"]) for each in predictions}
        from_model = [features[key] for key in self.session.rows.prediction_id.tolist() if key in features]
        assert len(set(from_model)) == len(from_model)

    @invariant()
    def nothing_shows_in_a_hidden_interval(self):
        session = self.session
        for picks in (session.proposals.current, *([session.reference.picks] if session.reference else [])):
            assert not any(self.model.inside(self.model.hidden(), depth_m) for depth_m in picks.depth_m)

    @invariant()
    def the_live_score_is_a_fresh_one(self):
        reference = self.session.reference and self.session.reference_in_use.name
        assert len(available(self.session.placed, self.session.reference)) == 1 + bool(self.model.reserved) + 2 * bool(
            self.model.work["references"]
        )
        for comparison in available(self.session.placed, self.session.reference):
            for signed in (False, True):
                sides = self.model.sides(comparison.name, reference, signed)
                if (key := repr(sides)) not in self.sides_scored:
                    result = dipline.score(
                        table(sides[0]),
                        Picks.join([table(sides[1]), table(sides[2], status=Status.THINNED)]),
                        DEFAULT_RULES,
                    )
                    self.sides_scored[key] = {reading.tolerance: reading.counts for reading in result.rules}
                live = self.scorers.setdefault((comparison, signed), Scorer()).score(
                    what_counts(self.session.placed, comparison, self.session.reference, while_reviewing=not signed),
                    STARTING_TOLERANCE,
                )
                assert live.counts == self.sides_scored[key], (comparison, signed)
                assert len(live.outcomes_of(self.session.rows.id, self.session.placed)) == len(self.session.rows)


TestRandomWork = RandomWork.TestCase
TestRandomWork.settings = settings(
    max_examples=int(os.environ.get("DIPLINE_TEST_EXAMPLES", 12)),
    stateful_step_count=40,
    suppress_health_check=list(HealthCheck),
)
