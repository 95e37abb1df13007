import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from session.making import project_with

import dipline
from dipline.cli import main
from dipline.formats.logs import fingerprint
from dipline.image_log import LogOptions
from dipline.picks import Status
from dipline.project import create_project
from dipline.scoring import Tolerance, sign
from dipline.well import FinishedBlind, Project, ReviewRecord
from dipline.well.frames import with_depths
from dipline.well.image_edits import image_of
from dipline.well_header import WellHeader

RULE = '[tolerance]\ndepth = "5cm"\ndip = 3\n'
NEED = "[require]\nf1 = 0.2\n"
WELL = '[[well]]\nlog = "a.las"\nreference = "a.picks.csv"\n'
OWN = WELL.replace("a.picks", "picked")
PROJECT = '[[well]]\nproject = "a.dipline"\n'


def counts(score):
    return score["tp"], score["fp"], score["fn"]


@pytest.fixture
def refused(gate, monkeypatch):
    """The message of a gate that must exit 2 before anything is picked."""

    def run(text, *options):
        with monkeypatch.context() as patch:
            patch.setattr("dipline.gate.judging.pick", lambda *_, **__: pytest.fail("a well was picked"))
            status, out, err = gate(text, *options)
        assert (status, out, err.count("\n")) == (2, "", 1)
        return err

    return run


def test_equals_pick_then_score(gate, folder, capsys):
    status, result, _ = gate(RULE + NEED + WELL, "--json")
    rule = ["--depth", "5cm", "--dip", "3", "--azimuth", "15", "--json"]
    main(["score", str(folder / "picked.csv"), str(folder / "a.picks.csv"), *rule])
    expected, ours = json.loads(capsys.readouterr().out)["rules"][0], result["wells"][0]["score"]
    assert (status, result["passed"], counts(ours)) == (0, True, counts(expected))
    assert ours["chance_f1"] == pytest.approx(expected["chance_f1"], abs=0.005)


