"""Validate case files, running nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from harness.cli import options
from harness.core.errors import InvalidFiles, Problem


def configure(parser: ArgumentParser) -> None:
    options.add_case_options(parser)


def execute(arguments: Namespace) -> int:
    from harness.cases import selection
    from harness.cases.loader import load_cases
    from harness.cases.profile import make_settings

    settings = make_settings(**options.given(arguments))
    loaded = load_cases(arguments.paths, settings, thorough=True)
    cases = selection.shard(selection.select(loaded, settings), settings)
    if defects := [Problem(case.file, case.defect, case.line, f"case {case.name}") for case in cases if case.defect]:
        raise InvalidFiles(defects)
    print(f"ok: cases: {len(cases):,}, files: {len({case.file for case in cases}):,}")
    return 0
