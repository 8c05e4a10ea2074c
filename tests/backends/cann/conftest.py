import pytest
import standin


@pytest.fixture
def log(tmp_path):
    return tmp_path / "events.log"


@pytest.fixture
def run_cann(run_yaml, monkeypatch, log):
    """run_cann(cases, root=None, **options) runs a suite on the stand-in. Variables set later still apply."""
    standin.use(monkeypatch, log=log)

    def run_cann(cases, root=None, **options):
        if root:
            monkeypatch.setenv("ASCEND_HOME_PATH", str(root))
        return run_yaml(cases, **{"backend": "cann", "plugins": [standin.PLUGIN], **options})

    return run_cann
