"""Each awkward pick table and survey gives its right values, after the options that its questions name."""

import numpy as np
import pytest

from dipline.errors import MissingInformationError
from dipline.formats.tables import read_pick_table, read_survey
from dipline.option_names import option

TWO_PLANES = [[14.2, 35, 110], [31.75, 62, 245]]
METRES, RIGHT_HAND, FIRST_HOLE = {"depth_unit": "m"}, {"strike_rule": "right-hand"}, {"well": "QX-04"}
# The answers in the order that they are asked for, the kind of angles, and the planes.
PICKS = {
    "alpha-beta-with-hole-direction.csv": (
        {"beta_from": "top"},
        "apparent",
        [[14.2, 35, 130], [31.75, 62, 305], [47.1, 19, 12]],
    ),
    "alpha-beta.csv": ({"beta_from": "bottom"}, "apparent", [[14.2, 35, 310], [31.75, 62, 125]]),
    "azimuth-is-strike.csv": ({}, "unstated", TWO_PLANES),
    "class-column-unknown.csv": ({}, "unstated", TWO_PLANES),
    "class-with-space.txt": ({}, "unstated", TWO_PLANES),
    "depth-ft-bgs.csv": ({}, "unstated", [[43.053, 72, 161.5]]),
    "depth-mbsf.csv": ({}, "unstated", [[141.25, 72, 161.5]]),
    "depth-with-datum.csv": ({}, "unstated", [[1410.25, 72, 161.5], [1411.8, 55.5, 340]]),
    "header-wider-than-rows.csv": (METRES, "unstated", [[410.5, 25, 40], [622, 18, 65], [890.5, 12, 80]]),
    "hole-azimuth-beside-strike.csv": (RIGHT_HAND, "true", TWO_PLANES),
    "magnetic-and-true-azimuth.csv": ({}, "unstated", [[46.6, 35, 110]]),
    "merged-header.xlsx": ({}, "true", TWO_PLANES),
    "raw-and-corrected.csv": ({}, "true", TWO_PLANES[:1]),
    "strike-dip.csv": ({}, "unstated", TWO_PLANES),
    "strike-on-upper-header-line.csv": (RIGHT_HAND, "unstated", TWO_PLANES),
    "two-holes-bhid.csv": (FIRST_HOLE, "unstated", TWO_PLANES),
    "two-holes-drillhole-id.csv": (FIRST_HOLE, "unstated", TWO_PLANES),
    "two-holes-in-blocks.csv": (FIRST_HOLE, "unstated", TWO_PLANES),
}
IN_METRES = [[0, 0, 0], [310.5, 4.2, 77], [620, 12.8, 81.5]]
IN_FEET = [[0, 0, 0], [304.8, 4, 77], [609.6, 12, 81.5]]
PETREL = [[0, 0, 0], [300, 6, 41.3], [600, 14, 45.2]]
MINING = [[0, 25, 118], [40, 25.8, 119.5], [80, 26.9, 121], [120, 27.6, 122.2]]
# The answers, the north, and the stations.
SURVEYS = {
    "at-az-dip.csv": (METRES | {"down_is": "positive"}, None, [*MINING[:2], MINING[3]]),
    "collar-only.csv": ({}, None, MINING[:1]),
    "commented-trace.dev": ({}, "true", PETREL),
    "depth-with-datum.csv": ({}, None, IN_METRES),
    "empty-quotes-unit.las": ({}, None, IN_FEET),
    "footer-in-second-column.csv": ({}, None, IN_METRES),
    "header-wider-than-rows.csv": (METRES, None, [[0, 0, 0], [110, 0.6, 151], [220, 2.1, 98.5]]),
    "inclination-from-horizontal.csv": ({"down_is": "positive"}, None, [[m, 15, 212] for m in (0, 40, 80, 120)]),
    "names-swapped.csv": (
        {"columns": {"inclination": "AZIM", "azimuth": "INCL"}},
        None,
        [[0, 0, 0], [30, 0.4, 151], [60, 0.5, 72], [90, 0.9, 98.5], [120, 1.6, 104]],
    ),
    "negative-dip.csv": ({}, None, MINING),
    "ruled-header.txt": ({}, None, IN_METRES),
    "three-line-header.txt": ({}, None, IN_FEET),
    "two-norths.dev": (METRES, "true", PETREL),
    "two-word-names.txt": (METRES, None, IN_METRES),
    "usft.csv": ({}, None, IN_FEET),
    "utm-azimuth.csv": ({}, "grid", [MINING[0], MINING[3]]),
}


def read_answering(read, path, answers):
    """Read a file, checking that it asks for each answer in turn, and names it."""
    given = {}
    for keyword, value in answers.items():
        with pytest.raises(MissingInformationError) as asked:
            read(path, **given)
        assert keyword in asked.value.options and option(keyword, value) in str(asked.value)
        given[keyword] = value
    return read(path, **given)


@pytest.mark.parametrize("name", PICKS)
def test_pick_tables(file_cases, name):
    answers, kind, planes = PICKS[name]
    picks = read_answering(read_pick_table, file_cases / f"picks-{name}", answers).picks
    assert np.column_stack([picks.depth_m, *picks.angles(kind)]) == pytest.approx(np.array(planes))


@pytest.mark.parametrize("name", ["class-column-unknown.csv", "class-with-space.txt"])
def test_classes(file_cases, name):
    assert read_pick_table(file_cases / f"picks-{name}").picks.class_name.tolist() == ["bedding", "Open fracture"]


def test_both_pairs_under_a_merged_header(file_cases):
    picks = read_pick_table(file_cases / "picks-merged-header.xlsx").picks
    assert np.column_stack(picks.angles("apparent")).tolist() == [[52, 95], [70, 260]]


@pytest.mark.parametrize("name", SURVEYS)
def test_surveys(file_cases, name):
    answers, north, stations = SURVEYS[name]
    survey, notes = read_answering(read_survey, file_cases / f"survey-{name}", answers)
    read = np.column_stack([survey.depth_m, survey.inclination_deg, survey.azimuth_deg])
    assert read == pytest.approx(np.array(stations), abs=0.002)
    assert survey.north == north
    assert north is None or f"{north} north" in " ".join(notes)


def test_a_trace_of_coordinates_alone(file_cases):
    survey, _ = read_answering(read_survey, file_cases / "survey-coordinates-only.dev", METRES)
    inclination_deg, azimuth_deg = survey.at(np.array([60.0, 280, 320, 600]))
    assert inclination_deg == pytest.approx([0, 0, *[np.degrees(np.arcsin(50 / 300))] * 2], abs=0.01)
    assert azimuth_deg[2:] == pytest.approx([90, 90])


def test_no_file_is_left_out(file_cases):
    tested = {*(f"picks-{name}" for name in PICKS), *(f"survey-{name}" for name in [*SURVEYS, "coordinates-only.dev"])}
    assert {path.name for path in file_cases.iterdir() if path.name.startswith(("picks-", "survey-"))} == tested
