import pytest
from suites import PLUGIN, suite


@pytest.fixture
def project(write):
    write("suite/executor_test.py", PLUGIN)
    return lambda extra=None, **modes: write("suite/cases.yaml", suite(extra, **modes))
