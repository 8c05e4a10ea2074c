"""What the parent decides about a case before a worker sees it, and adds to the result afterwards."""

from __future__ import annotations

import hashlib
import shlex
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from harness import __version__
from harness.cases.profile import make_settings
from harness.cases.selection import is_too_large
from harness.comparison import names as standards
from harness.core.case import Case, result_for
from harness.core.case_text import arguments_text
from harness.core.errors import size_text
from harness.core.results import PASSED_XFAIL, Result, Status
from harness.core.settings import DECISIVE, Settings, as_words
from harness.registry import dependencies
from harness.reports.history import rerun_folder
from harness.runner import memory
from harness.runner.pool import Order

# Below this, file order matters more than size: a worker then imports each suite's plugins as it reaches them.
_LARGE = 4 * 2**20


class Planner:
    def __init__(self, settings: Settings, backend: str, available_memory: int | None = None) -> None:
        self.budget = memory.budget(settings, available_memory)
        self._settings = settings
        self._backend = backend
        self._conditions = repr([__version__, backend, *(getattr(settings, name) for name in DECISIVE)])
        self._installation = dependencies.installation()
        self._declared: dict[object, str] = {}
        self._digest_now = cache(dependencies.digest_now)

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
            sizes = f"{case.elements:,} input elements need about {size_text(needed)}"
            return result_for(case, "skipped", f"too big for memory: {sizes}, of {size_text(self.budget)}")
        return Order(case, needed)

    def finish(self, case: Case, result: Result) -> Result:
        """Apply `xfail`, and add the rerun command and the fingerprint."""
        status: Status = result.status
        reason = " ".join(result.reason.split())
        if case.xfail is not None and status == "failed":
            status, reason = "xfailed", f"{case.xfail} ({reason})"
        elif case.xfail is not None and status == "passed":
            status = "failed" if self._settings.strict_xfail else "passed"
            reason = f"{PASSED_XFAIL}: {case.xfail}"
        result = replace(result, status=status, reason=reason, fingerprint=self._fingerprint(case, result.fingerprint))
        fails_unverified = self._settings.fail_unverified and not self._settings.golden_only
        if status in ("failed", "error", "xfailed") or (status == "unverified" and fails_unverified):
            return replace(result, rerun=self.command("run", case), inputs=arguments_text(case))
        return result

    def command(self, verb: str, case: Case) -> str:
        """A shell command for this case alone."""
        return self.file_command(verb, case.file, f"{case.file.name}::{case.name}")

    def file_command(self, verb: str, file: Path, keyword: str | None = None) -> str:
        settings = self._settings
        words = ["harness", verb, _path(file), *as_words("keyword", keyword)]
        words += as_words("plugins", map(_path, settings.plugins))
        words += [] if settings.golden_only else as_words("backend", self._backend)
        words += ["--config", _path(settings.config)] if settings.config else []
        words += as_words("devices", settings.devices[0]) if settings.devices[0] else []
        return shlex.join([*words, *self._decisive_words, *as_words("out", self._rerun_folder)])

    @cached_property
    def _rerun_folder(self) -> Path:
        return rerun_folder(self._settings.out)

    @cached_property
    def _decisive_words(self) -> list[str]:
        implied = make_settings(self._settings.config)
        # One case cannot reach the coverage that is asked of them all.
        wanted = replace(self._settings, min_coverage=0.0 if implied.min_coverage else implied.min_coverage)
        names = (*DECISIVE, "memory_mb", "fail_unverified")
        changed = (name for name in names if getattr(wanted, name) != getattr(implied, name))
        return [word for name in changed for word in as_words(name, getattr(wanted, name))]

    def identity(self, case: Case) -> str:
        """Of the case's own files and the settings. It is the same on every machine."""
        key = (case.file, *case.data_files())
        if key not in self._declared:
            self._declared[key] = _digest(self._conditions, dependencies.digest_now(dependencies.declared(case)))
        return self._declared[key]

    def still_holds(self, case: Case, earlier: Result) -> bool:
        # Free memory or the machine may have been the cause of these.
        return not (earlier.status in ("skipped", "error") or earlier.died) and self.is_unchanged(case, earlier)

    def is_unchanged(self, case: Case, earlier: Result) -> bool:
        """Whether nothing that an earlier result depended on has changed."""
        observed = self._digest_now(earlier.depends_on) if earlier.depends_on else ""
        return earlier.fingerprint == self._fingerprint(case, observed)

    def _fingerprint(self, case: Case, observed: str) -> str:
        return _digest(self.identity(case), self._installation, observed)


def in_running_order(orders: Iterable[Order], first: Collection[str] = ()) -> list[Order]:
    return sorted(orders, key=lambda each: (each.case.id not in first, -each.memory if each.memory > _LARGE else 0))


@lru_cache(maxsize=256)  # most cases of a file share one
def _digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)
