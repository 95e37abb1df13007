from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.image_log.colour_maps import COLOUR_MAPS
from dipline.image_log.pyramid import build_pyramid, reduce_rows
from dipline.image_log.render import TILE_ROWS, DisplayStyle, Renderer

GREY = DisplayStyle(colour_map="grey")
DYNAMIC = replace(GREY, dynamic=True)
LUMA = np.array([0.299, 0.587, 0.114])
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def log_of(values, **fields):
    return ImageLog("image", np.asarray(values, np.float32), LogGeometry(0, 0.0025, len(values), Hole(0.2)), **fields)


def noise(rows, columns=90):
    return np.random.default_rng(0).standard_normal((rows, columns))


def drawn(log, look=GREY, factor=1):
    renderer, tiles = Renderer(log), -(-len(log.values) // (factor * TILE_ROWS))
    return np.concatenate([renderer.tile(look, factor, index) for index in range(tiles)])


def grey(log, look=GREY, factor=1):
    return drawn(log, look, factor)[..., 0].astype(float)


def hue_deg(rgb):
    red, green, blue = np.moveaxis(rgb[..., :3].astype(float), -1, 0)
    return np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue))


@pytest.mark.parametrize("name", COLOUR_MAPS)
def test_maps_run_from_dark_to_bright(name):
    colours = COLOUR_MAPS[name]
    assert (colours.shape, colours.dtype) == ((256, 3), np.uint8)
    assert (np.diff(colours[::8] @ LUMA) > 0).all()
    pixels = drawn(log_of(np.tile(np.arange(100.0), (3, 1))), DisplayStyle(colour_map=name))
    assert (pixels[0, [0, -1], :3] == colours[[0, -1]]).all()


def test_static_is_a_percentile_stretch():
    values = noise(600)
    low, high = np.percentile(values, [1, 99])
    assert np.abs(grey(log_of(values)) - 255 * np.clip((values - low) / (high - low), 0, 1)).max() <= 1


def test_resistivity_is_stretched_in_logarithms():
    renderer = Renderer(log_of(10 ** (2 + 0.5 * noise(600))))
    assert np.abs(grey(log_of(10 ** (2 + 0.5 * noise(600)))) - grey(log_of(noise(600)))).max() <= 1
    assert renderer.value_at(0.5) == pytest.approx(np.sqrt(renderer.value_at(0) * renderer.value_at(1)))


@pytest.mark.parametrize("values", [noise(600), np.exp(noise(600))])
def test_histogram_and_contrast_share_one_axis(values):
    renderer = Renderer(log_of(values))
    edges = [renderer.value_at(share) for share in np.linspace(0, 1, len(renderer.histogram) + 1)]
    assert np.abs(renderer.histogram - np.histogram(values, edges)[0]).max() <= 1
    bounds = [renderer.value_at(share) for share in renderer.automatic_contrast]
    assert bounds == pytest.approx(np.percentile(values, [1, 99]), rel=0.01)
    shades = grey(log_of(values), replace(GREY, contrast=(0.4, 0.6)))
    assert (shades[values < renderer.value_at(0.4)] == 0).all()
    assert (shades[values > renderer.value_at(0.6)] == 255).all()


@pytest.mark.parametrize("look", [GREY, DYNAMIC])
def test_high_is_dark_inverts(look):
    assert np.abs(grey(log_of(noise(300)), look) + grey(log_of(noise(300), high_is="dark"), look) - 255).max() <= 1


