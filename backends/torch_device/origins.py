"""Following tensors through an executor, to tell whether its results were computed on the device.

Where a result lies says little: an executor may end with `.cpu()`, or compute on the host and end with `.to(device)`.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

import torch
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten

# Operators that hand values on, as views do, and the position of the argument that they come from.
_MOVES = {"_to_copy": 0, "clone": 0, "_unsafe_view": 0, "npu_dtype_cast": 0, "_npu_dtype_cast": 0, "copy_": 1}
# torch.tensor() and torch.from_numpy() announce data from outside torch with these.
_IMPORTS = ("lift_fresh", "lift_fresh_copy")


class Origin(Enum):
    INPUT = auto()  # an input's values, at most rearranged or cast, that never left the device
    DEVICE = auto()
    HOST = auto()


class Origins(TorchDispatchMode):
    """While active, records for each storage where its values were last computed."""

    def __init__(self, inputs: Mapping[str, torch.Tensor]) -> None:
        super().__init__()
        self._origins = {_key(tensor): Origin.INPUT for tensor in inputs.values()}
        self._inputs = {_key(tensor): name for name, tensor in inputs.items()}  # and their views and casts
        self.dtypes_used: dict[str, list[torch.dtype]] = {}  # in which each input reached a computing operator

    def of(self, tensor: torch.Tensor) -> Origin:
        return self._origins.get(_key(tensor)) or _place(tensor)

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        name = func.overloadpacket.__name__
        is_move = func.is_view or name in _MOVES
        for tensor in () if is_move or name.endswith("_like") else tree_flatten((args, kwargs))[0]:
            if isinstance(tensor, torch.Tensor) and self._origins.get(_key(tensor)) is Origin.INPUT:
                self.dtypes_used.setdefault(self._inputs[_key(tensor)], []).append(tensor.dtype)
        for tensor in tree_flatten(result)[0]:
            if not isinstance(tensor, torch.Tensor):
                continue
            origin = _place(tensor)
            if name in _IMPORTS:
                origin = Origin.HOST
            elif is_move:
                moved = args[_MOVES.get(name, 0)]
                if (source := self.of(moved)) is Origin.INPUT:
                    self._inputs[_key(tensor)] = self._inputs[_key(moved)]
                is_fetched_input = source is Origin.INPUT and origin is Origin.HOST
                origin = Origin.HOST if is_fetched_input else source
            self._origins[_key(tensor)] = origin
        return result


def _place(tensor: torch.Tensor) -> Origin:
    return Origin.HOST if tensor.device.type == "cpu" else Origin.DEVICE


def _key(tensor: torch.Tensor) -> StorageWeakRef | None:
    """A weak reference keeps a freed storage's address from being taken for another's. Sparse tensors have none."""
    return StorageWeakRef(tensor.untyped_storage()) if tensor.layout == torch.strided else None
