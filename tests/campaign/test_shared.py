"""What a campaign shares, how it reaches a hole, and the list of holes."""

import os
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

import dipline
from dipline.campaign import summaries
from dipline.campaign.differences import differences
from dipline.campaign.holes import summarise_hole
from dipline.campaign.saving import apply_shared
from dipline.campaign.shared import SharedSettings, shared_from
from dipline.errors import DiplineError
from dipline.formats.attribute_lists import geotechnical_lists
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions
from dipline.layout.files import shipped_template
from dipline.picks import Origin, Status
from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.groupings import FractureSet
from dipline.project import ProjectFile, create_project, read_project
from dipline.scoring import Tolerance, sign
from dipline.session.document import Document
from dipline.structure.pooled.norths import NorthChoice
from dipline.well import Interpretation, PixelPicks, Project, ReviewRecord, Run, WellImage
from dipline.well.classes import with_name
from dipline.well_header import WellHeader

SIGNED = sign("Åsa", Tolerance(0.05, 3, 15), 0.01, 'a "note"\non two lines', scores_seen=False)
VEIN = PickClass("vein", "fracture", "#123456", "7")
SHARED = SharedSettings(
    (*(with_name(each, "shear") if each.name == "fault" else each for each in STANDARD_CLASSES), VEIN),
    (AttributeList("roughness", (AttributeValue("Sm", "smooth"),)),),
    (FractureSet("J1", "#e69f00", 80, 40, 25),),
    shipped_template("geotechnical"),
    WellHeader(client="Quarries", grid="EPSG:27700", logo_png="iVBORw0KGgo="),
    agreement=SIGNED,
)


@pytest.fixture
def campaign(tmp_path, monkeypatch):
    monkeypatch.setenv("DIPLINE_HOME", str(tmp_path / "home"))
    (tmp_path / "campaign").mkdir()
    return dipline.open_campaign(tmp_path / "campaign")


def hole(campaign, name, reviewed_to_m=4, record=None, **parts):
    """10 m with picks of a fault and of the hole's own class at 1 and 2 m, and proposals at 6 and 7 m."""
    frame = LogGeometry(0.0, 0.01, 1001, Hole(0.1), Orientation("north", "true", vertical=True))
    image = WellImage(0, "ATV", "f" * 32, LogOptions(image="ATV"), frame)
    columns = {"id": [1, 2], "row": [100, 200], "class_name": ["fault", "dyke"], "group": ["fracture", ""]}
    proposed = {"id": [3, 4], "row": [600, 700], "confidence": [0.9, 0.2]}
    proposed |= {"status": Status.PROPOSED, "origin": Origin.PREDICTED}
    run = Run(
        0, 0, "bright", "m 1", "0", 0.5, rows=np.array([[0.0, 800]]), predictions=PixelPicks.from_columns(2, proposed)
    )
    own = {
        "header": WellHeader(name, easting_m=1, northing_m=2, elevation_m=3, grid="mine grid"),
        "classes": (*STANDARD_CLASSES, PickClass("dyke", "", "#654321", "7")),
        "attribute_lists": (AttributeList("Roughness", (AttributeValue("Ro", "rough"),)),),
        "reviewed": {0: np.array([[0.0, 100 * reviewed_to_m]])},
    }
    interpretation = Interpretation((image,), picks=PixelPicks.from_columns(2, columns), **own | parts)
    path = campaign.folder / f"{name}.dipline"
    create_project(path, Project(interpretation, record or ReviewRecord(), (run,) if reviewed_to_m < 10 else ()))
    return path


@pytest.mark.parametrize(("inclination_deg", "expected"), [(5, []), (30, ["no true dips"])])
def test_the_list_names_an_inclined_hole_that_lacks_its_north_rule(campaign, inclination_deg, expected):
    orientation = Orientation("north", "true", survey=Survey.straight(inclination_deg, 40))
    frame = LogGeometry(0.0, 0.01, 1001, Hole(0.1), orientation)
    image = WellImage(0, "ATV", "f" * 32, LogOptions(image="ATV"), frame)
    project = Project(Interpretation((image,), WellHeader("A", easting_m=1, northing_m=2, elevation_m=3)))
    summary = summarise_hole(campaign.folder / "A.dipline", project, SharedSettings())
    assert [each.kind for each in summary.attention] == expected


