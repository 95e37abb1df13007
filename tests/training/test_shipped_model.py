"""The shipped ONNX file and its metadata. None of this needs torch."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from picker.models import saved, tiny_model

from dipline import resources
from dipline.errors import DiplineError
from dipline.picker import load_model
from dipline.picker.contract import describe, metadata_of
from dipline.picker.gpu import BATCH_TILES

# What both the CUDA and the DirectML provider implement at opset 18, by the type of the first input. From
# docs/OperatorKernels.md of microsoft/onnxruntime, at commit 008eeb96. CUDA has no Atan and no QLinearConv there,
# and DirectML no Mod of 64-bit integers. Add an operator only after finding it in both tables.
ON_BOTH_GPUS = {
    "FLOAT": "Abs Add BatchNormalization Cast Clip Concat Conv Div Exp Expand Flatten Floor Gather GatherElements Gemm "
    "GreaterOrEqual LayerNormalization Log MatMul Max MaxPool Mul Pad ReduceMax ReduceMean ReduceMin ReduceSum Relu "
    "Reshape Resize Shape Sigmoid Slice Softmax Split Sqrt Squeeze Sub Tanh Tile TopK Transpose Unsqueeze",
    "INT64": "Add Cast Concat ConstantOfShape Flatten Gather GatherElements Mul Range Reshape Shape Slice Sub "
    "Transpose Unsqueeze",
    "INT32": "Cast Gather",
    "BOOL": "Cast",
}


def test_every_operator_runs_on_cuda_and_directml():
    model = onnx.shape_inference.infer_shapes(onnx.load(resources.MODEL))
    graph = model.graph
    types = {value.name: value.type.tensor_type.elem_type for value in (*graph.value_info, *graph.input, *graph.output)}
    types |= {weights.name: weights.data_type for weights in graph.initializer}
    used = {
        (onnx.TensorProto.DataType.Name(types[node.input[0]]), node.op_type)
        for node in graph.node
        if node.op_type != "Constant"
    }
    assert [(each.domain, each.version) for each in model.opset_import] == [("", 18)]
    assert ("FLOAT", "Conv") in used
    assert used <= {(kind, name) for kind, names in ON_BOTH_GPUS.items() for name in names.split()}


def test_no_operator_needs_more_than_the_eight_buffers_that_webgpu_promises_a_shader():
    assert max(len(node.input) + len(node.output) for node in onnx.load(resources.MODEL).graph.node) <= 8


def test_no_tensor_of_a_full_batch_outgrows_the_128_mib_that_webgpu_promises_a_buffer(tmp_path):
    options = onnxruntime.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(tmp_path / "profile")
    session = onnxruntime.InferenceSession(resources.MODEL, options)
    session.run(None, {"image": np.ones((BATCH_TILES, 2, 256, 128), np.float32)})
    events = json.loads(Path(session.end_profiling()).read_text())
    assert 2**20 < max(int(event["args"].get("output_size", 0)) for event in events) <= 2**27


def test_a_batch_gives_what_its_tiles_give_alone(shipped):
    row, theta = np.arange(256)[:, None], (np.arange(128) + 0.5) * 2 * np.pi / 128
    truth = np.array([[100, 20, 0], [128, 0, -35], [150, -10, 10]])
    images = np.ones((3, 2, 256, 128), np.float32)
    for image, (z, a, b) in zip(images, truth, strict=True):
        line = np.exp(-(((row - z - a * np.cos(theta) - b * np.sin(theta)) / 2) ** 2))
        image[0] = np.arcsinh(np.random.default_rng(z).normal(size=line.shape) - 8 * line)
    curves, probability, _ = onnxruntime.InferenceSession(resources.MODEL).run(None, {"image": images})
    for number, image in enumerate(images):
        alone, best = shipped.run(image[None]), probability[number].sum(1).argmax()
        assert curves[number, best] == pytest.approx(truth[number], abs=1)
        assert curves[number, best] == pytest.approx(alone.curves[alone.probability.sum(1).argmax()], abs=1e-3)


def test_the_shipped_model_learned_from_no_well(shipped):
    assert shipped.trained_on == ()


def test_trained_depths_are_read_sorted_and_written_back(tmp_path):
    entry = {"well": "Å-1", "fingerprint": "ab", "image": "FMI", "spans_m": [[20, 25.5], [10, 12], [11, 13]]}
    entry["axis"] = {"top_m": 9.5, "step_m": 0.002, "rows": 9000}
    model = load_model(saved(tiny_model({"dipline.trained_on": json.dumps([entry])}), tmp_path))
    for (trained,) in (model.trained_on, describe(metadata_of(model.description)).trained_on):
        assert (trained.well, trained.fingerprint, trained.image) == ("Å-1", "ab", "FMI")
        assert trained.spans_m.tolist() == [[10, 13], [20, 25.5]]
        assert trained.axis == (9.5, 0.002, 9000)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        "[3]",
        '[{"well": "A"}]',
        '[{"well": 1, "fingerprint": "", "image": "", "spans_m": []}]',
        *(
            f'[{{"well": "A", "fingerprint": "", "image": "", "spans_m": {spans}}}]'
            for spans in ("[1, 2]", "[[2, 1]]", "[[1, NaN]]", "[[1, null]]", "[[1, 2, 3]]", '[["top", 2]]')
        ),
        *(
            f'[{{"well": "A", "fingerprint": "", "image": "", "spans_m": [], "axis": {axis}}}]'
            for axis in ("3", "{}", '{"top_m": 1, "step_m": 0, "rows": 5}', '{"top_m": NaN, "step_m": 1, "rows": 5}')
        ),
    ],
)
def test_trained_depths_that_cannot_be_read_are_refused(tmp_path, text):
    with pytest.raises(DiplineError, match="trained_on must be"):
        load_model(saved(tiny_model({"dipline.trained_on": text}), tmp_path))