def test_one_bad_well_fails_although_the_total_is_good(gate, picked, table, tmp_path):
    n = len(picked)
    short = WELL.replace("a.picks.csv", table(picked[4:])) + 'name = "B <&>"\n'
    text = f"{RULE}[require]\nprecision = {(n - 3) / n}\nrecall = 1\n{OWN}{short}"
    status, result, _ = gate(text, "--json", "--junit", tmp_path / "gate.xml")
    assert (status, [well["passed"] for well in result["wells"]]) == (1, [True, False])
    total = result["totals"][0]["score"]
    assert counts(total) == (2 * n - 4, 4, 0)
    chances = [well["score"]["chance_f1"] for well in result["wells"]]
    assert total["chance_f1"] == pytest.approx(np.average(chances, weights=[2 * n, 2 * n - 4]))
    root = ElementTree.parse(tmp_path / "gate.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("4", "1")
    assert [(case.get("classname"), case.get("name")) for case in root.iterfind(".//testcase[failure]")] == [
        ("B <&>", "precision")
    ]


def test_the_table_names_the_rule_and_the_shortfall(gate, picked):
    status, out, _ = gate(RULE + 'azimuth = "off"\n[require]\nlift = 0.999\n' + OWN)
    row = next(line.split() for line in out.splitlines() if line.startswith("a.las "))
    assert (status, row[1:4], row[-1]) == (1, [str(len(picked)), "0", "0"], "FAIL")
    assert "Hit rule: 5 cm, 3°\n\nWell " in out
    assert f"a.las: lift is {1 - float(row[7]):.3f}, and must be at least 0.999" in out


def test_an_undefined_ratio_never_passes(gate, picked, table):
    """Under 3 m there is no chance level, and unclassed picks have no groups."""
    well = WELL.replace("a.picks.csv", table(picked.changed(class_name="", group="")))
    need = "[require]\nf1 = 1\nlift = 0\n[require.bedding]\nrecall = 0\n"
    status, result, _ = gate(f'{RULE}{need}{well}to = "{picked.depth_m[0] + 2}m"\n', "--json")
    checks = [(check["name"], check["value"], check["passed"]) for check in result["wells"][0]["checks"]]
    assert (status, checks) == (1, [("f1", 1, True), ("lift", None, False), ("bedding recall", None, False)])
    assert result["wells"][0]["score"]["tp"] == (picked.depth_m <= picked.depth_m[0] + 2).sum()


def test_a_wells_own_requirements_only_add_to_the_gates(gate):
    status, result, _ = gate(f"{RULE}[require]\nlift = 1\n{OWN}require.lift = 0\n", "--json")
    checks = [(check["least"], check["passed"]) for check in result["wells"][0]["checks"]]
    assert (status, checks) == (1, [(1, False), (0, True)])


def test_geometry_options_reach_the_log(gate):
    _, result, _ = gate(RULE + NEED + OWN + 'azimuth-offset = 90\nresolution = "4cm"\n', "--json")
    well = result["wells"][0]
    assert (well["floor_m"], well["offsets"]["azimuth_deg"]) == pytest.approx((0.04, 90), abs=0.1)


def test_against_an_old_model(gate, model, picked):
    timid = model(threshold=round(float(np.median(picked.confidence)), 3))
    shipped = dipline.resources.MODEL
    status, result, _ = gate(RULE + OWN, "--model", timid, "--against", shipped, "--json")
    kept = (picked.confidence >= result["model"]["threshold"]).sum()
    fall = 1 - 2 * kept / (kept + len(picked))
    assert (status, result["wells"][0]["old_score"]["f1"]) == (1, 1)
    assert result["wells"][0]["score"]["f1"] == pytest.approx(1 - fall, abs=0.02)
    assert gate(f"{RULE}[require]\nmargin = {fall + 0.03}\n{OWN}", "--model", timid, "--against", shipped)[0] == 0


@pytest.mark.parametrize("where", ["", "[tolerance]\n"])
def test_an_agreement_shows_its_history_and_every_score(gate, tmp_path, where):
    agreement = sign("Signer", Tolerance(0.005, 1), 0.002, scores_seen=False)
    (tmp_path / "signed.toml").write_text(
        agreement.amend("Signer", Tolerance(0.05, 3), 0.002, "why").to_text(), "utf-8"
    )
    status, out, _ = gate(f'{where}agreement = "signed.toml"\n{NEED}{WELL}')
    judged, earlier = out.split("Under 0.5 cm, 1°, signed earlier")
    assert (status, "Loosened to 5 cm, 3°" in judged) == (0, True)
    assert "below the floor" in earlier and "below the floor" not in judged


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RULE.replace("5cm", "5mm") + NEED + WELL, "below this log's sensor floor of 0.762 cm"),
        (RULE + NEED + WELL + WELL + 'resolution = "6cm"\n', "a.las (2): A window of 5 cm is below"),
        (RULE + NEED + WELL + 'from = "9000m"\n', "no reference picks"),
        (RULE + NEED + WELL + 'top = "9000m"\n', "no reference picks"),
        (RULE + WELL, "requires nothing"),
        (RULE + WELL + "require.f1 = 0.1\n" + WELL, "requires nothing of a.las (2)"),
        (RULE + NEED + WELL + "require.bedding.f2 = 0.1\n", "[[well]] 1: require: bedding: Unknown key 'f2'"),
        (RULE + "[require]\nmargin = 0.1\n[require.bedding]\n" + WELL, "requires nothing"),
        ("colour = 1\n" + RULE + NEED + WELL, "Unknown key 'colour'"),
        (RULE + "azimut = 5\n" + NEED + WELL, "Did you mean 'azimuth'?"),
        (RULE + NEED + "F1 = 0.9\n" + WELL, "Did you mean 'f1'?"),
        (RULE + NEED + "[require.fractures]\nf1 = 0.9\n" + WELL, "Did you mean 'fracture'?"),
        (RULE + NEED + "[require.bedding]\nmargin = 0.9\n" + WELL, "[require]: bedding: Unknown key"),
        (RULE + NEED + WELL + WELL + "f1 = 0.9\n", "[[well]] 2: Unknown key 'f1'"),
        (RULE + "[require]\nf1 = 60\n" + WELL, "from 0 to 1"),
        (RULE + "[require]\nf1 = nan\n" + WELL, "from 0 to 1"),
        (RULE + "[require]\nf1 = true\n" + WELL, "must be a number"),
        ("require = 3\n" + RULE + WELL, "must be a table"),
        (RULE.replace('"5cm"', "5") + NEED + WELL, "length with its unit"),
        (NEED + WELL, "Give a depth"),
        ('agreement = "a.las"\n' + RULE + NEED + WELL, "not both"),
        ('agreement = "picked.csv"\n' + NEED + WELL, "not a signed agreement"),
        (RULE + NEED, "at least one well"),
        (RULE + NEED + '[[well]]\nlog = "a.las"\n', "reference picks"),
        (RULE + NEED + WELL.replace("a.las", "b.las"), "There is no log file"),
        (RULE + NEED + WELL + 'north = "up"\n', "[[well]] 1: north must be true or grid or magnetic, not 'up'"),
        (RULE + NEED + WELL + 'from = "5m"\nto = "4m"\n', "must lie above"),
        (RULE + NEED + '[[well]]\nproject = "a.las"\ndiameter = "8in"\n', "Leave out diameter"),
        ("[tolerance", "not a TOML file"),
        (RULE + NEED + WELL + WELL + "require.fracture.f1 = 2\n", "[[well]] 2: require: fracture: f1 must be a number"),
        (RULE + NEED + WELL + "from = 5\n", "[[well]] 1: from must be a length with its unit"),
        (RULE + NEED + WELL + 'diameter = "8"\n', "[[well]] 1: diameter: "),
        (RULE + NEED + WELL + "null-value = nan\n", "null_value must be a number"),
        (RULE + NEED + WELL + "columns.depth = 3\n", "columns must be a name for each role"),
        (RULE + NEED + WELL + "null-value = 1\nnull_value = 2\n", "null_value is given twice"),
        (RULE + NEED + WELL.replace("a.las", "logs\\new.las"), "write a path with /"),
        (RULE + 'azimuth = "any"\n' + NEED + WELL, '[tolerance]: azimuth must be a number from 0 to 180, or "off"'),
        (RULE + NEED + WELL.replace("[[well]]", "[well]"), "with two brackets"),
        ("well = [3]\n" + RULE + NEED, "[[well]] 1: This must be a table"),
    ],
)
def test_refusals_come_before_any_picking(refused, text, message):
    assert message in refused(text)


