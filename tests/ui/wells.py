"""A small log whose planes are known, drawn here from the sinusoid formula and saved as LAS."""

import numpy as np

TOP_M, STEP_M, ROWS, COLUMNS, DIAMETER_M = 1000.0, 0.005, 1400, 128, 0.2
# Depth, dip and azimuth of each dark line.
PLANES = [
    (1000.6, 35, 40),
    (1001.4, 50, 130),
    (1002.2, 25, 220),
    (1003.0, 55, 310),
    (1004.4, 40, 90),
    (1005.6, 45, 200),
]


def trace_of(depth_m, dip_deg, azimuth_deg):
    amplitude_m = DIAMETER_M / 2 * np.tan(np.radians(dip_deg))
    return np.array(
        [depth_m, amplitude_m * np.cos(np.radians(azimuth_deg)), amplitude_m * np.sin(np.radians(azimuth_deg))]
    )


def wall():
    depth_m = TOP_M + STEP_M * np.arange(ROWS)[:, None]
    theta = 2 * np.pi * (np.arange(COLUMNS) + 0.5) / COLUMNS
    values = 100 + 4 * np.random.default_rng(0).standard_normal((ROWS, COLUMNS))
    for plane in PLANES:
        centre_m, a, b = trace_of(*plane)
        values -= 60 * np.exp(-(((depth_m - centre_m - a * np.cos(theta) - b * np.sin(theta)) / 0.009) ** 2))
    return depth_m[:, 0], values


def write_log(
    path, parameters="BS.mm 200 :\nDOI.mm 0 :\nORIENT. NORTH :\nHIGHIS. BRIGHT :", second_image=False, deeper_m=0
):
    depth_m, values = wall()
    depth_m = depth_m + deeper_m
    names = [f"IMG[{column}].ohm.m :" for column in range(COLUMNS)]
    columns = [depth_m, 50 + 20 * np.sin(depth_m), values]
    if second_image:
        names += [f"AMP[{column}]. :" for column in range(COLUMNS // 4)]
        columns.append(values[:, ::4])
    curves = "\n".join(["DEPT.m :", "GR.gAPI :", *names])
    header = f"~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\nWELL. Test well :\n~P\n{parameters}\n~C\n{curves}\n~A"
    np.savetxt(path, np.column_stack(columns), "%.3f", header=header, comments="")
    return path
