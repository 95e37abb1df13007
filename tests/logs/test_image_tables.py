"""Images in text and workbooks give the values that were written, or ask."""

import json
import zipfile
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logs.texts import las, lines, noted, opened, saved
from logs.writers import write_frames

from dipline.cli import main
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import scan_log
from dipline.formats.logs.depths import even_grid, rising_order
from dipline.image_log import LogOptions

PLACED = {"top_m": 50, "step_m": 0.01}
AMP = [f"AMP[{column}]" for column in range(8)]


def noise(rows=6, columns=8, least=100, most=900):
    return np.random.default_rng(rows + columns).integers(least, most, (rows, columns)).astype(float)


def depths(rows=6):
    return 50 + np.arange(rows) / 100


def table(folder, names, values, depth="Depth (m)", at=None):
    at = depths(len(values)) if at is None else at
    return saved(folder, "amplitude.csv", [",".join([depth, *names]), *lines(at, values, delimiter=",")])


def first_azimuth_deg(log):
    return round(log.geometry.azimuth_at(180 / log.values.shape[1]), 4) % 360


@pytest.mark.parametrize(
    ("name", "shape", "first", "last", "left_edge_deg", "options"),
    [
        ("56-full-precision-azimuths.csv", (4, 56), 0, 3055, -3.214, {}),
        ("100-full-precision-azimuths.csv", (4, 100), 0, 3099, -1.8, {}),
        ("0-to-360-by-2.csv", (4, 180), 0, 3179, -1, {}),
        ("0-to-360-by-10.csv", (3, 36), 659, 448, -5, {}),
        ("minus-180-by-1.csv", (4, 360), 0, 3359, 179.5, {}),
        ("minus-180-by-10.csv", (6, 36), 645, 436, 175, {}),
        ("pandas-suffixes.csv", (6, 16), 751, 457, 0, {}),
        ("2mm-step-2-decimals.csv", (100, 8), 0, 99007, 0, {}),
        ("negative-depths.csv", (6, 8), 737, 260, 0, {"negative_depths": "below"}),
        ("depth-wmsf.csv", (6, 8), 865, 768, 0, {}),
        ("no-depth-column.csv", (6, 8), 442, 370, 0, PLACED),
        ("", (6, 8), 854, 436, 0, {}),
    ],
)
def test_file_cases(file_cases, name, shape, first, last, left_edge_deg, options):
    log = opened(file_cases / (f"image-{name}" if name else "image.xlsx"), **options)
    assert (log.values.shape, log.values[0, 0], log.values[-1, -1]) == (shape, first, last)
    assert (log.geometry.top_m, log.geometry.step_m) == (50, 0.002 if "2mm" in name else 0.01)
    assert log.geometry.azimuth_offset_deg == pytest.approx(left_edge_deg, abs=1e-3)
    assert np.isfinite(log.values).all()
    if first == 0:
        np.testing.assert_array_equal(log.values, 1000 * np.arange(shape[0])[:, None] + np.arange(shape[1]))


@pytest.mark.parametrize("null", ["500", "999.99", "32767"])
def test_file_cases_with_nulls(file_cases, null):
    log = opened(file_cases / f"image-null-{null}.csv")
    np.testing.assert_array_equal(np.isnan(log.values), np.tile(np.arange(8) == 3, (6, 1)))
    assert noted(log, f"-{null} are gaps")


def test_file_case_with_thousands_marks(file_cases):
    log = opened(file_cases / "image-thousands-in-depth.csv")
    assert (log.values.shape, log.geometry.top_m, log.geometry.step_m) == ((12, 8), 1250, 0.01)
    assert log.values[0, :3] == pytest.approx([1155.91, 1375.23, 972.08])


