"""Images and projects for the tests of processing steps."""

from itertools import pairwise

import numpy as np
from PIL import Image

from dipline.formats.logs import scan_log
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog, LogOptions
from dipline.processing.lazy_image import LazyImage
from dipline.session.opening import start_project


def lazy(values, step_m=0.005, diameter_m=0.1, **fields):
    """An array as the input of a step."""
    geometry = LogGeometry(10.0, step_m, len(values), Hole(diameter_m))
    return LazyImage.of(ImageLog("IMG", np.asarray(values, np.float32), geometry, **fields))


def whole(image):
    """All of an image's values, once it is known that they are the same in whichever blocks they are read."""
    values = image.read(0, image.rows).values
    cuts = [0, 1, image.rows // 3, image.rows // 3 + 2, image.rows - 1, image.rows]
    pieces = [image.read(top, bottom).values for top, bottom in pairwise(cuts)]
    np.testing.assert_allclose(np.concatenate(pieces), values, rtol=1e-5)
    return values


def rock(rows=1200, columns=90, seed=0):
    """Dipping beds with some noise, from about 60 to 160."""
    random = np.random.default_rng(seed)
    beds = np.repeat(random.uniform(70, 150, rows), 6)
    lag = np.rint(10 + 10 * np.cos(np.linspace(0, 2 * np.pi, columns, endpoint=False))).astype(int)
    return beds[np.arange(rows)[:, None] + lag] + random.normal(0, 2, (rows, columns))


def picture_project(folder, pixels, name="wall.png"):
    """A new project's document, and its file, for a picture of these pixels."""
    Image.fromarray(np.rint(pixels).astype(np.uint8)).save(folder / name)
    file = scan_log(folder / name)
    return start_project(file, LogOptions(top_m=10.0, step_m=0.005, diameter_m=0.1)), file
