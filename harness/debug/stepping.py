"""`--pdb`: a workbench in this process that stops at the first line of the device executor."""

from __future__ import annotations

import pdb
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from harness.backends.aclnn.backend import AclnnBackend
from harness.backends.aclnn.call import Call
from harness.core.case import Case
from harness.core.settings import Settings
from harness.registry import executors
from harness.registry.backend import Backend, DeviceExecutor, Golden
from harness.registry.workbench import Workbench
from harness.trial.trial import Trial


class SteppingWorkbench(Workbench):
    def __init__(self, settings: Settings, backend: Backend, case: Case) -> None:
        super().__init__(settings, backend)
        self._case = case
        self._debugger: pdb.Pdb | None = None
        self._in_executor = False
        self._plugin: Path | None = None

    @property
    def has_quit(self) -> bool:
        return self._debugger is not None and self._debugger.quitting

    @contextmanager
    def on_card(self) -> Iterator[None]:
        if self._debugger is None:
            self._plugin = self._executor_plugin()
            sys.setprofile(self._watch)
        try:
            with super().on_card():
                yield
        finally:
            sys.setprofile(None)

    def _executor_plugin(self) -> Path | None:
        """A torch backend runs the golden as its executor."""
        trial = Trial(self._case, self.settings)
        entry = trial.golden
        if isinstance(self.backend, AclnnBackend):
            name = self._case.device or trial.registry.spec(self._case.op).device
            entry = trial.registry.find("device", name) if name else None
        return Path(entry.source.file).resolve() if entry and entry.source.is_supplied else None

    def _watch(self, frame: FrameType, event: str, _: object) -> None:
        """Skip the harness's own wrappers. A plugin's executor is reached once its file is."""
        if event != "call":
            return
        file = frame.f_code.co_filename
        if frame.f_code.co_name == "__call__":
            self._in_executor |= isinstance(frame.f_locals.get("self"), DeviceExecutor | Golden)
        if self._plugin:
            # A plugin's class may inherit every method, and then the call of the operator is the last chance.
            has_arrived = Path(file).resolve() == self._plugin or frame.f_code is Call.plan.__code__
        else:
            has_arrived = file != executors.__file__
        if self._in_executor and has_arrived:
            sys.setprofile(None)
            self._debugger = pdb.Pdb()
            self._debugger.set_trace(frame)
