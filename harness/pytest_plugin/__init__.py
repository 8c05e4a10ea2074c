"""The pytest plugin. pytest imports this module in every run, so it only declares the options."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("harness", "collect harness case files and PyPTO tests", type="bool", default=False)
    parser.addini("harness_config", "a harness profile, relative to this file")
    group = parser.getgroup("harness")
    group.addoption("--harness", action="store_true", help="collect harness case files and PyPTO tests")
    group.addoption("--harness-config", metavar="FILE", help="a harness profile")
    group.addoption("--harness-backend", metavar="BACKEND", help="auto, cann, emu, ascendc or torch:DEVICE")
    group.addoption("--harness-source", metavar="DIR", action="append", help="an Ascend C operator's folder")
    group.addoption("--harness-soc", metavar="NAME", help="the chip that ascendc models")
    group.addoption("--harness-plugin", metavar="PATH", action="append", help="a harness plugin")
    group.addoption("--harness-seed", metavar="N", help="for all input data")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("harness") or config.getini("harness"):
        from harness.pytest_plugin.collection import Collector

        config.pluginmanager.register(Collector(config), "harness-collector")
