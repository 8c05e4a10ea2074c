"""What a design expands to."""

import math
import re
from collections import Counter
from pathlib import Path

import pytest
from compat.atk.command.designs import attr, column, tensor

import harness
from harness.tensors import data


def test_each_dtype_gets_its_number_of_cases_and_every_combination(gen):
    x = tensor("x", ["fp16", "int32"], [1, [2, 3]], valid=[[-1, 1], 7], invalid=[["null"]])
    cases = gen(x, attr("flag", ["bool"], [True, False]), dtype_numbers=7).cases
    assert [case["id"] for case in cases] == list(range(14))
    assert Counter(column(cases, "dtype")) == {"fp16": 7, "int32": 7}
    seen = {(e["dtype"], len(e["shape"]), str(e["range_values"])) for e in (case["inputs"][0] for case in cases)}
    assert seen >= {(d, rank, r) for d in ("fp16", "int32") for rank in (1, 2, 3) for r in ("[-1, 1]", "7")}
    assert column(cases, "range_values").count(["null"]) == 2
    assert set(column(cases, "range_values", 1)) == {True, False}


def test_too_few_cases_for_the_combinations_are_warned_of(gen):
    outcome = gen(tensor(ranks=[1, 2, 3]), dtype_numbers=2)
    assert len(outcome.cases) == 2
    assert "inputs[0]: the cases cover 2 of its 3 combinations" in outcome.err


def test_the_seed_alone_decides(gen):
    first, again, other = (gen(tensor(), flags=flags).cases for flags in ([], ["-s", "1234"], ["--seed", "5"]))
    assert first == again != other


def test_an_added_input_leaves_the_others_alone(gen):
    assert column(gen(tensor()).cases, "shape") == column(gen(tensor(), tensor()).cases, "shape")


def test_weights(gen):
    x = tensor(dtypes=["fp16", "fp32", "bf16"], ranks=[1], sizes=[1, 2, 3])
    x["dtypes"]["weights"] = [3, 1, 0]
    x["shapes"]["dim_values"]["weights"] = [0.9, 0.1, 0]
    cases = gen(x, dtype_numbers=200).cases
    assert Counter(column(cases, "dtype")) == {"fp16": 300, "fp32": 100}
    sizes = Counter(shape[0] for shape in column(cases, "shape"))
    assert set(sizes) == {1, 2} and 340 < sizes[1] < 380


def test_invalid_ranges_have_defaults_and_a_share(gen):
    x = tensor(ranges={"valid": {"values": [[0, 1]]}, "valid_weights": 0.5})
    text = attr("mode", ["string"], [], ranges={"valid": {"values": ["mean"]}})
    cases = gen(x, text, dtype_numbers=200).cases
    ranges = Counter(map(str, column(cases, "range_values")))
    assert set(ranges) == {"[0, 1]", "['-inf']", "['inf']", "['nan']", "['null']"} and 80 < ranges["[0, 1]"] < 120
    assert set(column(cases, "range_values", 1)) == {"mean"}


def test_attributes_and_scalars_get_one_value(gen):
    inputs = attr("axis", ["int"], [[-2, 2]]), attr("alpha", ["fp32"], [[0.5, 1]], type="scalar")
    cases = gen(*inputs, attr("eps", ["double"], ["1e-5"]), dtype_numbers=60).cases
    assert set(column(cases, "range_values")) == {-2, -1, 0, 1, 2}
    assert all(0.5 <= value <= 1 for value in column(cases, "range_values", 1))
    assert set(column(cases, "range_values", 2)) == {1e-5}


def test_keywords_become_the_limits_of_each_dtype(gen):
    cases = gen(tensor(dtypes=["fp16", "uint8"], valid=["max_value", ["negative_tiny", 0]])).cases
    seen = set(zip(column(cases, "dtype"), map(str, column(cases, "range_values")), strict=True))
    assert seen == {("fp16", "65504.0"), ("fp16", str([-(2**-14), 0])), ("uint8", "255")}


