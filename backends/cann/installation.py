"""Where CANN's libraries and headers lie. Nothing here loads one."""

from __future__ import annotations

import mmap
import os
import platform
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT_VARIABLES = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME")
USUAL_ROOTS = (
    "/usr/local/Ascend/cann",
    "/usr/local/Ascend/ascend-toolkit/latest",
    "/usr/local/Ascend/nnrt/latest",
    "~/Ascend/cann",
    "~/Ascend/ascend-toolkit/latest",
)
RUNTIME_NAMES = ("libacl_rt.so", "libascendcl.so")
DESCRIPTORS_NAME = "libnnopbase.so"

_OLD_OPERATOR_NAMES = [f"libaclnn_{part}.so" for part in ("ops_infer", "ops_train", "math", "sparse", "fft", "rand")]
_ATK_VENDORS = [
    vendor + family for vendor in ("customize", "custom") for family in ("", "_math", "_nn", "_cv", "_transformer")
]
_IN_PACKAGE = "op_api/lib/libcust_opapi.so"
KERNEL_PATH = "ASCEND_CUSTOM_OPP_PATH"


@dataclass(frozen=True)
class OperatorLibrary:
    path: Path
    header_folders: tuple[Path, ...]
    custom: bool
    trusted: bool = True  # torch_npu loads no custom library that belongs to another user, and nor do we

    @property
    def package(self) -> Path | None:
        """The folder that holds its kernel binaries too, where it lies in a package's usual place."""
        return next((path.parents[2] for path in (self.path, self.path.resolve()) if path.match(_IN_PACKAGE)), None)

    def may_define(self, symbol: str) -> bool:
        """Whether the file holds this name, told without loading it."""
        try:
            with self.path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                return content.find(symbol.encode() + b"\0") >= 0
        except (OSError, ValueError):
            return True


@dataclass(frozen=True)
class Installation:
    root: Path

    @property
    def library_folders(self) -> list[Path]:
        return [folder / "lib64" for folder in self._folders()]

    def candidates(self, *names: str) -> list[Path]:
        return [folder / name for name in names for folder in self.library_folders]

    @property
    def runtime(self) -> Path | None:
        return _first_file(self.candidates(*RUNTIME_NAMES))

    @property
    def descriptors(self) -> Path | None:
        return _first_file(self.candidates(DESCRIPTORS_NAME))

    @property
    def opp(self) -> Path:
        """The folder of operator packages."""
        return path_in("ASCEND_OPP_PATH") or self.root / "opp"

    def operator_libraries(self) -> list[OperatorLibrary]:
        """Those that exist, in search order: torch_npu's, with ATK's further places merged in."""
        headers = tuple(folder / "include" for folder in self._folders())
        # A package that replaces a built-in operator need not repeat its header.
        found = [
            OperatorLibrary(path, (path.parent.parent / "include", *headers), custom=True, trusted=_is_trusted(path))
            for path in _existing(self._custom_paths())
        ]
        return found + [OperatorLibrary(path, headers, custom=False) for path in _existing(self._built_in_paths())]

    def kernel_path(self) -> list[Path]:
        """What ASCEND_CUSTOM_OPP_PATH must list, for CANN to take each kernel from the package of its library.

        CANN looks only there and in `config.ini`. Under a library that was found any other way it would run
        the built-in kernel of that name.
        """
        listed = _kernel_path_entries()
        packages = {library.path: library.package for library in self.operator_libraries() if library.trusted}
        # An entry with no library stays in its place, since it may hold kernels alone.
        entries = {entry / _IN_PACKAGE: entry for entry in listed}
        in_order = (entries.get(path) or packages.get(path) for path in self._custom_paths())
        return list(dict.fromkeys(filter(None, in_order)))

    def choosers(self) -> list[str]:
        """The variables and the folder that decide which libraries are searched."""
        variables = (*ROOT_VARIABLES, "ASCEND_OPP_PATH", KERNEL_PATH, "ATK_CUSTOM_OPP_PATH")
        return [*(f"${variable}" for variable in variables), str(self.opp / "vendors")]

    def _folders(self) -> list[Path]:
        return [self.root, self.root / f"{platform.machine()}-linux"]

    def _custom_paths(self) -> Iterator[Path]:
        if library := path_in("ATK_CUSTOM_OPP_PATH"):
            yield library
        for entry in _kernel_path_entries():
            yield entry / _IN_PACKAGE
            yield from (entry / "vendors" / vendor / _IN_PACKAGE for vendor in _ATK_VENDORS)
        vendors = self.opp / "vendors"
        yield from (vendors / vendor / _IN_PACKAGE for vendor in (*_listed_vendors(vendors), "customize"))

    def _built_in_paths(self) -> Iterator[Path]:
        folders = [*self.library_folders, self.opp / "lib64"]
        for folder in folders:
            yield from sorted(folder.glob("libopapi_*.so"))
        yield from (folder / name for name in ("libopapi.so", *_OLD_OPERATOR_NAMES) for folder in folders)


def find() -> Installation | None:
    """The root that the environment names, whatever it holds; otherwise the first usual one that exists."""
    for variable in ROOT_VARIABLES:
        if root := path_in(variable):
            return Installation(root)
    roots = filter(os.path.isdir, usual_roots())
    return next(map(Installation, roots), None)


def usual_roots() -> list[Path]:
    return [Path(os.path.expanduser(root)) for root in USUAL_ROOTS]  # noqa: PTH111  (Path's raises without a home)


def path_in(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(value).absolute() if value else None


def _kernel_path_entries() -> list[Path]:
    return [Path(entry).absolute() for entry in os.environ.get(KERNEL_PATH, "").split(":") if entry]


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path's raises in a folder that may not be entered)


def _first_file(paths: Iterable[Path]) -> Path | None:
    return next(filter(is_file, paths), None)


def _existing(paths: Iterable[Path]) -> list[Path]:
    """Each file once, under the first name that leads to it."""
    found: dict[Path, Path] = {}
    for path in filter(is_file, paths):
        found.setdefault(path.resolve(), path.absolute())
    return list(found.values())


def _is_trusted(path: Path) -> bool:
    return path.stat().st_uid in (0, os.geteuid())


def _listed_vendors(vendors: Path) -> list[str]:
    config = vendors / "config.ini"
    text = config.read_text(encoding="utf-8-sig", errors="replace") if is_file(config) else ""
    line = re.search(r"^\s*load_priority[ \t]*=(.*)$", text, re.MULTILINE)
    return [name.strip() for name in line[1].split(",") if name.strip()] if line else []
