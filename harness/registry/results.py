"""Which of a golden's results belongs to which output, where a case ignores one, records it or defines it in part."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import torch

from harness.core.case import Case, Output
from harness.core.errors import CaseError
from harness.core.signature import Signature


@dataclass(frozen=True)
class Returned:
    output: Output
    value: Any  # a tensor or a list of them; None where the golden left it out
    mask: torch.Tensor | None = None  # of the elements that are defined


def needs_matching(case: Case) -> bool:
    return any(output.ignore or output.file or output.defined is not None for output in case.outputs)


def written_outputs(case: Case, signature: Signature, likely: frozenset[str] = frozenset()) -> list[Output]:
    """In the operator's order where that is known, and else in the case's."""
    names = [output.name for output in case.outputs]
    if set(names) <= {parameter.name for parameter in signature.parameters}:
        given = {argument.name for argument in case.arguments}
        listed, parameters = set(names), signature.parameters
        names = [p.name for p in parameters if p.name in listed or p.is_pure_output or p.name in likely - given]
    outputs = (case.output(name) or Output(name) for name in names)
    return [output for output in outputs if not output.absent]


def matched(outputs: list[Output], result: Any) -> list[Returned]:
    """A golden returns all the outputs, or all but the ignored ones, or only those that no file holds either."""
    compared = [output for output in outputs if not output.ignore]
    needed = [output for output in compared if not output.file]
    is_several = isinstance(result, tuple) or (isinstance(result, list) and len(compared) > 1)
    items = list(result) if is_several else [] if result is None else [result]
    if len(needed) == 1 and needed[0].defined == "golden" and _is_masked(result):
        items = [result]
    for names in ([output.name for output in each] for each in (outputs, compared, needed) if compared):
        if len(names) == len(items):
            values = dict(zip(names, items, strict=True))
            return [_returned(output, values.get(output.name)) for output in outputs]
    if len(needed) == len(compared) and all(output.defined is None for output in compared):
        # The case does not list every output, and the operator's signature is not known here.
        return [Returned(output, None) for output in outputs if output.ignore] + [
            Returned(Output(""), v) for v in items
        ]
    wanted = ", ".join(output.name for output in needed)
    raise CaseError(f"the golden returned {len(items)} results for {wanted}; list every output under `outputs`")


def _is_masked(value: Any) -> bool:
    is_pair = isinstance(value, tuple) and len(value) == 2 and not isinstance(value[0], tuple | list)
    return is_pair and str(getattr(value[1], "dtype", "")).endswith("bool")


def _returned(output: Output, value: Any) -> Returned:
    if value is None and not (output.ignore or output.file):
        raise CaseError(f"the golden returned None for {output.name}; mark it `ignore: true` if it is undefined")
    if output.defined != "golden":
        return Returned(output, value)
    if not _is_masked(value):
        raise CaseError(f"{output.name} has `defined: golden`, so the golden must return it as (values, mask of bools)")
    values, mask = map(torch.as_tensor, value)
    try:
        return Returned(output, values, mask.expand(values.shape))
    except RuntimeError:
        raise CaseError(
            f"the mask of {output.name} is {list(mask.shape)}, and its values {list(values.shape)}"
        ) from None
