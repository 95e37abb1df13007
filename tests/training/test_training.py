"""The loop, the weights on disk, and the whole command."""

import json
import shutil
from contextlib import closing
from copy import deepcopy
from dataclasses import replace

import numpy as np
import onnx
import pytest
from ui import wells

torch = pytest.importorskip("torch", reason="training needs torch: install the train extra")

from dipline import open_log, resources  # noqa: E402
from dipline.cli import main  # noqa: E402
from dipline.errors import Cancelled, DiplineError  # noqa: E402
from dipline.formats.logs import fingerprint, scan_log  # noqa: E402
from dipline.geometry import intervals  # noqa: E402
from dipline.image_log import LogOptions  # noqa: E402
from dipline.picker import load_model  # noqa: E402
from dipline.picker.contract import TrainedDepths  # noqa: E402
from dipline.picker.model_files import weights_beside  # noqa: E402
from dipline.picks import Picks  # noqa: E402
from dipline.progress import no_progress  # noqa: E402
from dipline.session.opening import start_project  # noqa: E402
from dipline.session.review import Review  # noqa: E402
from dipline.session.session import Session  # noqa: E402
from dipline.training import evaluation, export, loop, patch_evaluation  # noqa: E402
from dipline.training.config import TrainingConfig  # noqa: E402
from dipline.training.job import train  # noqa: E402
from dipline.training.loop import Checkpoint, Trainer, new_network  # noqa: E402
from dipline.training.losses import set_loss  # noqa: E402
from dipline.training.simulator import simulate  # noqa: E402
from dipline.training.weights import digest, interpolate_weights, load_network, read_arrays, write_arrays  # noqa: E402


def test_training_lowers_the_loss_on_patches_that_it_never_saw(network):
    """It starts from a damaged network: a new one learns too little in a few steps to tell from chance."""
    network, unseen = deepcopy(network), simulate(8, 1)
    with torch.no_grad():
        for layer in network.layers:
            layer.classify.bias[0] += 2
    trainer = Trainer(network, TrainingConfig(steps=16, batch_size=2, learning_rate=3e-4), "cpu")

    def loss():
        with torch.no_grad():
            return float(set_loss(network(unseen.image), unseen))

    before = loss()
    for _ in range(16):
        trainer.step()
    assert loss() < 0.7 * before


