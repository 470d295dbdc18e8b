"""Turns the multilingual model's weights into 8-bit ONNX: convert-model.py WEIGHTS OUT

The model is a BERT encoder. The graph takes token ids with no padding, and gives a vector for each.
"""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

LAYERS, HEADS, WIDTH, EPSILON = 12, 12, 384, 1e-12
RUNTIME_OPERATORS = "com.microsoft"
# With larger weights, the sums overflow on x86 processors that lack VNNI.
LARGEST_WEIGHT, LARGEST_EMBEDDING = 63, 127


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Any) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights.get_tensor(name))

    def quantized(self, name: str, largest: int) -> tuple[Any, Any]:
        """The matrix in whole numbers, and a scale for each of its rows."""
        matrix = self.weights.get_tensor(name)
        scales = np.abs(matrix).max(axis=1) / largest
        matrix /= scales[:, None]
        return matrix.round(out=matrix).astype(np.int8), scales

    def dense(self, source: str, name: str) -> str:
        matrix, scales = self.quantized(f"{name}.weight", LARGEST_WEIGHT)
        inputs = self.constant(matrix.T), self.constant(scales), "", self.weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", source, *inputs, domain=RUNTIME_OPERATORS)

    def normalized_sum(self, one: str, other: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self.node("Add", one, other)
        return self.node("LayerNormalization", total, scale, bias, epsilon=EPSILON)

    def embeddings(self, ids: str) -> str:
        table, scales = self.quantized("embeddings.word_embeddings.weight", LARGEST_EMBEDDING)
        words = self.node(
            "Cast", self.node("Gather", self.constant(table), ids), to=TensorProto.FLOAT
        )
        words = self.node("Mul", words, self.node("Gather", self.constant(scales[:, None]), ids))
        positions = self.weights.get_tensor("embeddings.position_embeddings.weight")
        first_type = self.weights.get_tensor("embeddings.token_type_embeddings.weight")[0]
        length = self.node("Shape", ids, start=1)
        used = self.node("Slice", self.constant(positions + first_type), self.constant([0]), length)
        return self.normalized_sum(words, used, "embeddings")

    def layer(self, source: str, name: str) -> str:
        parts = [
            self.dense(source, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        heads = self.node("MultiHeadAttention", *parts, num_heads=HEADS, domain=RUNTIME_OPERATORS)
        attended = self.dense(heads, f"{name}.attention.output.dense")
        source = self.normalized_sum(attended, source, f"{name}.attention.output")
        wide = self.dense(source, f"{name}.intermediate.dense")
        wide = self.node("Gelu", wide, domain=RUNTIME_OPERATORS)
        return self.normalized_sum(
            self.dense(wide, f"{name}.output.dense"), source, f"{name}.output"
        )


def convert(weights: Any) -> Any:
    graph = Graph(weights)
    tokens = graph.embeddings("input_ids")
    for number in range(LAYERS):
        tokens = graph.layer(tokens, f"encoder.layer.{number}")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
    vectors = helper.make_tensor_value_info(tokens, TensorProto.FLOAT, ["texts", "tokens", WIDTH])
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [ids], [vectors], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPERATORS, 1)],
    )


if __name__ == "__main__":
    with safe_open(sys.argv[1], framework="numpy") as file:
        onnx.save(convert(file), sys.argv[2])
