"""The system's C++ compiler: finding it, running it and reading its messages."""

from __future__ import annotations

import functools
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.core.errors import HarnessError

INSTALL = "install one with `sudo apt install g++` or `sudo dnf install gcc-c++`, or name one in CXX"
_COMPILERS = ("g++", "clang++", "c++")
_KINDS = "fatal error|error|note|(?:recursively )?required (?:from|by)|in .constexpr. expansion"
_DIAGNOSTIC = re.compile(rf"^(\S[^:\n]*):(\d+):(?:\d+:)? +({_KINDS}):? (.*)$", re.M)
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )([^'\n]+)")
_INCLUDED_FROM = re.compile(r"^(?:In file included| +) from (\S[^:\n]*):(\d+)", re.M)


class NoCompiler(HarnessError):
    """There is no compiler, or it does not start."""


@dataclass(frozen=True)
class Diagnostic:
    path: Path
    line: int
    is_error: bool  # or else a note on how the compiler got there
    text: str


class BuildFailed(Exception):
    """The compiler or the linker refused, with this output."""

    def __init__(self, output: str, inputs: Sequence[Path] = ()) -> None:
        super().__init__(output)
        self.output = output
        self.inputs = tuple(inputs)  # the files that it had read, where it says

    @property
    def undefined(self) -> list[str]:
        """The symbols that the linker missed."""
        return list(dict.fromkeys(_UNDEFINED.findall(self.output)))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Errors and notes in order, with the lines that included or instantiated the code at fault."""
        found = {
            match.start(): Diagnostic(Path(match[1]), int(match[2]), "error" in match[3], match[4])
            for match in _DIAGNOSTIC.finditer(self.output)
        }
        for match in _INCLUDED_FROM.finditer(self.output):
            found[match.start()] = Diagnostic(Path(match[1]), int(match[2]), False, "included from here")
        return [found[position] for position in sorted(found)]


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]
    version: str  # all that `--version` prints

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version

    def __str__(self) -> str:
        return self.version.partition("\n")[0]

    def run(self, arguments: Sequence[str | Path]) -> str:
        """What the compiler printed. Raises BuildFailed where it fails."""
        # In the C locale its messages are in English, with plain quotation marks.
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, "LC_ALL": "C"},
        )
        if done.returncode:
            raise BuildFailed(done.stderr or f"{self.command[0]} ended with status {done.returncode}")
        return done.stdout


def find_compiler() -> Compiler:
    """The compiler that CXX names, or else the first one installed. Raises NoCompiler."""
    return _find(os.environ.get("CXX", "").strip(), os.environ.get("PATH"))


@functools.cache
def _find(chosen: str, path: str | None) -> Compiler:
    try:
        candidates = [shlex.split(chosen)] if chosen else [[name] for name in _COMPILERS]
    except ValueError as error:
        raise NoCompiler(f"CXX is not a command: {error}") from None
    for name, *options in candidates:
        if program := shutil.which(name, path=path):
            command = (program, *options)
            try:
                return Compiler(command, Compiler(command, "").run(["--version"]))
            except (OSError, BuildFailed) as error:
                raise NoCompiler(f"the C++ compiler {shlex.join(command)} does not start: {error}") from None
    raise NoCompiler(f"CXX names {chosen}, which is not a program" if chosen else "no C++ compiler was found")


def gcov_command(compiler: Compiler) -> list[str]:
    """The reader that belongs to this compiler, such as gcov-12 for g++-12."""
    program = Path(compiler.command[-1] if Path(compiler.command[0]).name == "ccache" else compiler.command[0])
    reader, *arguments = ["llvm-cov", "gcov"] if compiler.is_clang else ["gcov"]
    twins = [
        each.with_name(re.sub(r"clang(\+\+)?|[gc]\+\+", reader, each.name)) for each in (program, program.resolve())
    ]
    for candidate in (*(str(twin) for twin in twins if reader in twin.name), reader):
        if found := shutil.which(candidate):
            return [found, *arguments]
    raise HarnessError(
        f"--coverage needs {reader}, which comes with {'the llvm package' if compiler.is_clang else 'gcc'}"
    )
