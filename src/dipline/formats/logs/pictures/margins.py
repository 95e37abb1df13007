"""Plain margins beside a picture, which would count as wall and bend every sinusoid."""

import numpy as np

from dipline.formats.logs.pictures.picture import Picture

_SAMPLES = 8
_SAMPLE_ROWS = 64
_PLAIN_SPREAD = 0.01  # of the picture's whole range, which leaves room for JPEG's noise
_PLAIN_ROW_SHARE = 0.9


def margins_note(picture: Picture) -> str | None:
    """Advice to crop, if the columns at a side are of one colour all along the picture and are not transparent."""
    tops = np.unique(np.linspace(0, max(picture.rows - _SAMPLE_ROWS, 0), _SAMPLES).astype(int)).tolist()
    pixels = np.concatenate([picture.strip(top, top + _SAMPLE_ROWS) for top in tops]).astype(np.float32)
    usual = np.median(pixels, axis=0)
    is_usual = (np.abs(pixels - usual) <= _PLAIN_SPREAD * np.ptp(pixels)).all(axis=2)
    is_plain = is_usual.mean(axis=0) >= _PLAIN_ROW_SHARE
    if pixels.shape[2] in (2, 4):
        is_plain &= usual[:, -1] > 0
    left, right = int(is_plain.argmin()), int(is_plain[::-1].argmin())
    if not left + right:
        return None
    return (
        f"{left:,} columns on the left and {right:,} on the right are of one colour. If they are margins, "
        "cut them off with the processing step 'crop': until then they count as wall, and dips are wrong."
    )
