import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import open_log, scan_log
from dipline.image_log.pyramid import reduce_rows

GEOMETRY = {"top_m": 10.0, "step_m": 0.002, "diameter_m": 0.1}
PIXELS = np.random.default_rng(0).integers(0, 256, (30, 16, 3), np.uint8)


def reopened(path, picture, **saving):
    picture.save(path, **saving)
    return open_log(path, **GEOMETRY)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_16_bits_keep_their_range(tmp_path, name):
    values = PIXELS[..., 0].astype(np.uint16) * 257
    np.testing.assert_array_equal(reopened(tmp_path / name, Image.fromarray(values)).values, values)


def test_colour_stays_colour_and_grey_stays_grey(tmp_path):
    np.testing.assert_array_equal(reopened(tmp_path / "a.png", Image.fromarray(PIXELS)).colours, PIXELS)
    palette = Image.fromarray(PIXELS).quantize(16)
    np.testing.assert_array_equal(reopened(tmp_path / "b.png", palette).colours, palette.convert("RGB"))
    grey = reopened(tmp_path / "c.png", Image.fromarray(PIXELS[..., 0]).convert("RGB"))
    np.testing.assert_array_equal(grey.values, PIXELS[..., 0])
    assert grey.colours is None


def test_transparent_pixels_are_gaps(tmp_path):
    alpha = np.where(PIXELS[..., 0] < 50, 0, 255).astype(np.uint8)
    log = reopened(tmp_path / "a.png", Image.fromarray(np.dstack([PIXELS, alpha])))
    np.testing.assert_array_equal(np.isnan(log.values), alpha == 0)


def test_a_jpeg_is_turned_as_viewers_show_it(tmp_path):
    ramp = np.repeat(np.arange(0, 240, 8, np.uint8)[:, None], 16, axis=1)
    exif = Image.Exif()
    exif[0x0112] = 3  # stored upside down
    np.testing.assert_allclose(
        reopened(tmp_path / "a.jpg", Image.fromarray(ramp), exif=exif).values, ramp[::-1], atol=4
    )


def test_a_renamed_picture_opens_by_its_old_name(tmp_path):
    name = reopened(tmp_path / "a.png", Image.fromarray(PIXELS)).name
    renamed = (tmp_path / "a.png").rename(tmp_path / "b.png")
    np.testing.assert_array_equal(open_log(renamed, image=name, **GEOMETRY).colours, PIXELS)


def test_all_that_is_missing_is_named_at_once(tmp_path):
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    with pytest.raises(MissingInformationError, match=r"`top_m=.*`step_m=.*`diameter_m=") as raised:
        open_log(tmp_path / "a.png")
    assert raised.value.options == ("top_m", "step_m", "diameter_m")


def test_a_long_picture_passes_the_limits_of_pillow_and_qt(tmp_path, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    values = np.random.default_rng(0).integers(0, 256, (40_001, 8), np.uint8)
    log = reopened(tmp_path / "a.tif", Image.fromarray(values))
    np.testing.assert_array_equal(log.values, values)
    assert list(log.pyramid) == [4, 8, 16, 32, 64, 128, 256] and Image.MAX_IMAGE_PIXELS == 1000
    for factor, level in log.pyramid.items():
        np.testing.assert_array_equal(level, reduce_rows(log.values, factor))


@pytest.mark.parametrize(("rows", "columns"), [(10, 5000), (20_000_000, 16), (1_000_000, 2000)])
def test_past_the_limits_is_refused_from_the_header(tmp_path, rows, columns):
    path = tmp_path / "a.png"
    Image.fromarray(PIXELS).save(path)
    content = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", columns, rows) + content[24:29]
    path.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    with pytest.raises(DiplineError, match="Dipline opens up to"):
        scan_log(path)


@pytest.mark.parametrize(("length", "message"), [(3, "not a PNG"), (500, "cannot be decoded")])
def test_a_damaged_picture(tmp_path, length, message):
    path = tmp_path / "a.png"
    Image.fromarray(PIXELS).save(path)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(DiplineError, match=message):
        scan_log(path)
