import numpy as np
import pytest
from session.making import stored_picks
from ui import wells
from ui.driver import choosing, click, clicking, enter

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison
from dipline.picks import Picks, Status
from dipline.picks.placing import from_traces
from dipline.session import blind
from dipline.ui.commands.reference import adopt_reference
from dipline.ui.toolbar import Toolbar
from dipline.ui.widgets import DropDown
from dipline.well import Run
from dipline.well.adoption import adoption

DEPTHS_M, DIPS_DEG, AZIMUTHS_DEG = np.array(wells.PLANES, float).T


def grouping(*groups):
    """Choose these groups for the classes that the dialog asks about."""

    def answer(dialog):
        click(dialog, "Adopt")
        assert "Choose a group" in dialog.problem.text()
        for drop_down, group in zip(dialog.findChildren(DropDown), groups, strict=True):
            drop_down.value = group
        click(dialog, "Adopt")

    return answer


def new_groups(session):
    return {each.name: each.group for each in session.interpretation.classes[6:]}


def with_reference(app, **columns):
    """The first five planes of the log. The model also finds the sixth."""
    usual = {"apparent_dip_deg": DIPS_DEG[:5], "apparent_azimuth_deg": AZIMUTHS_DEG[:5], "class_name": "bedding"}
    app.session.add_reference("old.csv", Picks.of(DEPTHS_M[:5], **usual | columns))


def adopting(session, top_m, bottom_m):
    """The picks that adopting would add or reject."""
    span_m = np.array([[top_m, bottom_m]])
    edit = adoption(session.placed, session.reference, session.image, span_m, session.document.new_ids)
    return session.placed.frames.place(edit.added)


def test_a_reference_is_adopted_in_one_edit(picked):
    session = picked.session
    picked.view_model.review.judge("accept", session.rows[:1])
    picked.view_model.review.judge("reject", session.rows[1:2])
    with_reference(picked, class_name=["Bedding", "BEDDING", "Open joint", "open joint", ""], id=[7] * 5)
    before = session.interpretation
    picked.menu("adopt_reference", clicking("1000.55 to 1004.45"), grouping(""))

    mine = session.rows[session.rows.interpreted]
    assert mine.depth_m == pytest.approx(DEPTHS_M[:5], abs=wells.STEP_M)
    assert mine.status.tolist() == [Status.ACCEPTED] + [Status.MANUAL] * 4
    assert mine.apparent_dip_deg[1:] == pytest.approx(DIPS_DEG[1:5])
    assert mine.class_name[1:].tolist() == ["bedding", "Open joint", "Open joint", "unclassed"]
    assert [(each.name, each.group) for each in session.interpretation.classes[6:]] == [
        ("Open joint", "fracture"),
        ("unclassed", ""),
    ]
    assert len(set(session.rows.id)) == len(session.rows)
    assert session.rows.depth_m[session.rows.status == Status.PROPOSED] == pytest.approx(DEPTHS_M[5:], abs=0.005)
    assert session.placed.reviewed_m == pytest.approx(np.array([[1000.55, 1004.45]]))
    assert stored_picks(session.document.path).interpreted.sum() == 5
    assert len(adopting(session, 1000.55, 1004.45)) == 0

    picked.keys("Ctrl+Z")
    assert sorted(session.interpretation.picks.id) == sorted(before.picks.id)
    assert (session.interpretation.classes, len(session.placed.reviewed_m)) == (before.classes, 0)


def test_only_the_selected_depths_are_adopted_and_poor_image_stays_so(opened):
    with_reference(opened)
    opened.view_model.review.mark_interval(1002.0, 1002.5, "poor image")
    opened.session.select_span(1001.0, 1003.5)
    opened.menu("adopt_reference", enter)
    placed = opened.session.placed
    assert placed.picks.depth_m == pytest.approx([1001.4, 1003.0])
    assert (placed.reviewed_m.tolist(), placed.poor_m.tolist()) == ([[1001, 1002], [1002.5, 1003.5]], [[1002, 1002.5]])


