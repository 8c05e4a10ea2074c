import pytest
import standin
from compat.atk.suites import assert_ended, assert_passed, attr, case, entry, tensor


def test_every_kind_of_argument_reaches_the_kernel(run_atk):
    plugin = """
    @harness.kernel(
        "aclnnAll",
        "tensor x, tensors xs, tensor? absent, scalar s, scalars ss, ints i, floats f, bools b, int8 narrow,"
        " uint64 unsigned, float single, double wide, float either, bool flag, string text, dtype type, out y",
    )
    def everything(x, xs, *rest):
        assert [tuple(t.shape) for t in xs] == [(2,), (0,)]
        assert rest == (
            None, 1.5, [2, 3.5], [4, -5], [0.5], [True], 3, 2**64 - 1, 0.25, 0.1, 0.75, True, "层", torch.bfloat16
        ), rest
        return x + x
    """
    inputs = [
        tensor("x"),
        [tensor("xs", [2], type="tensors"), tensor("xs", [2], values="null", type="tensors")],
        tensor("absent", values=["default"]),
        entry("scalar", "fp16", 1.5, "s"),
        [entry("scalars", "int32", 2, "ss"), entry("scalars", "fp32", 3.5, "ss")],
        [entry("attr_tuple", "int", value, "i") for value in (4, -5)],
        [entry("attrs", "float", 0.5, "f")],
        [entry("attrs", "bool", True, "b")],
        attr("format", "non_param", "ND"),
        attr("narrow", "int", 3),
        attr("unsigned", "int", -1),
        attr("single", "float32", 0.25),
        attr("wide", "float", 0.1),
        attr("either", "float", 0.75),
        attr("flag", "attr_bool", True),
        attr("text", "string", "层"),
        attr("type", "torch_dtype", ["bfloat16"]),
    ]
    wrong_width = [attr("wide", "float32", 0.1) if item == attr("wide", "float", 0.1) else item for item in inputs]
    right, wrong = run_atk([case(*inputs, aclnn_name="All"), case(*wrong_width, aclnn_name="All")], plugin)
    assert_passed(right)
    assert_ended(wrong, "failed", "(wide) must be double and got float")


def test_rearranging_the_argument_list(run_atk):
    plugin = """
    harness.kernel("aclnnInplaceTwice", "inout x")(twice)
    harness.kernel("aclnnMiddle", "tensor x, tensor? bias, out y, int32 mode, out spare")(
        lambda x, bias, mode: (x + x if bias is None and mode == 7 else x, x)
    )

    @register("in_place")
    class InPlace(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            self.x = input_data.kwargs["x"]
            input_args, output_packages = super().init_by_input_data(input_data)
            input_args.pop()
            output_packages[:] = [input_args[0]]
            return input_args, output_packages

    @register("flat")
    class Flat(Twice):
        def __call__(self, input_data, with_output=False):
            return super().__call__(input_data).flatten()

    @register("kept_tensor")
    class KeptTensor(InPlace):
        def after_call(self, output_packages):
            return [self.x]

    @register("middle")
    class Middle(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            input_data.kwargs["mode"] = ctypes.c_int32(input_data.kwargs["mode"])
            args, packages = super().init_by_input_data(input_data)
            assert type(args[1]).__name__ == "c_void_p" and args[2].value == 7
            assert args[0].shape == args[0].pytensor.shape == (3, 5) and args[0].dtype == AclDataType.ACL_FLOAT
            args[1] = ctypes.cast(ctypes.c_void_p(None), ctypes.POINTER(AclTensor))
            args[2], args[3] = args[3], args[2]
            args += self.backend.convert_input_data(torch.zeros(3, 5, device="npu"), name="spare")
            self.input_args = args
            return args, packages

        def after_call(self, output_packages):
            return (self.input_args[-3].pytensor,)

    @register("edits_late")
    class EditsLate(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            right = input_data.kwargs["x"].clone()
            input_data.kwargs["x"].zero_()
            args, packages = super().init_by_input_data(input_data)
            args[0].pytensor.copy_(right)
            return args, packages
    """
    middle = [tensor("x"), tensor("bias", values="default"), attr("mode", "int", 7)]
    *right, unswapped, unpopped = run_atk(
        [
            case(aclnn_name="InplaceTwice", aclnn_api_type="in_place"),
            case(aclnn_name="InplaceTwice", aclnn_api_type="kept_tensor"),
            case(*middle, aclnn_name="Middle", aclnn_api_type="middle"),
            case(aclnn_api_type="edits_late"),
            case(tensor("x", values=0), aclnn_name="InplaceTwice", aclnn_api_type="in_place"),
            case(aclnn_name="InplaceTwice", api_type="flat", aclnn_api_type="in_place"),
            case(*middle, aclnn_name="Middle"),
            case(aclnn_name="InplaceTwice"),
        ],
        plugin,
    )
    assert_passed(*right)
    assert [finding.kind for finding in right[-1].findings] == ["reshaped_output"]
    assert_ended(unswapped, "failed", "takes 5 arguments")
    assert_ended(unpopped, "failed", "takes 1 arguments")


