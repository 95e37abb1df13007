"""Training keeps files that are not its own, and knows its own checkpoint and model again."""

import pytest

pytest.importorskip("torch")

from dipline.cli import main
from dipline.files import check_outputs
from dipline.picker.model_files import model_outputs
from dipline.training import export, patch_evaluation


def test_anothers_files_need_the_option_and_our_own_do_not(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(patch_evaluation, "PATCHES", 2)
    outputs = model_outputs(tmp_path / "m.onnx")
    command = ["train", "-o", str(tmp_path / "m.onnx"), "--steps=1", "--batch=2", "--device=cpu"]
    for path in outputs:
        path.write_text("mine")
        assert main(command) == 2 and path.name in capsys.readouterr().err
        assert {each.read_text() for each in tmp_path.iterdir()} == {"mine"}
        path.unlink()

    def interrupt(network):
        raise KeyboardInterrupt

    for path in outputs:
        path.write_text("mine")
    with monkeypatch.context() as patch:
        patch.setattr(export, "export", interrupt)
        assert main([*command, "--overwrite"]) == 130
    assert main([*command, "--overwrite"]) == 0
    assert "Resuming after step 1" in capsys.readouterr().err
    check_outputs(outputs, overwrite=False)
