"""The request for one call of a hand-written function, and its reply. The other end is cpp/op_api/src/call.cpp."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.backends.aclnn import abi
from harness.backends.aclnn.host_runtime import HostRuntime
from harness.backends.aclnn.runtime import TensorDescriptor
from harness.core.case import Shape
from harness.core.signature import DESCRIPTOR_TYPES, Signature

_ELEMENTS = {"ints": "int64", "floats": "float32", "bools": "?"}


@dataclass(frozen=True)
class Answer:
    """What became of a step. The function is called again with it, and so goes on as it would under CANN."""

    status: int = 0
    shapes: Sequence[Sequence[int]] = ()


@dataclass(frozen=True)
class Tensor:
    """An aclTensor, as it was described when a step was added."""

    storage: int
    dtype: int
    format: int
    shape: Shape
    strides: Shape
    offset: int
    original_shape: Shape
    storage_shape: Shape


@dataclass(frozen=True)
class Argument:
    type: str  # as in a signature
    value: Any
    tensors: list[Tensor]


@dataclass(frozen=True)
class Step:
    """A launch, or a shape inference."""

    unit: str
    type: str
    place: str
    runs: bool  # phase two ran the executor that holds it
    inputs: list[Argument]
    outputs: list[Argument]
    attributes: list[Argument]
    workspaces: list[Argument]

    @staticmethod
    def parse(given: Mapping[str, Any]) -> Step:
        def tensor(fields: Mapping[str, Any]) -> Tensor:
            return Tensor(**{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})  # type: ignore[arg-type]

        def arguments(listed: Sequence[Mapping[str, Any]]) -> list[Argument]:
            return [Argument(one["type"], one["value"], list(map(tensor, one["tensors"]))) for one in listed]

        return Step(**{k: arguments(v) if isinstance(v, list) else v for k, v in given.items()})  # type: ignore[arg-type]


@dataclass(frozen=True)
class Passed:
    """One of the caller's tensors."""

    name: str
    handle: int
    descriptor: TensorDescriptor


class Request:
    """The caller's allocations are the first storages, in the order of `addresses`."""

    def __init__(self, runtime: HostRuntime, signature: Signature, arguments: Sequence[Any]) -> None:
        self.tensors: list[Passed] = []
        self.addresses: list[int] = []
        self._runtime = runtime
        pairs = zip(signature.parameters, abi.converted(signature, arguments), strict=True)
        self._arguments = [len(arguments), *(w for p, given in pairs for w in self._argument(p.name, p.type, given))]

    def words(self, answers: Mapping[int, Answer]) -> list[object]:
        words: list[object] = [len(answers)]
        for step, answer in answers.items():
            words += [step, answer.status, len(answer.shapes), *(w for shape in answer.shapes for w in _sizes(shape))]
        return [*words, len(self.addresses), *self._arguments]

    def _argument(self, name: str, kind: str, given: Any) -> Iterator[object]:
        if kind != "string" and kind not in DESCRIPTOR_TYPES:
            yield from ("plain", _hex(bytes(given)))
        elif (handle := abi.handle_of(given)) is None:
            yield from ("null", "-")
        else:
            yield kind
            yield from [_hex(given.value)] if kind == "string" else self._descriptor(name, kind, handle)

    def _descriptor(self, name: str, kind: str, handle: int) -> Iterator[object]:
        content = self._runtime.content(kind, handle)
        if kind == "scalar":
            dtype, data = self._runtime.scalar_bytes[handle]
            yield from (dtype.acl, _hex(data))
        elif kind in _ELEMENTS:
            yield from (len(content), _hex(np.array(content, _ELEMENTS[kind]).tobytes()))
        elif kind != "tensor":
            yield len(content)
            for index, member in enumerate(content):
                yield from self._descriptor(f"{name}[{index}]", kind[:-1], member)
        else:
            self.tensors.append(Passed(name, handle, content))
            if content.address not in self.addresses:
                self.addresses.append(content.address)
            yield from (self.addresses.index(content.address), content.dtype.acl, content.format)
            yield from (
                *_sizes(content.shape),
                *_sizes(content.strides),
                *_sizes(content.storage_shape),
                content.offset,
            )


def _sizes(shape: Sequence[int]) -> list[int]:
    return [len(shape), *shape]


def _hex(data: bytes) -> str:
    return f"x{data.hex()}"
