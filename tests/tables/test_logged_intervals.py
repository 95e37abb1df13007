import numpy as np
import pytest

import dipline
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables.logged_intervals import read_interval_table

ROCKS = [("lithology", 10, 12.5, "Fine sandstone"), ("lithology", 12.5, 20, "Shale")]
TOPS = [("top", 10, 10, "Top Chalk"), ("top", 12.5, 12.5, "Gault")]


@pytest.fixture
def read(tmp_path):
    def read(text, **keywords):
        (tmp_path / "table.csv").write_text(text)
        found = dipline.read_intervals(tmp_path / "table.csv", **keywords)
        return [(each.kind, each.top_m, each.bottom_m, each.text) for each in found]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "From (m),To (m),Lithology\n10,12.5,Fine sandstone\n12.5,20,Shale\n",
        "Hole log\n\nTOP;BASE;ROCK TYPE\nm;m;\n12,5;20;Shale\n\n10;12,5;Fine sandstone\n",
        "Description\tDepth from [m]\tDepth to [m]\nFine sandstone\t10\t12.5\nShale\t12.5\t20\n",
        "LOCA_ID,GEOL_TOP,GEOL_BASE,GEOL_DESC\n,m,m,\nBH1,10,12.5,Fine sandstone\nBH1,12.5,20,Shale\n",
        "top_m,lith\n10,Fine sandstone\n12.5,Shale\n20,\n",
        "From,To,Lith\n10 m,12.5 m,Fine sandstone\n12.5 m,20 m,Shale\n12.5 m,20 m,Shale\n",
    ],
)
def test_lithology_as_people_save_it(read, text):
    assert read(text) == ROCKS


@pytest.mark.parametrize(
    "text",
    [
        "Formation,MD (m)\nTop Chalk,10\nGault,12.5\n",
        "Well,Surface,TVD (m),MD (m)\nA1,Top Chalk,9,10\nA1,Gault,11,12.5\n",
        "Top,Depth (m)\nTop Chalk,10\nGault,12.5\n",
        "Formation,Top (m),Base (m)\nTop Chalk,10,11\nTop Chalk,11,12.5\nGault,12.5,30\n",
    ],
)
def test_tops_as_people_save_them(read, text):
    assert read(text) == TOPS


def test_one_table_can_give_all_three_kinds(read):
    text = "From ft,To ft,Lithology,Formation,Remarks\n100,125,Coal,Upper,\n125,150,Shale,Upper,=lost water\n"
    assert read(text) == [
        ("lithology", 30.48, 38.1, "Coal"),
        ("top", 30.48, 30.48, "Upper"),
        ("lithology", 38.1, 45.72, "Shale"),
        ("comment", 38.1, 45.72, "=lost water"),
    ]


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("From,To,Lithology\n10,12.5,Fine sandstone\n", {"depth_unit": "m"}, ROCKS[:1]),
        ("Hole,From m,To m,Rock\nB1,0,3,Clay\nB2,12.5,20,Shale\n", {"well": "B2"}, ROCKS[1:]),
        ("ID,From,To,Rock\n1,10,12.5,Fine sandstone\n2,12.5,20,Shale\n", {"depth_unit": "m"}, ROCKS),
        ("Name,MD (m)\nTop Chalk,10\nGault,12.5\n", {"columns": {"formation": "Name"}}, TOPS),
        (
            "Depth (m),Description\n10,Casing shoe\n",
            {"columns": {"note": "Description"}},
            [("comment", 10, 10, "Casing shoe")],
        ),
    ],
)
def test_what_a_table_leaves_open_is_a_question_that_an_option_answers(read, text, answer, expected):
    with pytest.raises(MissingInformationError) as question:
        read(text)
    assert set(answer) <= set(question.value.options)
    assert read(text, **answer) == expected


def test_bad_rows_are_named(read, tmp_path):
    with pytest.raises(DiplineError, match=r"line 3.*above its top"):
        read("From m,To m,Rock\n1,2,Clay\n5,3,Sand\n")
    (tmp_path / "odd.csv").write_text("From m,To m,Rock,Colour\n1,4,Clay,#AA8800\n3,5,Sand,grey\n,7,Silt,\n")
    table = read_interval_table(tmp_path / "odd.csv")
    assert [each.colour for each in table.intervals] == ["#aa8800", ""]
    assert table.notes == (
        "Skipped 1 row with no depth (line 4).",
        "Some lithology overlaps the row above it (line 3).",
    )


def test_random_logs_come_back_whatever_their_separator_unit_and_order(read):
    random = np.random.default_rng(3)
    for _ in range(30):
        separator, mark = [(",", "."), (";", ","), ("\t", "."), ("\t", ",")][random.integers(4)]
        unit, size_m = [("m", 1.0), ("ft", 0.3048)][random.integers(2)]
        depths = np.cumsum(random.integers(1, 90_000, 6)) / 100
        rocks = random.choice(["Coal", "Silty clay", "Sand 2", "Top soil"], 5).tolist()
        cells = [f"{depth:.2f}".replace(".", mark) for depth in depths]
        columns = [[f"Depth from ({unit})", *cells[:-1]], [f"Depth to ({unit})", *cells[1:]], ["Rock type", *rocks]]
        rows = zip(*(columns[at] for at in random.permutation(3)), strict=True)
        _, top_m, bottom_m, texts = zip(*read("\n".join(map(separator.join, rows))), strict=True)
        assert list(texts) == rocks
        np.testing.assert_allclose([top_m, bottom_m], size_m * np.array([depths[:-1], depths[1:]]), atol=1e-6)
