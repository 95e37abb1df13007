"""The public files give the values that their sources list."""

import json

import numpy as np
import pytest
from logs.texts import noted, opened

from dipline.cli import main
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.las import read_las_tables
from dipline.formats.logs import open_log, scan_log

P11 = "las/P11-A-02_2100-2400m.las"
C2 = "lwd/48_19a-C2_image.csv"


@pytest.mark.parametrize(
    ("name", "top_m", "step_m", "bottom_m", "shape", "pixels"),
    [
        (
            "optical-north-33m",
            33.00135,
            0.0021,
            35.99805,
            (1428, 360),
            [(254, 194, 112), (252, 144, 101), (202, 124, 64)],
        ),
        ("optical-highside-53m", 53.0, 0.001, 56.0, (3001, 360), [(183, 143, 91), (210, 179, 135), (244, 220, 150)]),
        ("acoustic-amplitude-106m", 106.50125, 0.0066667, 109.50125, (451, 144), [5834, 10111, 12299]),
        ("acoustic-traveltime-0m", 0.0, 0.0029167, 5.49792, (1886, 144), [1150, 1153, 1171]),
    ],
)
def test_pictures(data, name, top_m, step_m, bottom_m, shape, pixels):
    log = open_log(data / "televiewer" / f"{name}.png", top_m=top_m, step_m=step_m, diameter_m=0.096)
    shown = log.values if log.colours is None else log.colours
    assert log.values.shape == shape
    np.testing.assert_array_equal([shown[0, 0], shown[100, 50], shown[-1, -1]], pixels)
    assert log.geometry.bottom_m == pytest.approx(bottom_m, abs=1e-4)
    assert log.geometry.hole.investigation_m == 0


def test_sector_images_among_decoys(data):
    assert [image.name for image in scan_log(data / P11).images] == ["ABDC", "GRAS"]
    with pytest.raises(MissingInformationError, match=r"`image=`: ABDC .*GRAS"):
        opened(data / P11)
    density, gamma = (opened(data / P11, image=name) for name in ("abdc", "GRAS"))
    assert (density.values.shape, gamma.values.shape) == ((3001, 16), (3001, 8))
    assert density.values[[0, 0, 0, 3000], [0, 1, 9, 15]] == pytest.approx([2.3706, 2.4705, 2.4256, 2.0204])
    assert gamma.values[[0, 3000], [0, 7]] == pytest.approx([50.7982, 54.8283])
    assert (density.geometry.top_m, density.geometry.bottom_m) == pytest.approx((2100, 2400))
    null_rows = np.nonzero(np.isnan(density.values))[0]
    assert len(null_rows) == 4305 and not np.isnan(gamma.values).any()
    assert null_rows.min() >= 572 and null_rows.max() <= 899
    assert noted(density, "almost wholly gaps: 287")
    assert {"ABDCUM", "GRAFM"} < {curve.name for curve in density.curves}
    assert density.well == "P11-A-02A"


def test_nmr_bins_open_only_by_name(data):
    path = data / "las/array-out-of-order-feet.las"
    with pytest.raises(MissingInformationError, match="does not seem to be an image"):
        opened(path)
    log = open_log(path, image="CBP", investigation_m=0)
    assert (log.geometry.top_m, log.geometry.bottom_m) == pytest.approx((2287.8288, 2288.4384))
    assert log.values[4] == pytest.approx([0.0144, 0.0055, 0.0001, 0, 0, 0, 0, 0.0003])
    assert log.geometry.hole.diameter_m == pytest.approx(7.875 * 0.0254)


def test_techlog_export(data):
    log = open_log(data / C2, diameter_m=0.2159, investigation_m=0.0127)
    assert (log.name, log.values.shape, log.kind, log.geometry.depth_unit) == (
        "RES_BD_IMG",
        (2120, 56),
        "electrical",
        "ft",
    )
    assert (log.geometry.top_m, log.geometry.bottom_m) == pytest.approx((4076.7, 4092.84678), abs=1e-6)
    assert (log.values.min(), log.values.max()) == pytest.approx((1.192675, 16.45183))
    assert (log.values[:191] == log.values[0]).all() and not log.curves
    assert len(np.unique(scan_log(data / C2).images[0].thumbnail(), axis=0)) > 230


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("las/las3-comma-array.las", r"NMR\[1\]"),
        ("las/las3-several-tables.las", "AZIMUTH, INCLINATION"),
        ("las/wrapped-no-image.las", "GSGR"),
        ("las/header-cp1252.las", "RHOB"),
        ("las/P11-A-02_SURV.csv", "DEVI"),
        ("lwd/48_19a-C2_picks.csv", "HDev"),
        ("picks/wellcad-sinusoids.csv", "Dip"),
        ("picks/geolog-sinusoids.csv", "DIP_APP"),
        ("picks/geolog-sticks.csv", "DIP_APP"),
        ("dlis/206_05a-3-no-image.dlis", r"2000T \(921 rows, 4 channels, indexed by time.*800T \(2,301 rows, 43 ch"),
    ],
)
def test_a_file_with_no_image_says_what_it_holds(data, name, held):
    with pytest.raises(DiplineError, match=f"no borehole image.*{held}"):
        scan_log(data / name)


def test_cut_off_dlis_with_no_image(data, tmp_path):
    path = tmp_path / "cut.dlis"
    path.write_bytes((data / "dlis/206_05a-3-no-image.dlis").read_bytes()[:300_001])
    with pytest.raises(DiplineError, match=r"2000T \(443 rows.*cut off"):
        scan_log(path)


def test_las_tables(data):
    tables = {table.name: table for table in read_las_tables(data / "las/las3-comma-array.las")}
    assert tables["Log_Data"].rows[0][-6:] == ["DOLOMITE WI/VUGS", "10", "12", "14", "18", "13"]
    assert (len(tables["Inclinometry_Data"].rows), tables["Inclinometry_Data"].units) == (7, ("M", "M", "DEG", "DEG"))
    first, *others = read_las_tables(data / "las/las3-several-tables.las")
    assert (len(others), len(first.rows), first.rows[-1][0], first.null) == (5, 82, "10631.1", -9999)
    for name, shape in (("wrapped-no-image", (5, 27)), ("header-cp1252", (3, 8))):
        assert np.shape(read_las_tables(data / f"las/{name}.las")[0].rows) == shape


def test_info_on_a_16_bit_picture(data, capsys):
    assert main(["info", str(data / "televiewer/acoustic-traveltime-0m.png"), "--json"]) == 0
    (image,) = json.loads(capsys.readouterr().out)["images"]
    assert (image["minimum"], image["maximum"], image["top_m"], image["gap_fraction"]) == (860, 1463, None, 0)
