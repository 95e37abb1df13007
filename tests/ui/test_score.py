import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from ui.driver import choosing, click, clicking, enter, filling, retype
from ui.wells import PLANES, trace_of

from dipline.evaluation.comparison import Comparison
from dipline.scoring import Agreement, Tolerance


def signing(depth_cm, note=""):
    def answer(dialog):
        retype(dialog.dials.window_field, str(depth_cm))
        retype(dialog.name, "The interpreter")
        retype(dialog.note, note)
        enter(dialog)

    return answer


def unfolded(app):
    panel = app.well_view.score_panel
    if not panel.dials.isVisible():
        click(panel, "Tolerance")
    return panel


def set_window(app, text):
    retype(unfolded(app).dials.window_field, text)
    app.keys("Return")


def slow_scores(app):
    app.wait_until(lambda: app.view_model.score.slow is not None)
    return app.well_view.score_panel


def move_first_pick(app, down_m):
    app.keys("J")
    grip = app.on_trace(trace_of(*PLANES[0]), 10)
    app.drag(grip, grip + QPoint(0, round(down_m / app.view_model.viewport.m_per_px)))


def test_the_dial_rescores_and_the_depth_rules_always_show(picked):
    move_first_pick(picked, 0.04)
    panel = picked.well_view.score_panel
    assert panel.headline.text().startswith("5 cm, 3°, 15°: F1 1.00")
    assert re.match("3 cm: F1 0.00, .* 5 cm: F1 1.00", panel.depth_rules.text())
    assert panel.height() < 0.2 * picked.well_view.height()
    unfolded(picked)
    assert [[cell.text() for cell in line][:4:3] for line in panel.figures] == [
        ["5 cm, 3°, 15°", "1.00"],
        ["3 cm", "0.00"],
        ["5 cm", "1.00"],
    ]
    picked.click_at(QPoint(round(panel.dials.dial.x_of(0.02)) + 2, 8), panel.dials.dial)
    assert (picked.view_model.score.tolerance.depth_m, picked.counts) == (0.02, (0, 1, 1))


def test_a_typed_window_keeps_its_unit(picked):
    set_window(picked, "3 in")
    assert picked.view_model.score.tolerance.depth_m == 0.0762
    set_window(picked, "3 furlongs")
    assert (picked.view_model.score.tolerance.depth_m, "not a length" in picked.status_text) == (0.0762, True)


def test_copy_in_a_blind_interval_takes_nothing_from_the_model(opened):
    opened.keys("Ctrl+D", answers=[filling("1000.2", "1001.0")])
    opened.menu("reserve_blind")
    opened.keys("Ctrl+R", "C")
    opened.click_at(opened.point(90, 1000.9))
    assert not opened.session.rows.interpreted.any()


def test_n_goes_to_each_disagreement_and_says_why(picked):
    move_first_pick(picked, 0.08)
    picked.keys("J", "X", "Home", "N")
    assert "False pick" in picked.status_text
    assert "depth off by 8 cm" in picked.status_text
    picked.keys("N")
    assert picked.status_text.startswith("Miss")
    picked.keys("N")
    assert "no partner" in picked.status_text
    assert picked.view_model.viewport.centre_m == pytest.approx(PLANES[1][0], abs=0.005)


def test_a_window_under_the_floor_is_labelled_and_cannot_be_signed(picked):
    set_window(picked, "3 mm")
    assert "Below the sensor floor" in picked.well_view.score_panel.caution.text()

    def try_to_sign(dialog):
        assert not picked.well_view.score_panel.isVisible()
        signing(0.3)(dialog)
        assert "sensor floor" in dialog.problem.text()
        dialog.reject()

    picked.menu("sign", try_to_sign)
    assert picked.session.agreement is None


