"""Exported images, read back by our readers and by lasio, dlisio and Pillow."""

from dataclasses import replace

import lasio
import numpy as np
import pytest
from dlisio import dlis
from PIL import Image, PngImagePlugin

import dipline
from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.image_log import ImageLog
from dipline.image_log.log import LUMA

SUFFIXES = ("las", "dlis", "png")
STATIONS_M = np.array([0.0, 1001, 1002, 1100])
SURVEY = Survey(STATIONS_M, np.array([0.0, 30, 31, 35]), np.array([358.0, 359, 1, 20]))
ORIENTATIONS = [
    Orientation(),
    Orientation("north", "magnetic", vertical=True),
    Orientation("north", "magnetic", 12.0, "projected", replace(SURVEY, north="grid")),
    Orientation("north", "magnetic", -7.0, "turned-back", replace(SURVEY, north="true"), declination_from="true"),
    Orientation("north", "true", 5.0, "projected", replace(SURVEY, north="magnetic")),
    Orientation("high-side", survey=Survey.straight(25, 118)),
]


def a_log(columns=24, **geometry):
    values = np.exp(np.random.default_rng(0).normal(0, 3, (300, columns))).astype(np.float32)
    values[:, 3:6], values[0], values[-2:], values[100:120] = np.nan, np.nan, np.nan, np.nan
    caliper = Caliper(np.array([1000.0, 1004]), np.array([0.22, 0.24]))
    hole = Hole(0.2159, 0.01, caliper, Caliper(np.array([1001.0, 1001.01]), np.array([0.25, 0.2159])))
    frame = LogGeometry(1000.1234, 0.00762, 300, hole, **geometry)
    return ImageLog("FMI dyn (2)", values, frame, "electrical", "dark", unit="mS/m", well="A-1")


def read_back(log, path):
    notes = dipline.write_image(log, path)
    return dipline.open_log(path), " ".join(notes)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_an_image_comes_back_with_the_same_geometry_and_dips(tmp_path, suffix, orientation):
    turned = {"azimuth_offset_deg": 33.5, "anticlockwise": True, "resolution_m": 0.02, "depth_unit": "ft"}
    log = a_log(orientation=orientation, **(turned if orientation.survey else {}))
    back, notes = read_back(log, tmp_path / f"a.{suffix}")
    ours, theirs = log.geometry, back.geometry
    for name in ("top_m", "step_m", "rows", *turned):
        assert getattr(theirs, name) == pytest.approx(getattr(ours, name), abs=1e-9), name
    assert (back.kind, back.high_is, back.unit, back.well) == ("electrical", "dark", "mS/m", "A-1")
    assert theirs.orientation.true_azimuth_north == orientation.true_azimuth_north
    depth_m = np.array([1000.3, 1001.5, 1002.2])
    dips = depth_m, np.full(3, 40.0), np.array([10.0, 130, 250])
    np.testing.assert_allclose(theirs.orientation.to_true(*dips), orientation.to_true(*dips), atol=0.01)
    np.testing.assert_allclose(theirs.orientation.tvd_m(depth_m), orientation.tvd_m(depth_m), atol=1e-3)
    np.testing.assert_allclose(*(each.hole.imaged_at(depth_m, np.full(3, 0.1))[0] for each in (theirs, ours)), 1e-3)
    if suffix == "png":
        stated = float(notes.split("up to ")[1].split()[0])
        np.testing.assert_allclose(back.values, log.values, atol=1.05 * stated)
    else:
        np.testing.assert_array_equal(back.values, log.values)
    assert ("anticlockwise" in notes) == ours.anticlockwise


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_what_would_be_doubted_in_another_file_is_taken_as_written(tmp_path, suffix):
    values = np.random.default_rng(0).integers(1, 200, (300, 24)).astype(np.float32)
    values[::7] = -100
    log = replace(a_log(), name="T2", values=values, geometry=LogGeometry(-50.0, 0.01, 300, Hole(0.1)))
    back, _ = read_back(log, tmp_path / f"a.{suffix}")
    np.testing.assert_array_equal(back.values, values)
    assert back.geometry.top_m == -50


def test_other_libraries_read_the_same_values(tmp_path):
    log = a_log(orientation=ORIENTATIONS[2])
    dipline.write_image(log, tmp_path / "a.las")
    las = lasio.read(tmp_path / "a.las")
    np.testing.assert_allclose(las.index, 1000.1234 + 0.00762 * np.arange(300))
    columns = [las[f"FMI_DYN_2[{column}]"] for column in range(24)]
    np.testing.assert_array_equal(np.array(columns, np.float32).T, log.values)
    assert las.params["BS"].value == 215.9

    wide = a_log(columns=2200)  # a row is longer than a record
    dipline.write_image(wide, tmp_path / "a.dlis")
    with dlis.load(str(tmp_path / "a.dlis")) as (file,):
        rows = file.frames[0].curves()
        assert (file.origins[0].well_name, file.frames[0].index_type) == ("A-1", "BOREHOLE-DEPTH")
    np.testing.assert_array_equal(rows["FRAMENO"], 1 + np.arange(300))
    np.testing.assert_allclose(rows["TDEP"], las.index)
    np.testing.assert_array_equal(rows["FMI_DYN_2"], np.nan_to_num(wide.values, nan=-9999))


@pytest.mark.parametrize("top", [255, 60000])
def test_a_png_holds_whole_numbers_exactly(tmp_path, top):
    log = replace(a_log(), values=np.random.default_rng(0).integers(0, top, (300, 24)).astype(np.float32))
    back, notes = read_back(log, tmp_path / "a.png")
    np.testing.assert_array_equal(back.values, log.values)
    np.testing.assert_array_equal(Image.open(tmp_path / "a.png"), log.values)
    assert not notes


def test_only_a_png_holds_colour_and_the_others_say_so(tmp_path):
    log = a_log()
    colours = np.random.default_rng(0).integers(0, 256, (300, 24, 3), np.uint8) * np.isfinite(log.values)[..., None]
    log = replace(log, colours=colours, values=np.where(np.isnan(log.values), np.nan, colours @ LUMA))
    back, notes = read_back(log, tmp_path / "a.png")
    np.testing.assert_array_equal(back.colours, colours)
    np.testing.assert_allclose(back.values, log.values, atol=1e-3)
    assert not notes
    assert "not its colours" in read_back(log, tmp_path / "a.las")[1]


def test_a_png_that_was_cut_in_an_editor_is_asked_about(tmp_path):
    dipline.write_image(replace(a_log(), values=np.ones((300, 24), np.float32)), tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as picture:
        texts = PngImagePlugin.PngInfo()
        texts.add_text("Dipline", picture.info["Dipline"])
        picture.crop((0, 50, 24, 300)).save(tmp_path / "cut.png", pnginfo=texts)
    with pytest.raises(MissingInformationError, match="depth of first row"):
        dipline.open_log(tmp_path / "cut.png")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_an_earlier_export_is_replaced_and_never_the_source(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    path.write_text("someone's work")
    with pytest.raises(MissingInformationError, match="overwrite"):
        dipline.write_image(a_log(), path)
    dipline.write_image(a_log(), path, overwrite=True)
    back, _ = read_back(a_log(), path)
    with pytest.raises(DiplineError, match="one of the inputs"):
        dipline.write_image(dipline.process(back, ["repair"]), path, overwrite=True)
