"""Telling a case file from other YAML. It goes by the words in the file, because a broken one cannot be parsed."""

from __future__ import annotations

import re
from pathlib import Path

from harness.core.settings import OPTIONS
from harness.core.text import skim

_COLON = r"""["']?[ \t]*[:：]"""
_OWN_KEYS = {"version", "op", "golden", "device", "defaults", "dims", "cases"}
_DESIGN_KEYS = {"generate", "dtype_numbers", "aclnn_name", "api_type"}


def is_case_file(path: Path) -> bool:
    text = skim(path)
    keys = _top_keys(text)
    if "cases" in keys and keys & {"op", "golden", "defaults"}:
        return True
    if other_kind(text):
        return False
    if keys & {"op", "golden", "cases"} and (keys <= _OWN_KEYS or _has_key(text, "inputs|params|matrix")):
        return True
    # The top of the file is misspelt, missing or indented.
    has_tensors = _has_key(text, "inputs") and _has_key(text, "shape|values")
    is_list_of_cases = "inputs" not in keys and _has_key(text, "name")
    return (has_tensors and is_list_of_cases) or (_has_key(text, "op") and _has_key(text, "cases"))


def other_kind(text: str) -> tuple[str, str] | None:
    """What a file is where it is a known neighbour of case files, and what to do with it."""
    keys = _top_keys(text)
    if keys & _DESIGN_KEYS or ("inputs" in keys and _has_key(text, "dtypes")):
        return "an ATK design file", "expand it with 'harness gen'"
    if keys == {"nodes"}:
        return "an ATK nodes file", "pass it to 'harness atk task -n'"
    if {"on", "jobs"} <= keys:
        return "a CI workflow", ""
    if keys & OPTIONS.keys() and not keys & {"op", "golden", "defaults", "cases"} and not _has_key(text, "inputs"):
        return "a run profile", "pass it with --config"
    return None


def _top_keys(text: str) -> set[str]:
    return {key.lower() for key in re.findall(rf"""^["']?(\w+){_COLON}""", text, re.MULTILINE)}


def _has_key(text: str, pattern: str) -> bool:
    return re.search(rf"\b(?:{pattern}){_COLON}", text, re.IGNORECASE) is not None