def test_output_descriptions(run_atk):
    plugin = """
    from atk.configs.results_config import OutputData

    harness.kernel("aclnnEach", "tensors x, out tensors y")(lambda x: [t + t for t in x])
    harness.kernel("aclnnTwo", "tensors x, out a, out b")(lambda x: [t + t for t in x])
    harness.kernel("aclnnSpare", "tensor x, out y, out spare")(lambda x: (x + x, x.sum().reshape(1)))

    @harness.kernel("aclnnLaidOut", "tensor x, out y")
    def laid_out(x, *, y):
        assert y.stride() == (1, 3)
        return x + x

    @register("each")
    class Each(BaseApi):
        def __call__(self, input_data, with_output=False):
            return [2 * x for x in input_data.kwargs["x"]]

    @register("wrapping")
    class Wrapping(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            self.task_result.output_info_list = [self.task_result.output_info_list]
            return super().init_by_input_data(input_data)

    @register("columns")
    class Columns(Twice):
        def __call__(self, input_data, with_output=False):
            return super().__call__(input_data).t().contiguous().t()

    @register("wide")
    class Wide(BaseApi):
        def init_by_input_data(self, input_data):
            if self.device == "pyaclnn":
                self.task_result.output_info_list[0].dtype = str(input_data.kwargs["x"].dtype)
                self.task_result.output_info_list.append(OutputData(dtype="torch.float32", shape=[1]))

        def __call__(self, input_data, with_output=False):
            return 2 * input_data.kwargs["x"].float(), None

    @register("first_only")
    class FirstOnly(AclnnBaseApi):
        def after_call(self, output_packages):
            return super().after_call(output_packages[:1])
    """
    group = [tensor("x", shape, type="tensors") for shape in ([2], [3, 4])]
    results = run_atk(
        [
            case(group, aclnn_name="Each", api_type="each", aclnn_api_type="wrapping"),
            case(group[:1], aclnn_name="Each", api_type="each"),
            case(group, aclnn_name="Two", api_type="each"),
            case(aclnn_name="LaidOut", api_type="columns"),
            case(tensor("x", dtype="fp16"), aclnn_name="Spare", api_type="wide", aclnn_api_type="first_only"),
        ],
        plugin,
    )
    assert_passed(*results)
    assert [output.dtype for output in results[-1].outputs] == ["fp16"]


