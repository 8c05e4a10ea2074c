"""The helpers of goldens that run one ONNX node. Their behaviour is assumed from how plugins use them."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import Any

import torch

__all__ = ["NP_TYPE_TO_TENSOR_TYPE", "expect", "trans_tensor_to_numpy"]

# In the order of ONNX's TensorProto.DataType, which counts from 1. The keys are torch's dtypes, despite the name.
_ONNX_TYPES = "float32 uint8 int8 uint16 int16 int32 int64 - bool half double uint32 uint64 cfloat cdouble bfloat16"
NP_TYPE_TO_TENSOR_TYPE = {
    getattr(torch, name): number for number, name in enumerate(_ONNX_TYPES.split(), 1) if hasattr(torch, name)
}


def trans_tensor_to_numpy(tensor: torch.Tensor) -> Any:
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).detach().cpu().numpy()


def expect(node: Any, input_types: Sequence[int], output_types: Sequence[int], name: str) -> Any:
    """A model of this one node."""
    helper = importlib.import_module("onnx").helper

    def describe(names: Sequence[str], types: Sequence[int]) -> list[Any]:
        present = [name for name in names if name]
        return [helper.make_tensor_value_info(name, number, None) for name, number in zip(present, types, strict=False)]

    graph = helper.make_graph([node], name, describe(node.input, input_types), describe(node.output, output_types))
    # Fixed versions, because onnx's newest are often ahead of what onnxruntime reads.
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
