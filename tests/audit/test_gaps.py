NARROW = """
op: Scale
defaults:
  dtype: fp16
  inputs: {x: {shape: [3, 32]}, scale: {shape: [3]}}
  params: {axis: 0, numAxes: 1, scaleFromBlob: true}
cases:
  - {name: first}
  - {name: again}
  - {name: from_the_end, params: {axis: -2}}
"""
WIDER = "inputs: {x: {shape: [3, 33]}, bias: {shape: [3]}}, params: {numAxes: -1, scaleFromBlob: false}"
OF_NARROW = {
    ("constant_parameter", "numAxes"),
    ("constant_parameter", "scaleFromBlob"),
    ("optional_input", "bias"),
    ("alignment", "shape"),
    ("repeated_cases", ""),
    ("dtype", "dtype"),
}


def test_every_kind_of_gap_is_found_and_costs_a_point(audit):
    found = audit(NARROW)
    assert found.gaps == OF_NARROW
    assert found.scores == [94]
    assert "again repeats first" in found.out
    assert "no case tries: bf16 (aclnnScale), fp32 (aclnnScale)" in found.out


def test_a_wider_case_closes_them_even_when_it_is_filtered_out(audit):
    found = audit(NARROW + f"  - {{name: wider, matrix: {{dtype: [bf16, fp32]}}, {WIDER}}}\n", "--first", "1")
    assert list(found.cases) == ["first"]
    assert found.gaps == {("repeated_cases", "")}


def test_a_case_that_compares_nothing_closes_none(audit):
    excuses = ("skip: later", "xfail: broken", "expect: {status: 161002}")
    more = "".join(f"  - {{name: n{n}, {excuse}, {WIDER}}}\n" for n, excuse in enumerate(excuses))
    assert audit(NARROW + more).gaps == OF_NARROW


def test_a_parameter_can_be_declared_fixed(audit):
    found = audit(NARROW.replace("{name: first}", "{name: first, tags: ['fixed:numAxes', 'fixed:shape']}"))
    assert OF_NARROW - found.gaps == {("constant_parameter", "numAxes"), ("alignment", "shape")}


def test_a_value_is_one_however_it_is_written_and_a_drawn_one_varies(audit):
    found = audit("""
        defaults: {shape: [37], inputs: {self: {}, other: {}}}
        cases:
          - {name: spelt, op: Add, matrix: {params.alpha: {whole: 2, real: 2.0, drawn: {range: [2, 2]}}}}
          - {name: drawn, op: Sub, matrix: {dtype: [fp16, fp32]}, params: {alpha: {range: [2, 9]}}}
    """)
    assert [gap["op"] for gap in found.document["gaps"] if gap["parameter"] == "alpha"] == ["aclnnAdd"]


def test_the_upstream_depthwise_suite_leaves_its_geometry_untested(audit_path, upstream):
    found = audit_path(upstream / "aclnnConvDepthwise2d", "--first", "2")
    assert {parameter for _, parameter in found.gaps} == {"padding", "stride", "dilation"}
    assert "padding is [0, 0] in all 234 cases" in found.out


def test_edges_are_reported_and_count_only_on_request(audit):
    plain = "op: Abs\ncases:\n  - {name: a, matrix: {dtype: [fp16, int32]}, inputs: {self: {shape: [3, 37]}}}\n"
    found = audit(plain)
    assert found.edges == {"strides", "length", "magnitude", "empty", "zero_d", "one_element", "finite", "accepted"}
    assert audit(plain, "--edges").scores == [found.scores[0] - 8] and "edge not reached: integers stay" in found.out
    more = """\
  - {name: b, inputs: {self: {shape: [2, 129], strides: [1, 2], dtype: int32, specials: [16777217]}}}
  - {name: c, matrix: {shape: [[], [0]]}, inputs: {self: {specials: [nan]}}}
  - {name: d, inputs: {self: null}, expect: {status: 161001}}
"""
    assert audit(plain + more).edges == set()
