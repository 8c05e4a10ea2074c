"""Calling ACL functions, and deciding whom a bad status blames."""

from __future__ import annotations

from typing import Any

from harness.backends.cann.installation import Installation
from harness.backends.cann.library import DESCRIPTOR_FUNCTIONS, RUNTIME_FUNCTIONS, bind_all, open_library
from harness.core.errors import CaseError, DeviceFailure, HarnessError
from harness.core.statuses import NO_KERNEL_PACKAGE, is_device_fault, status_text

# No case can run without these. Any other function is needed only by the case that uses it, or has a fall-back.
_ESSENTIAL = (
    "aclInit",
    "aclrtSetDevice",
    "aclrtCreateStream",
    "aclrtSynchronizeStream|aclrtSynchronizeStreamWithTimeout",
    "aclrtMalloc",
    "aclrtFree",
    "aclrtMemcpy",
    "aclCreateTensor",
    "aclDestroyTensor",
)
_NO_PACKAGE = "CANN's kernel package is missing"
_MACHINE_FAULTS = {
    **dict.fromkeys((200000, 207001, 207018), "out of device memory"),
    **dict.fromkeys((561107, 561112), _NO_PACKAGE),
}
_MESSAGE_LIMIT = 2000


class Acl:
    """The runtime and descriptor libraries of one install."""

    def __init__(self, installation: Installation) -> None:
        # Set once the process can no longer trust the device.
        self.broken = False
        self._functions: dict[str, Any] = {}
        libraries = ((installation.runtime, RUNTIME_FUNCTIONS), (installation.descriptors, DESCRIPTOR_FUNCTIONS))
        for path, signatures in libraries:
            if path is None:
                raise HarnessError(f"the CANN install at {installation.root} lacks a library")
            try:
                self._functions |= bind_all(open_library(path, shared=True), signatures)
            except OSError as error:
                raise HarnessError(f"cannot load {path}: {error}") from None
        if missing := [names for names in _ESSENTIAL if not any(map(self.has, names.split("|")))]:
            listed = ", ".join(names.partition("|")[0] for names in missing)
            raise HarnessError(f"{installation.runtime} and {installation.descriptors} lack {listed}")

    def has(self, name: str) -> bool:
        return name in self._functions

    def __getitem__(self, name: str) -> Any:
        try:
            return self._functions[name]
        except KeyError:
            raise CaseError(f"this CANN has no {name}") from None

    def call(self, name: str, *arguments: Any) -> None:
        """Call a function that serves the harness, so that only a device fault can be the kernel's doing."""
        if status := self[name](*arguments):
            text = self.explain(f"{name} failed", status)
            self.raise_unless_local(status, text)
            raise CaseError(text)

    def attempt(self, name: str, *arguments: Any) -> bool:
        """Whether a function that the harness can do without exists and succeeded."""
        if not self.has(name):
            return False
        if status := self[name](*arguments):
            text = self.explain(f"{name} failed", status)
            if is_device_fault(status):
                raise self.fatal(text)
        return not status

    def create(self, name: str, *arguments: Any) -> int:
        if handle := self[name](*arguments):
            return handle
        raise CaseError(f"{name} returned NULL{self._recent_message()}")

    def explain(self, what: str, status: int) -> str:
        """A failure in words. This takes ACL's message, which can be read only once."""
        return f"{what} with {status_text(status)}{self._recent_message()}"

    def raise_unless_local(self, status: int, text: str) -> None:
        """Raise for a status that speaks of the device or the machine, and not just of this call."""
        if is_device_fault(status):
            raise self.fatal(text)
        if status in _MACHINE_FAULTS:
            raise CaseError(f"{_MACHINE_FAULTS[status]}: {text}")
        # Most operators turn that into a status of their own, such as 561103, and only the message tells.
        if NO_KERNEL_PACKAGE.search(text):
            raise CaseError(f"{_NO_PACKAGE}: {text}")

    def fatal(self, text: str) -> DeviceFailure:
        self.broken = True
        return DeviceFailure(text, fatal=True)

    def _recent_message(self) -> str:
        message = self["aclGetRecentErrMsg"]() if self.has("aclGetRecentErrMsg") else None
        text = " ".join(message.decode(errors="replace").split()) if message else ""
        shown = text[:_MESSAGE_LIMIT]
        if not NO_KERNEL_PACKAGE.search(shown) and (cause := NO_KERNEL_PACKAGE.search(text)):
            shown += f" ... {cause[0]}"
        return f": {shown}" if shown else ""
