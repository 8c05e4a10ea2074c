"""Take ATK's own command line, so that `alias atk='harness atk'` works."""

from __future__ import annotations

from harness import __version__
from harness.compat.atk.command import syntax
from harness.compat.atk.command.flags import FLAGS
from harness.core.errors import HarnessError

_USAGE = """usage: harness atk node FLAGS [node FLAGS]... task -c CASES.json [FLAGS]
       harness atk task -n NODES.yaml -c CASES.json [FLAGS]
       harness atk aclnn|pytorch CASES.json [FLAGS]
       harness atk case -f DESIGN.yaml [FLAGS]
       harness atk --version

The first node is the one under test. 'harness atk SUBCOMMAND --help' lists a subcommand's flags."""


def main(words: list[str]) -> int:
    if words[:1] == ["--version"]:
        print(__version__)
        return 0
    if "--help" in words or words[-1:] == ["-h"]:
        asked = [word for word in words if word in FLAGS][-1:]
        print("\n\n".join([_USAGE, *map(syntax.describe, asked)]))
        return 0
    *nodes, last = syntax.parse(words) or [syntax.Subcommand("node")]
    if last.name == "node" or any(link.name != "node" for link in nodes) or (nodes and last.name != "task"):
        raise HarnessError(f"expected nodes and then one task, or else aclnn, pytorch or case alone\n{_USAGE}")
    if last.name == "case":
        from harness.compat.atk.command.case import generate

        return generate(last)
    from harness.compat.atk.command.task import run_task

    return run_task(nodes, last)