def test_normal_distributions(gen):
    normal = {"name": "nd", "mean": [1], "std": [2, 3]}
    x, y = tensor(valid=[[0, 1], [2, 3]]), tensor()
    x["ranges"]["valid"]["random_types"] = [{"name": "default"}, normal]
    y["ranges"]["valid"]["custom_dist_ratio"] = [[0, 0], [0.9, 0.1]]
    outcome = gen(x, y)
    assert set(map(str, column(outcome.cases, "range_values"))) == {"[0, 1]", str(normal)}
    assert all(values["name"] == "nd" for values in column(outcome.cases, "range_values", 1))


@pytest.mark.parametrize(("dtype", "largest"), [("fp32", 2000), ("int8", 127)])
def test_outliers_reach_the_data_of_their_share_of_the_cases(gen, dtype, largest):
    x = tensor("x", [dtype], ranks=[1], sizes=[300], valid=[[1, 2]], outlier_values=[0.01, 1000])
    x["ranges"]["valid"]["custom_dist_ratio"] = [[0.5, 0.5], [0, 0]]
    outcome = gen(x)
    assert (outcome.err, set(map(str, column(outcome.cases, "outlier_values")))) == ("", {"None", "[0.01, 1000]"})
    for case, outliers in zip(harness.load("cases.json"), column(outcome.cases, "outlier_values"), strict=True):
        values = data.generate(case, 0)["x"]
        assert (int((values > 2).sum()), values.max() == largest) == ((3, True) if outliers else (0, False))


def test_sizes_for_each_axis(gen):
    x = tensor(max_length=400, boundary={"has_upper_border": False})
    x["shapes"] |= {"dim_numbers": None, "dim_values": [{"values": [[1, 5]]}, {"values": [128]}]}
    cases = gen(x, extra_numbers="all", dtype_numbers=40).cases
    shapes = {tuple(shape) for shape in column(cases, "shape")}
    assert {shape for shape in shapes if 0 not in shape} == {(1, 128), (2, 128), (3, 128), (), (1, 1)}
    assert (0, 128) in shapes


def test_an_unknown_key_is_one_warning_and_changes_nothing(gen):
    x = tensor()
    plain = gen(x, x).cases
    x["shapes"]["min_length"] = 4
    x["shapes"]["dim_numbers"]["max_length"] = x["shapes"]["dim_values"]["max_length"] = 8
    outcome = gen(x, x, owner="me", extra_number=3)
    assert outcome.cases == plain
    assert sorted(re.findall(r"unknown key '(\w+)'", outcome.err)) == [
        "extra_number",
        "max_length",
        "min_length",
        "owner",
    ]
    assert "did you mean 'extra_numbers'?" in outcome.err
    assert gen(tensor(tuple_numbers=[2]), attr("n", ["int"], [1], boundary={})).err.count("has no effect") == 2


def test_max_length_holds_and_lists_share_it(gen):
    single = tensor(ranks=[1, 2, 8], sizes=[[2, 1000]], max_length=100)
    group = tensor("xs", ["fp16", "fp32"], sizes=[[1, 1000]], max_length=100, type="tensors", tuple_numbers=[[2, 4]])
    outcome = gen(single, group)
    assert max(map(math.prod, column(outcome.cases, "shape"))) <= 100
    assert "no shape of rank 8 fits max_length" in outcome.err
    groups = [case["inputs"][1] for case in outcome.cases]
    assert set(map(len, groups)) == {2, 3, 4}
    assert all(sum(math.prod(entry["shape"]) for entry in entries) <= 100 for entries in groups)
    assert {(entry["name"], entry["type"]) for entries in groups for entry in entries} == {("xs", "tensors")}
    assert any(len({entry["dtype"] for entry in entries}) == 2 for entries in groups)


def test_half_of_each_dtype_is_aligned(gen):
    cases = gen(tensor(dtypes=["fp16", "int64"], sizes=[[1, 64]], align_32B=True)).cases
    size = {"fp16": 2, "int64": 8}
    entries = [case["inputs"][0] for case in cases]
    aligned = Counter(e["dtype"] for e in entries if math.prod(e["shape"]) * size[e["dtype"]] % 32 == 0)
    assert aligned == {"fp16": 10, "int64": 10}
    assert "10 tensors could not be given the alignment" in gen(tensor(sizes=[3], align_32B=True)).err