def test_formats_come_from_the_device_executor_or_else_the_golden(run_atk):
    plugin = """
    @harness.kernel("aclnnTwice", "tensor x, out y")
    def show(x, *, y):
        harness.refuse(f"got {x.descriptor.format} {x.descriptor.storage_shape} and {y.descriptor.format}")

    @register("formatted")
    class Formatted(Twice):
        def get_format(self, input_data, index=None, name=None):
            return AclFormat.ACL_FORMAT_NCL if name == "x" else AclFormat.ACL_FORMAT_NCHW

    @register("blocked")
    class Blocked(AclnnBaseApi):
        def get_format(self, input_data, index=None, name=None):
            return AclFormat.ACL_FORMAT_ND if index == 0 else AclFormat.ACL_FORMAT_FRACTAL_NZ

        def get_storage_shape(self, input_data, index=None, name=None):
            return torch.Size([1, 1, 16, 16]) if name else None
    """
    cases = [case(), case(api_type="formatted"), case(api_type="formatted", aclnn_api_type="blocked")]
    seen = [result.reason.partition("got ")[2] for result in run_atk(cases, plugin)]
    assert seen == ["2 (3, 5) and 2", "47 (3, 5) and 0", "29 (1, 1, 16, 16) and 2"]


def test_an_executor_that_bypasses_the_device_never_passes(run_atk):
    bodies = {
        "return [2 * self.x]": "read nothing back",
        "super().after_call(packages); return [2 * self.x]": "comes from the device",
        "[y] = super().after_call(packages); return [y.copy_(2 * self.x)]": "comes from the device",
        "[y] = super().after_call(packages); y[:] = 2 * self.x; return [y]": "comes from the device",
        "[y] = super().after_call(packages); return [torch.zeros_like(y) + 2 * self.x.to(y)]": "comes from the device",
        "[y] = super().after_call(packages); y.sum().item(); return [2 * self.x]": "comes from the device",
        "return [2 * self.backend.input_args[0].pytensor]": "comes from the device",
        "return []": "read nothing back",
        "return packages": "must return tensors",
    }
    plugin = """
    class Keeping(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            self.x = input_data.kwargs["x"].clone()
            return super().init_by_input_data(input_data)

    @register("idle")
    class Idle(Keeping):
        def __call__(self):
            self.backend.aclnn_x_get_workspace_size()

        def after_call(self, packages):
            return [2 * self.x]
    """
    for number, body in enumerate(bodies):
        plugin += f"""
    @register("bypass{number}")
    class Bypass(Keeping):
        def after_call(self, packages):
            {body}
    """
    names = ["idle", *(f"bypass{number}" for number in range(len(bodies)))]
    results = run_atk([case(aclnn_api_type=name) for name in names], plugin)
    for result, words in zip(results, ["never launched", *bodies.values()], strict=True):
        assert_ended(result, "error", words)


def test_results_count_as_far_as_they_move_with_the_device_s_output(run_atk):
    plugin = """
    harness.kernel("aclnnIdle", "tensor x, out y")(lambda x: None)
    harness.kernel("aclnnThrice", "tensor x, out y")(lambda x: 3 * x)

    def through_numpy(name, change):
        @register(name)
        class ThroughNumpy(AclnnBaseApi):
            def init_by_input_data(self, input_data):
                self.right = 2 * input_data.kwargs["x"].numpy()
                return super().init_by_input_data(input_data)

            def after_call(self, packages):
                [y] = super().after_call(packages)
                return [torch.from_numpy(np.array(change(y.numpy(), self.right), np.float32))]

    through_numpy("copies", lambda y, right: y.tolist())
    through_numpy("replaces", lambda y, right: right.reshape(y.shape))
    through_numpy("overwrites", lambda y, right: np.copyto(y, right) or y)
    through_numpy("repairs", lambda y, right: np.where(abs(y) > 1e30, right, y))
    through_numpy("first_row", lambda y, right: np.concatenate([y[:1], right[1:]]))
    """
    expected = {
        ("copies", "Twice"): ("passed", ""),
        ("copies", "Thrice"): ("failed", ""),
        ("copies", "Idle"): ("failed", "never written"),
        ("replaces", "Twice"): ("error", "comes from the device"),
        ("replaces", "Thrice"): ("error", "comes from the device"),
        ("replaces", "Idle"): ("failed", "never written"),
        ("overwrites", "Thrice"): ("error", "comes from the device"),
        ("overwrites", "Idle"): ("failed", "never written"),
        ("repairs", "Idle"): ("failed", "never written"),
        ("first_row", "Idle"): ("failed", "never written"),
        ("first_row", "Twice"): ("passed", ""),
    }
    results = run_atk([case(aclnn_api_type=executor, aclnn_name=op) for executor, op in expected], plugin)
    for result, ending in zip(results, expected.values(), strict=True):
        assert_ended(result, *ending)
    assert results[0].findings == ()
    assert [finding.message for finding in results[-1].findings] == [
        "output_0 was not checked in 10 of 15 elements: the executor supplied it"
    ]


