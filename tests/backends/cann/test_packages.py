"""A custom package's own kernel must run, however its library was found."""

import os

import pytest
import standin

from harness.core.settings import Settings
from harness.registry.backend import choose_backend

PLUS = "op: aclnnPlus\ncases: [{name: a, shape: [5], inputs: {x: {}, y: {}}}]"

# The built-in binary adds, and the package's subtracts.
BY_BINARY = """
static void combine(Task *task) {
    aclTensor *x = task->tensors;
    EACH(i, x) put(x + 2, i, get(x, i) + task->numbers[0] * get(x + 1, i));
}
aclnnStatus aclnnPlusGetWorkspaceSize(const aclTensor *x, const aclTensor *y, aclTensor *out, PLAN_RESULTS) {
    return planned(&(Task){combine, {*x, *y, *out}, {kernel_binary("Plus", 1)}}, workspaceSize, executor);
}
PHASE_TWO(aclnnPlus)
"""


@pytest.fixture
def root(run_cann, tmp_path, monkeypatch):
    """The shared install, with an opp/ folder of this test's own."""
    root = tmp_path / "cann"
    root.mkdir()
    for folder in ("lib64", "include"):
        (root / folder).symlink_to(standin.shared_install() / folder)
    return standin.use(monkeypatch, root)


def package(folder, factor=-1):
    return standin.custom_package(folder, BY_BINARY, binaries={"Plus": factor})


@pytest.mark.parametrize("way", ["named", "linked", "below an entry", "unlisted vendor", "before another"])
def test_the_kernel_comes_from_the_package_of_the_library(run_cann, root, tmp_path, monkeypatch, way):
    folder = {"unlisted vendor": root / "opp", "below an entry": tmp_path / "entry"}.get(way, tmp_path)
    library = package(folder / "vendors" / "customize")
    if way == "linked":
        (tmp_path / "link.so").symlink_to(library)
        library = tmp_path / "link.so"
    if way == "below an entry":
        monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(folder))
    elif way != "unlisted vendor":
        monkeypatch.setenv("ATK_CUSTOM_OPP_PATH", str(library))
    if way == "before another":
        package(tmp_path / "another", factor=1)
        monkeypatch.setenv("ASCEND_CUSTOM_OPP_PATH", str(tmp_path / "another"))
    result = run_cann(PLUS)["a"]
    assert (result.status, result.outputs[0].passed) == ("failed", False)


def test_a_library_outside_any_package_gets_a_warning(root, tmp_path, monkeypatch, cli, write):
    monkeypatch.setenv("ATK_CUSTOM_OPP_PATH", str(package(tmp_path / "p").rename(tmp_path / "bare.so")))
    outcome = cli("run", write("a.yaml", PLUS), "-p", standin.PLUGIN, "-j", 1)
    assert outcome.status == 0  # the built-in binary ran
    assert "bare.so lies in no package's op_api/lib/" in outcome.out


def test_another_users_package_is_never_replaced_by_the_built_in_operator(root, monkeypatch, cli, write):
    library = package(root / "opp" / "vendors" / "customize")
    if os.geteuid() == 0:
        os.chown(library, 12345, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: 12345)
    assert f"{library} (ignored: it belongs to another user)" in choose_backend(Settings()).probe().tried
    other = "{name: b, op: aclnnNearest, inputs: {x: {shape: [2]}}}"
    outcome = cli("run", write("a.yaml", f"{PLUS[:-1]}, {other}]"), "-p", standin.PLUGIN, "-j", 1)
    replaced, untouched = outcome.report()["cases"]
    assert (outcome.status, replaced["status"], untouched["status"]) == (1, "error", "passed")
    assert f"{library} belongs to another user" in replaced["reason"]
    assert f"warning: {library} is ignored" in outcome.out
