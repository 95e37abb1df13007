"""Planes of known orientation, for the tests of structure."""

import numpy as np
from scipy.stats import vonmises_fisher

from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import plane_angles, pole
from dipline.geometry.survey import Survey
from dipline.picks import Picks

VERTICAL = Orientation("north", vertical=True)


def straight_hole(inclination_deg, azimuth_deg, bottom_m=1000.0, oriented_to="high-side"):
    survey = Survey(np.array([0, bottom_m]), np.full(2, float(inclination_deg)), np.full(2, float(azimuth_deg)))
    return Orientation(oriented_to, survey=survey)


def planes(dip_deg, azimuth_deg, depth_m=None, orientation=VERTICAL, class_name="conductive fracture", **columns):
    dip_deg, azimuth_deg = np.broadcast_arrays(np.asarray(dip_deg, float), np.asarray(azimuth_deg, float))
    depth_m = np.linspace(1, 99, len(dip_deg)) if depth_m is None else np.asarray(depth_m, float)
    apparent_dip_deg, apparent_azimuth_deg = orientation.to_apparent(depth_m, dip_deg, azimuth_deg)
    return Picks.of(
        depth_m,
        true_dip_deg=np.where(np.isnan(apparent_dip_deg), np.nan, dip_deg),
        true_azimuth_deg=azimuth_deg,
        apparent_dip_deg=apparent_dip_deg,
        apparent_azimuth_deg=apparent_azimuth_deg,
        class_name=class_name,
        **columns,
    )


def fisher_poles(dip_deg, azimuth_deg, kappa, count, rng):
    return vonmises_fisher(pole(dip_deg, azimuth_deg), kappa).rvs(count, random_state=rng)


def even_poles(count, rng):
    vectors = rng.standard_normal((count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def from_poles(poles, **options):
    return planes(*plane_angles(poles), **options)
