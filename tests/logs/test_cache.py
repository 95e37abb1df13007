import errno
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pytest
from logs.texts import cells, las, lines, opened
from logs.writers import made_up, write_las

from dipline.errors import Cancelled, DiplineError
from dipline.files import user_folder
from dipline.formats.logs import cache, fingerprint, frames, scan_log
from dipline.image_log.pyramid import build_pyramid


@pytest.fixture
def path(tmp_path):
    return las(tmp_path, lines(range(50)))


def entries():
    return sorted((user_folder("cache") / "images").iterdir())


def parses(path):
    shares = []
    scan_log(path, shares.append)
    return bool(shares)


def age(folder, seconds):
    for file in folder.iterdir():
        os.utime(file, (time.time() - seconds,) * 2)


def test_a_file_is_parsed_once(path):
    assert [parses(path), parses(path)] == [True, False]


def test_the_fingerprint_follows_the_content(path, tmp_path):
    copy = tmp_path / "copy.las"
    shutil.copy(path, copy)
    assert fingerprint(copy) == fingerprint(path) == scan_log(path).fingerprint
    copy.write_bytes(path.read_bytes().replace(b" 2501 ", b" 2599 "))
    assert fingerprint(copy) != fingerprint(path)


def test_a_change_that_the_fingerprint_misses_is_noticed(path, monkeypatch):
    monkeypatch.setattr(cache, "_SAMPLES", 2)
    monkeypatch.setattr(cache, "_SAMPLE_BYTES", 16)
    before = scan_log(path).fingerprint
    path.write_bytes(path.read_bytes().replace(b" 2501 ", b" 2599 "))
    os.utime(path, (time.time() + 5,) * 2)
    assert fingerprint(path) == before and opened(path).values[25, 0] == 2599


def test_a_file_that_grows_while_it_is_read(path):
    with pytest.raises(DiplineError, match="changed while"), path.open("ab", buffering=0) as stream:
        scan_log(path, lambda share: share < 0.81 or stream.write(b"\n"))


def test_a_cancelled_parse_leaves_nothing(path):
    def cancel(share):
        if share > 0.8:
            raise Cancelled

    with pytest.raises(Cancelled):
        scan_log(path, cancel)
    assert not entries()


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it asks Linux which files are in use")
@pytest.mark.parametrize("share", [0.3, 0.81, 0.9])
def test_a_cancelled_parse_lets_go_of_its_files_first_as_windows_demands(tmp_path, monkeypatch, share):
    path, remove = las(tmp_path, lines([*range(600), *range(610, 1200)])), shutil.rmtree

    def remove_unless_in_use(folder, **keywords):
        open_files = [str(link.resolve()) for link in Path("/proc/self/fd").iterdir()]
        if str(folder) not in Path("/proc/self/maps").read_text() + " ".join(open_files):
            remove(folder, **keywords)

    def cancel(done):
        if done > share:
            raise Cancelled

    monkeypatch.setattr(shutil, "rmtree", remove_unless_in_use)
    with pytest.raises(Cancelled):
        scan_log(path, cancel)
    assert not entries()


@pytest.mark.parametrize(
    ("name", "length"), [("manifest.json", None), ("manifest.json", 9), ("0.0", 40), ("0.0", None)]
)
def test_an_unfinished_or_damaged_entry_is_parsed_again(path, name, length):
    scan_log(path)
    file = entries()[0] / name
    file.unlink() if length is None else os.truncate(file, length)
    np.testing.assert_array_equal(opened(path).values, cells(50))
    assert not parses(path)


def test_an_unfinished_entry_is_removed_once_nobody_is_writing_it(path):
    scan_log(path)
    (entries()[0] / "manifest.json").unlink()
    cache.trim()
    age(entries()[0], 7200)
    cache.trim()
    assert not entries()


def test_the_longest_unused_goes_first_and_stays_readable(tmp_path, monkeypatch):
    paths = [write_las(tmp_path / f"{name}.las", made_up()) for name in "abc"]
    logs = [opened(path) for path in paths[:2]]
    for entry in entries():
        age(entry, 600)
    entry_bytes = sum(file.stat().st_size for file in entries()[0].iterdir())
    monkeypatch.setenv("DIPLINE_CACHE_GB", str(2.5 * entry_bytes / 1e9))
    scan_log(paths[0])
    scan_log(paths[2])
    np.testing.assert_array_equal(logs[1].values, made_up().values)
    logs.clear()  # Windows removes an entry only once it is closed
    cache.trim()
    assert [parses(path) for path in paths] == [False, True, False]


def test_two_parses_at_once(path):
    both_reading = Barrier(2, timeout=20)

    def values(_):
        return scan_log(path, lambda share: both_reading.wait()).images[0].thumbnail()

    with ThreadPoolExecutor(2) as pool:
        np.testing.assert_array_equal(list(pool.map(values, range(2))), [cells(50)] * 2)
    assert not parses(path)


def test_a_folder_that_cannot_be_written(path, monkeypatch):
    monkeypatch.setenv("DIPLINE_HOME", str(path))
    with pytest.raises(DiplineError, match=r"Cannot write to the cache folder .*DIPLINE_HOME"):
        scan_log(path)


def test_a_full_disk(path, monkeypatch):
    def full(spool, block):
        spool.path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(frames.Spool, "append", full)
    with pytest.raises(DiplineError, match=r"cache folder .*No space left"):
        scan_log(path)
    assert not entries()


def test_the_pyramid_of_an_upward_log(tmp_path):
    sample = made_up(4500, 8)
    log = opened(write_las(tmp_path / "a.las", sample, upward=True))
    assert list(log.pyramid) == [4, 8, 16, 32]
    for factor, level in log.pyramid.items():
        groups = np.ma.masked_invalid(np.pad(sample.values, ((0, -4500 % factor), (0, 0)), constant_values=np.nan))
        groups = groups.reshape(-1, factor, 8)
        expected = groups.min(axis=1) + groups.max(axis=1) - groups.mean(axis=1)
        np.testing.assert_allclose(level, expected.filled(np.nan), rtol=1e-4)


def test_a_thin_line_survives_zooming_out():
    image = np.full((8192, 8), 100, np.float32)
    image[5000] = 0
    assert build_pyramid(image)[64][5000 // 64, 0] < 2
