"""What only a worker can find out about a row: its operator's signature, and what its TTK plugin says."""

from __future__ import annotations

import re
from dataclasses import replace

from harness.backends.aclnn.backend import AclnnBackend
from harness.compat.ttk import context, kernel_rows
from harness.compat.ttk.binding import bind
from harness.compat.ttk.executors import NoCall, ThroughBuiltIn
from harness.compat.ttk.golden import TtkGolden
from harness.compat.ttk.table import Cells
from harness.core import opspec
from harness.core.case import Case, ListSpec, Output, StandardSpec, TensorSpec
from harness.core.errors import CaseError, Unverified
from harness.core.headers import find_prototype, parse_prototype
from harness.core.opspec import OpSpec
from harness.core.signature import Signature
from harness.registry import ttk_plugins
from harness.registry.names import Registry
from harness.registry.plugins import load_registry
from harness.registry.workbench import Workbench


def completed(case: Case, cells: Cells, workbench: Workbench) -> Case:
    """Raises ValueError for an odd row."""
    registry = load_registry(case.plugins)
    case = replace(case, op=registry.full_name(case.op), extra=())
    key = cells.get("op_name") or registry.spec(case.op).golden or ""
    entry = registry.find("golden", key)
    golden = entry.value if entry and isinstance(entry.value, TtkGolden) else None
    signature = _signature(case, registry, workbench, "op_name" in cells)
    if "op_name" in cells:
        function = golden and golden.function
        own = kernel_rows.own_signature(cells, function)
        if signature and (fitted := kernel_rows.fitted(cells, own, signature, function)):
            cells = fitted
            if golden and case.op in opspec.built_in() and not _is_modelled(workbench):
                case = replace(case, device=ThroughBuiltIn.NAME)
        elif golden:
            case, signature = replace(case, device=NoCall.NAME), own
        else:
            raise CaseError(f"no golden for the kernel {key} lies in the operator's tests/assets; give one with -p")
        case = replace(case, golden=key) if golden else case
    elif not (signature := signature or _documented(case)):
        raise Unverified(f"the signature of {case.op} is not known, and a TTK row does not name its tensors")
    arguments, outputs = bind(cells, case.op, signature)
    case = replace(case, arguments=arguments, outputs=outputs)
    if golden is None:
        return case
    row = cells | {
        context.PARAMETERS: signature.names,
        context.TENSORS: tuple(each.name for each in signature.parameters if each.type in ("tensor", "tensors")),
        context.OUTPUTS: tuple(output.name for output in outputs),
        context.SOC: _soc(case, cells, workbench),
    }
    outputs = tuple(replace(output, standard=_standard(case, output, golden)) for output in outputs)
    return replace(case, outputs=outputs, extra=((context.ROW, repr(row)),))


def _signature(case: Case, registry: Registry, workbench: Workbench, is_kernel: bool) -> Signature | None:
    backend = workbench.backend
    if backend and backend.builds_source:
        built = backend.spec(case.op, case.file)
        return built.signature if built else registry.spec(case.op).signature
    if declared := registry.spec(case.op).signature:
        return declared
    operator = backend.runtime.operator(case.op, registry) if isinstance(backend, AclnnBackend) else None
    if not (operator and operator.signature and is_kernel):
        return operator.signature if operator else None
    # A header gives no roles, and a kernel row does not say where its outputs stand.
    parameters = operator.signature.parameters
    return Signature(
        tuple(replace(each, role="out") if each.name in operator.likely_outputs else each for each in parameters)
    )


def _documented(case: Case) -> Signature | None:
    """By the header in the operator's own folder, or by its page there where the header is generated."""
    folder = ttk_plugins.operator_folder(case.file)
    if folder is None:
        return None
    pages = (page for page in sorted(folder.glob("docs/*.md")) if case.op in page.name)
    from_pages = (parse_prototype(case.op, page, page.read_text("utf-8", "replace")) for page in pages)
    spec: OpSpec | None = find_prototype(case.op, (folder / "op_api", folder / "op_host" / "op_api"))
    spec = spec or next(filter(None, from_pages), None)
    return spec.signature if spec else None


def _is_modelled(workbench: Workbench) -> bool:
    return workbench.backend is not None and workbench.backend.builds_source


def _soc(case: Case, cells: Cells, workbench: Workbench) -> str:
    """The chip that is modelled, or else the first that the row or its folder is meant for."""
    named = [name for name in re.findall(r"-?\w+", cells.get("soc_series", "")) if not name.startswith("-")]
    named += ["Ascend950"] * (case.file.resolve().parent.name == "arch35")
    given = "Ascend" + workbench.settings.soc.upper().removeprefix("ASCEND")
    return named[0] if named and not _is_modelled(workbench) else given


def _standard(case: Case, output: Output, golden: TtkGolden) -> StandardSpec | None:
    spec = case.spec(output.name)
    spec = spec.items[0] if isinstance(spec, ListSpec) else spec
    dtype = spec.dtype if isinstance(spec, TensorSpec) else output.dtype
    options = dict(golden.tolerance.get(str(dtype.to_torch()).removeprefix("torch."), {})) if dtype else {}
    return StandardSpec(options.pop("standard", "mixed"), tuple(options.items())) if options else None
