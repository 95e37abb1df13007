"""A pick belongs to its own image, and a frame changes only by an edit that names it."""

import math
from dataclasses import replace

import numpy as np
import pytest
from session.making import open_session, run_model, trace

import dipline
from dipline.cli import main
from dipline.errors import DiplineError
from dipline.formats.logs import scan_log
from dipline.formats.tables import read_survey
from dipline.geometry.sinusoid import to_traces
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions
from dipline.picks import Status, WallFeature
from dipline.session.opening import start_project
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import image_edits

DIAMETER_M, INCLINATION_DEG, HOLE_AZIMUTH_DEG = 0.2, 8.0, 140.0
SURVEY = Survey(np.array([0.0, 200]), np.full(2, INCLINATION_DEG), np.full(2, HOLE_AZIMUTH_DEG))


def write_log(path, name="IMG", unit="ohm.m", parameters=("ORIENT. HIGH SIDE",), seed=0):
    depth_m = 100 + 0.01 * np.arange(1001)
    values = np.random.default_rng(seed).integers(1, 99, (1001, 16))
    header = ["~V", "VERS. 2.0 :", "WRAP. NO :", "~W", "NULL. -999.25 :", "~P", "BS.mm 200 :"]
    header += [*(f"{line} :" for line in parameters), "~C", "DEPT.m :", *(f"{name}[{n}].{unit} :" for n in range(16))]
    np.savetxt(path, np.column_stack([depth_m, values]), "%g", header="\n".join([*header, "~A"]), comments="")
    return scan_log(path)


def true_plane(dip_deg, azimuth_deg):
    """Of a plane on a high-side image of the test hole, by the formula in the manual."""
    dip, azimuth, inclination, heading = map(math.radians, (dip_deg, azimuth_deg, INCLINATION_DEG, HOLE_AZIMUTH_DEG))
    level = np.array([math.cos(heading), math.sin(heading), 0])
    along = math.sin(inclination) * level + [0, 0, math.cos(inclination)]
    high = math.cos(inclination) * level - [0, 0, math.sin(inclination)]
    pole = math.cos(dip) * along - math.sin(dip) * (
        math.cos(azimuth) * high + math.sin(azimuth) * np.cross(along, high)
    )
    return math.degrees(math.acos(pole[2])), math.degrees(math.atan2(-pole[1], -pole[0])) % 360


class Rig:
    """A project of two high-side images from two files, in a hole that leans."""

    def __init__(self, folder):
        self.files = [write_log(folder / "first.las"), write_log(folder / "second.las", "AMP", "", seed=1)]
        self.session = Session(start_project(self.files[0], LogOptions(investigation_m=0.01, survey=SURVEY)))
        self.review = Review(self.session)
        self.session.do(image_edits.adding_image(self.project, self.files[1], LogOptions()))
        self.session.document.note_path(self.files[1].fingerprint, self.files[1].path)

    @property
    def project(self):
        return self.session.document.project

    def draw(self, image_id, depth_m, dip_deg, azimuth_deg, diameter_m):
        self.session.work_on(image_id)
        self.review.add(to_traces(depth_m, dip_deg, azimuth_deg, diameter_m))

    def correct(self, image_id, **options):
        image = self.project.frames[image_id]
        edit = image_edits.correcting_image(
            self.project, image, self.files[image_id], image.options.corrected(**options)
        )
        self.session.do(edit)
        return edit

    def exported(self):
        """Depth, apparent dip and azimuth, and true dip and azimuth, as the command writes them."""
        assert self.session.document.autosave.wait()
        output = self.session.document.path.with_name("out.csv")
        assert main(["export", str(self.session.document.path), "-o", str(output)]) == 0
        picks = dipline.read_picks(output)
        return np.column_stack([picks.depth_m, *picks.angles("apparent"), *picks.angles("true")])


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.session.document.close()


def test_correcting_a_second_images_depth_of_investigation_changes_its_own_dips(rig):
    rig.draw(0, 101, 30, 10, DIAMETER_M + 0.02)
    rig.draw(1, 103, 35, 100, DIAMETER_M + 0.04)
    rig.draw(1, 105, 50, 200, DIAMETER_M + 0.04)
    assert rig.exported()[:, 1] == pytest.approx([30, 40.04, 55.04], abs=0.01)
    edit = rig.correct(1, investigation_m=0.02)
    assert rig.exported()[:, 1] == pytest.approx([30, 35, 50])
    assert len(edit.added) == len(edit.removed) == 0


def test_correcting_the_first_images_top_and_left_edge_moves_nothing_on_the_second(rig):
    rig.draw(0, 101, 30, 10, DIAMETER_M + 0.02)
    rig.draw(1, 103, 35, 100, DIAMETER_M)
    rig.review.add_features([WallFeature("breakout", 104, 105, 70)])
    rig.review.mark_interval(102.5, 106, "reviewed")
    rig.correct(0, top_m=100.5, azimuth_offset_deg=30)
    expected = [[101.5, 30, 40, *true_plane(30, 40)], [103, 35, 100, *true_plane(35, 100)]]
    np.testing.assert_allclose(rig.exported(), expected, atol=1e-5)
    assert rig.session.wall_features == (WallFeature("breakout", 104, 105, 70),)
    assert rig.session.placed.reviewed_m.tolist() == [[102.5, 106]]


