"""LAS files that depart from the standard give the same values as tidy ones."""

import os
import random

import numpy as np
import pytest
from logs.test_fuzz import damaged
from logs.texts import IMAGE, cells, las, lines, noted, opened

from dipline.errors import DiplineError
from dipline.formats.las import read_las_tables

DEPTHS = [1.5, 2.5, 3.5]
WRAPPED = ["VERS. 2.0 :", "WRAP. YES :"]


def fixed_width(values, form="8.3f"):
    rows = np.column_stack([np.arange(len(values)) + 1, values])
    return ["".join(f"{value:{form}}" for value in row) for row in rows]


def with_gaps(*places, rows=3):
    values = cells(rows)
    for place in places:
        values[place] = np.nan
    return values


@pytest.mark.parametrize(
    ("name", "first", "last", "gaps"),
    [
        ("null-stars", 714, 738, [[2, 3]]),
        ("commas-undeclared", 474, 105, []),
        ("run-on-nulls", 735, 865, [[2, 3], [2, 4]]),
        ("leading-dot", 187, 783, []),
    ],
)
def test_shared_cases(file_cases, name, first, last, gaps):
    log = opened(file_cases / f"image-{name}.las")
    assert (log.values.shape, log.values[0, 0], log.values[-1, -1]) == ((6, 8), first, last)
    assert (log.geometry.top_m, log.geometry.step_m) == pytest.approx((50, 0.01))
    assert np.argwhere(np.isnan(log.values)).tolist() == gaps


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("declaration", ["NULL. **** :", "NULL.**** :", "NULL. MISSING :", "NULL. ? :", "NULL.-500 :"])
def test_any_declared_null(tmp_path, declaration, delimiter):
    values = with_gaps((0, 0), (1, 3), (1, 4), (2, 7))
    rows = [line.replace("nan", declaration[5:-1].strip()) for line in lines(DEPTHS, values, delimiter=delimiter)]
    log = opened(las(tmp_path, rows, well=[declaration]))
    np.testing.assert_array_equal(log.values, values)
    assert not noted(log, "stars")


def test_undeclared_stars_are_gaps_with_a_note(tmp_path):
    values = with_gaps((0, 2), (1, 3), (1, 4))
    log = opened(las(tmp_path, [line.replace("     nan", "*" * 8) for line in fixed_width(values)]))
    np.testing.assert_array_equal(log.values, values)
    assert noted(log, "stars are gaps: 3")


@pytest.mark.parametrize("declared", [[], ["DLM. SPACE :"], ["DLM. COMMA :"]])
@pytest.mark.parametrize("delimiter", [",", ", ", " , ", ";", "; ", "\t", " ", "|"])
def test_the_rows_show_their_delimiter(tmp_path, delimiter, declared):
    log = opened(las(tmp_path, lines(DEPTHS, delimiter=delimiter), version=["VERS. 2.0 :", *declared]))
    np.testing.assert_array_equal(log.values, cells(3))


@pytest.mark.parametrize("delimiter", [",", "\t", ";"])
def test_blank_cells_between_undeclared_delimiters(tmp_path, delimiter):
    values = with_gaps((1, 3), (2, 7))
    rows = [line.replace("nan", "") for line in lines(DEPTHS, values, delimiter=delimiter)]
    np.testing.assert_array_equal(opened(las(tmp_path, rows)).values, values)


@pytest.mark.parametrize("version", [["VERS. 2.0 :"], WRAPPED])
@pytest.mark.parametrize("delimiter", [" ", ";"])
def test_decimal_commas_are_no_delimiter(tmp_path, delimiter, version):
    rows = [line.replace(".", ",") for line in lines(DEPTHS, cells(3) + 0.5, delimiter=delimiter)]
    np.testing.assert_array_equal(opened(las(tmp_path, rows, version=version)).values, cells(3) + 0.5)


