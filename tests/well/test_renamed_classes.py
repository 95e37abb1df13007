"""A standard class under the user's own name is still that class to models, scores and structural dip."""

import json
from dataclasses import replace

import pytest
from session.making import GEOMETRY, at, new_session, open_session, run_model, trace

import dipline
from dipline.cli import main
from dipline.errors import DiplineError
from dipline.geometry.orientation import Orientation
from dipline.picks import Status
from dipline.session.groupings import zone_of_mean_dip
from dipline.session.review import Review
from dipline.well.classes import set_classes, with_name
from dipline.well.proposals import predictions_of


def rename(session, names):
    classes = tuple(with_name(each, names.get(each.name, each.name)) for each in session.interpretation.classes)
    session.do(set_classes(session.interpretation, classes, names))


@pytest.fixture
def session(tmp_path):
    session = new_session(tmp_path / "a.dipline", replace(GEOMETRY, orientation=Orientation("north", vertical=True)))
    yield session
    session.document.close()


def test_a_new_name_reaches_picks_later_runs_exports_and_scores(session, tmp_path, capsys):
    review = Review(session)
    run_model(session, [101, 102], class_name=["bedding", "conductive fracture"])
    review.judge("accept", at(session, 101))
    rename(session, {"bedding": "foliation", "conductive fracture": "open joint"})
    run_model(session, [101, 102, 103, 104], class_name=["bedding", "dark fracture", "bedding", "conductive fracture"])
    review.mark_interval(100, 110, "reviewed", "accept")
    names = ["foliation", "open joint", "foliation", "open joint"]
    assert session.rows.class_name.tolist() == names
    assert set(session.rows.status) == {Status.ACCEPTED}
    assert len(session.interpretation.classes) == 6

    session.document.close()
    project, table = str(tmp_path / "a.dipline"), str(tmp_path / "a.csv")
    assert main(["export", project, "-o", table]) == 0
    assert dipline.read_picks(table).class_name.tolist() == names
    capsys.readouterr()
    assert main(["score", table, project, "--json"]) == 0
    rule = json.loads(capsys.readouterr().out)["rules"][-1]
    assert (rule["by_group"]["bedding"]["tp"], rule["by_group"]["fracture"]["tp"]) == (2, 2)
    assert rule["accepted_in_bulk"] == 3
    assert main(["score", table, project]) == 0
    assert "3 accepted in bulk" in capsys.readouterr().out

    again = open_session(tmp_path / "a.dipline")
    for step, name in ((again.undo, "foliation"), (again.undo, "bedding"), (again.redo, "foliation")):
        step()
        assert set(at(again, 101, 103).class_name) == {name}
    again.document.close()


def test_an_inverted_image_still_swaps_dark_and_bright(session):
    run_model(session, [101, 102], class_name=["conductive fracture", "resistive fracture"])
    rename(session, {"conductive fracture": "open"})
    project = session.document.project
    inverted = replace(project.runs[0], high_is="dark")
    assert predictions_of(project, inverted).class_name.tolist() == ["resistive fracture", "open"]


def test_renamed_cross_beds_stay_out_of_structural_dip(session):
    review = Review(session)
    review.add(trace(101))
    review.add(trace(102) * [1, 3, -3], session.pick_class("cross-bed"))
    rename(session, {"cross-bed": "foreset"})
    assert zone_of_mean_dip(session, 100, 110).dip_deg == pytest.approx(26.6)


@pytest.mark.parametrize("names", [{"bedding": "layer", "fault": "Bedding"}, {"bedding": "dark fracture"}])
def test_no_class_may_take_the_name_that_models_have_for_another(session, names):
    with pytest.raises(DiplineError, match="is taken"):
        rename(session, names)
