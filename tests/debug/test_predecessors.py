"""Cases that fail in their suite and pass alone."""

import shlex

import pytest

# The tiling, which here is the width of a row, is kept under the number of elements alone.
PLUGIN = """
    import harness

    harness.golden("reversed_rows", op="aclnnMine")(lambda x: x.flip(-1))
    widths = {{}}

    @harness.kernel("aclnnMine", "tensor x, out out")
    def mine(x):
        {}
        return x.view(-1, width).flip(-1).view(x.shape)
"""
CACHED = "width = widths.setdefault(x.numel(), x.shape[-1])"
AFTER_TWO = "widths[x.numel()] = 1; width = 1 if {3, 12, 7} <= set(widths) else x.shape[-1]"


def suite(**shapes):
    return "op: aclnnMine\ncases:\n" + "".join(
        f"  - {{name: {name}, inputs: {{x: {{shape: {shape}}}}}}}\n" for name, shape in shapes.items()
    )


def causes(outcome):
    return {finding["kind"]: finding["message"] for finding in outcome.report()["cases"][0]["findings"]}


@pytest.mark.parametrize(
    ("body", "named"), [(CACHED, "after a.yaml::wide:"), (AFTER_TWO, "after a.yaml::first, a.yaml::last:")]
)
def test_debug_names_the_predecessors_that_matter(cli, write, body, named):
    write("executor_mine.py", PLUGIN.format(body))
    write("a.yaml", suite(other=[2], first=[3], wide=[2, 6], between=[5], last=[7], more=[9], tall=[6, 2]))
    outcome = cli("debug", "a.yaml", "-k", "tall", "--backend", "emu", "--shrink")
    assert outcome.status == 1
    assert named in causes(outcome)["order_dependent"]
    assert "nothing to shrink: the case passes alone" in outcome.out


def test_the_rerun_command_leads_to_a_predecessor_in_another_file(cli, write):
    write("suite/executor_mine.py", PLUGIN.format(CACHED))
    write("suite/a.yaml", suite(wide=[2, 6], other=[5]))
    write("suite/b.yaml", suite(first=[3], tall=[6, 2]))
    failed = cli("run", "suite", "--backend", "emu", "-j", 1).report()["cases"][-1]
    alone = cli(*shlex.split(failed["rerun"])[1:])
    assert (failed["status"], alone.status) == ("failed", 0)
    command = " ".join(alone.out.split()).partition("failed after b.yaml::first with the same files; try: harness")[2]
    words = shlex.split(command)
    outcome = cli(*words[: words.index("--out") + 2])
    assert outcome.status == 1
    assert "fails after a.yaml::wide" in outcome.out

    write("suite/executor_mine.py", PLUGIN.format("width = x.shape[-1]"))
    assert "passes alone" not in cli(*shlex.split(failed["rerun"])[1:]).out
    fixed = cli("debug", "suite/b.yaml", "-k", "tall", "--backend", "emu")
    assert (fixed.status, causes(fixed)) == (0, {})
    assert "after the 3 cases that ran before it" in fixed.out
