"""Building a kernel, one variant for each dtype column and tiling key that a case reaches."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache as memoised
from pathlib import Path

from harness.backends.ascendc import launch
from harness.backends.ascendc.chips import Family
from harness.backends.ascendc.host.build import HOST_INCLUDE
from harness.backends.ascendc.host.definition import Definition
from harness.backends.ascendc.host.headers import expanded
from harness.backends.ascendc.kernel import glue
from harness.backends.ascendc.kernel.cores import MIXED, VECTOR, Cores, declared_cores
from harness.backends.ascendc.kernel.survey import Entry, Survey
from harness.backends.ascendc.kernel.template_keys import Selection, TemplateKeys
from harness.backends.ascendc.source.includes import Surroundings
from harness.backends.ascendc.source.text import read
from harness.backends.ascendc.toolchain import LENIENT
from harness.core.build_cache import BuildCache, Built
from harness.core.errors import CaseError, Unverified

Kinds = tuple[tuple[int, int], ...]  # a dtype and a format for each input and output

_MODEL_INCLUDE = launch.KERNEL_SIDE / "include"
_FORWARDING = {
    **dict.fromkeys(
        expanded("{ascendc/host_api/,}tiling/template_argument.h kernel_tiling/kernel_tiling.h graph/c_types.h"),
        '#include "npu_glue.h"\n',
    ),
    **dict.fromkeys(expanded("register/{tilingdata_base,op_impl_registry}.h"), '#include "plain_tiling_data.h"\n'),
    **dict.fromkeys(
        expanded(
            "{basic_api/,}kernel_{basic_intf,vec_intf,common,type,tpipe,tensor,struct_data_copy}.h"
            " {basic_api/,}kernel_operator_{,list_tensor_,data_copy_,block_sync_,mm_,fixpipe_,atomic_}intf.h"
            " lib/std/tuple.h kernel_{utils,macros,event}.h impl/dav_c220/kernel_operator_reg_others_impl.h"
        ),
        '#include "kernel_operator.h"\n',
    ),
    **dict.fromkeys(
        expanded(
            "{lib,adv_api}/matmul_intf.h {lib,lib/matrix,adv_api}/matmul/{matmul_intf,matmul,tiling,matmul_client}.h"
        ),
        '#include "api/cube/matmul.h"\n',
    ),
    **dict.fromkeys(expanded("{op_common/,}op_kernel/{math,platform}_util.h"), '#include "npu_host/rounding.h"\n'),
    "securec.h": '#include "npu_host/secure.h"\n',
}
# Code that multiplies leaves one of these names in its object file.
_USES_CUBE = re.compile(rb"_ZN9npu_model\d+(iterate|multiply)")
# The high-level APIs have a header each, under several generations of names.
_LIBRARY_HEADER = re.compile(
    r"(?:lib|adv_api)/(?:kernel_api|(?:math|activation|sigmoid|softmax|gelu|swiglu|normalization|layernorm|rmsnorm"
    r"|quantization|reduce|reduction|sort|topk|pad|select|filter|dropout|index|transpose)/\w+)\.h"
)


class NoKernelForKey(Exception):
    """Tiling chose a key for which CANN would have built nothing."""


def build_runtime(cache: BuildCache) -> Built:
    sources = sorted((launch.KERNEL_SIDE / "src").rglob("*.cpp"))
    prefix = cache.precompile(launch.KERNEL_SIDE / "src" / "prefix.h", launch.runtime_flags())
    return cache.library(sources, [*launch.runtime_flags(), *prefix], ["-ldl", "-lrt"])


@dataclass(frozen=True)
class KernelTools:
    """What all kernels for one chip share."""

    runtime: Built
    flags: tuple[str, ...]
    precompiled: tuple[str, ...]
    is_split: bool  # cube and vector cores are separate

    @staticmethod
    def build(cache: BuildCache, family: Family) -> KernelTools:
        runtime = build_runtime(cache)
        clang = cache.compiler.is_clang
        flags = [*launch.kernel_flags(clang), *LENIENT[clang], f"-I{glue.GLUE}", f"-I{HOST_INCLUDE}"]
        flags += [f"-D{macro}" for macro in family.macros]
        return KernelTools(
            runtime, tuple(flags), tuple(cache.precompile(glue.GLUE / "npu_glue.h", flags)), family.is_split
        )


@dataclass(frozen=True)
class Variant:
    library: Built
    entry: Entry
    takes_workspace: bool
    template_arguments: dict[str, str]
    cores: Cores = VECTOR
    cube_library: Built | None = None

    @property
    def libraries(self) -> list[Built]:
        return [self.library, *filter(None, [self.cube_library])]


class KernelBuilder:
    """Raises BuildFailed, and CaseError or Unverified where the source cannot be given to the compiler."""

    def __init__(
        self,
        cache: BuildCache,
        tools: KernelTools,
        definition: Definition,
        file: Path,
        around: Surroundings,
        options: Sequence[str],
        extra_flags: Sequence[str] = (),
    ) -> None:
        self.file = file
        self._cache = cache
        self._tools = tools
        self._definition = definition
        self._options = options
        self._extra_flags = extra_flags
        self._text = glue.kernel_text(file)
        path = around.search_path([file], "op_kernel", _is_ours)
        self.files = path.files
        self._is_keyed = any(re.search(r"TILING_KEY_(IS|LIST|VAR)|ASCENDC_TPL_", read(each)) for each in path.files)
        self._is_keyed |= any(re.fullmatch(rf"{definition.type}_\d+", owner) for owner in definition.struct_owners)
        library = {name for each in path.files for name in _LIBRARY_HEADER.findall(read(each))}
        forwarding = _FORWARDING | dict.fromkeys(sorted(library), '#include "kernel_operator.h"\n')
        ours = cache.tree({**forwarding, "_/_/_/_": "", **path.installed})
        # From one, two or three folders down, `../NAME/` then leads to the link.
        self._includes = [f"-I{file.parent}", *path.flags(), *(f"-I{ours}{'/_' * depth}" for depth in range(4))]
        self._surveys: dict[Kinds, Survey] = {}

    def survey(self, kinds: Kinds) -> Survey:
        if kinds not in self._surveys:
            source = self._cache.write(self.file.stem + ".cpp", self._macros(kinds) + self._text)
            flags = [*self._tools.flags, "-DNPU_GLUE_SURVEY", "-imacros", str(glue.GLUE / "npu_glue.h")]
            self._surveys[kinds] = Survey(read(self._cache.preprocess(source, [*flags, *self._includes]).path))
        return self._surveys[kinds]

    def template_keys(self, kinds: Kinds) -> TemplateKeys | None:
        try:
            return TemplateKeys.read(self.survey(kinds).text)
        except (ValueError, IndexError) as error:
            raise Unverified(f"cannot work out the template arguments that {self.file} declares: {error}") from None

    def build(self, kinds: Kinds, key: int) -> Variant:
        survey = self.survey(kinds)
        entry = survey.entry(self._definition.kernel_names)
        if entry is None:
            raise CaseError(f"{self.file} has no __global__ function for {self._definition.type}")
        arguments, selection = self._choices(kinds, key, entry)
        takes_workspace = self._takes_workspace(entry)
        text = self._macros(kinds) + f"#define TILING_KEY_VAR {key if self._is_keyed else 0}UL\n"
        text += self._tiling_struct(survey, key, selection.struct if selection else None) + self._text
        text += glue.entry_call(entry.name, list(arguments.values()), entry.parameters)
        text += glue.WRITE_COUNTS if "--coverage" in self._extra_flags else ""
        source = self._cache.write(self.file.stem + ".cpp", text)
        library = self._library(source, self._tools.precompiled)
        cores = declared_cores(survey, key, selection.kernel_type if selection else None)
        may_use_cube = cores.cubes if cores else "npu_model::Product" in survey.text or "Mmad" in survey.text
        if not (may_use_cube and self._tools.is_split):
            return Variant(library, entry, takes_workspace, arguments)
        cube = self._library(source, ["-DNPU_CUBE_CORE", "-include", str(glue.GLUE / "npu_glue.h")])
        if not cores and not any(_USES_CUBE.search(each.objects[0].read_bytes()) for each in (library, cube)):
            return Variant(library, entry, takes_workspace, arguments)
        return Variant(library, entry, takes_workspace, arguments, cores or MIXED, cube)

    def _library(self, source: Path, prefix: Sequence[str]) -> Built:
        unit = self._cache.compile(source, [*self._tools.flags, *prefix, *self._extra_flags, *self._includes])
        flags = ["-Wl,-Bsymbolic", "-Wl,--no-undefined", *self._extra_flags]
        return self._cache.link([unit, self._tools.runtime], flags)

    def _macros(self, kinds: Kinds) -> str:
        return glue.macros(self._definition.ports, kinds, self._options)

    def _choices(self, kinds: Kinds, key: int, entry: Entry) -> tuple[dict[str, str], Selection | None]:
        """The template arguments for a key, and the selection that lists them."""
        keys = self.template_keys(kinds) if entry.takes_type else None
        if keys is None:
            tested = self.survey(kinds).tested_keys
            if tested and key not in tested:
                raise NoKernelForKey(f"{self.file.name} has TILING_KEY_IS only for {', '.join(map(str, tested[:20]))}")
            return {}, None
        values = keys.arguments(key)
        if values is None:
            raise NoKernelForKey("it encodes none of the template arguments in ASCENDC_TPL_ARGS_DECL")
        if not (selection := keys.selection(values)):
            shown = ", ".join(f"{name} = {value}" for name, value in values.items())
            raise NoKernelForKey(f"ASCENDC_TPL_SEL does not list {shown}")
        takes_type = dict(zip(values, entry.takes_type, strict=False))
        written = {name: glue.kernel_type(v) if takes_type.get(name) else str(v) for name, v in values.items()}
        return written, selection

    def _takes_workspace(self, entry: Entry) -> bool:
        definition = self._definition
        expected = [port.name for port in definition.ports]
        expected += ["the computed shapes"] * any(port.shape_is_computed for port in definition.outputs)
        if len(entry.parameters) == len(expected) + 1 and not re.search(
            "work_?space", " ".join(entry.parameters), re.I
        ):
            return False
        if len(entry.parameters) != len(expected) + 2:
            takes = f"{self.file} takes {len(entry.parameters)} arguments"
            raise CaseError(
                f"the kernel in {takes}, but its definition gives it {', '.join(expected)}, workspace and tiling"
            )
        return True

    def _tiling_struct(self, survey: Survey, key: int, selected: str | None) -> str:
        definition = self._definition
        owners = definition.struct_owners
        generated = owners.get(f"{definition.type}_{key}") or owners.get(definition.type)
        chosen = selected or survey.registered_struct or generated
        missing = {
            name: fields
            for name, fields in definition.structs.items()
            if not survey.defines_struct(name) and not _model().defines_struct(name)
        }
        if not chosen:  # GET_TILING_DATA then fails to compile with this name in the message
            chosen = "no_tiling_struct_is_registered_for_" + definition.type
        return f"{glue.plain_structs(missing)}#define NPU_GLUE_TILING_TYPE {chosen}\n"


def _is_ours(spelling: str) -> bool:
    return spelling in _FORWARDING or bool(_LIBRARY_HEADER.fullmatch(spelling)) or (_MODEL_INCLUDE / spelling).is_file()


@memoised
def _model() -> Survey:
    return Survey("".join(map(read, _MODEL_INCLUDE.rglob("*.h"))))
