"""Scores by hole and pooled. The expected counts follow from the verdicts that each test gives."""

import json

import numpy as np
import pytest
from session.making import at, new_session, run_model, trace

import dipline
from dipline.campaign.shared import SharedSettings
from dipline.campaign.shared_file import write_shared
from dipline.cli import main
from dipline.scoring import Counts, Tolerance, sign
from dipline.session import blind
from dipline.session.review import Review

RULE = Tolerance(0.05, 3.0, 15.0)


def review_hole(path, accepted, rejected, drawn, blind_found=0):
    """Proposals lie 0.3 m apart. The blind interval holds three, of which the interpreter draws `blind_found`."""
    session = new_session(path)
    review = Review(session)
    depths_m = [round(100.3 + 0.3 * row, 1) for row in range(accepted + rejected)]
    blind_m = [108.2, 108.5, 108.8] if blind_found else []
    if blind_found:
        blind.reserve(session, np.array([[108.0, 109.0]]))
    run_model(session, [*depths_m, *blind_m])
    review.judge("accept", at(session, *depths_m[:accepted]))
    for depth_m in [*(106 + 0.3 * np.arange(drawn)), *blind_m[:blind_found]]:
        review.add(trace(depth_m))
    if blind_found:
        blind.finish(session, np.array([108.0, 109.0]))
    review.mark_interval(100, 107.5, "reviewed")
    session.document.close()


@pytest.fixture
def folder(tmp_path):
    review_hole(tmp_path / "A.dipline", accepted=8, rejected=2, drawn=1, blind_found=2)
    review_hole(tmp_path / "B.dipline", accepted=3, rejected=4, drawn=3)
    new_session(tmp_path / "C.dipline").document.close()
    return tmp_path


def test_holes_are_scored_and_pooled_with_blind_and_assisted_apart(folder):
    score = dipline.score_campaign(folder)
    by_hole = {hole.name: {kind: each.counts for kind, each in hole.scores.items()} for hole in score.holes}
    assert by_hole == {
        "A": {"blind": Counts(2, 1, 0), "assisted": Counts(8, 2, 1)},
        "B": {"assisted": Counts(3, 4, 3)},
        "C": {},
    }
    assert score.pooled("assisted").counts == Counts(11, 6, 4)
    assert score.pooled("blind").counts == Counts(2, 1, 0)
    assert (score.tolerance, score.standing) == (RULE, "not signed")


def test_the_command_gives_every_signed_tolerance_and_names_a_damaged_project(folder, capsys):
    first = sign("A. Client", Tolerance(0.02, 3.0, 15.0), 0.005, scores_seen=False)
    write_shared(folder, SharedSettings(agreement=first.amend("A. Client", RULE, 0.005, "wider", scores_seen=True)))
    (folder / "D.dipline").write_bytes(b"not a project")
    assert main(["score", str(folder), "--json"]) == 0
    rules = json.loads(capsys.readouterr().out)["rules"]
    assert [(rule["tolerance"]["depth_m"], rule["standing"]) for rule in rules] == [
        (0.05, "signed"),
        (0.02, "signed earlier"),
    ]
    assert rules[0]["pooled"]["assisted"]["f1"] == pytest.approx(22 / 32)
    assert "D.dipline" in rules[0]["notes"][0]
    assert main(["score", str(folder), "--depth", "1mm"]) == 0
    assert "below the floor" in capsys.readouterr().out


def test_options_that_would_be_ignored_are_refused(folder, capsys):
    assert main(["score", str(folder), "--from", "0m"]) == 2
    assert "--from does not apply" in capsys.readouterr().err
    assert main(["score", str(folder / "A.dipline")]) == 2
    assert "Give a reference" in capsys.readouterr().err
