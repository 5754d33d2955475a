"""From a fine-tuned network to an ONNX file."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from frus_threats.models.encoder.network import Network, padded

# About how many sentences the principal components are found from.
SAMPLE = 512


class Outputs(nn.Module):
    """What is kept of a sentence: its logits, and enough of its embedding to fit another construct's head on."""

    def __init__(self, network: Network, sentences: Sequence[Sequence[int]], components: int) -> None:
        super().__init__()
        self.network = network
        sample = sorted(sentences, key=len)
        pooled = torch.cat([network.pooled(*padded(sample[at : at + 16])) for at in range(0, len(sample), 16)])
        self.mean = pooled.mean(0)
        self.axes = torch.linalg.svd(pooled - self.mean, full_matrices=False).Vh[:components].clone()

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        pooled = self.network.pooled(tokens, torch.ones_like(tokens))
        return self.network.head(pooled), nn.functional.linear(pooled, self.axes, -self.axes @ self.mean)


def trace(network: Network, sentences: Sequence[Sequence[int]], components: int, path: Path) -> None:
    network.cpu().requires_grad_(False)
    inputs = {"tokens": torch.tensor([sentences[0]] * 2)}
    write_onnx(Outputs(network, sentences, components), inputs, {"tokens": 1}, path)


def write_onnx(module: nn.Module, inputs: Mapping[str, Tensor], token_axes: Mapping[str, int], path: Path) -> None:
    """Any input's first axis may vary in size, and so may those that run along the tokens."""
    axes = {name: {0: "batch"} | ({token_axes[name]: "length"} if name in token_axes else {}) for name in inputs}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=20,
            # The newer exporter takes several times as long, for the same graph.
            dynamo=False,
        )