def test_an_executor_that_sends_another_dtype_gets_a_warning(run_atk):
    plugin = """
    @register("widening")
    class Widening(Twice):
        def init_by_input_data(self, input_data):
            input_data.kwargs["x"] = input_data.kwargs["x"].float()
    """
    changed, kept = run_atk([case(tensor("x", dtype="bf16"), api_type=name) for name in ("widening", "twice")], plugin)
    assert_passed(changed, kept)
    assert [(finding.kind, finding.warning) for finding in changed.findings] == [("dtype_changed", True)]
    assert kept.findings == ()


def test_masking_and_sorting_results(run_atk):
    plugin = """
    harness.kernel("aclnnHalfDone", "tensor x, out y, out undefined")(lambda x: (x + x, None))

    @register("with_zeros")
    class WithZeros(Twice):
        def __call__(self, input_data, with_output=False):
            return super().__call__(input_data), torch.zeros(2)

    @register("masking")
    class Masking(AclnnBaseApi):
        def after_call(self, output_packages):
            y, undefined = super().after_call(output_packages)
            return torch.from_numpy(np.array(y.numpy())), undefined.zero_()

    @register("replacing")
    class Replacing(AclnnBaseApi):
        def after_call(self, output_packages):
            y, undefined = super().after_call(output_packages)
            return y.flip(0).flip(0).npu(), torch.zeros(2)
    """
    names = ("masking", "replacing", "aclnn_function")
    cases = [case(aclnn_name="HalfDone", api_type="with_zeros", aclnn_api_type=name) for name in names]
    *masked, unmasked = run_atk(cases, plugin)
    assert_passed(*masked)
    for result in masked:
        assert "masked_output" in [finding.kind for finding in result.findings]
    assert_ended(unmasked, "failed", "never written")


def test_expected_error_msg(run_atk):
    plugin = """
    @harness.kernel("aclnnTwice", "tensor x, out y")
    def picky(x):
        if x.dim() > 2:
            harness.refuse("rank 3 is too high")
        return x + x
    """
    deep = tensor("x", [2, 2, 2])
    matching, other, accepted, malformed, no_kernel = run_atk(
        [
            case(deep, expected_error_msg=r"rank \d"),
            case(deep, expected_error_msg="dtype"),
            case(expected_error_msg="rank"),
            case(deep, attr("extra", "int", 1), expected_error_msg="161002"),
            case(aclnn_name="Unheard"),
        ],
        plugin,
    )
    assert_ended(matching, "passed", "as expected")
    assert_ended(other, "failed", "matches 'dtype'")
    assert accepted.status == "passed"
    assert accepted.outputs
    assert malformed.status == "failed"
    assert_ended(no_kernel, "unverified", "no kernel")


