"""Whether PyPTO tests can run here. Finding out imports neither pypto nor torch."""

from __future__ import annotations

import importlib.util
import os
from importlib import metadata

from harness.backends.pypto import calculator
from harness.core.errors import HarnessError
from harness.registry.backend import Availability

# The verifier's dump files and the runtime's underscore functions are no stable interface.
VERSION = "0.2.0"
INSTALL = "pip install '.[pypto]' in the harness checkout"


def has_board() -> bool:
    """pypto takes ASCEND_HOME_PATH to mean CANN, and reaches a card through torch_npu."""
    return bool(os.environ.get("ASCEND_HOME_PATH")) and importlib.util.find_spec("torch_npu") is not None


def probe(on_board: bool | None = None) -> Availability:
    """`on_board` asks about the board or about the verifier; None asks about whichever is here."""
    try:
        version = metadata.version("pypto")
    except metadata.PackageNotFoundError:
        return Availability(False, "pypto is not installed", installed=False, fix=INSTALL)
    if has_board() if on_board is None else on_board:
        if not has_board():
            fix = "source CANN's set_env.sh, and pip install '.[npu]' in the harness checkout; or use --backend emu"
            return Availability(False, "running PyPTO on the board needs ASCEND_HOME_PATH and torch_npu", fix=fix)
        return Availability(True, f"pypto {version} on the board")
    if version != VERSION:
        return Availability(False, f"the verifier needs pypto {VERSION}, and {version} is installed", fix=INSTALL)
    library = calculator.library_path()
    reason = f"pypto {version} in its graph verifier, on the CPU"
    if library.is_file():
        return Availability(True, reason, tried=(str(library),))
    if missing := calculator.missing_tools():
        reason = f"building the verifier's calculator needs {', '.join(missing)}"
        return Availability(False, reason, tried=(str(library),), fix="install cmake, make and g++ 9.4 or newer")
    return Availability(True, f"{reason}; the first run builds its calculator", tried=(str(library),))


def require(on_board: bool) -> None:
    state = probe(on_board)
    if not state.usable:
        raise HarnessError(f"PyPTO tests cannot run: {state.reason}\n  {state.fix}")