@pytest.mark.parametrize("factor", [1, 2, 4, 8, 64, 1024])
def test_tiles_are_the_same_with_or_without_a_pyramid(factor):
    log = log_of(noise(3001, 16))
    stored = replace(log, pyramid={key: level for key, level in build_pyramid(log.values).items() if key <= factor})
    pixels = drawn(log, factor=factor)
    assert pixels.shape == (-(-3001 // factor), 16, 4)
    if factor <= max(stored.pyramid, default=factor):
        assert np.abs(pixels.astype(int) - drawn(stored, factor=factor)).max() <= 1
    assert Renderer(stored).tile(DYNAMIC, factor, 3001 // TILE_ROWS + 1).shape == (0, 16, 4)


def test_stored_levels_are_used():
    log = log_of(noise(1024), pyramid={4: np.full((256, 90), 99, np.float32)})
    assert (grey(log, factor=4) == 255).all() and (grey(log, factor=16) == 255).all()


def test_dynamic_evens_out_level_and_contrast():
    values = np.vstack([noise(2000), 8 + 3 * noise(2000)])
    static, dynamic = grey(log_of(values)), grey(log_of(values), DYNAMIC)
    assert static[3000:].mean() - static[:1000].mean() > 100
    for part in (dynamic[:1500], dynamic[2500:]):
        assert part.mean() == pytest.approx(127, abs=6) and part.std() == pytest.approx(55, abs=6)


@pytest.mark.parametrize("factor", [1, 2, 16])
def test_dynamic_does_not_depend_on_where_tiles_end(factor, monkeypatch):
    log = log_of(noise(9000, 30) + 3 * np.sin(np.arange(9000) / 200)[:, None])
    tiled = drawn(log, DYNAMIC, factor)
    monkeypatch.setattr("dipline.image_log.render.TILE_ROWS", 9000)
    assert (Renderer(log).tile(DYNAMIC, factor, 0) == tiled).all()


def test_dynamic_leaves_constant_rows_flat():
    values = noise(4000)
    values[1000:3000] *= 1e-3
    assert np.ptp(grey(log_of(values), DYNAMIC)[1400:2600]) <= 2


def test_a_thin_strong_band_has_no_halo():
    values = noise(2000)
    plain = grey(log_of(values), DYNAMIC)
    values[1000:1005] = -60
    beside = np.r_[850:995, 1010:1150]
    banded = grey(log_of(values), DYNAMIC)[beside]
    assert banded.mean() == pytest.approx(plain[beside].mean(), abs=6)
    assert banded.std() == pytest.approx(plain[beside].std(), rel=0.06)


@pytest.mark.parametrize("look", [GREY, DYNAMIC])
@pytest.mark.parametrize("factor", [2, 4, 16, 64])
@pytest.mark.parametrize("sign", [-1, 1])
def test_a_thin_fracture_stays_visible_zoomed_out(look, factor, sign):
    """One row thick and five times the noise: a plain mean of 64 rows would move it by 4 grey levels."""
    values = noise(16384) + np.repeat(np.random.default_rng(1).normal(0, 1, 16), 1024)[:, None]
    columns = np.arange(90)
    rows = (8700 + 40 * np.cos(columns * 2 * np.pi / 90)).astype(int)
    before = grey(log_of(values), look, factor)
    values[rows, columns] += sign * 5
    log = log_of(values)
    after = grey(replace(log, pyramid=build_pyramid(log.values)), look, factor)
    assert sign * np.median((after - before)[rows // factor, columns]) > 50


def test_gaps_are_clear_and_filled_ones_are_marked():
    values = np.tile(np.cos(np.radians(np.arange(360.0) + 90)), (600, 1))
    whole = grey(log_of(values))
    values[:, :6] = values[:, -9:] = values[:, 170:185] = np.nan
    values[300:400] = values[500:, 200:340] = np.nan
    assert ((drawn(log_of(values))[..., 3] == 0) == np.isnan(values)).all()
    pixels = drawn(log_of(values), replace(GREY, fill_gaps=True))
    alpha, narrow = pixels[..., 3], np.isnan(values)
    narrow[300:400] = narrow[500:, 200:340] = False
    assert ((alpha == 255) == ~np.isnan(values)).all()
    assert ((alpha > 0) & (alpha < 255) == narrow).all()
    assert np.abs(pixels[..., 0] - whole)[narrow].max() <= 2


@pytest.mark.parametrize("look", [DisplayStyle(), DisplayStyle(dynamic=True), DisplayStyle(fill_gaps=True)])
def test_colour_keeps_its_hue(look):
    light = np.clip(1 + 0.15 * noise(2000), 0.5, 1.5) * np.repeat([0.45, 1], 1000)[:, None]
    colours = (light[..., None] * np.where(np.arange(90)[:, None] < 45, [160, 100, 50], [70, 110, 160])).astype("u1")
    values = colours @ LUMA
    values[:, 10:14] = np.nan
    pixels = drawn(log_of(values, colours=colours), look)
    measured = ~np.isnan(values)
    assert np.abs(hue_deg(pixels) - hue_deg(colours))[measured].max() < 5
    assert ((pixels[..., 3] == 255) == measured).all() and pixels[:, 10:14, 3].any() == look.fill_gaps
    brightness = pixels[:, 20:, :3] @ LUMA
    assert (abs(brightness[:600].mean() - brightness[1400:].mean()) < 15) == look.dynamic


def test_first_data_row_skips_gaps_and_constant_and_repeated_rows():
    values = noise(40_000)
    assert Renderer(log_of(values)).first_data_row == 0
    assert Renderer(log_of(np.repeat(values[:300], 2, 0))).first_data_row == 0
    values[:5000], values[5000:6000], values[6000:7777] = np.nan, 3, values[6000]
    values[:, 20:30] = np.nan
    assert Renderer(log_of(values)).first_data_row == 7777


def test_the_real_lwd_log_starts_after_its_repeated_rows(data):
    values = np.loadtxt(data / "lwd/48_19a-C2_image.csv", delimiter=",", skiprows=2, usecols=3).reshape(-1, 56)
    assert Renderer(log_of(values)).first_data_row == 191


def test_the_real_travel_time_image_is_not_black(data):
    shades = grey(log_of(np.asarray(Image.open(data / "televiewer/acoustic-traveltime-0m.png"))))
    assert 60 < np.median(shades) < 195 and shades.std() > 40


@given(
    arrays(np.float32, st.tuples(st.integers(1, 40), st.integers(1, 9)), elements=st.floats(width=32)),
    st.builds(
        DisplayStyle,
        dynamic=st.booleans(),
        contrast=st.none() | st.tuples(st.floats(0, 1), st.floats(0, 1)),
        window_m=st.floats(0, 1000),
    ),
)
@example(np.array([[-3.4e38, 1, 1e-45]], np.float32), DYNAMIC)
def test_any_values_can_be_drawn(values, look):
    tile = Renderer(log_of(values)).tile(look, 1, 0)
    assert tile.flags.c_contiguous and tile.dtype == np.uint8
    assert (tile[..., 3] == np.where(np.isnan(values), 0, 255)).all()


@pytest.mark.parametrize("factor", [4, 64])
def test_resistivity_keeps_its_brightness_and_its_dark_lines_zoomed_out(factor):
    logarithms = 0.5 * noise(16384) + np.repeat(np.random.default_rng(1).normal(0, 0.7, 16), 1024)[:, None]
    plain = grey(log_of(np.exp(logarithms)), GREY)
    logarithms[8700] -= 2.5
    log = log_of(np.exp(logarithms))
    zoomed_out = grey(replace(log, pyramid=build_pyramid(log.values)), GREY, factor)
    assert zoomed_out.mean() == pytest.approx(plain.mean(), abs=3)
    assert np.median(zoomed_out[8700 // factor + 1] - zoomed_out[8700 // factor]) > 40


def test_a_row_with_one_live_sector_is_drawn_as_a_gap():
    values = noise(100)[:, :16].copy()
    values[40:60, 1:] = values[70, 8:] = np.nan
    alpha = drawn(log_of(values))[..., 3]
    assert not alpha[40:60].any()
    assert alpha[70, :8].all()


@pytest.mark.parametrize("factor", [1, 2, 4])
@pytest.mark.parametrize(("stored", "columns"), [(1440, 480), (1439, 160), (360, 224)])
def test_a_narrowed_tile_keeps_azimuths_hues_and_gaps(stored, columns, factor):
    azimuth_deg = (np.arange(stored) + 0.5) * 360 / stored
    values = np.tile(np.cos(np.radians(azimuth_deg - 70)), (TILE_ROWS - 1, 1))
    colours = np.empty((*values.shape, 3), np.uint8)
    colours[:] = np.where(azimuth_deg[:, None] < 180, (160, 100, 100), (100, 100, 160))
    narrow_deg = (np.arange(columns) + 0.5) * 360 / columns
    pixels = Renderer(log_of(values, colours=colours)).tile(GREY, factor, 0, columns)
    wave = (pixels[0, :, :3] @ LUMA) @ np.exp(1j * np.radians(narrow_deg))
    assert np.degrees(np.angle(wave)) == pytest.approx(70, abs=0.2)
    assert ((pixels[..., 0] > pixels[..., 2]) == (narrow_deg < 180)).all()
    values[:, (azimuth_deg > 200) & (azimuth_deg < 230)] = np.nan
    gaps_deg = narrow_deg[Renderer(log_of(values)).tile(GREY, factor, 0, columns)[-1, :, 3] == 0]
    assert (gaps_deg.min(), gaps_deg.max()) == pytest.approx((200, 230), abs=1.25 * 360 / columns + 180 / stored)


@pytest.mark.parametrize("values", [noise(600), np.exp(2 * noise(600))])
def test_halving_on_demand_gives_what_the_pyramid_would(values):
    values = np.where(np.random.default_rng(1).random(values.shape) < 0.2, np.nan, values).astype(np.float32)
    halved = reduce_rows(values, 2, logarithmic=np.nanmin(values) > 0)
    stored = drawn(log_of(values, pyramid={2: halved}), factor=2)
    assert np.abs(drawn(log_of(values), factor=2).astype(int) - stored).max() <= 1
