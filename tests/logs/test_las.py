import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs.texts import IMAGE, cells, las, lines, noted, opened, saved

from dipline.errors import DiplineError
from dipline.formats.las import LineBlock
from dipline.formats.logs import scan_log
from dipline.formats.logs.arrays import Array
from dipline.formats.logs.cells import RowParser

DEPTHS = [1, 2, 3]
WRAPPED = ["VERS. 2.0 :", "WRAP. YES :"]


def test_nulls_declared_undeclared_and_slightly_off_beside_a_text_column(tmp_path):
    values = cells(3)
    values[0, :5] = -999.25, -9999, -9999, -999.2519985033, -990
    rows = [f"{line} 21/05/2007 shale" for line in lines(DEPTHS, values)]
    log = opened(las(tmp_path, rows, [*IMAGE, "DATE. :", "ROCK. :"]))
    np.testing.assert_array_equal(log.values[0], [np.nan] * 4 + [-990, 6, 7, 8])
    assert noted(log, "-9999 are gaps, though the file does not declare it: 2") and noted(log, "-999.25 are gaps: 2")
    assert not log.curves


@pytest.mark.parametrize("naming", ["A[{}]", "A{}M", "A_{:03d}", "R2_{}"])
@pytest.mark.parametrize("start", [0, 1])
def test_columns_are_sorted_by_number(tmp_path, naming, start):
    order = np.random.default_rng(0).permutation(12)
    curves = [f"{naming.format(index + start)}. :" for index in order]
    np.testing.assert_array_equal(
        opened(las(tmp_path, lines(DEPTHS, cells(3, 12)[:, order]), curves)).values, cells(3, 12)
    )


def test_a_hole_in_the_numbering_is_a_gap(tmp_path):
    log = opened(las(tmp_path, lines(DEPTHS), [f"A{number}. :" for number in (1, 2, 3, 5, 6, 7, 9, 10)]))
    np.testing.assert_array_equal(log.values[0], [1, 2, 3, np.nan, 4, 5, 6, np.nan, 7, 8])
    assert noted(log, "left as gaps: 4, 8")


def test_two_families_with_the_same_names(tmp_path):
    first, second = scan_log(las(tmp_path, lines(DEPTHS, cells(3, 16)), IMAGE * 2)).images
    assert (first.name, second.name, second.thumbnail()[0, 0]) == ("IMG", "IMG.2", 9)


def test_a_table_of_surface_readings_is_no_image(tmp_path):
    with pytest.raises(DiplineError, match="no borehole image"):
        scan_log(las(tmp_path, lines(DEPTHS), [f"AT{number}.ohm.m :" for number in (10, 20, 30, 40, 50, 60, 90, 120)]))


def test_wrapped_lines_of_equal_length(tmp_path):
    rows = [" ".join(line.split()[start : start + 3]) for line in lines(DEPTHS) for start in (0, 3, 6)]
    np.testing.assert_array_equal(opened(las(tmp_path, rows, version=WRAPPED)).values, cells(3))


def test_a_wrapped_row_that_lacks_a_value(tmp_path):
    rows = ["1", "1 2 3 4", "5 6 7 8", "2", "1 2 3 4", "5 6 7", "3", "1 2 3 4", "5 6 7 8"]
    with pytest.raises(DiplineError, match="line 21 does not have 9"):
        scan_log(las(tmp_path, rows, version=WRAPPED))


def test_las_3_pairs_each_table_with_its_own_definition(tmp_path):
    text = ["~Version", "VERS. 3.0 :", "DLM. COMMA :", "~Log_Definition", "DEPT.m :", *IMAGE, "ROCK. : {S}"]
    text += ["~Inclinometry_Definition", "MD.ft :", "AZIM.deg : Borehole azimuth", "DEVI.deg :"]
    text += ["~Inclinometry_Data | Inclinometry_Definition", "0,40,10", "100,40,10", "~Log_Data | Log_Definition"]
    text += [f'{line},"sand, fine"' for line in lines(DEPTHS, delimiter=",")] + ["~Log_Parameter", "ORIENT. NORTH :"]
    log = opened(saved(tmp_path, "three.las", text))
    np.testing.assert_array_equal(log.values, cells(3))
    orientation = log.geometry.orientation
    assert (orientation.oriented_to, orientation.survey.depth_m[1], orientation.survey.azimuth_deg[0]) == (
        "north",
        30.48,
        40,
    )


