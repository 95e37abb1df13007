import time
from pathlib import Path

import numpy as np
import pytest
from picker.fake_gpus import FakeGpu
from picker.models import saved, tiny_model
from picker.planes import TOP_M, draw, geometry_of, log_of

from dipline.cli import main
from dipline.errors import DiplineError
from dipline.picker import devices, gpu, load_model, pick, providers, speeds, stream_picks, tile_queue
from dipline.picker.adapters import Adapter
from dipline.picker.contract import Detections
from dipline.picks import Picks
from dipline.picks.placing import traces_of

DEPTHS_M = TOP_M + np.arange(0.5, 9, 0.7)


@pytest.fixture(scope="module")
def log():
    geometry = geometry_of(9.3)
    values = sum(draw(geometry, depth_m, 50, 100, "dark line") for depth_m in DEPTHS_M)
    values[:, :8] = np.nan
    return log_of(values, geometry)


@pytest.fixture(scope="module")
def cpu_picks(log, model):
    picks = pick(log, model)
    assert picks.depth_m == pytest.approx(DEPTHS_M, abs=0.002)
    return picks


@pytest.fixture
def offer(monkeypatch):
    """Offer stand-ins in place of this machine's providers. Small batches make a short log take several."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.delenv(providers.ALLOW_SOFTWARE, raising=False)
    monkeypatch.setattr(gpu, "BATCH_TILES", 4)
    monkeypatch.setattr(tile_queue, "BATCH_TILES", 4)
    return lambda *offered: monkeypatch.setattr(providers, "gpu_providers", lambda: list(offered))


@pytest.fixture
def tiny(tmp_path):
    return saved(tiny_model(), tmp_path)


def assert_same(picks, expected):
    picks = picks[picks.confidence >= 0.5].by_depth()
    assert traces_of(picks) == pytest.approx(traces_of(expected), abs=1e-6)
    assert picks.confidence == pytest.approx(expected.confidence, abs=1e-4)


def test_batches_on_a_sound_gpu_give_the_cpus_picks(log, cpu_picks, offer):
    offer(FakeGpu())
    model = load_model(device="gpu")
    assert_same(pick(log, model), cpu_picks)
    assert (model.device, model.notes) == ("Fake", ())


def test_a_model_with_a_fixed_batch_of_one_runs_on_a_gpu(log, tiny, offer):
    offer(FakeGpu())
    model = load_model(tiny, "gpu")
    expected = pick(log, tiny, device="cpu", threshold=0.2)
    assert len(expected)
    assert pick(log, model, threshold=0.2).depth_m.tolist() == expected.depth_m.tolist()
    assert model.device == "Fake"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("zeros", "differ from the CPU's on a test tile"),
        ("steeper", "differ from the CPU's on a test tile"),
        ("zeros_for_one_tile", "differ from the CPU's on a tile of this log"),
        ("less_sure_except_on_the_test_tile", "differ from the CPU's on a tile of this log"),
        ("not_numbers", "not finite"),
        ("out_of_memory", "out of memory"),
        ("crash", "crashed"),
    ],
)
def test_a_gpu_that_goes_wrong_during_a_run_hands_out_no_wrong_pick(log, cpu_picks, offer, fault, cause):
    offer(FakeGpu(fault=fault, good_batches=2))
    model = load_model(device="gpu")
    assert_same(Picks.join([block.picks for block in stream_picks(log, model)]), cpu_picks)
    (note,) = model.notes
    assert model.device == "CPU"
    assert note.startswith("Fake failed, so the CPU redid its work")
    assert cause in note


def test_a_whole_run_keeps_nothing_from_a_gpu_that_failed_later(log, cpu_picks, offer, monkeypatch):
    offer(FakeGpu())
    model = load_model(device="gpu")
    shares = []

    def run(images):
        """Wrong in a way that the checks miss at first."""
        if shares:
            raise gpu.GpuError("caught at last")
        return [found._replace(probability=0.7 * found.probability) for found in map(model.run, images)]

    monkeypatch.setattr(model.devices.gpu, "run", run)
    monkeypatch.setattr(tile_queue, "_MOST_GPU_BATCHES", 1)
    assert_same(pick(log, model, progress=shares.append), cpu_picks)
    assert "caught at last" in model.notes[0]


@pytest.mark.parametrize(
    ("provider", "cause"),
    [
        (FakeGpu(fault="zeros"), "its results differ from the CPU's on a test tile"),
        (FakeGpu(fault="crash", good_batches=None), "its process crashed"),
        (FakeGpu(fault="hang", good_batches=None), "it gave no answer"),
    ],
)
def test_a_gpu_that_cannot_start_is_refused_by_gpu_and_noted_by_auto(tiny, offer, monkeypatch, provider, cause):
    if provider.fault == "hang":
        monkeypatch.setattr(gpu, "_DRIVER_TIMEOUT_S", 1.5)
    offer(provider)
    with pytest.raises(DiplineError, match=f"No GPU can be used. Fake cannot be used: {cause}"):
        load_model(tiny, "gpu")
    first = load_model(tiny)
    first.devices.wait()
    monkeypatch.setattr(gpu, "ChildProcess", None)  # the failure is remembered
    for model in (first, load_model(tiny)):
        assert model.device == "CPU"
        assert cause in model.notes[0]


def test_auto_waits_for_a_hanging_driver_briefly_and_only_once(tiny, offer, monkeypatch):
    monkeypatch.setattr(gpu, "_DRIVER_TIMEOUT_S", 3)
    monkeypatch.setattr(devices, "_FIRST_TRIAL_WAIT_S", 0.2)
    offer(FakeGpu(fault="hang", good_batches=None))
    first = load_model(tiny)
    monkeypatch.setattr(devices, "_FIRST_TRIAL_WAIT_S", 600)
    second = load_model(tiny)
    assert first.notes == second.notes == ()  # neither has timed out yet
    for model in (first, second):
        model.devices.wait()
        assert "no answer" in model.notes[0]


def test_pick_warns_of_a_failed_gpu_when_the_caller_has_no_model_to_ask(log, tiny, offer):
    offer(FakeGpu(fault="zeros", good_batches=1))
    with pytest.warns(RuntimeWarning, match="Fake failed"):
        pick(log, tiny, device="gpu")


def test_the_next_provider_is_tried_when_one_fails(tiny, offer):
    offer(FakeGpu("First", fault="out_of_memory"), FakeGpu("Second"))
    model = load_model(tiny, "gpu")
    assert (model.device, model.notes) == ("Second", ("First cannot be used: out of memory.",))


@pytest.mark.parametrize("offered", [[], [FakeGpu(found=None)], [FakeGpu(found=Adapter("llvmpipe", True))]])
def test_with_no_gpu_auto_takes_the_cpu_without_a_word_and_gpu_fails(tiny, offer, offered):
    offer(*offered)
    model = load_model(tiny)
    model.devices.wait()
    assert (model.device, model.notes) == ("CPU", ())
    with pytest.raises(DiplineError, match="No GPU can be used"):
        load_model(tiny, "gpu")


def test_a_software_adapter_is_taken_when_it_is_allowed(tiny, offer, monkeypatch):
    offer(FakeGpu(found=Adapter("llvmpipe", True)))
    monkeypatch.setenv(providers.ALLOW_SOFTWARE, "1")
    assert load_model(tiny, "gpu").device == "Fake"


def test_auto_leaves_a_slower_gpu_and_remembers_that_until_the_driver_or_model_changes(tiny, offer, monkeypatch):
    started = []
    child_process = gpu.ChildProcess
    monkeypatch.setattr(gpu, "ChildProcess", lambda: started.append(1) or child_process())
    offer(FakeGpu(fault="slow"))

    def gpus_started():
        model = load_model(tiny)
        model.devices.wait()
        assert (model.device, model.notes) == ("CPU", ())
        return len(started)

    assert [gpus_started(), gpus_started()] == [1, 1]
    monkeypatch.setattr(speeds, "driver_versions", lambda: ["newer"])
    assert [gpus_started(), gpus_started()] == [2, 2]
    saved(tiny_model({"dipline.version": "2"}), tiny.parent)
    assert gpus_started() == 3


def test_auto_takes_a_faster_gpu_and_does_not_time_it_again(tiny, offer, monkeypatch):
    offer(FakeGpu())
    run = speeds.CpuSession.run
    monkeypatch.setattr(speeds.CpuSession, "run", lambda *arguments: time.sleep(0.1) or run(*arguments))
    for _ in range(2):
        model = load_model(tiny)
        model.devices.wait()
        assert model.device == "Fake"
        monkeypatch.setattr(speeds, "measure", None)


def test_a_failure_is_forgotten_after_a_day():
    assert speeds.GpuTrial(problem="out of memory").rules_gpu_out
    assert not speeds.GpuTrial(problem="out of memory", made_at=time.time() - 25 * 3600).rules_gpu_out


def test_detections_agree_in_any_order_and_whatever_their_hopeless_queries():
    curves, probability = np.array([[9.0, 1, 2], [50, 0, 0], [70, 3, 3]]), np.array([[0.9], [0.3], [0.02]])
    expected = Detections(curves, probability, np.ones((3, 4)))
    assert gpu.same_picks(Detections(*(part[::-1] for part in expected)), expected)
    assert gpu.same_picks(expected._replace(curves=curves + np.array([[0], [0], [8]])), expected)
    for wrong in (
        expected._replace(curves=curves + np.array([[0], [0.2], [0]])),
        expected._replace(probability=np.array([[0.9], [0.3], [0.6]])),
        expected._replace(probability=np.array([[0.9], [0.1], [0.02]])),
        expected._replace(visible=np.eye(3, 4)),
    ):
        assert not gpu.same_picks(wrong, expected)


def test_doctor_names_each_adapter_with_its_speed_or_its_problem(offer, capsys):
    offer(FakeGpu("Sound"), FakeGpu("Broken", "BrokenExecutionProvider", fault="zeros"))
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "Sound: Acme 3000, which runs" in printed
    assert "times the CPU's" in printed
    assert "Broken cannot be used: its results differ" in printed
