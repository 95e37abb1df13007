import os
import random
import subprocess
from contextlib import suppress

import numpy as np
import pytest
from logs.texts import cells, noted, opened
from logs.writers import made_up, write_dlis, write_frames

from dipline.errors import Cancelled, DiplineError
from dipline.files import user_folder
from dipline.formats.logs import open_log, scan_log

IMAGE = cells(6, 64).astype(np.float32)
ROWS = np.arange(6.0)
LABEL_BYTES = 80


def test_every_logical_file_and_frame_has_its_own_depths(tmp_path):
    frames = {
        "FAST": [("TDEP", "0.1 in", 852_606 - ROWS), ("FMI_DYN", "", IMAGE), ("FMI_DY2", "", IMAGE + 1)],
        "SLOW": [("TDEP", "ft", 7104.5 + ROWS / 4), ("GR", "gAPI", ROWS), ("FMI_STAT", "", IMAGE)],
    }
    first = write_frames(tmp_path / "1.dlis", frames, [("BS", "in", 8.5)])
    repeat = {"FAST": [("TDEP", "m", 50 + ROWS), ("FMI_DYN", "", IMAGE + 2)]}
    second = write_frames(tmp_path / "2.dlis", repeat, [("BS", "mm", 311.0)], well="OTHER")
    path = tmp_path / "both.dlis"
    # dliswriter will not put two channels of one name in a frame.
    path.write_bytes(first.read_bytes().replace(b"FMI_DY2", b"FMI_DYN") + second.read_bytes()[LABEL_BYTES:])
    names = [image.name for image in scan_log(path).images]
    assert names == ["1/FAST/FMI_DYN", "1/FAST/FMI_DYN.2", "FMI_STAT", "2/FAST/FMI_DYN"]
    logs = [open_log(path, image=name) for name in names]
    assert [log.geometry.top_m for log in logs] == pytest.approx([2165.60654] * 2 + [2165.4516, 50], abs=1e-8)
    assert [log.values[0, 0] for log in logs] == [501, 502, 1, 3]
    assert [log.geometry.hole.diameter_m for log in logs] == pytest.approx([0.2159] * 3 + [0.311])
    assert (logs[0].curves[0].depth_m[0], logs[3].curves, logs[3].well) == (pytest.approx(2165.4516), (), "OTHER")
    assert (logs[0].geometry.hole.investigation_m, logs[0].high_is) == (pytest.approx(0.39 * 0.0254), "dark")


def test_time_is_not_depth(tmp_path):
    frames = {"MAIN": [("TIME", "ms", ROWS), ("TDEP", "m", ROWS), ("IMG", "", IMAGE)]}
    with pytest.raises(DiplineError, match="IMG: indexed by time"):
        scan_log(write_frames(tmp_path / "a.dlis", frames, index_type="NON-STANDARD"))


@pytest.mark.parametrize("names", [("FCA1", "FCB3"), ("PAD1", "PAD_2_RAW"), ("P1BTN", "FLAP_A")])
def test_raw_pads_are_refused(tmp_path, names):
    pads = [("TDEP", "m", ROWS), *((name, "", IMAGE[:, :12]) for name in names)]
    with pytest.raises(DiplineError, match=f"{', '.join(names)}: raw pad data, not yet oriented"):
        scan_log(write_frames(tmp_path / "a.dlis", {"MAIN": pads}))
    log_file = scan_log(write_frames(tmp_path / "b.dlis", {"MAIN": [*pads, ("FMI_DYN", "", IMAGE)]}))
    assert [image.name for image in log_file.images] == ["FMI_DYN"] and noted(log_file, "raw pad data")


@pytest.mark.parametrize("tail", [b"", bytes(5000)], ids=["cut", "zero-filled"])
def test_a_damaged_file_is_read_as_far_as_it_goes(tmp_path, tail):
    sample = made_up(100)
    path = write_dlis(tmp_path / "a.dlis", sample)
    path.write_bytes(path.read_bytes()[:-3001] + tail)
    log = open_log(path)
    rows = log.geometry.rows
    assert 60 < rows < 75
    np.testing.assert_array_equal(log.values, sample.values[-rows:])
    assert log.geometry.bottom_m == pytest.approx(1524 + 99 * 0.00508)
    assert noted(log, "cut off") and noted(log, f"could be read is at {log.geometry.top_m:.3f} m")


def test_header_text_that_is_not_utf_8(tmp_path):
    path = write_frames(tmp_path / "a.dlis", {"MAIN": [("TDEP", "m", ROWS), ("IMG", "", IMAGE)]}, well="GrXs 45X")
    path.write_bytes(path.read_bytes().replace(b"GrXs 45X", "Grès 45°".encode("cp1252")))
    assert opened(path).well == "Grès 45°"


