"""Small ATK suites, written out for a test."""

import json
import textwrap

IMPORTS = """
import ctypes
import numpy as np
import torch
import harness
from atk.tasks.api_execute import register
from atk.tasks.api_execute.aclnn_base_api import AclnnBaseApi
from atk.tasks.api_execute.base_api import BaseApi
from atk.tasks.backends.lib_interface.acl_wrapper import *

@harness.kernel("aclnnTwice", "tensor x, out y")
def twice(x):
    return x + x

@register("twice")
class Twice(BaseApi):
    def __call__(self, input_data, with_output=False):
        return 2 * input_data.kwargs["x"]
"""


def entry(type, dtype, values, name=None, shape=None):
    return {"name": name, "type": type, "required": True, "dtype": dtype, "shape": shape, "range_values": values}


def tensor(name=None, shape=(3, 5), dtype="fp32", values=(-5, 5), type="tensor"):
    return entry(type, dtype, values, name, shape)


def attr(name, dtype, values):
    return entry("attr", dtype, values, name)


def case(*inputs, **fields):
    """By default aclnnTwice on one tensor."""
    defaults = {"name": "twice", "aclnn_name": "Twice", "api_type": "twice", "standard": {"acc": "single_bm"}}
    return {**defaults, "inputs": list(inputs) or [tensor("x")], **fields}


def write_suite(folder, cases, plugin=None):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "atk_test.json"
    path.write_text(json.dumps([{"id": number, **fields} for number, fields in enumerate(cases)]))
    if plugin is not None:
        (folder / "executor_test.py").write_text(IMPORTS + textwrap.dedent(plugin))
    return path


def assert_passed(*results):
    assert [(result.status, result.reason) for result in results] == [("passed", "")] * len(results)


def assert_ended(result, status, words):
    assert result.status == status, result.reason
    assert words in result.reason