BY_HAND = """
@register("plus")
class Plus(BaseApi):
    def __call__(self, input_data, with_output=False):
        return input_data.kwargs["x"] + input_data.kwargs["y"].t()

def int64s(values):
    return (Int64 * len(values))(*values)

@register("by_hand")
class ByHand(AclnnBaseApi):
    def init_by_input_data(self, input_data):
        x, y = input_data.kwargs.values()
        first = nnopbase.create_acl_tensor(x, AclFormat.ACL_FORMAT_ND, None)
        second = nnopbase.aclCreateTensor(
            int64s([3, 5]), 2, TORCH_TO_ACLTYPE[str(y.dtype)], int64s([1, 3]), 0, AclFormat.ACL_FORMAT_ND,
            int64s([5, 3]), 2, ctypes.c_void_p(y.data_ptr()),
        )
        alpha = nnopbase.create_acl_scalar(1.0, AclDataType.ACL_FLOAT)
        packages = self.backend.convert_output_data(self.task_result.output_info_list[0], 0)
        self.arguments = [first.tensor, second, alpha, packages[0].tensor]
        return [], packages

    def __call__(self):
        size, executor = Uint64(9), ctypes.POINTER(OpExecutor)()
        aclnn.bind_function("aclnnAddGetWorkspaceSize", [], AclnnStatus)
        assert aclnn.aclnnAddGetWorkspaceSize(*self.arguments, ctypes.byref(size), ctypes.byref(executor)) == 0
        assert aclnn.aclnnAdd(None, size, executor, AclrtStream()) == 0

    def after_call(self, output_packages):
        [out] = output_packages
        host = torch.empty(out.shape)
        size = host.numel() * acl.data_type_size(out.dtype)
        ascendcl.aclrtMemcpy(host.data_ptr(), size, out.addr, size, AclrtMemcpyKind.ACL_MEMCPY_DEVICE_TO_HOST)
        return [host]
"""


@pytest.mark.parametrize("backend", ["emu", "cann"])
def test_descriptors_calls_and_copies_made_by_hand(run_atk, monkeypatch, backend):
    if backend == "cann":
        standin.use(monkeypatch)
    fields = case(tensor("x"), tensor("y", [5, 3]), aclnn_name="Add", api_type="plus", aclnn_api_type="by_hand")
    assert_passed(*run_atk([fields], BY_HAND, backend=backend))


def test_the_executors_prototype_stands_in_for_a_missing_header(run_atk, monkeypatch):
    plugin = """
    from harness.backends.emulator.operator import EmulatedOperator

    # As on a CANN install without headers.
    EmulatedOperator.signature = property(lambda self: None, lambda self, value: None)

    @register("declaring")
    class Declaring(AclnnBaseApi):
        @classmethod
        def get_cpp_func_signature_type(cls):
            return "aclnnStatus aclnnTwiceGetWorkspaceSize(const aclTensor *x, aclTensor *y, uint64_t *, void **)"
    """
    cases = [case(aclnn_api_type="declaring"), case(tensor("x"), tensor("z"), aclnn_api_type="declaring")]
    right, wrong = run_atk(cases, plugin)
    assert_passed(right)
    assert_ended(wrong, "failed", "the executor's own prototype")


def test_int4_and_blocked_formats_are_not_emulated(run_atk):
    plugin = """
    import torch_npu

    @register("int4")
    class Int4(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            nnopbase.create_int4_acl_tensor(input_data.kwargs["x"])

    @register("nz")
    class Nz(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            torch_npu.npu_format_cast(input_data.kwargs["x"], 29)
    """
    int4, blocked = run_atk([case(aclnn_api_type="int4"), case(aclnn_api_type="nz")], plugin)
    assert_ended(int4, "unverified", "int4")
    assert_ended(blocked, "unverified", "FRACTAL_NZ")


def test_int4_is_packed_and_unpacked_on_cann(run_atk, monkeypatch):
    standin.use(monkeypatch)
    plugin = """
    @register("int4")
    class Int4(AclnnBaseApi):
        def init_by_input_data(self, input_data):
            values = torch.tensor([[-8, 7, 1], [0, -1, 3]], dtype=torch.int8)
            struct = nnopbase.create_int4_acl_tensor(values)
            assert (struct.dtype, struct.shape, struct.data_size) == (AclDataType.ACL_INT4, (2, 3), 3)
            assert struct.pytensor.tolist() == [0x78, 0x01, 0x3F]
            assert self.int4_acl_tensor_to_torch(struct).equal(values)
            return super().init_by_input_data(input_data)
    """
    fields = case(tensor(), tensor(), name="torch.add", aclnn_name="Plus", api_type="function")
    assert_passed(*run_atk([fields | {"aclnn_api_type": "int4"}], plugin, backend="cann"))
