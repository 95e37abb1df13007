"""Projects made by random work in a session, on a small log of two images.

Beds lie on a grid that the ends of intervals share, so that many picks are on an interval's very edge.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from evaluation.brute_force import (
    AZIMUTH_DEG,
    DEPTH_M,
    DIAMETER_M,
    DIP_DEG,
    HOLE_AZIMUTH_DEG,
    INCLINATION_DEG,
    STEP_M,
    TOP_M,
    Plane,
    radius_m,
    zero_deg,
)
from session.making import begin_run

from dipline.errors import DiplineError
from dipline.formats.logs import scan_log
from dipline.geometry import intervals
from dipline.image_log import LogOptions
from dipline.picks import Picks, Status
from dipline.picks.placing import from_traces
from dipline.scoring import Tolerance, sign
from dipline.session import blind, opening
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import image_edits, verdicts

RULE = Tolerance(DEPTH_M, DIP_DEG, AZIMUTH_DEG)
LENGTH_M, COLUMNS = 14, 16
BED_SPACING_M = 0.25
BEDS_M = np.arange(TOP_M + 1, TOP_M + LENGTH_M - 1, BED_SPACING_M)
# On the bed, well within the window, exactly at its limit from a neighbour, and beyond it.
OFFSETS_M = (0, 0, 0, 0.02, -0.02, 0.03, -0.03, 0.04, 0.06)


def write_log(path):
    depth_m = TOP_M + STEP_M * np.arange(round(LENGTH_M / STEP_M) + 1)
    values = np.random.default_rng(0).uniform(10, 90, (len(depth_m), 2 * COLUMNS))
    curves = "\n".join(f"{name}[{column}]. :" for name in ("RES", "AMP") for column in range(COLUMNS))
    header = f"~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\nWELL. Random :\n~C\nDEPT.m :\n{curves}\n~A"
    np.savetxt(path, np.column_stack([depth_m, values]), "%.2f", header=header, comments="")


def as_table(planes, options):
    """The planes with their apparent angles on an image that has these options."""
    return Picks.of(
        [plane.depth_m for plane in planes],
        apparent_dip_deg=[plane.dip_deg for plane in planes],
        apparent_azimuth_deg=[(plane.azimuth_deg - zero_deg(options)) % 360 for plane in planes],
        status=[int(plane.status) for plane in planes],
        confidence=[plane.confidence for plane in planes],
        class_name="bedding",
    )


class RandomProject:
    """A signed project with a reference, whose first run covers the whole log. Close its session's document."""

    def __init__(self, log_path, seed):
        self.random = np.random.default_rng(seed)
        self.file = scan_log(log_path)
        hole = {"diameter_m": DIAMETER_M, "inclination_deg": INCLINATION_DEG, "hole_azimuth_deg": HOLE_AZIMUTH_DEG}
        zeros = self.random.permutation(["north", "high-side"]).tolist()
        first = self._options("RES", zeros[0], **hole)
        self.session = session = Session(opening.start_project(self.file, first))
        if seed % 3:
            second = self._options("AMP", zeros[1], **hole)
            session.do(image_edits.adding_image(session.document.project, self.file, second))
        self.review = Review(session)
        self.beds = [Plane(depth_m, self.random.uniform(15, 50), self.random.uniform(0, 360)) for depth_m in BEDS_M]
        session.agree(sign("A", RULE, STEP_M, scores_seen=False))

        self.pick_blind(TOP_M + 2, finish=seed % 5 != 0)
        self.pick_blind(TOP_M + 8, finish=seed % 2 == 0)
        self.run_model(TOP_M, TOP_M + LENGTH_M)
        self.import_reference()
        actions = [self.accept, self.reject, self.thin, self.drag, self.draw, self.mark_reviewed] * 4
        actions += [self.mark_poor, self.adopt, self.correct_image] * 2 + [self.run_again] * (seed % 4)
        for action in self.random.permutation(actions):
            self.change_image()
            action()

    def change_image(self):
        self.session.work_on(self._choice([image.id for image in self.session.interpretation.images]))

    def pick_blind(self, top_m, finish):
        self.change_image()
        span_m = np.array([top_m, top_m + self._choice([2, 3.5])])
        blind.reserve(self.session, intervals.union(span_m))
        self.change_image()
        self.draw(span_m)
        self.thin(span_m)
        if self.random.random() < 0.5:
            self.review.mark_interval(top_m + 0.5, top_m + 1, "poor image")
        if finish:
            blind.finish(self.session, span_m)

    def run_model(self, top_m, bottom_m):
        self.change_image()
        planes = self._near_beds((top_m, bottom_m))
        confidence = self.random.uniform(0.3, 1, len(planes))
        predictions = from_traces(
            self._traces(planes), self.session.geometry, class_name="bedding", confidence=confidence
        )
        begin_run(self.session, threshold=self._choice([0.4, 0.5]))
        self.session.extend_run(intervals.union([top_m, bottom_m]), predictions)

    def run_again(self):
        """Its ends lie halfway between beds, so that depth alone says which run a prediction is taken from."""
        self.run_model(*(self._span_m() + BED_SPACING_M / 2))

    def import_reference(self):
        self.change_image()
        statuses = [Status.MANUAL] * 4 + [Status.THINNED, Status.REJECTED]
        planes = self._near_beds((TOP_M + self._choice([1, 3]), TOP_M + self._choice([9, 12])))
        self.reference = [plane._replace(status=self._choice(statuses)) for plane in planes]
        table = as_table(self.reference, self.session.image.options)
        self.session.add_reference("theirs.csv", table.changed(id=np.arange(len(table))))

    def accept(self):
        self.review.judge("accept", self._some_rows())

    def reject(self):
        self.review.judge("reject", self._some_rows(share=0.2))

    def thin(self, span_m=None):
        self.session.do(verdicts.thin(self.session.placed.in_pixels(self._some_rows(span_m).id)))

    def drag(self):
        self.session.select(self._some_rows().id)
        self.review.nudge(depth_m=self._choice([-0.04, 0.03, 0.07]), dip_deg=self._choice([0, 0, 2, 4]))

    def draw(self, span_m=None):
        for trace in self._traces(self._near_beds(self._span_m(1) if span_m is None else span_m)):
            self.review.add(trace)

    def mark_reviewed(self):
        span_m = self._span_m()
        with suppress(DiplineError):  # it overlaps an unfinished blind interval
            self.review.mark_interval(*span_m, "reviewed", self._choice(["accept", "accept", "reject"]))

    def mark_poor(self):
        self.review.mark_interval(*self._span_m(0.5), "poor image")

    def adopt(self):
        with suppress(DiplineError):  # it overlaps an unfinished blind interval
            self.review.adopt_reference(*self._span_m(1))

    def correct_image(self):
        image = self.session.image
        corrections = [
            {"top_m": TOP_M + self._choice([-0.02, 0.02])},
            {"azimuth_offset_deg": self._choice([-12.0, 12.0])},
            {"investigation_m": self._choice([0.0, 0.005, 0.02])},
            {"high_is": "dark" if image.high_is == "bright" else "bright"},
        ]
        options = replace(image.options, **self._choice(corrections))
        self.session.do(image_edits.correcting_image(self.session.document.project, image, self.file, options))

    def _options(self, image, oriented_to, **hole):
        investigation_m = self._choice([0.0, 0.01, 0.02])
        return LogOptions(
            image, oriented_to=oriented_to, north_rule="projected", investigation_m=investigation_m, **hole
        )

    def _choice(self, values):
        return values[self.random.integers(len(values))]

    def _span_m(self, length_m=None):
        length_m = length_m or self._choice([1, 2, 3])
        top_m = self._choice(BEDS_M[BEDS_M + length_m <= BEDS_M[-1]])
        return np.array([top_m, top_m + length_m])

    def _some_rows(self, span_m=None, share=0.35):
        between = self.session.rows_between(*(self._span_m(3) if span_m is None else span_m))
        return self.session.rows[between & (self.random.random(len(between)) < share)]

    def _near_beds(self, span_m):
        """None, one or two planes near each bed within these depths."""
        planes = []
        for bed in self.beds:
            for _ in range(self._choice([0, 1, 1, 2, 2])):
                depth_m = round(float(bed.depth_m) + self._choice(OFFSETS_M), 7)
                if span_m[0] <= depth_m <= span_m[1]:
                    dip_deg, azimuth_deg = self.random.normal([bed.dip_deg, bed.azimuth_deg], [1, 4]).tolist()
                    planes.append(Plane(depth_m, dip_deg, azimuth_deg))
        return sorted(planes)

    def _traces(self, planes):
        options = self.session.image.options
        table = as_table(planes, options)
        amplitude_m = radius_m(options) * np.tan(np.radians(table.apparent_dip_deg))
        azimuth = np.radians(table.apparent_azimuth_deg)
        return np.column_stack([table.depth_m, amplitude_m * np.cos(azimuth), amplitude_m * np.sin(azimuth)])
