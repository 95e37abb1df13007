"""Attributes, attribute lists, crushed zones and intervals, through edits, undo and the project's file."""

from dataclasses import replace

import numpy as np
import pytest
from session.making import GEOMETRY, at, new_session, open_session, run_model, set_frame, trace, well_image

import dipline
from dipline.cli import main
from dipline.errors import DiplineError
from dipline.formats.attribute_lists import (
    check_attribute_lists,
    geotechnical_lists,
    is_pick_column,
    read_attribute_lists,
    write_attribute_lists,
)
from dipline.geometry import intervals
from dipline.picks import LoggedInterval, Origin, Picks, Status
from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.session.describing import Describer
from dipline.session.drawing import WallPoint, copy_of_nearest_plane
from dipline.session.list_draft import ListsDraft
from dipline.session.review import Review
from dipline.session.typed_values import set_typed
from dipline.well.attribute_lists import add_attribute_lists, set_attribute_lists
from dipline.well.interval_edits import set_crushed
from dipline.well.logged_intervals import change_intervals, type_interval

DESCRIBED = ("infill", "Cy"), ("roughness", "Sm")
NONE = intervals.union()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "well.dipline"


@pytest.fixture
def session(path):
    """Three proposed fractures with a bed among them. The first has been described."""
    session = new_session(path)
    classes = ["dark fracture", "bedding", "dark fracture", "dark fracture"]
    groups = ["fracture", "bedding", "fracture", "fracture"]
    run_model(session, [101, 102, 103, 104], class_name=classes, group=groups)
    session.do(add_attribute_lists(session.interpretation, geotechnical_lists()))
    Review(session).describe(at(session, 101), dict(DESCRIBED))
    yield session
    session.document.close()


def reopened(session):
    session.document.close()
    return open_session(session.document.path)


def listed(name, *codes):
    return AttributeList(name, tuple(map(AttributeValue, codes)))


def test_describing_a_proposal_accepts_it_as_it_is(session):
    pick = session.rows[0]
    assert (pick.status, pick.origin, pick.attributes) == (Status.ACCEPTED, Origin.ACCEPTED_SINGLY, DESCRIBED)
    Review(session).describe(at(session, 103), {"infill": ""})
    assert at(session, 103)[0].status == Status.PROPOSED
    session.undo()
    assert (session.rows[0].status, session.rows[0].attributes) == (Status.PROPOSED, ())


def test_attributes_survive_every_edit_and_the_file(session):
    review = Review(session)
    session.select(session.rows.id[:1])
    images = (*session.interpretation.images, well_image(replace(GEOMETRY, step_m=0.01), 1, "UBI"))
    edits = [
        lambda: review.nudge(depth_m=0.01, dip_deg=2),
        lambda: review.reclassify(session.pick_class("bright fracture")),
        lambda: set_typed(review, session.selection, "apparent_dip_deg", "40"),
        lambda: set_typed(review, session.selection, "aperture_mm", "3"),
        lambda: review.set_arcs(session.selection, ((10.0, 200.0),)),
        lambda: review.judge("reject", session.selection),
        lambda: review.judge("accept", session.selection),
        lambda: set_frame(session, replace(GEOMETRY, top_m=100.2)),
        lambda: session.do(session.interpretation.changing("Add an image", images=images)),
        lambda: (session.work_on(1), review.reshape(session.selection, trace(101.5)[None])),
    ]
    for edit in edits:
        edit()
        assert session.selection[0].attributes == DESCRIBED
    assert session.selection[0].image == "UBI"
    review.add_pick(copy_of_nearest_plane(session, session.image, WallPoint(0, 101.6)), session.image)
    again = reopened(session)
    assert again.placed.interpreted.attributes.tolist() == [DESCRIBED, ()]  # nobody has looked at the copy
    for _ in range(len(edits) + 1):
        again.undo()
    assert again.placed.interpreted.attributes.tolist() == [DESCRIBED]
    again.document.close()


