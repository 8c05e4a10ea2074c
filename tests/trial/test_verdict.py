"""The verdict function, on observations built here. Each row guards against a one-line change to it."""

import pytest

from harness.core.case import Expectation
from harness.core.errors import CaseError, DeviceFailure, Refusal, Skipped, Unverified
from harness.core.results import Comparison, Finding, Observations
from harness.trial.verdict import verdict

RIGHT = Comparison("y", True, "strict")
WRONG = Comparison("z", False, "strict", "too far")
FAULT = Finding("out_of_bounds_write", "past the end")
WARNING = Finding("out_of_bounds_write", "in the slack", warning=True)
BY_STATUS = Expectation(161002)


def refusal(status=161002, fatal=False, **keywords):
    error = Refusal(status, "axis 3 is outside", **keywords)
    error.fatal = fatal
    return Observations(error=error)


@pytest.mark.parametrize(
    ("outputs", "findings", "expected"),
    [
        ((RIGHT,), (), ("passed", "")),
        ((RIGHT, RIGHT), (WARNING,), ("passed", "")),
        ((WRONG,), (), ("failed", "z: too far")),
        ((RIGHT, WRONG), (), ("failed", "z: too far")),
        ((RIGHT, WRONG, RIGHT), (), ("failed", "z: too far")),
        ((WRONG, WRONG), (), ("failed", "z: too far (and 1 more)")),
        ((RIGHT,), (WARNING, FAULT), ("failed", "past the end")),
        ((WRONG, WRONG), (FAULT,), ("failed", "past the end (and 2 more)")),
        ((), (FAULT,), ("failed", "past the end")),
        ((), (), ("unverified", "nothing was compared")),
        ((), (WARNING,), ("unverified", "nothing was compared")),
    ],
)
def test_every_output_and_every_finding_decides(outputs, findings, expected):
    assert verdict(Observations(outputs, findings, accepted=True)) == expected


@pytest.mark.parametrize("outputs", [(), (RIGHT,)])
@pytest.mark.parametrize("expect", [None, BY_STATUS, Expectation(message=".", required=False)])
@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (CaseError("the golden failed"), ("error", "the golden failed")),
        (DeviceFailure("it broke"), ("failed", "it broke")),
        (DeviceFailure("it broke", fatal=True), ("failed", "it broke")),
        (Skipped("not here"), ("skipped", "not here")),
        (Unverified("no kernel"), ("unverified", "no kernel")),
        (KeyError("x"), ("error", "KeyError: 'x'")),
        (SystemExit(0), ("error", "sys.exit(0) was called")),
        (MemoryError(), ("skipped", "too big for memory: could not allocate enough")),
    ],
)
def test_no_exception_but_a_refusal_can_pass(error, expected, expect, outputs):
    assert verdict(Observations(outputs, error=error), expect) == expected


@pytest.mark.parametrize("error", [Skipped("later"), CaseError("later"), Refusal(161002, "later")])
def test_a_wrong_value_outweighs_what_ended_the_case(error):
    assert verdict(Observations((WRONG,), error=error), BY_STATUS) == ("failed", "z: too far")


@pytest.mark.parametrize(
    ("seen", "expect", "status", "reason"),
    [
        (refusal(), BY_STATUS, "passed", "as expected, axis 3 is outside"),
        (refusal(), Expectation(message=r"axis \d"), "passed", "as expected, axis 3 is outside"),
        (refusal(), Expectation(161002, "outside", required=False), "passed", "as expected, axis 3 is outside"),
        (refusal(), None, "failed", "axis 3 is outside"),
        (refusal(fatal=True), BY_STATUS, "failed", "axis 3 is outside"),
        (refusal(malformed=True), BY_STATUS, "failed", "axis 3 is outside"),
        (refusal(161001), BY_STATUS, "failed", "expected a refusal with status 161002, but axis 3 is outside"),
        (refusal(None), BY_STATUS, "failed", "expected a refusal with status 161002, but axis 3 is outside"),
        (
            refusal(),
            Expectation(message="rank"),
            "failed",
            "expected a refusal that matches 'rank', but axis 3 is outside",
        ),
    ],
)
def test_a_refusal_passes_only_where_it_is_the_expected_one(seen, expect, status, reason):
    assert verdict(seen, expect) == (status, reason)


@pytest.mark.parametrize("expect", [Expectation(161001, "axis"), Expectation(161002, "rank")])
def test_status_and_message_must_both_match(expect):
    assert verdict(refusal(), expect)[0] == "failed"


@pytest.mark.parametrize(
    ("seen", "expect", "status"),
    [
        (Observations(accepted=True), BY_STATUS, "failed"),
        (Observations((RIGHT,), accepted=True), BY_STATUS, "failed"),
        (Observations((RIGHT,), accepted=True), Expectation(161002, required=False), "passed"),
        (Observations((WRONG,), accepted=True), Expectation(161002, required=False), "failed"),
        (Observations(), BY_STATUS, "unverified"),
    ],
)
def test_a_refusal_that_did_not_come(seen, expect, status):
    assert verdict(seen, expect)[0] == status
