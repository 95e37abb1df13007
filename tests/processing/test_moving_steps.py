"""Steps that move pixels, in a project: picks follow, dips come out true, and nothing is rewritten or lost."""

from dataclasses import replace

import numpy as np
import pytest
from processing.made_images import lazy, picture_project, rock, whole
from processing.made_wells import Rock, Run, files_of, least_squares, opened, pole, set_steps, traced

import dipline
from dipline.errors import DiplineError, MissingInformationError
from dipline.evaluation.wall_features import reference_features
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.image_log import Curve
from dipline.picker.contract import RowDepths, TrainedDepths
from dipline.picker.trained import trained_spans_m
from dipline.picks import LoggedInterval, Picks, WallFeature
from dipline.picks.groupings import DipZone
from dipline.picks.placing import from_traces
from dipline.processing.crop import Crop
from dipline.processing.depth_matching import MatchDepths
from dipline.processing.orienting import OrientByBearing, TurnTo
from dipline.processing.splicing import Splice
from dipline.project import ProjectFile, read_project
from dipline.session.document import Document
from dipline.session.feature_review import use_feature_reference
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import PlacedProject
from dipline.well.image_edits import correcting_image
from dipline.well.interpretation import Reference
from dipline.well.logged_intervals import change_intervals
from dipline.well.project import Run as ModelRun
from dipline.well.runs import with_finished_run

# The third and fourth ties lie on fractures.
TIES = ((100.0, 100.4), (104.5, 104.6), (108.6, 109.0), (115.3, 115.0), (124.0, 124.3))
ORIENT = OrientByBearing(curve="RB", to="high-side")


def spin_deg(depth_m):
    return 25 * (depth_m - 100) + 40 * np.sin(depth_m / 1.5)


def draw(session, traces, image=None):
    for trace in traces:
        Review(session).add(np.asarray(trace, float), image=image)


def planes(picks):
    return np.array([picks.depth_m, *picks.angles("apparent"), *picks.angles("true")])


@pytest.fixture
def closing():
    sessions = []
    yield lambda session: sessions.append(session) or session
    for session in sessions:
        session.document.close()


@pytest.mark.parametrize(("seed", "picked"), [(0, "before"), (1, "before"), (0, "after"), (1, "after")])
def test_a_stretched_and_spun_well_gives_back_the_truth(tmp_path, closing, seed, picked):
    well = Rock(seed, inclination_deg=20 + 10 * seed)
    run = Run(well, ties=TIES, spin_deg=spin_deg)
    session, fractures = closing(run.session(tmp_path, oriented_to=None)), range(len(well.depth_m))
    if picked == "before":
        draw(session, map(run.trace, fractures))
        assert np.abs(session.rows.depth_m - well.depth_m).max() > 0.3
    # Either order must do.
    set_steps(session, *[ORIENT, MatchDepths(ties=TIES)][:: 1 - 2 * seed])
    if picked == "after":
        log = opened(session)
        traces = [traced(log, well, index) for index in fractures]
        draw(session, traces)
        np.testing.assert_allclose(session.traces, traces, atol=1e-8)
    depth_error_m, pole_error_deg = well.errors(session.rows)
    assert depth_error_m < 0.003
    assert pole_error_deg < 0.6


def test_intervals_logged_on_an_image_follow_it_and_imported_ones_stay(tmp_path, closing):
    session = Run(Rock(), ties=TIES).session(tmp_path)
    logged = [
        LoggedInterval("lithology", 0.0, 104.5, "till", image_id=0),
        LoggedInterval("top", 108.6, 108.6, "Chalk", image_id=0),
        LoggedInterval("comment", 115.3, 115.3, "from the core"),
    ]
    session.do(change_intervals(session.interpretation, logged))
    session.document.close()
    session = closing(Session(Document(ProjectFile(session.document.path))))
    set_steps(session, MatchDepths(ties=TIES))
    ends_m = [(each.top_m, each.bottom_m) for each in session.interpretation.intervals]
    np.testing.assert_allclose(ends_m, [(0, 104.6), (109.0, 109.0), (115.3, 115.3)])
    session.undo()
    assert list(session.interpretation.intervals) == logged
    session.redo()
    set_steps(session)
    assert list(session.interpretation.intervals) == logged


