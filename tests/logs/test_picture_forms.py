"""Bit depths, layouts, tags and damage of pictures."""

import os
import random
import struct
import zlib

import numpy as np
import pytest
import tifffile
from logs.png_writer import chunk, write_png
from logs.texts import noted
from PIL import Image

import dipline
from dipline.errors import DiplineError

RNG = np.random.default_rng(0)
TIMES = RNG.integers(860, 1464, (30, 16)).astype(np.uint16)
BYTES = RNG.integers(1, 256, (64, 16), np.uint8)
ALPHA = np.where(RNG.random(TIMES.shape) < 0.1, 0, 65535).astype(np.uint16)
TIMES_WITH_GAPS = np.where(ALPHA == 0, np.nan, TIMES)
CHANNELS = {"grey": [TIMES], "grey-alpha": [TIMES, ALPHA], "rgb": [TIMES] * 3, "rgba": [TIMES] * 3 + [ALPHA]}
TIFF_LAYOUTS = [{}, {"byteorder": ">"}, {"compression": "lzw", "predictor": True}, {"tile": (16, 16)}]
TIFF_LAYOUTS += [{"compression": "zlib", "byteorder": ">", "rowsperstrip": 7}, {"bigtiff": True}]


def opened(path):
    return dipline.open_log(path, top_m=10.0, step_m=0.002, diameter_m=0.1)


def tiff(folder, pixels, **settings):
    tifffile.imwrite(folder / "a.tif", pixels, **settings)
    return folder / "a.tif"


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("form", CHANNELS)
def test_16_bit_png_keeps_measured_values(tmp_path, form, interlaced):
    log = opened(write_png(tmp_path / "a.png", np.dstack(CHANNELS[form]), interlaced=interlaced))
    np.testing.assert_array_equal(log.values, TIMES_WITH_GAPS if form.endswith("a") else TIMES)
    assert log.colours is None


@pytest.mark.parametrize("layout", [*TIFF_LAYOUTS, {"planarconfig": "separate"}], ids=str)
@pytest.mark.parametrize("form", ["grey-alpha", "rgb", "rgba"])
def test_16_bit_tiff_keeps_measured_values(tmp_path, form, layout):
    pixels = np.stack(CHANNELS[form], axis=0 if "planarconfig" in layout else 2)
    photometric = "rgb" if "rgb" in form else "minisblack"
    extras = ["unassalpha"] if form.endswith("a") else None
    log = opened(tiff(tmp_path, pixels, photometric=photometric, extrasamples=extras, **layout))
    np.testing.assert_array_equal(log.values, TIMES_WITH_GAPS if extras else TIMES)