def test_size_and_shape_distributions(gen):
    x = tensor(ranks=[2], sizes=[[1, 2048]])
    sizes = [{"values": [[0, 0.5]], "ratio": 0.7}, {"values": [[4, 16]], "ratio": 0.3}]
    megabytes = [math.prod(shape) * 4 / 2**20 for shape in column(gen(x, size_distributions=sizes).cases, "shape")]
    assert (sum(size <= 0.5 for size in megabytes), sum(4 <= size <= 16 for size in megabytes)) == (14, 6)
    assert min(map(math.prod, column(gen(x, shape_distributions=[[2**21, 1]]).cases, "shape"))) >= 2**21
    assert "size_distributions[1]: 0% of the cases have this size" in gen(tensor(), size_distributions=sizes).err


def test_boundary_cases_come_last_and_alike_for_all_tensors(gen):
    x = tensor(ranks=[1, 2], sizes=[[2, 9]], max_length=50)
    cases = gen(x, x, attr("axis", ["int"], [0]), dtype_numbers=2, extra_numbers="all").cases
    assert [case["is_boundary"] for case in cases] == [False] * 2 + [True] * (1 + 2 + 3 + 3 + 16)
    huge = 2**31 + 1
    for position in (0, 1):
        shapes = column(cases[2:], "shape", position)
        assert shapes[:6] == [[], [1], [1, 1], [huge], [huge, 1], [1, huge]]
        assert [(len(shape), shape.index(0)) for shape in shapes[6:9]] == [(1, 0), (2, 0), (2, 1)]
        assert column(cases[11::4], "range_values", position) == ["nan", "inf", "-inf", ["-inf", "inf"]]
        assert len(set(map(tuple, shapes[9:13]))) == 4


def test_boundary_kinds_and_counts(gen):
    off = dict.fromkeys(["has_empty", "has_infnan", "has_upper_border", "has_lower_border"], False)
    cases = gen(tensor(dtypes=["fp16", "bf16"], boundary=off), dtype_numbers=0, extra_numbers="all").cases
    assert column(cases, "shape") == [[], []]
    assert len(gen(tensor(), flags=["-dt", "0", "-en", "40"]).cases) == 40
    assert "no tensor input has boundary cases" in gen(attr("n", ["int"], [1]), extra_numbers=3).err


def test_keys_pass_into_each_case(gen):
    keys = {"api_type": "method", "version": "v2.1", "outputs": 0, "compute_times": 9, "expected_error_msg": "161002"}
    standard = {"acc": {"single_bm": {"type": "high_performance"}}}
    receiver, layer = tensor(dtypes=["fp16", "bf16"]), [attr("p", ["float"], [0.5])]
    flags = ["-ps", "1,2", "-df", "bfloat16"]
    cases = gen(tensor(), tensor_input=receiver, method_inputs=layer, standard=standard, flags=flags, **keys).cases
    assert len(cases) == 20
    assert cases[3].items() >= {**keys, "standard": {**standard, "perf": [1, 2]}}.items()
    assert (cases[3]["tensor_input"]["dtype"], cases[3]["method_inputs"][0]["range_values"]) == ("fp16", 0.5)


def test_a_design_with_all_defaults_runs_in_both_formats(gen, cli, run):
    gen({"type": "tensor", "dtypes": ["fp16", "fp32"]}, dtype_numbers=6, extra_numbers=5)
    assert cli("gen", "design.yaml", "-o", "new/cases.yaml").status == 0
    assert cli("check", "cases.json", "new/cases.yaml").status == 0
    for file in ("cases.json", "new/cases.yaml"):
        statuses = Counter(result.status for result in run(file, max_elements=2**18).values())
        assert statuses == {"passed": 16, "skipped": 1}


