"""What a project should hold and score, in dicts and loops, with nothing from dipline.

Curves and spans are kept as they lie on their image, in rows, so a corrected frame changes none of them.
Undo is a list of copies.
"""

import math
from collections import namedtuple
from copy import deepcopy

INTERPRETED = ("accepted", "edited", "manual")
GROUPS = {
    "bedding": "bedding",
    "conductive fracture": "fracture",
    "resistive fracture": "fracture",
    "fault": "fracture",
    "stylolite": "",
    "cross-bed": "bedding",
}


Curve = namedtuple("Curve", "image row a b")
Span = namedtuple("Span", "image top bottom")


def apart(first, second):
    return math.sqrt((first[0] - second[0]) ** 2 + ((first[1] - second[1]) ** 2 + (first[2] - second[2]) ** 2) / 2)


class SimpleModel:
    def __init__(self, frames):
        """Each of `frames` holds an image's top, step, diameter, investigation, offset and sense."""
        self.image = 0
        self.work = {
            "frames": frames,
            "picks": {},
            "marks": [],
            "painted": [],
            "zones": [],
            "classes": dict(GROUPS),
            "references": {},
        }
        self.done, self.undone = [], []
        self.runs, self.reserved, self.finished, self.seen = [], [], [], []
        self.shown_from, self.clock = 0.5, 0

    def tick(self):
        self.clock += 1
        return self.clock

    def begin_step(self):
        self.done.append(deepcopy(self.work))
        self.undone = []

    def undo(self):
        if self.done:
            self.undone.append(self.work)
            self.work = self.done.pop()

    def redo(self):
        if self.undone:
            self.done.append(self.work)
            self.work = self.undone.pop()

    def depth(self, image, row, frames=None):
        frame = (frames or self.work["frames"])[image]
        return frame["top"] + row * frame["step"]

    def row(self, image, depth):
        frame = self.work["frames"][image]
        return (depth - frame["top"]) / frame["step"]

    def depths(self, span, frames=None):
        return [self.depth(span.image, row, frames) for row in (span.top, span.bottom)]

    def span(self, image, top_m, bottom_m):
        return Span(image, self.row(image, top_m), self.row(image, bottom_m))

    def inside(self, spans, depth):
        return any(top <= depth <= bottom for top, bottom in map(self.depths, spans))

    def overlaps(self, spans, span):
        top_m, bottom_m = self.depths(span)
        return any(top < bottom_m and top_m < bottom for top, bottom in map(self.depths, spans))

    def radius(self, image, frames=None):
        frame = (frames or self.work["frames"])[image]
        return frame["diameter"] / 2 + frame["investigation"]

    def azimuth(self, image, angle, frames=None):
        frame = (frames or self.work["frames"])[image]
        return (frame["offset"] + frame["sense"] * angle) % 360

    def angle(self, image, azimuth):
        frame = self.work["frames"][image]
        return frame["sense"] * (azimuth - frame["offset"])

    def plane(self, curve, frames=None):
        """Depth, dip and azimuth."""
        image, row, a, b = curve
        height_m = math.hypot(a, b) * (frames or self.work["frames"])[image]["step"]
        dip = math.degrees(math.atan(height_m / self.radius(image, frames)))
        return self.depth(image, row, frames), dip, self.azimuth(image, math.degrees(math.atan2(b, a)), frames)

    def depth_of(self, pick):
        return self.depth(pick["curve"].image, pick["curve"].row)

    def curve(self, depth, dip, azimuth):
        """The plane on the image being worked on."""
        image = self.image
        height = math.tan(math.radians(dip)) * self.radius(image) / self.work["frames"][image]["step"]
        angle = math.radians(self.angle(image, azimuth))
        return Curve(image, self.row(image, depth), height * math.cos(angle), height * math.sin(angle))

    def trace(self, curve, on):
        """The curve's plane in metres, as the image `on` shows it."""
        depth, dip, azimuth = self.plane(curve)
        height_m = math.tan(math.radians(dip)) * self.radius(on)
        return [depth, height_m * math.cos(math.radians(azimuth)), height_m * math.sin(math.radians(azimuth))]

    def paint(self, span, state):
        """A state replaces whatever those depths had, on any image."""
        cleared = [(self.span(image, *self.depths(span)), "to do") for image in range(len(self.work["frames"]))]
        self.work["painted"] += [*cleared, (span, state)]

    def state_at(self, depth):
        on_top = {span.image: state for span, state in self.work["painted"] if self.inside([span], depth)}
        return next((state for state in ("poor image", "reviewed") if state in on_top.values()), "to do")

    def hidden(self):
        return [span for span in self.reserved if span not in [done["span"] for done in self.finished]]

    def covered(self):
        return [span for run in self.runs for span in run["spans"]]

    def note_seen(self, image, top_m, bottom_m):
        """All of these depths have been on show, but for the hidden ones."""
        for hidden_top_m, hidden_bottom_m in [*sorted(map(self.depths, self.hidden())), (math.inf, math.inf)]:
            if top_m < min(hidden_top_m, bottom_m):
                self.seen.append(self.span(image, top_m, min(hidden_top_m, bottom_m)))
            top_m = max(top_m, hidden_bottom_m)

    def twin(self, curve, predictions):
        step_m = max((self.work["frames"][run["image"]]["step"] for run in self.runs), default=0)
        trace = self.trace(curve, 0)
        reach_m = max(0.025, 2 * step_m, 0.15 * math.hypot(trace[1], trace[2]))
        distances_m = [apart(trace, self.trace(other["curve"], 0)) for other in predictions]
        return predictions[distances_m.index(min(distances_m))] if min(distances_m, default=1e9) <= reach_m else None

    def current(self):
        found = []
        for index, run in enumerate(self.runs):
            for each in run["predictions"]:
                depth, later = self.depth_of(each), self.runs[index + 1 :]
                replaced = any(
                    self.inside(new["spans"], depth) or self.twin(each["curve"], new["predictions"]) for new in later
                )
                if not replaced and not self.inside(self.hidden(), depth):
                    found.append(each)
        return found

    def answered(self):
        """The ids of the current predictions that have a verdict."""
        current, ids = self.current(), set()
        for pick in self.work["picks"].values():
            origin = pick["origin"]
            if origin in current:
                ids.add(origin["id"])
                continue
            for curve in [pick["curve"], *([origin["curve"]] if origin else [])]:
                if twin := self.twin(curve, current):
                    ids.add(twin["id"])
        return ids

    def waiting(self):
        """The predictions with no verdict, each as the pick that it would become."""
        answered = self.answered()
        spellings = {name.casefold(): name for name in self.work["classes"]}
        return {
            each["id"]: {
                "curve": each["curve"],
                "class": spellings.get(each["class"].casefold(), each["class"]),
                "status": "proposed",
                "note": "",
                "origin": each,
            }
            for each in self.current()
            if each["id"] not in answered
        }

    def rows(self):
        offered = {
            key: row
            for key, row in self.waiting().items()
            if row["origin"]["confidence"] >= self.shown_from and self.state_at(self.depth_of(row)) != "poor image"
        }
        return offered | self.work["picks"]

    def group(self, row):
        return self.work["classes"].get(row["class"], "fracture")

    def put(self, rows, status=None):
        """With no status, the rows join the interpretation."""
        for key, row in rows.items():
            origin = row["origin"]
            as_proposed = (
                origin
                and row["curve"].image == origin["curve"].image
                and apart(row["curve"][1:], origin["curve"][1:]) < 1e-4
                and row["class"].casefold() == origin["class"].casefold()
            )
            taken = "accepted" if as_proposed else "edited" if origin else "manual"
            self.work["picks"][key] = row | {"status": status or taken}
            self.work["classes"].setdefault(row["class"], "fracture")

    def describe(self, rows, **values):
        for key, row in rows.items():
            self.put({key: row | values}, row["status"] if row["status"] in ("rejected", "thinned") else None)

    def reference(self, name):
        """Its planes on show, and the depths that it covers."""
        use = self.work["references"][name]
        planes = [(depth + use["shift"], dip, (azimuth + use["turn"]) % 360) for depth, dip, azimuth in use["table"]]
        covers = use["range"] or (min(planes)[0] - 0.05, max(planes)[0] + 0.05)
        return [plane for plane in planes if not self.inside(self.hidden(), plane[0])], covers

    def sides(self, comparison, reference, signed):
        """The candidates, the truth and the thinned beds, as lists of planes."""
        strong = [each for each in self.current() if each["strong"]]
        mine = [pick for pick in self.work["picks"].values() if pick["status"] in INTERPRETED]
        covered = self.covered()

        def planes(picks):
            return [self.plane(pick["curve"]) for pick in picks]

        def sound(depth):
            return self.state_at(depth) != "poor image"

        def finished(depth):
            return self.state_at(depth) == "reviewed" if signed else sound(depth)

        if comparison == "ASSISTED":
            answered = self.answered()
            thinned = [pick for pick in self.work["picks"].values() if pick["status"] == "thinned"]
            sides = planes(each for each in strong if signed or each["id"] in answered), planes(mine), planes(thinned)
            tests = [
                finished,
                lambda depth: self.inside(covered, depth),
                lambda depth: not self.inside(self.reserved, depth),
            ]
        elif comparison == "BLIND":
            picks = [pick for done in self.finished for pick in done["picks"]]
            kept = [pick for pick in picks if pick["status"] in INTERPRETED]
            sides = planes(strong), planes(kept), planes(pick for pick in picks if pick["status"] == "thinned")
            tests = [
                lambda depth: self.inside(covered, depth),
                lambda depth: any(done["scores"](depth) for done in self.finished),
            ]
        else:
            theirs, covers = self.reference(reference)
            by_me = comparison == "ME_REFERENCE"
            sides = planes(mine if by_me else strong), theirs, []
            tests = [sound, finished if by_me else lambda depth: self.inside(covered, depth)]
            tests += [
                lambda depth: covers[0] <= depth <= covers[1],
                lambda depth: not self.inside(self.hidden(), depth),
            ]
        return [[plane for plane in side if all(test(plane[0]) for test in tests)] for side in sides]

    def finish(self, span):
        then = SimpleModel(self.work["frames"])
        then.work = deepcopy(self.work)

        def scores(depth):
            depth_then = then.depth(span.image, self.row(span.image, depth))
            return self.inside([span], depth) and then.state_at(depth_then) != "poor image"

        picks = [pick for pick in then.work["picks"].values() if not pick["origin"] and scores(self.depth_of(pick))]
        self.finished.append({"span": span, "picks": picks, "scores": scores})