def test_all_that_is_marked_follows_and_comes_back_exactly(tmp_path, closing):
    run = Run(Rock(), ties=TIES, spin_deg=spin_deg)
    session = run.session(tmp_path, oriented_to=None)
    review = Review(session)
    draw(session, map(run.trace, range(5)))
    review.set_arcs(session.rows[[0]], ((10.0, 200.0),))
    review.mark_interval(104.5, 108.6, "reviewed")
    review.add_features([WallFeature("breakout", 115.2, 115.4, 30.0, 20.0)])
    session.do(session.interpretation.changing("", zones=(DipZone(104.5, 115.3, 10, 90),)))
    before, stored = session.rows, session.interpretation.picks

    set_steps(session, ORIENT, MatchDepths(ties=TIES))
    after = session.rows
    assert session.interpretation.picks is stored
    np.testing.assert_allclose(session.placed.reviewed_m, [[104.6, 109.0]])
    assert session.interpretation.zones[0].bottom_m == pytest.approx(115.0)
    np.testing.assert_allclose(after.arcs[0], [(np.array([10, 200]) + spin_deg(101.0)) % 360], atol=0.5)
    assert session.wall_features[0].azimuth_deg == pytest.approx((30 + spin_deg(115.0)) % 360, abs=0.5)

    session.document.close()
    np.testing.assert_array_equal(planes(dipline.open_project(session.document.path).picks), planes(after))
    session = closing(Session(Document(ProjectFile(session.document.path))))
    session.undo()
    np.testing.assert_array_equal(planes(session.rows), planes(before))
    session.redo()
    np.testing.assert_array_equal(planes(session.rows), planes(after))
    set_steps(session)
    np.testing.assert_array_equal(planes(session.rows), planes(before))
    assert session.rows.arcs[0] == ((10.0, 200.0),)


def test_edits_on_a_moved_image_stay_as_they_are_made(tmp_path, closing):
    session = closing(Run(Rock(), spin_deg=spin_deg).session(tmp_path, oriented_to=None, anticlockwise=True))
    set_steps(session, Crop(left_columns=3, top_rows=40), ORIENT, MatchDepths(ties=TIES))
    review = Review(session)
    draw(session, [[109.02, 0.2, 0.1]])
    review.set_arcs(session.rows, ((300.0, 40.0),))
    before = session.rows[0]
    review.nudge(depth_m=-0.3, azimuth_deg=5)
    assert session.rows[0].depth_m == pytest.approx(108.72)
    assert session.rows[0].apparent_dip_deg == pytest.approx(before.apparent_dip_deg)
    assert session.rows[0].apparent_azimuth_deg == pytest.approx(before.apparent_azimuth_deg + 5)
    np.testing.assert_allclose(session.rows.arcs[0], [(300, 40)], atol=1e-6)
    review.add_features([WallFeature("breakout", 108.0, 110.0, 30.0, 20.0, tilt_deg=3.0)])
    (feature,) = session.wall_features
    assert (feature.top_m, feature.azimuth_deg, feature.width_deg, feature.tilt_deg) == pytest.approx((108, 30, 20, 3))