@pytest.mark.parametrize(
    ("inputs", "keys", "words"),
    [
        ([tensor()], {"standart": {}}, "standart: unknown key 'standart'; did you mean 'standard'?"),
        ([tensor()], {"standard": {"rtol": 0.1}}, "unknown key 'rtol'"),
        ([tensor(type="tenser")], {}, "design.yaml:6: inputs[0].type: unknown type 'tenser'; did you mean 'tensor'?"),
        ([tensor(dtypes=["fp61"])], {}, "inputs[0].dtypes.values[0]: unknown dtype 'fp61'"),
        ([{"type": "tensor"}], {}, "inputs[0].dtypes: is missing"),
        ([tensor(dtypes=[])], {}, "nothing to choose from"),
        ([tensor(type="tensors", tuple_numbers=[0])], {}, "must be from 1"),
        ([tensor(ranges={"valid": {"values": [1], "weights": [1, 2]}})], {}, "2 weights for 1 values"),
        ([tensor(valid=["many"])], {}, "design.yaml:5: inputs[0]: case 0 is not valid"),
        ([tensor(sizes=[9], max_length=8)], {}, "no shape fits max_length"),
        ([tensor(dtypes=["uint8"], valid=["negative_tiny"])], {}, "uint8 has no negative_tiny"),
        ([tensor("x"), tensor("x")], {}, "the name 'x' is used twice"),
        ([tensor()], {"dtype_numbers": 10**12}, "limit of 100,000 cases"),
        ([tensor()], {"extra_numbers": 10**12}, "limit of 100,000 cases"),
        ([tensor(type="tensors", tuple_numbers=[4096])], {"dtype_numbers": 700}, "limit of 1,000,000 input entries"),
        ([tensor()], {"dtype_numbers": 0}, "gives no cases"),
        ([tensor()], {"generate": "mine"}, "pass the plugin that registers it with -p"),
        ([tensor()], {"generate": "catccos"}, "catccos is not supported"),
        ([tensor()], {"name": "print('hello')"}, "write a dotted name"),
        ([tensor()], {"shape_distributions": [[1, 0.8], [9, 0.8]]}, "add up to 1.6"),
        ([tensor()], {"flags": ["-df", "fp32"]}, "leaves none of these"),
        ([tensor()], {"flags": ["-en", "some"]}, "--extra_numbers some: expected a whole number"),
        ([], {}, "the design has no inputs"),
    ],
)
def test_a_bad_design_is_refused_and_leaves_the_old_file(gen, write, inputs, keys, words):
    write("cases.json", "old")
    outcome = gen(*inputs, **keys)
    assert outcome.status == 2 and words in outcome.err
    assert Path("cases.json").read_text() == "old"


def test_keys_without_effect_are_warned_of(gen):
    n = attr("n", ["int"], [1], shapes={"max_length": 4}, expected_error_msg="no")
    warnings = gen(n, dt_config="x", standard={"acc": "singel_bm"}).err
    assert "did you mean 'single_bm'?" in warnings
    for key in ("inputs[0].shapes", "inputs[0].expected_error_msg", "dt_config"):
        assert f"{key}: has no effect" in warnings


def test_a_design_as_an_editor_on_windows_saves_it(gen, cli):
    expected = gen(tensor()).cases
    text = Path("design.yaml").read_text().replace("fp32", "FP32").replace("type: tensor", "type: Tensor")
    Path("design.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    before = Path("cases.json").read_text()
    assert cli("gen", "design.yaml", "-o", "cases.json").status == 0
    assert expected and Path("cases.json").read_text() == before


def test_the_design_is_never_overwritten(gen, cli):
    gen(tensor())
    design = Path("design.yaml").read_text()
    Path("link.yaml").symlink_to("design.yaml")
    for target, words in (("link.yaml", "is the input file"), ("x.txt", "ends in"), ("design.yaml/x.json", "cannot")):
        outcome = cli("gen", "design.yaml", "-o", target)
        assert outcome.status == 2 and words in outcome.err
    assert Path("design.yaml").read_text() == design
