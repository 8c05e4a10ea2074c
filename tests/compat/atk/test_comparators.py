from compat.atk.suites import assert_ended, assert_passed, case, tensor

PLUGIN = """
from atk.configs.results_config import AccuracyConfig
from atk.tasks.post_process import ACCURACY_REGISTRY
from atk.tasks.post_process.base_compare import BaseAccuracyCompare

harness.kernel("aclnnOffByOne", "tensor x, out y")(lambda x: x + x + 1)
harness.kernel("aclnnLosesNan", "tensor x, out y")(lambda x: (x + x).nan_to_num())

@ACCURACY_REGISTRY.register("within")
class Within(BaseAccuracyCompare):
    def __init__(self, case_config, limit=0.5, **kwargs):
        super().__init__(case_config, **kwargs)
        self.limit = limit

    def compute_accuracy_result(self, local_output, remote_output, data_file):
        local_folder, remote_folder = self.remote_manager.get_local_and_remote_dir()
        assert torch.load(f"{remote_folder}/{data_file}").numel() == len(remote_output)
        assert local_output.dim() == 1 and self.case_config.name == "twice"
        worst = (local_output - remote_output).abs().max()
        return AccuracyConfig(result=not worst > self.limit, filename=data_file, error_info="too far", max_diff=1)

@register("with_nan")
class WithNan(Twice):
    def init_by_input_data(self, input_data):
        input_data.kwargs["x"][0, 0] = float("nan")

ACCURACY_REGISTRY.register("md5")(Within)

@ACCURACY_REGISTRY.register("wordy")
class Wordy(BaseAccuracyCompare):
    def compute_accuracy_result(self, local_output, remote_output, data_file):
        return AccuracyConfig(result="False")
"""


def test_a_plugin_decides_on_the_finite_values(run_atk):
    within, wide = {"acc": "within"}, {"acc": {"within": {"limit": 2}}}
    *passing, too_far, behind_nan, lost_nan, wordy = run_atk(
        [
            case(standard=within),
            case(tensor("x", [0]), standard=within),
            case(aclnn_name="OffByOne", standard=wide),
            case(aclnn_name="OffByOne", standard={"acc": {"md5": {"limit": 2}}}),
            case(aclnn_name="OffByOne", standard=within),
            case(aclnn_name="OffByOne", standard=within, api_type="with_nan"),
            case(aclnn_name="LosesNan", standard=wide, api_type="with_nan"),
            case(standard={"acc": "wordy"}),
        ],
        PLUGIN,
    )
    assert_passed(*passing)
    assert passing[0].standard == "within(plugin)"
    assert_ended(too_far, "failed", "too far, max_diff 1")
    assert abs(too_far.outputs[0].worst.error - 1) < 1e-5
    assert_ended(behind_nan, "failed", "too far")
    assert_ended(lost_nan, "failed", "NaN")
    assert wordy.status == "error"