def test_orienting_the_first_image_to_north_leaves_the_second_on_high_side(rig):
    rig.draw(1, 103, 35, 100, DIAMETER_M)
    rig.correct(0, oriented_to="north")
    np.testing.assert_allclose(rig.exported(), [[103, 35, 100, *true_plane(35, 100)]], atol=1e-5)
    # On the first image, high side lies at the hole's azimuth, and the plane is seen 10 mm deeper.
    rig.session.work_on(0)
    np.testing.assert_allclose(rig.session.traces[0], to_traces(103, 35, 100 + HOLE_AZIMUTH_DEG, DIAMETER_M + 0.02))


def test_a_pick_moved_on_another_image_is_that_images_from_then_on(rig):
    rig.correct(0, oriented_to="north")
    rig.draw(1, 103, 35, 100, DIAMETER_M)
    rig.review.set_arcs(rig.session.rows, ((10.0, 80.0),))
    rig.session.work_on(0)
    rig.review.nudge(depth_m=0.1)
    (pick,) = rig.session.rows
    assert (pick.image, pick.depth_m) == ("IMG", pytest.approx(103.1))
    assert (pick.true_dip_deg, pick.true_azimuth_deg) == pytest.approx(true_plane(35, 100))
    assert pick.arcs[0] == pytest.approx((10 + HOLE_AZIMUTH_DEG, 80 + HOLE_AZIMUTH_DEG))


def test_the_holes_diameter_and_direction_reach_every_image(rig):
    rig.draw(1, 103, 45, 100, DIAMETER_M)
    rig.correct(0, diameter_m=DIAMETER_M * 3**0.5, inclination_deg=0.0, hole_azimuth_deg=40.0)
    np.testing.assert_allclose(rig.exported(), [[103, 30, 100, 30, 140]], atol=1e-5)


def test_north_and_high_side_cannot_share_a_project_without_a_survey(tmp_path):
    first = write_log(tmp_path / "first.las", parameters=["ORIENT. NORTH"])
    document = start_project(first, LogOptions(investigation_m=0.0, vertical=True))
    with pytest.raises(DiplineError, match="only if it has a survey"):
        image_edits.adding_image(document.project, write_log(tmp_path / "second.las", "AMP", ""), LogOptions())
    document.close()


def test_true_azimuths_from_another_north_are_flagged(tmp_path):
    first = write_log(tmp_path / "first.las", parameters=["ORIENT. NORTH", "NORTH. TRUE"])
    second = write_log(tmp_path / "second.las", "AMP", "", ["ORIENT. NORTH", "NORTH. MAG"])
    session = Session(start_project(first, LogOptions(investigation_m=0.0, vertical=True)))
    session.do(image_edits.adding_image(session.document.project, second, LogOptions()))
    for image in session.interpretation.images:
        Review(session).add(trace(101 + image.id), image=image)
    assert session.rows.flag.tolist() == ["", "azimuth from magnetic north"]
    # Views name the north of the image on show, so it is the other's picks that need the flag.
    session.work_on(1)
    assert session.rows.flag.tolist() == ["azimuth from true north", ""]
    session.document.close()


@pytest.mark.parametrize(("stated", "north"), [(["NORTH. MAG"], "magnetic north"), ([], "north as logged")])
def test_a_declination_given_to_one_of_two_images_leaves_them_aligned_and_flags_the_other(tmp_path, stated, north):
    first = write_log(tmp_path / "first.las", parameters=["ORIENT. NORTH", *stated])
    second = write_log(tmp_path / "second.las", "AMP", "", ["ORIENT. NORTH", *stated])
    session = Session(start_project(first, LogOptions(investigation_m=0.0, vertical=True)))
    session.do(image_edits.adding_image(session.document.project, second, LogOptions()))
    for image in session.interpretation.images:
        Review(session).add(to_traces(101 + image.id, 40, 100, DIAMETER_M), image=image)
    image = session.image
    options = image.options.corrected(declination_deg=15.0)
    session.do(image_edits.correcting_image(session.document.project, image, first, options))
    assert session.rows.apparent_azimuth_deg == pytest.approx([100, 100])
    # What is plotted and averaged never mixes norths. An export has each pick's own.
    assert session.rows.true_azimuth_deg == pytest.approx([115, np.nan], nan_ok=True)
    assert session.placed.on_own_images(session.rows).true_azimuth_deg == pytest.approx([115, 100])
    assert session.rows.flag.tolist() == ["", f"azimuth from {north}"]
    session.document.close()


@pytest.mark.parametrize(
    ("parameters", "given", "differs"),
    [
        (["ORIENT. NORTH"], {}, "orientation"),
        (["ORIENT. NORTH"], {"oriented_to": "high-side"}, "orientation"),
        ([], {}, "orientation"),
        (["ORIENT. HIGH SIDE", "HIGHIS. DARK"], {}, "polarity"),
    ],
)
def test_a_reprocessed_log_that_states_something_else_cannot_stand_in(tmp_path, parameters, given, differs):
    old = write_log(tmp_path / "old.las")
    document = start_project(old, LogOptions(investigation_m=0.0, survey=SURVEY, **given))
    with pytest.raises(DiplineError, match=f"differs in its {differs}"):
        image_edits.relinking(document.project, old.fingerprint, write_log(tmp_path / "new.las", parameters=parameters))
    document.close()