def test_values_multiplied_by_alpha_are_restored(tmp_path):
    pixels = np.dstack([TIMES, np.full_like(TIMES, 65535 // 3)])
    log = opened(tiff(tmp_path, pixels, photometric="minisblack", extrasamples=["assocalpha"]))
    np.testing.assert_array_equal(log.values, TIMES * 3)


@pytest.mark.parametrize(("bits", "channels"), [(2, 1), (4, 1), (8, 1), (8, 3), (16, 1), (16, 3)])
def test_a_transparent_value_is_a_gap(tmp_path, bits, channels):
    grey = BYTES.astype(int) % 4 + (1000 if bits == 16 else 0)
    key = int(grey.min()) + 1
    log = opened(write_png(tmp_path / "a.png", np.dstack([grey] * channels), bits, transparent=[key] * channels))
    np.testing.assert_array_equal(np.isnan(log.values), grey == key)


def test_a_hidden_colour_does_not_make_a_picture_coloured(tmp_path):
    pixels = np.dstack([TIMES] * 3)
    pixels[ALPHA == 0] = 65535, 0, 65535
    log = opened(write_png(tmp_path / "a.png", pixels, transparent=[65535, 0, 65535]))
    np.testing.assert_array_equal(log.values, TIMES_WITH_GAPS)


def test_16_bit_colour_that_fills_its_scale_keeps_its_colours(tmp_path):
    pixels = np.random.default_rng(1).integers(0, 65536, (30, 16, 3), np.uint16)
    for path in (write_png(tmp_path / "a.png", pixels), tiff(tmp_path, pixels, photometric="rgb")):
        np.testing.assert_array_equal(opened(path).colours, pixels >> 8)


def test_16_bit_colour_in_a_narrow_range_keeps_its_detail(tmp_path):
    pixels = np.dstack([TIMES, TIMES[::-1], TIMES[:, ::-1]])
    log = opened(write_png(tmp_path / "a.png", pixels))
    np.testing.assert_allclose(log.values, pixels @ [0.299, 0.587, 0.114], atol=0.01)
    assert (log.colours.min(), log.colours.max()) == (0, 255) and noted(log, "stretched")


@pytest.mark.parametrize("layout", TIFF_LAYOUTS, ids=str)
@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "u4", "f4", "f8"])
def test_white_is_zero_at_every_depth(tmp_path, dtype, layout):
    black = {"u1": 255, "u2": 65535}.get(dtype, int(BYTES.max()))
    log = opened(tiff(tmp_path, BYTES.astype(dtype), photometric="miniswhite", **layout))
    np.testing.assert_array_equal(log.values, black - BYTES.astype(float))


def test_white_is_zero_in_one_bit(tmp_path):
    log = opened(tiff(tmp_path, BYTES > 99, photometric="miniswhite"))
    np.testing.assert_array_equal(log.values, np.where(BYTES > 99, 0, 255))


def test_inverting_leaves_nulls_as_gaps(tmp_path):
    log = opened(tiff(tmp_path, np.nan_to_num(TIMES_WITH_GAPS, nan=-9999), photometric="miniswhite"))
    np.testing.assert_array_equal(log.values, np.nanmax(TIMES_WITH_GAPS) - TIMES_WITH_GAPS)


def test_signed_bytes_keep_their_sign(tmp_path):
    np.testing.assert_array_equal(opened(tiff(tmp_path, BYTES.view(np.int8))).values, BYTES.view(np.int8))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_tags_in_every_decoder(tmp_path, orientation):
    turns = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_270"}
    turns |= {7: "TRANSVERSE", 8: "ROTATE_90"}
    shown = Image.fromarray(BYTES).transpose(Image.Transpose[turns[orientation]]) if orientation > 1 else BYTES
    exif = Image.Exif()
    exif[274] = orientation
    tag = chunk(b"eXIf", exif.tobytes()[6:])
    paths = [
        write_png(tmp_path / "8.png", BYTES, 8, before=tag),
        write_png(tmp_path / "8-late.png", BYTES, 8, after=tag),
        write_png(tmp_path / "16.png", np.dstack([BYTES] * 3), after=tag),
    ]
    for dtype in ("u1", "u2"):
        paths.append(tmp_path / f"{dtype}.tif")
        tifffile.imwrite(paths[-1], BYTES.astype(dtype), extratags=[(274, "H", 1, orientation)])
    for path in paths:
        log = opened(path)
        np.testing.assert_array_equal(log.values, shown, err_msg=path.name)
        assert noted(log, "orientation tag") == (orientation > 1)


def test_a_long_picture_stored_on_its_side(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.new("L", (5000, 16), 40).save(tmp_path / "a.jpg", exif=exif)
    assert opened(tmp_path / "a.jpg").values.shape == (5000, 16)


@pytest.mark.parametrize("name", ["a.gif", "a.bmp", "a.png", "a.tif"])
def test_a_palette_gives_its_greys_and_not_their_numbers(tmp_path, name):
    picture = Image.fromarray(BYTES)
    picture.putpalette([255 - index for index in range(256) for _ in range(3)])
    picture.save(tmp_path / name)
    np.testing.assert_array_equal(opened(tmp_path / name).values, 255 - BYTES)


def test_a_transparent_gif_entry_is_a_gap(tmp_path):
    Image.fromarray(BYTES).save(tmp_path / "a.gif", transparency=int(BYTES[0, 0]))
    np.testing.assert_array_equal(np.isnan(opened(tmp_path / "a.gif").values), BYTES[0, 0] == BYTES)


@pytest.mark.parametrize(("name", "pixels"), [("a.gif", BYTES), ("a.png", BYTES), ("a.tif", BYTES), ("a.tif", TIMES)])
def test_the_first_of_several_frames_is_read_with_a_note(tmp_path, name, pixels):
    Image.fromarray(pixels).save(tmp_path / name, save_all=True, append_images=[Image.fromarray(pixels // 2)])
    log = opened(tmp_path / name)
    np.testing.assert_array_equal(log.values, pixels)
    assert noted(log, "several pictures")


def test_a_thumbnail_is_not_taken_for_the_picture(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(BYTES[::2, ::2], subfiletype=1)
        file.write(BYTES)
    np.testing.assert_array_equal(opened(tmp_path / "a.tif").values, BYTES)


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("bits", "channels"), [(1, 1), (8, 1), (8, 3), (8, 4), (16, 1), (16, 3)])
def test_a_png_that_ends_early_is_refused_and_a_black_end_is_not(tmp_path, bits, channels, interlaced):
    pixels = np.ones((51, 13, channels), int)
    for kept_lines in (10, -1):
        with pytest.raises(DiplineError, match=r"cut short.* of its 51 rows"):
            opened(write_png(tmp_path / f"{kept_lines}.png", pixels, bits, interlaced, kept_lines=kept_lines))
    pixels[-5:] = 0
    assert opened(write_png(tmp_path / "whole.png", pixels, bits, interlaced)).values.shape == (51, 13)


def test_a_png_whose_end_is_zeros(tmp_path):
    path = write_png(tmp_path / "a.png", BYTES, 8)
    path.write_bytes(path.read_bytes()[:-300] + bytes(300))
    with pytest.raises(DiplineError, match=r"damaged|decoded"):
        opened(path)


@pytest.mark.parametrize("settings", [{}, {"restart_marker_rows": 1}], ids=str)
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_a_jpeg_that_ends_early_is_refused_and_a_grey_end_is_not(tmp_path, mode, settings):
    pixels = np.tile(BYTES, (4, 2))
    pixels[-40:] = 128
    Image.fromarray(pixels).convert(mode).save(tmp_path / "a.jpg", **settings)
    assert opened(tmp_path / "a.jpg").values.shape == pixels.shape
    content = (tmp_path / "a.jpg").read_bytes()
    cuts = [len(content) // 2, *([content.index(b"\xff\xd3")] if settings else [])]
    for cut in cuts:
        for index, end in enumerate([b"", b"\xff\xd9", bytes(len(content) - cut)]):
            (tmp_path / f"{cut}-{index}.jpg").write_bytes(content[:cut] + end)
            with pytest.raises(DiplineError, match=r"cut short|truncated"):
                opened(tmp_path / f"{cut}-{index}.jpg")


@pytest.mark.parametrize("layout", [*TIFF_LAYOUTS, {"rowsperstrip": 8}], ids=str)
@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_a_tiff_that_ends_early_is_refused(tmp_path, dtype, layout):
    path = tiff(tmp_path, BYTES.astype(dtype), metadata=None, **layout)
    (tmp_path / "cut.tif").write_bytes(path.read_bytes()[:-100])
    with tifffile.TiffFile(path, mode="r+b") as file:
        file.pages.first.tags["ImageLength"].overwrite(5000)
    for short in (path, tmp_path / "cut.tif"):
        with pytest.raises(DiplineError, match=r"cut short|decoded"):
            opened(short)


@pytest.mark.parametrize(("name", "heights_at"), [("a.gif", [8]), ("a.gif", [8, -1]), ("a.bmp", [22])])
def test_a_gif_or_bmp_that_declares_more_rows_than_it_holds(tmp_path, name, heights_at):
    Image.fromarray(BYTES).save(tmp_path / name)
    content = bytearray((tmp_path / name).read_bytes())
    for place in heights_at:
        frame_height_at = content.rfind(b",\0\0\0\0\x10\0") + 7
        struct.pack_into("<H", content, place if place > 0 else frame_height_at, 5000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DiplineError, match=r"cut short|decoded"):
        opened(tmp_path / name)


def test_the_shared_gif(file_cases):
    values = opened(file_cases / "image.gif").values
    assert (values.shape, values[0, 0], values[-1, -1]) == ((40, 32), 71, 35)


def with_png_checksums_mended(content):
    """So that damage reaches the decoders."""
    mended, place = content[:8], 8
    while place + 12 <= len(content):
        end = place + 8 + int.from_bytes(content[place : place + 4], "big")
        mended += content[place:end] + struct.pack(">I", zlib.crc32(content[place + 4 : end]))
        place = end + 4
    return mended


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("form", ["rgba.png", "rgba.tif", "float.tif", "8.tif", "8.png", "8.jpg", "8.gif", "8.bmp"])
def test_damage_gives_only_our_own_error(tmp_path, form):
    source = tmp_path / form
    if form == "rgba.png":
        write_png(source, np.dstack(CHANNELS["rgba"]), interlaced=True)
    elif form == "rgba.tif":
        tifffile.imwrite(source, np.dstack([TIMES, TIMES // 2, TIMES, ALPHA]), photometric="rgb", compression="lzw")
    elif form == "float.tif":
        tifffile.imwrite(source, TIMES_WITH_GAPS, photometric="miniswhite")
    else:
        Image.fromarray(BYTES).save(source)
    rng, refusals = random.Random(form), 0
    for index in range(int(os.environ.get("DIPLINE_FUZZ_ROUNDS", "30"))):
        content = bytearray(source.read_bytes())
        for _ in range(rng.choice([1, 2, 5])):
            content[rng.randrange(rng.choice([40, 250, len(content)]))] = rng.choice([0, 1, 2, 3, 8, 16, 255])
        path = source.with_stem(str(index))
        path.write_bytes(with_png_checksums_mended(content) if form.endswith("png") else content)
        try:
            assert opened(path).values.shape[1] >= 8
        except DiplineError:
            refusals += 1
    assert refusals
