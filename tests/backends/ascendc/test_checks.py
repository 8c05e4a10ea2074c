"""Every kind of finding, on the faults in planted/ and on their right twins."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

import harness

PLANTED = Path(__file__).resolve().with_name("planted")
KERNEL = PLANTED / "op_kernel/planted.cpp"
KINDS = {"local_memory_exceeded", "local_out_of_bounds", "misaligned", "out_of_bounds_read", "out_of_bounds_write"}
KINDS |= {"uninitialised_read", "queue_misuse", "missing_sync", "core_race", "deadlock"}


def marked():
    """For each scene: its marked line, and the comment there."""
    scenes, scene = {}, None
    for number, line in enumerate(KERNEL.read_text().split("\n"), 1):
        scene = found[1] if (found := re.search(r"void (\w+)\(\) \{", line)) else scene
        if found := re.search(r"; +// (.*)", line) if scene else None:
            scenes[scene] = (f"{KERNEL}:{number}", found[1])
    return scenes


SCENES = marked()
FAULTS = [name for name, (_, comment) in SCENES.items() if comment in KINDS]


def ending(words):
    return [name for name, (_, comment) in SCENES.items() if comment.endswith(words)]


def suite(folder, scenes):
    golden = "import harness\nharness.golden('twice', op='aclnnPlanted')(lambda x, scene, wrong: x + x)\n"
    (folder / "function_twice.py").write_text(golden)
    case = {"name": "c", "inputs": {"x": {"dtype": "fp32", "shape": [128]}}}
    cases = [
        case | {"name": f"{scene}.{wrong}", "params": {"scene": scene, "wrong": wrong}}
        for scene in scenes
        for wrong in (True, False)
    ]
    (folder / "cases.yaml").write_text(json.dumps({"op": "aclnnPlanted", "cases": cases}))
    return folder / "cases.yaml"


def results_of(folder, scenes, **options):
    report = harness.run(suite(folder, scenes), sources=[PLANTED], jobs=1, out=folder / "out", **options)
    return {result.id.partition("::")[2]: result for result in report.cases}


def seen(result):
    return [(finding.kind, finding.location, finding.warning) for finding in result.findings if finding.location]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return results_of(tmp_path_factory.mktemp("planted"), SCENES)


def test_every_kind_is_planted_more_than_once():
    counts = Counter(SCENES[name][1] for name in FAULTS)
    assert {kind for kind, count in counts.items() if count >= 2} == KINDS


@pytest.mark.parametrize("scene", FAULTS)
def test_a_fault_is_named_once_at_its_line(results, scene):
    line, kind = SCENES[scene]
    result = results[f"{scene}.True"]
    assert (result.status, seen(result)) == ("failed", [(kind, line, False)]), result.findings


@pytest.mark.parametrize("scene", SCENES)
def test_its_right_twin_is_silent(results, scene):
    result = results[f"{scene}.False"]
    assert (result.status, result.findings) == ("passed", ()), result.reason


@pytest.mark.parametrize("scene", ending("as a warning"))
def test_what_does_no_harm_is_a_warning(results, scene):
    line, comment = SCENES[scene]
    result = results[f"{scene}.True"]
    assert (result.status, seen(result)) == ("passed", [(comment.split()[0], line, True)])


def test_without_padding_an_overrun_fails(tmp_path):
    result = results_of(tmp_path, ["WriteIntoPadding"], fail_overruns=True)["WriteIntoPadding.True"]
    assert (result.status, seen(result)) == ("failed", [("out_of_bounds_write", SCENES["WriteIntoPadding"][0], False)])


def test_automatic_synchronisation_covers_these_unless_it_is_off(tmp_path, results):
    scenes = ending("without auto_sync")
    without = results_of(tmp_path, scenes, auto_sync=False)
    for scene in scenes:
        assert (results[f"{scene}.True"].findings, without[f"{scene}.False"].findings) == ((), ())
        assert seen(without[f"{scene}.True"]) == [("missing_sync", SCENES[scene][0], False)]


@pytest.mark.parametrize(
    ("scene", "words", "related"),
    [
        ("DoubleBufferUncounted", "need 197632 bytes, and UB has 196608: 2 x 98304 + 256", "InitBuffer(big"),
        ("CountPastBuffer", "writes bytes 0 to 259 of the 256-byte buffer", "InitBuffer(first"),
        ("UseAfterFree", "which was freed", "if (wrong) out.FreeTensor"),
        ("WholeTileForTail", "bytes 480 to 735 of y, which has 512 bytes: 224 past its end", None),
        ("WorkspaceTooSmall", "bytes 1024 to 1279 of the workspace, which has 1024 bytes", None),
        ("StoreBeforeComputeEnds", "which Add on V writes, with no queue call or V_MTE3 flag", "Add(a, a, a"),
        ("WriteIntoNeighbour", "which core 0 writes with other values", "DataCopy(shared, a"),
        ("IdleCoreSkipsBarrier", "core 1 will never arrive", None),
    ],
)
def test_a_finding_gives_its_numbers_and_its_other_places(results, scene, words, related):
    finding = next(each for each in results[f"{scene}.True"].findings if each.location)
    assert words in finding.message
    assert finding.calls[-1].startswith(f"{KERNEL}:")
    assert related is None or any(related in place.source for place in finding.related)


def test_debug_follows_a_nan_to_the_instruction_that_made_it(tmp_path, cli):
    shown = cli("debug", suite(tmp_path, ["MakesNan"]), "-k", "MakesNan.True", "--source", PLANTED).out
    assert "Sqrt first makes the NaN" in shown
    assert SCENES["MakesNan"][0] in shown
    assert "stores it in tile 0" in shown
