"""The library with which PyPTO's verifier evaluates operators. The wheel ships it as C++ source only."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from filelock import FileLock, Timeout

from harness.core import activity
from harness.core.errors import HarnessError

LIBRARY = "libtile_fwk_calculator.so"


def library_path() -> Path:
    """Where the library for this pypto and this torch is kept, built or not."""
    # Builds of one torch version can differ in their C++ ABI, and then their libraries differ in size.
    torch_build = (_package("torch") / "lib" / "libtorch_cpu.so").stat().st_size
    name = f"pypto-{metadata.version('pypto')}-torch-{metadata.version('torch')}-{torch_build}-{platform.machine()}"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "ascend-op-harness" / name / LIBRARY


def missing_tools() -> list[str]:
    """The programs that a build needs and that are not on the PATH."""
    return [tool for tool in ("cmake", "make", os.environ.get("CXX") or "c++") if not shutil.which(tool)]


def ensure_built(notify: Callable[[str], None]) -> Path:
    """The library, built first if need be. Of several processes one builds and the others wait."""
    library = library_path()
    if library.is_file():
        return library
    if missing := missing_tools():
        raise HarnessError(f"building PyPTO's calculator needs {', '.join(missing)}, which the PATH does not have")
    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(library.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            notify("Waiting for another process that is building PyPTO's calculator")
            lock.acquire()
        try:
            if not library.is_file():
                notify(f"Building PyPTO's calculator into {library.parent}; this takes about a minute, once")
                with activity.building("PyPTO's calculator"):
                    _build(library)
        finally:
            lock.release()
    except OSError as error:
        raise HarnessError(f"cannot build PyPTO's calculator: {error}; XDG_CACHE_HOME chooses the folder") from None
    return library


def _build(library: Path) -> None:
    # Asked of a child, because importing torch may load torch_npu, which this process must not.
    abi = _run(sys.executable, "-c", "import torch; print(int(torch.compiled_with_cxx11_abi()))").split()[-1]
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        _run(
            "cmake",
            f"-S{_package('pypto') / 'lib' / 'calculator'}",
            f"-B{folder}",
            "-DCMAKE_BUILD_TYPE=Release",
            f"-DPY3_MOD_TORCH_VERSION={metadata.version('torch')}",
            f"-DPY3_MOD_TORCH_ROOT_PATH={_package('torch')}",
            f"-DPY3_MOD_TORCH_C_GLIBCXX_USE_CXX11_ABI={abi}",
        )
        _run("cmake", "--build", folder, "--parallel", "2")
        # Moved in whole, so that an interrupted build leaves nothing that looks finished.
        Path(folder, LIBRARY).replace(library)


def _run(*command: str) -> str:
    environment = {**os.environ, "TORCH_DEVICE_BACKEND_AUTOLOAD": "0"}
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment, check=False)
    if done.returncode:
        last_words = "\n".join((done.stdout + done.stderr).splitlines()[-15:])
        raise HarnessError(f"building PyPTO's calculator failed:\n{last_words}")
    return done.stdout


def _package(name: str) -> Path:
    return Path(str(metadata.distribution(name).locate_file(name)))
