import zipfile

import numpy as np
import openpyxl
import pytest

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import read_pick_table, read_picks, read_table
from dipline.picks import Status

CLEAN = "Depth,Dip,Azimuth,Class\nm,deg,deg,\n1234.5,30.25,120,Open fracture\n1240.125,12,5.5,bedding\n"
PLANES = [[1234.5, 30.25, 120], [1240.125, 12, 5.5]]
BODY = CLEAN.split("\n", 2)[2]
HEAD = "depth_m,dip,azimuth\n"


def planes(picks, which="unstated"):
    return np.column_stack([picks.depth_m, *picks.angles(which)]).tolist()


SAVED_OTHERWISE = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace("Open fracture", '"Open fracture"').replace(",", "   "),
    "spaces and units in names": "Depth (m) Dip (deg) Azimuth Class\n"
    + BODY.replace("Open fracture", '"Open fracture"').replace(",", " "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1234.5,30.25", '"1234,5","30,25"').replace(
        "1240.125,12,5.5", '"1240,125",12,"5,5"'
    ),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"').replace("1240.125", "1 240.125"),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Dips of well A-1, run 2\nDepth,1200,1300\n\n" + CLEAN,
    "long title": "Picked in the field; not final\n" * 30 + CLEAN,
    "comments": '# by "me", 2024\n' + CLEAN + "# end\n",
    "commented header": "# " + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "footer": CLEAN + "\nExported on Monday\n\x1a",
    "joined files": CLEAN + "\ufeff" + CLEAN,
    "upper case": "DEPTH,DIP,AZIMUTH,CLASS\nMETRES,DEGREES,DEGREES,\n" + BODY.replace("bedding", "BEDDING"),
    "units in names": "MD [m],Dip (°),Dip Direction deg,Type\n" + BODY,
    "datum in the unit": "Depth (mMD),Dip,Dip_Azi,Category\n" + BODY,
    "units in cells": "Depth,Dip,Azimuth,Class\n1234.5 m,30.25°,120°,Open fracture\n1240.125 m,12°,5.5°,bedding\n",
    "hole azimuth beside": "Depth (m),HAZI,Dip,Azimuth,Class\n"
    + BODY.replace(",30", ",1,30").replace(",12,", ",1,12,"),
}


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_a_table_saved_another_way_gives_the_same_picks(saved, form):
    picks = read_picks(saved(SAVED_OTHERWISE[form]))
    assert planes(picks) == PLANES
    assert picks.class_name.tolist() == ["Open fracture", "bedding"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_encodings(saved, encoding):
    picks = read_picks(saved("Depth (m),Dip (°),Azimuth (°),Class\n1,2,3,Fracture cimentée\n", encoding=encoding))
    assert picks.class_name.tolist() == ["Fracture cimentée"]


def test_a_workbook_with_a_cover_sheet_and_a_second_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Well A-1"])
    for title in ("Beds", "Fractures"):
        sheet = book.create_sheet(title)
        for row in [["Picks"], [], ["Depth (m)", "Dip", "Azimuth"], *PLANES]:
            sheet.append(row)
    book.save(tmp_path / "picks.xlsx")
    table = read_pick_table(tmp_path / "picks.xlsx")
    assert planes(table.picks) == PLANES and "'Fractures'" in table.notes[0]
    assert read_table(tmp_path / "picks.xlsx").lines == [4, 5]


def test_a_las_dip_table_with_a_null_of_its_own(saved):
    curves = "MD.F :\nDPTR.DEG :\nDPAZ.DEG :\nADIP.DEG :\nAAZI.DEG :\nDIPT. :\n"
    rows = "100,10,20,30,40,Bed boundary\n200,11,21,-1,-1.0,Fault\n"
    text = f"~V\nVERS. 3.0 :\nDLM. COMMA :\n~W\nNULL. -1 :\n~Dip_Definition\n{curves}~Dip_Data | Dip_Definition\n{rows}"
    picks = read_picks(saved(text, "dips.las"))
    assert planes(picks, "true") == [[30.48, 10, 20], [60.96, 11, 21]]
    assert picks.apparent_azimuth_deg == pytest.approx([40, np.nan], nan_ok=True)
    assert picks.group.tolist() == ["bedding", "fracture"]


@pytest.mark.parametrize(
    ("names", "apparent", "true"),
    [
        ("True Dip,True Azimuth,Apparent Dip,Apparent Azimuth", [3, 4], [1, 2]),
        ("DIP,AZIMUTH,DIP_APP,AZIM_APP", [3, 4], [1, 2]),
        ("Azimuth,Dip_TRU,FMI_DYN_Azimuth,FMI_DYN_Dip_APP", [4, 3], [2, 1]),
        ("Dip (true),Azimuth,x,y", None, [1, 2]),
        ("Apparent dip,Azimuth,x,y", [1, 2], None),
        ("Dip,Azimuth,True Dip,True Dip Azimuth", None, [3, 4]),
    ],
)
def test_true_and_apparent_columns_are_told_apart(saved, names, apparent, true):
    picks = read_picks(saved(f"depth_m,{names}\n9,1,2,3,4\n"))
    for which, expected in {"apparent": apparent, "true": true, "unstated": None}.items():
        assert planes(picks, which)[0][1:] == pytest.approx(expected or [np.nan] * 2, nan_ok=True)


@pytest.mark.parametrize(
    "names",
    [
        "TVD (m),Dip,Azimuth,x",
        "depth_m,Dip,Azimuth,Dip",
        "depth_m,FMI_Dip_APP,Azimuth,x",
        "depth_m,True dip,Apparent azimuth,x",
        "depth_m,A_Dip_APP,A_Azimuth,B_Dip_APP",
        "5,6,7,8",
    ],
)
def test_columns_that_are_not_clear_are_a_question(saved, names):
    with pytest.raises(MissingInformationError) as asked:
        read_picks(saved(f"{names}\n1,2,3,4\n"))
    assert asked.value.options == ("columns",)


def test_columns_can_be_named(saved):
    path = saved("Profondeur;Pendage;Dip;Azimuth\nft;°;;°\n100;20;x;30\n")
    picks = read_picks(path, columns={"depth": "Profondeur", "dip": "Pendage"}, angles="apparent")
    assert planes(picks, "apparent") == [[30.48, 20, 30]]
    with pytest.raises(MissingInformationError, match="no column 'Tiefe'"):
        read_picks(path, columns={"depth": "Tiefe"})


@pytest.mark.parametrize("head", ["Depth,Dip,Azimuth\n", "Depth,Dip,Azimuth\nyd,deg,deg\n", HEAD + "ft,deg,deg\n"])
def test_a_depth_unit_that_is_missing_unknown_or_contradicted_is_a_question(saved, head):
    path = saved(head + "100,2,3\n")
    with pytest.raises(MissingInformationError, match="depth_unit='m'") as asked:
        read_picks(path)
    assert asked.value.options == ("depth_unit",)
    assert read_picks(path, depth_unit="ft").depth_m.tolist() == [30.48]


def test_units_in_the_table_are_used(saved):
    picks = read_picks(
        saved("Depth (0.1 in),Dip (rad),Azimuth (rad),Aperture (in)\n1000,1.5708,3.14159,1\n"), depth_unit="m"
    )
    assert [*planes(picks)[0], picks.aperture_mm[0]] == pytest.approx([2.54, 90, 180, 25.4], abs=1e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "1,2,3\n4,5,6o\n", "line 3: '6o' under 'azimuth'"),
        (HEAD + "1,120,30\n", "line 2: '120' under 'dip' is not between 0 and 90"),
        (HEAD + "1,-20,30\n", "line 2: '-20'"),
        (HEAD + "1,5,20,30\n", "line 2: 4 cells under 3"),
        (HEAD + "1e999,5,20\n", "not a number"),
        (HEAD + '"1,234",20,30\n', "thousands or a decimal"),
        (HEAD + '1.234,"20,5",30\n', "thousands or a decimal"),
        (HEAD + '1,2,"3\n4,5,6\n', "line 2: a quotation mark"),
        (HEAD + "1,2,3\nazimuth,dip,depth_m\n4,5,6\n", "line 3"),
        (HEAD + "m,mil,mil\n1,2,3\n", "must be in degrees"),
        ("depth_m dip azimuth class\n1 3 bedding\n", "line 2: 3 cells under 4"),
        ("depth_m,dip,azimuth,arcs\n1,2,3,10-20-30\n", "not a list of arcs"),
        ("depth_m,dip,azimuth,status\n1,2,3,accepted\n4,5,6,rejcted\n", "line 3: 'rejcted'"),
        ("well,depth_m,dip,azimuth\nA,1,2,3\nB,4,5,6\n", "mixes wells"),
        ("Depth Type Dip Azimuth\nm rad rad\n1 bed 1 1\n", "line 2: it is not clear"),
        ("", "empty"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_by_line(saved, text, message):
    with pytest.raises(DiplineError, match=message):
        read_picks(saved(text))


def test_a_row_that_ends_early_is_named(saved):
    table = read_pick_table(saved(CLEAN + "1250,10,2"))
    assert len(table.picks) == 3 and "line 5" in table.notes[0]


def test_a_header_alone_is_no_picks(saved):
    assert len(read_picks(saved("Depth,Dip,Azimuth\n"))) == 0


def test_repeats_are_dropped_but_planes_at_one_depth_are_kept(saved):
    table = read_pick_table(saved(HEAD + "1,2,3\n1,50,3\n1,2,3\n"))
    assert planes(table.picks) == [[1, 2, 3], [1, 50, 3]] and table.notes == ("Dropped 1 repeated row.",)
    assert len(read_picks(saved("depth_m,dip,azimuth,InfoArray\n1,2,3,0\n1,2,3,7\n"))) == 1


def test_rows_that_are_not_planes_are_skipped_and_counted(saved):
    rows = "1,0,120,Breakout\n2,-999.25,30,Fracture\n3,0, ,Bedding\n,10,20,Bedding\n5,-999.2519985,,\n6,90,45,Induced\n"
    table = read_pick_table(saved("depth_m,dip,azimuth,class\n" + rows))
    assert planes(table.picks) == [[3, 0, 0]]
    assert [(mark.kind, mark.azimuth_deg) for mark in table.marks] == [("breakout", 120), ("induced fracture", 45)]
    assert [note[note.index("(") :] for note in table.notes] == ["(lines 2, 7).", "(lines 3, 6).", "(line 5)."]


def test_a_partial_pick_takes_the_depth_of_its_plane(saved):
    wellcad = (
        "Feature Depth,Depth,Azimuth,Dip,Visible Azimuth Ranges\n"
        "m,m,deg,deg,deg\n9.8,10,1,2,350.00-20.00-99.00-120.50\n"
    )
    geolog = (
        "DEPTH,AZIMUTH,AZI_END,AZI_START,DEPTH_PLANE,DIP\nFEET,,,,FEET,\n"
        "98,1,20,350,100,2\n50,1,-999.25,-999.25,-999.25,2\n"
    )
    first, second = read_picks(saved(wellcad)), read_picks(saved(geolog))
    assert first.depth_m.tolist() == [10] and first.arcs.tolist() == [((350, 20), (99, 120.5))]
    assert second.depth_m.tolist() == [30.48, 15.24] and second.arcs.tolist() == [((350, 20),), ()]


def test_statuses_and_confidence(saved):
    picks = read_picks(saved("depth_m,dip,azimuth,Status,Confidence\n1,2,3,REJECTED,85%\n2,2,3,,0.5\n"))
    assert picks.status.tolist() == [Status.REJECTED, Status.MANUAL]
    assert picks.confidence == pytest.approx([0.85, 0.5])


def test_columns_that_mean_something_else_are_left_out_with_a_note(saved):
    table = read_pick_table(
        saved("depth_m,dip,azimuth,status,quality,aperture,group,class\n1,2,3,open,A,4,Set 1,Vein\n")
    )
    assert len(table.notes) == 3 and table.picks.group.tolist() == ["fracture"]
    assert np.isnan([table.picks.quality, table.picks.aperture_mm]).all()


def test_an_open_document_spreadsheet(tmp_path):
    def cell(value):
        kind = (
            'office:value-type="string"'
            if isinstance(value, str)
            else f'office:value-type="float" office:value="{value}"'
        )
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    rows = [["Depth (m)", "Dip", "Azimuth"], *PLANES]
    sheet = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    body = f'<office:body><office:spreadsheet><table:table table:name="A">{sheet}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(tmp_path / "picks.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{body}</office:body></office:document-content>")
    assert planes(read_picks(tmp_path / "picks.ods")) == PLANES
