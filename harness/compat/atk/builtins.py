"""Registers the executors that ATK has built in."""

from harness.compat.atk.adapters import register
from harness.compat.atk.function_api import AclnnFunctionApi, FunctionApi, MethodApi, TensorApi, WidenedFunctionApi

register("function")(FunctionApi)
register("function_fp162fp32")(WidenedFunctionApi)
register("graph_function")(FunctionApi)
register("method")(MethodApi)
register("tensor")(TensorApi)
register("aclnn_function")(AclnnFunctionApi)
