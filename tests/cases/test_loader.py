import pytest

import harness

CASES = """
op: aclnnAbs
defaults: {inputs: {self: {shape: [4]}}}
cases:
  - {name: a, tags: [Smoke]}
  - {name: ab, dtype: bf16}
  - {name: big, inputs: {self: {shape: [1000]}}, tags: [smoke]}
  - {name: neg, op: aclnnNeg}
"""


def ids(*paths, **options):
    return [case.id for case in harness.load(paths, **options)]


def test_ids_are_paths_below_the_given_one_with_parents_added_until_they_differ(write, tmp_path):
    for name in ("x/one/s.yaml", "y/one/s.yaml", "y/t.YML"):
        write(name, CASES)
    assert ids(tmp_path / "y", first=1) == ["t.YML::a", "one/s.yaml::a"]
    assert ids(tmp_path / "x/one/s.yaml", first=1) == ["s.yaml::a"]
    assert ids(tmp_path / "x", tmp_path / "y", first=1) == ["x/one/s.yaml::a", "t.YML::a", "y/one/s.yaml::a"]
    assert ids(tmp_path / "x", tmp_path / "x/one/s.yaml", first=1) == ["one/s.yaml::a"]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"keyword": "::a"}, ["a", "ab"]),
        ({"keyword": "s.yaml::a"}, ["a"]),
        ({"keyword": "sub/s.yaml::a"}, ["a"]),
        ({"tags": "smoke"}, ["a", "big"]),
        ({"exclude_tags": "SMOKE"}, ["ab", "neg"]),
        ({"ops": "neg"}, ["neg"]),
        ({"dtypes": ["bfloat16"]}, ["ab"]),
        ({"first": 3, "max_elements": 10}, ["a", "ab", "neg"]),
    ],
)
def test_selection(write, options, names):
    assert ids(write("sub/s.yaml", CASES), **options) == [f"s.yaml::{name}" for name in names]


def test_shards_hold_every_case_once_and_balance_their_cost(write):
    sizes = ", ".join(f"[{size * 100_000}]" for size in range(1, 31))
    file = write("s.yaml", f"op: aclnnAbs\ncases: [{{name: a, matrix: {{shape: [{sizes}]}}, inputs: {{self: {{}}}}}}]")
    parts = [harness.load(file, shard=(part, 4)) for part in range(1, 5)]
    assert sorted(case.id for part in parts for case in part) == sorted(ids(file))
    loads = [sum(case.elements for case in part) for part in parts]
    assert max(loads) < 1.05 * min(loads)


def test_every_file_is_validated_before_any_case_runs(cli, write, tmp_path):
    write("good.yaml", CASES)
    write("names.yaml", "op: aclnnScale\ngolden: function_aclnn_scal\ncases:\n  - {name: a, params: {numAxis: 1}}\n")
    write("rule.yaml", CASES.replace("tags: [Smoke]", "standard: strickt"))
    write("short.yaml", CASES.replace("op: aclnnNeg", "op: aclnnAdd"))
    write("typo.yaml", CASES.replace("aclnnAbs", "aclnnAbss"))
    outcome = cli("run", ".", "missing")
    assert outcome.status == 2
    for text in (
        "'function_aclnn_scale'?",
        "names.yaml:4: cases[0].params.numAxis",
        "'numAxes'?",
        "'strict'?",
        "needs other",
        "'aclnnAbs'?",
    ):
        assert text in outcome.err
    assert "missing: no such file" in outcome.err
    assert not (tmp_path / "harness-out").exists()


def test_a_folder_without_cases_is_bad_usage(cli, write):
    write("notes/readme.txt", "")
    assert cli("run", "notes").status == 2


def test_a_run_does_not_take_its_own_output_for_cases(cli, write):
    write("s.yaml", CASES.replace("op: aclnnAbs", "op: aclnnAbs\ngolden: torch.neg"))
    write("harness-out/minimal.yaml", CASES)
    first = cli("run", "s.yaml").report()
    assert first["cases"][0]["saved"]
    assert cli("run", ".").report()["summary"] == first["summary"]
