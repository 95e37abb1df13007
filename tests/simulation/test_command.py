import csv

import lasio
import numpy as np
import pytest

from dipline import resources
from dipline.cli import main
from dipline.formats.las_writer import LasItem, LasOutputHeader, image_lines, write_las
from dipline.simulation import Well
from dipline.well_header import WellHeader


def simulated(tmp_path, options):
    assert main(["simulate", "-o", str(tmp_path / "well.las"), *options.split()]) == 0
    return tmp_path / "well.las"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("options", "well", "rounding", "parameters"),
    [
        ("", Well(1, 3), 0.005, {"BS": 8.5, "DOI": 0.39, "ORIENT": "NORTH", "NORTHRULE": "PROJECTED"}),
        ("--tool cmi --compact", Well(1, 3, "cmi"), 0.5, {"BS": 6, "DOI": 0.5}),
        ("--tool televiewer", Well(1, 3, "televiewer"), 0.005, {"BS": pytest.approx(96 / 25.4), "DOI": 0}),
        ("--tool lwd --horizontal", Well(1, 3, "lwd", True), 0.005, {"ORIENT": "HIGH-SIDE", "SYNTHETIC": "YES"}),
    ],
)
def test_lasio_reads_back_the_well(tmp_path, options, well, rounding, parameters):
    las, log = lasio.read(simulated(tmp_path, f"--length 1m --seed 3 {options}")), well.to_log()
    image = np.column_stack([las[f"IMG[{column}]"] for column in range(log.columns)])
    np.testing.assert_allclose(image, log.values, atol=rounding + 1e-3, rtol=0)
    np.testing.assert_allclose(las.index, log.curves[0].depth_m, atol=1e-9, rtol=0)
    for curve in log.curves:
        np.testing.assert_allclose(las[curve.name], curve.values, atol=5e-4, rtol=0)
    assert (las.well.STRT.value, las.well.STOP.value) == (las.index[0], las.index[-1])
    assert (las.curves[0].unit, las.curves[1].unit, las.params.BS.unit) == ("m", log.unit, "in")
    assert {name: las.params[name].value for name in parameters} == parameters
    assert "Synthetic" in las.well.WELL.value
    rows = rows_of(tmp_path / "well.picks.csv")
    assert [float(row["depth_m"]) for row in rows] == pytest.approx(well.picks.depth_m, abs=1e-5)
    assert [row["class"] for row in rows] == list(well.picks.class_name)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("well.csv", "", ".las"),
        ("absent/well.las", "", "does not exist"),
        ("well.las", "--length 100", "unit"),
        ("well.las", "--length -3m", "long"),
        ("well.las", "--length 1e9m", "long"),
        ("well.las", "--seed -1", "seed"),
    ],
)
def test_bad_options_write_nothing(tmp_path, capsys, name, options, cause):
    assert main(["simulate", "-o", str(tmp_path / name), *options.split()]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("value", [-1, 10_000, np.inf])
def test_the_writer_refuses_a_value_it_cannot_spell(tmp_path, value):
    header = LasOutputHeader(WellHeader("well"), "0", "0", "0.1", [LasItem("DEPT", "m"), LasItem("IMG[0]")])
    chunk = np.zeros(1), np.full((1, 1), value, np.float32), np.empty((1, 0))
    with pytest.raises(ValueError, match="0 to 9999"):
        write_las(tmp_path / "a.las", header, image_lines([chunk]))
    assert not list(tmp_path.iterdir())


def test_the_example_is_what_its_documented_command_makes(tmp_path):
    made = simulated(tmp_path, "--length 8m --seed 639 --compact")
    lines = [path.read_text().partition("~ASCII\n") for path in (made, resources.EXAMPLE_LOG)]
    assert lines[0][0] == lines[1][0]
    # Another processor may round a value the other way.
    np.testing.assert_allclose(*(np.loadtxt(data.splitlines()) for _, _, data in lines), atol=1, rtol=0)
    for name in ("depth_m", "apparent_dip_deg", "apparent_azimuth_deg"):
        fresh, shipped = (rows_of(path) for path in (tmp_path / "well.picks.csv", resources.EXAMPLE_PICKS))
        assert [float(row[name]) for row in fresh] == pytest.approx([float(row[name]) for row in shipped], abs=1e-4)
