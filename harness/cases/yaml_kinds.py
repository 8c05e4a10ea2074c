"""Telling a case file from other YAML. It goes by the words in the file, because a broken one cannot be parsed."""

from __future__ import annotations

import difflib
import re
from pathlib import Path

from harness.cases.yaml_nodes import MAX_FILE_BYTES

_TOP_KEY = re.compile(r"""^["']?(\w+)["']?[ \t]*(?::|：)""", re.MULTILINE)
_PROFILE_KEYS = {"backend", "jobs", "timeout", "seed", "standards", "max_elements", "repeat", "strided", "golden_only"}


def is_case_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            # The words looked for are ASCII, which dropping the zeros lays bare in UTF-16 too.
            text = file.read(MAX_FILE_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return True  # reading it will say why
    keys = _top_keys(text)
    if "cases" in keys and keys & {"op", "golden", "defaults"}:
        return True
    if other_kind(text):
        return False
    lists_cases = bool(difflib.get_close_matches("cases", keys, cutoff=0.7))
    names_operator = bool(keys & {"op", "golden"})
    describes_tensors = _has_key(text, "inputs?") and _has_key(text, "shapes?|values")
    if lists_cases or names_operator:
        return (
            describes_tensors
            or keys <= {"cases", "op", "golden", "device", "defaults", "version"}
            or (lists_cases and names_operator)
            or _has_key(text, "inputs|params|matrix")
        )
    return describes_tensors and _has_key(text, "name") and _has_key(text, "cases|op|golden|params|matrix")


def other_kind(text: str) -> tuple[str, str] | None:
    """What a file is where it is a known neighbour of case files, and what to do with it."""
    keys = _top_keys(text)
    if keys & {"generate", "dtype_numbers", "aclnn_name", "api_type"} or (
        "inputs" in keys and _has_key(text, "dtypes")
    ):
        return "an ATK design file", "expand it with 'harness gen'"
    if keys == {"nodes"}:
        return "an ATK nodes file", "pass it to 'harness atk task -n'"
    if {"on", "jobs"} <= keys:
        return "a CI workflow", ""
    if keys & _PROFILE_KEYS and not keys & {"op", "golden", "defaults", "cases"} and not _has_key(text, "inputs"):
        return "a run profile", "pass it with --config"
    return None


def _top_keys(text: str) -> set[str]:
    return {key.lower() for key in _TOP_KEY.findall(text)}


def _has_key(text: str, pattern: str) -> bool:
    return re.search(rf"""\b(?:{pattern})["']?[ \t]*:""", text, re.IGNORECASE) is not None
