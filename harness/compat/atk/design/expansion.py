"""From a design file and its plugins to checked cases."""

from __future__ import annotations

import math
import random
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.comparison import names as standards
from harness.compat.atk.design import records, registries
from harness.compat.atk.design.config import DEFAULT_SEED, DesignConfig
from harness.compat.atk.design.generator import BUILT_IN, CaseGenerator
from harness.compat.atk.design.records import Record
from harness.compat.atk.design.shapes import intervals
from harness.compat.atk.evaluated import name_problem
from harness.compat.atk.reader import CaseReader
from harness.core.errors import InvalidFiles, Problem, describe, suggest
from harness.core.yaml_nodes import Invalid, Node
from harness.registry import plugins
from harness.registry.names import Registry, registering_into

MAX_CASES = 100_000
MAX_ENTRIES = 1_000_000

_QUOTA_SLACK = 0.05


@dataclass(frozen=True)
class Options:
    """What a command line can say about an expansion. None leaves it to the design."""

    plugins: tuple[Path, ...] = ()
    seed: int = DEFAULT_SEED
    dtype_numbers: int | None = None
    extra_numbers: int | str | None = None
    dtype_filter: tuple[str, ...] = ()
    perf_standard: tuple[float, ...] | None = None


def expand(file: Path, options: Options) -> tuple[list[Record], list[Problem]]:
    """The cases, and warnings. The same files and options always give the same cases."""
    registries.clear()
    with plugins.plugin_scope():
        _seed(options)
        warnings = _import_plugins(options.plugins)
        config = _configure(file, options)
        generator_class = _generator_class(config, warnings)
        cases: list[Record] = []
        with _blaming(config, options.plugins, cases):
            generator = generator_class(config)
            _generate(generator, config, cases)
    if not cases:
        config.notes.stop("the design gives no cases", None, "raise dtype_numbers or extra_numbers")
    _check(cases, config)
    _review(cases, generator, config)
    return cases, [*warnings, *dict.fromkeys(config.notes.warnings)]


def _seed(options: Options) -> None:
    """Hooks draw from the global generators."""
    random.seed(options.seed)
    if options.plugins:
        from harness.compat.atk.utilities import OpsDataset  # imports torch

        OpsDataset.seed_everything(options.seed % 2**63)


def _import_plugins(paths: tuple[Path, ...]) -> list[Problem]:
    """A folder often holds executors too, which may need what is not installed. Their failures are returned."""
    failures = []
    for file in {file.resolve(): file for file in plugins.expand(paths)}.values():
        try:
            with registering_into(Registry(), file):
                plugins.import_file(file)
        except (Exception, SystemExit) as error:
            line = error.lineno if isinstance(error, SyntaxError) else _place(error, (file,))[1]
            failures.append(Problem(file, f"the plugin failed to import: {describe(error)}", line))
            if file in paths:
                raise InvalidFiles(failures) from None
    return failures


def _configure(file: Path, options: Options) -> DesignConfig:
    config = DesignConfig(file)
    config.seed = options.seed
    if options.dtype_numbers is not None:
        config.dtype_numbers = options.dtype_numbers
    if options.extra_numbers is not None:
        config.extra_numbers = options.extra_numbers
    if options.perf_standard:
        config.standard.perf = list(options.perf_standard)
    config.remove_dtypes(options.dtype_filter)
    return config


def _generator_class(config: DesignConfig, import_failures: list[Problem]) -> Any:
    known = BUILT_IN | registries.GENERATOR_REGISTRY
    name, node = config.generate, config.node_of("generate")
    if name not in known:
        hint = suggest(name, known)
        hint = hint if hint.startswith("did you mean") else "pass the plugin that registers it with -p"
        config.notes.add(node, "catccos is not supported" if name == "catccos" else f"unknown generator '{name}'", hint)
    elif not (isinstance(known[name], type) and issubclass(known[name], CaseGenerator)):
        config.notes.add(node, f"'{name}' must be a class derived from CaseGenerator")
    if config.notes.count:
        config.notes.raise_any(import_failures)
    return known[name]


def _generate(generator: CaseGenerator, config: DesignConfig, cases: list[Record]) -> None:
    extra = config.extra_numbers if isinstance(config.extra_numbers, int) else 0
    shortest = [min(intervals(d.tuple_numbers))[0][0] if d.is_list else 1 for d in config.parameters]
    _require_room(config, generator.length + extra, (generator.length + extra) * sum(shortest))
    entries = 0
    for case in _cases_of(generator):
        cases.append(records.record_of(case, len(cases), config))
        entries += sum(1 for _ in records.entries(cases[-1]))
        _require_room(config, len(cases), entries)


