import threading
from dataclasses import replace

import numpy as np
import pytest
from picker.models import saved, tiny_model
from picker.planes import TOP_M, draw, geometry_of, log_of

from dipline.errors import Cancelled, DiplineError
from dipline.picker import KEEP_FROM, load_model, pick, stream_picks
from dipline.picks import Picks
from dipline.simulation import Well


@pytest.fixture(scope="module")
def log():
    return Well(11.2, seed=3, tool="televiewer", rock="hard").to_log()


@pytest.fixture(scope="module")
def blocks(log, model):
    return list(stream_picks(log, model))


def rows_of(picks):
    picks = picks.by_depth()
    return np.column_stack([picks.depth_m, picks.apparent_dip_deg, picks.apparent_azimuth_deg, picks.confidence])


def joined(blocks):
    return Picks.join([block.picks for block in blocks])


def test_blocks_tile_the_log_and_hold_their_own_picks(log, blocks):
    assert len(blocks) > 3
    assert [log.geometry.top_m, *(block.bottom_m for block in blocks)] == [
        *(block.top_m for block in blocks),
        log.geometry.bottom_m,
    ]
    for block in blocks:
        assert ((block.picks.depth_m >= block.top_m) & (block.picks.depth_m <= block.bottom_m)).all()
        assert block.share_done == pytest.approx((block.bottom_m - blocks[0].top_m) / 11.196)
    assert KEEP_FROM <= joined(blocks).confidence.min() < 0.5


def test_blocks_follow_the_focus_and_the_picks_do_not(log, model, blocks):
    top_m = log.geometry.top_m
    focus_m = iter([top_m + 6.8, top_m + 99, top_m - 5, top_m + 5.8, top_m + 5.8])
    seen = list(stream_picks(log, model, focus_m=lambda: next(focus_m)))
    assert [block.top_m for block in seen] == [blocks[index].top_m for index in (2, 4, 0, 1, 3)]
    assert rows_of(joined(seen)) == pytest.approx(rows_of(joined(blocks)), abs=1e-9)


def test_a_range_and_a_threshold_only_filter_the_whole_run(log, model, blocks):
    whole, (from_m, to_m) = joined(blocks), log.geometry.top_m + np.array([1.37, 3.11])
    expected = whole[(whole.depth_m >= from_m) & (whole.depth_m <= to_m) & (whole.confidence >= 0.6)]
    picks = pick(log, model, from_m=from_m, to_m=to_m, threshold=0.6)
    assert len(picks) > 10
    assert picks.id.tolist() == list(range(len(picks)))
    assert (np.diff(picks.depth_m) >= 0).all()
    assert rows_of(picks) == pytest.approx(rows_of(expected), abs=1e-9)


def test_a_feature_on_a_seam_appears_once(model):
    geometry = geometry_of(5.2, diameter_m=0.2)
    # A tile's core is one and a half circumferences long. The third seam is a block's, and the fourth the next scale's.
    depths_m = TOP_M + 1.5 * np.pi * 0.2 * np.arange(1, 6) + [0, -0.002, 0.002, 0, -0.001]
    values = sum(draw(geometry, depth_m, 72, 40, "dark line") for depth_m in depths_m)
    picks = pick(log_of(values, geometry), model)
    assert picks.depth_m == pytest.approx(depths_m, abs=0.0025)
    assert not any(picks.arcs)


@pytest.mark.parametrize(("from_m", "to_m"), [(5, 9), (1e6, None), (None, 0), (1001, 1001), (np.nan, None)])
def test_a_range_with_no_log_in_it_is_refused(model, from_m, to_m):
    with pytest.raises(DiplineError, match="depth range"):
        pick(log_of(np.zeros((787, 16)), geometry_of(2)), model, from_m=from_m, to_m=to_m)


class Endless:
    """A long image that is made as it is read."""

    shape = (667_000, 32)

    def __init__(self):
        self.rows_read = 0

    def __len__(self):
        return self.shape[0]

    def __getitem__(self, rows):
        count = len(np.arange(len(self))[rows])
        self.rows_read += count
        return np.random.default_rng(count).normal(size=(count, 32)).astype(np.float32)


def test_the_first_block_of_a_long_log_reads_only_its_surroundings_and_dropping_the_stream_stops_it(tmp_path, log):
    values = Endless()
    long = replace(log, values=values, geometry=replace(geometry_of(1), rows=len(values)))
    before = set(threading.enumerate())
    stream = stream_picks(long, load_model(saved(tiny_model(), tmp_path)), focus_m=lambda: 1900.0)
    block = next(stream)
    assert block.top_m <= 1900 <= block.bottom_m
    workers = set(threading.enumerate()) - before
    del stream
    for worker in workers:
        worker.join(20)
    assert workers
    assert not any(worker.is_alive() for worker in workers)
    assert values.rows_read < len(values) / 5


def test_progress_can_cancel(log, model):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        pick(log, model, progress=cancel)
