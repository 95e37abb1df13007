"""How often snap brings a rough pick back to its plane, on simulated wells: python benchmarks/snap.py

Each true pick is moved by up to 2 cm in depth, 5° in dip and 5° in azimuth, each drawn evenly. It is back when it is
within 5 mm in depth and its pole is within 1.5° of the truth. The baseline is the rough pick, left where it is.
"""

import argparse
import time

import numpy as np

from dipline.geometry.planes import pole, pole_angle_deg
from dipline.geometry.sinusoid import to_angles, to_traces
from dipline.picker import snap
from dipline.picks.placing import traces_of
from dipline.simulation import TOOLS, Well


def is_back(traces, picks):
    """[picks, traces]"""
    angles = to_angles(traces[None], picks.diameter_m[:, None])
    off_deg = pole_angle_deg(pole(*angles), pole(*picks.angles("apparent"))[:, None])
    return (np.abs(traces[:, 0] - picks.depth_m[:, None]) <= 0.005) & (off_deg <= 1.5)


def measure(well, log, count, rng):
    """A row a pick: is it a fracture, back unsnapped, back, on another true plane, not snapped; seconds."""
    picks = well.picks[rng.permutation(len(well.picks))[:count]]
    depth_m, dip_deg, azimuth_deg = rng.uniform(-1, 1, (3, len(picks))) * [[0.02], [5], [5]]
    rough = to_traces(
        picks.depth_m + depth_m,
        picks.apparent_dip_deg + dip_deg,
        picks.apparent_azimuth_deg + azimuth_deg,
        picks.diameter_m,
    )
    snapped, seconds = np.full_like(traces_of(picks), np.nan), np.empty(len(picks))
    for row, (trace, arcs) in enumerate(zip(rough, picks.arcs, strict=True)):
        start = time.perf_counter()
        if (found := snap(log, trace, arcs)) is not None:
            snapped[row] = found
        seconds[row] = time.perf_counter() - start
    back = is_back(snapped, picks).diagonal()
    other = is_back(snapped, well.picks).any(0) & ~back
    unsnapped = is_back(rough, picks).diagonal()
    return np.column_stack([picks.group == "fracture", unsnapped, back, other, np.isnan(snapped[:, 0]), seconds])


def show(label, rows):
    fracture, unsnapped, back, other, nothing, seconds = rows.T
    shares = (unsnapped, back, back[fracture == 0], back[fracture == 1], other, nothing)
    cells = "".join(f"{share.mean():11.1%}" if len(share) else f"{'–':>11}" for share in shares)
    print(f"{label:22}{len(rows):6}{cells}{1e3 * np.median(seconds):8.1f}{1e3 * np.percentile(seconds, 95):8.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=float, default=30, help="metres of each well")
    parser.add_argument("--picks", type=int, default=250, help="most picks from each well")
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    heads = ("unsnapped", "back", "beds", "fractures", "neighbour", "no snap")
    print(f"{'synthetic well':22}{'picks':>6}{''.join(f'{head:>11}' for head in heads)}{'ms':>8}{'95% ms':>8}")
    measured = []
    for horizontal in (False, True):
        for tool in TOOLS:
            well = Well(arguments.length, arguments.seed + len(measured), tool, horizontal)
            measured.append(measure(well, well.to_log(), arguments.picks, rng))
            show(f"{tool} {'horizontal' if horizontal else 'vertical'}", measured[-1])
    show("all", np.concatenate(measured))


if __name__ == "__main__":
    main()