def test_colour_cells(tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (600, 8, 3))
    rows = [" ".join([str(-i), *("{}.{}.{}".format(*cell) for cell in row)]) for i, row in enumerate(colours)]
    rows[0] = "0" + " -999.25" * 8
    log = opened(las(tmp_path, rows), negative_depths="above")
    np.testing.assert_array_equal(log.colours[:-1], colours[:0:-1])
    np.testing.assert_allclose(log.values[:-1], colours[:0:-1] @ [0.299, 0.587, 0.114], atol=1e-3)
    assert np.isnan(log.values[-1]).all() and log.kind == "optical" and log.colour_pyramid[4].shape == (150, 8, 3)


@pytest.mark.parametrize("cell", ["120.98.256", "120.98", "1.2.3.4", "1..3"])
def test_a_bad_colour_is_named(tmp_path, cell):
    with pytest.raises(DiplineError, match=r"Line 18, column IMG\[7\]"):
        scan_log(las(tmp_path, ["1" + " 1.2.3" * 8, "2" + " 1.2.3" * 7 + f" {cell}"]))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2 1 2 3 4 5 6 7", "Line 18 has 8 values where 9"),
        ("2 1 2 3 4 5 6 7 8 9", "Line 18 has 10 values where 9"),
        ("2 1 2 3 4 5 6 7 oops", r"Line 18, column IMG\[7\]: 'oops' is not a number"),
        ("2 1 2 3 4 5 6 7 1,234.5", "Line 18"),
        ("21/05/2007 1 2 3 4 5 6 7 8", "Line 18, column DEPT"),
    ],
)
def test_the_first_bad_line_is_named(tmp_path, row, message):
    first, _, last = lines(DEPTHS)
    with pytest.raises(DiplineError, match=message):
        scan_log(las(tmp_path, [first, row, last]))


@pytest.mark.parametrize("end", ["", "\n\x1a", "\n\n\x00\x00\x00", "\r\n# the end\r\n", "\n4 1 2"])
def test_what_trails_the_last_row(tmp_path, end):
    log = opened(las(tmp_path, lines(range(30)), end=end))
    np.testing.assert_array_equal(log.values, cells(30))
    assert noted(log, "cut off in line 47") == end.endswith("2")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_untidy_headers_in_any_encoding(tmp_path, encoding):
    well = ["WELL. Grès 1 : name", "DATE.DD/MM/YYYY21/05/2007 :", "ZONE.Hrs 2 :", "ZONE.Hrs 1 :", "no dot, 45°", "..::"]
    assert opened(las(tmp_path, lines(DEPTHS), well=well, encoding=encoding)).well == "Grès 1"


def test_many_blocks(tmp_path):
    values = np.random.default_rng(0).normal(0, 50, (12_000, 8)).round(5)
    rows = lines(np.arange(12_000) / 100, values)
    rows.insert(7000, "# a remark")
    np.testing.assert_array_equal(opened(las(tmp_path, rows)).values, values.astype(np.float32))
    rows[11_000] += " 5"
    with pytest.raises(DiplineError, match="Line 11017 has 10"):
        scan_log(las(tmp_path, rows))


NUMBERS = st.from_regex(r"[-+]?([0-9]{1,9}\.?[0-9]{0,6}|\.[0-9]{1,14})(e-?[0-9])?", fullmatch=True)


@given(st.lists(NUMBERS | st.text("-+.019", min_size=2, max_size=4), min_size=3, max_size=3), st.sampled_from(" ,\t;"))
def test_numbers_are_read_as_python_reads_them(texts, delimiter):
    parser = RowParser("abc", delimiter, 0, [Array("", "", "", 2, [1, 2])])
    block = LineBlock([delimiter.join("123"), delimiter.join(texts)], [1, 2])
    try:
        expected = [np.nan if text == "--" else float(text) for text in texts]
    except ValueError:
        with pytest.raises(DiplineError):
            parser.parse(block)
    else:
        np.testing.assert_array_equal(parser.parse(block)[1], expected)


@pytest.mark.parametrize("content", [b"", b"LASF\x00\x01\x02", b"Depth,A\n1,2\n"])
def test_not_a_las_file(tmp_path, content):
    (tmp_path / "a.las").write_bytes(content)
    with pytest.raises(DiplineError, match=r"a\.las.* not a"):
        scan_log(tmp_path / "a.las")


def test_too_many_columns_are_refused_before_the_rows_are_read(tmp_path):
    with pytest.raises(DiplineError, match="up to 4,096"):
        scan_log(las(tmp_path, ["not read"], [f"A[{index}]. :" for index in range(5000)]))
