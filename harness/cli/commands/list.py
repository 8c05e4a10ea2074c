"""List the ids of cases, running nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from harness.cli import options


def configure(parser: ArgumentParser) -> None:
    options.add_case_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="add operator, input shapes, standard and tags")


def execute(arguments: Namespace) -> int:
    from harness import api
    from harness.reports.text import printable

    for case in api.load(arguments.paths, **options.given(arguments)):
        cells = [case.id]
        if arguments.verbose:
            shapes = " ".join(f"{tensor.dtype}{list(tensor.shape)}".replace(" ", "") for tensor in case.tensors())
            details = [shapes, case.standard.name, ",".join(case.tags)]
            cells += [case.op, *([f"unreadable: {case.defect}"] if case.defect else details)]
        print(printable("\t".join(cells)))
    return 0