def test_an_interrupted_run_ends_as_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SAVE_EVERY_S", 0)
    config, checkpoint = (
        TrainingConfig(steps=2, batch_size=2, seed=7, from_scratch=True),
        Checkpoint(tmp_path / "c.npz", b"job"),
    )
    unbroken, stopped, resumed = (Trainer(new_network(seed), config, "cpu") for seed in (7, 7, 8))
    unbroken.run(Checkpoint(tmp_path / "other.npz", b"job"), no_progress)

    def stop(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        stopped.run(checkpoint, stop)
    assert not resumed.resume(replace(checkpoint, job=b"other data")) and resumed.losses == []
    assert resumed.resume(checkpoint) and len(resumed.losses) == 1
    resumed.run(checkpoint, no_progress)
    assert digest(resumed.network.state_dict()) == digest(unbroken.network.state_dict())
    assert digest(resumed.network.state_dict()) != digest(stopped.network.state_dict())


def test_a_blend_lies_between_the_two_networks_and_changes_neither():
    first, last = new_network(0), new_network(1)
    ends = [each.evidence.weight.detach().clone() for each in (first, last)]
    torch.testing.assert_close(interpolate_weights(first, last, 0.25).evidence.weight, 0.75 * ends[0] + 0.25 * ends[1])
    assert digest(interpolate_weights(first, last, 1).state_dict()) == digest(new_network(1).state_dict())
    assert torch.equal(first.evidence.weight, ends[0])


def test_weights_that_would_need_pickle_are_refused(tmp_path):
    np.savez(tmp_path / "objects.npz", weight=np.array([{}], object))
    torch.save({"weight": torch.ones(1)}, tmp_path / "torch.npz")
    (tmp_path / "cut.npz").write_bytes(weights_beside(resources.MODEL).read_bytes()[:5000])
    for path in tmp_path.iterdir():
        with pytest.raises(DiplineError, match="not a file of weights"):
            read_arrays(path)


def test_a_model_needs_its_own_weights_to_go_on(shipped, tmp_path):
    with pytest.raises(DiplineError, match="without its weights"):
        load_network(shipped, tmp_path / "m.onnx")
    write_arrays(tmp_path / "m-weights.npz", new_network(0).state_dict())
    with pytest.raises(DiplineError, match="weights of another model"):
        load_network(shipped, tmp_path / "m.onnx")


@pytest.fixture
def project(tmp_path):
    """Six metres are reviewed, and one of them is then marked as poor image."""
    log = wells.write_log(tmp_path / "well.las")
    picks = Picks.of(np.arange(1000.1, 1007, 0.2), apparent_dip_deg=35.0, apparent_azimuth_deg=40.0)
    with closing(start_project(scan_log(log), LogOptions())) as document:
        session = Session(document)
        session.add_reference("old picks", picks)
        Review(session).adopt_reference(1000.0, 1006.0)
        Review(session).mark_interval(1002.0, 1003.0, "poor image")
    return tmp_path / "well.dipline"


def test_teaching_writes_a_model_that_knows_its_depths(project, shipped, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(patch_evaluation, "PATCHES", 4)
    earlier = TrainedDepths("Elsewhere", "abc", "FMI", intervals.union([5.0, 9.0]))
    start, output = tmp_path / "start.onnx", tmp_path / "mine.onnx"
    start.write_bytes(export.stamped(onnx.load(resources.MODEL), replace(shipped.description, trained_on=(earlier,))))
    shutil.copy(weights_beside(resources.MODEL), weights_beside(start))
    assert main(["train", "-o", str(output), str(project), f"--start={start}", "--steps=1", "--batch=2", "--json"]) == 0

    result, model = json.loads(capsys.readouterr().out), load_model(output, "cpu")
    assert (result["test"]["basis"], result["test"]["signed"]) == ("adopted reference", False)
    assert model.threshold == result["test"]["new"]["threshold"]
    assert model.description.weighing == 0
    kept, new = model.trained_on
    assert (kept.well, kept.spans_m.tolist()) == ("Elsewhere", [[5, 9]])
    assert (new.well, new.image, new.fingerprint) == ("Test well", "IMG", fingerprint(tmp_path / "well.las"))
    geometry = open_log(tmp_path / "well.las").geometry
    assert new.axis == (geometry.top_m, geometry.step_m, geometry.rows)
    # Five metres make three blocks, of which the first is the test.
    assert new.spans_m == pytest.approx(np.array([[1000 + 5 / 3, 1002], [1003, 1006]]))
    assert digest(load_network(model, output).state_dict()) != shipped.metadata["dipline.weights_sha256"]
    card = (tmp_path / "mine-card.md").read_text(encoding="utf-8")
    assert all(text in card for text in (model.sha256, "`Test well`", "`Elsewhere`", "none is signed", "## Limits"))
    assert sorted(path.name for path in tmp_path.glob("mine*")) == ["mine-card.md", "mine-weights.npz", "mine.onnx"]


@pytest.mark.parametrize(("chosen", "kept"), [(0, "50%"), (1, "100%")])
def test_the_model_and_weights_that_are_written_are_the_chosen_ones(project, tmp_path, monkeypatch, chosen, kept):
    monkeypatch.setattr(patch_evaluation, "PATCHES", 2)
    monkeypatch.setattr(evaluation, "choose_model", lambda prediction_sets: chosen)
    outcome = train(
        tmp_path / "m.onnx", [project], TrainingConfig(steps=1, batch_size=2, learning_rate=1e-3), device="cpu"
    )
    before, after = (read_arrays(weights_beside(path)) for path in (resources.MODEL, tmp_path / "m.onnx"))
    # Adam's first step moves each weight by the rate, which starts at 1.01 times that given.
    moved = (after["evidence.bias"] - before["evidence.bias"]).abs().median()
    assert moved == pytest.approx(1.01e-3 * (chosen + 1) / 2, rel=0.1)
    assert f"keeps {kept} of the change" in outcome.card()
    assert digest(after) == outcome.new.metadata["dipline.weights_sha256"]


def test_training_on_simulation_keeps_the_threshold_and_its_weighing(shipped, tmp_path, monkeypatch):
    monkeypatch.setattr(patch_evaluation, "PATCHES", 2)
    start, said = tmp_path / "start.onnx", replace(shipped.description, threshold=0.3, weighing=0.9)
    start.write_bytes(export.stamped(onnx.load(resources.MODEL), said))
    shutil.copy(weights_beside(resources.MODEL), weights_beside(start))
    new = train(tmp_path / "m.onnx", [], TrainingConfig(steps=1, batch_size=2), start=start, device="cpu").new
    assert (new.threshold, new.description.weighing) == (0.3, 0.9)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "m.pt"], "must end in .onnx"),
        (["-o", str(resources.MODEL)], "one of the inputs"),
        (["-o", "m.onnx", "--start", "none.onnx"], "no model file"),
        (["-o", "m.onnx", "--from-scratch", "a.dipline"], "simulation alone"),
        (["-o", "m.onnx", "none.dipline"], "none.dipline"),
        (["-o", "m.onnx", "--device", "gpu"], "No GPU"),
    ],
)
def test_bad_requests_are_refused_before_any_training(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert main(["train", *words]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_project_whose_log_is_gone_says_so(project, tmp_path, capsys):
    (tmp_path / "well.las").unlink()
    assert main(["train", "-o", str(tmp_path / "m.onnx"), str(project)]) == 2
    assert "The log of well.dipline cannot be found" in capsys.readouterr().err
