import pytest

from harness.audit.model import Accepted, CaseAudit, Suite
from harness.cli.commands.audit import percentage

HALF_LOOSE = """
op: aclnnOwn
golden: torch.sin
defaults: {inputs: {input: {shape: [37]}}}
cases:
  - {name: tight}
  - {name: loose, rtol: 0.02, atol: 0}
"""


@pytest.mark.parametrize(
    ("text", "expected"), [("100", 100), ("95%", 95), (" 95 % ", 95), ("0.9", 90), ("0.57", 57), ("1", 100), ("1%", 1)]
)
def test_a_score_is_a_percentage_or_a_fraction(text, expected):
    assert percentage(text) == expected


@pytest.mark.parametrize("text", ["101", "-1", "nan", "high", ""])
def test_any_other_score_is_refused(cli, text):
    outcome = cli("audit", "cases.yaml", f"--min-score={text}")
    assert outcome.status == 2
    assert "neither a percentage" in outcome.err


def test_the_score_gates(audit):
    assert audit(HALF_LOOSE, "--min-score", "91.6").status == 0
    found = audit(HALF_LOOSE, "--min-score", "0.92")
    assert (found.status, found.scores, found.document["schema"]) == (1, [91.6], 1)
    assert "11 of 12" in found.out
    assert "1 of 1 suites score below 92%" in found.out


def test_one_survivor_among_thousands_is_not_a_full_score():
    cases = {str(number): CaseAudit("audited", "", ("zeros",)) for number in range(5000)}
    cases["weak"] = CaseAudit("audited", "", ("zeros",), (Accepted("zeros", "out", "strict", False),))
    assert Suite("cases.yaml", cases, []).score == 99.9


def test_no_backend_is_needed(audit):
    assert audit(HALF_LOOSE, "--backend", "cann", "-k", "tight", "--min-score", "100").status == 0


@pytest.mark.parametrize("words", [("-k", "nothing"), ("--max-elements", "1")])
def test_auditing_nothing_is_not_a_success(audit, words):
    assert audit(HALF_LOOSE, "--min-score", "100", *words).status == 5
