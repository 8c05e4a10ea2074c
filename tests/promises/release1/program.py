"""A program that uses the first release's whole Python API. It must keep working unchanged."""

import numpy
import torch

import harness


@harness.golden("golden_twice", op="aclnnTwice")
def golden_twice(x):
    return 2 * x


cases = harness.load("suite", config="profile.yaml", ops="Axpy")
print([(case.id, case.name, case.file.name, case.op, case.tags) for case in cases])

report = harness.run(cases, config="profile.yaml", out="again", jobs=1)
print(report.backend, report.emulated, report.complete, report.exit_status, dict(report.summary), report.changes)
for result in report.cases:
    print(result.id, result.status, [(output.name, output.passed, output.max_abs_error) for output in result.outputs])

before = harness.load_report("stored/report.json")
print([(change.id, change.kind, change.is_regression) for change in harness.diff(before, report, error_growth=4)])

shards = [harness.run("suite", config="profile.yaml", shard=f"{i}/2", out=f"shard{i}", jobs=1) for i in (1, 2)]
print(dict(harness.merge(shards).summary))

comparison = harness.compare(numpy.ones(3), numpy.full(3, 1.5), standard="allclose", rtol=0.1)
print(comparison.passed, comparison.max_abs_error, comparison.mismatches)
harness.assert_precision(torch.ones(3).half(), torch.ones(3).double(), standard="strict")
try:
    harness.load("absent.yaml")
except harness.HarnessError as error:
    print("refused", "absent.yaml" in str(error))
