import os
import re

import standin

from harness.backends.cann import installation


def states(outcome):
    return dict(re.findall(r"^(\S+) +(usable|not usable) ", outcome.out, re.MULTILINE))


def test_without_cann_it_lists_every_backend_with_paths_and_fix(cli, monkeypatch):
    for variable in installation.ROOT_VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(installation, "USUAL_ROOTS", ("/no/such/cann",))
    outcome = cli("doctor")
    found = states(outcome)
    assert outcome.status == 0
    assert list(found) == ["emu", "ascendc", "cann", "torch:npu", "torch:cuda", "torch:cpu", "pypto"]
    assert (found["emu"], found["cann"], found["torch:cpu"]) == ("usable", "not usable", "usable")
    assert "tried: /no/such/cann" in outcome.out
    assert "fix: install CANN" in outcome.out
    assert "auto chooses emu" in outcome.out
    assert cli("doctor", "--backend", "cann").status == 2


def test_it_opens_the_cards_in_another_process(cli, monkeypatch, tmp_path):
    root = standin.use(monkeypatch, log=tmp_path / "log")
    outcome = cli("doctor", "--backend", "auto")
    assert (outcome.status, states(outcome)) == (0, {"cann": "usable"})
    assert "card 0 of 2 opens (StandIn)" in outcome.out
    assert f"{root}/lib64/libopapi_math.so" in outcome.out
    (opened,) = standin.events(tmp_path / "log", "init")
    assert opened.pid != os.getpid()

    outcome = cli("doctor", "--backend", "cann", "--devices", "5,1")
    assert outcome.status == 2
    assert "cannot open card 5" in outcome.out


def test_a_package_that_does_not_load_makes_cann_unusable(cli, monkeypatch, write):
    standin.use(monkeypatch)
    library = write("custom.so", "not a library")
    monkeypatch.setenv("ATK_CUSTOM_OPP_PATH", str(library))
    outcome = cli("doctor")
    assert states(outcome)["cann"] == "not usable"
    assert f"cannot load {library}" in outcome.out
    assert "never falls back" in outcome.out


def test_an_unknown_backend_is_bad_usage(cli):
    outcome = cli("doctor", "--backend", "can")
    assert outcome.status == 2
    assert "did you mean 'cann'?" in outcome.err
