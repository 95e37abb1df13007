from dataclasses import replace

import numpy as np
import pytest

from dipline.picker import pick
from dipline.picker.contract import Detections
from dipline.picker.facing import Facing
from dipline.picks.placing import traces_of
from dipline.simulation import Well


@pytest.mark.parametrize("seed", range(8))
def test_undoing_a_facing_puts_curves_and_sectors_where_the_log_shows_them(seed):
    random = np.random.default_rng(seed)
    facing = Facing(random.uniform(-180, 180), int(random.choice([-1, 1])))
    curves, visible = random.normal(0, 20, (1, 3)), random.random((1, 32))
    undone = facing.undo(Detections(curves, np.ones((1, 1)), visible))
    in_tile = np.radians((np.arange(32) + 0.5) * 360 / 32)
    in_log = np.radians(facing.start_deg) + facing.sense * in_tile

    def rows(curve, angle):
        return curve[0] + curve[1] * np.cos(angle) + curve[2] * np.sin(angle)

    assert rows(undone.curves[0], in_log) == pytest.approx(rows(curves[0], in_tile))
    assert undone.visible[0, np.floor(in_log / (2 * np.pi) * 32).astype(int) % 32].tolist() == visible[0].tolist()


def test_a_turned_and_mirrored_image_gives_the_same_picks(model):
    log = Well(5, seed=3, tool="televiewer", rock="hard").to_log()
    turn = 2 * (log.columns // 7)
    geometry = replace(log.geometry, anticlockwise=True, azimuth_offset_deg=360 * turn / log.columns)
    moved = replace(log, values=np.roll(log.values[:, ::-1], turn, 1), geometry=geometry)
    expected, found = pick(log, model, threshold=0.3), pick(moved, model, threshold=0.3)
    assert len(expected) > 20
    assert found.class_name.tolist() == expected.class_name.tolist()
    assert np.median(np.abs(found.confidence - expected.confidence)) < 0.002
    assert traces_of(found) == pytest.approx(traces_of(expected), abs=0.003)
