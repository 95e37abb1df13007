import pytest
from picker.fake_gpus import FakeGpu
from ui import wells
from ui.driver import click

from dipline.picker import devices, gpu, providers, stream, tile_queue
from dipline.session.pickers import OnnxPicker
from dipline.ui.model_run import chosen_device


def choosing_device(app, title, check=lambda dialog: None, button="Use this model"):
    def answer(dialog):
        dialog.device.setCurrentText(title)
        app.wait_until(lambda: dialog.card.toPlainText() != "Loading…")
        check(dialog)
        click(dialog, button)

    return answer


def test_the_device_is_remembered_and_a_missing_gpu_cannot_be_chosen(app, monkeypatch):
    monkeypatch.setattr(providers, "gpu_providers", list)
    app.menu("models", choosing_device(app, "The CPU"))

    def is_refused(dialog):
        assert "No GPU can be used" in dialog.card.toPlainText()
        assert not dialog.use.isEnabled()

    app.menu("models", choosing_device(app, "The GPU", is_refused, "Close"))
    assert chosen_device() == "cpu"


class LateFailingGpu:
    """Halves every confidence unnoticed, until `is_caught` says otherwise."""

    provider = FakeGpu()

    def __init__(self, cpu, is_caught):
        self.cpu, self.is_caught = cpu, is_caught

    def run(self, images):
        if self.is_caught():
            raise gpu.GpuError("caught at last")
        return [found._replace(probability=found.probability / 2) for found in map(self.cpu.run, images)]

    def close(self):
        pass


def test_proposals_that_were_shown_before_a_gpu_failed_are_made_again_on_the_cpu(opened, monkeypatch):
    placed = []
    place = stream._place
    monkeypatch.setattr(stream, "_place", lambda *arguments: placed.append(1) or place(*arguments))
    monkeypatch.setattr(stream, "_TILES_PER_BLOCK", 0.25)
    monkeypatch.setattr(tile_queue, "BATCH_TILES", 2)
    monkeypatch.setattr(tile_queue, "_MOST_GPU_BATCHES", 1)
    monkeypatch.setattr(tile_queue, "_REMEMBERED_TILES", 1)

    def take_the_gpu(self):
        self.gpu = LateFailingGpu(self._cpu, is_caught=lambda: len(placed) >= 3)

    monkeypatch.setattr(devices.Devices, "_start_choosing", take_the_gpu)
    opened.view_model.change_display(blind_offered=True)
    opened.keys("Ctrl+R")
    assert opened.session.rows.depth_m == pytest.approx([plane[0] for plane in wells.PLANES], abs=wells.STEP_M)
    assert "caught at last" in opened.status_text


def test_a_gpu_that_fails_between_two_blocks_is_told_of_at_once():
    picker = OnnxPicker(device="cpu")
    own = picker._model.devices
    own.gpu = LateFailingGpu(own._cpu, is_caught=lambda: True)
    own.run([own._cpu.test_image])
    assert picker.gpu_failed
    assert "caught at last" in " ".join(picker.notes)
