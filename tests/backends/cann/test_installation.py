"""Finding CANN, and the library that supplies an operator."""

import subprocess
import sys

import pytest
import standin

from harness.backends.cann import installation
from harness.core.errors import HarnessError
from harness.core.settings import Settings
from harness.registry.backend import choose_backend

PLUS = "op: aclnnPlus\ncases: [{name: a, shape: [5], inputs: {x: {}, y: {}}}]"
PACKAGED = "op_api/lib/libcust_opapi.so"

# Under the built-in name, but it subtracts.
MINUS = """
static void minus(Task *task) {
    EACH(i, task->tensors) put(task->tensors + 2, i, get(task->tensors, i) - get(task->tensors + 1, i));
}
aclnnStatus aclnnPlusGetWorkspaceSize(const aclTensor *x, const aclTensor *y, aclTensor *out, PLAN_RESULTS) {
    return planned(&(Task){minus, {*x, *y, *out}}, workspaceSize, executor);
}
PHASE_TWO(aclnnPlus)
"""


def touch(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An install whose libraries are empty files."""
    for name in ("libacl_rt.so", "libnnopbase.so", "libopapi.so"):
        touch(tmp_path / "cann" / "lib64" / name)
    return standin.use(monkeypatch, tmp_path / "cann")


def test_auto_is_the_emulator_only_where_no_cann_is_found(root, monkeypatch, tmp_path):
    assert choose_backend(Settings()).name == "cann"
    monkeypatch.delenv("ASCEND_HOME_PATH")
    monkeypatch.setattr(installation, "USUAL_ROOTS", (str(tmp_path / "absent"), str(root)))
    assert choose_backend(Settings()).name == "cann"
    monkeypatch.setattr(installation, "USUAL_ROOTS", (str(tmp_path / "absent"),))
    assert choose_backend(Settings()).name == "emu"
    with pytest.raises(HarnessError, match=r"(?s)not installed.*absent.*set_env\.sh"):
        choose_backend(Settings(backend="cann"))


@pytest.mark.parametrize("missing", ["libacl_rt.so", "libnnopbase.so", "libopapi.so"])
def test_an_incomplete_install_is_an_error_under_auto(root, missing):
    (root / "lib64" / missing).unlink()
    with pytest.raises(HarnessError, match=f"tried {root}/lib64/{missing}"):
        choose_backend(Settings())


@pytest.mark.parametrize("variable", ["ASCEND_HOME_PATH", "ATK_CUSTOM_OPP_PATH"])
def test_a_variable_that_leads_nowhere_is_an_error_under_auto(root, monkeypatch, variable):
    monkeypatch.setenv(variable, str(root / "typo"))
    with pytest.raises(HarnessError, match=f"(?s)typo.*{variable}|{variable}.*typo"):
        choose_backend(Settings())


def test_a_library_that_does_not_load_ends_the_run(root, cli, write):
    outcome = cli("run", write("a.yaml", PLUS), "-p", standin.PLUGIN)
    assert outcome.status == 2
    assert f"cannot load {root}/lib64/libacl_rt.so" in outcome.err


def test_probing_imports_neither_torch_nor_numpy(root):
    program = (
        "import sys; from harness.registry.backend import Settings, choose_backend;"
        "print(choose_backend(Settings()).name, 'torch' in sys.modules, 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "cann False False\n"


def test_search_order(root, monkeypatch, tmp_path):
    vendors = root / "opp" / "vendors"
    expected = [
        tmp_path / "named.so",
        tmp_path / "first" / PACKAGED,
        tmp_path / "second" / "vendors" / "customize_nn" / PACKAGED,
        tmp_path / "second" / "vendors" / "custom" / PACKAGED,
        vendors / "zeta" / PACKAGED,
        vendors / "alpha" / PACKAGED,
        vendors / "customize" / PACKAGED,
        root / "lib64" / "libopapi_math.so",
        root / "opp" / "lib64" / "libopapi_nn.so",
        root / "lib64" / "libopapi.so",
        root / "lib64" / "libaclnn_math.so",
    ]
    for path in (*expected, vendors / "unlisted" / PACKAGED):
        touch(path)
    touch(vendors / "config.ini", "\ufeff# load_priority=unlisted\r\nload_priority = zeta, alpha,gone\r\n")
    monkeypatch.setenv("ATK_CUSTOM_OPP_PATH", str(expected[0]))
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", f"{tmp_path}/first::{tmp_path}/second:{tmp_path}/first/")
    assert [library.path for library in installation.find().operator_libraries()] == expected


def test_the_first_package_with_the_operator_supplies_it(run_cann, monkeypatch, tmp_path):
    built_in = standin.shared_install() / "lib64" / "libopapi_nn.so"
    result = run_cann(PLUS)["a"]
    assert (result.status, result.kernel.file) == ("passed", str(built_in))

    # The first only links to the built-in library, and refers to a function that nothing defines.
    standin.custom_package(tmp_path / "other", "void absent(void); void use(void) { absent(); }", link=[built_in])
    library = standin.custom_package(tmp_path / "minus", MINUS)
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", f"{tmp_path}/other:{tmp_path}/minus")
    result = run_cann(PLUS)["a"]
    assert (result.status, result.kernel.file) == ("failed", str(library))


@pytest.mark.parametrize("own_header", [True, False])
def test_a_package_is_bound_by_its_own_header_or_else_the_built_in_one(run_cann, monkeypatch, tmp_path, own_header):
    source = MINUS.replace("*x, const aclTensor *y", "*y, const aclTensor *x") if own_header else MINUS
    monkeypatch.setenv("ATK_CUSTOM_OPP_PATH", str(standin.custom_package(tmp_path / "p", source, header=own_header)))
    inputs = "{x: {}, y: {}}" if own_header else "{y: {}, x: {}}"
    cases = f"op: aclnnPlus\ngolden: minus\ncases: [{{name: a, shape: [5], inputs: {inputs}}}]"
    assert run_cann(cases, plugin="import harness\nharness.golden('minus')(lambda x, y: x - y)")["a"].status == "passed"


def test_a_package_that_does_not_load_never_gives_way_to_the_built_in_operator(run_cann, monkeypatch, tmp_path):
    library = touch(tmp_path / "vendor" / PACKAGED, "not a library")
    monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(tmp_path / "vendor"))
    result = run_cann(PLUS)["a"]
    assert result.status == "error"
    assert f"cannot load {library}" in result.reason


def test_a_built_in_library_that_does_not_load_costs_only_its_operators(run_cann, tmp_path):
    root = standin.install(tmp_path / "cann")
    touch(root / "lib64" / "libopapi_math.so", "not a library")
    cast = "{name: b, op: aclnnCast, inputs: {self: {shape: [2]}}, params: {dtype: {value: fp16, type: dtype}}}"
    results = run_cann(f"{PLUS[:-1]}, {cast}]", root)
    assert (results["a"].status, results["b"].status) == ("passed", "error")
    assert "libopapi_math.so" in results["b"].reason