def test_signing_locks_the_dials_and_an_amendment_shows_both_scores_for_good(picked, log, tmp_path):
    picked.menu("sign", signing(3))
    assert not picked.session.agreement.entries[0].scores_seen
    assert not unfolded(picked).dials.isEnabled()
    move_first_pick(picked, 0.04)
    picked.keys("Ctrl+Shift+A")
    picked.keys("R", answers=[clicking("Accept them")])
    assert picked.counts == (5, 1, 1)

    click(picked.well_view.score_panel, "Explore")
    set_window(picked, "9")
    picked.settle()
    assert picked.counts == (6, 0, 0)
    assert "Not the signed tolerance" in picked.well_view.score_panel.caution.text()

    def amend(dialog):
        signing(6)(dialog)
        assert "needs a reason" in dialog.problem.text()
        signing(6, "rough hole")(dialog)

    picked.menu("sign", amend)
    picked.keys("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+W")
    picked.open(log)
    first, second = slow_scores(picked).signature.text().splitlines()
    assert first.startswith("Signed at 3 cm, 3°, 15° by The interpreter: F1 0.83")
    assert second.startswith("Loosened to 6 cm, 3°, 15° by The interpreter: F1 1.00")
    assert picked.session.agreement.entries[1].scores_seen

    picked.menu("export_agreement", choosing(tmp_path / "signed.toml"))
    assert Agreement.from_file(tmp_path / "signed.toml").tolerance == Tolerance(0.06, 3, 15)


def test_a_blind_interval_hides_proposals_until_finished_and_is_scored_apart(opened):
    opened.keys("Ctrl+D", answers=[filling("1000.2", "1001.8")])
    opened.menu("reserve_blind")
    opened.keys("Ctrl+R")
    assert len(opened.session.rows) == 4
    assert opened.session.rows.depth_m.min() > 1001.8

    opened.keys("P")
    for azimuth_deg in (15, 100, 200, 300):
        opened.click_at(opened.on_trace(trace_of(*PLANES[0]), azimuth_deg))
    opened.keys("Return", "Esc", "J", "A")
    assert opened.counts == (1, 0, 0)

    opened.keys("Home")
    opened.keys("F", answers=[clicking("Finish")])
    assert (opened.view_model.score.comparison, opened.counts) == (Comparison.BLIND, (1, 1, 0))
    # What is done after the reveal no longer counts as blind, nor as assisted.
    opened.keys("Shift+A")
    assert (opened.counts, len(opened.session.rows)) == ((1, 1, 0), 6)
    opened.view_model.score.compare(Comparison.ASSISTED)
    opened.settle()
    assert opened.counts == (1, 0, 0)


def test_depths_that_were_seen_cannot_become_blind(picked):
    picked.menu("reserve_blind", enter)
    assert "cannot become blind" in picked.messages[-1]


def test_blind_intervals_are_offered_before_the_first_run(opened):
    opened.keys("Ctrl+R", answers=[clicking("Reserve")])
    hidden_m = opened.session.placed.hidden_m
    assert hidden_m[:, 1] - hidden_m[:, 0] == pytest.approx([0.15 * 7], abs=0.01)
    assert not any(
        top_m <= depth_m <= bottom_m for depth_m in opened.session.rows.depth_m for top_m, bottom_m in hidden_m
    )


def test_blind_intervals_are_offered_before_a_reference_is_shown(opened, tmp_path):
    depths_m = np.arange(1000.05, 1007, 0.1)
    table = tmp_path / "theirs.csv"
    table.write_text("depth_m,apparent_dip_deg,apparent_azimuth_deg\n" + "".join(f"{z},30,90\n" for z in depths_m))
    opened.menu("import_reference", choosing(table), clicking("Cancel"))
    assert opened.session.reference is None and not opened.session.document.record.seen
    opened.menu("import_reference", choosing(table), clicking("Reserve"))
    ((top_m, bottom_m),) = opened.session.placed.hidden_m
    assert opened.session.reference_rows.depth_m == pytest.approx(depths_m[(depths_m < top_m) | (depths_m > bottom_m)])


def test_signing_shows_a_real_pick_in_its_colour_or_says_that_it_is_an_illustration(opened):
    seen = []

    def look(dialog):
        seen.append((dialog.caption.text(), dialog.rock.colour.name()))
        dialog.reject()

    opened.menu("sign", look)
    fault = opened.session.pick_class("fault")
    opened.view_model.review.add(trace_of(*PLANES[1]), fault)
    opened.menu("sign", look)
    assert seen[0][0].startswith("An illustration, not a feature of this well")
    assert seen[1][0].startswith("Your pick at 1001.400 m, fault") and seen[1][1] == fault.colour
