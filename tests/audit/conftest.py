import json
from pathlib import Path

import pytest


class Audit:
    def __init__(self, outcome):
        self.status, self.out, self.err = outcome.status, outcome.out, outcome.err
        self.document = json.loads(Path("harness-out/audit.json").read_text(encoding="utf-8"))
        self.cases = {case["id"].partition("::")[2]: case for case in self.document["cases"]}
        self.gaps = {(gap["kind"], gap["parameter"]) for gap in self.document["gaps"] if gap["counted"]}
        self.edges = {gap["parameter"] for gap in self.document["gaps"] if not gap["counted"]}
        self.scores = [suite["score"] for suite in self.document["suites"]]


@pytest.fixture
def audit_path(cli):
    return lambda path, *words: Audit(cli("audit", path, "--jobs", "1", *words))


@pytest.fixture
def audit(write, audit_path):
    """audit(cases, *words, plugin=None) audits a suite given as text."""

    def audit(cases, *words, plugin=None):
        if plugin:
            write("suite/executor_test.py", plugin)
        return audit_path(write("suite/cases.yaml", cases), *words)

    return audit
