"""Running an operator's host code, in a process of its own for each request. The other end is cpp/host/src."""

from __future__ import annotations

import json
import re
import signal
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from harness.backends.ascendc.chips import Chip
from harness.backends.ascendc.faults import Fault, Place, as_findings
from harness.backends.ascendc.host.definition import Attribute
from harness.backends.ascendc.source.text import quoting
from harness.backends.ascendc.toolchain import CPP
from harness.core.build_cache import Built
from harness.core.case import Shape
from harness.core.errors import DeviceFailure, Unverified
from harness.core.results import Finding

_GRACE_SECONDS = 5  # for code that blocks the alarm
_CAUSES = {
    signal.SIGFPE: "divided an integer by zero",
    signal.SIGSEGV: "crashed on a bad address",
    signal.SIGABRT: "aborted",
}
_ELEMENTS = {"int64": "int64", "ints": "int64", "double": "float32", "floats": "float32", "bool": "?", "bools": "?"}


@dataclass(frozen=True)
class HostTensor:
    dtype: int
    format: int
    shape: Shape
    storage_shape: Shape
    data: bytes | None = None  # of a value-dependent input
    strides: Shape = ()  # where the kernel gets a tensor that is not contiguous


@dataclass(frozen=True)
class Tiling:
    data: bytes
    key: int
    block_dim: int
    workspace_bytes: int
    needs_atomic: bool


@dataclass(frozen=True)
class Planned:
    refused_by: str | None
    shapes: list[list[int] | None]  # inferred, for each output that is present; empty without shape inference
    tiling: Tiling | None
    errors: list[tuple[str, str, int]]  # as logged: text, file and line
    printed: str

    @property
    def last_words(self) -> str:
        return last_words(self.errors, self.printed)


def last_words(errors: Sequence[tuple[str, str, int]], printed: str) -> str:
    """The first error that it logged, which is the cause of any others, or else the last line that it printed."""
    if errors:
        text, file, line = errors[0]
        return f": {text.strip()}" + ("" if Path(file).is_relative_to(CPP) else f" ({file}:{line})")
    return "".join(f": {line.strip()}" for line in printed.strip().splitlines()[-1:]) or ", and logged nothing"


@dataclass(frozen=True)
class HostProgram:
    program: Path
    library: Built  # the operator's code
    chip: Chip

    def types(self, seconds: float) -> list[str]:
        return list(self.ask(["list"], [], seconds)["types"])

    def describe(self, op_type: str, seconds: float) -> dict[str, Any]:
        return self.ask(["describe", op_type], [], seconds)

    def plan(
        self,
        op_type: str,
        tensors: tuple[Sequence[Sequence[HostTensor]], Sequence[Sequence[HostTensor]]],
        attributes: Sequence[tuple[Attribute, Any]],
        stages: tuple[bool, bool],
        seconds: float,
    ) -> Planned:
        """`tensors` are the members of inputs and outputs. `stages` chooses shape inference, and tiling."""
        words = [word for side in tensors for word in _tensor_words(side)]
        words += [len(attributes), *(word for pair in attributes for word in _attribute_words(*pair))]
        words += map(int, stages)
        reply = self.ask(["plan", op_type], words, seconds)
        tiling = None
        if given := reply.get("tiling"):
            workspace = sum(given["workspaces"])
            tiling = Tiling(
                bytes.fromhex(given["data"]), given["key"], given["block_dim"], workspace, given["needs_atomic"]
            )
        return Planned(reply.get("refused_by"), reply.get("shapes", []), tiling, reply["errors"], reply["printed"])

    def ask(self, command: Sequence[str], words: Sequence[object], seconds: float) -> dict[str, Any]:
        figures = self.chip.figures()
        request = " ".join(map(str, [len(figures), *(word for figure in figures for word in figure), *words]))
        try:
            done = subprocess.run(
                [self.program, self.library.path, str(seconds), *command],
                input=request,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=seconds + _GRACE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise _failure(Finding("timeout", f"the host code did not end within {seconds:.3g} s")) from None
        reply = json.loads(done.stdout) if done.stdout else {}
        if missing := re.search(r"undefined symbol: (\w+)", reply.get("unloadable") or done.stderr[-500:]):
            raise MissingSymbol(missing[1])
        said = "".join(f": {line.strip()}" for line in done.stderr.strip().splitlines()[-1:])
        if "signal" in reply:
            raise _failure(self._stopped(reply, seconds, said))
        if not reply or "unloadable" in reply:
            cause = reply.get("unloadable", f"ended its process with status {done.returncode}{said}")
            raise _failure(Finding("crash", f"the host code {cause}"))
        return {**reply, "printed": done.stderr}

    def _stopped(self, reply: dict[str, Any], seconds: float, said: str) -> Finding:
        number = signal.Signals(reply["signal"])
        if number == signal.SIGALRM:
            kind, cause = "timeout", f"was still running after {seconds:.3g} s"
        else:
            kind, cause = "crash", f"{_CAUSES.get(number, 'crashed')} ({number.name})"
        message = f"{reply['stage']} {cause}{said if number == signal.SIGABRT else ''}"
        frames = tuple((self.library.path, offset) for offset in reply["frames"])
        (found,) = as_findings([Fault(kind, message, False, 0, (Place("", frames),))])
        return quoting(Finding(kind, message, location=found.location, calls=found.calls))


class MissingSymbol(Unverified):
    """The host code reached something that none of the sources which were found defines."""

    def __init__(self, symbol: str) -> None:
        self.symbol = _demangled(symbol)
        super().__init__(
            f"the host code needs {self.symbol}, which is neither modelled nor in the sources that were found"
        )


@cache
def _demangled(symbol: str) -> str:
    return subprocess.run(["c++filt", symbol], capture_output=True, text=True).stdout.strip()


def _failure(finding: Finding) -> DeviceFailure:
    return DeviceFailure(finding.headline, findings=(finding,))


def _tensor_words(ports: Sequence[Sequence[HostTensor]]) -> Iterator[object]:
    yield len(ports)
    for members in ports:
        yield len(members)
        for one in members:
            yield from (one.dtype, one.format, len(one.shape), *one.shape, len(one.storage_shape), *one.storage_shape)
            yield from (len(one.strides), *one.strides)
            yield "-" if one.data is None else f"x{one.data.hex()}"


def _attribute_words(attribute: Attribute, value: Any) -> tuple[int, str]:
    if attribute.type == "string":
        return -1, f"x{(value or '').encode().hex()}"
    is_list = attribute.type.endswith("s")
    with np.errstate(over="ignore"):
        values = np.array((value or []) if is_list else [value or 0], _ELEMENTS[attribute.type])
    return len(values) if is_list else -1, f"x{values.tobytes().hex()}"
