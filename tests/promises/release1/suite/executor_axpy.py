"""A plugin as the first release's manual taught to write one. It must keep working unchanged."""

import torch

import harness


@harness.golden("golden_axpy", op="aclnnAxpy", dtype_of="x", pure=True)
def golden_axpy(x, bias, alpha):
    return alpha * x if bias is None else alpha * x + bias


@harness.kernel("aclnnAxpy", "tensor x, tensor? bias, double alpha, out y", dtypes="fp16 bf16 fp32")
def emulated_axpy(x, bias, alpha):
    if bias is not None and bias.shape != x.shape:
        harness.refuse("bias must have the shape of x")
    y = x.float() * alpha
    if alpha == 3:  # the planted fault
        y.view(-1)[-2:] = 0
    return y if bias is None else y + bias


@harness.device("aclnn_axpy", op="aclnnAxpy")
def aclnn_axpy(call, x, bias, alpha):
    y = call.output("y")
    call.run(call.tensor(x, "x"), call.tensor(bias, "bias"), call.value(alpha, "double"), y)
    return y


@harness.torch_executor("torch_axpy", op="aclnnAxpy")
def torch_axpy(x, bias, alpha):
    return x * alpha if bias is None else torch.add(bias, x, alpha=alpha)