def test_predictions_and_trained_depths_follow(tmp_path, closing):
    well = Rock()
    session = closing(Run(well, ties=TIES).session(tmp_path))
    trained = TrainedDepths("", "file", "IMG", np.array([[104.5, 108.6]]), RowDepths.of(session.geometry))
    set_steps(session, MatchDepths(ties=TIES))
    np.testing.assert_allclose(trained_spans_m([trained], "", ["file"], opened(session)), [[104.6, 109.0]])

    predicted = from_traces(np.array([[107.0, 0.05, 0.0]]), session.geometry, confidence=0.9, class_name="bed")
    model_run = ModelRun(50, 0, "bright", "model", "", 0.5)
    project = with_finished_run(session.document.project, model_run, np.array([[104.6, 109.0]]), predicted)
    assert PlacedProject(project).proposals.current.depth_m == pytest.approx([107.0])
    images = (project.interpretation.images[0].unprocessed,)
    proposals = PlacedProject(replace(project, interpretation=replace(project.interpretation, images=images))).proposals
    np.testing.assert_allclose(proposals.covered_m, [[104.5, 108.6]])
    assert np.tan(np.radians(proposals.current.apparent_dip_deg)) == pytest.approx([0.5 * 4.1 / 4.4])


BENDING = Survey(np.array([90.0, 108, 116, 130]), np.array([35.0, 50, 55, 40]), np.array([340.0, 20, 35, 80]))


@pytest.mark.parametrize(
    ("options", "to"),
    [
        ({"survey": BENDING}, "north"),
        ({"survey": replace(BENDING, north="grid"), "anticlockwise": True, "azimuth_offset_deg": 30.0}, "north"),
        ({"survey": BENDING, "oriented_to": "north", "north_rule": "projected"}, "high-side"),
        (
            {"survey": replace(BENDING, north="magnetic"), "oriented_to": "north", "north_rule": "turned-back"}
            | {"north": "magnetic", "declination_deg": 14.0},
            "high-side",
        ),
    ],
)
def test_turning_leaves_true_dips_as_they_are(tmp_path, closing, options, to):
    run = Run(Rock(bottom_m=112), bottom_m=112)
    session = closing(run.session(tmp_path, inclination_deg=None, hole_azimuth_deg=None, **options))
    log = opened(session)
    draw(session, [traced(log, run.rock, index) for index in range(11)])
    before, north = session.rows, session.geometry.orientation.true_azimuth_north
    table = Picks.of(before.depth_m, apparent_dip_deg=20, apparent_azimuth_deg=100)
    session.document.project = replace(session.document.project, tables={0: table})
    session.placed.project = session.document.project
    session.do(session.interpretation.changing("", references=(Reference(0, "Theirs"),)))
    theirs = session.placed.reference(session.interpretation.references[0]).picks

    set_steps(session, TurnTo(to=to))
    assert session.geometry.orientation.oriented_to == to
    assert session.geometry.orientation.true_azimuth_north == north
    np.testing.assert_allclose(session.rows.angles("true"), before.angles("true"), atol=1e-6)
    assert np.abs(session.rows.apparent_azimuth_deg - before.apparent_azimuth_deg).max() > 10
    # The pixels have gone where the picks have.
    log = opened(session)
    np.testing.assert_allclose([traced(log, run.rock, index) for index in range(11)], session.traces, atol=0.004)
    turned = session.placed.reference(session.interpretation.references[0]).picks
    np.testing.assert_allclose(turned.angles("true"), theirs.angles("true"), atol=1e-6)
    set_steps(session)
    assert session.interpretation.references == (Reference(0, "Theirs"),)


def test_a_table_of_breakouts_stays_on_its_rock_when_the_image_is_turned(tmp_path, closing):
    well = Rock(bottom_m=106, inclination_deg=28)
    session = closing(Run(well, bottom_m=106).session(tmp_path))
    use_feature_reference(session, "theirs.csv", [WallFeature("breakout", 102.0, 102.5, 80.0, 30.0)])
    set_steps(session, TurnTo(to="north"))
    north_deg = np.degrees(np.arctan2(well.right[0], well.high[0]))
    assert session.document.autosave.wait()
    for placed in (session.placed, PlacedProject(read_project(session.document.path))):
        (turned,) = reference_features(placed, placed.frames.first)
        assert turned.azimuth_deg == pytest.approx((80 - north_deg) % 360, abs=1e-6)
    set_steps(session)
    assert reference_features(session.placed, session.image)[0].azimuth_deg == 80


