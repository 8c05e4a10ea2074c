import pytest

pytest.register_assert_rewrite("compat.atk.suites")

from compat.atk.suites import write_suite  # noqa: E402


@pytest.fixture
def run_atk(tmp_path, run):
    """run_atk(cases, plugin, **options) gives the results in the cases' order."""

    def run_atk(cases, plugin="", **options):
        results = run(write_suite(tmp_path / "suite", cases, plugin), **options)
        return [results[str(number)] for number in range(len(cases))]

    return run_atk
