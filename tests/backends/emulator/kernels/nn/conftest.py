import json

import pytest


@pytest.fixture
def run_cases(run_yaml):
    """run_cases(cases) runs cases given as dicts, and gives each with its Result."""

    def run_cases(cases):
        results = run_yaml(json.dumps({"cases": [{"name": f"c{i}", **case} for i, case in enumerate(cases)]}))
        assert len(results) == len(cases) > 0
        return [(case, results[f"c{i}"]) for i, case in enumerate(cases)]

    return run_cases
