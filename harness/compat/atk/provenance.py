"""Which of the tensors that `after_call` returns were computed from what the device wrote.

Plugins mask, sort and replace results there. One that replaced them all would be compared with the golden
without the device having any say.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

from harness.tensors.nested import leaves

# These take only a shape or a dtype from their first tensor, or from their second.
_IGNORE_FIRST = {"zero_", "fill_", "copy_"} | {
    name for stem in ("zeros", "ones", "full", "empty") for name in (f"{stem}_like", f"new_{stem}")
}
_IGNORE_SECOND = {"to", "type_as", "view_as", "reshape_as", "expand_as"}
_LEAVE_TORCH = {"numpy", "tolist", "__array__", "item", "__dlpack__"}


class Provenance(TorchFunctionMode):
    """Follows values from storage to storage. Once they leave torch, any tensor of unknown origin may hold them."""

    def __init__(self) -> None:
        super().__init__()
        self.left_torch = False
        # The tensors are kept so that no address is used twice.
        self._known: dict[int, tuple[bool, torch.Tensor]] = {}

    def add(self, tensor: torch.Tensor, from_device: bool = True) -> None:
        self._known[_storage(tensor)] = (from_device, tensor)

    def add_host(self, values: Iterable[Any]) -> None:
        for tensor in _tensors(list(values)):
            self.add(tensor, from_device=False)

    def is_from_device(self, tensor: torch.Tensor) -> bool:
        known = self._known.get(_storage(tensor))
        return known[0] if known else self.left_torch

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "")
        sources = _tensors([args, kwargs])
        if not sources:
            return result
        if name in _LEAVE_TORCH:
            self.left_torch |= self.is_from_device(sources[0])
        elif name == "__setitem__":
            self._write(sources[0], sources[1:], _selects_all(args[1]))
        elif name in _IGNORE_FIRST and name.endswith("_"):
            self._write(sources[0], sources[1:], whole=True)
        else:
            sources = sources[1:] if name in _IGNORE_FIRST else sources[:1] if name in _IGNORE_SECOND else sources
            from_device = any(map(self.is_from_device, sources))
            for tensor in _tensors(result):
                self.add(tensor, from_device)
        return result

    def _write(self, target: torch.Tensor, sources: list[torch.Tensor], whole: bool) -> None:
        whole = whole and target.nbytes == target.untyped_storage().nbytes()
        self.add(target, any(map(self.is_from_device, sources if whole else [target, *sources])))


def _selects_all(index: Any) -> bool:
    return index is ... or (isinstance(index, slice) and index == slice(None))


def _tensors(value: Any) -> list[torch.Tensor]:
    return [item for item in leaves(value) if isinstance(item, torch.Tensor)]


def _storage(tensor: torch.Tensor) -> int:
    return tensor.untyped_storage().data_ptr()
