"""From the network to an ONNX model that the picker can run, checked against torch."""

import io
import warnings

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from dipline.errors import DiplineError
from dipline.picker import Model
from dipline.picker.contract import BATCH_AXIS, Description, Detections, metadata_of
from dipline.training.network import SinusoidDetr
from dipline.training.simulator import simulate
from dipline.training.weights import DIGEST_KEY, digest

_OPSET = 18
_CHECK_PATCHES, _CHECK_SEED = 8, 1
_CLOSE = 0.01  # in pixels and in probability
# Where two Hough peaks tie to the last bit, the runtimes may seed different queries.
_LEAST_AGREEMENT = 0.75


class Deployed(nn.Module):
    """The network with the outputs of the model contract: the last decoder layer's, as probabilities."""

    def __init__(self, network: SinusoidDetr) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        guess = self.network(image).guesses[-1]
        return guess.curves, guess.probability, guess.visible.sigmoid()


def export(network: SinusoidDetr) -> onnx.ModelProto:
    """The ONNX graph of a network on the CPU, with a free batch size and the digest of its weights."""
    content = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter warns that it is the older one, and that the loops over fixed tables are unrolled.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            Deployed(network).eval(),
            (simulate(2, _CHECK_SEED).image,),
            content,
            input_names=["image"],
            output_names=list(Detections._fields),
            dynamic_axes={name: {0: BATCH_AXIS} for name in ("image", *Detections._fields)},
            opset_version=_OPSET,
            dynamo=False,
        )
    graph = onnx.load_from_string(content.getvalue())
    onnx.helper.set_model_props(graph, {DIGEST_KEY: digest(network.state_dict())})
    return graph


def stamped(graph: onnx.ModelProto, description: Description) -> bytes:
    """The bytes of a model file: the graph, with the description added to its metadata."""
    metadata = {entry.key: entry.value for entry in graph.metadata_props}
    onnx.helper.set_model_props(graph, metadata | metadata_of(description))
    return graph.SerializeToString()


def check(model: Model, network: SinusoidDetr) -> float:
    """The share of queries that the model answers as torch does. A model that differs is refused."""
    images = simulate(_CHECK_PATCHES, _CHECK_SEED).image
    with torch.no_grad():
        expected = torch.cat(Deployed(network).eval()(images), -1)
    answers = [np.concatenate(model.run(image.numpy()), -1) for image in images.split(1)]
    exported = torch.tensor(np.stack(answers)).float()
    differences = (expected[:, :, None] - exported[:, None]).abs().amax(-1)
    to_nearest_query = differences.amin(-1)
    agreement = float((to_nearest_query < _CLOSE).float().mean())
    if agreement < _LEAST_AGREEMENT:
        raise DiplineError(
            f"The exported model agrees with torch on only {agreement:.0%} of its curves, so it was not written. "
            "Try another version of torch or onnxruntime."
        )
    return agreement