def test_north_after_a_turn_is_north_projected_across_the_hole(tmp_path, closing):
    well = Rock(bottom_m=106, inclination_deg=28)
    session = closing(Run(well, bottom_m=106).session(tmp_path))
    set_steps(session, TurnTo(to="north"))
    north = np.arctan2(well.right[0], well.high[0])
    theta = np.radians(np.arange(360))
    expected = least_squares(theta, well.fracture_m(2, theta + north))
    np.testing.assert_allclose(traced(opened(session), well, 2), expected, atol=0.002)


def test_the_caliper_curves_and_survey_of_the_run_move_with_it_and_others_stay(tmp_path, closing):
    curves = {
        "CALI.mm": lambda depth_m: np.where(np.abs(depth_m - 109) < 0.25, 240, 200),
        "DEVI.deg": lambda depth_m: depth_m - 80,
        "HAZI.deg": lambda depth_m: np.full_like(depth_m, 70),
    }
    from_file = {"diameter_m": None, "inclination_deg": None, "hole_azimuth_deg": None}
    session = closing(Run(Rock(), ties=TIES, curves=curves).session(tmp_path, **from_file))
    Run(Rock(), 105, 115, ties=((110, 110.3),)).add_to(session, tmp_path)
    set_steps(session, MatchDepths(ties=TIES))
    set_steps(session, MatchDepths(ties=[(110, 110.3)]), index=1)
    at_m = np.array([108.6, 109.1])
    for index in (0, 1):
        geometry = opened(session, index).geometry
        np.testing.assert_allclose(geometry.hole.imaged_at(at_m, np.full(2, 0.05))[0], [0.2, 0.24])
        np.testing.assert_allclose(geometry.orientation.hole_direction(at_m)[0], at_m - 80, atol=0.01)
        gamma = next(curve for curve in opened(session, index).curves if curve.name == "GR")
        np.testing.assert_allclose(gamma.values, Rock().beds(gamma.depth_m), atol=0.01)

    (tmp_path / "given").mkdir()
    given = closing(
        Run(Rock(), ties=TIES).session(tmp_path / "given", **from_file | {"diameter_m": 0.2}, survey=BENDING)
    )
    set_steps(given, MatchDepths(ties=TIES))
    np.testing.assert_array_equal(given.geometry.orientation.survey.depth_m, BENDING.depth_m)
    with pytest.raises(DiplineError, match="Match depths before turning"):
        set_steps(given, TurnTo(to="north"), MatchDepths(ties=TIES))


def test_a_crop_takes_picks_along_and_keeps_those_that_it_cuts_off(tmp_path, closing):
    framed = np.pad(rock(), ((30, 20), (6, 4)), constant_values=200)
    session = closing(Session(picture_project(tmp_path, framed)[0]))
    theta = np.radians(np.arange(2, 360, 4))
    on_picture = np.radians((np.arange(6, 96) + 0.5) * 3.6)
    draw(session, [[10.05, 0.01, 0.0], least_squares(on_picture, 12 + 0.05 * np.cos(theta - 1))])
    set_steps(session, Crop(left_columns=6, right_columns=4, top_rows=30, bottom_rows=20))
    log = opened(session)
    np.testing.assert_array_equal(log.values, np.rint(rock()))
    assert log.geometry.top_m == pytest.approx(10.15)
    assert session.rows.depth_m[0] == pytest.approx(10.05, abs=0.002)
    np.testing.assert_allclose(session.traces[1], [12, 0.05 * np.cos(1), 0.05 * np.sin(1)], atol=0.001)