def test_a_reference_that_the_rule_cannot_judge_is_refused(refused, tmp_path, picked):
    (tmp_path / "a.picks.csv").write_text(f"depth_m,true_dip_deg,true_azimuth_deg\n{picked.depth_m[0]},30,100\n")
    log = (tmp_path / "a.las").read_text(encoding="utf-8")
    (tmp_path / "a.las").write_text("".join(line for line in log.splitlines(True) if "ORIENT" not in line), "utf-8")
    assert "cannot be compared" in refused(RULE + NEED + WELL)


@pytest.mark.parametrize("name", ["gate.toml", "a.las", "a.picks.csv"])
def test_junit_never_replaces_an_input(refused, tmp_path, name):
    assert "one of the inputs" in refused(RULE + NEED + WELL, "--junit", tmp_path / name)


@pytest.mark.parametrize("option", ["--model", "--against"])
@pytest.mark.parametrize("known_by", ["fingerprint", "well"])
def test_trained_depths_are_refused(refused, model, folder, option, known_by):
    log = dipline.open_log(folder / "a.las")
    same = {"fingerprint": fingerprint(folder / "a.las"), "well": log.well.upper()}[known_by]
    spans_m = [[log.geometry.top_m + 1, log.geometry.top_m + 2.5]]
    trained = {"well": "", "fingerprint": "0", "image": "other", "spans_m": spans_m, known_by: same}
    assert "trained on 1.50 m" in refused(RULE + NEED + WELL, option, model(trained_on=[trained]))


def test_trained_rows_are_refused_at_the_depths_that_the_log_has_now(refused, model, folder):
    """When it taught the model, the log was taken to start at 100 m, and its step in feet was read as metres."""
    log = dipline.open_log(folder / "a.las")
    geometry = log.geometry
    axis = {"top_m": 100, "step_m": geometry.step_m / 0.3048, "rows": geometry.rows}
    trained = {"well": "", "fingerprint": fingerprint(folder / "a.las"), "image": log.name, "spans_m": [[105, 110]]}
    message = refused(RULE + NEED + WELL, "--model", model(trained_on=[trained | {"axis": axis}]))
    assert f"between {geometry.top_m + 1.524:.3f} and {geometry.top_m + 3.048:.3f} m" in message


def test_other_depths_and_other_wells_than_the_trained_ones_are_scored(gate, model, folder):
    log = dipline.open_log(folder / "a.las")
    split_m = log.geometry.top_m + 2.5
    above = {"well": log.well, "fingerprint": "0", "image": "", "spans_m": [[0, split_m]]}
    other = above | {"well": "", "spans_m": [[0, 9000]]}
    assert gate(f'{RULE}{NEED}{OWN}from = "{split_m}m"\n', "--model", model(trained_on=[above, other]))[0] == 0


