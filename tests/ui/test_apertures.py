import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from aperture.slabs import planes, slab, write_las
from ui.driver import filling

import dipline
from dipline.cli import main
from dipline.picks.placing import traces_of
from dipline.well import PlacedProject


@pytest.fixture
def project(tmp_path):
    share = slab(20)
    noise = np.random.default_rng(0).normal(1, 0.02, share.shape)
    log = write_las(tmp_path / "well.las", (10 * share + 0.5 * (1 - share)) * noise)
    path = tmp_path / "well.dipline"
    options = "--to", "100.1m", "--oriented-to", "north", "--investigation", "0m"
    assert main(["pick", str(log), *options, "-o", str(path)]) == 0
    return path


@pytest.fixture
def drawn(app, project):
    app.open(project)
    app.view_model.viewport.zoom_to(0.001)
    app.show(100.6)
    app.view_model.review.add(traces_of(planes())[0], app.session.pick_class("conductive fracture"))
    return app


def width(app):
    (pick,) = app.session.placed.interpreted
    return pick.aperture_source, pick.aperture_mm


def test_measuring_dragging_and_typing(drawn):
    session, review = drawn.session, drawn.view_model.review
    drawn.keys("Shift+M")
    assert width(drawn) == ("measured", pytest.approx(20, rel=0.05))
    review.nudge(depth_m=0.1)
    assert math.isnan(width(drawn)[1])
    drawn.keys("Ctrl+Z", "Ctrl+Z")
    assert math.isnan(width(drawn)[1])
    session.redo()

    trace, down_m = session.selection.depth_m[0], 0.01 / math.cos(math.radians(50))
    drawn.keys("Shift+D")
    drawn.drag(drawn.point(90, trace + down_m), drawn.point(90, trace + 2 * down_m))
    drawn.keys("Shift+M")
    assert width(drawn) == ("dragged", pytest.approx(40, abs=1.5))
    review.annotate(session.selection, aperture_mm=7.0)
    drawn.keys("Shift+M")
    assert width(drawn) == ("", 7) and "Kept as typed or dragged: 1" in drawn.status_text
    review.annotate(session.selection, aperture_mm=math.nan)
    assert math.isnan(width(drawn)[1])


def test_a_measured_width_follows_the_frame(drawn):
    drawn.keys("Shift+M")
    project, image = drawn.session.document.project, drawn.session.image
    down_mm = width(drawn)[1] / math.cos(math.radians(50))
    frame = replace(image.frame, step_m=0.003, hole=replace(image.frame.hole, diameter_m=0.1))
    corrected = replace(project.interpretation, images=(replace(image, frame=frame),))
    dip = math.atan(1.5 * 0.08 * math.tan(math.radians(50)) / 0.05)
    (pick,) = PlacedProject(replace(project, interpretation=corrected)).interpreted
    assert pick.aperture_mm == pytest.approx(1.5 * down_mm * math.cos(dip))


def test_electrical_aperture_is_saved_and_exported_with_its_constants(drawn, project, tmp_path):
    drawn.menu("electrical_apertures", filling("0,1", "", "1", "1"))
    # The mud conducts 10 S/m, in place of rock that conducts 0.5.
    assert drawn.session.placed.interpreted.electrical_aperture_mm == pytest.approx([20 * 0.95], rel=0.03)
    assert math.isnan(width(drawn)[1])
    drawn.window.close()
    assert main(["aperture", str(project), "--rxo-ohmm", "2"]) == 2
    assert main(["aperture", str(project), "--rm-ohmm", "0.1", "--exponent", "1", "--coefficient", "0.5"]) == 0
    assert main(["aperture", str(project)]) == 0
    table = tmp_path / "picks.csv"
    for _ in range(2):
        assert main(["export", str(project), "-o", str(table)]) == 0
    (row,) = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
    assert float(row["electrical_aperture_mm"]) == pytest.approx(9.5, rel=0.03)
    assert "c=0.5 b=1 Rm=0.1" in row["electrical_basis"]
    assert dipline.read_picks(table).aperture_mm == pytest.approx([20], rel=0.05)

    (before,) = dipline.open_project(project).picks
    dipline.set_steps(project, ["match-depths:ties=100m:100m+101m:101.1m"])
    (after,) = dipline.open_project(project).picks
    cosines = np.cos(np.radians([after.apparent_dip_deg, before.apparent_dip_deg]))
    assert after.aperture_mm == pytest.approx(1.1 * before.aperture_mm * cosines[0] / cosines[1], rel=1e-3)
    dipline.set_steps(project, ["even-lighting"])
    assert main(["aperture", str(project), "--rm-ohmm", "0.1"]) == 2
