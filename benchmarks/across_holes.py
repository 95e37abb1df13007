"""How the figures of several synthetic holes grow with their number: python benchmarks/across_holes.py

Times are of CPU, in ms, for a canvas of 1150 x 600 px. Each redraw starts from what the widget keeps: a change of
filter starts from the pool, and a change of colouring from the selection.
"""

import argparse
import os
import time
import tracemalloc
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import direction, plane_angles, pole
from dipline.geometry.survey import Survey
from dipline.picks import Picks, WallFeature
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.picks.logged_intervals import LoggedInterval
from dipline.plotting.colours import PAPER
from dipline.plotting.figures.render_target import RenderTarget
from dipline.plotting.holes.plan import plan_figure
from dipline.plotting.holes.side_by_side import HoleColumns
from dipline.plotting.holes.stereonet import NetOptions, pooled_net_figure
from dipline.structure.pooled.levels import LevelledHoles
from dipline.structure.pooled.plan import CollarPlan
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.pooled.selection import PooledSelection
from dipline.structure.pooled.sets import sets_by_hole, suggest_pooled_clusters
from dipline.well_header import WellHeader

SETS = (
    FractureSet("Set 1", "#56b4e9", 20, 120, 28),
    FractureSet("Set 2", "#d55e00", 82, 40, 28),
    FractureSet("Set 3", "#cc79a7", 62, 290, 28),
)
CLASS_NAMES = np.array(["conductive fracture", "resistive fracture", "fault"], object)
ROCKS = (("Overburden", "#d9c79e"), ("Sandstone", "#f2d16b"), ("Granodiorite", "#e3a0a0"))


def synthetic_well(number, count):
    """A curved hole through three sets and some scatter. Every fourth is near vertical, and has breakouts."""
    rng = np.random.default_rng(number)
    length_m = rng.uniform(200, 400)
    stations_m = np.linspace(0, length_m, 30)
    lean_deg, drift_deg = (2, 4) if number % 4 == 0 else (rng.uniform(20, 35), 10)
    azimuths_deg = rng.normal(90 if number % 3 else 200, 10) + np.linspace(0, 12, 30)
    survey = Survey(stations_m, lean_deg + np.linspace(0, drift_deg, 30), azimuths_deg, north="grid")
    orientation = Orientation("high-side", survey=survey)
    depth_m = 15 + (length_m - 15) * ((rng.beta(0.8, 1.2, 4 * count) + rng.random()) % 1)
    means = np.array([*(pole(each.dip_deg, each.azimuth_deg) for each in SETS), (0, 0, 0)])
    poles = means[rng.choice(4, len(depth_m), p=(0.25, 0.35, 0.25, 0.15))] + rng.normal(0, 0.14, (len(depth_m), 3))
    poles /= np.linalg.norm(poles, axis=1, keepdims=True)
    is_met = rng.random(len(poles)) < np.abs((poles * direction(*survey.at(depth_m))).sum(1))
    depth_m, (dip_deg, azimuth_deg) = depth_m[is_met][:count], plane_angles(poles[is_met][:count])
    apparent_dip_deg, apparent_azimuth_deg = orientation.to_apparent(depth_m, dip_deg, azimuth_deg)
    picks = Picks.of(
        depth_m,
        true_dip_deg=dip_deg,
        true_azimuth_deg=azimuth_deg,
        apparent_dip_deg=apparent_dip_deg,
        apparent_azimuth_deg=apparent_azimuth_deg,
        class_name=rng.choice(CLASS_NAMES, len(depth_m), p=(0.75, 0.22, 0.03)),
        group="fracture",
    )
    easting_m, northing_m = np.array([512_000, 7_104_000]) + 160 * np.array(divmod(number, 8)) + rng.normal(0, 25, 2)
    header = WellHeader(f"BH{number + 1:03d}", "", "", easting_m, northing_m, rng.normal(420, 20), "UTM 34S")
    contacts_m = (0, 15, rng.uniform(60, 160), length_m)
    return InterpretedWell(
        header,
        picks.by_depth(),
        LogGeometry(15.0, 0.01, round((length_m - 15) * 100) + 1, Hole(0.096), orientation),
        wall_features=(WallFeature("breakout", 100, 120, (rng.normal(50, 8) - azimuths_deg[10]) % 360, 40),),
        intervals=tuple(LoggedInterval("lithology", *contacts_m[at : at + 2], *rock) for at, rock in enumerate(ROCKS)),
        reviewed_m=np.array([[15.0, length_m]]),
    )


def median_ms(run, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        run()
        seconds.append(time.process_time() - start)
    return 1e3 * np.median(seconds)


def measure(wells, target, repeats):
    pool, plan = PooledPlanes.of(wells), CollarPlan.of(wells)
    selection, columns = PooledSelection(pool), HoleColumns(LevelledHoles.of(wells, "elevation"))
    but_one = frozenset(range(1, len(wells)))

    def net(chosen, colour_by="hole"):
        return target.render(pooled_net_figure(chosen, SETS, NetOptions(colour_by)))

    net(selection)
    runs = {
        "Pool the holes, once": lambda: PooledPlanes.of(wells),
        "Stereonet, coloured by hole": lambda: net(selection),
        "Stereonet, coloured by class": lambda: net(selection, "class"),
        "Stereonet, coloured by set": lambda: net(selection, "set"),
        "Stereonet, after a change of filter": lambda: net(PooledSelection(pool, but_one), "set"),
        "Suggest sets": lambda: suggest_pooled_clusters(selection),
        "Sets by hole": lambda: sets_by_hole(selection, SETS),
        "Plan, placed once": lambda: CollarPlan.of(wells),
        "Plan, redrawn": lambda: target.render(plan_figure(plan)),
        "Side by side, placed once": lambda: LevelledHoles.of(wells, "elevation"),
        "Side by side, 6 holes redrawn": lambda: target.render(columns.figure(replace(columns.whole_view, shown=6))),
        "Side by side, every hole redrawn": lambda: target.render(columns.figure(columns.whole_view)),
    }
    figures = {name: median_ms(run, 1 if "once" in name else repeats) for name, run in runs.items()}
    tracemalloc.start()
    net(PooledSelection(PooledPlanes.of(wells)))
    figures["Peak MB to pool and draw"] = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--holes", type=int, nargs="+", default=[25, 100, 400])
    parser.add_argument("--picks", type=int, default=2000, help="in each hole")
    parser.add_argument("--repeats", type=int, default=7)
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QGuiApplication([])
    target = RenderTarget(QSize(1150, 600), 1.0, application.font(), PAPER)
    wells = [synthetic_well(number, arguments.picks) for number in range(max(arguments.holes))]
    results = [measure(wells[:count], target, arguments.repeats) for count in arguments.holes]
    print(f"{f'Synthetic holes of {arguments.picks:,} picks':38}" + "".join(f"{count:8}" for count in arguments.holes))
    for name in results[0]:
        print(f"{name:38}" + "".join(f"{figures[name]:8.0f}" for figures in results))
    application.shutdown()


if __name__ == "__main__":
    main()