@pytest.fixture
def project(gate, tmp_path, picked):
    """The predictions as picks, one rejected and one thinned. Of the five blind, one is absent and one thinned."""
    log, key = dipline.open_log(tmp_path / "a.las"), fingerprint(tmp_path / "a.las")
    by_hand = picked.changed(id=np.arange(len(picked)), prediction_id=-1, status=Status.MANUAL.value)
    geometry, depth_m = log.geometry, picked.depth_m
    cut = {row: (depth_m[row - 1] + depth_m[row]) / 2 for row in range(1, len(picked))}
    status = np.append([Status.REJECTED, Status.THINNED], np.full(len(picked) - 2, Status.MANUAL))
    spans = {"reviewed_m": [geometry.top_m, cut[16]], "poor_m": [cut[4], cut[6]]}
    interpretation = project_with(geometry, by_hand.changed(status=status), **spans).interpretation
    image = image_of(log, key, LogOptions())
    blind = with_depths({}, image, np.array([[cut[11], cut[16]]]))
    fixed = interpretation.picks.take([11, 12, 14, 15]).changed(status=[Status.MANUAL] * 3 + [Status.THINNED])
    record = ReviewRecord(paths={key: ["a.las"]}, blind=blind, next_id=1000)
    return Project(
        replace(interpretation, images=(image,)), record, finished_blind=(FinishedBlind(999, blind, {}, fixed),)
    )


def test_assisted_and_blind_scores_of_a_project_are_never_merged(gate, project, tmp_path):
    create_project(tmp_path / "a.dipline", project)
    text = RULE + NEED + PROJECT + PROJECT + "blind = true\n"
    _, result, _ = gate(text, "--json")
    totals = {total["comparison"]: counts(total["score"]) for total in result["totals"]}
    assert totals == {"assisted": (7, 1, 0), "blind": (3, 1, 0)}
    out = gate(text, "--against", dipline.resources.MODEL)[1]
    assert all(name in out for name in ("a.dipline (assisted)", "Total (assisted)", "Total (blind)"))


def test_projects_that_cannot_be_scored(refused, project, tmp_path):
    create_project(tmp_path / "a.dipline", replace(project, finished_blind=()))
    assert "no finished blind interval" in refused(RULE + NEED + PROJECT + "blind = true\n")
    blind_only = replace(project.interpretation, reviewed=project.record.blind)
    create_project(tmp_path / "c.dipline", replace(project, interpretation=blind_only))
    message = refused(RULE + NEED + PROJECT.replace("a.d", "c.d"))
    assert "no reviewed depths outside its blind intervals" in message
    assert "blind = true" in message and "--blind" not in message
    create_project(
        tmp_path / "b.dipline", replace(project, interpretation=replace(project.interpretation, reviewed={}))
    )
    assert "no reviewed depths" in refused(RULE + NEED + PROJECT.replace("a.d", "b.d"))
    (tmp_path / "a.las").write_text("another file")
    assert "moved or changed" in refused(RULE + NEED + PROJECT)


def test_a_campaign_is_judged_on_the_whole_holes_that_no_model_learned_from(gate, project, model, tmp_path, capsys):
    def hole(name, **parts):
        interpretation = replace(project.interpretation, header=WellHeader(name), **parts)
        return replace(project, interpretation=interpretation)

    create_project(tmp_path / "a.dipline", hole("A"))
    create_project(tmp_path / "b.dipline", replace(hole("B", reviewed={}), finished_blind=()))
    text = RULE + NEED + '[[well]]\ncampaign = "."\n'
    status, result, err = gate(text, "--json")
    assert {(well["name"], well["comparison"]): counts(well["score"]) for well in result["wells"]} == {
        ("A", "assisted"): (7, 1, 0),
        ("A", "blind"): (3, 1, 0),
    }
    assert status == 0 and "no picks to score against: B." in err
    # A sliver far from the scored depths is enough.
    elsewhere = {"well": "", "fingerprint": fingerprint(tmp_path / "a.las"), "image": "other", "spans_m": [[0, 1]]}
    status, _, err = gate(text, "--model", model(trained_on=[elsewhere]))
    assert status == 2 and "learned from every reviewed hole" in err
    assert main(["gate", str(tmp_path), "--against", str(dipline.resources.MODEL)]) == 0
    assert "A (blind)" in capsys.readouterr().out
    assert main(["gate", str(tmp_path)]) == 2
