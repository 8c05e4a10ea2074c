import pytest

from harness.comparison import names


@pytest.fixture(autouse=True)
def fresh_standards(monkeypatch):
    """A standard that an earlier test built would hide a fault in building it."""
    monkeypatch.setattr(names, "_resolved", {})
