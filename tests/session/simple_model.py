"""What a project should hold and score, in dicts and loops, with nothing from dipline.

Our own curves are kept as they lie on the image, (row, a, b) in rows, so a corrected geometry changes none of them.
Undo is a list of copies.
"""

import math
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


def inside(spans, place):
    return any(top <= place <= bottom for top, bottom in spans)


def apart(first, second):
    return math.sqrt((first[0] - second[0]) ** 2 + ((first[1] - second[1]) ** 2 + (first[2] - second[2]) ** 2) / 2)


class SimpleModel:
    def __init__(self, geometry):
        """`geometry` holds top, step, diameter, offset and sense."""
        self.work = {
            "geometry": geometry,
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

    def depth(self, row, geometry=None):
        geometry = geometry or self.work["geometry"]
        return geometry["top"] + row * geometry["step"]

    def row(self, depth):
        return (depth - self.work["geometry"]["top"]) / self.work["geometry"]["step"]

    def azimuth(self, angle, geometry=None):
        geometry = geometry or self.work["geometry"]
        return (geometry["offset"] + geometry["sense"] * angle) % 360

    def plane(self, curve, geometry=None):
        """Depth, dip and azimuth."""
        geometry, (row, a, b) = geometry or self.work["geometry"], curve
        dip = math.degrees(math.atan(math.hypot(a, b) * geometry["step"] / (geometry["diameter"] / 2)))
        return self.depth(row, geometry), dip, self.azimuth(math.degrees(math.atan2(b, a)), geometry)

    def curve(self, depth, dip, azimuth):
        geometry = self.work["geometry"]
        height = math.tan(math.radians(dip)) * geometry["diameter"] / 2 / geometry["step"]
        angle = math.radians(geometry["sense"] * (azimuth - geometry["offset"]))
        return self.row(depth), height * math.cos(angle), height * math.sin(angle)

    def state_at(self, row):
        return next((state for top, bottom, state in reversed(self.work["painted"]) if top <= row <= bottom), "to do")

    def hidden(self):
        return [span for span in self.reserved if span not in [done["span"] for done in self.finished]]

    def covered(self):
        return [span for run in self.runs for span in run["spans"]]

    def twin(self, curve, predictions):
        reach = max(0.025 / self.work["geometry"]["step"], 2, 0.15 * math.hypot(curve[1], curve[2]))
        near = [other for other in predictions if apart(curve, other["curve"]) <= reach]
        return min(near, key=lambda other: apart(curve, other["curve"]), default=None)

    def current(self):
        found = []
        for index, run in enumerate(self.runs):
            for each in run["predictions"]:
                curve, later = each["curve"], self.runs[index + 1 :]
                replaced = any(inside(new["spans"], curve[0]) or self.twin(curve, new["predictions"]) for new in later)
                if not replaced and not inside(self.hidden(), curve[0]):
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
            if row["origin"]["confidence"] >= self.shown_from and self.state_at(row["curve"][0]) != "poor image"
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
                and apart(row["curve"], origin["curve"]) < 1e-4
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
        return [plane for plane in planes if not inside(self.hidden(), self.row(plane[0]))], covers

    def sides(self, comparison, reference, signed):
        """The candidates, the truth and the thinned beds, as lists of planes."""
        strong = [each for each in self.current() if each["strong"]]
        mine = [pick for pick in self.work["picks"].values() if pick["status"] in INTERPRETED]
        covered = self.covered()

        def planes(picks):
            return [self.plane(pick["curve"]) for pick in picks]

        def sound(row):
            return self.state_at(row) != "poor image"

        def finished(row):
            return self.state_at(row) == "reviewed" if signed else sound(row)

        if comparison == "ASSISTED":
            answered = self.answered()
            thinned = [pick for pick in self.work["picks"].values() if pick["status"] == "thinned"]
            sides = planes(each for each in strong if signed or each["id"] in answered), planes(mine), planes(thinned)
            tests = [finished, lambda row: inside(covered, row), lambda row: not inside(self.reserved, row)]
        elif comparison == "BLIND":
            picks = [pick for done in self.finished for pick in done["picks"]]
            kept = [pick for pick in picks if pick["status"] in INTERPRETED]
            sides = planes(strong), planes(kept), planes(pick for pick in picks if pick["status"] == "thinned")
            tests = [lambda row: inside(covered, row), lambda row: any(done["scores"](row) for done in self.finished)]
        else:
            theirs, covers = self.reference(reference)
            by_me = comparison == "ME_REFERENCE"
            sides = planes(mine if by_me else strong), theirs, []
            tests = [sound, finished if by_me else lambda row: inside(covered, row)]
            tests += [lambda row: inside([covers], self.depth(row)), lambda row: not inside(self.hidden(), row)]
        return [[plane for plane in side if all(test(self.row(plane[0])) for test in tests)] for side in sides]

    def finish(self, span):
        then = deepcopy(self.work)

        def scores(row):
            states = [state for top, bottom, state in then["painted"] if top <= row <= bottom]
            return inside([span], row) and states[-1:] != ["poor image"]

        picks = [pick for pick in then["picks"].values() if scores(pick["curve"][0])]
        self.finished.append({"span": span, "picks": picks, "scores": scores})
