import numpy as np
import pytest
from logs.texts import cells, lines, opened, saved

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import scan_log

DEPTHS = [1000.25, 1000.5, 1000.75]
VALUES = cells(3) + 0.125
WIDE = ["Depth (m)," + ",".join(f"S{number}" for number in range(1, 9)), *lines(DEPTHS, VALUES, delimiter=",")]
LONG = ["wellName,datasetName,TDEP,RES,GR", ",,m,ohm.m,API"]
LONG += [f"A-1,run,{depth},{value},{depth * 2}" for depth, row in zip(DEPTHS, VALUES, strict=True) for value in row]
RESAVED = {
    "as it is": lambda text: text,
    "decimal commas": lambda text: [line.replace(",", ";").replace(".", ",") for line in text],
    "quoted decimal commas": lambda text: ['"' + line.replace(",", '","').replace(".", ",") + '"' for line in text],
    "tabs and CRLF": lambda text: [line.replace(",", "\t") + "\r" for line in text],
    "title": lambda text: ["Image by depth, run 2", "Depth:,1000", "", *text],
    "empty rows": lambda text: [*text[:3], "", "," * text[0].count(","), *text[3:], ",,"],
    "trailing delimiters": lambda text: [f"{line},," for line in text],
    "padded": lambda text: [line.replace(",", ", ") for line in text],
    "capitals": lambda text: [line.upper() for line in text],
}


@pytest.mark.parametrize("text", [WIDE, LONG], ids=["wide", "long"])
@pytest.mark.parametrize("way", RESAVED)
def test_as_people_save_them(tmp_path, text, way):
    log = opened(saved(tmp_path, "a.csv", RESAVED[way](text)))
    np.testing.assert_array_equal(log.values, VALUES)
    assert (log.geometry.top_m, log.geometry.step_m) == (1000.25, 0.25)


def test_thousands_marks_are_not_taken_for_decimals(tmp_path):
    text = [line.replace(",", ";").replace("1000.", "1,000.") for line in WIDE]
    assert opened(saved(tmp_path, "a.csv", text)).geometry.top_m == 1000.25
    text = [line.replace(",", ";").replace("201.125", "1,201") for line in WIDE]
    with pytest.raises(DiplineError, match=r"Line 4.*thousands"):
        scan_log(saved(tmp_path, "a.csv", text))


def test_no_unit_is_asked_for(tmp_path):
    with pytest.raises(MissingInformationError, match="`depth_unit="):
        opened(saved(tmp_path, "a.csv", [WIDE[0].replace(" (m)", ""), *WIDE[1:]]))


@pytest.mark.parametrize("label", ["{:.2f} deg", "{:.0f}°", "{:g}", "{:g} (deg)"])
def test_columns_labelled_with_azimuths(tmp_path, label):
    text = ["Depth," + ",".join(label.format(45 * index) for index in range(8)), "m" + ", " * 8, *WIDE[1:]]
    log = opened(saved(tmp_path, "Amplitude.wai", text))
    np.testing.assert_array_equal(log.values, VALUES)
    assert log.geometry.azimuth_at(360 * 2.5 / 8) == 90
    assert (log.name, log.kind) == ("Amplitude", "acoustic")


def test_a_waveform_is_refused(tmp_path):
    text = ["Depth," + ",".join(f"{4 * index:.2f} us" for index in range(8)), "m" + ", " * 8, *WIDE[1:]]
    with pytest.raises(DiplineError, match="RX1: a waveform"):
        scan_log(saved(tmp_path, "RX1.waf", text))


def test_a_column_that_is_constant_round_the_hole_is_a_curve(tmp_path):
    log = opened(saved(tmp_path, "a.csv", LONG))
    (curve,) = log.curves
    assert (log.name, log.well, curve.name, list(curve.values)) == ("RES", "A-1", "GR", [2000.5, 2001, 2001.5])


def test_long_lines_are_placed_by_their_azimuths(tmp_path):
    order = [4, 5, 6, 7, 3, 2, 1, 0]
    rows = [f"{depth},{22.5 + 45 * i},{row[i]}" for depth, row in zip(DEPTHS, VALUES, strict=True) for i in order]
    log = opened(saved(tmp_path, "a.csv", ["depth_m,azimuth,value", *rows]))
    np.testing.assert_array_equal(log.values, VALUES)
    assert log.geometry.azimuth_offset_deg == 0
    rows[9], rows[10] = rows[10], rows[9]
    with pytest.raises(DiplineError, match="From line 10, azimuth"):
        scan_log(saved(tmp_path, "a.csv", ["depth_m,azimuth,value", *rows]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG[:12] + LONG[13:], "depth on line 11 does not have 8 lines"),
        (LONG[:-1], "depth on line 19 does not have 8 lines"),
        (LONG + [line.replace("run", "repeat") for line in LONG[2:]], "Line 27, column datasetName"),
        ([line.replace("103.125", "bad") for line in LONG], "Line 13, column RES: 'bad'"),
        ([*WIDE, "Total,1,2,3,4,5,6,7,8"], "Line 5, column Depth"),
        ([WIDE[0], WIDE[1].replace("1000.25", "#REF!"), *WIDE[2:]], "Line 2, column Depth"),
        (["Depth" + "".join(f",{40 * i} deg" for i in range(8)), *WIDE[1:]], "do not go once round"),
        (WIDE[1:], "No column is named as the depth. It could be column 1"),
        (WIDE[:2], "fewer than two depths"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(DiplineError, match=message):
        scan_log(saved(tmp_path, "a.csv", text))