def _cases_of(generator: CaseGenerator) -> Iterator[Any]:
    """An overriding `generate` may leave `index` alone, or give all the cases at once."""
    for _ in range(len(generator._schedule)):
        index = generator.index
        made: Any = generator.generate()
        if isinstance(made, list | Iterator):
            yield from made
            return
        if generator.index == index:
            generator.index += 1
        yield made


def _require_room(config: DesignConfig, cases: int, entries: int) -> None:
    if cases > MAX_CASES or entries > MAX_ENTRIES:
        limit = f"{MAX_CASES:,} cases" if cases > MAX_CASES else f"{MAX_ENTRIES:,} input entries"
        advice = "lower dtype_numbers or extra_numbers"
        raise Invalid(config.node_of("dtype_numbers"), f"the design gives more than the limit of {limit}", advice)


@contextmanager
def _blaming(config: DesignConfig, given: tuple[Path, ...], done: list[Record]) -> Iterator[None]:
    """Turn a failure into a problem at the line of the design, or of the plugin, that caused it."""
    try:
        yield
    except Invalid as invalid:
        config.notes.add(invalid.node, invalid.message, invalid.suggestion)
        config.notes.raise_any(())
    except (Exception, SystemExit) as error:
        message = f"the generator '{config.generate}' failed on case {len(done)}: {describe(error)}"
        file, line = _place(error, plugins.expand(given))
        problem = Problem(file or config.notes.file, message, line or config.node_of("generate").line)
        raise InvalidFiles([problem]) from None


def _place(error: BaseException, files: tuple[Path, ...]) -> tuple[Path | None, int | None]:
    """The innermost line of these files that the exception passed through."""
    by_name = {str(file.resolve()): file for file in files}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in by_name]
    return (by_name[frames[-1].filename], frames[-1].lineno) if frames else (None, None)


def _check(cases: list[Record], config: DesignConfig) -> None:
    """Each case must read back. Only now can that be judged, since a hook may replace any value."""
    reader = CaseReader(config.notes.file, (registries.PARAMETER_REGISTRY | registries.DATATYPE_REGISTRY).__contains__)
    specs = set()
    for case in cases:
        if isinstance(case["name"], str) and (problem := name_problem(case["name"])):
            config.notes.add(config.node_of("name"), problem, "write a dotted name such as torch.add")
        parsed = reader.read(case, str(case["id"]))
        if (defect := parsed.defect) is None:
            specs.add(parsed.standard)
            continue
        config.notes.add(_source_of(defect, config), f"case {case['id']} is not valid: {defect}")
    config.notes.raise_any(())
    for spec in sorted(specs, key=repr):
        try:
            standards.resolve(spec)
        except ValueError as error:
            config.notes.warn(config.node_of("standard"), f"unless a plugin supplies it at run time: {error}")


def _source_of(defect: str, config: DesignConfig) -> Node:
    """The reader's messages start with the key, as in `inputs[2]: ...`."""
    match = re.match(r"(\w+)(?:\[(\d+)\])?[.:]", defect)
    node = config.node_of(match[1] if match else "generate")
    if match and match[2] and node.is_list and int(match[2]) < len(node.value):
        return node.value[int(match[2])]
    return node


def _review(cases: list[Record], generator: CaseGenerator, config: DesignConfig) -> None:
    """Warn of the wishes that the design's sizes, or its hooks, did not allow."""
    for drawer in generator._schedule.drawers.values():
        if drawer.misaligned:
            message = f"{drawer.misaligned:,} tensors could not be given the alignment that an even split needs"
            config.notes.warn(drawer.design.node.value["align_32B"], message, "list other dim_values")
    ordinary = [case for case in cases if not case["is_boundary"]]
    for key, measure in (("size_distributions", records.size_in_bytes), ("shape_distributions", _most_elements)):
        sizes = [measure(case) for case in ordinary] if getattr(config, key) else []
        for quota, node in zip(getattr(config, key), config.node_of(key).value, strict=False):
            met = sum(any(low <= size <= high for low, high in quota.windows) for size in sizes)
            if met + 1 < (quota.ratio - _QUOTA_SLACK) * len(sizes):
                message = f"{met / len(sizes):.0%} of the cases have this size, not {quota.ratio:.0%}"
                config.notes.warn(node, message, "list other dim_values or ranks")


def _most_elements(case: Record) -> int:
    return max((math.prod(entry["shape"]) for entry in records.tensors(case)), default=0)
