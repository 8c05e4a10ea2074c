"""What is read from an operator's files before, and without, a compiler."""

from pathlib import Path

import pytest

from harness.backends.ascendc import api_list
from harness.backends.ascendc.chips import chip_named
from harness.backends.ascendc.compile_errors import blame
from harness.backends.ascendc.kernel.constants import evaluate
from harness.backends.ascendc.kernel.glue import kernel_text
from harness.backends.ascendc.kernel.survey import Survey
from harness.backends.ascendc.kernel.template_keys import TemplateKeys
from harness.backends.ascendc.source import selection
from harness.backends.ascendc.source.catalog import Catalog
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.toolchain import CPP
from harness.core.errors import CaseError, Unverified
from harness.core.toolchain import BuildFailed

KERNEL = "__global__ void my_op(GM_ADDR x) {}"
DECLARED = """
constexpr uint32_t kWide = 1U << 3;
ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_BF16, ASCENDC_TPL_INPUT(0)),
    ASCENDC_TPL_UINT_DECL(mode, 4, 2, 1, 3, 5, kWide), ASCENDC_TPL_BOOL_DECL(tail, 0, 1),);
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_BF16), ASCENDC_TPL_UINT_SEL(mode, 1, 4, kWide),
        ASCENDC_TPL_BOOL_SEL(tail, true), ASCENDC_TPL_TILING_STRUCT_SEL(ns::Wide)),
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(0), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT),
        ASCENDC_TPL_UINT_SEL(mode, 0, 1, 3, 3), ASCENDC_TPL_BOOL_SEL(tail, 0)));
"""


def test_a_key_holds_a_whole_number_as_its_place_in_the_list():
    keys = TemplateKeys.read(DECLARED)
    assert list(keys.keys()) == [27 | 1 << 8 | 1 << 12, 27 | 3 << 8 | 1 << 12, 0]
    assert keys.arguments(27 | 3 << 8 | 1 << 12) == {"T": 27, "mode": 8, "tail": 1}
    assert keys.selection({"T": 27, "mode": 8, "tail": 1}).struct == "ns::Wide"
    assert keys.selection({"T": 27, "mode": 3, "tail": 1}) is None
    assert [keys.arguments(key) for key in (4 << 8, 1 << 13)] == [None, None]


@pytest.mark.parametrize(
    ("text", "value"),
    [("10'000UL", 10000), ("0x1F", 31), ("010", 8), ("static_cast<uint32_t>(Mode::B) + (uint8_t)2", 9)],
)
def test_constants(text, value):
    assert evaluate(text, "enum class Mode { A = 1, B = A * 7 };") == value


@pytest.mark.parametrize("text", ["unknown", "f(1)", "1 / 0", "a", "__import__('os')"])
def test_what_is_not_a_constant(text):
    with pytest.raises(ValueError):
        evaluate(text, "int a = a;")


def test_the_entry_is_found_by_name_among_others():
    survey = Survey("""
        template <class U> struct Other {}; extern "C" __global__ void helper_entry(uint8_t* x) {}
        template <typename T, int N> __global__ __attribute__((aiv)) void my_op_entry(uint8_t* x, uint8_t* t) {}""")
    entry = survey.entry(["MyOp"])
    assert (entry.name, len(entry.parameters), entry.takes_type) == ("my_op_entry", 2, (True, False))
    assert (survey.entry(["helper"]).takes_type, survey.entry(["third"])) == ((), None)


def test_rewriting_a_kernel_keeps_its_lines(write):
    text = "// __global__ void a(\n__global__ __attribute__((aiv))\nvoid exp(int x) {}\n"
    text += "void f() { exp<T><<<1,\n 2>>>(3); }"
    expected = ["// __global__ void a(", "__global__ __attribute__((aiv))", "void exp_entry(int x) {}"]
    expected += ["void f() { npu_glue::launch_from_host", "(3); }"]
    assert kernel_text(write("k.cpp", text)).split("\n")[1:6] == expected


@pytest.fixture
def repository(write, tmp_path):
    files = {
        "build.sh": "",
        "common/inc/op_host/shared.h": "",
        "common/inc/op_kernel/platform.h": "",
        "common/stub/op_host/shared.h": "",
        "norm/base/op_kernel/base.h": '#include "../inc/platform.h"',
        "math/my_op/op_host/my_op_def.cpp": "// OP_ADD(Old);\nOP_ADD(MyOp);",
        "math/my_op/op_host/arch22/my_op_tiling.cpp": '#include "op_host/shared.h"\nIMPL_OP_OPTILING(MyOp)',
        "math/my_op/op_host/my_op_tiling_arch35.cpp": "IMPL_OP_OPTILING(MyOp)",
        "math/my_op/op_host/op_api/aclnn_my_op.cpp": "aclnnStatus aclnnMyOpGetWorkspaceSize() {}",
        "math/my_op/op_kernel/my_op.cpp": f'#include "../base/base.h"\n{KERNEL}',
        "math/my_op/op_kernel/my_op_apt.cpp": KERNEL,
        "math/my_op/op_kernel/arch20/my_op.cpp": KERNEL,
        "math/my_op/op_kernel/CMakeLists.txt": "add_ops_compile_options(ALL OPTIONS -DA=1)\n# add_kernel_sources(-DB)\n"
        "add_ops_compile_options(Other OPTIONS -DC)\nadd_kernel_sources(COMPUTE_UNIT ascend950 OPTIONS -DD)",
        "math/my_op/tests/op_host/fake_def.cpp": "OP_ADD(Fake);",
        "experimental/my_op/op_host/my_op_def.cpp": "OP_ADD(MyOp);",
    }
    for name, text in files.items():
        write(name, text)
    return tmp_path.resolve()


def test_two_operators_of_one_name_are_never_chosen_between(repository):
    mine = repository / "math/my_op"
    with pytest.raises(CaseError, match="defined in both"):
        Catalog([repository]).find("aclnnMyOp")
    assert Catalog([repository, mine / "op_host"]).find("my_op").folder == mine
    assert Catalog([repository]).find("aclnnMyOp", mine / "tests/cases.yaml").folder == mine
    assert [Catalog([repository]).find(name) for name in ("Fake", "Old")] == [None, None]


def test_files_and_options_are_chosen_for_the_chip(repository):
    operator = Catalog([repository / "math"]).find("MyOp")
    a2, older = chip_named("910b").family, chip_named("310p").family
    assert [file.name for file in selection.host_files(operator, a2)] == ["my_op_def.cpp", "my_op_tiling.cpp"]
    kernels = [selection.kernel_file(operator, family, ["MyOp"]) for family in (a2, older)]
    assert kernels == [operator.kernel_folder / "my_op.cpp", operator.kernel_folder / "arch20/my_op.cpp"]
    assert selection.kernel_options(operator, "MyOp", a2) == ["-DA=1"]
    assert Catalog([repository / "math"]).find_hand_written("aclnnMyOp", repository).folder == operator.folder


def test_a_missing_function_is_looked_for_in_its_own_namespace(write):
    files = [
        write("other.cpp", "namespace mine {\nbool Plan(tiling::Data& data) {}\n}"),
        write("opened.cpp", "namespace ops::tiling {\nbool Plan(Data& data) {}\n}"),
        write("qualified.cpp", "bool tiling::Plan(Data& data) {}"),
    ]
    assert selection.defining(["ops::tiling::Plan(ops::tiling::Data&)"], files, chip_named("910b").family) == files[1:]


def test_headers_are_found_in_common_code_and_with_siblings(repository):
    operator = Catalog([repository / "math"]).find("MyOp")
    around = Surroundings(operator.folder)
    host = around.search_path([operator.host_folder / "arch22/my_op_tiling.cpp"], "op_host", lambda _: False)
    kernel = around.search_path([operator.kernel_folder / "my_op.cpp"], "op_kernel", lambda _: False)
    assert host.folders == [repository / "common/inc"]
    assert kernel.installed == {"base": repository / "norm/base/op_kernel", "inc": repository / "common/inc/op_kernel"}


@pytest.mark.parametrize(
    ("message", "blamed"),
    [
        ("'Hccl' is not a member of 'AscendC'", Unverified),
        ("no template named 'Hccl' in namespace 'AscendC'", Unverified),
        ("'asc_add' was not declared in this scope", Unverified),
        ("atvoss/util/dag.h: No such file or directory", Unverified),
        ("'class gert::TilingContext' has no member named 'GetWeather'", Unverified),
        ("static assertion failed: Cast to fp8 is not modelled", Unverified),
        ("'get_para_base' was not declared in this scope", Unverified),
        ("'OP_CHECK_WEATHER' was not declared in this scope", Unverified),
        ("'DT_FLOAT166' is not a member of 'matmul_tiling::DataType'", CaseError),
        ("'SPARSE' is not a member of 'matmul_tiling::CubeFormat'", Unverified),
        ("'aclsysGetWeather' was not declared in this scope", Unverified),
        ("mmpa/mmpa_api.h: No such file or directory", Unverified),
        ("'OP_CHECK_NULLL' was not declared in this scope", CaseError),
        ("'BUFFER_NUM' was not declared in this scope", CaseError),
        ("'class gert::TilingContext' has no member named 'SetBlockDin'", CaseError),
        ("'Addd' is not a member of 'AscendC'; did you mean 'Add'?", CaseError),
        ("use of undeclared identifier 'DataCopy'", CaseError),
        ("'my_tiling.h' file not found", CaseError),
        ("expected ';' before '}' token", CaseError),
    ],
)
def test_who_is_blamed_for_a_compile_error(message, blamed):
    error = blame(BuildFailed(f"/op/kernel.cpp:12:3: error: {message}\n"))
    assert (type(error), "/op/kernel.cpp:12" in str(error)) == (blamed, True)


@pytest.mark.parametrize(("side", "blamed"), [("op_host", Unverified), ("op_kernel", CaseError)])
def test_a_kernels_constant_that_the_host_lacks_is_a_gap(side, blamed):
    output = f"/op/{side}/a.cpp:1:3: error: 'ONE_REPEAT_BYTE_SIZE' has not been declared in 'AscendC'\n"
    assert type(blame(BuildFailed(output))) is blamed


@pytest.mark.parametrize(("macro", "blamed"), [("IMPL_OP_WEATHER", Unverified), ("MY_MACRO", CaseError)])
def test_a_missing_macro_reads_as_a_syntax_error(write, macro, blamed):
    output = f"{write('a.cpp', f'{macro}(Op).Set(1);')}:1:3: error: expected constructor before '(' token\n"
    assert type(blame(BuildFailed(output))) is blamed


def test_an_error_inside_our_header_is_shown_at_the_users_call():
    output = f"/op/kernel.cpp:7:9:   required from here\n{CPP}/kernel/include/x.h:3:1: error: no match\n"
    assert str(blame(BuildFailed(output))) == "does not compile: /op/kernel.cpp:7: no match"


def test_the_manual_lists_what_is_modelled():
    page = (Path(__file__).parents[3] / "docs/ascendc.md").read_text()
    assert page.partition(api_list.MARK)[2] == api_list.table(), "run `make api-list`"
    assert all(f"`{name}`" in page for name in ("Add", "DataCopyPad", "TQue", "SyncAll"))
