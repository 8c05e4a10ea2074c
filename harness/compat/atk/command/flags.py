"""The flags of ATK's subcommands: those that we take, and why we ignore or refuse the others."""

from __future__ import annotations

from typing import NamedTuple


class Flag(NamedTuple):
    spellings: str  # the last one names the value
    metavar: str  # empty for a switch
    help: str
    is_always_on: bool = False

    @property
    def key(self) -> str:
        return self.spellings.split()[-1].lstrip("-")


DESIGN = (
    Flag("-p --plugin --plugin_path", "PATH", "a generator plugin, or a folder of them"),
    Flag("-s --seed", "N", "for all draws (default 1234)"),
    Flag("-dt --dtype_numbers", "N", "cases per dtype, in place of the design's"),
    Flag("-en --extra_numbers", "N|all", "boundary cases, in place of the design's"),
    Flag("-df --dtype_filter", "bf16,...", "dtypes to leave out"),
    Flag("-ps --perf_standard", "MEAN,EACH", "the cases' standard.perf"),
)
_LOG = Flag("-l --log", "LEVEL", "debug, info, warn, error or fatal")
_CASE = (
    Flag("-f --case_file", "DESIGN.yaml", "the design to expand"),
    *DESIGN,
    Flag("--api_info", "PROTOTYPE", "write a starting design for this C prototype"),
    _LOG,
)
_DEVICES = Flag("--devices", "0,1,...", "the cards to use")
_NODE = (
    Flag("-b --backend", "BACKEND", "pyaclnn, aclnn, npu, gpu or cpu"),
    _DEVICES,
    Flag("-n --name", "NAME", "the second half of the node's label"),
    Flag("-t --task", "TASK,...", "in place of the tasks of `task`"),
    Flag("-o --output_path", "DIR", "where atk_output/ goes; for accuracy_load, the stored outputs"),
    Flag("--is_compare", "BOOL", "false: compare nothing with this node"),
    Flag("-h --host", "HOST", "this machine only"),
    Flag("-p --port", "PORT", "the default only"),
)
_RUNNING = (
    Flag("-p --plugin --plugin_path", "PATH", "an executor plugin, or a folder of them"),
    Flag("-tk --task", "TASK,...", "accuracy (default), accuracy_dc, accuracy_load, run, performance_device"),
    Flag("-s --start", "N", "the position of the first case, from 0"),
    Flag("-e --end", "N", "the position after the last"),
    Flag("-wl --white_list", "[1,[4,6]]", "these ids alone; a pair leaves out its end"),
    Flag("-bl --black_list", "[1,[4,6]]", "not these ids"),
    Flag("-rn --random --random_nums", "N", "a sample of N cases, always the same"),
    Flag("-bf --boundary_filter", "KIND", "boundary, no_boundary or default"),
    Flag("-kf --keyword_filter", "[nan,bf16]", "drop the cases that hold one of these values"),
    Flag("--loop_nums", "N", "run each case N times"),
    Flag("--max_elements", "N", "skip cases whose inputs hold more elements (not a flag of ATK)"),
    Flag("--save_data", "KIND[:txt]", "input, input_final or output; repeatable"),
    Flag("--input_data", "DIR", "take the inputs from DIR/<id>/input.bin"),
    Flag("--slice_input", "non_contiguous", "pass every input as a non-contiguous view"),
    Flag("--performance_data", "WARM,RUNS,LAST", "launches before timing, timed ones, and how many of those count"),
    Flag("-to --timeout", "SECONDS", "limit per case (default 650)"),
    Flag("-mt --concurrency --max_task", "N", "at most N workers"),
    Flag("-sp --single_process", "", "one worker"),
    Flag("-cp --cpp_func_signature_type_path", "", "calls are checked against the signature", True),
    Flag("-sd --syc_dataset", "", "all nodes get the same data", True),
    Flag("--gm_init_flag", "", "outputs and workspace are prefilled", True),
    Flag("-ms --mssanitizer", "", "the harness's own memory checks, which see the most with --source", True),
    Flag("--disable_id_seed", "", "shown to executors; the harness still seeds each case"),
    Flag("--source", "DIR", "run this Ascend C source on the model of the chip; repeatable (not a flag of ATK)"),
    Flag("--soc", "NAME", "the chip for --source (not a flag of ATK)"),
    Flag("-bd --bm_device", "cpu", "where a double benchmark's truth is computed"),
    _LOG,
)
_SHORTHAND = (
    _DEVICES,
    Flag("--compare_backend", "cpu", "the node to compare with"),
    Flag("-o --output --output_path", "DIR", "where atk_output/ goes"),
    *_RUNNING,
)
_TASK = (Flag("-c --case", "CASES.json", "the cases to run"), Flag("-n --nodes", "NODES.yaml", "the nodes"), *_RUNNING)

FLAGS = {"node": _NODE, "task": _TASK, "aclnn": _SHORTHAND, "pytorch": _SHORTHAND, "case": _CASE}

REFUSED_ON_NODE = {
    "--bm_file": "stored performance figures are not read",
    "--run_modes": "set the environment yourself; the task accuracy_dc turns deterministic kernels on",
    "--is_bm --dist_backend": "communication operators cannot be run",
    "--fusion_flag": "fusion rules cannot be tested",
}
_REFUSED_ON_TASK = {"-bmo --bm_output_path": "accuracy_load finds the stored truth beside the other outputs"}
REFUSED = {"node": REFUSED_ON_NODE, "case": {}} | dict.fromkeys(("task", "aclnn", "pytorch"), _REFUSED_ON_TASK)

# These cannot change a verdict, so they give a warning.
IGNORED = {
    "--print_data": "use --save_data input:txt or output:txt",
    "--fuzz_num --fuzz_time --fuzz_queue_size": "see 'harness fuzz'",
    "-msl --ms_log_path": "what the memory checks find is in the reports",
    "-rn_32b --random_align_32b_nums": "use -rn, or align_32B in the design",
    "-dt --db_timeout": "there is no task database",
    "--bind_cpu_type": "use taskset",
    "-aj --acl_json": "ACL is initialised without a configuration file",
    "--trace -ecp --experimental_config_path": "there is no profiler",
    "-tup --triton_ut_path -xw --xrun_whl -ap --atb_api_path": "Triton, xrun and ATB operators cannot be run",
}
# An unknown flag with one of these words is about the comparison or its data, and is refused.
DECISIVE_WORDS = {
    *("acc", "accuracy", "precision", "standard", "threshold", "tolerance", "rtol", "atol", "compare"),
    *("bm", "benchmark", "golden", "input", "dtype"),
}
