"""What a case says that nothing in its run acts on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.comparison.ascend import SingleBenchmark
from harness.core.case import Case
from harness.core.errors import Unverified
from harness.core.results import Comparison, Finding, no_effect
from harness.registry.backend import Backend
from harness.trial.trial import Trial

_FOR_ATK = "only ATK's executors read it"
_READERS = {
    "golden_args": "only a torch operator is called that way, and this golden takes its arguments by name",
    "positional": "this golden takes its arguments by name",
    "compute_times": "this case's standard has no threshold that depends on it",
    **dict.fromkeys(("api", "result_from", "constructor", "receiver", "extra"), _FOR_ATK),
}


def unused_keys(trial: Trial, backend: Backend | None) -> Iterator[Finding]:
    """A case's own keys count in YAML alone. The readers of other formats fill in such fields by themselves."""
    case = trial.case
    yield from trial.golden.value.unused_keys(case) if trial.golden else ()
    if case.file.suffix.lower() not in (".yaml", ".yml"):
        return
    for key in _given(case):
        if key not in _read(trial):
            yield no_effect(f"`{key}`", _READERS[key])
    for name, spec in case.named_tensors():
        if spec.requires_grad and not (case.backward and spec.dtype.kind in ("float", "complex")):
            why = f"{spec.dtype} has no gradient" if case.backward else "the case lacks `backward: true`"
            yield no_effect(f"`requires_grad` of {name}", why)
    yield from backend.unused_keys(case) if backend else ()


def require_own_standards(case: Case, compared: Sequence[Comparison]) -> None:
    """An output's own standard may be the tighter one, so a pass without it is none."""
    names = [output.name.partition("[")[0] for output in compared]
    for output in case.outputs if compared else ():
        if output.standard and not output.absent and output.name not in names:
            found = ", ".join(dict.fromkeys(names))
            raise Unverified(f"the standard of {output.name} was not applied, because the outputs are called {found}")


def require_a_defined_element(case: Case, compared: Sequence[Comparison]) -> None:
    """An empty input gives an empty output, and that may pass. One that `defined` has emptied shows nothing."""
    is_cut = any(output.defined is not None for output in case.outputs)
    if is_cut and all(tensor.elements for tensor in case.tensors()) and all(0 in each.shape for each in compared):
        raise Unverified("`defined` leaves no element of any output to compare")


def _given(case: Case) -> list[str]:
    given = [key for key in ("golden_args", "api", "result_from", "compute_times") if getattr(case, key) is not None]
    given += ["extra"] * bool(case.extra)
    given += ["positional"] * any(argument.positional for argument in case.arguments)
    return given + sorted({argument.use for argument in case.arguments} - {"call"})


def _read(trial: Trial) -> set[str]:
    case, spec = trial.case, trial.registry.spec(trial.case.op)
    device = trial.registry.find("device", case.device or spec.device or "")
    torch_executor = trial.registry.find("torch", spec.torch or "")
    read = {key for entry in (trial.golden, device, torch_executor) if entry for key in entry.value.reads}
    standards = (trial.standard_for(name) for name in ("", *(output.name for output in case.outputs)))
    return read | ({"compute_times"} if any(isinstance(each, SingleBenchmark) for each in standards) else set())
