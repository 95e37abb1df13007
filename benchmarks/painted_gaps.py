"""Picks with transparent gaps against picks with painted ones: python benchmarks/painted_gaps.py FOLDER

FOLDER holds the public logs. Each real pad image has its gaps painted, is saved and is opened with no option about
them. Chance is the F1 of the same picks slid along the hole.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from pick_real_rock import RULE, SLIDES, planes, slid
from PIL import Image
from real_images import open_image

from dipline import pick
from dipline.scoring import count

JPEG_QUALITY = 85


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="FOLDER")
    data, totals = parser.parse_args().data, {}
    for path in sorted(data.glob("rock/fmi-*.png")):
        log = open_image(path.parent, path.name)
        theirs, gaps = pick(log), np.isnan(log.values)
        for colour in ("white", "black"):
            for suffix in ("png", "jpg"):
                pixels = np.where(gaps[..., None], np.uint8(255 if colour == "white" else 0), log.colours)
                with tempfile.TemporaryDirectory() as folder:
                    Image.fromarray(pixels).save(Path(folder) / f"painted.{suffix}", quality=JPEG_QUALITY)
                    painted = open_image(Path(folder), f"painted.{suffix}")
                ours, found = pick(painted), np.isnan(painted.values)
                slides = [count(planes(slid(ours, log.geometry, share)), planes(theirs), RULE).tp for share in SLIDES]
                totals.setdefault(f"{colour}, {suffix}", Counter()).update(
                    hits=count(planes(ours), planes(theirs), RULE).tp,
                    chance=np.mean(slides),
                    picks=(len(ours) + len(theirs)) / 2,
                    gaps=gaps.sum(),
                    found=(found & gaps).sum(),
                    rock=(~gaps).sum(),
                    lost=(found & ~gaps).sum(),
                )
    print(f"A hit is within {RULE.label}.")
    for name, each in totals.items():
        print(
            f"{name}: F1 {each['hits'] / each['picks']:.2f} (chance {each['chance'] / each['picks']:.2f}) "
            f"on {each['picks']:.0f} picks; gaps found {each['found'] / each['gaps']:.2%}, "
            f"rock lost {each['lost'] / each['rock']:.2%}"
        )


if __name__ == "__main__":
    main()
