import pytest

from harness.core.results import Finding
from harness.core.waivers import read_waivers, waived

FINDING = Finding("core_race", "two cores", location="/op/op_kernel/sum.h:40", calls=("/op/op_kernel/sum.cpp:9",))


@pytest.mark.parametrize(
    ("kind", "at", "covered"),
    [
        ("core_race", "sum.h", True),
        ("Core-Race", "op_kernel/sum.h:40", True),
        ("core_race", "sum.cpp:9", True),
        ("core_race", "sum.h:4", False),
        ("core_race", "um.h", False),
        ("core_race", "op_host/sum.h", False),
        ("missing_sync", "sum.h", False),
    ],
)
def test_a_waiver_covers_its_kind_at_its_place(kind, at, covered):
    assert waived(FINDING, read_waivers([{"kind": kind, "at": at, "reason": "known"}])).warning is covered


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"kind": "core_race", "at": "sum.h"}, "needs reason"),
        ({"kind": "crash", "at": "sum.h", "reason": "x"}, "unknown kind to waive"),
        ({"kind": "core_race", "at": ":3", "reason": "x"}, "place is a file"),
        ({"kind": "core_race", "at": "sum.h", "reason": "x", "line": "3"}, "unknown key"),
        ("core_race", "needs kind and at and reason"),
    ],
)
def test_a_vague_waiver_is_refused(item, message):
    with pytest.raises(ValueError, match=message):
        read_waivers([item])