def test_a_frame_with_no_rows(tmp_path):
    path = write_dlis(tmp_path / "a.dlis", made_up(2))
    path.write_bytes(path.read_bytes()[:-170])
    with pytest.raises(DiplineError, match="fewer than two depths"):
        scan_log(path)


@pytest.mark.parametrize("content", [b"", b"just some words\n" * 50, bytes(range(256)) * 9])
def test_not_a_dlis_file(tmp_path, content):
    (tmp_path / "a.dlis").write_bytes(content)
    with pytest.raises(DiplineError, match="not a DLIS file"):
        scan_log(tmp_path / "a.dlis")


def test_a_frame_of_several_blocks_and_cancelling_it(tmp_path):
    def cancel(share):
        raise Cancelled

    sample = made_up(300, 4000)
    path = write_dlis(tmp_path / "a.dlis", sample)
    with pytest.raises(Cancelled):
        scan_log(path, cancel)
    assert not list(user_folder("cache").glob("*/*"))
    np.testing.assert_array_equal(open_log(path).values, sample.values)


def test_a_reader_that_dies_is_an_ordinary_error(tmp_path, monkeypatch):
    class Doomed(subprocess.Popen):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            self.kill()

    path = write_dlis(tmp_path / "a.dlis", made_up())
    monkeypatch.setattr(subprocess, "Popen", Doomed)
    with pytest.raises(DiplineError, match="reader crashed"):
        scan_log(path)


def with_twin_channels(tmp_path, first_frame, second_frame):
    """Channels named TDE2 and IM2 become a second TDEP and IMG, with the same origin and copy number."""
    path = write_frames(tmp_path / "a.dlis", {"ONE": first_frame, "TWO": second_frame})
    path.write_bytes(path.read_bytes().replace(b"TDE2", b"TDEP").replace(b"IM2", b"IMG"))
    return path


@pytest.mark.parametrize("depth_type", ["f8", "f4"])
@pytest.mark.parametrize(("unit", "unit_m"), [("m", 1), ("ft", 0.3048)])
def test_each_frame_finds_its_own_of_two_channels_of_one_identity(tmp_path, unit, unit_m, depth_type):
    first = [("TDEP", "m", 50 + ROWS), ("IMG", "", IMAGE)]
    second = [("TDE2", unit, (80 + ROWS).astype(depth_type)), ("IM2", "", IMAGE[:, :32] + 1)]
    path = with_twin_channels(tmp_path, first, second)
    one, two = opened(path, image="ONE/IMG"), opened(path, image="TWO/IMG")
    np.testing.assert_array_equal(one.values, IMAGE)
    np.testing.assert_array_equal(two.values, IMAGE[:, :32] + 1)
    assert (one.geometry.top_m, two.geometry.top_m) == pytest.approx((50, 80 * unit_m))
    assert not noted(one, "damaged")


def test_rival_channels_that_cannot_be_told_apart_are_named(tmp_path):
    first = [("TDEP", "m", ROWS), ("IMG", "", IMAGE)]
    second = [("TDE2", "m", ROWS), ("IM2", "", IMAGE.astype(np.int32))]
    with pytest.raises(DiplineError, match="several channels named IMG"):
        scan_log(with_twin_channels(tmp_path, first, second))


def test_the_shared_file_with_two_depth_channels(file_cases):
    log = opened(file_cases / "image-two-tdep.dlis")
    assert (log.name, log.values.shape, log.values[0, 0], log.values[-1, -1]) == ("AMP", (6, 16), 749, 181)
    assert (log.geometry.top_m, log.geometry.step_m) == pytest.approx((50, 0.01))


def test_damage_gives_only_our_own_error(tmp_path):
    first = [("TDEP", "m", ROWS), ("IMG", "", IMAGE[:, :8])]
    second = [("TDE2", "ft", ROWS.astype("f4")), ("IM2", "", IMAGE[:, :16])]
    source = with_twin_channels(tmp_path, first, second)
    rng = random.Random(0)
    for index in range(int(os.environ.get("DIPLINE_FUZZ_ROUNDS", "4"))):
        content = bytearray(source.read_bytes())
        for _ in range(rng.choice([1, 3])):
            content[rng.randrange(LABEL_BYTES, len(content))] = rng.choice([0, 1, 2, 7, 20, 255])
        path = source.with_stem(str(index))
        path.write_bytes(content)
        with suppress(DiplineError):
            assert all(image.thumbnail().size for image in scan_log(path).images)
