"""A synthetic well built from vectors in three dimensions, with none of Dipline's geometry, and logged badly."""

from dataclasses import dataclass, field

import numpy as np

from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.project.images import open_image, project_files
from dipline.session.opening import start_project
from dipline.session.session import Session
from dipline.well.image_edits import adding_image
from dipline.well.step_edits import changing_steps

RADIUS_M = 0.1
ROUND = np.radians(np.arange(0.5, 360))


def unit_vector(from_down_deg, azimuth_deg):
    tilt, azimuth = np.radians(from_down_deg), np.radians(azimuth_deg)
    return np.array([np.sin(tilt) * np.cos(azimuth), np.sin(tilt) * np.sin(azimuth), np.cos(tilt)])


def pole(dip_deg, azimuth_deg):
    return unit_vector(dip_deg, np.add(azimuth_deg, 180))


def least_squares(theta, depth_m):
    return np.linalg.lstsq(np.column_stack([np.ones_like(theta), np.cos(theta), np.sin(theta)]), depth_m)[0]


class Rock:
    """Beds and dark fractures round a straight hole. Angles round the hole count from high side."""

    def __init__(self, seed=0, top_m=100.0, bottom_m=124.0, inclination_deg=30.0, hole_azimuth_deg=70.0):
        rng = np.random.default_rng(seed)
        self.hole = {"inclination_deg": inclination_deg, "hole_azimuth_deg": hole_azimuth_deg}
        self.along = unit_vector(inclination_deg, hole_azimuth_deg)
        self.high = unit_vector(inclination_deg + 90, hole_azimuth_deg)
        self.right = np.cross(self.along, self.high)
        self.depth_m = np.arange(top_m + 1, bottom_m - 0.9, 1.0)
        self.dip_deg, self.azimuth_deg = rng.uniform([[5], [0]], [[38], [360]], (2, len(self.depth_m)))
        self.poles = pole(self.dip_deg, self.azimuth_deg).T
        self._bed_pole = pole(rng.uniform(15, 30), hole_azimuth_deg + rng.uniform(-60, 60))
        self._bed_m = top_m - 12 + np.cumsum(rng.exponential(0.1, int(20 * (bottom_m - top_m + 24))))
        self._bed_levels = rng.uniform(80, 160, len(self._bed_m))

    def rise_m(self, normal, theta):
        """How much deeper a plane meets the wall than the hole's axis."""
        outward = np.cos(theta) * (self.high @ normal) + np.sin(theta) * (self.right @ normal)
        return -RADIUS_M * outward / (self.along @ normal)

    def fracture_m(self, index, theta=ROUND):
        return self.depth_m[index] + self.rise_m(self.poles[index], theta)

    def beds(self, depth_m):
        return np.interp(depth_m, self._bed_m, self._bed_levels)

    def wall(self, depth_m, theta):
        values = self.beds(depth_m - self.rise_m(self._bed_pole, theta))
        for index, middle_m in enumerate(self.depth_m):
            near = np.abs(depth_m[:, 0] - middle_m) < 0.45
            apart_m = np.abs(depth_m[near] - self.fracture_m(index, theta[near]))
            # No bed shows just beside a fracture, where it would pull the darkest line aside.
            values[near] = np.where(apart_m < 0.035, 120 - 115 * np.exp(-((apart_m / 0.018) ** 2)), values[near])
        return values

    def errors(self, picks):
        """The largest error of depth in metres, and of pole in degrees, among one pick for each fracture."""
        cosines = np.abs((pole(picks.true_dip_deg, picks.true_azimuth_deg).T * self.poles).sum(axis=1))
        return np.abs(picks.depth_m - self.depth_m).max(), np.degrees(np.arccos(cosines.clip(max=1))).max()


@dataclass
class Run:
    """A run through the rock. `ties` pair logged with true depths, and `spin_deg` gives the bearing at a true depth."""

    rock: Rock
    top_m: float = 100.0
    bottom_m: float = 124.0
    ties: tuple = ((0.0, 0.0),)
    spin_deg: object = np.zeros_like
    step_m: float = 0.01
    columns: int = 48
    gain: float = 1.0
    offset: float = 0.0
    noise: float = 2.0
    curves: dict = field(default_factory=dict)

    @property
    def logged_m(self):
        return self.top_m + self.step_m * np.arange(round((self.bottom_m - self.top_m) / self.step_m) + 1)

    def true_m(self, logged_m):
        logged, true = np.transpose(self.ties)
        return logged_m + np.interp(logged_m, logged, true - logged)

    def values(self):
        true_m = self.true_m(self.logged_m)[:, None]
        theta = np.radians((np.arange(self.columns) + 0.5) * 360 / self.columns + self.spin_deg(true_m))
        noise = np.random.default_rng(round(self.top_m * 100)).normal(0, self.noise, theta.shape)
        return (self.rock.wall(true_m, theta) + noise) * self.gain + self.offset

    def trace(self, index):
        """What an interpreter would draw along a fracture on this run, as it was logged."""
        logged, true = np.transpose(self.ties)
        true_m = self.rock.fracture_m(index)
        return least_squares(ROUND - np.radians(self.spin_deg(true_m)), true_m + np.interp(true_m, true, logged - true))

    def write(self, path):
        """As LAS, with the bearing and a gamma ray."""
        true_m = self.true_m(self.logged_m)
        curves = {"RB.deg": self.spin_deg(true_m) % 360, "GR.gAPI": self.rock.beds(true_m)}
        curves |= {name: make(true_m) for name, make in self.curves.items()}
        names = ["DEPT.m", *curves, *(f"IMG[{column}]." for column in range(self.columns))]
        header = ["~Version", "VERS. 2.0 :", "WRAP. NO :", "~Well", "NULL. -999.25 :", "~Curve"]
        header += [f"{name} :" for name in names] + ["~ASCII"]
        table = np.nan_to_num(np.column_stack([self.logged_m, *curves.values(), self.values()]), nan=-999.25)
        np.savetxt(path, table, "%.4f", header="\n".join(header), comments="")
        return scan_log(path)

    def options(self, **changes):
        plain = {"diameter_m": 2 * RADIUS_M, "investigation_m": 0.0, "oriented_to": "high-side", **self.rock.hole}
        return LogOptions(**plain | changes)

    def session(self, folder, **options):
        return Session(start_project(self.write(folder / "first.las"), self.options(**options)))

    def add_to(self, session, folder, **options):
        file = self.write(folder / "second.las")
        session.document.note_path(file.fingerprint, file.path)
        session.do(adding_image(session.document.project, file, self.options(**options)))


def files_of(session):
    return project_files(session.document.path, session.document.project)


def set_steps(session, *steps, index=0):
    image = session.interpretation.images[index]
    session.do(changing_steps(session.document.project, image, steps, files_of(session).file_of))


def opened(session, index=0):
    files = files_of(session)
    return open_image(files.images[index], files.file_of(files.images[index]), files)


def traced(log, rock, index):
    """The trace through the darkest line near a fracture's depth, from the pixels alone."""
    geometry = log.geometry
    depth_m = geometry.top_m + geometry.step_m * np.arange(geometry.rows)
    near = np.abs(depth_m - rock.depth_m[index]) < 0.4
    darkness = np.maximum(70 - np.nan_to_num(log.values[near], nan=99), 0)
    theta = np.radians(geometry.azimuth_at((np.arange(log.columns) + 0.5) * 360 / log.columns))
    return least_squares(theta, depth_m[near] @ darkness / darkness.sum(axis=0))
