"""Time and memory of opening a synthetic image log, beside lasio and bare dlisio.

    python benchmarks/import_logs.py [--rows 667000] [--folder DIR]

Every measurement runs in a fresh process with an empty cache, on a file that has just been read once. Memory is the
peak of the process's anonymous pages, which leaves out mapped files; it is measured on Linux only.
At full size the files take 4 GB and the cache 3 GB.
"""

import argparse
import json
import logging
import os
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

COLUMNS = 360
PATTERN_ROWS = 1000
LASIO_ROWS = 50_000


def pattern():
    """Rows that the files repeat: noisy beds, with four pad gaps."""
    rng = np.random.default_rng(0)
    phase = np.arange(PATTERN_ROWS)[:, None] / 9 + 3 * np.cos(np.radians(np.arange(COLUMNS)))
    values = np.exp(3 + np.sin(phase) + rng.normal(0, 0.2, phase.shape)).astype(np.float32)
    values[:, np.arange(COLUMNS) % 90 < 18] = -9999
    return values


def write_las(path, rows):
    cells = [" ".join(f"{value:.4f}" for value in row) for row in pattern()]
    header = ["~V", "VERS. 2.0 :", "WRAP. NO :", "~W", "STRT.m 1000 :", f"STOP.m {1000 + (rows - 1) * 0.00254:.5f} :"]
    header += ["STEP.m 0.00254 :", "NULL. -9999 :", "~P", "BS.in 8.5 :", "~C", "DEPT.m :"]
    header += [*(f"FMI_DYN[{column}].ohm.m :" for column in range(COLUMNS)), "~A"]
    with path.open("w") as stream:
        stream.write("\n".join(header) + "\n")
        stream.writelines(f"{1000 + row * 0.00254:.5f} {cells[row % PATTERN_ROWS]}\n" for row in range(rows))


def write_dlis(path, rows):
    """Two images, logged upward in tenths of an inch. dliswriter writes the header; the rows are too many for it."""
    from dliswriter import AttrSetup, DLISFile

    logging.getLogger("dliswriter").setLevel(logging.ERROR)

    values = pattern()
    file = DLISFile()
    logical = file.add_logical_file()
    origin = logical.add_origin("ORIGIN")
    logical.add_parameter("BS", values=AttrSetup([8.5], units="in"))
    channels = [
        logical.add_channel("TDEP", data=np.array([400_000 + rows, 399_999 + rows], np.float32), units="0.1 in")
    ]
    channels += [logical.add_channel(name, data=values[:2]) for name in ("FMI_DYN", "FMI_STAT")]
    logical.add_frame("MAIN", channels=channels, index_type="BOREHOLE-DEPTH")
    file.write(path, output_chunk_size=2**22)
    cells = [row.astype(">f4").tobytes() * 2 for row in values]
    frame_name = bytes([origin.origin_reference, 0, 4]) + b"MAIN"
    with path.open("ab") as stream:
        for row in range(2, rows):
            body = (
                frame_name + struct.pack(">If", 0xC000_0000 | row + 1, 400_000 + rows - row) + cells[row % PATTERN_ROWS]
            )
            # A visible record that holds one logical record segment, padded by a byte to an even length.
            stream.write(struct.pack(">HBBHBB", len(body) + 9, 0xFF, 1, len(body) + 5, 1, 0) + body + b"\x01")


def reader(name):
    """The job to time, with its imports done."""
    if name == "lasio":
        import lasio

        return lambda path: lasio.read(path)
    if name == "dlisio":
        from dlisio import dlis

        def bare(path):
            with dlis.load(path) as files:
                return [frame.curves() for file in files for frame in file.frames]

        return bare
    from dipline.formats.logs import open_log

    def first_image(path):
        log = open_log(path, image="FMI_DYN")
        return log, np.array(log.values[:1000])

    return first_image


