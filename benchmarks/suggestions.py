"""How often the suggestions are right, for scripted interpreters on synthetic wells: python benchmarks/suggestions.py

Each interpreter judges the first 50 proposals from the top, by habits that rest on the simulator's own account of the
rock, and rejects a proposal with no true plane within 3 cm, 3° and 15°. The suggestions are then compared with what
they would say of all the other proposals. Where there is no suggestion, the plain model's verdict stands in.
The habits and seeds of --develop were used in building the suggestions. The others were not.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dipline.image_log import LogOptions
from dipline.picker import load_model, pick
from dipline.picks import Status
from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE, PickClass
from dipline.project import ProjectFile, create_project
from dipline.scoring import Planes, Tolerance, match
from dipline.session.document import Document
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.session.suggestions import ReviewSnapshot, Suggester
from dipline.simulation import Well
from dipline.well import Interpretation, Project
from dipline.well.image_edits import image_of
from dipline.well.runs import new_run, with_finished_run

HIT_RULE = Tolerance(0.03, 3, 15)
SETTINGS = (("fmi", "clear"), ("fmi", "hard"), ("televiewer", "clear"), ("cmi", "hard"))


class Rock(NamedTuple):
    """What the simulator knows of a plane. `step` is the rise in level across a bed's top, and `level` its mean."""

    kind: str
    dip_deg: float
    partial: bool
    step: float = 0.0
    level: float = 0.0
    seam: bool = False


def mapper(rock):
    """Calls bright fractures veins, sets partial ones apart, and rejects beds with no clear step."""
    if rock.kind == BEDDING:
        return None if abs(rock.step) < 0.2 else BEDDING
    if rock.kind == BRIGHT_FRACTURE:
        return "vein"
    return "partial fracture" if rock.partial else DARK_FRACTURE


def sedimentologist(rock):
    """Marks the tops of bright beds, and calls every fracture a joint."""
    if rock.kind == BEDDING:
        return "top of bright bed" if rock.step > 0 else BEDDING
    return "joint"


def geotechnician(rock):
    """Tells beds in dark rock from the others, calls dark fractures open, and rejects bright ones."""
    if rock.kind == BEDDING:
        return "shale lamina" if rock.level < 1.5 else BEDDING
    return "open joint" if rock.kind == DARK_FRACTURE else None


def metamorphic(rock):
    """Calls beds foliation, and the strongest contacts."""
    if rock.kind == BEDDING:
        return "contact" if abs(rock.step) > 0.45 else "foliation"
    return rock.kind


def carbonate(rock):
    """Marks dark seams, calls dark fractures open, and rejects partial ones."""
    if rock.kind == BEDDING:
        return "seam" if rock.seam else BEDDING
    if rock.partial:
        return None
    return "open fracture" if rock.kind == DARK_FRACTURE else BRIGHT_FRACTURE


def stratigrapher(rock):
    """Keeps only the bases of bright beds, and sorts fractures by their dip."""
    if rock.kind == BEDDING:
        return "bed base" if rock.step < 0 else None
    return "steep fracture" if rock.dip_deg > 60 else rock.kind


def reservoir(rock):
    """Tells beds in bright rock from the others, and calls dark fractures productive."""
    if rock.kind == BEDDING:
        return "clean bed" if rock.level > 1.7 else BEDDING
    return "productive" if rock.kind == DARK_FRACTURE else BRIGHT_FRACTURE


def miner(rock):
    """Calls every bed banding and every dark fracture a joint, and rejects bright ones."""
    return {BEDDING: "banding", DARK_FRACTURE: "joint"}.get(rock.kind)


DEVELOPMENT = (mapper, sedimentologist, geotechnician), 1
HELD_OUT = (metamorphic, carbonate, stratigrapher, reservoir, miner), 501


class PickedWell:
    """A synthetic well with the shipped model's proposals, and the rock behind each: None behind a false one."""

    def __init__(self, model, length_m, seed, tool, rock):
        well = Well(length_m, seed, tool, rock=rock)
        self.log = well.to_log()
        image = image_of(self.log, "0" * 64, LogOptions())
        run, found = new_run(0, image, model, model.threshold), pick(self.log, model)
        self.project = with_finished_run(Project(Interpretation((image,))), run, well.geometry.logged_m, found)
        self.ids, self.plain = self.project.runs[0].predictions.id, found.class_name
        self.rocks = [None] * len(found)
        hits = match(Planes.of(found, "apparent"), Planes.of(well.picks, "apparent"), HIT_RULE)
        for found_row, true_row in zip(*hits, strict=True):
            self.rocks[found_row] = rock_of(well, well.picks[true_row])

    def verdicts(self, habit):
        """A class name for each proposal, or None to reject it."""
        return np.array([rock and habit(rock) for rock in self.rocks], object)

    def rounds(self, verdicts, counts):
        """The suggestions after each of these numbers of verdicts, and the processor seconds that they took."""
        with tempfile.TemporaryDirectory() as folder:
            create_project(Path(folder, "well.dipline"), self.project)
            session = Session(Document(ProjectFile(Path(folder, "well.dipline"))))
            review, suggester, results = Review(session), Suggester(), []
            for number, (key, verdict) in enumerate(zip(self.ids[: max(counts)], verdicts, strict=False), 1):
                session.select([key])
                assert session.selection.status[0] == Status.PROPOSED
                if verdict is None:
                    review.judge("reject", session.selection)
                else:
                    review.reclassify(PickClass(verdict, session.selection.group[0], "#bdbdbd"))
                if number in counts:
                    start = time.thread_time()
                    snapshot = ReviewSnapshot.of(session, {0: self.log})
                    suggestions = suggester.suggest(snapshot, session.selection.depth_m[0])
                    results.append((suggestions, time.thread_time() - start))
            session.document.close()
        return results