def test_the_file_gives_back_all_that_is_shared(campaign, tmp_path):
    (tmp_path / "tuned.onnx").write_bytes(b"weights")
    shared = replace(SHARED, attribute_lists=geotechnical_lists(), model=tmp_path / "tuned.onnx")
    campaign.set_shared(shared)
    assert campaign.shared == replace(shared, model=campaign.folder / "tuned.onnx")
    assert campaign.shared.model.read_bytes() == b"weights"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("depth_m = 0.05", "depth_m = 0.5", "changed after signing"),
        ("client =", "cleint =", "cleint"),
        ("cone_deg = 25", "cone_deg = nan", "cone_deg"),
        ("format = 1", "format = 2", "newer Dipline"),
        ("format = 1", "model = '//server/share/m.onnx'", "must lie in the campaign's folder"),
        ("campaign-logo.png", "../private.png", "must lie in the campaign's folder"),
        ("format = 1", "format", "line 2"),
    ],
)
def test_a_faulty_file_is_refused_and_the_holes_are_still_listed(campaign, old, new, message):
    hole(campaign, "BH1")
    campaign.set_shared(SHARED)
    file = campaign.folder / "campaign.toml"
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(DiplineError, match=message):
        _ = campaign.shared
    assert [each.name for each in campaign.holes()] == ["BH1"]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")
def test_a_link_in_the_folder_leads_neither_a_read_nor_a_write_outside_it(campaign, tmp_path_factory):
    campaign.set_shared(SHARED)
    logo, private = campaign.folder / "campaign-logo.png", tmp_path_factory.mktemp("home") / "private.png"
    content = logo.read_bytes() + b"private"
    private.write_bytes(content)
    logo.unlink()
    logo.symlink_to(private)
    for attempt in (lambda: campaign.shared, lambda: campaign.set_shared(SHARED)):
        with pytest.raises(DiplineError, match="be no link"):
            attempt()
    assert private.read_bytes() == content


def test_applying_is_one_step_that_loses_nothing_and_can_be_undone(campaign):
    path = hole(campaign, "BH1")
    before = read_project(path).interpretation
    campaign.set_shared(SHARED)
    assert "It lacks the class 'vein'." in [each.text for each in campaign.holes()[0].differences]
    assert read_project(path).interpretation.classes == before.classes

    assert apply_shared(path, campaign.shared)
    project = read_project(path, with_history=True)
    after = project.interpretation
    assert len(project.history) == 1
    assert after.picks.class_name.tolist() == ["shear", "dyke"]
    assert [(each.name, each.key) for each in after.classes[-2:]] == [("vein", "7"), ("dyke", "")]
    assert [value.code for value in after.attribute_lists[0].values] == ["Sm", "Ro"]
    assert (after.header.client, after.header.grid, after.sets) == ("Quarries", "mine grid", SHARED.sets)
    assert shared_from(project).agreement == SIGNED
    assert not any(each.applies for each in differences(campaign.shared, project))
    assert not apply_shared(path, campaign.shared)

    with closing(Document(ProjectFile(path))) as document:
        document.undo()
    undone = read_project(path).interpretation
    assert undone.picks.class_name.tolist() == ["fault", "dyke"]
    for part in ("classes", "attribute_lists", "sets", "layout", "header"):
        assert getattr(undone, part) == getattr(before, part)


@pytest.mark.parametrize(
    ("settings", "differs"), [({"dynamic": True, "contrast": [0, 1]}, False), ({"image": "B"}, True)]
)
def test_a_display_style_is_no_difference_in_layout(campaign, settings, differs):
    tracks = [
        replace(track, settings={**track.settings, **settings}) if track.kind == "image" else track
        for track in SHARED.layout.tracks
    ]
    project = read_project(hole(campaign, "BH1", layout=replace(SHARED.layout, tracks=tuple(tracks))))
    assert bool(differences(SharedSettings(layout=SHARED.layout), project)) == differs


