"""Whether the libraries load and a card opens, tried in a child so that this process never touches ACL."""

from __future__ import annotations

from functools import partial

from harness.backends.cann.installation import Installation
from harness.backends.cann.operators import OperatorSearch
from harness.backends.cann.runtime import CannRuntime
from harness.core.errors import CaseError, HarnessError
from harness.core.isolation import in_child
from harness.registry.backend import Availability

_SECONDS = 120
_DRIVER_FIX = "check that `npu-smi info` lists the card, and that CANN's set_env.sh has been sourced"
_LIBRARY_FIX = "source CANN's set_env.sh, and rebuild or remove a package that was made for another release"


def try_card(installation: Installation, card: int) -> Availability:
    try:
        return in_child(partial(_examine, installation, card), _SECONDS)
    except TimeoutError:
        return Availability(False, f"card {card} did not open within {_SECONDS} s", fix=_DRIVER_FIX)
    except EOFError:
        return Availability(False, f"the process that opened card {card} died", fix=_DRIVER_FIX)


def _examine(installation: Installation, card: int) -> Availability:
    try:
        runtime = CannRuntime(installation, card)
    except HarnessError as error:
        return Availability(False, str(error), fix=_DRIVER_FIX)
    search = OperatorSearch(installation)
    failures = {}
    libraries = [library for library in search.libraries if library.trusted]
    for library in libraries:
        try:
            search.open(library)
        except CaseError as error:
            failures[library] = str(error)
    count = runtime.card_count
    cards = "" if count is None else f" of {count}"
    chip = f" ({runtime.chip})" if runtime.chip else ""
    runtime.close()
    # One built-in library that does not load costs only its own operators.
    if len(failures) == len(libraries) or any(library.custom for library in failures):
        return Availability(False, "; ".join(failures.values()), fix=_LIBRARY_FIX)
    reason = "; ".join((f"CANN at {installation.root}", f"card {card}{cards} opens{chip}", *failures.values()))
    return Availability(True, reason, fix=_LIBRARY_FIX if failures else "")
