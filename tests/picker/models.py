"""Tiny ONNX models that give the same answer for every tile."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

METADATA = {
    "dipline.format": "1",
    "dipline.name": "Tiny",
    "dipline.version": "0.3",
    "dipline.input_size": "64x32",
    "dipline.classes": '["stylolite", "vein"]',
    "dipline.threshold": "0.4",
}


def tiny_model(metadata=None, input_shape=(1, 2, 64, 32), **outputs):
    """A value of None leaves that key or output out."""
    outputs = {"curves": [[[31.5, 3, 0]]], "probability": [[[0.1, 0.35]]]} | outputs
    weights = {name: np.float32(values) for name, values in outputs.items() if values is not None}
    graph = helper.make_graph(
        [helper.make_node("Identity", [f"fixed_{name}"], [name]) for name in weights],
        "tiny",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, input_shape)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, values.shape) for name, values in weights.items()],
        [numpy_helper.from_array(values, f"fixed_{name}") for name, values in weights.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 18)])
    helper.set_model_props(
        model, {key: text for key, text in (METADATA | (metadata or {})).items() if text is not None}
    )
    return model


def saved(model, folder, **how):
    onnx.save(model, folder / "tiny.onnx", **how)
    return folder / "tiny.onnx"
