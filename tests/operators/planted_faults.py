"""A plugin that spoils built-in kernels, each with a fault that someone has reported of a real one."""

import torch

import harness
from harness.registry.names import shared_registry


def plant(*ops):
    """The function gets the sound kernel in front of its own arguments."""

    def decorate(fault):
        for op in ops:
            sound = shared_registry().get("kernel", f"aclnn{op}").value
            harness.kernel(f"aclnn{op}")(spoilt(fault, sound))

    return decorate


def spoilt(fault, sound):
    def call(inputs, **outputs):
        wanted = {name: outputs[name] for name in sound.wanted_outputs}
        return fault(lambda *given: sound.function(*given, **wanted), *inputs, *outputs.values())

    return {
        (): lambda *inputs: call(inputs),
        ("out",): lambda *inputs, out: call(inputs, out=out),
        ("valuesOut", "indicesOut"): lambda *inputs, valuesOut, indicesOut: call(
            inputs, valuesOut=valuesOut, indicesOut=indicesOut
        ),
    }[sound.signature.outputs]


def described_as(original, values):
    values.descriptor = original.descriptor
    return values


def as_if_dense(tensor):
    return described_as(tensor, tensor.as_strided(tensor.shape, torch.empty(tensor.shape).stride()))


@plant("Abs", "Neg")
def through_fp32(sound, x, out):
    return sound(x).float().to(x.dtype) if x.dtype == torch.int32 else sound(x)


@plant("Matmul", "Mm", "BatchMatMul")
def last_of_129_dropped(sound, a, b, mode, out):
    if a.shape[-1:] == (129,) and a.dtype == torch.float16:
        a = described_as(a, a.index_fill(-1, torch.tensor(128), 0))
    return sound(a, b, mode)


@plant("InplaceAddcdiv")
def strides_right_only_if_all_alike(sound, x, first, second, value, *_):
    is_mixed = x.is_contiguous() and first.is_contiguous() and not second.is_contiguous()
    return sound(x, first, as_if_dense(second) if is_mixed else second, value)


@plant("Topk")
def output_strides_ignored(sound, *arguments):
    *inputs, values_out, _ = arguments
    values, indices = sound(*inputs)
    as_if_dense(values_out).copy_(values)
    return None, indices


@plant("BitwiseNot")
def second_row_off_a_block(sound, x, out):
    result = sound(x).clone()
    if x.dim() > 1 and (row := x.shape[-1] * x.element_size()) > 32 and row % 32:
        result[..., 1:, 0] = x[..., 1:, 0]
    return result


@plant("Mean")
def rows_of_four_bytes(sound, x, dims, keep, dtype, out):
    result = sound(x, dims, keep, dtype)
    return result.roll(1) if keep and out.dim() > 1 and out.shape[-1] * out.element_size() == 4 else result


@plant("Silu")
def source_overwritten(sound, x, out):
    return x.sigmoid() ** 2 if x.numel() and x.data_ptr() == out.data_ptr() else sound(x)


@plant("RightShift")
def shift_of_rank_0(sound, x, bits, out):
    return sound(x, bits) if bits.dim() else x


@plant("ReduceSum")
def sum_stalls_in_fp16(sound, x, dims, keep, dtype, out):
    result = sound(x, dims, keep, dtype)
    return result.clamp(-2048, 2048) if out.dtype == torch.float16 and result.isfinite().all() else result


@plant("IndexPutImpl")
def cell_stalls_in_fp16(sound, x, indices, values, accumulate, unsafe):
    result = sound(x, indices, values, accumulate, unsafe)
    return result.clamp(-2048, 2048) if accumulate and x.dtype == torch.float16 else result


@plant("Softmax")
def long_rows_of_zeros(sound, x, dim, out):
    return sound(x, dim) * (x.dim() == 0 or x.shape[dim] < 4096)


@plant("Floor")
def just_below_a_whole_number(sound, x, out):
    return sound(described_as(x, x + 2e-7) if x.dtype == torch.float32 else x)


@plant("Maximum")
def nan_dropped(sound, x, other, out):
    return sound(x, other).nan_to_num(0, torch.inf, -torch.inf)