def test_a_project_that_is_open_is_not_changed(campaign):
    path = hole(campaign, "BH1")
    before = path.read_bytes()
    with closing(ProjectFile(path)), pytest.raises(DiplineError, match="open in another"):
        apply_shared(path, SHARED)
    assert path.read_bytes() == before


def test_two_classes_are_not_merged_by_a_shared_name(campaign):
    classes = (*STANDARD_CLASSES, PickClass("dyke", "", "#654321"), PickClass("Shear", "", "#000000"))
    path = hole(campaign, "BH1", classes=classes)
    change = apply_shared(path, SHARED, ["classes"])
    assert not change
    assert "clash" in change.differences[-1].text


@pytest.mark.parametrize(
    ("record", "is_taken"),
    [
        (ReviewRecord(agreement=SIGNED.to_text()), True),
        (ReviewRecord(agreement=sign("Bo", Tolerance(0.03, 2), 0.01, scores_seen=False).to_text()), False),
        (ReviewRecord(agreement="tampered"), False),
        (ReviewRecord(scores_seen=True), False),
    ],
)
def test_a_signature_is_only_ever_added_to(campaign, record, is_taken):
    amended = SIGNED.amend("Åsa", Tolerance(0.1, 3, 15), 0.01, "rough hole")
    path = hole(campaign, "BH1", record=record)
    apply_shared(path, SharedSettings(agreement=amended))
    assert read_project(path).record.agreement == (amended.to_text() if is_taken else record.agreement)


def test_the_list_counts_each_holes_work_and_goes_round_to_the_next(campaign):
    paths = [
        hole(campaign, "BH2"),
        hole(campaign, "BH10", reviewed_to_m=10),
        hole(campaign, "copy", header=WellHeader("bh2")),
    ]
    (campaign.folder / "torn.dipline").write_bytes(paths[0].read_bytes()[:5000])
    before = {path: path.read_bytes() for path in campaign.folder.iterdir()}
    first, finished, copy, torn = campaign.holes()
    assert (first.logged_m, first.reviewed_m, first.picks, first.waiting, first.model_share) == (10, 4, 2, 1, 0.8)
    assert [each.kind for each in copy.attention] == ["duplicate name", "missing log", "no collar"]
    assert (finished.has_work, torn.attention[0].kind) == (False, "damaged project")
    assert [campaign.next_with_work(path).path for path in paths] == [paths[2], paths[2], paths[0]]
    with pytest.raises(DiplineError, match="damaged"):
        campaign.wells()
    wells = campaign.wells_by_path(on_problem=lambda *_: None)
    assert [well.name for well in wells.values()] == ["BH2 (BH2.dipline)", "BH10", "bh2 (copy.dipline)"]
    assert {path: path.read_bytes() for path in campaign.folder.iterdir()} == before


def test_what_is_kept_of_a_hole_is_never_stale(campaign, monkeypatch):
    path = hole(campaign, "BH1", record=ReviewRecord(paths={"f" * 32: ["BH1.png"]}))
    first, _ = campaign.holes(), campaign.wells()
    with monkeypatch.context() as patch:
        patch.setattr(summaries, "read_project", None)
        assert campaign.holes() == first
    (campaign.folder / "BH1.png").touch()
    assert campaign.holes()[0].attention == ()
    campaign.set_shared(SHARED)
    assert campaign.holes()[0].attention[0].kind == "differs"
    monkeypatch.setattr("dipline.project.store.file_stamp", lambda path: "a clock that stands still")
    campaign.holes(), campaign.wells()
    with closing(Document(ProjectFile(path))) as document:
        document.do(document.project.interpretation.changing("Review", reviewed={0: np.array([[0.0, 500]])}))
    assert campaign.holes()[0].reviewed_m == 5
    assert campaign.wells()[0].reviewed_m.tolist() == [[0, 5]]


@pytest.mark.parametrize(("north", "is_told"), [("true", False), ("magnetic", True)])
def test_a_hole_is_told_when_the_sets_count_from_another_north(campaign, north, is_told):
    hole(campaign, "BH1", sets=SHARED.sets)
    shared = SharedSettings(sets=SHARED.sets, north=NorthChoice(north))
    found = differences(shared, read_project(campaign.folder / "BH1.dipline"))
    assert any("not turned" in each.text for each in found) == is_told
