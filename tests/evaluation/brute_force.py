"""What the manual says that a score counts, worked out pick by pick from a project's pixels.

It uses none of Dipline's geometry, intervals or matching.
"""

from math import atan, atan2, cos, degrees, hypot, radians, sin
from typing import NamedTuple

from dipline.picks import Status

TOP_M, STEP_M, DIAMETER_M = 100.0, 0.01, 0.2
INCLINATION_DEG, HOLE_AZIMUTH_DEG = 30.0, 118.0
DEPTH_M, DIP_DEG, AZIMUTH_DEG = 0.05, 3.0, 15.0
STANDING = (Status.ACCEPTED, Status.EDITED, Status.MANUAL)


class Plane(NamedTuple):
    """Its dip is apparent, and its azimuth counts from the high side of the hole."""

    depth_m: float
    dip_deg: float
    azimuth_deg: float
    status: int = Status.MANUAL
    confidence: float = 1.0


class Tally(NamedTuple):
    counts: tuple[int, int, int]
    excused: int


def zero_deg(options):
    """Where an image's azimuth 0 lies, clockwise from high side."""
    if options.oriented_to == "high-side":
        return 0.0
    heading = radians(HOLE_AZIMUTH_DEG)
    return degrees(atan2(-sin(heading), cos(radians(INCLINATION_DEG)) * cos(heading)))


def radius_m(options):
    return DIAMETER_M / 2 + options.investigation_m


def is_within(spans_m, depth_m):
    return any(top_m <= depth_m <= bottom_m for top_m, bottom_m in spans_m)


def may_pair(first, second):
    turn_deg = abs((first.azimuth_deg - second.azimuth_deg + 180) % 360 - 180)
    return (
        round(abs(first.depth_m - second.depth_m), 6) <= DEPTH_M
        and abs(first.dip_deg - second.dip_deg) <= DIP_DEG
        and (turn_deg <= AZIMUTH_DEG or max(first.dip_deg, second.dip_deg) < 5)
    )


def best_pairing(candidates, partners):
    """The most (hits, excused) of any way to give candidates their own partners, found by trying every way."""
    if not candidates:
        return 0, 0
    first, *rest = candidates
    best = best_pairing(rest, partners)
    for index, partner in enumerate(partners):
        if may_pair(first, partner):
            hits, excused = best_pairing(rest, partners[:index] + partners[index + 1 :])
            best = max(best, (hits, excused + 1) if partner.status == Status.THINNED else (hits + 1, excused))
    return best


def tally(candidates, picks, counts_at):
    """`counts_at` says whether a depth is scored."""
    candidates = [plane for plane in candidates if counts_at(plane.depth_m)]
    partners = [plane for plane in picks if counts_at(plane.depth_m) and plane.status != Status.REJECTED]
    # Picks further apart than the window cannot compete, so each cluster is tried on its own.
    clusters, last_m = [], None
    for depth_m in sorted(plane.depth_m for plane in candidates + partners):
        if last_m is None or depth_m - last_m > DEPTH_M + 0.001:
            clusters.append(set())
        clusters[-1].add(last_m := depth_m)
    hits = excused = 0
    for cluster in clusters:
        more_hits, more_excused = best_pairing(
            [plane for plane in candidates if plane.depth_m in cluster],
            [plane for plane in partners if plane.depth_m in cluster],
        )
        hits += more_hits
        excused += more_excused
    truth = sum(plane.status != Status.THINNED for plane in partners)
    return Tally((hits, len(candidates) - hits - excused, truth - hits), excused)


class BruteForce:
    """A project as lists of planes and of depths. `reference` is the table that was imported, as planes."""

    def __init__(self, project, reference):
        interpretation = project.interpretation
        self.options = {image.id: image.options for image in interpretation.images}
        self.reference = reference
        self.picks = self.planes(interpretation.picks)
        self.reviewed_m = self.spans_m(interpretation.reviewed)
        self.poor_m = self.spans_m(interpretation.poor)
        self.adopted_m = self.spans_m(interpretation.adopted)
        self.blind_m = self.spans_m(project.record.blind)
        self.finished = project.finished_blind
        self.finished_m = [span_m for done in self.finished for span_m in self.spans_m(done.spans)]
        self.predictions = []
        for run in project.runs:
            run_m = self.spans_m({run.image_id: run.rows})
            self.predictions = [plane for plane in self.predictions if not is_within(run_m, plane.depth_m)]
            self.predictions += [plane for plane in self.planes(run.predictions) if plane.confidence >= run.threshold]

    def depth_m(self, image_id, row):
        return round((self.options[image_id].top_m or TOP_M) + row * STEP_M, 7)

    def spans_m(self, rows_by_image):
        return [
            (self.depth_m(image_id, top), self.depth_m(image_id, bottom))
            for image_id, rows in rows_by_image.items()
            for top, bottom in rows.tolist()
        ]

    def planes(self, picks):
        planes = []
        for index, image_id in enumerate(picks.image_id.tolist()):
            options, a, b = self.options[image_id], picks.a[index], picks.b[index]
            depth_m = self.depth_m(image_id, float(picks.row[index]))
            dip_deg = degrees(atan(hypot(a, b) * STEP_M / radius_m(options)))
            azimuth_deg = degrees(atan2(b, a)) + (options.azimuth_offset_deg or 0) + zero_deg(options)
            planes.append(Plane(depth_m, dip_deg, azimuth_deg, picks.status[index], picks.confidence[index]))
        return planes

    def assisted(self):
        def counts_at(depth_m):
            return is_within(self.reviewed_m, depth_m) and not is_within(self.poor_m + self.blind_m, depth_m)

        return tally(self.predictions, self.picks, counts_at)

    def blind(self):
        picks = [plane for done in self.finished for plane in self.planes(done.picks)]
        poor_m = [span_m for done in self.finished for span_m in self.spans_m(done.poor)]

        def counts_at(depth_m):
            is_poor = any(top_m < depth_m < bottom_m for top_m, bottom_m in poor_m)
            return is_within(self.finished_m, depth_m) and not is_poor

        return tally(self.predictions, picks, counts_at)

    def me_against_reference(self):
        def counts_at(depth_m):
            is_own_work = is_within(self.reviewed_m, depth_m) and not is_within(self.adopted_m, depth_m)
            return is_own_work and self._reference_counts_at(depth_m)

        return tally([plane for plane in self.picks if plane.status in STANDING], self.reference, counts_at)

    def model_against_reference(self):
        return tally(self.predictions, self.reference, self._reference_counts_at)

    def _reference_counts_at(self, depth_m):
        depths_m = [plane.depth_m for plane in self.reference if plane.status in STANDING]
        covered = round(min(depths_m) - 0.05, 7) <= depth_m <= round(max(depths_m) + 0.05, 7)
        hidden = is_within(self.blind_m, depth_m) and not is_within(self.finished_m, depth_m)
        return covered and not hidden and not is_within(self.poor_m, depth_m)
