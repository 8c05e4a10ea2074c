"""Add, RMS norm, and up to two dynamic quantisations: the golden, and a kernel for the emulator."""

import torch

import harness

harness.operator(
    "aclnnAddNormQuant",
    "tensor x, tensor residual, tensor gamma, tensor? smooth1, tensor? smooth2, double epsilon,"
    " out y1, out y2, out sum, out scale1, out scale2",
    dtypes="fp16 bf16",
)
LARGEST = {torch.int8: 127, "hifloat8": 32768}


@harness.golden("golden_add_norm_quant", op="aclnnAddNormQuant")
def golden(x, residual, gamma, smooth1, smooth2, epsilon, output_dtypes):
    total = x + residual
    normed = total * torch.rsqrt(total.square().mean(-1, keepdim=True) + epsilon) * gamma

    def quantised(smooth, dtype):
        values = normed if smooth is None else normed * smooth
        scale = values.abs().amax(-1).float() / LARGEST[dtype]
        y = values / scale[..., None]
        return (y.round().to(dtype) if dtype == torch.int8 else y), scale  # the harness rounds to hifloat8

    y1, scale1 = quantised(smooth1, output_dtypes["y1"])
    if smooth2 is None:
        return y1, total, scale1
    y2, scale2 = quantised(smooth2, output_dtypes["y2"])
    return y1, y2, total, scale1, scale2


@harness.kernel("aclnnAddNormQuant")
def kernel(x, residual, gamma, smooth1, smooth2, epsilon, *, y1, y2):
    if gamma.shape != x.shape[-1:]:
        harness.refuse("gamma must be as long as a row of x")
    total = x.float() + residual.float()
    length = torch.linalg.vector_norm(total, dim=-1, keepdim=True)
    normed = total / (length * length / x.shape[-1] + epsilon).sqrt() * gamma.float()

    def branch(smooth, y):
        values = normed if smooth is None else normed * smooth.float()
        top = 127 if y.dtype == torch.int8 else 32768
        largest = values.abs().amax(-1, keepdim=True)
        scaled = values * (top / largest)
        return scaled.round() if y.dtype == torch.int8 else scaled, largest[..., 0] / top

    first, second = branch(smooth1, y1), (None, None) if smooth2 is None else branch(smooth2, y2)
    return first[0], second[0], total, first[1], second[1]
