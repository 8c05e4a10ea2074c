"""The `cann` backend."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from harness.backends.aclnn.backend import AclnnBackend
from harness.backends.cann import installation
from harness.backends.cann.installation import DESCRIPTORS_NAME, RUNTIME_NAMES, Installation
from harness.core.case import Case
from harness.core.errors import HarnessError
from harness.registry.backend import Availability

if TYPE_CHECKING:
    from harness.backends.cann.runtime import CannRuntime

_OR_EMULATE = "or run without an NPU with --backend emu"


class CannBackend(AclnnBackend):
    has_cards = True
    runtime: CannRuntime

    def probe(self) -> Availability:
        if self.name != "cann":
            return Availability(False, "cards are chosen with --devices", fix="use --backend cann --devices 0,1")
        if found := installation.find():
            try:
                return _check_files(found)
            except OSError as error:
                return Availability(False, f"cannot read {error.filename}: {error.strerror}", fix="check its mode")
        variables = (f"${variable} (not set)" for variable in installation.ROOT_VARIABLES)
        return Availability(
            False,
            "CANN is not installed",
            installed=False,
            tried=(*variables, *map(str, installation.usual_roots())),
            fix=f"install CANN and source its set_env.sh, which sets ASCEND_HOME_PATH; {_OR_EMULATE}",
        )

    def examine(self) -> Availability:
        """Like `probe`, and then a child process opens each card. That takes seconds, and a run finds out anyway."""
        state = self.probe()
        found = installation.find()
        if not state.usable or found is None:
            return state
        from harness.backends.cann.card_test import try_card

        for card in self.settings.devices:
            outcome = try_card(found, card)
            if not outcome.usable:
                break
        return replace(outcome, tried=state.tried)

    def prepare(self, cases: Sequence[Case], notify: Callable[[str], None]) -> None:
        found = installation.find()
        for library in found.operator_libraries() if found else ():
            if not library.trusted:
                notify(f"warning: {library.path} is ignored, because it belongs to another user")
            elif library.custom and library.package is None:
                unknown = "so CANN cannot be shown its kernels, and may run built-in ones"
                notify(f"warning: {library.path} lies in no package's op_api/lib/, {unknown}")

    def open(self, card: int) -> None:
        from harness.backends.cann.runtime import CannRuntime

        found = installation.find()
        if found is None:
            raise HarnessError("backend cann is not usable: CANN is not installed")
        self.runtime = CannRuntime(found, card, deterministic=self.settings.repeat > 1)

    def close(self) -> None:
        self.runtime.close()


def _check_files(found: Installation) -> Availability:
    for library, names in ((found.runtime, RUNTIME_NAMES), (found.descriptors, (DESCRIPTORS_NAME,))):
        if library is None:
            return Availability(
                False,
                f"the CANN install at {found.root} has no {' or '.join(names)}",
                tried=tuple(map(str, found.candidates(*names))),
                fix=f"set ASCEND_HOME_PATH to a complete CANN toolkit (source its set_env.sh), {_OR_EMULATE}",
            )
    named = installation.path_in("ATK_CUSTOM_OPP_PATH")
    if named and not installation.is_file(named):
        return Availability(
            False,
            "ATK_CUSTOM_OPP_PATH does not name a file",
            tried=(str(named),),
            fix="set it to the path of a libcust_opapi.so, or unset it",
        )
    libraries = found.operator_libraries()
    operators = [str(library.path) for library in libraries if library.trusted]
    ignored = [f"{library.path} (ignored: it belongs to another user)" for library in libraries if not library.trusted]
    if not operators:
        return Availability(
            False,
            f"the CANN install at {found.root} has no operator library",
            tried=(*ignored, *map(str, found.candidates("libopapi_*.so", "libopapi.so"))),
            fix=f"install the ops (kernels) package for your chip, {_OR_EMULATE}",
        )
    used = (str(found.runtime), str(found.descriptors), *operators, *ignored)
    return Availability(True, f"CANN at {found.root}", tried=used)
