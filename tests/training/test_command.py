"""What `dipline train` says before it needs torch."""

import sys

import pytest

from dipline.cli import main


def test_without_torch_it_says_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert main(["train", "-o", str(tmp_path / "m.onnx")]) == 2
    message = capsys.readouterr().err
    assert "Training needs torch" in message and "[train]" in message and message.count("\n") == 1


@pytest.mark.parametrize("option", ["--steps=0", "--batch=1", "--batch=9999", "--rate=0", "--rate=nan", "--seed=-1"])
def test_a_config_that_cannot_work_is_refused(option, tmp_path, capsys):
    assert main(["train", "-o", str(tmp_path / "m.onnx"), option]) == 2
    assert option.split("=")[0] in capsys.readouterr().err
