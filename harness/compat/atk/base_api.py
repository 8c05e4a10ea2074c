"""The classes that ATK executors derive from."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import torch

from harness.compat.atk.acl_types import AclFormat, AclTensorlistStruct, AclTensorStruct
from harness.compat.atk.task import InputDataset, TaskResult
from harness.core.errors import CaseError
from harness.tensors.nested import map_leaves

if TYPE_CHECKING:
    from harness.compat.atk.pyaclnn import PyAclnnBackend


class BaseApi:
    """A golden. `device` is `cpu`, `npu` or `gpu`, or `pyaclnn` while it prepares the device's inputs."""

    def __init__(self, task_result: TaskResult) -> None:
        self.task_result = task_result
        self.api_name = task_result.case.api
        self.output = task_result.case.result_from
        self.device = task_result.backend
        self.device_id = task_result.device_id
        self.name = task_result.name
        self.change_flag = False

    def init_by_input_data(self, input_data: InputDataset) -> Any:
        """Edit the inputs in place."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise CaseError(f"{type(self).__name__} defines no __call__")

    def change_data_dtype(self, data: Any, source: torch.dtype, target: torch.dtype) -> Any:
        """`data` with its tensors of one dtype converted to another. `change_flag` tells that there were some."""

        def convert(value: Any) -> Any:
            if not (isinstance(value, torch.Tensor) and value.dtype == source):
                return value
            self.change_flag = True
            return value.to(target)

        return map_leaves(convert, data)

    def get_format(self, input_data: InputDataset, index: int | None = None, name: str | None = None) -> Any:
        return AclFormat.ACL_FORMAT_ND  # type: ignore[attr-defined]

    def get_storage_shape(self, input_data: InputDataset, index: int | None = None, name: str | None = None) -> Any:
        return None

    def get_cpp_func_signature_type(self) -> str | None:
        return None

    def cal_cube_computation(self, task_duration: Any, aicore_time: Any, aic_mac_ratio: Any) -> tuple[int, int, int]:
        return 0, 0, 0


class AclnnBaseApi(BaseApi):
    """A device executor. By default the C arguments are the case's inputs in order, then the golden's results."""

    def __init__(self, task_result: TaskResult, backend: PyAclnnBackend) -> None:
        super().__init__(task_result)
        self.backend = backend

    def init_by_input_data(self, input_data: InputDataset) -> tuple[list[Any], list[Any]]:
        input_args = []
        for index, value in enumerate(input_data.args):
            input_args += self.backend.convert_input_data(value, index=index)
        for name, value in input_data.kwargs.items():
            input_args += self.backend.convert_input_data(value, name=name)
        output_packages = []
        for index, description in enumerate(self.task_result.output_info_list):
            output_packages += self.backend.convert_output_data(description, index)
        return input_args + output_packages, output_packages

    def __call__(self) -> None:
        self.backend.aclnn_x_get_workspace_size()
        self.backend.aclnn_x()

    def after_call(self, output_packages: list[Any]) -> Any:
        return [
            self.acl_tensorlist_to_torch(package)
            if isinstance(package, AclTensorlistStruct)
            else self.acl_tensor_to_torch(package)
            for package in output_packages
        ]

    def acl_tensor_to_torch(self, tensor_struct: AclTensorStruct) -> torch.Tensor:
        return self.backend.acl_tensor_to_torch(tensor_struct)

    def acl_tensorlist_to_torch(self, list_struct: AclTensorlistStruct) -> list[torch.Tensor]:
        return self.backend.acl_tensorlist_to_torch(list_struct)

    def int4_acl_tensor_to_torch(self, tensor_struct: AclTensorStruct) -> torch.Tensor:
        return self.backend.int4_acl_tensor_to_torch(tensor_struct)

    def torch_tensor_to_acl(self, tensor: torch.Tensor, fmt: Any = None) -> AclTensorStruct:
        return self.backend.torch_tensor_to_acl(tensor, fmt)


# The executors of ATK's other backends. A plugin may define them; the harness has no such backend to call them on.
class KernelBaseApi(BaseApi):
    pass


class TritonBaseApi(BaseApi):
    pass


class FusionBaseApi(BaseApi):
    pass


class TensorflowApi(BaseApi):
    pass
