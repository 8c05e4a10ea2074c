"""Where a PyPTO kernel runs: in the package's graph verifier on the CPU, or on the board.

Making a target imports pypto, which cannot be undone, and after one error pypto refuses every further kernel.
So a process makes one target, for one case.
"""

from __future__ import annotations

import ctypes
import importlib
import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from harness.backends.pypto import calculator
from harness.core import dtypes
from harness.core.errors import DeviceFailure
from harness.tensors.raw import tensor_of

# Records a kernel, given a pypto tensor for each of its inputs and outputs.
Trace = Callable[[list[Any]], None]


class Target(ABC):
    name: str

    def __init__(self, scratch: Path) -> None:
        # pypto would otherwise write into the working folder and the user's home.
        self._dumps = scratch / "output"
        os.environ["TILE_FWK_OUTPUT_DIR"] = str(self._dumps)
        os.environ["PYPTO_HOME"] = str(scratch)
        os.environ.setdefault("ASCEND_PROCESS_LOG_PATH", str(scratch / "log"))
        self.pypto: Any = importlib.import_module("pypto")

    @abstractmethod
    def run(self, trace: Trace, tensors: list[torch.Tensor]) -> list[torch.Tensor]:
        """What the kernel leaves in these host tensors, which are contiguous and may be overwritten."""

    def compile(self, trace: Trace, tensors: Sequence[torch.Tensor]) -> None:
        pypto = self.pypto
        declared = [
            pypto.tensor(list(tensor.shape), pypto.from_torch(tensor).dtype, f"tensor{position}")
            for position, tensor in enumerate(tensors)
        ]
        # Closing a half-recorded function can crash and hide the kernel's own exception, so it stays open then.
        self._recording = pypto.function("MAIN", *declared)
        for _ in self._recording.__enter__():
            trace(declared)
        self._recording.__exit__(None, None, None)


class Verifier(Target):
    """Evaluates the kernel's tensor graph with torch. It checks logic, not an NPU's rounding or scheduling."""

    name = "PyPTO's graph verifier"

    def __init__(self, scratch: Path) -> None:
        library = calculator.ensure_built(print)
        os.environ.pop("ASCEND_HOME_PATH", None)  # with it, pypto loads the real runtime
        super().__init__(scratch)
        ctypes.CDLL(str(library), mode=ctypes.RTLD_GLOBAL)

    def run(self, trace: Trace, tensors: list[torch.Tensor]) -> list[torch.Tensor]:
        pypto = self.pypto
        pypto.runtime._device_init()
        # The last stage before code generation. Its passes find faults such as a tile shape of too low a rank.
        pypto.set_host_options(compile_stage=pypto.CompStage.EXECUTE_GRAPH)
        pypto.set_verify_options(enable_pass_verify=True, pass_verify_pass_filter=[])
        # Only a tensor with a golden is dumped. Any will do, since the verifier's own verdict is not used.
        pypto.set_verify_golden_data(tensors, [tensor.clone() for tensor in tensors])
        self.compile(trace, tensors)
        pypto.runtime._device_fini()
        results = [self._read_dump(position, tensor) for position, tensor in enumerate(tensors)]
        for folder in self._dumps.glob("**/tensor_graph"):
            shutil.rmtree(folder)
        return results

    def _read_dump(self, position: int, like: torch.Tensor) -> torch.Tensor:
        dumps = list(self._dumps.glob(f"**/tensor_graph/tensor_graph~{position}~[0-9]*.data"))
        if len(dumps) != 1:
            raise DeviceFailure(f"the verifier left {len(dumps)} results for the kernel's tensor {position}")
        data = np.fromfile(dumps[0], np.uint8)
        if data.size != like.numel() * like.element_size():
            raise DeviceFailure(f"the kernel left {data.size} bytes in its tensor {position}, a {list(like.shape)}")
        return tensor_of(data, tuple(like.shape), dtypes.from_torch(like.dtype))


class Board(Target):
    name = "PyPTO on the board"

    def __init__(self, scratch: Path, card: int) -> None:
        self.npu = importlib.import_module("torch_npu").npu
        self.card = card
        os.environ["TILE_FWK_DEVICE_ID"] = str(card)
        super().__init__(scratch)
        self.npu.set_device(card)

    def run(self, trace: Trace, tensors: list[torch.Tensor]) -> list[torch.Tensor]:
        runtime = self.pypto.runtime
        runtime._device_init()
        self.compile(trace, tensors)
        data = [self.pypto.from_torch(tensor, f"data{position}") for position, tensor in enumerate(tensors)]
        runtime._device_run_once_data_from_host(*data)
        runtime._device_fini()
        return tensors

    def run_jit(self, launch: Trace, tensors: list[torch.Tensor], axes: Sequence[Any]) -> list[torch.Tensor]:
        """A kernel under `pypto.jit` compiles itself, and works on device memory."""
        on_card = [tensor.to(f"npu:{self.card}") for tensor in tensors]
        launch([self.pypto.from_torch(t, dynamic_axis=dynamic) for t, dynamic in zip(on_card, axes, strict=True)])
        self.npu.synchronize()
        return [tensor.cpu() for tensor in on_card]