def test_wrapped_lines_with_undeclared_commas(tmp_path):
    rows = [part for line in lines(DEPTHS, delimiter=",") for part in line.split(",", 1)]
    np.testing.assert_array_equal(opened(las(tmp_path, rows, version=WRAPPED)).values, cells(3))


@pytest.mark.parametrize("end", ["\n", ""])
@pytest.mark.parametrize("version", [["VERS. 2.0 :"], WRAPPED])
@pytest.mark.parametrize(("form", "null"), [("8.3f", -999.25), ("5.0f", -9999), ("11.4E", -999.25)])
def test_nulls_that_run_on_in_every_row(tmp_path, form, null, version, end):
    values = with_gaps(np.s_[:, 0], np.s_[:, 3:5])
    rows = fixed_width(np.nan_to_num(values, nan=null), form)
    np.testing.assert_array_equal(opened(las(tmp_path, rows, version=version, end=end)).values, values)


def test_positive_values_that_fill_their_columns(tmp_path):
    values = cells(3)
    values[1, 2:5] = 1234.5, 2345.25, -999.25
    log = opened(las(tmp_path, fixed_width(values)))
    np.testing.assert_array_equal(log.values[1, 1:6], [102, 1234.5, 2345.25, np.nan, 106])


def test_values_that_first_run_on_late_in_a_long_file(tmp_path):
    values = cells(20_000) % 900
    values[[9000, 19_000], 4] = np.nan
    np.testing.assert_array_equal(opened(las(tmp_path, fixed_width(np.nan_to_num(values, nan=-999.25)))).values, values)


@pytest.mark.parametrize("row", ["2 1 2 3 4 5 6 2007-05-21", fixed_width(cells(2))[1].replace("103.000", " " * 7)])
def test_a_short_row_is_not_filled_up(tmp_path, row):
    first, _, last = fixed_width(cells(3))
    with pytest.raises(DiplineError, match="Line 18 has 8 values"):
        opened(las(tmp_path, [first, row, last]))


@pytest.mark.parametrize("naming", [".AMP[{}].mV : wall", " . AMP[{}] .mV : wall", ".AMP{}. :", ".AMP[{}] : a.b"])
def test_a_point_before_the_name(tmp_path, naming):
    curves = [naming.format(index) for index in range(8)]
    log = opened(las(tmp_path, lines(DEPTHS), curves, depth=".DEPT.ft :", well=[".WELL. A-1 : name"]))
    np.testing.assert_array_equal(log.values, cells(3))
    assert (log.name, log.well, log.geometry.top_m) == ("AMP", "A-1", pytest.approx(1.5 * 0.3048))


def test_tables_are_mended_too(tmp_path):
    curves = ["DEVST.H.deg :", ".AZI.deg :", "RES.OHM.M :"]
    (table,) = read_las_tables(las(tmp_path, ["0 1.00-999.25 5", "9 **** 3 **"], curves, well=["NULL. **** :"]))
    assert (table.names, table.units) == (("DEPT", "DEVST.H", "AZI", "RES"), ("m", "deg", "deg", "OHM.M"))
    assert table.rows == [["0", "1.00", "-999.25", "5"], ["9", "NaN", "3", "**"]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("version", [["VERS. 2.0 :"], WRAPPED])
def test_damage_gives_only_our_own_error(tmp_path, version):
    rows = fixed_width(np.nan_to_num(with_gaps((1, 3), (4, 0), rows=6), nan=-999.25))
    rows[2] = rows[2].replace("203.000", "   ****")
    source = las(tmp_path, rows, [f".{curve}" for curve in IMAGE], well=["NULL. **** :"], version=version)
    rng, outcomes = random.Random(0), set()
    for index in range(int(os.environ.get("DIPLINE_FUZZ_ROUNDS", "60"))):
        path = source.with_stem(str(index))
        path.write_bytes(damaged(source.read_bytes(), rng))
        for read in (opened, read_las_tables):
            try:
                read(path)
                outcomes.add("opened")
            except DiplineError:
                outcomes.add("refused")
    assert outcomes == {"opened", "refused"}
