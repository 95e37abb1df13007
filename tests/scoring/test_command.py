import json

import pytest
from scoring.sides import picks
from session.making import project_with

from dipline.cli import main
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Status
from dipline.project import create_project
from dipline.scoring import Tolerance, sign

HEADER = "depth_m,apparent_dip_deg,apparent_azimuth_deg,class,status\n"
RULE_KEYS = {"depth_m", "dip_deg", "azimuth_deg", "tp", "fp", "fn", "precision", "recall", "f1", "chance_f1"}
RULE_KEYS |= {"depth_mae_m", "dip_mae_deg", "azimuth_mae_deg"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(
        HEADER + "10.01,30,100,bedding,proposed\n12.04,31,100,bedding,accepted\n"
        "14,60,200,conductive fracture,manual\n16,30,100,bedding,rejected\n"
    )
    (tmp_path / "b.csv").write_text(
        HEADER + "10,30,100,bedding,\n12,30,100,bedding,\n14,70,200,conductive fracture,\n16,30,100,bedding,\n"
    )

    def run(*words):
        return main(["score", *map(str, words)]), *capsys.readouterr()

    return run


def tallies(output):
    return [(rule["tp"], rule["fp"], rule["fn"]) for rule in json.loads(output)["rules"]]


def test_json_has_the_promised_shape(run):
    status, output, _ = run("a.csv", "b.csv", "--json")
    result = json.loads(output)
    assert (status, result["angles"], tallies(output)) == (0, "apparent", [(2, 1, 2), (3, 0, 1), (2, 1, 2)])
    limits = [(rule["depth_m"], rule["dip_deg"], rule["azimuth_deg"]) for rule in result["rules"]]
    assert limits == [(0.03, None, None), (0.05, None, None), (0.05, 3, 15)]
    joint = result["rules"][2]
    assert (joint["f1"], joint["dip_mae_deg"]) == pytest.approx((4 / 7, 11 / 3))
    assert {name: part["tp"] for name, part in joint["by_group"].items()} == {"bedding": 2, "fracture": 0}
    assert all(part.keys() >= RULE_KEYS for part in (joint, *joint["by_group"].values()))


def test_text_gives_each_f1_its_rule_and_chance(run):
    _, output, _ = run("a.csv", "b.csv", "--depth", "2in", "--dip", "3", "--from", "11m", "--to", "13m")
    assert "Angles compared: apparent" in output
    assert "5.08 cm, 3° 1 0 0 1.000 1.000 1.000 – –" in " ".join(output.split())


def test_depths_that_do_not_overlap_get_a_warning(run, tmp_path):
    (tmp_path / "far.csv").write_text(HEADER + "40,30,100,bedding,\n")
    status, output, errors = run("a.csv", "far.csv")
    assert (status, "do not overlap" in errors, "no better than chance" in output) == (0, True, True)


def test_a_project_is_its_interpretation_within_its_reviewed_depths(run, tmp_path):
    mine = picks([10.0, 12.0, 13.0, 16.0], status=[Status.ACCEPTED, Status.REJECTED, Status.MANUAL, Status.MANUAL])
    for name, spans in {"upper": [9, 13.5], "lower": [15, 17], "fresh": []}.items():
        create_project(
            tmp_path / f"{name}.dipline", project_with(LogGeometry(9.0, 0.01, 900, Hole(0.2)), mine, reviewed_m=spans)
        )
    assert tallies(run("upper.dipline", "b.csv", "--json")[1]) == [(1, 1, 1)] * 3
    assert tallies(run("b.csv", "lower.dipline", "--json")[1]) == [(1, 0, 0)] * 3
    assert "has no reviewed depths" in run("a.csv", "fresh.dipline")[2]
    assert "no reviewed depths in common" in run("upper.dipline", "lower.dipline")[2]


def test_an_amended_agreement_is_scored_under_both_tolerances(run, tmp_path):
    agreement = sign("A", Tolerance(0.03, 3), 0.01, scores_seen=False).amend("A", Tolerance(0.05, 3), 0.01, "noisy")
    (tmp_path / "signed.toml").write_text(agreement.to_text(), encoding="utf-8")
    assert tallies(run("a.csv", "b.csv", "--agreement", "signed.toml", "--json")[1]) == [(2, 1, 2), (1, 2, 3)]
    output = run("a.csv", "b.csv", "--agreement", "signed.toml")[1]
    assert all(words in output for words in ("Loosened to 5 cm, 3°", "5 cm, 3° (signed)", "3 cm, 3° (earlier)"))
    assert run("a.csv", "b.csv", "--agreement", "signed.toml", "--dip", "5")[0] == 2


@pytest.mark.parametrize(
    "options", ["--depth 5", "--depth -5cm", "--dip nan", "--from 9m --to 2m", "--agreement a.csv", "--agreement none"]
)
def test_bad_input_gets_one_message(run, options):
    status, output, errors = run("a.csv", "b.csv", *options.split())
    assert (status, output, errors.count("dipline: ")) == (2, "", 1)


def test_evenly_spaced_picks_are_no_better_than_chance_on_a_real_well(run, data, tmp_path):
    expert = data / "lwd" / "48_19a-C2_picks.csv"
    assert tallies(run(expert, expert, "--json")[1]) == [(108, 0, 0)] * 3
    (tmp_path / "even.csv").write_text(HEADER + "".join(f"{4078.3 + n * 0.1},60,300,,\n" for n in range(145)))
    result = json.loads(run("even.csv", expert, "--depth", "5cm", "--json")[1])
    assert result["rules"][0]["f1"] > 0.6
    assert result["rules"][0]["no_better_than_chance"]
    assert result["offsets"]["sentences"] == []
