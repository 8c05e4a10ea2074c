"""The golden of LinearRelu. It loads by itself, since it lies beside the case file."""

import torch

import harness


@harness.golden("linear_relu", op="aclnnLinearRelu")
def linear_relu(x, weight, bias):
    return torch.relu(x.to(bias.dtype) @ weight.to(bias.dtype).T + bias)