def test_a_reference_keeps_its_attributes_and_adopting_it_fits_them_to_the_lists(session):
    table = Picks.of([106, 107], apparent_dip_deg=30, apparent_azimuth_deg=90, class_name="fault")
    table = table.with_attribute("Roughness", ["slickensided", "VR"]).with_attribute("seepage", ["", "wet"])
    session.add_reference("old.csv", table)
    again = reopened(session)
    assert again.reference.picks.attributes.tolist() == table.attributes.tolist()
    Review(again).adopt_reference(105, 108)
    adopted = at(again, 106, 107)
    assert adopted.attributes.tolist() == [(("roughness", "Sl"),), (("roughness", "VR"), ("seepage", "wet"))]
    lists = again.interpretation.attribute_lists
    assert (lists[0].values[-1].code, lists[-1]) == ("VR", listed("seepage", "wet"))
    again.undo()
    assert again.interpretation.attribute_lists == geotechnical_lists()
    again.document.close()


def test_picks_follow_renamed_lists_and_codes_even_when_two_codes_swap(session):
    Review(session).describe(at(session, 103), {"roughness": "Ro"})
    draft = ListsDraft(session.interpretation)
    roughness = draft.lists[0]
    roughness.name, roughness.values[0].code, roughness.values[1].code = "texture", "Sm", "Ro"
    draft.lists.reverse()
    assert not draft.lost()
    session.do(draft.edit())
    assert session.rows.attribute("texture").tolist() == ["Ro", "", "Sm", ""]
    assert session.rows[0].status == Status.ACCEPTED
    session.undo()
    assert session.rows[0].attributes == DESCRIBED


def test_a_value_that_picks_hold_is_never_lost_unasked(session):
    with pytest.raises(DiplineError, match=r"infill Cy \(1 pick\)"):
        set_attribute_lists(session.interpretation, geotechnical_lists()[:1])
    session.do(add_attribute_lists(session.interpretation, [listed("Infill", "Gy"), listed("roughness", "SM")]))
    assert session.rows[0].attributes == (("Infill", "Cy"), ("roughness", "SM"))
    assert [value.code for value in session.interpretation.attribute_lists[2].values] == ["Gy", "Cy"]


@pytest.mark.parametrize("name", ["class", "Depth (ft)", "aperture", "Beta", "SET", "Comment", "tvd_m", "status", "?"])
def test_a_list_cannot_have_the_name_of_a_column(name):
    with pytest.raises(DiplineError, match="name"):
        check_attribute_lists([listed(name, "a")])


def test_no_column_of_an_export_can_name_a_list_and_its_attributes_are_adopted(session, path, tmp_path):
    assert session.document.autosave.wait()
    assert main(["export", str(path), "-o", str(tmp_path / "picks.csv")]) == 0
    titles = (tmp_path / "picks.csv").read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    assert [title for title in titles if not is_pick_column(title)] == [each.name for each in geotechnical_lists()]
    other = new_session(tmp_path / "other.dipline")
    other.add_reference("picks.csv", dipline.read_picks(tmp_path / "picks.csv"))
    Review(other).adopt_reference(100, 102)
    assert other.rows.attributes.tolist() == [DESCRIBED]
    other.document.close()


def test_lists_come_back_from_their_file(tmp_path):
    odd = AttributeList('Füllung "[list]"', (AttributeValue("=1.5", "a = b # c"), AttributeValue("2")), "DISC_APP")
    write_attribute_lists(tmp_path / "lists.toml", (odd, *geotechnical_lists()))
    assert read_attribute_lists(tmp_path / "lists.toml") == (odd, *geotechnical_lists())
    for text in ("", "[[list]]\nname = 3", "[[list]]\nname = 'a'\n[list.values]\nx = ''\nX = ''", "= ="):
        (tmp_path / "bad.toml").write_text(text)
        with pytest.raises(DiplineError, match=r"bad\.toml"):
            read_attribute_lists(tmp_path / "bad.toml")


