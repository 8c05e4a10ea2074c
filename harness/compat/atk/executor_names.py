"""The executors that ATK has built in, and our class for each. Importing this does not import torch."""

BUILT_IN_EXECUTORS = {
    "function": "FunctionApi",
    "function_fp162fp32": "WidenedFunctionApi",
    "graph_function": "FunctionApi",
    "method": "MethodApi",
    "tensor": "TensorApi",
    "aclnn_function": "AclnnFunctionApi",
}
