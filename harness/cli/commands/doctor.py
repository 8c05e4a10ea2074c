"""Show which backends are usable on this machine, and how to fix the others."""

from __future__ import annotations

import platform
from argparse import ArgumentParser, Namespace
from importlib import metadata
from typing import TYPE_CHECKING

from harness import __version__
from harness.cli import options
from harness.core import extensions

if TYPE_CHECKING:
    from harness.core.settings import Settings
    from harness.registry.backend import Availability

_BUILT_IN = ("emu", "ascendc", "cann", "torch:npu", "torch:cuda", "torch:cpu", "pypto")
_UNUSABLE = 2


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--backend", metavar="BACKEND", help="only this one; exit status 2 where it is not usable")
    options.add(parser, "devices")


def execute(arguments: Namespace) -> int:
    from harness.cases.profile import make_settings

    settings = make_settings(devices=arguments.devices)
    print(
        f"harness {__version__}, Python {platform.python_version()}, torch {_torch_version()}, {platform.machine()}\n"
    )
    if arguments.backend:
        name = arguments.backend.lower()
        if name == "auto":
            name = "cann" if _probe("cann", settings).installed else "emu"
        return 0 if _show(name, settings).usable else _UNUSABLE
    families = {name.partition(":")[0] for name in _BUILT_IN}
    names = (*_BUILT_IN, *(name for name in extensions.names("backends") if name not in families))
    cann = {name: _show(name, settings) for name in names}["cann"]
    if cann.installed and not cann.usable:
        print("\n--backend auto stops with an error: a broken CANN install never falls back to the emulator.")
    else:
        print(f"\n--backend auto chooses {'cann' if cann.usable else 'emu, which says nothing about a real kernel'}.")
    return 0


def _show(name: str, settings: Settings) -> Availability:
    from harness.reports.text import printable

    state = _examine(name, settings)
    lines = [f"{name:<11} {'usable' if state.usable else 'not usable':<11} {state.reason}"]
    lines += [f"{'':<23} tried: {path}" for path in state.tried]
    lines += [f"{'':<23} fix: {state.fix}"] if state.fix else []
    print(printable("\n".join(lines)), flush=True)
    return state


def _examine(name: str, settings: Settings) -> Availability:
    from harness.backends.cann.backend import CannBackend
    from harness.backends.pypto import availability as pypto
    from harness.registry.backend import Availability

    try:
        if name == "cann":
            return CannBackend(name, settings).examine()
        return pypto.probe() if name == "pypto" else _probe(name, settings)
    except ImportError as error:  # one backend's trouble must not hide the others
        return Availability(False, f"it cannot be imported: {error}", fix="reinstall the package that supplies it")


def _probe(name: str, settings: Settings) -> Availability:
    from harness.registry.backend import create_backend

    return create_backend(name, settings).probe()


def _torch_version() -> str:
    try:
        return metadata.version("torch")
    except metadata.PackageNotFoundError:
        return "not installed"
