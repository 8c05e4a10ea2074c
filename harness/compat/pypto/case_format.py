"""The `.py` format: each test function of a PyPTO TestBuilder file is one case."""

from __future__ import annotations

from pathlib import Path

from harness.cases.formats import Format
from harness.cases.model import Case, StandardSpec
from harness.compat.pypto import listing


class PyptoFormat(Format):
    def claims(self, path: Path) -> bool:
        return listing.is_builder_test(path)

    def read(self, path: Path, plugins: tuple[Path, ...]) -> list[Case]:
        op = "pypto." + path.stem.removeprefix("test_")
        tests = listing.list_tests(path)
        return [Case(name, path, op, standard=StandardSpec("allclose"), line=line) for name, line in tests.items()]