@pytest.mark.parametrize("deeper_first", [False, True])
def test_spliced_runs_are_one_image_and_the_picks_of_both_are_true(tmp_path, closing, deeper_first):
    well, ranges = Rock(3), [(100, 114), (110, 124)][:: -1 if deeper_first else 1]
    first = Run(well, *ranges[0])
    misfit = {"ties": ((112, 112.37),), "spin_deg": lambda depth_m: 0 * depth_m + 47, "gain": 0.6, "offset": 30}
    second = Run(well, *ranges[1], **misfit, step_m=0.008, columns=60)
    session = closing(first.session(tmp_path))
    second.add_to(session, tmp_path)
    on_second = [index for index, depth_m in enumerate(well.depth_m) if (depth_m < 112.5) == deeper_first]
    draw(session, map(second.trace, on_second), session.interpretation.images[1])
    draw(session, (first.trace(index) for index in range(23) if index not in on_second))
    splice = Splice(run="IMG (2)", at_m=112.5)
    with pytest.raises(DiplineError, match=r"same rock 0\.37 m higher"):
        set_steps(session, splice)
    set_steps(session, MatchDepths(ties=second.ties), index=1)
    before = session.rows
    set_steps(session, splice)

    depth_error_m, pole_error_deg = well.errors(session.rows)
    assert depth_error_m < 1e-6
    assert pole_error_deg < 0.5 < 10 < well.errors(before)[1]
    log = opened(session)
    truth = Run(well, log.geometry.top_m, log.geometry.bottom_m, noise=0).values()
    assert log.geometry.bottom_m - log.geometry.top_m > 23.6
    assert np.abs(log.values - truth).mean() < 2.5
    assert opened(session, 1).geometry.azimuth_offset_deg == pytest.approx(47, abs=0.5)

    spliced = session.rows
    set_steps(session, splice, MatchDepths(ties=[(101, 102), (123, 124.22)]))
    np.testing.assert_allclose(session.rows.depth_m, 102 + 1.01 * (spliced.depth_m - 101), atol=1e-3)
    assert opened(session, 1).geometry.top_m == session.interpretation.images[1].frame.top_m
    with pytest.raises(DiplineError, match="must come before the splice"):
        set_steps(session, splice, Crop(left_columns=2))
    session.undo()

    draw(session, [traced(log, well, on_second[4])])
    with pytest.raises(DiplineError, match="would not follow"):
        set_steps(session, MatchDepths(ties=[(112, 112.38)]), index=1)
    files = files_of(session)
    run, turned = files.images[1], replace(files.images[1].options, azimuth_offset_deg=5.0)
    with pytest.raises(DiplineError, match="would not follow"):
        correcting_image(session.document.project, run, files.file_of(run), turned, files.file_of)
    set_steps(session)
    assert len(session.rows) == 24
    np.testing.assert_array_equal(planes(session.rows[np.isin(session.rows.id, before.id)]), planes(before))


def test_a_turn_is_not_made_up_for_unrelated_runs_nor_unlike_runs_spliced(tmp_path, closing):
    session = closing(Run(Rock(0), 100, 108).session(tmp_path))
    Run(Rock(1), 103, 110).add_to(session, tmp_path)
    with pytest.raises(MissingInformationError, match="cannot be found"):
        set_steps(session, Splice(run="IMG (2)"))
    with pytest.raises(DiplineError, match="where both runs have rows"):
        set_steps(session, Splice(run="IMG (2)", at_m=109, turn_deg=0))
    with pytest.raises(DiplineError, match="what it is oriented to"):
        set_steps(session, TurnTo(to="north"), Splice(run="IMG (2)", turn_deg=0))


def test_without_a_bearing_the_image_is_blank_and_picks_have_no_true_dip(tmp_path, closing):
    def bearing_deg(depth_m):
        return np.where((np.abs(depth_m - 103) < 0.8) | (np.abs(depth_m - 106) < 0.2), np.nan, spin_deg(depth_m) % 360)

    run = Run(Rock(bottom_m=108), bottom_m=108, spin_deg=spin_deg, curves={"ROLL.deg": bearing_deg})
    session = closing(run.session(tmp_path, oriented_to=None))
    draw(session, map(run.trace, range(7)))
    set_steps(session, OrientByBearing(curve="roll", to="high-side"), MatchDepths(ties=[(100, 100.9)]))
    assert session.rows.flag.tolist() == ["", "", "no bearing", "", "", "", ""]
    assert np.isnan(session.rows.true_dip_deg).tolist() == [False, False, True, False, False, False, False]
    assert pole(*session.rows[5:6].angles("true"))[:, 0] @ run.rock.poles[5] > np.cos(np.radians(0.5))
    assert np.isnan(opened(session).values).all(axis=1).sum() == pytest.approx(160, abs=3)


