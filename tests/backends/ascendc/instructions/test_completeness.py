"""No API joins the list in docs/ascendc.md without a test."""

import re
from importlib import import_module

from harness.backends.ascendc import api_list
from harness.backends.ascendc.source.text import without_comments

from .rig import HERE, calls_in


def test_each_listed_api_is_called_where_a_chip_takes_it():
    modules = [import_module(f".{file.stem}", __package__).__name__ for file in HERE.glob("test_*.py")]
    code = [call.body for module in modules for call in calls_in(module) if call.takes]
    code.append(without_comments((HERE / "tiled/op_host/tiled.cpp").read_text()))
    listed = {name for names in api_list.families().values() for name in names}
    assert {"Add", "SoftMax", "IBSet", "PadTilingFunc"} <= listed
    assert listed - set(re.findall(r"\w+", " ".join(code))) == set()