def test_a_steep_plane_picked_at_another_depth_is_not_doubled(opened):
    opened.view_model.review.add(wells.trace_of(1002.06, 84, 100))
    reference = Picks.of([1002.0, 1002.5], apparent_dip_deg=84.0, apparent_azimuth_deg=102.0)
    opened.session.add_reference("steep.csv", reference)
    assert adopting(opened.session, 1001.0, 1003.0).depth_m.tolist() == [1002.5]


def test_what_cannot_be_adopted_is_refused(opened):
    with pytest.raises(DiplineError, match="no reference"):
        adopt_reference(opened.well_view)
    blind.reserve(opened.session, np.array([[1003.5, 1004.0]]))
    with_reference(opened, apparent_dip_deg=[35, np.nan, 25, 55, 40])
    with pytest.raises(DiplineError, match="blind interval"):
        adopting(opened.session, 1003.0, 1005.0)
    with pytest.raises(DiplineError, match="1 of the reference's picks there have no apparent dip"):
        adopting(opened.session, 1000.0, 1003.0)


def test_adopting_asks_for_each_group_that_cannot_be_guessed(opened):
    with_reference(opened, class_name=["Kluft", "KLUFT", "Schicht", "Open joint", "Scratch"])
    opened.menu("adopt_reference", clicking("1000.55 to 1004.45"), clicking("Cancel"))
    assert not len(opened.session.rows)

    opened.menu("adopt_reference", clicking("1000.55 to 1004.45"), grouping("fracture", "bedding", ""))
    groups = {"KLUFT": "fracture", "Open joint": "fracture", "Schicht": "bedding", "Scratch": ""}
    assert new_groups(opened.session) == groups
    assert opened.session.rows.group.tolist() == ["fracture", "fracture", "bedding", "fracture", ""]
    assert "ungrouped" not in opened.well_view.notices


def test_a_tables_none_is_kept_whatever_the_class_is_called(opened, tmp_path):
    table = tmp_path / "old.csv"
    table.write_text(
        "depth_m,apparent_dip_deg,apparent_azimuth_deg,class,group\n"
        "1000.6,35,40,Healed fracture,none\n1001.4,50,130,Open joint,fracture\n"
    )
    opened.menu("import_reference", choosing(table))
    opened.menu("adopt_reference", clicking("1000.55 to 1001.45"))
    assert new_groups(opened.session) == {"Healed fracture": "", "Open joint": "fracture"}
    assert "ungrouped" not in opened.well_view.notices


def test_a_models_class_without_a_group_gets_a_notice_that_offers_the_classes(opened):
    session, notices = opened.session, opened.well_view.notices
    run = Run(session.document.new_id(), session.image.id, "bright", "vugs", "", 0.5)
    session.begin_run(run, session.image)
    proposals = from_traces(wells.trace_of(1001.4, 50, 130)[None], session.geometry)
    session.extend_run(np.array([[1000.0, 1002.0]]), proposals.changed(class_name="Kluft", confidence=0.9))
    assert "ungrouped" not in notices

    opened.keys("Shift+A")
    assert "'Kluft' has no group" in notices["ungrouped"].accessibleName()
    opened.keys("Ctrl+Z")
    assert "ungrouped" not in notices
    opened.keys("Ctrl+Y")

    def make_it_a_fracture(dialog):
        dialog.lines[-1].group.value = "fracture"
        click(dialog, "Keep")

    opened.expect(make_it_a_fracture)
    click(notices["ungrouped"], "Classes")
    opened.settle()
    assert session.rows.group.tolist() == ["fracture"]
    assert "ungrouped" not in notices


def test_the_panel_says_why_adopted_depths_have_no_score(opened):
    with_reference(opened)
    opened.menu("adopt_reference", clicking("1000.55 to 1004.45"))
    opened.view_model.score.compare(Comparison.ME_REFERENCE)
    assert "Leaves out 3.9 m adopted from a reference" in opened.well_view.score_panel.caution.text()


def test_the_reference_can_be_chosen_in_the_toolbar_of_a_laptop(opened):
    opened.window.resize(1229, 691)
    with_reference(opened)
    opened.keys("Esc")
    assert opened.window.findChild(Toolbar).reference.isVisible()
