import hashlib
import subprocess
import sys

import numpy as np
import pytest
from onnx import helper
from picker.models import saved, tiny_model
from picker.planes import TOP_M, draw, geometry_of, log_of

from dipline import resources
from dipline.errors import DiplineError
from dipline.picker import load_model, pick


def test_the_shipped_model_describes_itself_as_its_card_does(model):
    assert model.classes == ("bedding", "conductive fracture", "resistive fracture")
    assert (model.threshold, model.device, model.notes) == (0.5, "CPU", ())
    assert model.sha256 == hashlib.sha256(resources.MODEL.read_bytes()).hexdigest()
    assert model.sha256 in resources.MODEL_CARD.read_text(encoding="utf-8")


@pytest.mark.parametrize(("said", "count"), [({}, 0), ({"dipline.weighing": "0"}, 3)])
def test_curves_in_mere_noise_stand_only_if_the_model_turns_the_weighing_off(tmp_path, said, count):
    geometry = geometry_of(3)
    log = log_of(0 * draw(geometry, TOP_M + 1, 30, 0, "dark line"), geometry, noise=0.02)
    assert len(pick(log, saved(tiny_model(said, curves=[[[31.5, 0.9, 0]]]), tmp_path), threshold=0.44)) == count


def test_importing_the_picker_does_not_load_the_runtime():
    code = "import sys, dipline.picker; sys.exit('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_another_model_brings_its_own_size_classes_and_threshold(tmp_path):
    geometry, pixel_m = geometry_of(3), np.pi * 0.2159 / 32
    # One curve in the middle of each core of 48 square pixels, the first of which starts half a row above the log.
    depths_m, dip_deg = (
        TOP_M - 0.00127 + pixel_m * np.array([24, 72, 120]),
        np.degrees(np.arctan(0.9 * pixel_m / 0.10795)),
    )
    values = sum(draw(geometry, depth_m, dip_deg, 0, "dark line") for depth_m in depths_m)
    picks = pick(log_of(values, geometry, noise=0.02), saved(tiny_model(curves=[[[31.5, 0.9, 0]]]), tmp_path))
    assert picks.depth_m == pytest.approx(depths_m, abs=0.001)
    assert picks.apparent_dip_deg == pytest.approx(dip_deg, abs=0.5)
    assert picks.confidence == pytest.approx(0.45)
    assert set(zip(picks.class_name, picks.group, strict=True)) == {("vein", "fracture")}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"metadata": {"dipline.classes": None}}, "lacks dipline.classes"),
        ({"metadata": {"dipline.format": "2"}}, "dipline.format"),
        ({"metadata": {"dipline.input_size": "9999x9999"}}, "dipline.input_size"),
        ({"metadata": {"dipline.classes": "a, b"}}, "JSON list"),
        ({"metadata": {"dipline.threshold": "nan"}}, "dipline.threshold"),
        ({"metadata": {"dipline.weighing": "1.5"}}, "dipline.weighing must be a number from 0 to 1"),
        ({"input_shape": (1, 3, 64, 32)}, "one float input"),
        ({"curves": None}, "`curves` and `probability`"),
        ({"curves": [[[1, 2, 3, 4]]]}, "`curves` has shape"),
        ({"curves": [[[np.nan, 0, 0]]]}, "not finite"),
        ({"probability": [[[0.1, 0.2, 0.3]]]}, "`probability` has shape"),
        ({"probability": [[[-2.0, 1.5]]]}, "must be probabilities"),
        ({"visible": [[0.5, 0.5]]}, "`visible` has shape"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(tmp_path, changes, cause):
    with pytest.raises(DiplineError, match=cause):
        load_model(saved(tiny_model(**changes), tmp_path))


@pytest.mark.parametrize("content", [b"", b"depth,dip\n1,2\n", None])
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "m.onnx").write_bytes(content)
    with pytest.raises(DiplineError, match=r"m\.onnx"):
        load_model(tmp_path / "m.onnx")


def test_a_model_cannot_have_other_files_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = saved(tiny_model(), tmp_path, save_as_external_data=True, location="weights.bin", size_threshold=0)
    with pytest.raises(DiplineError, match="other files"):
        load_model(path)


def test_a_model_with_a_custom_operator_is_refused(tmp_path):
    custom = tiny_model()
    custom.graph.node[0].domain = "com.example"
    custom.opset_import.append(helper.make_opsetid("com.example", 1))
    with pytest.raises(DiplineError, match="cannot run it"):
        load_model(saved(custom, tmp_path))
