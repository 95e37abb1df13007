"""On random projects, the panel, the report, `score`, the gate and training all give the brute-force counts."""

import json
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from evaluation.brute_force import BruteForce
from evaluation.random_projects import RULE, RandomProject, as_table, write_log

from dipline.cli import main
from dipline.evaluation import Comparison
from dipline.geometry import intervals
from dipline.picks import Status
from dipline.progress import no_progress
from dipline.training.evaluation import prediction_set
from dipline.training.wells import read_well
from dipline.ui import live_score
from dipline.ui.tasks import Tasks

SEEDS = range(10)
NOTHING = (0, 0, 0)
RULE_OPTIONS = ["--depth", "5cm", "--dip", "3", "--azimuth", "15", "--json"]
GATE = '[tolerance]\ndepth = "5cm"\ndip = 3\n[require]\nf1 = 0\n[[well]]\nproject = "well.dipline"\n'
REPORT_HEADINGS = {
    "Blind score": Comparison.BLIND,
    "Assisted score": Comparison.ASSISTED,
    "Model against the reference": Comparison.MODEL_REFERENCE,
    "Interpretation against the reference": Comparison.ME_REFERENCE,
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    made = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIPLINE_HOME", str(tmp_path_factory.mktemp("home")))
        log = tmp_path_factory.mktemp("log") / "well.las"
        write_log(log)
        for seed in SEEDS:
            folder = tmp_path_factory.mktemp("project")
            work = RandomProject(shutil.copy(log, folder / log.name), seed)
            work.session.document.close()
            made.append(case_of(work))
    return made


def case_of(work):
    project = work.session.document.project
    brute = BruteForce(project, work.reference)
    tallies = {
        Comparison.ASSISTED: brute.assisted(),
        Comparison.BLIND: brute.blind(),
        Comparison.ME_REFERENCE: brute.me_against_reference(),
        Comparison.MODEL_REFERENCE: brute.model_against_reference(),
    }
    # Picks from outside a project are on the image that a model was last run on.
    options = brute.options[project.runs[-1].image_id]
    return SimpleNamespace(
        session=work.session,
        path=work.session.document.path,
        brute=brute,
        tallies=tallies,
        expected={comparison: tally.counts for comparison, tally in tallies.items()},
        image=options.image,
        predictions=as_table(brute.predictions, options).changed(status=Status.PROPOSED),
        reference=as_table(work.reference, options),
    )


@pytest.fixture(params=SEEDS)
def case(cases, request):
    return cases[request.param]


def counts_of(score):
    return NOTHING if score is None else (score["tp"], score["fp"], score["fn"])


def write_table(picks, path):
    lines = ["depth_m,apparent_dip_deg,apparent_azimuth_deg,status"]
    for depth_m, dip_deg, azimuth_deg, status in zip(
        picks.depth_m, *picks.angles("apparent"), picks.status, strict=True
    ):
        lines.append(f"{depth_m:.7f},{dip_deg:.9f},{azimuth_deg:.9f},{Status(status).label}")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def by_panel(case, qtbot, monkeypatch):
    """The signed score of each comparison."""
    monkeypatch.setattr(live_score, "_QUIET_MS", 0)
    tasks = Tasks(None)
    keeper = live_score.ScoreKeeper(case.session, tasks, tasks)
    scores = {}
    for comparison in Comparison:
        keeper.compare(comparison)
        qtbot.waitUntil(lambda: keeper.slow is not None and tasks.idle)
        scores[comparison] = keeper.slow.signed[RULE].as_dict()
        if comparison in (Comparison.BLIND, Comparison.MODEL_REFERENCE):
            # These do not depend on what is marked as reviewed, so the live match must say the same.
            assert counts_of(vars(keeper.live.counts[RULE])) == case.expected[comparison]
    keeper.close()
    return scores


def by_score(capsys, *arguments):
    """None if there is nothing to score."""
    capsys.readouterr()
    status = main(["score", *map(str, arguments), *RULE_OPTIONS])
    output, errors = capsys.readouterr()
    if status:
        assert re.search("no (finished blind interval|reviewed depths)", errors), errors
        return None
    return json.loads(output)["rules"][0]


def by_gate(case, capsys, monkeypatch, more_keys=""):
    """None if there is nothing to score. The project's own predictions stand in for the network's."""

    def pick(log, model, from_m, to_m, progress):
        assert log.name == case.image
        return case.predictions[(case.predictions.depth_m >= from_m) & (case.predictions.depth_m <= to_m)]

    model = SimpleNamespace(name="A", version="1", sha256="0", threshold=0.5, device="cpu", trained_on=(), notes=())
    monkeypatch.setattr("dipline.cli.gate.load_model", lambda *_: model)
    monkeypatch.setattr("dipline.gate.judging.pick", pick)
    gate = case.path.with_name("gate.toml")
    gate.write_text(GATE + more_keys, encoding="utf-8")
    capsys.readouterr()
    status = main(["gate", str(gate), "--json"])
    output, errors = capsys.readouterr()
    if status:
        assert re.search("no (finished blind interval|reviewed depths|reference picks)", errors), errors
        return None
    return json.loads(output)["wells"][0]["score"]


def by_training(case, blind):
    well = read_well(case.path, no_progress)
    assert well.log.name == case.image
    wanted_m = well.blind_m if blind else intervals.subtract(well.scored_m, well.blind_m)
    return prediction_set([(well, wanted_m, case.predictions)], RULE).reading(0).as_dict()


def test_the_same_counts_and_chance_wherever_a_project_is_scored(case, qtbot, capsys, monkeypatch, tmp_path):
    panel = by_panel(case, qtbot, monkeypatch)
    assert {comparison: counts_of(score) for comparison, score in panel.items()} == case.expected

    predictions = write_table(case.predictions, tmp_path / "predictions.csv")
    reference = write_table(case.reference, tmp_path / "reference.csv")
    scores = {
        (Comparison.ASSISTED, "score"): by_score(capsys, predictions, case.path),
        (Comparison.ASSISTED, "gate"): by_gate(case, capsys, monkeypatch),
        (Comparison.ASSISTED, "training"): by_training(case, blind=False),
        (Comparison.BLIND, "score"): by_score(capsys, predictions, case.path, "--blind"),
        (Comparison.BLIND, "gate"): by_gate(case, capsys, monkeypatch, "blind = true"),
        (Comparison.BLIND, "training"): by_training(case, blind=True),
        (Comparison.ME_REFERENCE, "score"): by_score(capsys, case.path, reference),
    }
    for (comparison, where), score in scores.items():
        hits, _, misses = case.expected[comparison]
        if where == "gate" and hits + misses == 0:
            assert score is None  # a gate refuses a well with no truth
            continue
        assert counts_of(score) == case.expected[comparison], (comparison, where)
        if score is not None:
            assert score["chance_f1"] == pytest.approx(panel[comparison]["chance_f1"]), (comparison, where)


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="poppler-utils is not installed")
def test_the_report_prints_those_counts(case, qapp, tmp_path):
    pdf = tmp_path / "report.pdf"
    assert main(["report", str(case.path), "-o", str(pdf), "--from", "101m", "--to", "101.5m"]) == 0
    printed, comparison = dict.fromkeys(Comparison, NOTHING), None
    for line in subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8").splitlines():
        comparison = REPORT_HEADINGS.get(line.strip(), comparison)
        if row := re.match(r"\s*5 cm, 3°, 15°\s+1\. signed\D*(\d+)\s+(\d+)\s+(\d+)\s", line):
            printed[comparison] = tuple(map(int, row.groups()))
    assert printed == case.expected


def test_a_projects_export_agrees_with_it_whichever_images_the_picks_are_on(case, capsys, tmp_path):
    assert main(["export", str(case.path), "-o", str(tmp_path / "export.csv")]) == 0
    hits, _, misses = case.expected[Comparison.ASSISTED]
    assert counts_of(by_score(capsys, tmp_path / "export.csv", case.path)) == (hits + misses, 0, 0)


def test_the_projects_hold_every_hard_case(cases):
    for comparison in Comparison:
        tallies = [case.tallies[comparison] for case in cases]
        assert sum(min(*tally.counts, tally.excused) > 0 for tally in tallies) >= 2, comparison
    for kind in ("reviewed_m", "poor_m", "blind_m", "adopted_m"):
        on_an_edge = [
            plane.depth_m in span_m
            for case in cases
            for span_m in getattr(case.brute, kind)
            for plane in case.brute.predictions + case.brute.picks
        ]
        assert sum(on_an_edge) >= 5, kind
    assert {case.image for case in cases} == {"RES", "AMP"}
    assert {len(case.brute.finished) for case in cases} == {0, 1, 2}