def anonymous_mb(process="self"):
    """With that of its children: a DLIS is parsed in a process of its own."""
    try:
        lines = Path(f"/proc/{process}/status").read_text().splitlines()
        children = Path(f"/proc/{process}/task/{os.getpid()}/children").read_text().split() if process == "self" else []
    except OSError:
        return float("nan") if process == "self" else 0
    own_mb = sum(int(line.split()[1]) / 1024 for line in lines if line.startswith("RssAnon"))
    return own_mb + sum(map(anonymous_mb, children))


def measure_here(name, path):
    """A second thread stands in for the window: it notes the longest time for which it could not run."""
    job = reader(name)
    seen = {"memory_mb": anonymous_mb(), "stall_s": 0.0}
    done = threading.Event()

    def watch():
        while not done.is_set():
            asleep = time.perf_counter()
            time.sleep(0.05)
            seen["stall_s"] = max(seen["stall_s"], time.perf_counter() - asleep - 0.05)
            seen["memory_mb"] = max(seen["memory_mb"], anonymous_mb())

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    start, cpu_start = time.perf_counter(), sum(os.times()[:4])
    kept = job(path)
    seen |= {"seconds": time.perf_counter() - start, "cpu_s": sum(os.times()[:4]) - cpu_start}
    done.set()
    watcher.join()
    print(json.dumps(seen | {"held_mb": anonymous_mb()}))
    return kept


def measure(name, path, home):
    with path.open("rb") as stream:
        while stream.read(1 << 24):
            pass
    command = [sys.executable, __file__, "--measure", name, str(path)]
    start = time.perf_counter()
    output = subprocess.run(command, env=os.environ | {"DIPLINE_HOME": home}, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output) | {"process_s": time.perf_counter() - start}


def generated(folder, rows, suffix):
    path = folder / f"synthetic-{rows}{suffix}"
    if not path.exists():
        scratch = path.with_suffix(".part")
        (write_las if suffix == ".las" else write_dlis)(scratch, rows)
        scratch.replace(path)
    return path


def show(label, result, remark=""):
    figures = "{seconds:8.2f} {cpu_s:8.2f} {memory_mb:8.0f} {held_mb:8.0f} {stall_s:8.2f}".format_map(result)
    print(f"{label:<36}{figures}  {remark}", flush=True)


def compare(folder, rows, suffix, peer, peer_rows):
    label = suffix[1:].upper()
    ours = {}
    for size in sorted({rows // 10, peer_rows, rows}):
        path = generated(folder, size, suffix)
        with tempfile.TemporaryDirectory(dir=folder) as home:
            ours[size] = measure("dipline", path, home)
            growth = (
                f"{ours[size]['seconds'] / ours[rows // 10]['seconds']:.1f} × the time of a tenth"
                if size == rows
                else ""
            )
            show(f"{label}, {size:,} rows: Dipline", ours[size], growth)
            if size == rows:
                again = measure("dipline", path, home)
                show(
                    f"{label}, {size:,} rows: second opening", again, f"{again['process_s']:.2f} s with Python's start"
                )
    theirs = measure(peer, generated(folder, peer_rows, suffix), "")
    ratio = ours[peer_rows]["seconds"] / theirs["seconds"]
    remark = f"Dipline takes {ratio:.2f} × as long" if ratio > 0.5 else f"Dipline is {1 / ratio:.1f} × faster"
    show(f"{label}, {peer_rows:,} rows: {peer}", theirs, remark)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=667_000)
    parser.add_argument("--folder", type=Path, help="keep the generated files here, and reuse those already there")
    parser.add_argument("--only", choices=("las", "dlis"))
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure_here(*arguments.measure)
        return
    print(f"Synthetic, {COLUMNS} columns. The DLIS holds two images.")
    print(f"{'':<36}{'seconds':>8} {'CPU s':>8} {'peak MB':>8} {'held MB':>8} {'stall s':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if arguments.only != "dlis":
            compare(folder, arguments.rows, ".las", "lasio", min(LASIO_ROWS, arguments.rows))
        if arguments.only != "las":
            compare(folder, arguments.rows, ".dlis", "dlisio", arguments.rows)


if __name__ == "__main__":
    main()
