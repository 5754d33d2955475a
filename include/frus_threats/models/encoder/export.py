"""From a fine-tuned network to a quantized ONNX file."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import onnxruntime
import torch
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from torch import Tensor, nn

from frus_threats.models.encoder.network import Network, padded

SAMPLE = 1024


class Outputs(nn.Module):
    """What is kept of a sentence: its logits, and enough of its embedding to fit another construct's head on."""

    def __init__(self, network: Network, sentences: Sequence[Sequence[int]], components: int) -> None:
        super().__init__()
        self.network = network
        sample = sorted(sentences[:: max(1, len(sentences) // SAMPLE)], key=len)
        pooled = torch.cat([network.pooled(*padded(sample[at : at + 16])) for at in range(0, len(sample), 16)])
        self.mean = pooled.mean(0)
        self.axes = torch.linalg.svd(pooled - self.mean, full_matrices=False).Vh[:components].clone()

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        pooled = self.network.pooled(tokens, torch.ones_like(tokens))
        return self.network.head(pooled), nn.functional.linear(pooled, self.axes, -self.axes @ self.mean)


def trace(network: Network, sentences: Sequence[Sequence[int]], components: int, path: Path) -> None:
    network.cpu().requires_grad_(False)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Outputs(network, sentences, components).eval(),
            (torch.tensor([sentences[0]] * 2),),
            path,
            input_names=["tokens"],
            dynamic_axes={"tokens": {0: "batch", 1: "length"}},
            opset_version=20,
            # The newer exporter takes several times as long, for the same graph.
            dynamo=False,
        )


def quantize(traced: Path, path: Path) -> None:
    """Eight bits for weights and activations, with a scale for each block of 128 values.

    One scale for a whole batch, as in plain dynamic quantization, lets DeBERTa's few huge activations drown the rest,
    and makes a score depend on its batch.
    """
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded := traced.with_suffix(".folded.onnx"))
    onnxruntime.InferenceSession(traced, options, ["CPUExecutionProvider"])
    quantizer = MatMulNBitsQuantizer(str(folded), bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))