SPELLINGS = {
    "full precision": repr,
    "exponents": "{:.18e}".format,
    "whole degrees": "{:.0f}°".format,
    "after a name": "AZ{:.2f}".format,
    "in brackets": "AMP[{:.1f}]".format,
    "as R writes them": lambda label: f"X{label:g}".replace("-", "."),
    "minus signs": lambda label: f"{label:g}".replace("-", "\N{MINUS SIGN}"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(("columns", "start_deg", "closed"), [(56, 0, 0), (36, -180, 1), (250, 0, 0), (144, 0, 1)])
def test_azimuth_labels(tmp_path, spelling, columns, start_deg, closed):
    values = noise(3, columns)
    labels = [SPELLINGS[spelling](start_deg + 360 * index / columns) for index in range(columns + closed)]
    log = opened(table(tmp_path, labels, np.hstack([values, values[:, :closed]])))
    np.testing.assert_array_equal(log.values, values)
    assert first_azimuth_deg(log) == pytest.approx(start_deg % 360, abs=1e-4)


@pytest.mark.parametrize(
    ("labels", "first_deg"),
    [
        ([f"AZ{degree}" for degree in range(-180, 180)], 180),
        ([f"az_m{-degree}" if degree < 0 else f"az_{degree}" for degree in range(-180, 180, 10)], 180),
        ([f"{degree}-{degree + 10}" for degree in range(0, 360, 10)], 5),
        ([f"AZ_{22.5 * index:g}".replace(".", "_") for index in range(16)], 0),
        ([f"{np.pi * index / 8:.4f}" for index in range(16)], 0),
    ],
)
def test_other_ways_to_write_an_azimuth(tmp_path, labels, first_deg):
    values = noise(3, len(labels))
    log = opened(table(tmp_path, labels, values))
    np.testing.assert_array_equal(log.values, values)
    assert first_azimuth_deg(log) == pytest.approx(first_deg, abs=1e-4)


def test_labels_spread_from_edge_to_edge_cost_no_column(tmp_path):
    log = opened(table(tmp_path, [f"{label:.3f}" for label in np.linspace(0, 360, 192)], noise(3, 192)))
    np.testing.assert_array_equal(log.values, noise(3, 192))


def test_azimuths_without_a_column_are_gaps(tmp_path):
    values, kept = noise(3, 180), np.arange(180) % 45 < 36
    log = opened(table(tmp_path, [str(2 * index) for index in np.flatnonzero(kept)], values[:, kept]))
    np.testing.assert_array_equal(log.values, np.where(kept, values, np.nan))


ROWS_BELOW = [
    ["Depth,{names}", "m,{labels}"],
    ["Depth (m),{names}", ",{labels}"],
    ["Depth,{names}", "Azimuth,{labels}", "m" + ",dB" * 8],
]
ROW_ABOVE = [",{labels}", "Depth (m),{names}"]


@pytest.mark.parametrize(
    ("names", "layout"),
    [*product([["AMP"] * 8, AMP], [*ROWS_BELOW, ROW_ABOVE]), *product([["AMP", *[""] * 7]], ROWS_BELOW)],
)
def test_azimuths_in_a_row_of_their_own(tmp_path, names, layout):
    order = [4, 5, 6, 7, 0, 1, 2, 3]
    header = [line.format(names=",".join(names), labels=",".join(str(45 * i) for i in order)) for line in layout]
    log = opened(saved(tmp_path, "a.csv", [*header, *lines(depths(), noise()[:, order], delimiter=",")]))
    np.testing.assert_array_equal(log.values, noise())
    assert (log.geometry.top_m, first_azimuth_deg(log)) == (50, 0)


@pytest.mark.parametrize(
    "names",
    [
        ["AMP (dB)", *(f"AMP (dB).{n}" for n in range(1, 16))],
        ["R1", *(f"R1.{n}" for n in range(1, 16))],
        ["AMP", *(f"AMP_{n}" for n in range(1, 16))],
        ["AMP", *(f"AMP{n}" for n in range(2, 17))],
        ["AMP", *(f"AMP_duplicated_{n}" for n in range(15))],
        ["AMP", *[""] * 15],
        [*(f"AMP_{n}" for n in range(1, 10)), *(f"amp{n}" for n in range(10, 17))],
        [f"AMP...{n}" for n in range(2, 18)],
        [f"AMP{n} (g/cm3)" for n in range(16)],
        [f"AMP-{n}" for n in range(1, 17)],
        [*(f"AMP[{n}]" for n in range(15)), "APM[15]"],
        ["APM[0]", *(f"AMP[{n}]" for n in range(1, 16))],
        [f"AMP[{n}]" for n in range(15)],
    ],
    ids=lambda names: f"{names[0]} {names[-1]}",
)
def test_every_column_of_a_family_is_kept(tmp_path, names):
    np.testing.assert_array_equal(opened(table(tmp_path, names, noise(6, 16))).values, noise(6, 16))


@pytest.mark.parametrize("order", [np.arange(16)[::-1], np.random.default_rng(0).permutation(16)])
def test_reordered_pandas_columns_go_by_their_suffixes(tmp_path, order):
    names = [f"AMP.{number}" if number else "AMP" for number in order]
    np.testing.assert_array_equal(opened(table(tmp_path, names, noise(6, 16)[:, order])).values, noise(6, 16))


def test_a_mean_before_the_sectors_is_named_and_left_out(tmp_path):
    log = opened(table(tmp_path, ["AMP", *(f"AMP{n}" for n in range(1, 17))], noise(6, 17)))
    np.testing.assert_array_equal(log.values, noise(6, 17)[:, 1:])
    assert noted(log, "no part of it: AMP.")


def test_a_header_that_stops_short_is_refused(tmp_path):
    with pytest.raises(DiplineError, match="names stop at column 9"):
        scan_log(table(tmp_path, AMP, noise(6, 16)))


def test_row_labels_without_a_name_do_not_shift_the_columns(tmp_path):
    rows = [f"{number},{line}" for number, line in enumerate(lines(depths(), noise(), delimiter=","), 1)]
    log = opened(saved(tmp_path, "a.csv", [",".join(["Depth (m)", *AMP]), *rows]))
    np.testing.assert_array_equal(log.values, noise())
    assert log.geometry.top_m == 50


@pytest.mark.parametrize(
    ("null", "least", "most"),
    [
        *((null, 0, 5000) for null in (-500, -100, -888, -32768, -999.9, -1234.5, -2147483648)),
        (-32767, -3000, 3000),
        (-500, -60, -10),
        (9999, 100, 900),
        (999.25, 100, 900),
        (-1, 200, 220),
    ],
)
def test_a_value_far_from_all_others_is_a_null(tmp_path, null, least, most):
    values = noise(40, 8, least, most)
    expected = np.where(np.arange(8) == 3, np.nan, values)
    path = las(tmp_path, lines(depths(40), np.nan_to_num(expected, nan=null)))
    log = opened(path)
    np.testing.assert_array_equal(log.values, expected)
    assert noted(log, "stand far apart from all the others: 40")
    assert (opened(path, null_value=-999.25).values[:, 3] == np.float32(null)).all()


@pytest.mark.parametrize(
    "values",
    [
        np.clip(noise(200, 8, -700, 700), -500, 500),
        np.clip(noise(200, 8, -40000, 40000), -32768, 32767),
        np.clip(noise(200, 8, 0, 12000), 0, 9999),
        np.clip(noise(200, 8, -20, 255), -1, 255),
        *(np.where(np.arange(8) == 3, value, noise(200, 8, 100, 120)) for value in (0, 255, 500, 32767, 65535)),
        np.where(noise(200) > 500, 1.0, -1.0),
    ],
)
def test_saturated_and_repeated_readings_stay(tmp_path, values):
    np.testing.assert_array_equal(opened(table(tmp_path, AMP, values)).values, values)


def test_a_given_null_spares_the_curves_and_has_its_own_cache_entry(tmp_path):
    values = np.where(np.arange(8) == 3, 0, noise())
    path = table(tmp_path, [*AMP, "DEVI"], np.column_stack([values, np.zeros(6)]))
    assert np.isfinite(opened(path).values).all()
    log = opened(path, null_value=0)
    assert np.isnan(log.values[:, 3]).all() and not log.curves[0].values.any()
    assert np.isfinite(opened(path).values).all()


@given(
    st.integers(0, 400_000),
    st.sampled_from([0.001, 0.002, 0.0025, 0.00254, 0.004, 0.008, 0.0125, 0.015]),
    st.integers(100, 900),
    st.sampled_from([np.round, np.floor]),
)
def test_rounded_depths_cost_no_rows(top_cm, step_m, rows, rounding):
    true = top_cm / 100 + step_m * np.arange(rows)
    depth = rounding(true * 100 + 1e-6) / 100
    grid = even_grid(depth, rising_order(depth, (), repeats_differ=True)[0])
    assert (grid.rows, grid.position) == (rows, None)
    # Nothing tells depths that were cut off from those that were rounded, so these may be a whole digit out.
    slack_m = 0.005 if rounding is np.round else 0.01
    np.testing.assert_allclose(grid.top + grid.step * np.arange(rows), true, atol=slack_m, rtol=0)
    assert grid.step * rows == pytest.approx(step_m * rows, abs=0.004)


def test_copies_of_a_row_are_not_taken_for_rounded_depths(tmp_path):
    log = opened(table(tmp_path, AMP, noise(20).repeat(5, axis=0), at=depths(20).repeat(5)))
    np.testing.assert_array_equal(log.values, noise(20))


def test_negative_depths_are_asked_about(tmp_path, capsys):
    path = table(tmp_path, AMP, noise(), at=-depths())
    with pytest.raises(MissingInformationError) as asked:
        opened(path, **PLACED)
    assert asked.value.options == ("negative_depths",) and asked.value.problem.startswith("amplitude.csv: The depths")
    below, above = (opened(path, negative_depths=side) for side in ("below", "above"))
    np.testing.assert_array_equal([below.values, above.values], [noise(), noise()[::-1]])
    assert (below.geometry.top_m, above.geometry.top_m) == (50, -50.05)
    assert main(["info", str(path)]) == 2
    assert "--negative-depths below" in capsys.readouterr().err
    assert main(["info", str(path), "--json", "--negative-depths", "below"]) == 0
    assert json.loads(capsys.readouterr().out)["images"][0]["rows"] == 6


def test_nulls_and_negative_depths_in_a_dlis(tmp_path):
    expected = np.where(np.arange(8) == 3, np.nan, noise())
    image = np.nan_to_num(expected, nan=-32767).astype(np.float32)
    path = write_frames(tmp_path / "a.dlis", {"MAIN": [("TDEP", "m", -depths()), ("AMP", "", image)]})
    with pytest.raises(MissingInformationError, match="negative_depths"):
        opened(path)
    np.testing.assert_array_equal(opened(path, negative_depths="below").values, expected)


def two_wells(folder, interleaved=False, first=True):
    rows = []
    for well, values in (("QX-04", noise()), ("QX 05, deep", noise() + 1)):
        rows += [f'"{well}",{line}' if first else f'{line},"{well}"' for line in lines(depths(), values, delimiter=",")]
    rows = [rows[row + well] for row in range(6) for well in (0, 6)] if interleaved else rows
    names = ["Depth (m)", *AMP]
    return saved(folder, "a.csv", [",".join(["Hole ID", *names] if first else [*names, "BHID"]), *rows])


@pytest.mark.parametrize(("interleaved", "first"), [(False, True), (True, True), (False, False)])
def test_one_well_of_several(tmp_path, interleaved, first):
    path = two_wells(tmp_path, interleaved, first)
    np.testing.assert_array_equal(opened(path, well="qx-04").values, noise())
    np.testing.assert_array_equal(opened(path, well="QX 05, deep").values, noise() + 1)
    for well in (None, "QX-06"):
        with pytest.raises(MissingInformationError, match="QX-04, QX 05, deep") as asked:
            opened(path, well=well)
        assert asked.value.options == ("well",)


def test_naming_the_only_well_neither_refuses_nor_parses_again(tmp_path):
    path = saved(tmp_path, "b.csv", two_wells(tmp_path).read_text().splitlines()[:7])
    assert scan_log(path, options=LogOptions(well="Another")).well == "QX-04"
    assert scan_log(path, lambda _: pytest.fail("parsed again")).images[0].rows == 6


@pytest.mark.parametrize(("name", "given"), [("Z (m)", "z"), ("TVD (m)", "TVD"), ("", "column 1")])
def test_an_unknown_depth_name_is_asked_about(tmp_path, name, given):
    path = table(tmp_path, AMP, noise(), name, at=depths()[::-1])
    for options in ({}, PLACED, {"columns": {"depth": "AT"}}):
        with pytest.raises(MissingInformationError) as asked:
            opened(path, **options)
        assert asked.value.options == ("columns",)
    for columns in ({"depth": given}, asked.value.answers[0].value):
        log = opened(path, columns=columns, depth_unit=None if name else "m")
        np.testing.assert_array_equal(log.values, noise()[::-1])
        assert log.geometry.top_m == 50
    np.testing.assert_array_equal(opened(path, columns={"depth": "none"}, **PLACED).values, noise())


def test_columns_meant_for_a_survey_are_ignored(tmp_path):
    assert opened(table(tmp_path, AMP, noise()), columns={"depth": "AT", "azimuth": "AZ"}).geometry.top_m == 50


def test_rival_depths_are_asked_about_only_if_they_differ(tmp_path):
    agreeing = table(tmp_path, ["MD (ft)", *AMP], np.column_stack([depths() / 0.3048, noise()]))
    assert opened(agreeing).geometry.top_m == 50
    differing = table(tmp_path, ["MD (m)", *AMP], np.column_stack([2 * depths(), noise()]))
    with pytest.raises(MissingInformationError, match=r"Depth \(m\) or MD \(m\)"):
        opened(differing)
    assert opened(differing, columns={"depth": "MD"}).geometry.top_m == 100


@pytest.mark.parametrize(
    ("header", "start"),
    [
        ([], None),
        ([], 1),
        ([",".join(AMP)], None),
        (["0,1,2,3,4,5,6,7"], None),
        (["Run 2", "", "row,0,45,90,135,180,225,270,315"], 1),
        (["," + ",".join(AMP)], 700),
        (["Sample," + ",".join(AMP)], 700),
    ],
)
def test_a_table_without_depths_takes_a_top_and_a_step(tmp_path, header, start):
    rows = lines(np.arange(6) + (start or 0), noise(), delimiter=",")
    path = saved(tmp_path, "a.csv", [*header, *(row if start else row.partition(",")[2] for row in rows)])
    log = opened(path, **PLACED)
    np.testing.assert_array_equal(log.values, noise())
    assert (log.geometry.top_m, log.geometry.step_m) == (50, 0.01)
    with pytest.raises(MissingInformationError):
        opened(path)


@pytest.mark.parametrize(
    ("delimiter", "thousands", "decimal"), [(",", ",", "."), (";", ".", ","), (";", " ", ","), ("\t", "'", ".")]
)
@pytest.mark.parametrize("decimals", [0, 3])
def test_thousands_marks(tmp_path, delimiter, thousands, decimal, decimals):
    values = noise(30, 8, 500, 3000) * np.where(np.arange(8) == 2, 1000, 1) + decimals / 8
    marks = str.maketrans(",.", thousands + decimal)
    rows = [
        delimiter.join(f'"{cell}"'.translate(marks) for cell in (f"{at:,.2f}", *(f"{v:,.{decimals}f}" for v in row)))
        for at, row in zip(depths(30) + 1200, values, strict=True)
    ]
    log = opened(saved(tmp_path, "a.csv", [delimiter.join(["Depth (m)", *AMP]), *rows]))
    np.testing.assert_array_equal(log.values, values.astype(np.float32))
    assert (log.geometry.top_m, log.geometry.step_m) == (1250, 0.01)


def workbook(path, sheets):
    """An OpenDocument spreadsheet, which is simple enough to write out here."""

    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = ""
    for title, rows in sheets.items():
        written = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        body += f'<table:table table:name="{title}">{written}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr("content.xml", f"<office:spreadsheet>{body}</office:spreadsheet>")
    return path


def test_a_workbook_asks_and_is_answered_through_the_child_process(tmp_path):
    image = [["Run 2"], ["Depth (m)", *range(0, 360, 45)], *np.column_stack([-depths(), noise()]).tolist()]
    remarks = [["Depth (m)", "Dip", "Azimuth"], [50.01, 30, 100], ["about 51", 35, 110]]
    path = workbook(tmp_path / "a.ods", {"Remarks": remarks, "Amplitude": image})
    with pytest.raises(MissingInformationError) as asked:
        scan_log(path)
    question = asked.value
    assert question.options == ("negative_depths",) and question.advice.startswith("Give `negative_depths=")
    assert str(question) == f"{question.problem} {question.advice}" and question.answers[0].rows[0][0] == "50"
    log = opened(path, negative_depths="below")
    np.testing.assert_array_equal(log.values, noise())
    assert log.name == "Amplitude" and noted(log, "Sheet Remarks was left out")
