"""ATK's case JSON: an array of cases. Importing this does not import torch."""

from __future__ import annotations

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.cases.formats import Format, Suite
from harness.compat.atk.entries import as_whole
from harness.compat.atk.evaluated import name_problem
from harness.compat.atk.executor_names import BUILT_IN_EXECUTORS
from harness.compat.atk.reader import FIELDS, CaseReader
from harness.core.case import Case
from harness.core.errors import InvalidFiles, Problem, Unverified
from harness.registry.plugins import load_registry, plugins_for
from harness.registry.workbench import Workbench

MAX_FILE_MB = 256
MAX_NESTING = 32

_HEAD_BYTES = 8192
_OPENS_A_CASE = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*\{")
_CASE_KEYS = re.compile(rb'"(?:aclnn_name|api_type|aclnn_api_type|range_values)"\s*:')
_SPACE = re.compile(r"[ \t\r\n]*")
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


class AtkFormat(Format):
    def claims(self, path: Path) -> bool:
        if path.name.lower().startswith("atk_"):
            return True
        try:
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
        except OSError:
            return False
        return bool(_OPENS_A_CASE.match(head) and b'"inputs"' in head and _CASE_KEYS.search(head))

    def read(self, path: Path, suite: Suite) -> list[Case]:
        reader = CaseReader(path, partial(_is_registered, suite))
        cases = []
        problems = []
        ids: Counter[str] = Counter()
        identities = set()
        for position, (fields, line) in enumerate(_elements(path)):
            given = fields if isinstance(fields, dict) else {}
            api = given.get("name")
            if isinstance(api, str) and (problem := name_problem(api)):
                advice = "write a dotted name such as torch.add"
                problems.append(Problem(path, f"{api[:80]!r} {problem}", line, f"[{position}].name", advice))
            number = position if given.get("id") is None else as_whole(given["id"])
            defect = None
            if not re.fullmatch(r"-?\d{1,20}", str(number)):
                number, defect = position, f"id: must be a whole number, not {json.dumps(number)[:60]}"
            elif (identity := (str(number), str(api))) in identities:
                defect = f"id: an earlier case has the same id, {number}, and the same name"
            else:
                identities.add(identity)
            ids[str(number)] += 1
            name = str(number) if ids[str(number)] == 1 else f"{number}#{ids[str(number)]}"
            cases.append(reader.defective(fields, name, line, defect) if defect else reader.read(fields, name, line))
        if not cases:
            problems.append(Problem(path, "the file holds no cases", 1))
        if problems:
            raise InvalidFiles(problems)
        return _under_one_operator(cases)

    @staticmethod
    def bind(case: Case, workbench: Workbench) -> Case:
        if case.file.name.startswith("all_") and _is_generated(case.file):
            registry = load_registry(case.plugins)
            if not (registry.find("golden", case.golden or "") and registry.find("device", case.device or "")):
                project = Path(os.path.normpath(case.file / "../../../.."))
                flags = " ".join(f"-p {plugin}" for plugin in plugins_for(project / "cases", ())) or "-p PLUGIN"
                raise Unverified(f"'atk case' generated it, and its executor lies elsewhere: run it with {flags}")
        return case


def _is_registered(suite: Suite, name: str) -> bool:
    """By any `register` of ATK's, which the plugins' syntax does not tell apart."""
    return suite.declared.has_unknown_names or suite.declared.registry.find("golden", name) is not None


def _is_generated(path: Path) -> bool:
    """Whether `atk case` put it there, which is away from the project's plugins."""
    stem = path.stem.removeprefix("all_")
    return path.resolve().parts[-4:] == ("result", stem, "json", f"all_{stem}.json")


def _under_one_operator(cases: list[Case]) -> list[Case]:
    """A `name` that differs among one executor's cases is a label. With no aclnn_name, the executor is the operator."""
    names = defaultdict(set)
    for case in cases:
        if case.op == case.api and case.golden not in BUILT_IN_EXECUTORS:
            names[case.golden].add(case.op)
    labelled = {golden for golden, ops in names.items() if len(ops) > 1}
    return [
        replace(case, op=case.golden) if case.golden and case.golden in labelled and _is_label(case) else case
        for case in cases
    ]


def _is_label(case: Case) -> bool:
    return case.op == case.api and not json.loads(dict(case.extra)[FIELDS]).get("aclnn_name")


def _elements(path: Path) -> Iterator[tuple[Any, int]]:
    """The items of the file's array, each with the line that it starts on."""
    text = _text(path)
    decoder = json.JSONDecoder()
    at = _skip_space(text, 0)
    line, counted = 1, 0
    try:
        if not text.startswith("[", at):
            decoder.decode(text)
            raise InvalidFiles([Problem(path, "an ATK case file is an array of cases", 1, "", "wrap them in [ ]")])
        at = _skip_space(text, at + 1)
        more = not text.startswith("]", at)
        while more:
            line, counted = line + text.count("\n", counted, at), at
            element, end = decoder.raw_decode(text, at)
            yield element, line
            at = _skip_space(text, end)
            if more := text.startswith(",", at):
                at = _skip_space(text, at + 1)
        if not text.startswith("]", at):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
        if _skip_space(text, at + 1) < len(text):
            raise json.JSONDecodeError("Extra data", text, _skip_space(text, at + 1))
    except json.JSONDecodeError as error:
        message = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise InvalidFiles([Problem(path, message, error.lineno)]) from None
    except (ValueError, RecursionError) as error:  # a number of thousands of digits, or brackets that never close
        raise InvalidFiles([Problem(path, f"cannot be read as JSON: {error}", line)]) from None


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise InvalidFiles(
                [Problem(path, f"the file is above the limit of {MAX_FILE_MB} MB", None, "", "split it")]
            )
        data = path.read_bytes()
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise InvalidFiles([Problem(path, f"cannot be read: {error.strerror}")]) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidFiles([Problem(path, "the file is not UTF-8 text", line, "", "save it as UTF-8")]) from None
    if _is_too_deep(data):
        raise InvalidFiles([Problem(path, f"the nesting is deeper than the limit of {MAX_NESTING} levels")])
    return text


def _is_too_deep(data: bytes) -> bool:
    """Reduce the file to its brackets, then peel off the innermost pairs, one level a pass."""
    unescaped = re.sub(rb"\\.", b"", data) if b"\\" in data else data
    structure = unescaped.translate(bytes.maketrans(b"{}", b"[]"), _ALL_BUT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(structure.split(b'"')[::2])
    if b"[" * (MAX_NESTING + 1) in brackets:
        return True
    for _ in range(MAX_NESTING):
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets
