import pytest
from breakouts.pictures import OPTIONS, write_picture

from dipline.cli import main
from dipline.picks import WallFeature


def statuses(app):
    return [feature.status.label for feature in app.session.feature_rows]


def test_propose_and_review_a_pair_at_a_time(app, tmp_path):
    picture, project = write_picture(tmp_path / "wall.png"), tmp_path / "well.dipline"
    assert main(["pick", str(picture), "--breakouts", "--to", "100.2m", "-o", str(project), *OPTIONS]) == 0
    app.open(project)
    assert statuses(app) == []
    app.keys("Ctrl+B")
    assert statuses(app) == ["proposed"] * 6
    app.keys("A", "X", "J", "Delete")
    assert statuses(app) == ["accepted", "accepted", "rejected", "rejected", "proposed", "rejected"]
    panel = app.well_view.docks["Breakouts"].widget()
    app.wait_until(lambda: "SHmax 010°" in panel.stress.text() and "precision 0.56" in panel.score.text())
    assert "rank D" in panel.stress.text() and "unconfirmed" in panel.stress.text()
    app.keys("Ctrl+Z")
    assert statuses(app)[4:] == ["proposed"] * 2


def test_edges_and_corners_resize_and_the_inside_moves(picked):
    session = picked.session
    # Its top left corner lies on a bed.
    top_m = float(session.traces[1] @ [1, 0, 1])
    picked.show(top_m)
    picked.view_model.review.add_features([WallFeature("breakout", top_m, top_m + 0.3, 120, 60)])
    session.select()
    traces = session.traces.copy()

    def box():
        (feature,) = session.wall_features
        half_deg = feature.width_deg / 2
        sides_deg = feature.azimuth_deg - half_deg, feature.azimuth_deg + half_deg
        return *sides_deg, 100 * (feature.top_m - top_m), 100 * (feature.bottom_m - top_m)

    picked.drag(picked.point(90, top_m), picked.point(70, top_m - 0.1))
    assert box() == pytest.approx((70, 150, -10, 30), abs=1.5)
    picked.drag(picked.point(150, top_m + 0.15), picked.point(170, top_m + 0.2))
    assert box() == pytest.approx((70, 170, -10, 30), abs=1.5)
    picked.drag(picked.point(120, top_m + 0.15), picked.point(140, top_m + 0.2))
    assert box() == pytest.approx((90, 190, -5, 35), abs=2)
    assert (session.traces == traces).all()