def with_curve(name, unit, values, orientation=None, **fields):
    image = lazy(rock(200), curves=(Curve(name, unit, 10 + 0.005 * np.arange(200), np.resize(values, 200)),), **fields)
    return replace(image, geometry=replace(image.geometry, orientation=orientation or Orientation()))


def test_rows_move_whole_with_their_gaps_and_colours_in_any_blocks():
    colours = np.random.default_rng(0).integers(0, 255, (200, 90, 3), np.uint8)
    image = with_curve("RB", "rad", np.radians(np.arange(200) * 8.0), colours=colours)
    turned = ORIENT.apply(image, None)
    np.testing.assert_allclose(whole(turned), [np.roll(row, 2 * at) for at, row in enumerate(rock(200))], rtol=1e-5)
    np.testing.assert_array_equal(turned.read(7, 8).colours[0], np.roll(colours[7], 14, axis=0))

    ramp = np.where(np.arange(90) < 30, np.nan, np.arange(200.0)[:, None])
    stretched = whole(MatchDepths(ties=[(10, 10), (10.5, 10.75)]).apply(lazy(ramp), None))
    np.testing.assert_allclose(stretched[:, 30], np.append(np.arange(150) / 1.5, np.arange(100, 200)), atol=1e-3)
    assert np.isnan(stretched).sum() == 250 * 30


@pytest.mark.parametrize(
    ("step", "image", "words"),
    [
        (ORIENT, with_curve("RB", "", [0.1, 3.0]), "degrees or in radians"),
        (ORIENT, with_curve("RB", "gAPI", [50]), "not known as an angle"),
        (ORIENT, with_curve("RB", "deg", [np.nan]), "gives no bearing"),
        (ORIENT, with_curve("GR", "deg", [50]), "Its curves are: GR"),
        (ORIENT, with_curve("RB", "deg", [50], Orientation("north")), "oriented to north already"),
        (replace(ORIENT, to="north"), with_curve("RB", "deg", [50]), "counts from high side"),
        (
            OrientByBearing(curve="P1AZ", to="north"),
            with_curve("P1AZ", "deg", [50], Orientation(survey=Survey.straight(40, 0))),
            "horizontal bearing",
        ),
        (TurnTo(to="high-side"), with_curve("RB", "", [0], Orientation("north", vertical=True)), "no high side"),
        (TurnTo(to="north"), with_curve("RB", "", [0], Orientation("high-side")), "a survey"),
        (TurnTo(to="high-side"), with_curve("RB", "", [0], Orientation("north", survey=BENDING)), "north rule"),
        (MatchDepths(ties=[(10.1, 10.5), (10.4, 10.3)]), lazy(rock(200)), "meet or cross"),
        (MatchDepths(ties=[(10.1, 10.1), (10.2, 10.5)]), lazy(rock(200)), "4 times as long"),
        (MatchDepths(ties=[(33, 34)]), lazy(rock(200)), "No tie lies on"),
        (Crop(left_columns=80), lazy(rock(200)), "10 of the 90 columns"),
        (Crop(top_rows=150, bottom_rows=150), lazy(rock(200)), "0 of the 200 rows"),
    ],
)
def test_what_would_give_wrong_dips_is_refused(step, image, words):
    if "north rule" in words:
        image = replace(image, geometry=replace(image.geometry, top_m=100.0))
    with pytest.raises(DiplineError, match=words):
        step.apply(image, None)
