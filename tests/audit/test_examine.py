def test_a_long_fp16_softmax_accepts_zeros_under_mixed_tolerance_only(audit):
    found = audit("""
        op: Softmax
        defaults: {inputs: {self: {shape: [8192], dtype: fp16}}, params: {dim: 0}}
        cases:
          - {name: mixed, standard: mixed_tolerance_bm}
          - {name: strict}
    """)
    assert "zeros" in found.cases["mixed"]["survivors"]
    assert "degenerate" not in found.cases["mixed"]
    assert found.cases["strict"]["survivors"] == []
    assert "mixed: mixed_tolerance_bm accepts as out: zeros" in found.out
    assert found.status == 0


def test_each_weakness_lets_its_own_mutant_through(audit):
    found = audit("""
        op: Sigmoid
        defaults: {inputs: {self: {shape: [4097]}}}
        cases:
          - {name: loose, rtol: 0.02, atol: 0}
          - {name: most_is_enough, dtype: bf16, standard: mixed_tolerance_bm}
          - {name: flat, inputs: {self: {range: [12, 13]}}}
          - {name: nearly_identity, op: Tanh, inputs: {self: {range: [-0.005, 0.005]}}}
    """)
    assert found.cases["loose"]["survivors"] == ["scaled"]
    assert "tail_dropped" in found.cases["most_is_enough"]["survivors"]
    assert found.cases["flat"]["survivors"] == ["constant", "shifted"]
    assert found.cases["nearly_identity"]["survivors"] == ["passthrough"]


def test_degenerate_data_is_reported_as_that(audit):
    found = audit("""
        defaults: {shape: [37]}
        cases:
          - {name: zeros, op: Sin, inputs: {self: {value: 0}}}
          - {name: positive, op: Abs, inputs: {self: {range: [1, 5]}}}
          - {name: one_positive, op: Relu, inputs: {self: {shape: [1], value: 3}}}
          - {name: times_one, op: Mul, inputs: {self: {}, other: {value: 1}}}
          - {name: never_clamped, op: ClampMin, inputs: {self: {}}, params: {clipValueMin: -9}}
          - {name: no_padding, op: ConstantPadNd, inputs: {self: {}}, params: {pad: [0, 0], value: 1}}
    """)
    assert found.cases.pop("zeros")["degenerate"] == ["zeros", "constant", "passthrough", "scaled", "shifted"]
    for name, case in found.cases.items():
        assert case["degenerate"] == case["survivors"] == ["passthrough"], name
    assert "zeros: degenerate data" in found.out


def test_mutants_that_are_right_answers_are_not_offered(audit):
    found = audit("""
        defaults: {inputs: {self: {shape: [41, 99]}}}
        cases:
          - {name: reshape, op: Flatten, params: {axis: 0}}
          - {name: random, op: Bernoulli, standard: random_bm, params: {prob: 0.3, seed: 1, offset: 0}}
          - {name: not_random, op: Sin, standard: random_bm}
    """)
    assert found.cases["reshape"]["offered"] == ["zeros", "constant", "scaled", "shifted", "tail_dropped"]
    assert found.cases["random"]["offered"] == ["zeros", "constant", "passthrough"]
    assert "shifted" in found.cases["not_random"]["survivors"]


def test_cases_that_no_mutant_applies_to_are_not_counted(audit):
    found = audit("""
        op: Sin
        defaults: {inputs: {self: {shape: [37]}}}
        cases:
          - {name: empty, inputs: {self: {shape: [0]}}}
          - {name: refused, expect: {status: 161002}}
          - {name: known, xfail: broken}
          - {name: on_purpose, tags: Degenerate, inputs: {self: {value: 0}}}
          - {name: hiding, tags: degenerate, rtol: 0.02, atol: 0}
    """)
    assert {(case["status"], *case["survivors"]) for case in found.cases.values()} == {("not_counted",)}
    assert "excused" not in found.cases["on_purpose"]
    assert found.cases["hiding"]["excused"] == ["scaled"]
    assert (found.status, found.scores) == (0, [None])


def test_a_strict_output_does_not_cover_for_a_weak_one(audit):
    found = audit(
        """
        op: aclnnPair
        cases:
          - name: second_is_loose
            inputs: {x: {shape: [37]}}
            outputs: {sine: {}, cosine: {rtol: 0, atol: 9}}
    """,
        plugin="""
        import harness
        @harness.golden("pair", op="aclnnPair")
        def pair(x):
            return x.sin(), x.cos()
    """,
    )
    assert "zeros" in found.cases["second_is_loose"]["survivors"]
    assert "as cosine: zeros" in found.out
    assert "as sine" not in found.out


def test_a_standard_that_nothing_passes_does_not_score(audit):
    found = audit("cases: [{name: exact, op: Sin, dtype: fp16, rtol: 1e-9, atol: 0, inputs: {self: {shape: [37]}}}]")
    assert found.cases["exact"]["status"] == "unpassable"
    assert found.scores == [0]


def test_a_broken_golden_costs_its_case_and_fails_the_audit(audit):
    found = audit(
        """
        op: aclnnFragile
        cases: [{name: how, matrix: {params.how: [crash, raise, work]}, inputs: {x: {shape: [37]}}}]
    """,
        plugin="""
        import os, harness
        @harness.golden("fragile", op="aclnnFragile")
        def fragile(x, how):
            if how == "crash":
                os._exit(3)
            return {"work": x.sin()}[how]
    """,
    )
    assert [case["status"] for case in found.cases.values()] == ["error", "error", "audited"]
    assert "KeyError" in found.out
    assert (found.status, found.scores) == (1, [30])