def test_a_correction_changes_only_what_it_names_whatever_the_file_now_says(rig, tmp_path):
    rig.draw(0, 101, 30, 30, DIAMETER_M + 0.02)
    before = rig.exported()
    rig.files[0] = write_log(tmp_path / "reprocessed.las", parameters=["ORIENT. NORTH"])
    rig.correct(0, resolution_m=0.02)
    assert (rig.project.frames[0].frame.resolution_m, rig.project.frames[0].sources["resolution_m"]) == (0.02, "given")
    np.testing.assert_equal(rig.exported(), before)


def test_inverting_an_image_swaps_the_classes_that_the_model_chose_in_one_step(rig):
    session, dark, bright = rig.session, "conductive fracture", "resistive fracture"
    session.work_on(0)
    run_model(session, [101, 102, 103, 104, 105], class_name=[dark, bright, dark, dark, "bedding"])
    rig.review.judge("accept", session.rows[[0, 4]])
    session.select(session.rows.id[3:4])
    rig.review.reclassify(session.pick_class(bright))
    rig.review.judge("reject", session.rows[[2]])
    rig.review.add(trace(106), session.pick_class(dark))
    before = [(pick.class_name, pick.status) for pick in session.rows]
    rig.correct(0, high_is="dark")
    assert [(pick.class_name, pick.status) for pick in session.rows] == [
        (bright, Status.ACCEPTED),
        (dark, Status.PROPOSED),
        (bright, Status.REJECTED),
        (bright, Status.ACCEPTED),
        ("bedding", Status.ACCEPTED),
        (dark, Status.MANUAL),
    ]
    session.undo()
    assert [(pick.class_name, pick.status) for pick in session.rows] == before


@pytest.mark.parametrize("layout", ["dipline", "techlog", "wellcad", "geolog", "las"])
def test_a_fracture_is_conductive_only_on_an_image_that_can_tell(rig, layout):
    for image_id in (0, 1):
        rig.session.work_on(image_id)
        rig.review.add(trace(101 + image_id), rig.session.pick_class("conductive fracture"))
    assert rig.session.rows.class_name.tolist() == ["conductive fracture", "dark fracture"]
    rig.session.document.close()
    for file in rig.files:
        file.path.unlink()
    output = rig.session.document.path.with_name("out.las" if layout == "las" else "out.csv")
    assert main(["export", str(rig.session.document.path), "-o", str(output), "--layout", layout]) == 0
    picks = dipline.read_picks(output, angles="true")
    assert list(zip(picks.class_name, picks.group, strict=True)) == [
        ("conductive fracture", "fracture"),
        ("dark fracture", "fracture"),
    ]


@pytest.mark.parametrize("names", [("planned.csv", "final.csv"), ("planned/survey.csv", "final/survey.csv")])
def test_no_export_replaces_a_survey_that_the_project_was_given(tmp_path, capsys, names):
    surveys = [tmp_path / name for name in names]
    for inclination_deg, path in enumerate(surveys, 5):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"MD (m),Inc,Azi\n0,{inclination_deg},40\n200,{inclination_deg},40\n")
    file = write_log(tmp_path / "a.las")
    session = Session(start_project(file, LogOptions(investigation_m=0.0, survey=read_survey(surveys[0])[0])))
    Review(session).add(trace(101))
    options = session.image.options.corrected(survey=read_survey(surveys[1])[0])
    session.do(image_edits.correcting_image(session.document.project, session.image, file, options))
    session.document.close()
    for path in surveys:
        assert main(["export", str(session.document.path), "-o", str(path), "--overwrite"]) == 2
        assert "one of the inputs" in capsys.readouterr().err


def test_unknown_polarity_gives_dark_and_bright_until_it_is_said(tmp_path):
    file = write_log(tmp_path / "cmi.las", "CMI_DYN", "")
    session = Session(start_project(file, LogOptions(investigation_m=0.0)))
    run_model(session, [101], class_name="dark fracture")
    assert session.rows.class_name.tolist() == ["dark fracture"]
    said = replace(session.image.options, high_is="bright")
    session.do(image_edits.correcting_image(session.document.project, session.image, file, said))
    assert session.rows.class_name.tolist() == ["conductive fracture"]
    session.document.close()


def test_a_run_goes_with_its_image_when_undo_takes_that_away_and_comes_back_with_it(rig):
    rig.session.work_on(1)
    run_model(rig.session, [101, 102])
    rig.session.undo()
    rig.session.document.close()
    session = open_session(rig.session.document.path)
    assert (len(session.rows), session.image.label) == (0, "IMG")
    session.do(image_edits.adding_image(session.document.project, rig.files[1], LogOptions()))
    assert session.rows.image.tolist() == ["AMP", "AMP"]
    session.document.close()
