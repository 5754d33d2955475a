"""From a traced ONNX file to one with 8-bit weights and activations."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

# AVX2 adds two products in 16 bits. With weights of this size that cannot overflow, so every processor agrees.
LARGEST_WEIGHT = 63
LARGE_CONSTANT = 50_000
Constants = dict[str, np.ndarray]


def quantize(traced: Path, path: Path, kept_tokens: Sequence[int] | None = None) -> None:
    """With `kept_tokens`, only those have embeddings, and they are numbered anew in that order."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded := traced.with_suffix(".folded.onnx"))
    onnxruntime.InferenceSession(traced, options, ["CPUExecutionProvider"])
    model = onnx.load(folded)
    constants = {each.name: to_array(each) for each in model.graph.initializer}
    constants |= {"last_axis": np.array([-1]), "largest": np.array(127, np.float32)}
    constants |= {"one": np.array(1, np.float32), "zero_point": np.array(128, np.uint8)}

    nodes: list[onnx.NodeProto] = []
    for node in model.graph.node:
        if node.op_type == "MatMul" and np.ndim(constants.get(node.input[1], 0)) == 2:
            nodes += _product(node, constants)
        elif node.op_type == "Gather" and node.input[0] in constants and node.input[1] == "tokens":
            nodes += _embedding(node, constants, kept_tokens)
        else:
            nodes.append(node)
    nodes = [*_halved(constants), *nodes]

    for part in (model.graph.node, model.graph.initializer, model.graph.value_info):
        del part[:]
    # Products with the same input share its quantization.
    model.graph.node.extend({node.output[0]: node for node in nodes}.values())
    model.graph.initializer.extend(from_array(values, name) for name, values in constants.items())
    onnx.save(model, path)


def _product(node: onnx.NodeProto, constants: Constants) -> list[onnx.NodeProto]:
    """Each token has a scale of its own. One for the batch, as is usual, would make a score depend on its batch."""
    (x, weights), y = node.input, node.output[0]
    constants[weights], scales = _eight_bits(constants[weights], LARGEST_WEIGHT, axis=0)
    constants[f"{weights}.scales"] = scales[0]
    integers = [f"{x}.integers", weights, "one", f"{weights}.scales", "zero_point"]
    return [
        make_node("Abs", [x], [f"{x}.sizes"]),
        make_node("ReduceMax", [f"{x}.sizes", "last_axis"], [f"{x}.size"]),
        make_node("Div", [f"{x}.size", "largest"], [f"{x}.scale"]),
        make_node("Div", [x, f"{x}.scale"], [f"{x}.scaled"]),
        make_node("QuantizeLinear", [f"{x}.scaled", "one", "zero_point"], [f"{x}.integers"]),
        make_node("MatMulIntegerToFloat", integers, [f"{y}.scaled"], domain="com.microsoft"),
        make_node("Mul", [f"{y}.scaled", f"{x}.scale"], [y]),
    ]


def _embedding(node: onnx.NodeProto, constants: Constants, kept: Sequence[int] | None) -> list[onnx.NodeProto]:
    (table, tokens), y = node.input, node.output[0]
    rows = constants[table] if kept is None else constants[table][kept]
    constants[table], constants[f"{table}.scales"] = _eight_bits(rows.astype(np.float32), 127, axis=1)
    return [
        make_node("Gather", [table, tokens], [f"{y}.integers"]),
        make_node("Gather", [f"{table}.scales", tokens], [f"{y}.scales"]),
        make_node("Cast", [f"{y}.integers"], [f"{y}.scaled"], to=onnx.TensorProto.FLOAT),
        make_node("Mul", [f"{y}.scaled", f"{y}.scales"], [y]),
    ]


def _halved(constants: Constants) -> list[onnx.NodeProto]:
    """The projected positions are stored in 16 bits, and widened when the file is loaded."""
    large = [name for name, values in constants.items() if values.ndim > 2 and values.size > LARGE_CONSTANT]
    for name in large:
        constants[f"{name}.half"] = constants.pop(name).astype(np.float16)
    return [make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT) for name in large]


def _eight_bits(values: np.ndarray, largest: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.abs(values).max(axis=axis, keepdims=True).clip(1e-12) / largest
    return np.round(values / scales).astype(np.int8), scales
