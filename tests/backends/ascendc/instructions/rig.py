"""Runs a line of Ascend C on the model, with operands given as NumPy values.

A scene is a generator that yields one Call, and is sent what each operand held afterwards:

    @scenes(kind=FLOATS)
    def test_abs(rng, kind):
        x = drawn(rng, kind, 64)
        after = yield Call("Abs(x, x, 64)", x=Local(kind, x))
        assert_same(after.x, abs(x))

All scenes of a file are first run up to their Call, so that one compile serves them. Numbers reach the kernel at
run time, and scenes that differ only in those share their code.
"""

import itertools
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from harness.backends.ascendc import launch
from harness.backends.ascendc.chips import chip_named
from harness.backends.ascendc.kernel.build import build_runtime
from harness.core.build_cache import BuildCache

from .elements import U32, U64, bits_of, decoded, encoded

HERE = Path(__file__).resolve().parent
A2, P310 = "910B", "310P"
CHIPS = (A2, P310)
_SCENES = defaultdict(list)


@dataclass
class Local:
    """A LocalTensor with a buffer of its own."""

    kind: str
    values: np.ndarray

    def declared(self, name, slot):
        return f"auto {name} = stage.local<{self.kind}>({slot});"


class Global(Local):
    def declared(self, name, slot):
        return f"auto {name} = stage.global<{self.kind}>({slot});"


class Array(Local):
    """A pointer to memory that the model does not watch."""

    def declared(self, name, slot):
        return f"auto* {name} = stage.plain<{self.kind}>({slot});"


class Scalar(Local):
    def declared(self, name, slot):
        return f"auto& {name} = *stage.plain<{self.kind}>({slot});"


class Call:
    """An int among the operands is a uint32_t, and a list an array of them.

    The launch must give findings of the kinds in `finds`, and no other. Without `takes` the chip must refuse the call,
    and the scene ends there.
    """

    def __init__(self, code, *, chip=A2, takes=True, finds=(), ends=False, cores=1, on_cube=False, **operands):
        self.on_cube = on_cube
        self.code, self.chip, self.takes, self.finds, self.ends, self.cores = code, chip, takes, finds, ends, cores
        self.operands = {name: _as_operand(value) for name, value in operands.items()}

    @property
    def body(self):
        declarations = (one.declared(name, slot) for slot, (name, one) in enumerate(self.operands.items()))
        return f"Stage stage(arguments); {' '.join(declarations)}\n    {self.code};\n    stage.finish();"


def scenes(*rows, **axes):
    """Makes a test of each combination of `axes`, with each of the dicts in `rows`."""
    combinations = [
        row | dict(zip(axes, values, strict=True))
        for row in rows or [{}]
        for values in itertools.product(*axes.values())
    ]

    def decorate(scene):
        _SCENES[scene.__module__] += [(scene, choice) for choice in combinations]

        @pytest.mark.parametrize("choice", combinations, ids=_label)
        def test(choice):
            with np.errstate(all="ignore"):
                _play(scene, choice)

        return test

    return decorate


def calls_in(module):
    with np.errstate(all="ignore"):
        return [next(_started(scene, choice)) for scene, choice in _SCENES[module]]


def _as_operand(value):
    if isinstance(value, Local):
        return value
    return Array(U32, np.array(value)) if isinstance(value, list | tuple) else Scalar(U32, np.array(value))


def _label(choice):
    return "-".join(map(str, choice.values()))


def _started(scene, choice):
    return scene(np.random.default_rng(zlib.crc32(f"{scene.__name__} {_label(choice)}".encode())), **choice)


def _play(scene, choice):
    playing = _started(scene, choice)
    call = next(playing)
    after = _run(call, *_built(scene.__module__))
    outcome = after.outcome
    if not call.takes:
        assert f"a {call.chip}" in (outcome.refused or ""), f"{call.code} was not refused"
        return
    assert {one.kind for one in outcome.findings} == set(call.finds), outcome.findings
    assert outcome.finished != call.ends, outcome
    with pytest.raises(StopIteration):
        playing.send(after)


@cache
def _tools():
    builds = BuildCache()
    runtime = build_runtime(builds)
    # Scenes use no raw pointer that needs watching and name no line, and these flags double the time to compile.
    flags = [
        flag for flag in launch.kernel_flags(builds.compiler.is_clang) if not flag.startswith(("-fsanitize", "-g"))
    ]
    flags += [f"-I{HERE}", f"-I{launch.KERNEL_SIDE / 'src'}", "-Wno-narrowing"]
    stage = builds.compile(HERE / "stage.cpp", flags)
    return builds, runtime, stage, flags, launch.Model(runtime.path)


@cache
def _built(module):
    builds, runtime, stage, flags, model = _tools()
    entries = {body: f"scene_{i}" for i, body in enumerate(dict.fromkeys(call.body for call in calls_in(module)))}
    text = '#include "stage.h"\nusing namespace AscendC;\n'
    text += "".join(
        f'extern "C" void {name}(uint8_t** arguments) {{\n    {body}\n}}\n' for body, name in entries.items()
    )
    unit = builds.compile(builds.write("scenes.cpp", text), flags)
    return model, builds.link([unit, stage, runtime], ["-Wl,-Bsymbolic", "-Wl,--no-undefined"]).path, entries


def _aligned(data):
    """A copy that starts on 64 bytes, with room behind it as the device's allocator leaves."""
    room = np.zeros(data.size + 128, np.uint8)
    copy = room[-room.ctypes.data % 64 :][: data.size]
    copy[:] = data
    return copy


def _run(call, model, library, entries):
    given, left, slots, regions = {}, {}, [], []
    for name, one in call.operands.items():
        data = encoded(one.kind, one.values)
        junk = np.zeros_like(data)
        if np.ma.is_masked(one.values):
            junk[:] = 255 * np.repeat(one.values.mask.ravel(), bits_of(one.kind) // 8)
        given[name] = _aligned(np.concatenate([data | junk, junk]))
        left[name] = given[name].copy() if type(one) is Local else given[name]
        slots.append((given[name].ctypes.data, left[name].ctypes.data, data.size))
        if type(one) is Global:
            regions.append(launch.Region(name, given[name].ctypes.data, data.size, launch.Role.IN_OUT))
    table = np.array(slots, np.uint64)
    chip = chip_named(call.chip)
    family = chip.family
    figures = launch.ChipFigures(family.architecture, chip.cores, family.buffers["ub_size"], 512)
    workspace = given["workspace"].ctypes.data if "workspace" in given else None
    options = launch.Options(time_limit=20)
    asked = launch.Launch(figures, call.cores, [table.ctypes.data], regions, workspace=workspace, options=options)
    if call.on_cube:
        asked = replace(asked, vectors_per_block=0, cube_kernel=library)
    after = SimpleNamespace(outcome=model.launch(library, entries[call.body], asked))
    for name, one in call.operands.items():
        data, junk = np.split(left[name], 2)
        values = decoded(one.kind, data)
        if type(one) is Local:
            junk = junk.reshape(values.size, -1).any(1) if values.size <= junk.size else np.repeat(junk != 0, 2)
            values = np.ma.array(values, mask=junk)
        setattr(after, name, values.reshape(np.shape(one.values)))
    return after


def mask_words(on):
    """The `mask[]` parameter with a bit for each lane."""
    return Array(U64, np.packbits(np.resize(np.append(on, [False] * 128), 128), bitorder="little").view(np.uint64))
