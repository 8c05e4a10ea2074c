"""Makes `atk` and `ttk` importable while a plugin is imported or run, and at no other time."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from harness.compat.atk.unused_imports import is_unused

# ATK's module -> the module of this package that supplies it, and the names that it exports (`*`: its `__all__`).
# Parent packages need no entry. A supplier is imported only when a plugin asks for it.
MODULES = {
    "atk": ("utilities", "PACKAGE_VERSION"),
    "atk.case_generator.generator.base_generator": ("design.plugin_api", "CaseGenerator"),
    "atk.case_generator.generator.data_types": ("design.plugin_api", "DATATYPE_REGISTRY DataTypeFactory"),
    "atk.case_generator.generator.data_types.data_base": ("design.plugin_api", "BaseDataType"),
    "atk.case_generator.generator.generate_types": ("design.plugin_api", "GENERATOR_REGISTRY"),
    "atk.case_generator.generator.parameter_types": ("design.plugin_api", "PARAMETER_REGISTRY"),
    "atk.case_generator.generator.parameter_types.parameter_base": ("design.plugin_api", "InputBaseGenerator"),
    "atk.common.connection": ("comparators", "RemoteManager"),
    "atk.common.log": ("utilities", "Logger"),
    "atk.common.utils": ("utilities", "get_output_data_infos safe_equal"),
    "atk.configs.base_config": ("task", "TaskType"),
    "atk.configs.case_config": ("case_config", "CaseConfig InputCaseConfig StandardConfig"),
    "atk.configs.dataset_config": ("task", "InputDataset"),
    "atk.configs.design_config": ("design.plugin_api", "DesignConfig InputDesignConfig RandomConfig"),
    "atk.configs.results_config": ("task", "AccuracyConfig OutputData TaskResult"),
    "atk.tasks.api_execute": ("adapters", "register"),
    "atk.tasks.api_execute.aclnn_base_api": ("base_api", "AclnnBaseApi"),
    "atk.tasks.api_execute.base_api": ("base_api", "BaseApi"),
    "atk.tasks.api_execute.function_api": ("function_api", "AclnnFunctionApi FunctionApi MethodApi TensorApi"),
    "atk.tasks.api_execute.fusion_base_api": ("base_api", "FusionBaseApi"),
    "atk.tasks.api_execute.kernel_base_api": ("base_api", "KernelBaseApi"),
    "atk.tasks.api_execute.tf_base_api": ("base_api", "TensorflowApi"),
    "atk.tasks.api_execute.triton_base_api": ("base_api", "TritonBaseApi"),
    "atk.tasks.backends.lib_interface.acl_wrapper": ("acl_wrapper", "*"),
    "atk.tasks.dataset.base_dataset": ("utilities", "OpsDataset"),
    "atk.tasks.post_process": ("comparators", "ACCURACY_REGISTRY"),
    "atk.tasks.post_process.base_compare": ("comparators", "BaseAccuracyCompare"),
    "atk.tasks.run_modes": ("run_modes", "register"),
    "atk.tasks.run_modes.base_run_mode": ("run_modes", "BaseRunMode"),
    "atk.tasks.api_execute.customs.Onnx.utils": ("onnx_utils", "*"),
    "tasks.api_execute.customs.Onnx.utils": ("onnx_utils", "*"),
    "ttk.utilities": (".ttk.utilities", "*"),
    "ttk.utilities.dtypes": (".ttk.utilities", "*"),
}
_PACKAGES = {name.rsplit(".", depth)[0] for name in MODULES for depth in range(name.count(".") + 1)}


@cache
def _atk_module(name: str) -> ModuleType:
    module = ModuleType(name)
    if name in MODULES:
        supplier_name, exported = MODULES[name]
        supplier = importlib.import_module(f".{supplier_name}", __package__)
        names = supplier.__all__ if exported == "*" else exported.split()
        vars(module).update({name: getattr(supplier, name) for name in names})
    return module


def _is_installed(name: str) -> bool:
    """A user's own `tasks` comes first, and so does TTK itself. A bare folder named `ttk` holds only cases."""
    spec = PathFinder.find_spec(name) if name in ("tasks", "ttk") else None
    return spec is not None and (name == "tasks" or spec.origin is not None)


class _StandIns(MetaPathFinder, Loader):
    """Serves the stand-in modules, and remembers them so that they can be taken back."""

    def __init__(self) -> None:
        self.blocks: list[ExitStack] = []  # one for each `atk_importable` that has been entered
        self._served: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        root = name.partition(".")[0]
        if root not in ("atk", "tasks", "ttk", "torch_npu") or (name != root and root not in self._served):
            return None
        if root == "torch_npu":
            from harness.compat.atk import npu

            ours = name in npu.MODULES and not npu.real_one_in_use()
        else:
            # `from module import name` also comes here, as a search for a submodule, where the module lacks the name.
            ours = (name in _PACKAGES and not _is_installed(name)) or (root == "atk" and is_unused(name))
        return ModuleSpec(name, self, is_package=True) if ours else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        from harness.compat.atk import environment, npu

        if not environment.is_active():
            # A plugin's top level expects what its methods do.
            self.blocks[-1].enter_context(environment.as_in_atk())
        return npu.MODULES.get(spec.name) or _atk_module(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        self._served.add(module.__name__)
        self.blocks[-1].callback(self._take_back, module.__name__)

    def _take_back(self, name: str) -> None:
        self._served.discard(name)
        sys.modules.pop(name, None)
        if name not in _PACKAGES and name.startswith("atk."):  # another plugin may want to use it
            parent, _, child = name.rpartition(".")
            vars(_atk_module(parent)).pop(child, None)


_finder = _StandIns()


@contextmanager
def atk_importable() -> Iterator[None]:
    """Inside, `import atk...` gives the stand-ins, even where ATK itself is installed or already imported."""
    with ExitStack() as block:
        if not _finder.blocks:
            if "atk" in sys.modules:
                real = [name for name in sys.modules if name.partition(".")[0] == "atk"]
                block.callback(sys.modules.update, {name: sys.modules.pop(name) for name in real})
            sys.meta_path.insert(0, _finder)
            block.callback(sys.meta_path.remove, _finder)
        _finder.blocks.append(block)
        block.callback(_finder.blocks.pop)
        yield
