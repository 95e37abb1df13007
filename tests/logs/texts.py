"""Small files written out by hand."""

import numpy as np

from dipline.formats.logs import open_log

GEOMETRY = {"diameter_m": 0.2, "investigation_m": 0.0}
IMAGE = [f"IMG[{index}].ohm.m :" for index in range(8)]


def cells(rows, columns=8):
    """Row r holds 100·r + 1, 100·r + 2, …"""
    return 100.0 * np.arange(rows)[:, None] + np.arange(1, columns + 1)


def lines(depths, values=None, *curves, delimiter=" "):
    values = cells(len(depths)) if values is None else values
    rows = np.column_stack([depths, values, *(np.broadcast_to(curve, len(depths)) for curve in curves)])
    return [delimiter.join(f"{value:.12g}" for value in row) for row in rows]


def las(folder, rows, curves=IMAGE, depth="DEPT.m :", well=(), parameters=(), version=("VERS. 2.0 :",), **writing):
    text = ["~V", *version, "~W", "NULL. -999.25 :", *well, "~P", *parameters, "~C", depth, *curves, "~A", *rows]
    return saved(folder, "log.las", text, **writing)


def saved(folder, name, text, encoding="utf-8", end="\n"):
    path = folder / name
    path.write_bytes(("\n".join(text) + end).encode(encoding))
    return path


def opened(path, **fields):
    return open_log(path, **GEOMETRY | fields)


def noted(log, text):
    return any(text in note for note in log.notes)