def test_same_as_the_last_keeps_what_was_just_chosen_and_beds_are_passed_over(session):
    describer = Describer(Review(session))
    session.listeners.append(lambda _: describer.follow())
    assert describer.step(1, 100.0) and session.selection.depth_m[0] == 103
    describer.give(0, "Ro")
    assert describer.repeat_last()
    assert session.selection[0].attributes == (("infill", "Cy"), ("roughness", "Ro"))
    assert describer.step(1, 100.0) and describer.line == 0
    session.undo()
    assert (session.selection.depth_m[0], describer.line) == (103, 1)


def test_a_crushed_zone_follows_its_image_and_can_be_cleared(session):
    def change(added_m, removed_m=NONE):
        session.do(set_crushed(session.document.project, session.image, intervals.union(added_m), removed_m))

    change([105.123, 105.456])
    set_frame(session, replace(GEOMETRY, top_m=102.0))
    assert session.placed.crushed_m.tolist() == [[107.123, 107.456]]
    change([107.2, 107.5], session.placed.crushed_m)
    assert session.placed.crushed_m.tolist() == [[107.2, 107.5]]
    change(NONE, session.placed.crushed_m)
    assert not len(session.placed.crushed_m)
    with pytest.raises(DiplineError, match="outside"):
        change([300, 301])
    again = reopened(session)
    again.undo()
    assert again.placed.crushed_m.tolist() == [[107.2, 107.5]]
    again.document.close()


def test_new_lithology_cuts_back_the_old_and_nothing_is_added_twice(session):
    first = [LoggedInterval("lithology", 100, 110, "shale"), LoggedInterval("comment", 100, 110, "wet")]
    for added in (first, first, [LoggedInterval("lithology", 102, 103, "coal")]):
        session.do(change_intervals(session.interpretation, added))
    found = [(each.top_m, each.bottom_m, each.text) for each in session.interpretation.intervals]
    assert found == [(100, 102, "shale"), (100, 110, "wet"), (102, 103, "coal"), (103, 110, "shale")]
    for bad in (("top", 1, 2, "A"), ("lithology", 2, 2, "A"), ("comment", 2, 1, "A"), ("top", np.nan, np.nan, "A")):
        with pytest.raises(DiplineError):
            change_intervals(session.interpretation, [LoggedInterval(*bad)])


def test_typed_lithology_of_one_text_shares_one_colour(session):
    for top_m, text, colour in ((1, "coal", ""), (2, "coal", "#222222"), (3, "sand", ""), (4, "coal", "")):
        session.do(type_interval(session.interpretation, LoggedInterval("lithology", top_m, top_m + 1, text, colour)))
    assert [each.colour for each in session.interpretation.intervals] == ["#222222", "#222222", "", "#222222"]


def test_the_command_and_python_log_as_one_step_of_undo(session, path, tmp_path, capsys):
    session.document.close()
    table = tmp_path / "lith.csv"
    table.write_text("Hole,From,To,Lithology\nA1,330,340,Coal\nB2,0,9,Clay\n")
    command = ["describe", str(path), "--intervals", str(table), "--crushed", "101m", "101.25m", "--well", "A1"]
    assert main(command) == 2 and "--depth-unit ft" in capsys.readouterr().err
    assert main([*command, "--depth-unit", "ft"]) == 0
    assert "100.584   103.632 m  lithology    Coal" in capsys.readouterr().out

    project = dipline.open_project(path)
    assert (project.intervals[0].text, project.crushed_m.tolist()) == ("Coal", [[101, 101.25]])
    picks = project.proposals[1:2].with_attribute("infill", "calcite")
    dipline.describe(path, picks=picks, crushed_m=[(105, 106)], replace=True)
    with pytest.raises(DiplineError, match="own"):
        dipline.describe(path, picks=Picks.of([101.5]), crushed_m=[(107, 108)])
    with pytest.raises(DiplineError, match="cannot be called"):
        dipline.describe(path, picks=project.picks.with_attribute("depth", "x"))
    again = open_session(path)
    assert again.placed.interpreted.attribute("infill").tolist() == ["Cy", "Ca"]
    assert again.placed.crushed_m.tolist() == [[105, 106]]
    again.undo()
    assert (again.placed.crushed_m.tolist(), len(again.placed.interpreted)) == ([[101, 101.25]], 1)
    again.document.close()