def rock_of(well, plane):
    rock = Rock(plane.class_name, plane.true_dip_deg, bool(plane.arcs))
    if plane.class_name != BEDDING:
        return rock
    beds = well._beds
    bed = np.abs(beds.depth_m - plane.depth_m).argmin()
    above, below = beds.base_level[bed - 1], beds.top_level[bed]
    return rock._replace(step=below - above, level=(above + below) / 2, seam=beds.seam[bed] > 0)


def measure(well, habit, count):
    """Shares right by the plain model and with suggestions; suggestions made, and right; proposals; seconds."""
    verdicts = well.verdicts(habit)
    ((suggestions, seconds),) = well.rounds(verdicts, [count])
    # Classes are compared under their names on this image.
    names = well.project.interpretation.images[0].class_names
    wanted = np.array([names.get(verdict, verdict) for verdict in verdicts[count:]], object)
    made = [suggestions.by_id.get(key) for key in well.ids[count:]]
    offered = np.array([each is not None for each in made])
    suggested = np.where(offered, [each and each.class_name for each in made], well.plain[count:])
    right = suggested == wanted
    return (
        (well.plain[count:] == wanted).mean(),
        right.mean(),
        offered.sum(),
        (right & offered).sum(),
        len(made),
        seconds,
    )


def show(label, rows):
    plain, overall, made, right, proposals, seconds = np.array(rows).T
    of_made = f"{right.sum() / made.sum():.1%}" if made.sum() else "–"
    spoke = f"{np.count_nonzero(made)}/{len(made)}"
    print(
        f"{label:18}{plain.mean():8.1%}{overall.mean():10.1%}{overall.min():8.1%}{spoke:>8}"
        f"{made.sum() / proposals.sum():10.1%}{of_made:>9}{seconds.max():9.2f}"
    )


def unlearnable(well, random):
    """The verdicts of interpreters from whom there is nothing to learn."""
    count = len(well.ids)
    own_classes = random.choice(np.array(["vein", "joint", BEDDING, None], object), count)
    return {
        "agrees with the model": well.plain,
        "agrees, but 1 in 10 slips": np.where(random.random(count) < 0.1, own_classes, well.plain),
        "rejects half at random": np.where(random.random(count) < 0.5, None, well.plain),
        "any class at random": own_classes,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--develop", action="store_true", help="use the development habits and seeds")
    parser.add_argument("--wells", type=int, default=8)
    parser.add_argument("--length", type=float, default=25, help="metres of each well")
    parser.add_argument("--verdicts", type=int, nargs="+", default=[50])
    arguments = parser.parse_args()
    habits, first_seed = DEVELOPMENT if arguments.develop else HELD_OUT
    model = load_model()
    wells = [
        PickedWell(model, arguments.length, first_seed + number, *SETTINGS[number % len(SETTINGS)])
        for number in range(arguments.wells)
    ]
    for count in arguments.verdicts:
        print(f"\nAfter {count} verdicts, on {len(wells)} synthetic wells")
        print(f"{'':18}{'plain':>8}{'learned':>10}{'worst':>8}{'spoke':>8}{'offered':>10}{'right':>9}{'most s':>9}")
        rows = {habit.__name__: [measure(well, habit, count) for well in wells] for habit in habits}
        for name, own in rows.items():
            show(name, own)
        show("all", [row for own in rows.values() for row in own])

    print("\nRounds with any suggestion, of one after every 10 verdicts from 20 to 100")
    random, spoke = np.random.default_rng(first_seed), {}
    for well in wells:
        for name, verdicts in unlearnable(well, random).items():
            rounds = well.rounds(verdicts, range(20, 101, 10))
            spoke.setdefault(name, []).extend(bool(suggestions.by_id) for suggestions, _ in rounds)
    for name, rounds in spoke.items():
        print(f"{name:28}{sum(rounds)} of {len(rounds)}")


if __name__ == "__main__":
    main()
