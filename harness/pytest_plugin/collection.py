"""Case files as pytest files, and cases as tests that run in a worker process."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import pytest

from harness.cases import formats, loader, selection
from harness.cases.profile import make_settings
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.core.results import Result
from harness.core.settings import Settings
from harness.registry import plugins
from harness.registry.backend import backend_for, label_of
from harness.reports.text import failure_lines
from harness.runner.idle import idle_warnings
from harness.runner.planning import Planner
from harness.runner.pool import Order, Pool, prepare

# A tag with one of these names would change what pytest does with the test.
_PYTEST_MARKERS = ("skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout")
_STATUS = "harness_status"


class Collector:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._markers: set[str] = set()
        self._ran_a_case = self._any_passed = False
        try:
            self.settings = _settings(config)
            self._plugins = plugins.expand(self.settings.plugins)
            self._backend = backend_for(self.settings)
        except HarnessError as error:
            raise pytest.UsageError(f"harness: {error}") from None
        self._suite_with = cache(partial(formats.Suite, settings=self.settings))
        self._planner = Planner(self.settings, label_of(self._backend).name)

    def pytest_report_header(self) -> list[str]:
        given = replace(self.settings, save_failures_mb=Settings.save_failures_mb)
        idle = idle_warnings(given, self._backend, {"out": "pytest writes the reports"})
        return [f"harness {line}" for line in (label_of(self._backend), *idle)]

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> CaseFile | None:
        if file_path.suffix == ".py" or loader.is_ignored(file_path):
            return None
        return self._collect(file_path, parent, is_named=parent.session.isinitpath(file_path))

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> CaseFile | None:
        """A PyPTO test is taken from pytest's own collector, which would import it into this process."""
        return self._collect(module_path, parent, is_named=False)

    def _collect(self, path: Path, parent: pytest.Collector, is_named: bool) -> CaseFile | None:
        file_format = formats.format_of(path)
        if file_format and (is_named or file_format.claims(path)):
            return CaseFile.from_parent(parent, path=path, collector=self)
        return None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._ran_a_case |= any(name == _STATUS for name, _ in report.user_properties)
        self._any_passed |= report.when == "call" and report.passed

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if "_pool" in vars(self):
            self._pool.close()
        # pytest calls a run green in which every test was skipped.
        nothing_verified = self._ran_a_case and not self._any_passed and not hasattr(self._config, "workerinput")
        if nothing_verified and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    def read(self, path: Path) -> list[Case]:
        start = self._config.invocation_params.dir
        given = (Path(os.path.normpath(start / argument.partition("::")[0])) for argument in self._config.args)
        root = next((folder for folder in given if folder in path.parents), path.parent)
        file = Path(os.path.relpath(path, start)) if Path.cwd() == start else path
        cases = loader.read_file(
            file, path.relative_to(root).as_posix(), self._suite_with(plugins.plugins_for(file, self._plugins))
        )
        return selection.select(cases, self.settings)

    def markers(self, case: Case) -> Iterator[str]:
        for tag in case.tags:
            name = "".join(letter if letter.isalnum() else "_" for letter in tag).lstrip("_")
            if name and name not in _PYTEST_MARKERS:
                if name not in self._markers:
                    self._markers.add(name)
                    self._config.addinivalue_line("markers", f"{name}: a tag of harness cases")
                yield name

    def run(self, case: Case) -> Result:
        order = self._planner.order(case)
        if not isinstance(order, Order):
            return self._planner.finish(case, order)
        prepare([case], self._backend, print)
        # A test before this one may have changed the working folder.
        start = self._config.invocation_params.dir
        here = case if Path.cwd() == start else replace(case, file=start / case.file)
        return self._planner.finish(case, self._pool.run_one(here))

    @cached_property
    def _pool(self) -> Pool:
        return Pool(self.settings, self._backend)


class CaseFile(pytest.File):
    def __init__(self, *, collector: Collector, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._collector = collector

    def collect(self) -> Iterator[CaseItem]:
        try:
            cases = self._collector.read(self.path)
        except HarnessError as error:
            raise self.CollectError(str(error)) from None
        for case in cases:
            yield CaseItem.from_parent(self, name=case.name, case=case, collector=self._collector)


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, collector: Collector, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._case = case
        self._collector = collector
        self.extra_keyword_matches.add(case.op)
        for name in collector.markers(case):
            self.add_marker(name)

    def setup(self) -> None:
        """The case runs here, because a failure in set-up is what pytest calls an error."""
        try:
            self._result = self._collector.run(self._case)
        except HarnessError as error:
            pytest.exit(f"harness: {error}", returncode=pytest.ExitCode.USAGE_ERROR)
        self.user_properties += [(_STATUS, self._result.status), ("harness_id", self._result.id)]
        if self._result.status == "error":
            self._fail()

    def runtest(self) -> None:
        result, settings = self._result, self._collector.settings
        if result.status == "failed" or (result.status == "unverified" and settings.fail_unverified):
            self._fail()
        if result.status == "xfailed":
            pytest.xfail(result.reason)
        if result.status != "passed":
            pytest.skip(f"{result.status}: {result.reason}")

    def _fail(self) -> None:
        pytest.fail("\n".join(failure_lines(self._result)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self._case.line or 1) - 1, self._case.id


def _settings(config: pytest.Config) -> Settings:
    profile = config.getoption("harness_config")
    if profile is None and config.getini("harness_config"):
        profile = (config.inipath.parent if config.inipath else config.rootpath) / config.getini("harness_config")
    settings = make_settings(
        profile,
        backend=config.getoption("harness_backend"),
        sources=config.getoption("harness_source"),
        soc=config.getoption("harness_soc"),
        plugins=config.getoption("harness_plugin"),
        seed=config.getoption("harness_seed"),
        jobs=1,
        save_failures_mb=0,
    )
    if unsupported := [
        name for name in ("baseline", "shard", "resume", "last_failed", "ray") if getattr(settings, name)
    ]:
        raise HarnessError(f"the profile sets {', '.join(unsupported)}, which only `harness run` supports")
    # pytest-xdist's workers are gw0, gw1 and so on, and take the cards in turn.
    number = int(getattr(config, "workerinput", {}).get("workerid", "gw0").removeprefix("gw"))
    return replace(settings, devices=(settings.devices[number % len(settings.devices)],))
