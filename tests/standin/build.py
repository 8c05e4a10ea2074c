"""Compiling the stand-in with the system's C compiler, into folders shaped like CANN's."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent


@cache
def shared_install():
    """An install in the new layout with headers, built once per process. Leave it unchanged."""
    return install(_workshop() / "cann")


def install(root, *, old_layout=False, headers=True, omit=()):
    """Another install under `root`, without the functions named in `omit`. All share one simulated device."""
    libraries = {
        "libascendcl.so" if old_layout else "libacl_rt.so": ["runtime"],
        "libnnopbase.so": ["descriptors"],
    }
    if old_layout:
        libraries["libopapi.so"] = ["right", "quirks", "faulty"]
    else:
        libraries |= {"libopapi_math.so": ["right", "quirks"], "libopapi_nn.so": ["faulty"]}
    (root / "lib64").mkdir(parents=True)
    exports = root / "exports.map"
    exports.write_text(f"{{ local: {'; '.join(omit or ['none'])}; }};")
    for name, parts in libraries.items():
        _link(root / "lib64" / name, *map(_compiled, parts), f"-Wl,--version-script={exports}")
    if headers:
        for part in ("right", "quirks", "faulty"):
            _write_header(root / "include" / "aclnnop" / f"aclnn_{part}.h", SOURCES / f"{part}.c")
    return root


def custom_package(folder, source, *, header=True, link=(), binaries=None):
    """A vendor's package with the operators in this C text, which may use kernels.h. Returns its library.

    `binaries` gives the number that `kernel_binary` finds in it for each name.
    """
    library = folder / "op_api" / "lib" / "libcust_opapi.so"
    library.parent.mkdir(parents=True)
    for name, number in (binaries or {}).items():
        (folder / "op_impl").mkdir(exist_ok=True)
        (folder / "op_impl" / name).write_text(str(number))
    file = folder / "custom.c"
    file.write_text(f'#include "kernels.h"\n{source}')
    _link(library, file, "-Wl,--no-as-needed", *link)
    if header:
        _write_header(folder / "op_api" / "include" / "aclnn_custom.h", file)
    return library


@cache
def device_library():
    path = _workshop() / "libstandin_device.so"
    _cc("-shared", "-o", path, SOURCES / "device.c", "-O1", "-lm")
    return path


@cache
def _workshop():
    folder, owner = tempfile.mkdtemp(prefix="standin-"), os.getpid()
    atexit.register(lambda: os.getpid() == owner and shutil.rmtree(folder, ignore_errors=True))
    return Path(folder)


@cache
def _compiled(part):
    path = _workshop() / f"{part}.o"
    _cc("-c", "-o", path, SOURCES / f"{part}.c")
    return path


def _link(library, *inputs):
    _cc("-shared", "-o", library, *inputs, device_library(), "-lm")


def _write_header(path, source):
    """The prototypes come from the definitions, so the two cannot drift apart."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"ACLNN_API {prototype};\n" for prototype in _prototypes(source)))


@cache
def _prototypes(source):
    return re.findall(r"aclnnStatus\s+aclnn\w+\([^)]*\)", _cc("-E", "-P", source))


def _cc(*arguments):
    compiler = shutil.which(os.environ.get("CC", "cc"))
    if compiler is None:
        pytest.skip("the CANN stand-in needs a C compiler")
    command = [compiler, "-std=gnu11", "-Wall", "-fPIC", f"-I{SOURCES}", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
