"""`harness run --watch`, through the installed command."""

import json
import signal

from suites import PLUGIN, start, suite, wait_until

WAITING = "watching for changes"


def test_each_edit_reruns_what_it_touches_with_the_last_failures_first(write, tmp_path):
    plugin = PLUGIN.replace("2 * x", "factor.VALUE * x").replace("import harness", "import harness, factor")
    write("suite/a/executor_test.py", plugin)
    write("suite/a/factor.py", "VALUE = 2")
    write("suite/a/cases.yaml", suite(good="right", bad="wrong"))
    write("suite/b/cases.yaml", "cases: [{name: other, op: Abs, inputs: {self: {shape: [4]}}}]")
    log = tmp_path / "log"

    def after(name=None, text=None):
        """What the next round prints."""
        rounds = log.read_text().count(WAITING) if name else 0
        if name:
            write(name, text)
        wait_until(lambda: log.read_text().count(WAITING) > rounds)
        return log.read_text().split(WAITING)[rounds]

    words = ("run", "suite", "--watch", "-j", 1, "--out", "suite/out", "--diagnose-seconds", 0)
    with log.open("w") as output, start(*words, cwd=tmp_path, stdout=output) as process:
        try:
            assert "FAILED: 2 passed, 1 failed" in after()

            fixed = after("suite/a/executor_test.py", plugin.replace('"wrong": 0.5', '"wrong": 0.0'))
            for text in ("changed: suite/a/executor_test.py", "1 results still hold", "1 last failure: 1 passed"):
                assert text in fixed
            journal = (tmp_path / "suite/out/results.jsonl").read_text().splitlines()
            assert [json.loads(line)["id"].partition("::")[2] for line in journal] == ["other", "bad", "good"]

            assert "FAILED: 1 passed, 2 failed" in after("suite/a/factor.py", "VALUE = 3")
            assert "harness: error: suite/c.yaml" in after("suite/c.yaml", "op: Abs\ncases: [{name: new, oops: 1}]")
            assert "no_verdict" in (tmp_path / "suite/out/report.json").read_text()
            new = after("suite/c.yaml", "op: Abs\ncases: [{name: new, inputs: {self: {shape: [4]}}}]")
            assert "3 results still hold" in new
            assert "FAILED: 2 passed, 2 failed" in new
        finally:
            process.send_signal(signal.SIGTERM)
    assert (process.returncode, log.read_text().count(WAITING)) == (130, 5)
