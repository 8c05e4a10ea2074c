import json
from pathlib import Path

import pytest
import yaml


@pytest.fixture
def gen(cli, write):
    """gen(*inputs, flags=(), plugin=None, **keys) expands a design. The outcome has the `cases` that were written."""

    def gen(*inputs, flags=(), plugin=None, **keys):
        design = {"name": "torch.abs", "aclnn_name": "Abs", "dtype_numbers": 20, "inputs": list(inputs), **keys}
        write("design.yaml", yaml.safe_dump(design, sort_keys=False))
        if plugin:
            flags = [*flags, "-p", write("generator.py", plugin)]
        outcome = cli("gen", "design.yaml", "-o", "cases.json", *flags)
        outcome.cases = json.loads(Path("cases.json").read_text()) if outcome.status == 0 else None
        return outcome

    return gen
