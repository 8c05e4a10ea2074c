"""The backward pass of a case with `backward: true`: the gradients follow the outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from harness.core.case import Case, Inputs
from harness.core.errors import Unverified
from harness.registry.backend import Golden, Mode
from harness.tensors.nested import leaves

GRADIENT = ".grad"  # follows an input's name
Upstream = Callable[[torch.Tensor, int], torch.Tensor]  # the gradient that arrives at an output, by its position


def with_backward(golden: Golden, case: Case) -> Golden:
    """A golden or torch executor that runs the backward pass too, where the case asks for it."""
    return WithGradients(golden) if case.backward and "backward" not in golden.reads else golden


def differentiated(case: Case) -> list[str]:
    """The float inputs that are marked `requires_grad`, or all of them where none is."""
    floats = {name: spec for name, spec in case.named_tensors() if spec.dtype.kind in ("float", "complex")}
    return [name for name, spec in floats.items() if spec.requires_grad] or list(floats)


class WithGradients(Golden):
    def __init__(self, forward: Golden) -> None:
        self.forward = forward
        self.pure = forward.pure
        self.reads = (*forward.reads, "backward")

    def __call__(self, case: Case, inputs: Inputs, mode: Mode) -> Any:
        names = set(differentiated(case))
        wanted = []

        def tracked(name: str, value: Any) -> Any:
            if isinstance(value, list | tuple):
                return type(value)(tracked(f"{name}[{index}]", item) for index, item in enumerate(value))
            if name not in names:
                return value
            wanted.append(value.detach().requires_grad_())
            # autograd lets nothing write to a leaf.
            is_written = case.output(name.partition("[")[0]) or case.op.startswith("aclnnInplace")
            return wanted[-1].clone() if is_written else wanted[-1]

        with torch.enable_grad():
            result = self.forward(case, {name: tracked(name, value) for name, value in inputs.items()}, mode)
            if results := followed_by_gradients(result, wanted, _varied):
                return results
        raise Unverified(f"no backward ran on {mode.device}: autograd sees no result that depends on a float input")


def followed_by_gradients(result: Any, wanted: Sequence[torch.Tensor], upstream: Upstream) -> tuple[Any, ...]:
    """The results, then a gradient for each wanted tensor. Empty where no result depends on any."""
    outputs = list(leaves(result))
    differentiable = [output for output in outputs if isinstance(output, torch.Tensor) and output.requires_grad]
    if not (wanted and differentiable):
        return ()
    arriving = [upstream(output, position) for position, output in enumerate(differentiable)]
    with torch.autograd.set_multithreading_enabled(False):  # on this thread, which is the one that opened the card
        gradients = torch.autograd.grad(differentiable, wanted, arriving, allow_unused=True)
    filled = [torch.zeros_like(x) if found is None else found for x, found in zip(wanted, gradients, strict=True)]
    return tuple(value.detach() if isinstance(value, torch.Tensor) else value for value in (*outputs, *filled))


def _varied(output: torch.Tensor, position: int) -> torch.Tensor:
    """Quarters from -2 to 2, which every dtype holds. Under all ones, a softmax's gradient would be 0."""
    steps = torch.randint(-8, 8, output.shape, generator=torch.Generator().manual_seed(position))
    # The last step is on the output's device, so that a gradient that is only handed on counts as computed there.
    return (steps + (steps >= 0)).to(output.dtype).to(output.device) * 0.25
