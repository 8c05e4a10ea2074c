"""What the parent decides about a case before a worker sees it, and adds to the result afterwards."""

from __future__ import annotations

import hashlib
import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from harness import __version__
from harness.cases.selection import is_too_large
from harness.comparison import names as standards
from harness.core.case import Case, NpyFile
from harness.core.results import Result, Status, result_for
from harness.core.settings import DEFAULT_SEED, Settings
from harness.runner import memory
from harness.runner.pool import Order

# The settings under which the same case can get another result.
DECISIVE = ("seed", "max_elements", "golden_only", "strided", "repeat", "memory_checks", "standards", "strict_xfail")


class Planner:
    def __init__(self, settings: Settings, backend: str, available_memory: int | None = None) -> None:
        self.budget = memory.budget(settings, available_memory)
        self._settings = settings
        self._backend = backend
        decisive = (getattr(settings, name) for name in (*DECISIVE, "perf", "timeout"))
        self._conditions = repr([__version__, backend, *decisive])
        self._digests: dict[Path, bytes] = {}
        self._fingerprints: dict[tuple[Path, ...], str] = {}

    def order(self, case: Case) -> Order | Result:
        """Work for a worker, or the result of a case that needs none."""
        if case.skip is not None:
            return result_for(case, "skipped", case.skip)
        if is_too_large(case, self._settings):
            return result_for(case, "skipped", f"its inputs hold {case.elements:,} elements, above --max-elements")
        if case.defect is not None:
            return result_for(case, "error", case.defect)
        try:
            precision = standards.resolve(case.standard, self._settings.standards).precision
        except ValueError:  # a plugin's own standard
            precision = "fp32"
        needed = memory.estimate(case, precision)
        if needed > self.budget:
            sizes = f"{case.elements:,} input elements need about {memory.size_text(needed)}"
            return result_for(case, "skipped", f"too big for memory: {sizes}, of {memory.size_text(self.budget)}")
        return Order(case, needed)

    def finish(self, case: Case, result: Result) -> Result:
        """Apply `xfail`, and add the rerun command and the fingerprint."""
        status: Status = result.status
        reason = " ".join(result.reason.split())
        if case.xfail is not None and status == "failed":
            status, reason = "xfailed", f"{case.xfail} ({reason})"
        elif case.xfail is not None and status == "passed":
            status = "failed" if self._settings.strict_xfail else "passed"
            reason = f"passed, although marked xfail: {case.xfail}"
        rerun = self.command("run", case) if status in ("failed", "error", "xfailed") else ""
        return replace(result, status=status, reason=reason, rerun=rerun, fingerprint=self.fingerprint(case))

    def command(self, verb: str, case: Case) -> str:
        """A shell command for this case alone."""
        settings = self._settings
        words = ["harness", verb, _path(case.file), *_option("-k", f"{case.file.name}::{case.name}")]
        words += [word for plugin in settings.plugins for word in ("-p", _path(plugin))]
        words += ["--golden-only"] if settings.golden_only else ["--backend", self._backend]
        words += _option("--seed", str(settings.seed)) if settings.seed != DEFAULT_SEED else []
        words += ["--config", _path(settings.config)] if settings.config else []
        words += ["--devices", str(settings.devices[0])] if settings.devices[0] else []
        words += ["--repeat", str(settings.repeat)] if settings.repeat > 1 else []
        words += ["--timeout", f"{settings.timeout:g}"] if settings.timeout != Settings.timeout else []
        words += ["--strided"] * settings.strided + ["--no-memory-checks"] * (not settings.memory_checks)
        return shlex.join(words)

    def fingerprint(self, case: Case) -> str:
        arrays = [tensor.data.path for tensor in case.tensors() if isinstance(tensor.data, NpyFile)]
        key = (case.file, *case.plugins, *arrays)
        if key not in self._fingerprints:
            # A plugin may import the modules beside it.
            neighbours = sorted({module for plugin in case.plugins for module in plugin.parent.glob("*.py")})
            self._fingerprints[key] = self._digest((*key, *neighbours))
        return self._fingerprints[key]

    def _digest(self, files: Iterable[Path]) -> str:
        digest = hashlib.sha256(self._conditions.encode())
        for file in files:
            if file not in self._digests:
                self._digests[file] = file_digest(file)
            digest.update(self._digests[file])
        return digest.hexdigest()[:16]


def file_digest(file: Path) -> bytes:
    """Empty for a file that cannot be read."""
    digest = hashlib.sha256()
    try:
        with file.open("rb") as stream:
            while block := stream.read(2**20):
                digest.update(block)
    except OSError:
        return b""
    return digest.digest()


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _option(flag: str, value: str) -> list[str]:
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]
