"""What the benchmark on real images does to an image agrees with the planes that it then expects."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import basis
from dipline.image_log import ImageLog
from dipline.picks.classes import DARK_FRACTURE
from dipline.picks.placing import from_traces

GEOMETRY = LogGeometry(10.0, 0.003, 300, Hole(0.2))
BASIS = basis((np.arange(180) + 0.5) * 2)


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("pick_real_rock")


def fit_dark_line(log):
    """Least squares through the middle of each column's dark pixels."""
    darkness = 1 - log.values
    rows = np.arange(len(darkness)) @ darkness / darkness.sum(0)
    trace = np.linalg.lstsq(BASIS.T, rows)[0]
    return from_traces(log.geometry.from_pixel_traces(trace[None]), log.geometry, class_name=DARK_FRACTURE)


def test_a_moved_copy_shows_the_same_plane(benchmark_module):
    line = np.exp(-(((np.arange(300)[:, None] - np.array([160, 30, -20]) @ BASIS) / 2) ** 2))
    log = ImageLog("line", (1 - line).astype(np.float32), GEOMETRY)
    original = fit_dark_line(log)
    for copy in benchmark_module.moved_copies(log, np.random.default_rng(0)).values():
        assert not np.array_equal(copy.values, log.values)
        found = fit_dark_line(copy)
        for column in ("depth_m", "apparent_dip_deg", "apparent_azimuth_deg"):
            assert getattr(found, column) == pytest.approx(getattr(original, column), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_fracture_lies_on_its_pick(benchmark_module, seed):
    values = np.ones((300, 180), np.float32)
    values[:4] = 0  # the darkest shade of the rock, in which fractures are drawn
    random = np.random.default_rng(seed)
    log, drawn = benchmark_module.with_fractures(ImageLog("blank", values, GEOMETRY), random, (0.02, 0.03), 1.0)
    log.values[:4] = 1
    found = fit_dark_line(log)
    assert found.depth_m == pytest.approx(drawn.depth_m, abs=0.001)
    assert found.apparent_dip_deg == pytest.approx(drawn.apparent_dip_deg, abs=0.3)
